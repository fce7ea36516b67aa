//! One child in its own process group. Dropping it leaves nothing running.

use std::io::{self, Read, Write};
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::platform;
use crate::error::{At, Error, Result};
use crate::text;

/// How often a wait looks for an interrupt.
const PULSE: Duration = Duration::from_millis(100);
/// How long the pipes may stay open after the child has exited, held by something that it started.
const LINGER: Duration = Duration::from_millis(500);
/// How much of a transcript's end is kept. A runner's summary comes last.
const TRANSCRIPT_BYTES: usize = 4 << 20;

#[derive(Debug)]
pub enum ChildEvent {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    /// Nothing was printed for a moment.
    Silence,
    /// The child has exited, and all of its output has been handed over.
    Exited(ExitStatus),
}

#[derive(Debug)]
pub struct Finished {
    pub command: String,
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Finished {
    /// Its stdout, or an error that quotes its stderr.
    pub fn success(self) -> Result<Vec<u8>> {
        if self.status.success() {
            return Ok(self.stdout);
        }
        let said = [&self.stderr, &self.stdout].into_iter().find(|output| !output.trim_ascii().is_empty());
        let output = said.map_or(self.status.to_string(), |said| text::line(&String::from_utf8_lossy(said), 400));
        Err(Error::CommandFailed { command: self.command, output })
    }
}

#[derive(Debug)]
pub struct Child {
    command: String,
    /// The id of the child, and of its process group.
    id: u32,
    stdin: Option<ChildStdin>,
    events: Receiver<ChildEvent>,
    started: Instant,
    limit: Duration,
    exit: Option<(ExitStatus, Instant)>,
}

impl Child {
    pub fn start(command: &mut Command, limit: Duration) -> Result<Self> {
        platform::own_group(command).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let program = command.get_program().to_string_lossy().into_owned();
        let mut child = match (command.spawn(), command.get_current_dir()) {
            (spawned @ Err(_), Some(folder)) if !folder.is_dir() => spawned.at("enter", folder)?,
            (Err(error), _) if error.kind() == io::ErrorKind::NotFound => {
                return Err(Error::MissingProgram { program });
            }
            (spawned, _) => spawned.at("start", &program)?,
        };
        let (sender, events) = mpsc::sync_channel(16);
        forward(child.stdout.take(), ChildEvent::Stdout, sender.clone());
        forward(child.stderr.take(), ChildEvent::Stderr, sender.clone());
        let (id, stdin) = (child.id(), child.stdin.take());
        thread::spawn(move || child.wait().map(|status| sender.send(ChildEvent::Exited(status))));
        Ok(Self { command: describe(command), id, stdin, events, started: Instant::now(), limit, exit: None })
    }

    /// Sets the name that errors give this child.
    pub fn named(mut self, command: String) -> Self {
        self.command = command;
        self
    }

    /// Writes `input` and closes stdin. A child that does not read it says so by its own exit status.
    pub fn feed(&mut self, input: Vec<u8>) {
        if let Some(mut stdin) = self.stdin.take().filter(|_| !input.is_empty()) {
            thread::spawn(move || stdin.write_all(&input));
        }
    }

    /// Writes a short `input`, and returns stdin, which stays open until it is dropped.
    pub fn converse(&mut self, input: &str) -> Option<ChildStdin> {
        self.stdin.take().filter(|mut stdin| stdin.write_all(input.as_bytes()).is_ok())
    }

    /// Waits a moment for what happens next. Past the time limit, or on an interrupt, that is an error.
    pub fn next_event(&mut self) -> Result<ChildEvent> {
        self.stdin = None;
        loop {
            if super::interrupted() {
                return Err(Error::Interrupted);
            }
            match self.exit {
                Some((status, at)) if at.elapsed() > LINGER * 4 => return Ok(ChildEvent::Exited(status)),
                Some((_, at)) if at.elapsed() > LINGER => platform::kill_group(self.id),
                None if self.started.elapsed() > self.limit => {
                    return Err(Error::TimedOut { command: self.command.clone(), limit: self.limit });
                }
                _ => {}
            }
            match (self.events.recv_timeout(PULSE), self.exit) {
                (Ok(ChildEvent::Exited(status)), _) => self.exit = Some((status, Instant::now())),
                (Ok(event), _) => return Ok(event),
                (Err(RecvTimeoutError::Timeout), _) => return Ok(ChildEvent::Silence),
                (Err(RecvTimeoutError::Disconnected), Some((status, _))) => return Ok(ChildEvent::Exited(status)),
                (Err(RecvTimeoutError::Disconnected), None) => {
                    return Err(io::Error::other("its exit status was lost")).at("wait for", &self.command);
                }
            }
        }
    }

