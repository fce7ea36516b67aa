//! Dynamic effort orchestration: a goal split into tasks, each at the effort that it deserves.
//!
//! A [`run::Run`] is a fold over its journal, and says which steps are due. The [`engine::Engine`] takes the steps that
//! need no model, and briefs and debriefs the agents that take the others. Two drivers turn it: [`headless`] calls
//! seats, and [`chat`] hands the briefs to a skill.

pub mod archive;
mod brief;
pub mod chat;
mod claim;
pub mod effort;
pub mod engine;
pub mod event;
mod gate;
mod ground;
pub mod headless;
mod land;
mod markdown;
pub mod plan;
pub mod report;
mod run;
mod schedule;
pub mod start;
#[cfg(test)]
mod tests;

pub use brief::Brief;
