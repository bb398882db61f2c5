//! The process that starts a program, enforces its limits, and cleans up after it.
//!
//! It is a process and not a thread for three reasons. As a subreaper it adopts the program's
//! orphans, so it knows whose they are. Its standard input closes however the command ends, which
//! triggers the clean-up. And it stays small, which matters because a child's peak memory starts at
//! its parent's.

mod descendants;
mod ffi;
mod launcher;
mod meter;
mod scratch;
mod tracer;

use self::descendants::Descendants;
use self::launcher::{Launcher, PreparedProgram};
use self::meter::{SAMPLE_INTERVAL, UsageMeter};
use self::scratch::ScratchDirectory;
use self::tracer::Tracer;
use super::limits::Instrumentation;
use super::protocol::{self, ExecutionStatus, Limit, Reply, Request, ResourceUsage, Response};
use anyhow::{Context, Result, ensure};
use grid_cli::text::escape_control_characters;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use signal_hook::low_level::signal_name;
use std::fs;
use std::io::{self, PipeReader, Read};

use std::os::unix::process::ExitStatusExt;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// An execution that reaches no limit in this multiple of its wall time limit gets no verdict.
const MAX_SLOWDOWN: u32 = 100;

/// The extra time for printing a stack trace after `SIGABRT`.
const ABORT_GRACE_TIME: Duration = Duration::from_secs(3);

/// Answers requests from standard input until it closes.
pub fn serve() -> Result<()> {
    let format_error = |error: anyhow::Error| format!("{error:#}");
    let mut supervisor = match Supervisor::new() {
        Ok(supervisor) => supervisor,
        Err(error) => return protocol::send(io::stdout(), &Reply::<()>::Err(format_error(error))),
    };
    let work_directory = supervisor.scratch.get_work_directory();
    let mut sent = protocol::send(io::stdout(), &Reply::Ok(work_directory.as_os_str()));
    // A closed pipe is not an error: the runner was interrupted.
    while sent.is_ok()
        && let Some(request) = protocol::receive(io::stdin().lock())?
    {
        sent = protocol::send(io::stdout(), &supervisor.execute(&request).map_err(format_error));
    }
    Ok(())
}

struct Supervisor {
    scratch: ScratchDirectory,
    launcher: Launcher,
    program: Option<Arc<PreparedProgram>>,
    /// Becomes readable on `SIGCHLD`.
    child_events: PipeReader,
    descendants: Descendants,
}

/// A program that has been started and not yet reaped.
struct RunningProgram {
    pid: Pid,
    start: Instant,
    meter: UsageMeter,
    tracer: Option<Tracer>,
}

impl RunningProgram {
    fn has_exited(&mut self) -> Result<bool> {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        match &mut self.tracer {
            Some(tracer) => tracer.poll(),
            None => Ok(process::waitid(WaitId::Pid(self.pid), peek)?.is_some()),
        }
    }
}

