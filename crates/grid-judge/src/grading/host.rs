//! The resources that all submissions of one command share.

use crate::language::compiler::{Build, Compiler};
use crate::language::flags::Flags;
use crate::language::table::LanguageCache;
use crate::sandbox::policy::Sandbox;
use crate::sandbox::runner::Runner;
use anyhow::Result;
use std::sync::{Arc, Mutex};

/// The compilers, a pool of supervisors, and the compiled self-tests.
pub struct Host {
    /// Dropped before `self_test_builds`, whose files the supervisors may have open.
    idle_runners: Mutex<Vec<Runner>>,
    pub(super) self_test_builds: LanguageCache<Arc<Build>>,
    pub(crate) compiler: Compiler,
}

impl Host {
    /// Without `sandbox`, compilers and programs run unconfined.
    pub fn new(flags: Flags, sandbox: Option<Sandbox>) -> Host {
        let compiler = Compiler::new(flags, sandbox);
        Host { idle_runners: Mutex::default(), self_test_builds: LanguageCache::new(), compiler }
    }

    /// Calls `task` with a runner from the pool. The runner is discarded if `task` fails.
    pub(crate) fn with_runner<T>(&self, task: impl FnOnce(&mut Runner) -> Result<T>) -> Result<T> {
        let lock_pool =
            || self.idle_runners.lock().expect("no code panics while it holds the lock");
        let idle_runner = lock_pool().pop();
        let mut runner = idle_runner.map_or_else(Runner::start, Ok)?;
        let value = task(&mut runner)?;
        lock_pool().push(runner);
        Ok(value)
    }
}
