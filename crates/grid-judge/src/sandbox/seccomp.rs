//! System call filters. A confined program is one process with no socket, and cannot affect another
//! process or the metadata of a file.
//!
//! Installing a filter costs about 20 µs for each system call that it names, so the work is split. The
//! long allowlist is installed once, on the thread that starts programs, and is inherited. Each
//! child adds a short filter, which denies what only that thread needs.

use anyhow::Result;
use libc::{c_int, c_long};
use seccompiler::SeccompCmpOp::{Eq, Le, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use std::collections::BTreeMap;
use std::io;
use syscalls::Sysno;

/// Allowed with any arguments. Names that the architecture lacks are skipped.
const ALLOWED_SYSCALLS: &str = "
    read readv pread64 preadv write writev pwrite64 pwritev lseek sendfile fadvise64 fsync fdatasync
    ftruncate flock close close_range dup dup2 dup3 pipe pipe2 eventfd2
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait

    creat stat lstat fstat newfstatat fstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink symlinkat

    brk mmap munmap mremap mprotect madvise mincore msync membarrier

    clone execve exit exit_group wait4 waitid futex set_tid_address set_robust_list rseq arch_prctl
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max sched_setscheduler getpriority getcpu getrlimit setrlimit getrusage times

    kill tgkill rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm getitimer setitimer timer_create timer_settime timer_delete

    time gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep
    getpid getppid gettid getpgrp getuid geteuid getresuid getgid getegid getresgid getgroups capget
    uname sysinfo getrandom

    setpgid personality seccomp landlock_create_ruleset landlock_add_rule landlock_restrict_self
";

/// A test of one argument: its index, the comparison, and the value.
type Condition = (u8, SeccompCmpOp, u64);

/// Stands for the child's process id in a compiled filter.
const PID_PLACEHOLDER: u32 = 0x7abc_def1;

/// Installs the allowlist on the calling thread. Any other call fails with `ENOSYS`, upon which
/// libraries fall back to older calls, such as `clone` for `clone3`.
pub fn install_allowlist() -> Result<()> {
    let match_any = |index, values: &[c_int]| -> Vec<Condition> {
        values.iter().map(|&value| (index, Eq, value as u64)).collect()
    };
    // Before Linux 6.2, Landlock lets `O_TRUNC` truncate a file that is not opened for writing.
    let no_read_only_truncation = |index| {
        let [truncate, mode] = [libc::O_TRUNC, libc::O_ACCMODE].map(|mask| MaskedEq(mask as u64));
        let [write_only, read_write] = [libc::O_WRONLY, libc::O_RDWR].map(|flag| flag as u64);
        vec![(index, truncate, 0), (index, mode.clone(), write_only), (index, mode, read_write)]
    };
    let queries = [libc::TCGETS, libc::TCGETS2, libc::TIOCGWINSZ, libc::FIONREAD];
    let descriptor_flags = [libc::FIOCLEX, libc::FIONCLEX, libc::FIONBIO];
    let ioctls = queries.iter().chain(&descriptor_flags).map(|&request| (1, Eq, request as _));
    let process_options =
        [libc::PR_SET_NAME, libc::PR_GET_NAME, libc::PR_SET_VMA, libc::PR_SET_NO_NEW_PRIVS];
    let conditional = [
        ("open", no_read_only_truncation(1)),
        ("openat", no_read_only_truncation(2)),
        ("ioctl", ioctls.collect()),
        // The next command, `F_SETOWN`, could direct signals at another process.
        ("fcntl", vec![(1, Le, libc::F_SETLKW as u64), (1, Eq, libc::F_DUPFD_CLOEXEC as u64)]),
        // Java's file channels need a connected pair. Without `connect` or `sendto` it is only a pipe.
        ("socketpair", match_any(0, &[libc::AF_UNIX])),
        ("prctl", match_any(0, &process_options)),
        // Process id 0 is the caller.
        ("prlimit64", match_any(0, &[0])),
        ("sched_setaffinity", match_any(0, &[0])),
    ];
    let unconditional = ALLOWED_SYSCALLS.split_whitespace().map(|name| (name, Vec::new()));
    let rules = unconditional.chain(conditional);
    let filter = compile(rules, SeccompAction::Allow, SeccompAction::Errno(libc::ENOSYS as u32))?;
    seccompiler::apply_filter(&filter)?;
    // Mono aborts if it cannot set a thread's priority, and a filter cannot tell a thread from
    // another process. So that call reports success, and does nothing.
    let no_op = compile(
        [("sched_setscheduler", Vec::new())],
        SeccompAction::Errno(0),
        SeccompAction::Allow,
    )?;
    Ok(seccompiler::apply_filter(&no_op)?)
}

/// The child's filter: it fails with `EPERM` to create a process, or to signal another.
#[derive(Clone)]
pub struct SingleProcessFilter(BpfProgram);

impl SingleProcessFilter {
    pub fn new() -> Result<SingleProcessFilter> {
        let targets_another_process = vec![(0, Ne, PID_PLACEHOLDER.into())];
        let rules = [
            ("clone", vec![(0, MaskedEq(libc::CLONE_THREAD as u64), 0)]),
            ("kill", targets_another_process.clone()),
            ("tgkill", targets_another_process),
        ];
        let denial = SeccompAction::Errno(libc::EPERM as u32);
        compile(rules, denial, SeccompAction::Allow).map(SingleProcessFilter)
    }

    /// Installs the filter on the calling process. It does not allocate, so a child may call it
    /// before `exec`. The placeholder is overwritten, so each child needs its own copy.
    pub fn install(&mut self) -> io::Result<()> {
        for instruction in self.0.iter_mut().filter(|instruction| instruction.k == PID_PLACEHOLDER)
        {
            instruction.k = std::process::id();
        }
        seccompiler::apply_filter(&self.0).map_err(|_| io::Error::last_os_error())
    }
}

/// A system call matches if any of its conditions holds, or if it has none.
fn compile<'a>(
    rules: impl IntoIterator<Item = (&'a str, Vec<Condition>)>,
    match_action: SeccompAction,
    default_action: SeccompAction,
) -> Result<BpfProgram> {
    let to_rule = |(index, comparison, value)| {
        let condition = SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value)?;
        SeccompRule::new(vec![condition])
    };
    let mut rules_by_number = BTreeMap::new();
    for (name, conditions) in rules {
        if let Ok(syscall) = name.parse::<Sysno>() {
            let rules = conditions.into_iter().map(to_rule).collect::<Result<_, _>>()?;
            rules_by_number.insert(c_long::from(syscall.id()), rules);
        }
    }
    let architecture = std::env::consts::ARCH.try_into()?;
    Ok(SeccompFilter::new(rules_by_number, default_action, match_action, architecture)?
        .try_into()?)
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    /// A misspelled name would be skipped silently.
    #[test]
    fn allowlist_names_only_real_syscalls() {
        let unknown =
            ALLOWED_SYSCALLS.split_whitespace().filter(|name| name.parse::<Sysno>().is_err());
        assert_eq!(unknown.collect::<Vec<_>>(), ["fstatat"], "only AArch64 has `fstatat`");
    }
}
