//! Tells the chat that runs this command about the checks that it ran.
//!
//! The chat's hooks see only that `hookbin` was called, so its Stop gate would ask for the same checks again.

use std::path::Path;

use crate::error::Result;
use crate::gate::Proven;
use crate::gate::pipeline::CheckRun;
use crate::repo::{Change, Snapshot};
use crate::session::{Chat, Live, Located};
use crate::{config, host};

/// `runs` have just run at `root`, which then held `before`.
pub fn tell_the_chat(root: &Path, before: &Snapshot, runs: &[CheckRun]) -> Result<()> {
    in_the_chat(root, |chat| chat.record_checks(root, before, runs.iter().flat_map(|run| run.evidence.clone())))
}

/// `proven` is of `changes`, which lead to `content`.
pub fn tell_of_proof(root: &Path, content: &Snapshot, changes: &[Change], proven: Proven) -> Result<()> {
    let paths = changes.iter().map(|change| change.path.clone()).collect();
    in_the_chat(root, |chat| chat.record_proof(root, content, paths, proven))
}

/// Outside a chat this does nothing.
fn in_the_chat(root: &Path, record: impl FnOnce(&Chat) -> Result<()>) -> Result<()> {
    let session = host::calling_chat().filter(|_| !config::switched_off());
    let found = session.map(|session| Located::find(Some(&session), root)).transpose()?.flatten();
    let Some(Located { session, project }) = found else { return Ok(()) };
    record(&Chat::new(&Live::new(&session, &project), &config::load(&project).settings))
}
