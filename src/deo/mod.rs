//! Dynamic effort orchestration: a goal split into tasks, each at the effort that it deserves.
//!
//! A [`DeoRun`] is a fold over its journal, and says which steps are due. The [`Engine`] takes the steps that need no
//! model, and briefs and debriefs the agents that take the others. Two drivers turn it: [`headless`] calls seats, and
//! [`chat`] hands the briefs to a skill.

mod brief;
pub mod chat;
mod checks;
mod claim;
mod effort;
mod engine;
mod event;
pub mod headless;
mod land;
pub mod limits;
mod location;
mod markdown;
mod plan;
mod report;
mod run;
mod schedule;
pub mod start;
mod store;
#[cfg(test)]
mod tests;

pub use brief::{Agent, Brief};
pub use effort::{EffortAdvice, EffortLevel};
pub use engine::{Engine, Observer};
pub use event::{
    AgentJob, Artifact, Driver, EffortScope, RunBaseline, RunEnding, RunEvent, RunOutcome, RunTerms, Setback,
    WorkEvidence,
};
pub use headless::Until;
pub use limits::Limits;
pub use location::{OwnFolder, WorkLocation};
pub use plan::{Plan, PlanTask};
pub use report::{RunReport, TaskRow};
pub use run::{DeoRun, TaskStage, TrackedTask};
pub use schedule::DueStep;
pub use start::RunRequest;
pub use store::{ProjectRuns, RunStore};
