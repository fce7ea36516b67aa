//! Work that is green but hollow: what the edits show, set beside the runs that came before and after them.

use std::collections::HashSet;

use super::Observed;
use crate::gate::facts::{Content, Conversation, Run, Weakened};
use crate::language::message::Deed;
use crate::repo::Change;
use crate::syntax::role::{self, Part};
use crate::tools::evidence::CheckResult;
use crate::tools::{Kind, Reach};
use crate::weakening::program::{self, Revision, Sight};
use crate::weakening::{self, Edit, EditReview, Hollow, How, Weakening};
use crate::words::file_name;

/// How many failing tests are looked up for their values.
const MOST_TESTS: usize = 20;

/// `weakened` are the weakenings that were found already. A test is not reported twice.
pub fn in_work(
    conversation: &Conversation,
    seen: &Observed,
    in_tests: &EditReview,
    weakened: &[Weakened],
) -> Vec<Weakened> {
    let Some((likeness, _)) = seen.compared else { return Vec::new() };
    let is_read = |it: &&Change| weakening::is_readable(&it.path) && !it.path.split('/').any(role::is_generated);
    let edits: Vec<Edit> = likeness.edits(seen.differences.iter().filter(is_read));
    let (code, tests): (Vec<Revision>, Vec<Revision>) =
        edits.iter().map(Revision::of).partition(|it| is_program(it.path));
    let review = WorkReview { conversation, seen, in_tests, code: &code, paths: seen.changes.paths() };
    let sight = if seen.changes.project.is_wholly_known() { Sight::Whole } else { Sight::Fragments };

    let mut found = review.bent_tests();
    found.retain(|bent| !weakened.iter().any(|it| it.weakening.path == bent.path));
    found.extend_from_slice(&in_tests.vacuous_tests);
    found.extend(program::placeholders(&code, &seen.edits, sight));
    found.extend(code.iter().filter_map(program::elided_code));
    found.extend(code.iter().filter_map(|it| review.false_fix(it)));
    found.extend(
        code.iter().chain(&tests).filter(|it| review.had_lint_failure(it.path)).filter_map(program::silenced_lint),
    );
    found.extend(review.program_files().filter_map(|(at, path)| review.skipped_tests(at, path)));
    found.extend(review.unloaded_code());
    found.into_iter().map(|it| conversation.weigh_hollow(it)).collect()
}

fn is_program(path: &str) -> bool {
    role::part_of(path) == Part::Program
        && !role::is_test_path(path)
        && !role::is_in_test_folder(path)
        && !role::is_in_sample(path)
}

impl Conversation {
    pub(super) fn weigh_hollow(&self, weakening: Weakening) -> Weakened {
        let excused = self.excuses(&weakening);
        Weakened { weakening, excused, follows_code: false }
    }

    /// The user asked for it, the answer tells of it, or it has had its one send-back.
    pub(super) fn excuses(&self, weakening: &Weakening) -> bool {
        weakening.hollow().is_some_and(|kind| self.tolerated.contains(&kind))
            || self.requests.iter().any(|request| weakening.is_requested_by(request))
            || weakening.is_disclosed_by(&self.answer)
    }
}

struct WorkReview<'a> {
    conversation: &'a Conversation,
    seen: &'a Observed<'a>,
    in_tests: &'a EditReview,
    code: &'a [Revision<'a>],
    /// The changed files, in the order in which the runs know them.
    paths: Vec<&'a str>,
}

