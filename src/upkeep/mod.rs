//! `hookbin loop`: unattended upkeep, one small chore at a time.
//!
//! A [`LoopRepo`] is a repository as its default branch has it. A [`LoopSession`] runs commands and calls models there.
//! A [`tick`] begins a session, finds an order and hands it to [`chore`]. All that happens is a [`LoopEvent`] in the
//! [`LoopLog`], and every view is the fold in [`History`].

pub mod alert;
mod chore;
mod event;
mod forge;
pub mod goal;
pub mod history;
pub mod import;
pub mod init;
mod log;
pub mod optional;
mod order;
mod outcome;
pub mod pause;
pub mod prompt;
mod remote;
mod repo;
pub mod review;
mod rulebook;
mod run;
pub mod schedule;
mod session;
mod signals;
pub mod status;
pub mod tick;
mod view;

pub use alert::notify::Delivery;
pub use alert::{Alert, AlertKind};
pub use chore::Attempt;
pub use event::{Draft, Id, Labelling, LoopEvent};
pub use forge::pulls::PullState;
pub use forge::runs::WorkflowRun;
pub use forge::tracker::Post;
pub use forge::{Forge, ForgeError, ForgeResult};
pub use goal::GoalRow;
pub use goal::add::{AddedGoal, NewGoal};
pub use history::goals::{GoalCheck, GoalRecord, GoalStatus};
pub use history::queue::{QueueEntry, QueueKind};
pub use history::trust::{Score, Tier};
pub use history::{Chore, ChoreState, History, TickRecord};
pub use import::{ImportRecord, ImportReport, ImportedFile, UnreadLine};
pub use init::{InitChoices, Initialised};
pub use log::LoopLog;
pub use optional::ratchet::{Ratchet, RatchetOptions, RatchetTry};
pub use optional::retro::Retro;
pub use order::Order;
pub use outcome::{TickEnding, TickOutcome};
pub use pause::PauseSwitch;
pub use prompt::Instructions;
pub use remote::Remote;
pub use remote::lease::HeldLease;
pub use repo::LoopRepo;
pub use review::clean::{Cleaned, KeptBranch, RemovedBranch};
pub use review::merge::{MergeKind, Merged, Regression};
pub use review::{ChoreLock, ReviewEffect, Reviewed};
pub use rulebook::Rulebook;
pub use rulebook::skill::{Skill, SkillOutput};
pub use run::{ChoreRuling, ChoreRun, ChoreWork};
pub use schedule::plan::{Launcher, SchedulePlan};
pub use schedule::{RemovedSchedules, Schedule, ScheduleAction, ScheduleEntry, Scheduler};
pub use session::LoopSession;
pub use signals::{AuthorFilter, BaseHealth, SignalSource, Signals, Unseen};
pub use status::audit::{DaySpend, SeatSpend, SpendAudit};
pub use status::rollout::RolloutBar;
pub use status::{GoalSummary, LastTick, LoopStatus};
pub use tick::{TickOptions, TickReport};
pub use view::{BaseRules, LoopView};
