//! Starting a program with its environment, resource limits and sandbox.

use super::ffi::{self, Child, ExecArguments};
use crate::sandbox::landlock::PathRules;
use crate::sandbox::limits::{ExecutionLimits, Instrumentation, MEGABYTE, UNLIMITED_STACK};
use crate::sandbox::protocol::{Program, Request};
use crate::sandbox::seccomp::{self, SingleProcessFilter};
use anyhow::{Context, Result};

use rustix::process::{self, Resource, Rlimit, Signal};
use rustix::thread::CapabilitySet;
use std::collections::BTreeMap;
use std::ffi::{CString, OsString};
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::{env, io, thread};

/// Replaces [`UNLIMITED_STACK`] under a finite hard limit. Each thread then reserves this much.
const FALLBACK_STACK: u64 = 32 * MEGABYTE;

/// Bounds the kernel memory that a filtered program can hold in pipes.
const MAX_OPEN_FILES: u64 = 256;

/// These would add a backtrace to a panic message, lift Java's memory limit, slow Python's
/// output, and colour Node's.
const REMOVED_VARIABLES: [&str; 4] =
    ["RUST_BACKTRACE", "_JAVA_OPTIONS", "PYTHONUNBUFFERED", "FORCE_COLOR"];

/// A [`Program`] in the form that the system calls take.
pub struct PreparedProgram {
    arguments: ExecArguments,
    working_directory: Option<CString>,
    path_rules: Option<PathRules>,
    filter: Option<SingleProcessFilter>,
}

impl PreparedProgram {
    pub fn new(program: &Program, work_directory: &Path) -> Result<PreparedProgram> {
        let confinement = program.confinement.as_ref();
        let argv = program.argv.iter().map(|argument| CString::new(argument.as_bytes()));
        let environment = build_environment(program, work_directory).into_iter();
        let environment = environment
            .map(|(name, value)| CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()));
        let working_directory = CString::new(work_directory.as_os_str().as_bytes())?;
        let path_rules =
            confinement.map(|sandbox| PathRules::new(&sandbox.readable_paths, work_directory));
        let is_filtered = confinement.is_some_and(|sandbox| sandbox.filters_syscalls);
        Ok(PreparedProgram {
            arguments: ExecArguments {
                argv: argv.collect::<Result<_, _>>()?,
                environment: environment.collect::<Result<_, _>>()?,
            },
            working_directory: program.runs_in_scratch.then_some(working_directory),
            path_rules: path_rules.transpose()?,
            filter: is_filtered.then(SingleProcessFilter::new).transpose()?,
        })
    }

    pub fn get_name(&self) -> String {
        self.arguments.argv[0].to_string_lossy().into_owned()
    }

    /// Starts the program in its own process group. A traced child stops itself before `exec`.
    fn spawn(&self, streams: &[File; 3], limits: &ExecutionLimits) -> Result<Child> {
        let proc_layer = self.path_rules.as_ref().map(PathRules::create_proc_layer).transpose()?;
        let mut filter = self.filter.clone();
        let is_traced = limits.instrumentation == Instrumentation::TraceSyscalls;
        // A child that shares the supervisor's memory inherits its peak resident set size.
        let shares_memory = !limits.is_memory_exact && !is_traced;
        let set_up = || {
            process::setpgid(None, None)?;
            rustix::stdio::dup2_stdin(&streams[0])?;
            rustix::stdio::dup2_stdout(&streams[1])?;
            rustix::stdio::dup2_stderr(&streams[2])?;
            self.working_directory.iter().try_for_each(process::chdir)?;
            if limits.resident_memory.is_some() {
                // Uninitialised memory then holds the same pointers in every run. A container's
                // own filter may forbid this call.
                let _ = ffi::disable_address_randomization();
            }
            if let Some((rules, proc_layer)) = self.path_rules.as_ref().zip(proc_layer.as_ref()) {
                rules.restrict_self(proc_layer)?;
                ffi::close_descriptors_on_exec()?;
            }
            set_resource_limits(limits, filter.is_some())?;
            if is_traced {
                process::kill_process(process::getpid(), Signal::STOP)?;
            }
            filter.as_mut().map_or(Ok(()), SingleProcessFilter::install)
        };
        Ok(ffi::spawn(&self.arguments, shares_memory, set_up)?)
    }
}

