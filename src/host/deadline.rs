//! A host that gives up on a hook lets the call through in silence, so a hook gives up first, and says so.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use super::Answer;

/// The host waits for 30 seconds.
const LIMIT: Duration = Duration::from_secs(25);
/// For tidying up, once the answer is out.
const GRACE: Duration = Duration::from_secs(2);

/// Runs `work`. If that takes too long, answers for it, runs `tidy_up` and ends the process.
pub fn within_limit<T>(event: &'static str, work: impl FnOnce() -> T, tidy_up: impl FnOnce() + Send) -> T {
    let (working, done) = mpsc::channel::<()>();
    let watch = move || {
        if done.recv_timeout(LIMIT) == Err(RecvTimeoutError::Timeout) {
            let mut answer = Answer::new(event);
            answer.give_up(&format!("this took more than {} seconds, so it was not checked", LIMIT.as_secs()));
            // The lock is kept, so that no second answer can follow.
            let mut stdout = io::stdout().lock();
            let _ = stdout.write_all(&answer.into_bytes());
            let _ = thread::Builder::new().spawn(|| {
                thread::sleep(GRACE);
                process::exit(0);
            });
            tidy_up();
            process::exit(0);
        }
    };
    thread::scope(|scope| {
        // With no thread to spare, the work is still worth doing.
        let _ = thread::Builder::new().spawn_scoped(scope, watch);
        let result = work();
        drop(working);
        result
    })
}
