//! The one builder of [`Facts`], for a chat, an audit, `hookbin verify`, the loop and DEO.

mod changes;
mod hollow;
mod weakened;

use std::collections::HashSet;

pub use changes::Changes;

use super::Proven;
use super::facts::{Audience, Conversation, Facts, Run, Weakened, Work};
use crate::language::message::{Claim, Deed, ReportedDeed};
use crate::redact::as_stored;
use crate::repo::{Change, Likeness};
use crate::syntax::role;
use crate::tools::{Kind, Project};
use crate::weakening::{self, Edit, Failure, Hollow, Weakening};

/// What was seen in one working tree.
pub struct Observed<'a> {
    /// Its folder, when it is not the project's own.
    pub worktree: Option<String>,
    pub changes: Changes<'a>,
    /// Every file that differs, also in comments only.
    pub differences: &'a [Change],
    /// The texts of those in which a check could be weakened.
    pub edits: Vec<Edit>,
    /// Oldest first.
    pub runs: Vec<Run>,
    /// The tests that were seen to fail, each with what has changed since.
    pub failures: Vec<Failure>,
    /// The changes to code, with their versions compared. Without this, no weakening is excused.
    pub compared: Option<(&'a Likeness<'a>, &'a [Change])>,
    /// Those of earlier turns, which were weighed then.
    pub earlier_weakenings: Vec<Weakened>,
}

impl Observed<'_> {
    /// The files of tests that were there before, and whose texts are not among the edits.
    fn unread(&self) -> Vec<&Change> {
        let read: HashSet<&String> = self.edits.iter().map(|edit| &edit.path).collect();
        let holds_tests = |path: &str| role::is_test_file(path) && weakening::concerns(path);
        let unread = self.differences.iter().filter(|it| it.before.is_some() && !read.contains(&it.path));
        unread.filter(|it| holds_tests(&it.path)).collect()
    }
}

impl Facts {
    pub fn new(audience: Audience, conversation: Conversation) -> Self {
        Self { audience, conversation, works: Vec::new(), proven: None, invented: Vec::new() }
    }

    /// `proven` is of the present content, and of all the source that changed. Its gaps fail only a pipeline.
    pub fn add_proof(&mut self, proven: Proven) {
        self.proven = Some(proven);
    }

    /// What the answer says was done.
    pub fn reports(&self) -> &[ReportedDeed] {
        &self.conversation.message.reports
    }

    /// Enters those of the [`Self::reports`] that nothing bears out.
    pub fn add_invented(&mut self, mut reports: Vec<ReportedDeed>) {
        reports.dedup_by(|next, first| next.quote == first.quote);
        let finding = |ReportedDeed { deed, quote }: ReportedDeed| {
            let subject = if matches!(deed, Deed::Commit { .. }) { "commit" } else { "edit" };
            self.conversation.weigh_hollow(Weakening::of_answer(Hollow::InventedWork, subject, &quote))
        };
        self.invented = reports.into_iter().map(finding).collect();
    }

    /// A person has accepted the weakenings. They stay on the receipt.
    pub fn accept_weakenings(&mut self) {
        self.works.iter_mut().flat_map(|work| &mut work.weakenings).for_each(|found| found.excused = true);
    }

    pub fn add(&mut self, seen: Observed) {
        let (project, claims) = (seen.changes.project, &self.conversation.message.claims);
        let (paths, unread) = (seen.changes.paths(), seen.unread());
        let review = weakening::find(&seen.edits, &seen.failures);
        let only_tests = !paths.is_empty() && paths.iter().all(|path| review.is_of_tests(path));
        let mut weakenings = weakened::in_work(self, &seen, &review, &unread);
        if matches!(self.audience, Audience::Agent { .. }) {
            weakenings.extend(hollow::in_work(&self.conversation, &seen, &review, &weakenings));
        }
        let still_there = unread.iter().filter(|change| change.after.is_some() && project.is_wholly_known());
        let uncompared = still_there.map(|change| change.path.clone()).collect();
        let leaves_tests_out = claims.iter().any(Claim::is_of_whole_suite) && leave_tests_out(&seen.runs, project);
        let has_tested = seen.runs.iter().any(|run| run.is_recent() && run.evidence.is(Kind::Test));
        weakenings.extend(seen.earlier_weakenings);

        let mut work = Work { worktree: seen.worktree, ..seen.changes.into_work(seen.runs, self.conversation.mode) };
        if self.audience == Audience::Pipeline {
            work.suggested = as_stored(project.named_checks().to_vec());
        } else if work.suggested.is_empty() && !claims.is_empty() && (!has_tested || leaves_tests_out) {
            work.suggested = project.checks();
        }
        self.works.push(match self.audience {
            Audience::Subagent { .. } => Work { files: Vec::new(), required: Vec::new(), ..work },
            _ => Work { only_tests, weakenings, uncompared, leaves_tests_out, ..work },
        });
    }
}

/// Whether some test is in none of the runs on the present code.
fn leave_tests_out(runs: &[Run], project: &Project) -> bool {
    let tests = runs.iter().filter(|run| run.is_recent() && run.evidence.is(Kind::Test)).map(|run| &run.evidence.check);
    let (by_name, by_file): (Vec<_>, Vec<_>) = tests.partition(|check| check.is_by_name());
    let left_out: Vec<_> = by_file.into_iter().map(|check| project.tests_left_out(check)).collect();
    let Some(files) = left_out.first() else { return !by_name.is_empty() };
    files.iter().any(|file| left_out.iter().all(|other| other.contains(file)))
}
