//! Finds a child and all that it started, in whatever process group, even after we were killed.

use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::platform;

const VARIABLE: &str = "HOOKBIN_MARK";
/// A process can fork between being found and being killed, so the search is repeated.
const SWEEPS: usize = 50;

/// A value in the environment that descendants inherit. Unlike a process id it is never reused,
/// and it can be written down before the child starts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ProcessMark(String);

impl ProcessMark {
    pub fn fresh() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
        Self(format!("{now:x}-{:x}-{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed)))
    }

    pub fn put_on<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env(VARIABLE, &self.0)
    }

    /// Kills every process that carries this mark, and each group that one of them leads.
    pub fn kill_all(&self) {
        let entry = format!("{VARIABLE}={}", self.0);
        for _ in 0..SWEEPS {
            let marked = platform::processes_with(&entry);
            if marked.is_empty() {
                return;
            }
            for id in marked {
                platform::kill_group(id);
                platform::kill(id);
            }
            thread::sleep(Duration::from_millis(10));
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;

    use super::*;
    use crate::process::shell;

    #[test]
    fn a_mark_reaches_other_groups_and_spares_other_marks() {
        let start = |mark: &ProcessMark| {
            let mut command = shell("set -m; sleep 600 & echo started; wait");
            let mut child = mark.put_on(&mut command).stdout(Stdio::piped()).spawn().unwrap();
            let mut output = BufReader::new(child.stdout.take().unwrap());
            output.read_line(&mut String::new()).unwrap();
            (child, output)
        };
        let (ours, theirs) = (ProcessMark::fresh(), ProcessMark::fresh());
        let ((mut killed, mut output), (mut spared, _)) = (start(&ours), start(&theirs));
        ours.kill_all();
        // The pipe closes only when the `sleep` is gone too.
        output.read_to_end(&mut Vec::new()).unwrap();
        assert!(!killed.wait().unwrap().success());
        assert!(spared.try_wait().unwrap().is_none());
        theirs.kill_all();
        spared.wait().unwrap();
    }
}
