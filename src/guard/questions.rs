//! What the guard asks git.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::git::Git;

const PATIENCE: Duration = Duration::from_secs(5);

/// The guard's own questions to git about one line. They share a time limit that is well inside the hook's.
#[derive(Clone, Default)]
pub struct Questions {
    spent: Rc<Cell<Duration>>,
}

impl Questions {
    /// What git printed, if it succeeded in time.
    pub fn ask(&self, folder: &Path, args: &[&str]) -> Option<Vec<u8>> {
        let (left, started) = (PATIENCE.checked_sub(self.spent.get())?, Instant::now());
        let answer = Git::new(folder).within(left).run(args);
        self.spent.set(self.spent.get() + started.elapsed());
        answer.ok()
    }
}
