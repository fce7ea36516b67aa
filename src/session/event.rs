//! What a chat's ledger holds. Snapshots are named by their id in the chat's store.

use serde::{Deserialize, Serialize};
use strum::{EnumDiscriminants, EnumString};

use super::Ruling;
use crate::clock::Time;
use crate::gate::{Proven, Verdict};
use crate::journal;
use crate::language::prompt::{Mode, Publishing, WorkKind};
use crate::repo::Change;
use crate::tools::evidence::Evidence;
use crate::tools::{CheckInvocation, Tidier};
use crate::weakening::Hollow;

#[derive(Clone, Debug, Serialize, Deserialize, EnumDiscriminants)]
#[serde(rename_all = "snake_case")]
#[strum_discriminants(name(Tag), derive(EnumString), strum(serialize_all = "snake_case"))]
pub enum Event {
    Turn(Prompt),
    Baseline(Baseline),
    /// Worked out afterwards, for writes that no baseline came before.
    Recovered(Baseline),
    /// The project could not be read, so this turn is not judged.
    Blind {
        cause: String,
    },
    /// A file tool wrote this file. The path is empty if the gate has no use for it.
    Edited {
        path: String,
    },
    /// A command may have written files.
    Ran {
        /// Only the names of the files in it.
        command: String,
        failed: bool,
        /// It ran a formatter.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        formats: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        began: Option<Time>,
    },
    /// A git hook may have run checks, or a CI service was asked about its own.
    CheckedElsewhere {},
    Started(Started),
    /// The call goes on as a background task.
    Backgrounded {
        task: String,
        output: Option<String>,
        started: Started,
    },
    Delegated {
        task: String,
    },
    /// A background task has ended.
    Settled {
        task: String,
    },
    Checked(Checked),
    /// A check of the chat that this one was forked from.
    Inherited(Checked),
    Proved(Proved),
    Guarded {
        ruling: Ruling,
        rule: String,
        subject: String,
        /// A digest of a call that the user could not be asked about. Their go-ahead allows it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        held: Option<String>,
    },
    /// A plain push has run, so it was asked for or approved.
    Pushed {
        targets: Vec<String>,
    },
    /// A line has `made` a commit, or has printed the `ids` of some.
    Commits {
        made: bool,
        ids: Vec<String>,
    },
    /// The agent ended by offering a push or a pull request.
    Offered {
        publishing: Publishing,
    },
    SentBack {
        agent: Option<String>,
        reason: String,
        /// The kind of gap that `reason` tells of.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        gap: Option<String>,
        /// The kinds of hollow work that it was for.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        hollow: Vec<Hollow>,
    },
    /// A stop went through, or the user had their work stashed before the agent did any. That drops the baseline.
    Closed {
        verdict: Option<Box<Verdict>>,
    },
}

impl Event {
    pub fn into_checked(self) -> Option<Checked> {
        match self {
            Self::Checked(checked) | Self::Inherited(checked) => Some(checked),
            _ => None,
        }
    }
}

pub fn any_of(tags: &[Tag]) -> Box<dyn FnMut(Tag) -> bool + '_> {
    Box::new(|tag| tags.contains(&tag))
}

impl journal::JournalEvent for Event {
    const JOURNAL: &'static str = "chat";
    const VERSION: u32 = 1;
    const DURABLE: bool = false;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prompt {
    pub project: String,
    pub mode: Mode,
    pub work: WorkKind,
    pub waived: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub publishing: Option<Publishing>,
    /// It only asks for uncommitted work to be set aside, brought back or discarded.
    #[serde(rename = "errand", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_stash_request: bool,
    /// It says yes, and nothing else.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub goes_ahead: bool,
    /// The kinds of hollow work that it asks for, such as a stub.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allows: Vec<Hollow>,
    /// Only the sentences that may ask for a check to be weakened.
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Baseline {
    pub snapshot: String,
    pub tips: String,
    /// The working tree, when it is not the project's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
}

/// A command line that checks or may write is about to run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Started {
    pub call: String,
    pub snapshot: Option<String>,
    pub checks: Vec<CheckInvocation>,
    /// The line stashes the work and brings it back.
    pub stashes: bool,
    /// The line runs a formatter.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub formats: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tidies: Option<Tidier>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub checks_elsewhere: bool,
    /// Where its plain pushes go.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pushes: Vec<String>,
    /// The name under which the shell reports its checks' statuses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<String>,
    /// The working tree, when it is not the project's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checked {
    pub evidence: Evidence,
    /// `None` when the line wrote both before and after the check.
    pub ran_on: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left: Vec<Leftover>,
    /// The working tree, when it is not the project's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
}

/// `hookbin prove` has run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proved {
    pub proven: Proven,
    pub ran_on: String,
    /// The changed files that it was given.
    pub paths: Vec<String>,
}

/// A file as a check left it. Once something else changes it, it is work like any other.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Leftover {
    pub path: String,
    pub content: Option<String>,
}

impl From<&Change> for Leftover {
    fn from(change: &Change) -> Self {
        Self { path: change.path.clone(), content: change.after.clone() }
    }
}

#[test]
fn the_stored_journal_opens_whole() {
    journal::fixtures::assert_opens_whole::<Event>(include_str!("../../tests/fixtures/journals/chat/ledger.jsonl"));
}
