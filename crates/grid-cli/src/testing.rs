//! Test helpers for the binaries, behind the `testing` feature.

use crate::render::{Canvas, Colour};
use grid_core::error::Result;
use grid_core::grid::Grid;
use grid_core::reader::Reader;
use grid_core::testing::capture_output;
use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::thread;
use std::time::Duration;
use wait_timeout::ChildExt;

/// The timeout for a binary under test. Only a hang exceeds it, even on a heavily loaded machine.
pub const TIMEOUT: Duration = Duration::from_secs(60);

/// Returns the uncoloured lines that `render` writes for `case`. Asserts that the coloured output
/// differs only by escape codes.
pub fn render_lines(
    case: &Grid,
    render: impl Fn(&mut Reader, &mut Canvas) -> Result<()>,
) -> Vec<String> {
    let [plain, coloured] = [Colour::Off, Colour::On].map(|colour| {
        let text = case.to_case_text();
        capture_output(text.as_bytes(), |reader, output| {
            render(reader, &mut Canvas::new(output, colour))
        })
        .0
    });
    let stripped = anstream::adapter::strip_str(&coloured).to_string();
    assert!(coloured != stripped && stripped.lines().map(str::trim_end).eq(plain.lines()));
    plain.lines().map(String::from).collect()
}

/// Parses the input and output of each `$ echo 'INPUT' | NAME` in `help`. Asserts that one exists.
pub fn parse_help_examples(help: &str) -> Vec<(&str, String)> {
    let examples = help.split("  $ echo '").skip(1).filter_map(|example| example.split_once('\''));
    let parse_output =
        |rest: &str| rest.lines().skip(1).map(|line| line.trim().to_owned() + "\n").collect();
    let examples: Vec<_> = examples.map(|(input, rest)| (input, parse_output(rest))).collect();
    assert!(!examples.is_empty(), "no example in {help:?}");
    examples
}

/// Runs `command`, and kills it after [`TIMEOUT`]. Standard output is captured only if it is piped.
pub fn run_with_timeout(command: &mut Command) -> io::Result<Output> {
    let mut child = command.stderr(Stdio::piped()).spawn()?;
    let pipes = (child.stdout.take(), child.stderr.take());
    let (status, (stdout, stderr)) =
        wait_with_timeout(child, || Ok((read_to_end(pipes.0)?, read_to_end(pipes.1)?)))?;
    Ok(Output { status, stdout, stderr })
}

fn read_to_end(source: Option<impl Read>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.map(|mut source| source.read_to_end(&mut bytes)).transpose()?;
    Ok(bytes)
}

/// Runs `communicate` on a thread while waiting for `child`. After [`TIMEOUT`] the child is killed,
/// which unblocks any read from it.
fn wait_with_timeout<T: Send>(
    mut child: Child,
    communicate: impl FnOnce() -> io::Result<T> + Send,
) -> io::Result<(ExitStatus, T)> {
    thread::scope(|scope| {
        let io_thread = scope.spawn(communicate);
        let Some(status) = child.wait_timeout(TIMEOUT)? else {
            child.kill().and_then(|()| child.wait())?;
            return Err(io::ErrorKind::TimedOut.into());
        };
        Ok((status, io_thread.join().expect("`communicate` does not panic")?))
    })
}

/// Opens a pseudoterminal of 80 columns, and returns its master and slave ends.
#[cfg(unix)]
fn open_pty() -> io::Result<(std::fs::File, std::fs::File)> {
    use rustix::pty::{self, OpenptFlags};
    use rustix::termios::{Winsize, tcsetwinsize};
    let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    pty::grantpt(&master).and_then(|()| pty::unlockpt(&master))?;
    let name = pty::ptsname(&master, Vec::new())?.into_string().map_err(io::Error::other)?;
    let slave = std::fs::File::options().read(true).write(true).open(name)?;
    tcsetwinsize(&slave, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 })?;
    Ok((master.into(), slave))
}

/// Runs `command` with standard output on a pseudoterminal, and returns that output. Asserts success.
#[cfg(unix)]
pub fn run_on_terminal(mut command: Command) -> io::Result<String> {
    let (mut master, slave) = open_pty()?;
    let child = command.stdout(slave).spawn()?;
    // The master reaches end of file when every slave descriptor is closed, and `command` holds one.
    drop(command);
    let (status, output) = wait_with_timeout(child, || {
        let mut output = Vec::new();
        // Linux reports that end of file as `EIO`.
        let _ = master.read_to_end(&mut output);
        Ok(output)
    })?;
    assert!(status.success(), "{status}");
    String::from_utf8(output).map_err(io::Error::other)
}

/// For each `(input, expected_line)`, writes `input` to `program` through a pseudoterminal and asserts
/// the next output line. Then asserts that `program` exits successfully without an end of file.
#[cfg(unix)]
pub fn assert_interactive_session(program: &str, exchanges: &[(&str, &str)]) -> io::Result<()> {
    use std::io::{BufRead, BufReader, Write};
    let (mut master, slave) = open_pty()?;
    let mut child = Command::new(program).stdin(slave).stdout(Stdio::piped()).spawn()?;
    let mut stdout = BufReader::new(child.stdout.take().expect("stdout is piped"));
    let (status, ()) = wait_with_timeout(child, || {
        for (input, expected_line) in exchanges {
            master.write_all(input.as_bytes())?;
            let mut line = String::new();
            stdout.read_line(&mut line)?;
            assert_eq!(line, *expected_line);
        }
        Ok(())
    })?;
    assert!(status.success(), "{status}");
    Ok(())
}

/// Returns a command that runs `program` with its address space limited to `kilobytes`.
#[cfg(target_os = "linux")]
pub fn make_memory_limited_command(program: &str, kilobytes: usize) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -v "$0" && exec "$@""#, &kilobytes.to_string(), program]);
    command
}
