//! `state = "remote"`: the journal, the drafts and the lock live on the git remote, and every clone shares them.
//!
//! A record is pushed before it is written here, so the local journal is only ever a copy of the remote's start.

pub mod lease;
mod merge;
mod refs;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::error::{At, Error, Result};
use crate::git::GitTimeout;
use crate::journal::Upstream;
use crate::work::worktree::Store;
use lease::LeaseState;
use refs::{Refs, StartFrom};

/// One process's link to the shared state. Until it is connected, the state is local and it does nothing.
#[derive(Debug, Default)]
pub struct Remote(Mutex<Connection>);

#[derive(Debug, Default)]
struct Connection {
    refs: Option<Refs>,
    lease_state: LeaseState,
    /// How long the lock outlives a holder that has gone silent.
    expiry: Duration,
    /// Where this clone notes the last lock that it took.
    token_file: PathBuf,
}

impl Remote {
    /// Shares the state from now on, and says whether that is news.
    pub fn connect(&self, store: Store, expiry: Duration, timeout: GitTimeout) -> Result<bool> {
        let mut connection = self.connection();
        if connection.refs.is_some() {
            return Ok(false);
        }
        let remote = store.remote()?.ok_or_else(|| {
            Error::cannot("`state` is \"remote\", and there is no git remote", "Add one with `git remote add`.")
        })?;
        connection.token_file = store.repository().state_dir().join("loop.lease");
        (connection.refs, connection.expiry) = (Some(Refs::new(store, remote, timeout)), expiry);
        Ok(true)
    }

    /// Keeps what is recorded from now on in this clone, until a later run merges it in.
    pub fn disconnect(&self) {
        self.connection().refs = None;
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Upstream for Remote {
    fn append(&self, file: &File, path: &Path, lines: &[u8]) -> Result<bool> {
        let Connection { refs: Some(refs), lease_state, expiry, .. } = &mut *self.connection() else {
            return Ok(false);
        };
        let local = fs::read(path).at("read", path)?;
        // A push finds out by itself whether the last look is stale. With nothing to push, only a fetch can.
        let is_current = !lines.is_empty() && refs.seen().journal.starts_with(&local);
        let fits = refs.update(if is_current { StartFrom::LastSeen } else { StartFrom::Fetch }, |state| {
            lease_state.renew(state, *expiry)?;
            merge::adopt(state, &local);
            Ok(merge::append(&mut state.journal, &local, lines))
        })?;
        copy(file, &local, &refs.seen().journal).at("write", path)?;
        if fits { Ok(true) } else { Err(Error::cannot(ID_TAKEN, "Try again.")) }
    }
}

const ID_TAKEN: &str = "another clone opened an entry at the same moment";

/// Whether a record was turned down only because its id was taken first. The journal is then up to date.
pub fn lost_its_id(error: &Error) -> bool {
    matches!(error, Error::Cannot { problem, .. } if problem == ID_TAKEN)
}

/// Brings the local journal level, in place, because its lock is on the file.
fn copy(mut file: &File, local: &[u8], shared: &[u8]) -> std::io::Result<()> {
    let kept = merge::common_start(local, shared);
    file.set_len(kept as u64)?;
    file.write_all(&shared[kept..])
}
