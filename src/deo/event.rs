//! What a run's journal holds.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_plain::derive_display_from_serialize;

use super::{EffortLevel, Limits, PlanTask};
use crate::error::Exit;
use crate::gate::Proven;
use crate::process::ProcessMark;
use crate::tools::evidence::Evidence;
use crate::work::seat::{Metered, SeatFailure, Spend};
use crate::work::{Fault, Opinion};
use crate::{folders, journal, text};

/// Content is named by a commit on a branch, and by a snapshot's id in place.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunEvent {
    Started(RunTerms),
    /// The user's flags. What they leave out stays as it was.
    Limited(Limits),
    /// A process took the run up.
    Driven,
    /// The project's commands are about to run, and carry `mark`.
    Marked {
        mark: ProcessMark,
    },
    /// The user asked to go on after an ending. After a failure, whatever had used up its tries gets new ones.
    Reopened,
    Dispatched {
        job: AgentJob,
        level: EffortLevel,
        from: Option<String>,
    },
    PlanRejected {
        faults: Vec<String>,
    },
    Planned {
        tasks: Vec<PlanTask>,
    },
    Prepared(RunBaseline),
    Worked {
        task: String,
        result: String,
        notes: String,
    },
    /// With no task, it is the whole that passed the checks.
    Checked {
        task: Option<String>,
        proof: WorkEvidence,
    },
    Approved {
        task: String,
        reason: String,
    },
    Landed {
        task: String,
        commit: Option<String>,
        /// The first landing makes it, so a run that stops earlier leaves none.
        branch: Option<String>,
    },
    Rejected {
        task: String,
        setback: Setback,
    },
    Blocked {
        task: String,
        why: String,
    },
    /// The final gate's ruling.
    Judged(Opinion),
    EffortSet {
        scope: EffortScope,
        level: EffortLevel,
    },
    Ended(RunEnding),
    Spend(Spend),
}

impl journal::JournalEvent for RunEvent {
    const JOURNAL: &'static str = "deo";
    const VERSION: u32 = 1;
    const DURABLE: bool = true;
}

impl Metered for RunEvent {
    fn of_spend(spend: Spend) -> Self {
        Self::Spend(spend)
    }

    fn spend(&self) -> Option<&Spend> {
        if let Self::Spend(spend) = self { Some(spend) } else { None }
    }
}

/// What is settled when a run starts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunTerms {
    pub goal: String,
    pub model: String,
    pub driver: Driver,
    pub root: PathBuf,
    /// Where the user stood, from the root.
    pub asked_in: PathBuf,
    /// The project's settings file, from the root.
    pub settings_file: PathBuf,
    /// The commit that the branch starts from. With none, the work is done in place.
    pub base: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Driver {
    #[default]
    Headless,
    Chat,
}

/// The project before any task.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunBaseline {
    pub content: String,
    /// Only in the journals of runs that made their branch before any task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The checks that were found, where the settings name none.
    pub detected: Vec<String>,
    /// Empty when there are no checks.
    pub evidence: Vec<Evidence>,
}

/// One agent's piece of a run. It displays as the name that `deo record` takes and that spend is kept under.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentJob {
    Plan,
    Execute(String),
    Verify(String),
    Final,
}

impl AgentJob {
    pub fn task(&self) -> Option<&str> {
        match self {
            Self::Execute(task) | Self::Verify(task) => Some(task),
            Self::Plan | Self::Final => None,
        }
    }
}

impl fmt::Display for AgentJob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plan => f.write_str("plan"),
            Self::Execute(task) => write!(f, "execute:{task}"),
            Self::Verify(task) => write!(f, "verify:{task}"),
            Self::Final => f.write_str("final"),
        }
    }
}

/// What work left, and what the checks showed of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WorkEvidence {
    pub content: String,
    pub artifacts: Vec<Artifact>,
    /// One line for each check.
    pub checks: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proven: Option<Proven>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Artifact {
    pub path: String,
    /// `None` for a file that was deleted.
    pub bytes: Option<u64>,
}

/// Why a try failed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setback {
    pub why: String,
    /// The end of what the failing checks printed.
    pub output: String,
    pub red: Vec<Evidence>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EffortScope {
    Task(String),
    Swarm(String),
    All,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunEnding {
    pub outcome: RunOutcome,
    pub reason: String,
    pub hint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunOutcome {
    Running,
    /// No process has it: it was killed, or its chat has yet to ask for the next step.
    Unfinished,
    Planned,
    Complete,
    Failed,
    Rerouted,
    Refused,
    Budget,
    Error,
}

impl RunOutcome {
    pub fn exit(self) -> Exit {
        match self {
            Self::Running | Self::Unfinished | Self::Planned | Self::Complete => Exit::Fine,
            Self::Failed => Exit::Failed,
            Self::Rerouted | Self::Refused => Exit::Rerouted,
            Self::Budget => Exit::BudgetSpent,
            Self::Error => Exit::CouldNotRun,
        }
    }

    pub fn because(self, reason: impl AsRef<str>) -> RunEnding {
        RunEnding { outcome: self, reason: text::excerpt(reason.as_ref(), 1000), hint: None }
    }
}

derive_display_from_serialize!(RunOutcome);

impl From<Fault> for RunEnding {
    fn from(fault: Fault) -> Self {
        let how_to_pay = how_to_pay();
        let (outcome, hint) = match fault.failure {
            SeatFailure::Swapped { .. } => (RunOutcome::Rerouted, Some("A run keeps to one model. Resume it later.")),
            SeatFailure::Refused { .. } => (RunOutcome::Refused, Some("If that recurs, reword the goal or the plan.")),
            SeatFailure::OverCap { .. } => (RunOutcome::Budget, Some("Resume with a higher --cap and --budget.")),
            SeatFailure::BudgetSpent { .. } => (RunOutcome::Budget, Some("Resume with a higher --budget.")),
            SeatFailure::NotLoggedIn { .. } => (RunOutcome::Error, Some(how_to_pay.as_str())),
            _ => (RunOutcome::Error, fault.hint()),
        };
        Self { hint: hint.map(str::to_owned), ..outcome.because(fault.to_string()) }
    }
}

/// A run keeps the project's settings as they were, so only the user's own file can mend it.
fn how_to_pay() -> String {
    let file = folders::user_settings().unwrap_or_else(|_| "your config.toml".into());
    format!(
        "Run `claude` and log in. ANTHROPIC_API_KEY and `apiKeyHelper` are used only with `billing = \"api-key\"` under [seats], which can go in {}.",
        file.display()
    )
}

#[test]
fn the_stored_journal_opens_whole() {
    journal::fixtures::assert_opens_whole::<RunEvent>(include_str!("../../tests/fixtures/journals/deo.jsonl"));
}
