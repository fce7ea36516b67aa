//! A host that gives up on a hook lets the call through in silence, so a hook gives up first, and says so.

use std::cell::Cell;
use std::time::{Duration, Instant};
use std::{io, process, thread};

use super::hook::HookCaller;

/// The host waits for 30 seconds.
const LIMIT: Duration = Duration::from_secs(25);
/// For tidying up, once the answer is out.
const GRACE: Duration = Duration::from_secs(2);

pub(super) struct Deadline {
    caller: HookCaller,
    at: Instant,
    is_watched: Cell<bool>,
}

impl Deadline {
    pub fn start(caller: HookCaller) -> Self {
        Self { caller, at: Instant::now() + LIMIT, is_watched: Cell::new(false) }
    }

    /// If the process is still there at the deadline, answers for it, runs `tidy_up` and ends it.
    /// A thread adds a tenth to a quick hook's time, so this is for work whose length the project decides.
    pub fn watch(&self, tidy_up: impl FnOnce() + Send + 'static) {
        if self.is_watched.replace(true) {
            return;
        }
        let (caller, left) = (self.caller, self.at.saturating_duration_since(Instant::now()));
        // With no thread to spare, the work is still worth doing.
        let _ = thread::Builder::new().spawn(move || {
            thread::sleep(left);
            // The lock is kept, so that no second answer can follow.
            let _stdout = io::stdout().lock();
            caller.give_up(&format!("this took more than {} seconds, so it was not checked", LIMIT.as_secs()));
            let _ = thread::Builder::new().spawn(|| {
                thread::sleep(GRACE);
                process::exit(0);
            });
            tidy_up();
            process::exit(0);
        });
    }
}
