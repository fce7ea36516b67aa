//! Tells the chat that runs this command about the checks that it ran.
//!
//! The chat's hooks see only that `hookbin` was called, so its Stop gate would ask for the same checks again.

use std::path::Path;

use crate::error::Result;
use crate::gate::pipeline::CheckRun;
use crate::repo::Snapshot;
use crate::session::{Chat, Live, Located};
use crate::{config, host};

/// `runs` have just run at `root`, which then held `before`. Outside a chat this does nothing.
pub fn tell_the_chat(root: &Path, before: &Snapshot, runs: &[CheckRun]) -> Result<()> {
    let session = host::calling_chat().filter(|_| !config::switched_off());
    let found = session.map(|session| Located::find(Some(&session), root)).transpose()?.flatten();
    let Some(Located { session, project }) = found else { return Ok(()) };
    let evidence = runs.iter().flat_map(|run| run.evidence.clone());
    Chat::new(&Live::new(&session, &project), &config::load(&project).settings).record_checks(root, before, evidence)
}
