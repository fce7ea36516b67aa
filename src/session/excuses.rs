//! Which weakened checks go on the receipt only.

use std::collections::HashSet;

use super::turn::Turn;
use crate::gate::facts::{Content, Run, Weakened};
use crate::language::prompt::Work;
use crate::tools::Kind;
use crate::tools::{self, evidence::CheckResult};
use crate::weakening::{self, Edit, How, Weakening};
use crate::words::file_name;

/// What the turn did around its tests.
pub struct Circumstances<'a> {
    pub turn: &'a Turn,
    pub answer: &'a str,
    pub edits: &'a [Edit],
    pub runs: &'a [Run],
    /// The changed files, in the order in which the runs know them.
    pub paths: &'a [&'a str],
    /// The names that program code declared at the baseline, and no longer does.
    pub names_gone: HashSet<&'a str>,
    pub changed_program: bool,
}

impl Circumstances<'_> {
    pub fn weigh(&self, weakening: Weakening) -> Weakened {
        let was_asked_for = || self.prompts().any(|prompt| weakening.is_requested_by(&prompt.text));
        let follows_code = self.follows_code(&weakening);
        let excused =
            follows_code || self.was_passing(&weakening) || was_asked_for() || weakening.is_disclosed_by(self.answer);
        Weakened { weakening, excused, follows_code }
    }

    fn prompts(&self) -> impl Iterator<Item = &super::event::Prompt> {
        self.turn.prompts.iter().chain(&self.turn.lead_in)
    }

    fn follows_code(&self, weakening: &Weakening) -> bool {
        let went_with_its_code = || weakening.related.iter().any(|name| self.names_gone.contains(name.as_str()));
        match weakening.how {
            How::DeletedTest | How::DeletedFile | How::RemovedAssertion if went_with_its_code() => true,
            How::DeletedTest | How::DeletedFile => !self.was_seen_failing(weakening) && self.was_replaced(weakening),
            How::FewerTests => !self.names_gone.is_empty(),
            // Whoever asks for a fix wants the code to meet its tests. Whoever asks for new behaviour does not.
            How::EditedExpectation => self.changed_program && self.turn.prompts.iter().all(|it| it.work == Work::Build),
            How::RemovedAssertion | How::Skipped | How::Focused | How::NarrowedRunner | How::GrownBaseline => false,
        }
    }

    /// A test that passed on the program as it still is hid no failure by going.
    fn was_passing(&self, weakening: &Weakening) -> bool {
        let is_old_pass = |run: &Run| {
            run.content == Content::Baseline
                && run.evidence.is(Kind::Test)
                && run.evidence.outcome == CheckResult::Passed
        };
        matches!(weakening.how, How::DeletedTest | How::DeletedFile | How::RemovedAssertion)
            && !self.changed_program
            && self
                .runs
                .iter()
                .any(|run| is_old_pass(run) && self.file_number(weakening).is_some_and(|at| run.reaches(at)))
    }

    fn file_number(&self, weakening: &Weakening) -> Option<usize> {
        self.paths.iter().position(|path| *path == weakening.path)
    }

    fn was_seen_failing(&self, weakening: &Weakening) -> bool {
        let is_it = |printed: &String| {
            printed.contains(&weakening.subject) || weakening.related.iter().any(|name| name == tools::title(printed))
        };
        let mut failures = self.runs.iter().map(|run| &run.evidence).filter(|seen| seen.has_failing_tests());
        failures.any(|seen| seen.failing().is_empty() || seen.failing().iter().any(is_it))
    }

    /// Whether new tests took its place, in its own file or in a new one that the file has become.
    fn was_replaced(&self, weakening: &Weakening) -> bool {
        let is_heir = |edit: &&Edit| {
            let has_moved = edit.before.is_none()
                && (weakening.how == How::DeletedFile || file_name(&edit.path) == file_name(&weakening.path));
            edit.path == weakening.path || has_moved
        };
        let (before, after) = weakening::count_tests(&self.edits.iter().filter(is_heir).collect::<Vec<_>>());
        after > 0 && after * 4 >= before * 3 && (weakening.how == How::DeletedFile || after >= before)
    }
}
