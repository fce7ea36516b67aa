//! Tells the chat that runs this command about the checks that it ran.
//!
//! The chat's hooks see only that `hookbin` was called, so its Stop gate would ask for the same checks again.

use std::env;
use std::path::Path;

use crate::config;
use crate::error::Result;
use crate::gate::pipeline::CheckRun;
use crate::repo::Snapshot;
use crate::session::{Chat, Live, Located};

/// The id of the chat that runs this command, if one does.
pub fn calling_chat() -> Option<String> {
    env::var("CLAUDE_CODE_SESSION_ID").ok().filter(|id| !id.is_empty())
}

/// `runs` have just run at `root`, which then held `before`. Outside a chat this does nothing.
pub fn tell_the_chat(root: &Path, before: &Snapshot, runs: &[CheckRun]) -> Result<()> {
    let session = calling_chat().filter(|_| !config::switched_off());
    let found = session.map(|session| Located::find(Some(&session), root)).transpose()?.flatten();
    let Some(Located { session, project }) = found else { return Ok(()) };
    let evidence = runs.iter().flat_map(|run| run.evidence.clone());
    Chat::new(&Live::new(&session, &project), &config::load(&project).settings).record_checks(root, before, evidence)
}
