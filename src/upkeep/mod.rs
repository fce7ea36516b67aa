//! `hookbin loop`: unattended upkeep, one small chore at a time.
//!
//! A [`site::Site`] is a repository as its default branch has it. A [`shift::Shift`] is the right to spend and work
//! there, which one process holds at a time. A [`tick`] takes a shift, finds an order and hands it to [`chore`].
//! All that happens is an [`event::Event`] in the [`log::Log`], and every view is the fold in [`history`].

pub mod alert;
pub mod chore;
pub mod contract;
pub mod event;
pub mod forge;
pub mod goal;
pub mod history;
pub mod import;
pub mod init;
pub mod log;
pub mod optional;
pub mod order;
pub mod outcome;
pub mod pause;
pub mod prompt;
pub mod remote;
pub mod review;
pub mod rulebook;
pub mod run;
pub mod schedule;
pub mod shift;
pub mod signals;
pub mod site;
pub mod status;
pub mod tick;
pub mod view;
