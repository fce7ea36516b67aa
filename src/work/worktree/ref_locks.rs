//! The locks that a killed git leaves on the refs that hookbin writes. Locks on any other ref are the user's affair.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use super::{Store, files};
use crate::error::Result;

const OWN_REFS: [&str; 3] = ["refs/heads/loop", "refs/heads/deo", "refs/hookbin"];
/// A live git holds one for an instant.
const LONGEST_HOLD: Duration = Duration::from_secs(5);

impl Store {
    /// Counts them. A lock that is too young to tell is waited for.
    pub(super) fn remove_stale_ref_locks(&self) -> Result<usize> {
        let mut removed = 0;
        for lock in OWN_REFS.iter().flat_map(|folder| locks_in(&self.common_dir.join(folder))) {
            let Some(taken) = taken_at(&lock) else { continue };
            thread::sleep(LONGEST_HOLD.saturating_sub(taken.elapsed().unwrap_or_default()));
            if taken_at(&lock) == Some(taken) {
                files::remove(&lock)?;
                removed += 1;
            }
        }
        Ok(removed)
    }
}

/// No ref's name can end in `.lock`.
fn locks_in(folder: &Path) -> Vec<PathBuf> {
    let locks =
        |path: PathBuf| if path.extension().is_some_and(|end| end == "lock") { vec![path] } else { locks_in(&path) };
    files::children(folder).flat_map(locks).collect()
}

fn taken_at(lock: &Path) -> Option<SystemTime> {
    lock.symlink_metadata().and_then(|file| file.modified()).ok()
}
