//! Getting the plugin into a host and out again, and showing that it works.

mod claude;
pub mod codex;
pub mod demo;
pub mod doctor;
mod hooks;
pub mod install;
mod json_text;
pub mod onto_path;
mod plugin;
mod scripted_chat;
pub mod team;
pub mod uninstall;

pub use scripted_chat::HookReply;

/// The name of the plugin, and of the marketplace that lists it.
const NAME: &str = "fable-ish";

/// The plugin as the hosts name it: `plugin@marketplace`.
const ID: &str = "fable-ish@fable-ish";

const VERSION: &str = env!("CARGO_PKG_VERSION");
