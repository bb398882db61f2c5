//! Runs subprocesses.

use anyhow::{Context, Result, bail};
use std::fs;
use std::process::{Command, ExitCode, Output};
use std::time::Duration;
use tempfile::NamedTempFile;
use wait_timeout::ChildExt;

/// Like [`Command::output`], but kills the process and fails after `timeout`.
pub fn run_with_timeout(command: &mut Command, timeout: Duration) -> Result<Output> {
    // Output goes to files, because a full pipe would block the child during the wait.
    let (stdout, stderr) = (NamedTempFile::new()?, NamedTempFile::new()?);
    let spawned = command.stdout(stdout.reopen()?).stderr(stderr.reopen()?).spawn();
    let mut child =
        spawned.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let Some(status) = child.wait_timeout(timeout)? else {
        child.kill()?;
        child.wait()?;
        bail!("timed out after {timeout:?}");
    };
    Ok(Output { status, stdout: fs::read(stdout)?, stderr: fs::read(stderr)? })
}

/// Replaces this process with `command`, so that signals reach it. A system without `exec` waits
/// for `command` instead, and returns its exit code.
pub fn exec(command: &mut Command) -> Result<ExitCode> {
    let status: std::io::Result<std::process::ExitStatus> = cfg_select! {
        unix => Err(std::os::unix::process::CommandExt::exec(command)),
        _ => command.status(),
    };
    let status =
        status.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    Ok(ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(2)))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn kills_process_after_timeout() {
        let error = run_with_timeout(Command::new("sleep").arg("60"), Duration::from_millis(10));
        assert_eq!(error.unwrap_err().to_string(), "timed out after 10ms");
    }
}
