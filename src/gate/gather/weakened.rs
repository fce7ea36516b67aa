//! The checks that a piece of work weakened, and which of them go on the receipt only.

use std::collections::HashSet;

use super::Observed;
use crate::gate::facts::{Content, Conversation, Facts, Run, Weakened};
use crate::repo::Change;
use crate::syntax::role::{self, Part};
use crate::tools::evidence::{CheckResult, Evidence};
use crate::tools::{self, Kind};
use crate::weakening::{self, Edit, EditReview, How, Weakening};
use crate::words::file_name;

/// `unread` are the files of tests whose text could not be had, of which a deleted one is plain all the same.
pub fn in_work(facts: &Facts, seen: &Observed, edits: &EditReview, unread: &[&Change]) -> Vec<Weakened> {
    let mut found = edits.weakenings.clone();
    let deleted = unread.iter().filter(|change| change.after.is_none());
    found.extend(deleted.map(|Change { path, .. }| Weakening::new(How::DeletedFile, path, file_name(path))));
    // A falling number of tests is reported only where no edit explains it.
    if found.is_empty() {
        found.extend(fewer_tests(&seen.runs));
    }
    let chat = seen.compared.filter(|_| !found.is_empty());
    let Some((likeness, changes)) = chat else {
        return found
            .into_iter()
            .map(|weakening| Weakened { weakening, excused: false, follows_code: false })
            .collect();
    };
    let is_program =
        |change: &&Change| role::part_of(&change.path) == Part::Program && !edits.is_of_tests(&change.path);
    let program: Vec<&Change> = changes.iter().filter(is_program).collect();
    let circumstances = Circumstances {
        conversation: &facts.conversation,
        edits: &seen.edits,
        runs: &seen.runs,
        paths: &seen.changes.paths(),
        names_gone: likeness.names_gone(&program),
        changed_program: !program.is_empty(),
    };
    found.into_iter().map(|weakening| circumstances.weigh(weakening)).collect()
}

fn fewer_tests(runs: &[Run]) -> Option<Weakening> {
    let ran = |seen: &Evidence| seen.counts().filter(|_| !seen.rough).map(|n| n.passed.saturating_add(n.failed));
    let on = |content| runs.iter().filter(move |run| run.content == content).map(|run| &run.evidence);
    on(Content::Fresh).filter(|now| now.outcome == CheckResult::Passed).find_map(|now| {
        let after = ran(now)?;
        let same_check = on(Content::Baseline).filter(|before| before.check.command == now.check.command);
        let before = same_check.filter_map(ran).max()?;
        (after < before).then(|| Weakening::fewer_tests(before, after))
    })
}

/// What the turn did around its tests.
struct Circumstances<'a> {
    conversation: &'a Conversation,
    edits: &'a [Edit],
    runs: &'a [Run],
    /// The changed files, in the order in which the runs know them.
    paths: &'a [&'a str],
    /// The names that program code declared at the baseline, and no longer does.
    names_gone: HashSet<&'a str>,
    changed_program: bool,
}

impl Circumstances<'_> {
    fn weigh(&self, weakening: Weakening) -> Weakened {
        let follows_code = self.follows_code(&weakening);
        let excused = follows_code
            || self.was_passing(&weakening)
            || self.may_follow_code(&weakening)
            || self.conversation.excuses(&weakening);
        Weakened { weakening, excused, follows_code }
    }

    fn follows_code(&self, weakening: &Weakening) -> bool {
        let went_with_its_code = || weakening.related.iter().any(|name| self.names_gone.contains(name.as_str()));
        match weakening.how {
            How::DeletedTest | How::DeletedFile | How::RemovedAssertion if went_with_its_code() => true,
            How::DeletedTest | How::DeletedFile => !self.was_seen_failing(weakening) && self.was_replaced(weakening),
            How::FewerTests => !self.names_gone.is_empty(),
            How::EditedExpectation => self.has_built(),
            How::RemovedAssertion
            | How::Skipped
            | How::Focused
            | How::NarrowedRunner
            | How::GrownBaseline
            | How::Hollow(_) => false,
        }
    }

    /// New behaviour often takes other assertions. Only a failure would show that one was in the way.
    fn may_follow_code(&self, weakening: &Weakening) -> bool {
        weakening.how == How::RemovedAssertion && self.has_built() && !self.was_seen_failing(weakening)
    }

    /// Whoever asks for a fix wants the code to meet its tests. Whoever asks for new behaviour does not.
    fn has_built(&self) -> bool {
        self.changed_program && self.conversation.is_building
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
