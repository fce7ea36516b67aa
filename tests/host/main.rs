//! Whole chats through the real Claude Code and Codex, in which only the model is scripted. Run them with `.ci/run host`.
#![cfg(unix)]

#[path = "../support/mod.rs"]
pub mod support;

mod audit;
mod calc;
mod chat;
mod codex;
mod deo;
mod gate;
mod guard;
mod install;
mod proof;
mod seats;
mod subagents;
mod upkeep;
