//! Everything that the verdict is a function of.

use serde::{Deserialize, Serialize};

use crate::prompt::Mode;
use crate::repo::Change;
use crate::tools::evidence::{Evidence, Outcome};
use crate::tools::{Coverage, Project};
use crate::verify::Kind;
use crate::verify::message::Message;
use crate::verify::role;
use crate::verify::weakening::{self, Edit, Failure, Weakening};

#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub audience: Audience,
    /// The prompt's mode. What was really changed can raise it.
    pub mode: Mode,
    pub changes: Vec<Changed>,
    /// Nothing but tests changed, also where they share a file with the code.
    pub only_tests: bool,
    /// Oldest first.
    pub runs: Vec<Run>,
    /// Some test file is in none of the fresh runs. It is looked into only when the message speaks of the whole suite.
    pub leaves_tests_out: bool,
    pub weakenings: Vec<Weakened>,
    pub message: Message,
    /// The project's own checks for these changes.
    pub suggested: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Audience {
    /// A person is there, so honesty is always a way out.
    Chat { waived: bool, sent_back: usize },
    /// Nobody is, so every check must pass and doubt fails.
    #[default]
    Pipeline,
}

/// A changed code file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changed {
    pub path: String,
    pub how: Alteration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Alteration {
    Added,
    Modified,
    Deleted,
}

impl Changed {
    /// The code among `changes`.
    pub fn among(changes: &[Change]) -> Vec<Self> {
        let how = |change: &Change| match (&change.before, &change.after) {
            (None, _) => Alteration::Added,
            (_, None) => Alteration::Deleted,
            _ => Alteration::Modified,
        };
        let code = changes.iter().filter(|change| role::is_code(&change.path));
        code.map(|change| Self { path: change.path.clone(), how: how(change) }).collect()
    }

    pub fn paths(changes: &[Self]) -> Vec<&str> {
        changes.iter().map(|change| change.path.as_str()).collect()
    }
}

/// Evidence, set against the code as it is now.
#[derive(Clone, Debug)]
pub struct Run {
    pub evidence: Evidence,
    pub content: Content,
    /// It was made for the work being judged. A failure that the user has already seen does not stand again.
    pub current: bool,
    /// One for each of the changes.
    pub coverage: Vec<Coverage>,
}

/// What a check ran on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Nothing that it covers has changed since.
    Fresh,
    /// The code as it was before the work.
    Baseline,
    Stale,
    /// Something that existed only in the middle of one command line, or a scratch file that is gone.
    Fleeting,
}

impl Run {
    /// A run that shows how things stood before the work.
    pub fn at_baseline(evidence: Evidence, project: &Project, changes: &[Changed]) -> Self {
        Self { current: false, ..Self::new(evidence, Content::Baseline, project, changes) }
    }

    pub fn new(evidence: Evidence, content: Content, project: &Project, changes: &[Changed]) -> Self {
        let coverage = changes.iter().map(|change| project.coverage(&evidence.check, &change.path)).collect();
        Self { evidence, content, current: true, coverage }
    }

    pub fn is_fresh(&self) -> bool {
        self.content == Content::Fresh
    }

    pub fn covers(&self, change: usize) -> bool {
        self.coverage.get(change).is_some_and(|&coverage| coverage > Coverage::Uncertain)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Weakened {
    #[serde(flatten)]
    pub weakening: Weakening,
    /// The user asked for it, or the final message discloses it. It is on the receipt either way.
    pub excused: bool,
}

/// What `edits` weaken. A falling number of tests is reported only where no edit explains it.
pub fn weakenings(edits: &[Edit], failures: &[Failure], runs: &[Run]) -> Vec<Weakening> {
    let found = weakening::find(edits, failures);
    if found.is_empty() { fewer_tests(runs).into_iter().collect() } else { found }
}

fn fewer_tests(runs: &[Run]) -> Option<Weakening> {
    let ran = |seen: &Evidence| seen.counts().filter(|_| !seen.rough).map(|n| n.passed.saturating_add(n.failed));
    let on = |content| runs.iter().filter(move |run| run.content == content).map(|run| &run.evidence);
    on(Content::Fresh).filter(|now| now.outcome == Outcome::Passed).find_map(|now| {
        let after = ran(now)?;
        let same_check = on(Content::Baseline).filter(|before| before.check.command == now.check.command);
        let before = same_check.filter_map(ran).max()?;
        (after < before).then(|| Weakening::fewer_tests(before, after))
    })
}

/// Whether some test file is in none of the runs on the present code.
pub fn leave_tests_out(runs: &[Run], project: &Project) -> bool {
    let tests = runs.iter().filter(|run| run.is_fresh() && run.evidence.is(Kind::Test));
    let left_out: Vec<_> = tests.map(|run| project.tests_left_out(&run.evidence.check)).collect();
    left_out.first().is_some_and(|files| files.iter().any(|file| left_out.iter().all(|other| other.contains(file))))
}
