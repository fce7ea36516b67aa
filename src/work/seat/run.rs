//! Runs one call and watches it to its end.

use std::time::{Duration, Instant};

use super::{SeatAnswer, SeatCall, SeatFailure, SeatReply, Stream, answer, launch};
use crate::error::{Error, Result};
use crate::process::{Child, ChildEvent, ProcessMark};

/// How long Claude Code gets to exit by itself once it has given its result.
const EXIT_GRACE: Duration = Duration::from_secs(2);
const STDERR_BYTES: usize = 8 << 10;

pub fn run<A: SeatAnswer>(call: &SeatCall, mark: &ProcessMark) -> SeatReply<A> {
    let mut stream = Stream::new(&call.seat);
    let watched = launch::prepare(call, &A::schema()).and_then(|mut launch| {
        let mut child = Child::start(mark.put_on(&mut launch.command), call.seat.timeout)?;
        // The host takes a leading `/` for a command of its own, even with those switched off.
        let lead = if call.prompt.trim_start().starts_with('/') { "Your task:\n" } else { "" };
        child.feed([lead, &call.prompt].concat().into());
        watch(child, &mut stream, call.seat.idle)
    });
    // Claude Code gives each shell command a process group of its own, which outlives the child's.
    mark.kill_all();
    let said = match (stream.conclusion(), watched) {
        (Some(concluded), _) => concluded,
        (None, watched) => Err(watched.err().unwrap_or_else(|| ended_early("it gave no result"))),
    };
    let outcome = said.and_then(answer::read);
    let denied = call.tools.iter().flat_map(|filter| stream.denied().into_iter().map(|it| it.within(&filter.folder)));
    SeatReply { outcome, usage: stream.usage(), denied: denied.collect() }
}

fn watch(mut child: Child, stream: &mut Stream, idle: Duration) -> Result<(), SeatFailure> {
    let mut heard = Instant::now();
    let mut stderr = Vec::new();
    while !stream.is_lost() {
        match child.next_event().map_err(stopped)? {
            ChildEvent::Stdout(_) if stream.has_result() => {}
            ChildEvent::Stdout(bytes) => {
                stream.feed(&bytes);
                heard = Instant::now();
            }
            ChildEvent::Stderr(bytes) if stderr.len() < STDERR_BYTES => stderr.extend(bytes),
            ChildEvent::Stderr(_) | ChildEvent::Silence => {}
            ChildEvent::Exited(status) => {
                stream.feed(b"\n");
                if !stream.has_result() {
                    let said = if stderr.trim_ascii().is_empty() { status.to_string().into() } else { stderr };
                    return Err(ended_early(&String::from_utf8_lossy(&said)));
                }
                break;
            }
        }
        if stream.has_result() && heard.elapsed() > EXIT_GRACE {
            break;
        }
        if !stream.has_result() && !stream.awaits_tool() && heard.elapsed() > idle {
            return Err(SeatFailure::Idle { limit: idle });
        }
    }
    Ok(())
}

/// Only here is a time-out the seat's own, and not that of git or of a project's command.
fn stopped(error: Error) -> SeatFailure {
    if let Error::TimedOut { limit, .. } = error { SeatFailure::TimedOut { limit } } else { error.into() }
}

fn ended_early(said: &str) -> SeatFailure {
    let problem = format!("`claude` ended early: {}", super::excerpt(said));
    Error::cannot(problem, "Check that `claude -p hello` works, and update it with `claude update`.").into()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::config::{SeatRole, Seats};
    use crate::process::shell;

    const AMPLE: Duration = Duration::from_secs(60);
    const RESULT: &str = r#"{"type":"result","result":"hi","total_cost_usd":0.5}"#;

    fn watched(script: &str, idle: Duration) -> (Result<(), SeatFailure>, Stream) {
        let mut stream = Stream::new(&Seats::default().seat(SeatRole::Worker));
        (watch(Child::start(&mut shell(script), AMPLE).unwrap(), &mut stream, idle), stream)
    }

    #[test]
    fn a_process_that_hangs_after_its_result_still_answers() {
        let (watched, stream) = watched(&format!("echo '{RESULT}'; sleep 600"), AMPLE);
        assert!(watched.is_ok());
        assert_eq!((stream.conclusion().unwrap().unwrap().text.as_str(), stream.usage().usd), ("hi", 0.5));
    }

    #[test]
    fn a_last_line_needs_no_line_end() {
        assert!(watched(&format!("printf %s '{RESULT}'"), AMPLE).1.has_result());
    }

    #[test]
    fn silence_ends_the_call() {
        assert!(matches!(watched("sleep 600", Duration::ZERO).0, Err(SeatFailure::Idle { .. })));
    }

    #[test]
    fn a_swap_is_not_waited_out() {
        let init = r#"{"type":"system","subtype":"init","model":"claude-opus-5"}"#;
        let message = r#"{"type":"assistant","message":{"id":"1","model":"claude-haiku-4-5"}}"#;
        let (watched, stream) = watched(&format!("echo '{init}'; echo '{message}'; sleep 600"), AMPLE);
        assert!(watched.is_ok() && stream.is_lost());
    }

    #[test]
    fn an_early_exit_quotes_stderr() {
        let failure = watched("echo 'unknown option' >&2; exit 1", AMPLE).0.unwrap_err();
        assert_eq!(failure.to_string(), "`claude` ended early: unknown option");
    }
}