fn build_environment(program: &Program, work_directory: &Path) -> BTreeMap<OsString, OsString> {
    let mut variables: BTreeMap<OsString, OsString> = match &program.search_path {
        Some(search_path) => BTreeMap::from([
            ("PATH".into(), search_path.clone()),
            ("LC_ALL".into(), "C.UTF-8".into()),
            ("HOME".into(), work_directory.into()),
            ("TMPDIR".into(), work_directory.into()),
        ]),
        None => env::vars_os().collect(),
    };
    variables.retain(|name, _| !REMOVED_VARIABLES.iter().any(|removed| name == removed));
    // For languages that have no other way to detect a judge.
    variables.insert("ONLINE_JUDGE".into(), "true".into());
    let extra = program.variables.iter().filter_map(|variable| variable.split_once('='));
    variables.extend(extra.map(|(name, value)| (name.into(), value.into())));
    variables
}

fn set_resource_limits(limits: &ExecutionLimits, is_filtered: bool) -> io::Result<()> {
    let hard_limits = [
        (Resource::Core, Some(0)),
        (Resource::Fsize, Some(limits.disk)),
        (Resource::Data, limits.reserved_memory),
        (Resource::Nofile, is_filtered.then_some(MAX_OPEN_FILES)),
    ];
    for (resource, limit) in hard_limits {
        let Some(limit) = limit else { continue };
        let limit = Some(limit.min(process::getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        process::setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    // A program may raise this one, as Python programs do. The stack counts as resident memory.
    let maximum = process::getrlimit(Resource::Stack).maximum;
    let current = match (limits.stack, maximum) {
        (UNLIMITED_STACK, None) => None,
        (UNLIMITED_STACK, Some(maximum)) => Some(FALLBACK_STACK.min(maximum)),
        (stack, _) => Some(stack.min(maximum.unwrap_or(u64::MAX))),
    };
    Ok(process::setrlimit(Resource::Stack, Rlimit { current, maximum })?)
}

type SpawnRequest = (Arc<PreparedProgram>, [File; 3], ExecutionLimits);

/// Starts programs: a filtered one from a dedicated thread, whose allowlist it inherits.
#[derive(Default)]
pub struct Launcher {
    filtered_thread: Option<(mpsc::Sender<SpawnRequest>, mpsc::Receiver<Result<Child>>)>,
}

impl Launcher {
    pub fn launch(&mut self, program: &Arc<PreparedProgram>, request: &Request) -> Result<Child> {
        let streams = [
            File::open(&request.stdin_path)?,
            File::create(&request.stdout_path)?,
            File::create(&request.stderr_path)?,
        ];
        if program.filter.is_none() {
            return program.spawn(&streams, &request.limits);
        }
        let (requests, children) = match self.filtered_thread.take() {
            Some(channels) => channels,
            None => start_filtered_thread()?,
        };
        // If the thread could not confine itself, it has sent its error and exited.
        let _ = requests.send((program.clone(), streams, request.limits));
        let child = children.recv()??;
        self.filtered_thread = Some((requests, children));
        Ok(child)
    }
}

fn start_filtered_thread() -> Result<(mpsc::Sender<SpawnRequest>, mpsc::Receiver<Result<Child>>)> {
    let (request_sender, requests) = mpsc::channel::<SpawnRequest>();
    let (children, child_receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let confined = drop_capabilities().and_then(|()| seccomp::install_allowlist());
        if let Err(error) = confined.context("cannot install the system call filter") {
            let _ = children.send(Err(error));
            return;
        }
        for (program, streams, limits) in requests {
            let _ = children.send(program.spawn(&streams, &limits));
        }
    })?;
    Ok((request_sender, child_receiver))
}

/// Without this, a program that root grades could raise its hard limits. File permissions are still
/// overridden, so that root can use another user's toolchain; Landlock restricts the paths.
fn drop_capabilities() -> Result<()> {
    // If the bounding set offered more at `exec`, the kernel would re-enable address randomization.
    // This fails for a user who is not root, and so gains none at `exec`.
    for capability in (0..u64::BITS).map(|bit| CapabilitySet::from_bits_retain(1 << bit)) {
        if capability != CapabilitySet::DAC_OVERRIDE {
            let _ = rustix::thread::remove_capability_from_bounding_set(capability);
        }
    }
    let mut sets = rustix::thread::capabilities(None)?;
    for set in [&mut sets.effective, &mut sets.permitted, &mut sets.inheritable] {
        *set &= CapabilitySet::DAC_OVERRIDE;
    }
    Ok(rustix::thread::set_capabilities(None, sets)?)
}
