//! `SessionStart`: a word on guard settings that do nothing, the shell's reports, and housekeeping.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;

use super::{Answer, Hook};
use crate::error::{At, Result};
use crate::{folders, guard, session};

pub fn handle(hook: &Hook, answer: &mut Answer) -> Result<()> {
    let session = &hook.payload.session_id;
    for fault in guard::faults(&hook.settings.guard).iter().filter(|fault| session::is_news(session, fault)) {
        answer.tell_user(format!("fable-ish: {fault}"));
    }
    if hook.payload.source == "fork" {
        hook.chat()?.note_fork()?;
    }
    // The host runs this file's text in the shell before each command.
    if let Some(file) = folders::from_env("CLAUDE_ENV_FILE") {
        append_once(&file, &hook.chat()?.listen_to_shell()?)?;
    }
    session::prune(session)
}

/// A resume and a compaction start the same chat again.
fn append_once(path: &Path, line: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|text| text.contains(line)) {
        return Ok(());
    }
    OpenOptions::new()
        .append(true)
        .create(true)
        .open(path)
        .and_then(|mut file| write!(file, "\n{line}"))
        .at("write", path)
}