    pub fn finish_with(mut self, input: &[u8]) -> Result<Finished> {
        self.feed(input.to_vec());
        self.finish()
    }

    pub fn finish(mut self) -> Result<Finished> {
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        loop {
            match self.next_event()? {
                ChildEvent::Stdout(bytes) => stdout.extend(bytes),
                ChildEvent::Stderr(bytes) => stderr.extend(bytes),
                ChildEvent::Silence => {}
                ChildEvent::Exited(status) => {
                    return Ok(Finished { command: self.command.clone(), status, stdout, stderr });
                }
            }
        }
    }

    /// The exit status, or `None` after a time-out, with the end of both streams as a terminal would show them.
    pub fn transcript(self) -> Result<(Option<ExitStatus>, String)> {
        self.transcript_until(&[])
    }

    /// The same, but the child is also ended once it prints one of `signs`.
    pub fn transcript_until(mut self, signs: &[&str]) -> Result<(Option<ExitStatus>, String)> {
        let mut output = Vec::new();
        let status = loop {
            match self.next_event() {
                Ok(ChildEvent::Stdout(bytes) | ChildEvent::Stderr(bytes)) => {
                    output.extend(&bytes);
                    if signs.iter().any(|sign| memchr::memmem::find(&bytes, sign.as_bytes()).is_some()) {
                        break None;
                    }
                }
                Ok(ChildEvent::Silence) => {}
                Ok(ChildEvent::Exited(status)) => break Some(status),
                Err(Error::TimedOut { .. }) => break None,
                Err(error) => return Err(error),
            }
            if output.len() > 2 * TRANSCRIPT_BYTES {
                output.drain(..TRANSCRIPT_BYTES);
            }
        };
        Ok((status, String::from_utf8_lossy(&output).into_owned()))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if self.exit.is_none() {
            // Asking first lets git remove its lock files, and lets a child stop groups of its own.
            platform::ask_group_to_stop(self.id);
            let deadline = Instant::now() + LINGER * 2;
            while let Some(left) = deadline.checked_duration_since(Instant::now()) {
                if matches!(self.events.recv_timeout(left), Ok(ChildEvent::Exited(_)) | Err(_)) {
                    break;
                }
            }
        }
        platform::kill_group(self.id);
    }
}

fn forward(
    stream: Option<impl Read + Send + 'static>,
    wrap: fn(Vec<u8>) -> ChildEvent,
    sender: SyncSender<ChildEvent>,
) {
    let Some(mut stream) = stream else { return };
    thread::spawn(move || {
        let mut buffer = [0; 16 << 10];
        loop {
            match stream.read(&mut buffer) {
                Ok(length @ 1..) if sender.send(wrap(buffer[..length].to_vec())).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => break,
            }
        }
    });
}

fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args().take(8));
    text::line(&words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" "), 120)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::process::{run, shell};

    const AMPLE: Duration = Duration::from_secs(60);

    #[test]
    fn input_larger_than_a_pipe_comes_back_whole() {
        let input = vec![b'x'; 1 << 20];
        assert_eq!(run(&mut Command::new("cat"), &input, AMPLE).unwrap().success().unwrap(), input);
    }

    #[test]
    fn a_failure_quotes_stderr() {
        let error = run(&mut shell("echo broken >&2; exit 3"), b"", AMPLE).unwrap().success().unwrap_err();
        assert!(error.to_string().ends_with("failed: broken"), "{error}");
    }

    #[test]
    fn a_missing_program_is_named() {
        let error = run(&mut Command::new("no-such-program"), b"", AMPLE).unwrap_err();
        assert_eq!(error.to_string(), "`no-such-program` was not found");
    }

    #[test]
    fn a_time_out_gives_no_status() {
        let child = Child::start(&mut shell("sleep 600"), Duration::from_millis(50)).unwrap();
        assert_eq!(child.transcript().unwrap().0, None);
    }

    #[test]
    fn a_grandchild_that_holds_the_pipe_does_not_hold_us() {
        assert_eq!(run(&mut shell("sleep 600 & echo hi"), b"", AMPLE).unwrap().success().unwrap(), b"hi\n");
    }
}