impl Supervisor {
    fn new() -> Result<Supervisor> {
        process::set_child_subreaper(Some(process::getpid()))?;
        // Not a socket: the handler may run on the filtered thread, which can only `write`.
        let (child_events, signal_writer) = io::pipe()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, signal_writer)?;
        Ok(Supervisor {
            scratch: ScratchDirectory::new()?,
            launcher: Launcher::default(),
            program: None,
            child_events,
            descendants: Descendants::new()?,
        })
    }

    fn execute(&mut self, request: &Request) -> Result<Response> {
        let work_directory = self.scratch.get_work_directory();
        if let Some(program) = &request.program {
            self.program = Some(Arc::new(PreparedProgram::new(program, &work_directory)?));
        }
        let program = self.program.clone().context("the first request names no program")?;
        let start = Instant::now();
        let child = self.launcher.launch(&program, request)?;
        let is_traced = request.limits.instrumentation == Instrumentation::TraceSyscalls;
        let tracer = is_traced.then(|| Tracer::attach(child.pid, work_directory)).transpose()?;
        let mut running =
            RunningProgram { pid: child.pid, start, meter: UsageMeter::default(), tracer };
        let exceeded_limit = self.monitor(&mut running, request);
        let wall_time = start.elapsed();

        // Until the child is reaped, neither its id nor its group's id can be reused.
        let _ = process::kill_process_group(child.pid, Signal::KILL);
        let _ = process::kill_process(child.pid, Signal::KILL);
        // A traced process cannot be reaped before its threads.
        while is_traced && !running.has_exited()? {
            self.wait_for_event(SAMPLE_INTERVAL)?;
        }
        let termination = child.wait();
        self.kill_orphans();
        self.scratch.restore()?;

        let termination = termination.with_context(|| {
            format!("cannot run `{}`", escape_control_characters(&program.get_name()))
        })?;
        let status = match (exceeded_limit?, termination.status.signal()) {
            (Some(limit), _) => ExecutionStatus::Killed(limit),
            (None, None) => ExecutionStatus::Exited(termination.status.code().unwrap_or_default()),
            (None, Some(libc::SIGXFSZ)) => ExecutionStatus::Killed(Limit::Disk),
            (None, Some(number)) => ExecutionStatus::Signaled(
                signal_name(number).map_or(format!("signal {number}"), String::from),
            ),
        };
        let usage = ResourceUsage {
            status,
            wall_time,
            cpu_time: running.meter.cpu_time.max(termination.cpu_time),
            peak_memory: running.meter.peak_memory.max(termination.peak_memory),
        };
        let failed_syscalls = running.tracer.map(|tracer| tracer.failed_syscalls);
        Ok(Response { usage, failed_syscalls: failed_syscalls.unwrap_or_default() })
    }

    /// Waits until the program exits or exceeds a limit, and returns that limit.
    fn monitor(
        &mut self,
        running: &mut RunningProgram,
        request: &Request,
    ) -> Result<Option<Limit>> {
        let (mut limits, start) = (request.limits, running.start);
        let hard_timeout = limits.wall_time.max(Duration::from_secs(1)) * MAX_SLOWDOWN;
        let (mut next_sample, mut aborted_at) = (SAMPLE_INTERVAL, None);
        while !running.has_exited()? {
            if start.elapsed() >= next_sample {
                let stdout = fs::metadata(&request.stdout_path);
                let mut busy_thread = None;
                let exceeded = if stdout.is_ok_and(|file| file.len() > limits.output) {
                    Some(Limit::Output)
                } else if limits.resident_memory.is_some() {
                    let sample = self.descendants.take_sample(&self.scratch.get_work_directory());
                    busy_thread = sample.runnable_thread.and_then(Pid::from_raw);
                    running.meter.record(sample, &limits)
                } else {
                    (start.elapsed() > limits.wall_time).then_some(Limit::WallTime)
                };
                let should_abort = limits.instrumentation == Instrumentation::AbortAtTimeLimit;
                match exceeded {
                    Some(Limit::CpuTime | Limit::WallTime)
                        if should_abort && aborted_at.is_none() =>
                    {
                        // The kernel prefers the thread whose id is named. It may have exited by now.
                        process::kill_process(busy_thread.unwrap_or(running.pid), Signal::ABORT)
                            .or_else(|_| process::kill_process(running.pid, Signal::ABORT))?;
                        limits.cpu_time += ABORT_GRACE_TIME;
                        limits.wall_time += ABORT_GRACE_TIME;
                        aborted_at = exceeded;
                    }
                    Some(limit) => return Ok(Some(limit)),
                    None => {}
                }
                ensure!(
                    start.elapsed() < hard_timeout,
                    "the host is overloaded: the program reached no limit in {hard_timeout:?}"
                );
                next_sample = start.elapsed() + SAMPLE_INTERVAL;
            }
            let is_connected = self.wait_for_event(next_sample.saturating_sub(start.elapsed()))?;
            ensure!(is_connected, "the runner has disconnected");
        }
        Ok(aborted_at)
    }

    /// Waits for `SIGCHLD` or `timeout`. Returns false if the runner has disconnected.
    fn wait_for_event(&mut self, timeout: Duration) -> Result<bool> {
        let stdin = io::stdin();
        let mut descriptors =
            [PollFd::new(&stdin, PollFlags::IN), PollFd::new(&self.child_events, PollFlags::IN)];
        match poll(&mut descriptors, Some(&Timespec::try_from(timeout)?)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let [is_disconnected, has_event] = descriptors.map(|entry| !entry.revents().is_empty());
        if has_event {
            let _byte_count = self.child_events.read(&mut [0; 256])?;
        }
        Ok(!is_disconnected)
    }

    /// Kills the processes that left the program's group. Usually there is none, and no scan.
    fn kill_orphans(&mut self) {
        while let Ok(reaped) = process::wait(WaitOptions::NOHANG) {
            if reaped.is_none() {
                self.descendants.kill_all();
            }
        }
    }
}
