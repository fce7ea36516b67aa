//! Works out what content each check in a command line ran on.

use super::event::{Leftover, Started};
use crate::repo::{Change, Snapshot};
use crate::shell::Reading;
use crate::syntax::role;
use crate::words::fits;

/// Whether something else may have written files while a check ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConcurrentWrites {
    Alone,
    /// It ran in the background, and no other call is known to have written.
    Unwatched,
    Writers,
}

/// The project before and after one command line.
pub struct CommandSpan<'a> {
    pub line: &'a Started,
    pub before: Snapshot,
    pub after: Snapshot,
    pub changes: Vec<Change>,
    pub writes: ConcurrentWrites,
}

impl CommandSpan<'_> {
    /// What the line's check number `at` ran on.
    pub fn content(&self, at: usize) -> Option<Snapshot> {
        let invocation = self.line.checks.get(at)?;
        let is_by_product = |change: &&Change| role::may_be_by_product(&change.path, change.before.is_none());
        let as_it_began = || self.before.clone().with(self.changes.iter().filter(is_by_product).cloned());
        let writes_only_by_products = self.changes.iter().all(|change| is_by_product(&change));
        let is_edit = |change: &&Change| invocation.edited.iter().any(|pattern| fits(pattern, &change.path));
        match (invocation.write_before, invocation.write_after, self.writes) {
            (true, true, _) if self.line.stashes => Some(self.before.stashed()),
            (true, _, ConcurrentWrites::Writers) => None,
            (true, false, _) => Some(self.after.clone()),
            (true, true, _) if self.changes.iter().any(|change| is_edit(&change)) => {
                Some(as_it_began().with(self.changes.iter().filter(is_edit).cloned()))
            }
            // `rm -rf out && test && ./demo.sh` wrote no code on either side. A failure may be a bug put in and taken out.
            (true, true, _) => (writes_only_by_products && invocation.proves).then(|| self.after.clone()),
            // A script of the project's is a smoke check, and may just as well be what edits the code.
            (false, false, ConcurrentWrites::Alone) if !invocation.check.is_tryout() && invocation.doubt.is_none() => {
                Some(self.after.clone())
            }
            (false, false, ConcurrentWrites::Alone | ConcurrentWrites::Unwatched) => Some(as_it_began()),
            (false, ..) => Some(self.before.clone()),
        }
    }

    /// Files that can only be the checks' own, such as reports, build output and lock files.
    pub fn left_behind(&self) -> Vec<Leftover> {
        let checks = &self.line.checks;
        if self.writes == ConcurrentWrites::Writers || checks.iter().any(|seen| seen.write_before || seen.write_after) {
            return Vec::new();
        }
        let nothing_else_wrote = self.writes == ConcurrentWrites::Alone
            && !checks.iter().any(|it| it.check.is_tryout() || it.doubt.is_some());
        let is_left = |change: &&Change| {
            let is_new = change.before.is_none();
            role::may_be_by_product(&change.path, is_new) || is_new && nothing_else_wrote
        };
        self.changes.iter().filter(is_left).map(Leftover::from).collect()
    }
}

/// Whether the line sets the work aside and brings it back, as one does to see what failed before.
pub fn stashes(reading: &Reading) -> bool {
    let brings_back = reading.commands.iter().filter(|command| command.program == "git").filter_map(|git| {
        let mut args = git.args.iter().map(|arg| arg.literal().unwrap_or_default());
        (args.next() == Some("stash")).then(|| matches!(args.next(), Some("pop" | "apply")))
    });
    brings_back.eq([false, true])
}
