//! The system calls that have no safe wrapper. All of the crate's `unsafe` code is here.
//!
//! `std::process::Command` is not used to start programs, because its `pre_exec` always forks.
//! Sharing the address space until `exec`, as `vfork` does, makes a short run a quarter faster.

#![expect(unsafe_code, reason = "raw system calls")]

use libc::{c_int, c_long, c_uint, c_void};
use rustix::process::Pid;
use std::ffi::CString;
use std::io::{self, PipeReader, Read, Write};
use std::mem::MaybeUninit;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::ptr;
use std::time::Duration;

const CHILD_STACK_BYTES: usize = 64 << 10;

/// The arguments of `execvpe`. `argv` is not empty.
pub struct ExecArguments {
    pub argv: Vec<CString>,
    pub environment: Vec<CString>,
}

/// A child process that has not been reaped.
pub struct Child {
    pub pid: Pid,
    /// Holds the `errno` of a failure before or in `exec`.
    start_error: PipeReader,
}

/// What `wait4` reports.
pub struct Termination {
    pub status: ExitStatus,
    pub cpu_time: Duration,
    pub peak_memory: u64,
}

/// Starts a child, which calls `set_up` and then `exec`.
///
/// Contract: `set_up` must not allocate, take a lock, panic or drop anything that it captures,
/// because it runs in a copy of a multithreaded process or, with `shares_memory`, in that process's
/// own memory.
pub fn spawn(
    arguments: &ExecArguments,
    shares_memory: bool,
    mut set_up: impl FnMut() -> io::Result<()>,
) -> io::Result<Child> {
    let to_pointers = |strings: &[CString]| -> Vec<_> {
        strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
    };
    let (argv, environment) = (to_pointers(&arguments.argv), to_pointers(&arguments.environment));
    let (start_error, error_writer) = io::pipe()?;
    let mut run_child = || {
        let error = set_up().err().unwrap_or_else(|| {
            // SAFETY: both arrays end with a null pointer, and their strings outlive the call.
            // Rust ignores SIGPIPE, and `exec` would pass that on.
            unsafe {
                libc::signal(libc::SIGPIPE, libc::SIG_DFL);
                libc::execvpe(argv[0], argv.as_ptr(), environment.as_ptr());
            }
            io::Error::last_os_error()
        });
        let _ = (&error_writer).write(&error.raw_os_error().unwrap_or(libc::EINVAL).to_ne_bytes());
        127
    };
    let mut run_child: &mut dyn FnMut() -> c_int = &mut run_child;
    extern "C" fn call_closure(closure: *mut c_void) -> c_int {
        // SAFETY: the argument is the pointer to `run_child` below.
        unsafe { (*closure.cast::<&mut dyn FnMut() -> c_int>())() }
    }
    let flags = libc::SIGCHLD | if shares_memory { libc::CLONE_VM | libc::CLONE_VFORK } else { 0 };
    // `u128` gives the stack its alignment.
    let mut stack = [MaybeUninit::<u128>::uninit(); CHILD_STACK_BYTES / size_of::<u128>()];
    let stack_top = stack.as_mut_ptr_range().end.cast();
    // SAFETY: the child follows the contract above. It either has its own copy of `stack` and of
    // the closure, or `CLONE_VFORK` suspends this thread until it no longer uses them.
    let pid = unsafe { libc::clone(call_closure, stack_top, flags, (&raw mut run_child).cast()) };
    check_result(pid.into())?;
    Ok(Child { pid: Pid::from_raw(pid).expect("`clone` returns a positive id"), start_error })
}