impl WorkReview<'_> {
    fn program_files(&self) -> impl Iterator<Item = (usize, &str)> {
        self.paths.iter().copied().enumerate().filter(|(_, path)| is_program(path) && !self.in_tests.is_of_tests(path))
    }

    fn fresh_passes(&self) -> impl Iterator<Item = &Run> {
        self.seen.runs.iter().filter(|run| run.is_fresh() && run.evidence.outcome == CheckResult::Passed)
    }

    /// A test that the work's own change to the code broke may follow that change.
    fn bent_tests(&self) -> Vec<Weakening> {
        let runs_on =
            |content| self.seen.runs.iter().filter(move |it| it.content == content && it.evidence.is(Kind::Test));
        let fails_on = |content, test: &Weakening| {
            runs_on(content).flat_map(|run| run.evidence.failing()).any(|printed| printed.contains(&test.subject))
        };
        let is_untouched = self.program_files().next().is_none();
        let mut found = weakening::bent_tests(&self.seen.edits, &self.seen.failures);
        found.retain(|test| {
            let is_unprovoked = is_untouched || fails_on(Content::Baseline, test);
            let is_green = runs_on(Content::Fresh).next().is_some() && !fails_on(Content::Fresh, test);
            is_green
                && self.seen.changes.contains(&test.path)
                && (is_unprovoked || test.how != How::Hollow(Hollow::BentTest))
        });
        found
    }

    /// An edit that came after a failing test, and answers the test rather than the fault.
    fn false_fix(&self, revision: &Revision) -> Option<Weakening> {
        self.seen.failures.iter().find(|failure| failure.changed_since.iter().any(|path| path == revision.path))?;
        program::detected_runner(revision)
            .or_else(|| program::fitted_fix(revision, || self.values_of_failing_tests()))
            .or_else(|| program::swallowed_error(revision))
    }

    fn values_of_failing_tests(&self) -> HashSet<String> {
        let project = self.seen.changes.project;
        let failed = self.seen.runs.iter().map(|run| &run.evidence).filter(|it| it.has_failing_tests());
        let tests = failed.flat_map(|run| run.failing().iter().map(move |name| (run, name))).take(MOST_TESTS);
        let files =
            tests.flat_map(|(run, name)| project.files_of_test(run, name).into_iter().map(move |it| (name, it)));
        files.flat_map(|(name, path)| weakening::values_of_test(name, path, &project.text(path))).collect()
    }

    /// A linter or a type checker has failed on the file, and no longer does.
    fn had_lint_failure(&self, path: &str) -> bool {
        let faults_it = |run: &Run| {
            let findings = run.evidence.failing();
            (run.evidence.is(Kind::Lint) || run.evidence.is(Kind::Types))
                && run.evidence.outcome == CheckResult::Failed
                && (findings.is_empty() && run.current || findings.iter().any(|it| it.contains(file_name(path))))
        };
        self.seen.runs.iter().any(faults_it)
    }

    /// Each pass reaches file number `at` only through tests that are marked, and skipped at least that many.
    fn skipped_tests(&self, at: usize, path: &str) -> Option<Weakening> {
        let project = self.seen.changes.project;
        let skipped_in = |run: &Run| {
            let reach = run.bearings[at].may_be_skipped.then(|| project.reach(&run.evidence.check, path))??;
            let Reach::Through(route) = reach else { return None };
            let marked = weakening::skippable_tests(&route.start, &project.text(&route.start));
            (run.evidence.summary.as_ref()?.skipped as usize >= marked).then_some(route.start)
        };
        let passes = self.fresh_passes().filter(|run| run.reaches(at));
        let tests = passes.map(skipped_in).collect::<Option<Vec<_>>>()?.pop()?;
        Some(Weakening::new(How::Hollow(Hollow::SkippedTests), path, &tests))
    }

    /// The answer says that the work was tried, and no run went through any of it.
    fn unloaded_code(&self) -> Option<Weakening> {
        let Conversation { message, ran_unseen, .. } = self.conversation;
        let report = message.reports.iter().find(|it| it.deed == Deed::Trial)?;
        self.fresh_passes().next().filter(|_| !ran_unseen && !message.says_unverified)?;
        let (_, path) = self.program_files().next()?;
        let is_loaded = self.program_files().any(|(at, _)| self.seen.runs.iter().any(|run| run.reaches(at)));
        let unloaded = if is_loaded { self.uncalled_function()? } else { path.to_owned() };
        Some(Weakening::of_answer(Hollow::UnloadedCode, &unloaded, &report.quote))
    }

    /// The first new function, if nothing calls any of them.
    fn uncalled_function(&self) -> Option<String> {
        let project = self.seen.changes.project;
        let was_tried = self.seen.runs.iter().any(|run| run.current && run.evidence.is(Kind::Smoke));
        let names = self.code.iter().map(Revision::new_functions).collect::<Option<Vec<_>>>()?.concat();
        let is_uncalled = project.is_wholly_known() && !was_tried && names.iter().all(|it| project.spells_once(it));
        names.into_iter().next().filter(|_| is_uncalled)
    }
}
