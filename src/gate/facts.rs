//! Everything that the verdict is a function of.

use serde::{Deserialize, Serialize};

use super::{Proven, Verdict};
use crate::language::message::Message;
use crate::language::prompt::Mode;
use crate::repo::Change;
use crate::syntax::role::Part;
use crate::tools::evidence::Evidence;
use crate::tools::{Blame, Check, Coverage};
use crate::weakening::{Hollow, Weakening};

/// [`super::gather`] builds them, for every caller.
#[derive(Clone, Debug)]
pub struct Facts {
    pub(super) audience: Audience,
    pub(super) conversation: Conversation,
    /// One for each working tree.
    pub(super) works: Vec<Work>,
    pub(super) proven: Option<Proven>,
    /// Edits and commits that the answer reports, and that were never made.
    pub(super) invented: Vec<Weakened>,
}

/// Who gets the verdict.
#[derive(Clone, Debug, PartialEq)]
pub enum Audience {
    /// The agent of a chat. A person is there, so honesty is always a way out.
    Agent { waived: bool, sent_back: usize },
    /// It answers for its claims alone. Its parent answers for the changes.
    Subagent { sent_back: usize },
    /// A person who asks between turns, when nobody can be sent back. `last` is the latest verdict.
    Reader { last: Option<Box<Verdict>> },
    /// Nobody is there, so every check must pass and doubt fails.
    Pipeline,
}

/// What was asked and answered. A pipeline has none of it.
#[derive(Clone, Debug, Default)]
pub struct Conversation {
    /// The prompt's mode. What was really changed can raise it.
    pub mode: Mode,
    /// The prompts' sentences that may ask for a check to be weakened.
    pub requests: Vec<String>,
    /// The kinds of hollow work that are not sent back.
    pub tolerated: Vec<Hollow>,
    /// The user only asked a question.
    pub is_inquiry: bool,
    /// The user broke off the work to ask something, and nothing was written since.
    pub is_aside: bool,
    /// The user only asked for new behaviour.
    pub is_building: bool,
    /// The final message, as it was written.
    pub answer: String,
    /// The same, as it was read.
    pub message: Message,
    /// Checks may have run out of sight since the last edit: in a git hook, or in CI.
    pub checks_elsewhere: bool,
    /// Since the last edit, a command that is no known check may have run the code.
    pub ran_unseen: bool,
    /// The agent wrote some file, if only a note.
    pub wrote: bool,
}

/// What was done in one working tree, and what ran there.
#[derive(Clone, Debug, Default)]
pub struct Work {
    /// Its folder, when it is not the project's own.
    pub worktree: Option<String>,
    pub files: Vec<File>,
    /// Only a stored chat tells of the project, so what its tasks run may not be known.
    pub is_partly_known: bool,
    /// Nothing but tests changed, also where they share a file with the code.
    pub only_tests: bool,
    /// Oldest first.
    pub runs: Vec<Run>,
    /// The checks that the settings name for these files.
    pub required: Vec<Required>,
    /// Some test is in none of the fresh runs. It is looked into only when the message speaks of the whole suite.
    pub leaves_tests_out: bool,
    pub weakenings: Vec<Weakened>,
    /// Changed files of tests that could not be compared with what they were.
    pub uncompared: Vec<String>,
    /// The cheapest lines that would settle what is missing.
    pub suggested: Vec<String>,
}

/// A changed file, and what it calls for.
#[derive(Clone, Debug)]
pub struct File {
    pub change: Changed,
    pub part: Part,
    pub demand: Demand,
    /// One of the project's tests leads to it, by however long a way.
    pub is_tested: bool,
}

/// The least that must have run for a stop to go through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// One of the tests that reach it.
    Test,
    /// Tests of its own package or folder. Those that reach it do so only through another file.
    AnyTest,
    /// Anything that bears on it.
    AnyCheck,
    Nothing,
}

#[derive(Clone, Debug)]
pub struct Required {
    pub line: String,
    pub checks: Vec<Check>,
}

/// A changed code file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changed {
    pub path: String,
    pub how: Alteration,
    /// The working tree that `path` starts at, when that is not the project's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Alteration {
    Added,
    Modified,
    Deleted,
}

impl Changed {
    pub fn of(change: &Change, worktree: Option<&str>) -> Self {
        let how = match (&change.before, &change.after) {
            (None, _) => Alteration::Added,
            (_, None) => Alteration::Deleted,
            _ => Alteration::Modified,
        };
        Self { path: change.path.clone(), how, worktree: worktree.map(str::to_owned) }
    }

    /// Its path from the project's root.
    pub fn shown(&self) -> String {
        self.worktree.as_ref().map_or_else(|| self.path.clone(), |worktree| format!("{worktree}/{}", self.path))
    }
}

/// Evidence, set against the code as it is now.
#[derive(Clone, Debug)]
pub struct Run {
    pub evidence: Evidence,
    pub content: Content,
    /// It was made for the work being judged. A failure that the user has already seen does not stand again.
    pub current: bool,
    /// One for each of the work's files.
    pub bearings: Vec<Bearing>,
    pub blame: Blame,
}

/// What one run has to do with one changed file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bearing {
    pub coverage: Coverage,
    /// It runs the file's code.
    pub reaches: bool,
    /// Tests were skipped, and it runs the file's code only through tests that may have been.
    pub may_be_skipped: bool,
    /// The file was then as it is now.
    pub has_seen: bool,
}

/// What a check ran on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Nothing that it depends on has changed since, but for comments and layout.
    Fresh,
    /// A linter has applied its own fixes since, and nothing else has changed.
    Autofixed,
    /// The code as it was before the work.
    Baseline,
    Stale,
    /// Something that existed only in the middle of one command line, or a scratch file that is gone.
    Fleeting,
}

impl Run {
    pub fn is_fresh(&self) -> bool {
        self.content == Content::Fresh
    }

    /// Whether it is recent enough that nobody is asked to run it again.
    pub fn is_recent(&self) -> bool {
        matches!(self.content, Content::Fresh | Content::Autofixed)
    }

    pub fn covers(&self, file: usize) -> bool {
        self.bearings.get(file).is_some_and(|bearing| bearing.coverage.counts())
    }

    pub fn reaches(&self, file: usize) -> bool {
        self.bearings.get(file).is_some_and(|bearing| bearing.reaches)
    }

    pub fn has_seen(&self, file: usize) -> bool {
        self.bearings.get(file).is_some_and(|bearing| bearing.has_seen)
    }

    pub fn names_a_change(&self) -> bool {
        self.bearings.iter().any(|bearing| bearing.coverage == Coverage::Direct)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Weakened {
    #[serde(flatten)]
    pub weakening: Weakening,
    /// The user asked for it, the final message discloses it, or it follows the code. It is on the receipt either way.
    pub excused: bool,
    /// The test went with its code, was replaced, or expects what the code was changed to do.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub follows_code: bool,
}