impl Child {
    /// Reaps the child. Fails with the child's own error if it never reached its program.
    pub fn wait(mut self) -> io::Result<Termination> {
        let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::uninit());
        // SAFETY: both pointers are valid for writes, and a successful call initialises `usage`.
        let usage = unsafe {
            check_result(
                libc::wait4(self.pid.as_raw_pid(), &mut status, 0, usage.as_mut_ptr()).into(),
            )?;
            usage.assume_init()
        };
        let mut errno = [0; 4];
        if self.start_error.read(&mut errno)? == errno.len() {
            return Err(io::Error::from_raw_os_error(i32::from_ne_bytes(errno)));
        }
        let to_duration = |time: libc::timeval| {
            Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
        };
        Ok(Termination {
            status: ExitStatus::from_raw(status),
            cpu_time: to_duration(usage.ru_utime) + to_duration(usage.ru_stime),
            peak_memory: usage.ru_maxrss as u64 * 1024,
        })
    }
}

/// Makes `exec` close every descriptor but the standard streams, including inherited ones.
pub fn close_descriptors_on_exec() -> io::Result<()> {
    // SAFETY: the call takes only integers, and closes nothing before `exec`.
    check_result(unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC)
    })
}

/// Takes effect at the next `exec`.
pub fn disable_address_randomization() -> io::Result<()> {
    // SAFETY: the call takes only an integer.
    check_result(unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) }.into())
}

/// Returns a child or traced thread that has changed state, and whether it has exited. The event
/// is not consumed.
pub fn peek_child_event() -> io::Result<Option<(Pid, bool)>> {
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: all zeros is a valid `siginfo_t`, and `waitid` fills in the members for `SIGCHLD`.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        check_result(libc::waitid(libc::P_ALL, 0, &mut info, options).into())?;
        Ok(Pid::from_raw(info.si_pid()).map(|pid| (pid, info.si_code != libc::CLD_TRAPPED)))
    }
}

/// Starts to trace `process` and its future threads.
pub fn attach_tracer(process: Pid) -> io::Result<()> {
    let options = libc::PTRACE_O_TRACESYSGOOD | libc::PTRACE_O_TRACECLONE | libc::PTRACE_O_EXITKILL;
    // SAFETY: this request takes only integers.
    unsafe {
        call_ptrace(libc::PTRACE_SEIZE, process, 0, ptr::without_provenance_mut(options as usize))
    }
}

/// Resumes `thread` until its next system call, and delivers `signal` unless that is 0.
pub fn resume_until_syscall(thread: Pid, signal: c_int) -> io::Result<()> {
    // SAFETY: this request takes only integers.
    unsafe {
        call_ptrace(libc::PTRACE_SYSCALL, thread, 0, ptr::without_provenance_mut(signal as usize))
    }
}

/// Where a traced thread has stopped.
pub enum SyscallStop {
    Entry { number: u64, arguments: [u64; 6] },
    Exit { return_value: i64 },
}

pub fn read_syscall_stop(thread: Pid) -> Option<SyscallStop> {
    // SAFETY: all zeros is a valid value, the kernel writes at most the given size, and `op`
    // selects the member of the union that it has filled in.
    unsafe {
        let mut info: libc::ptrace_syscall_info = std::mem::zeroed();
        let size = size_of_val(&info);
        call_ptrace(libc::PTRACE_GET_SYSCALL_INFO, thread, size, (&raw mut info).cast()).ok()?;
        match info.op {
            libc::PTRACE_SYSCALL_INFO_ENTRY => {
                Some(SyscallStop::Entry { number: info.u.entry.nr, arguments: info.u.entry.args })
            }
            libc::PTRACE_SYSCALL_INFO_EXIT => {
                Some(SyscallStop::Exit { return_value: info.u.exit.sval })
            }
            _ => None,
        }
    }
}

/// # Safety
///
/// `data` must be valid for whatever `request` reads or writes through it.
unsafe fn call_ptrace(
    request: c_uint,
    thread: Pid,
    address: usize,
    data: *mut c_void,
) -> io::Result<()> {
    // SAFETY: guaranteed by the caller.
    check_result(unsafe { libc::ptrace(request, thread.as_raw_pid(), address, data) })
}

fn check_result(return_value: c_long) -> io::Result<()> {
    if return_value < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
