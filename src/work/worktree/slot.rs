//! The folder that one copy lives in. Its owner holds a lock there, so a free lock marks a dead run's leftovers.
//!
//! A killed git also leaves locks on refs. Those on any ref that hookbin does not write are the user's affair.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use super::{Store, slug};
use crate::error::{At, Error, Result};
use crate::journal::Lock;
use crate::process;
use crate::work::files;

const OWNER_LOCK: &str = "owner.lock";
const PATIENCE: Duration = Duration::from_secs(120);
const OWN_REFS: [&str; 3] = ["refs/heads/loop", "refs/heads/deo", "refs/hookbin"];
/// A live git holds the lock on a ref for an instant.
const LONGEST_HOLD: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub(super) struct CopyFolder {
    pub path: PathBuf,
    _owner: Lock,
}

impl Store {
    /// Removes the copies of runs that died, and counts them. Live runs' copies and other worktrees are left alone.
    pub fn remove_leftovers(&self) -> Result<usize> {
        self.remove_stale_ref_locks()?;
        self.remove_dead_copies()
    }

    /// A half-made copy or a ref's lock, left by a git that was killed, fails every fetch until it is removed.
    pub fn despite_leftovers<T>(&self, fetch: impl Fn() -> Result<T>) -> Result<T> {
        let removed =
            || [self.remove_stale_ref_locks(), self.remove_dead_copies()].into_iter().flatten().sum::<usize>();
        match fetch() {
            Err(Error::CommandFailed { .. }) if removed() > 0 => fetch(),
            fetched => fetched,
        }
    }

    /// Counts them. A lock that is too young to tell is waited for.
    fn remove_stale_ref_locks(&self) -> Result<usize> {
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

    fn remove_dead_copies(&self) -> Result<usize> {
        let dead = self.with_registry(|| {
            let folders = files::children(&process::real_path(&self.copies)).filter(|path| path.is_dir());
            let dead: Vec<CopyFolder> =
                folders.filter_map(|path| CopyFolder::take(path).transpose()).collect::<Result<_>>()?;
            // Emptying the cache folder leaves git's records of our copies behind.
            self.unregister(|slot| !slot.exists())?;
            Ok(dead)
        })?;
        dead.iter().try_for_each(|slot| self.clear(slot))?;
        Ok(dead.len())
    }

    pub(super) fn new_slot(&self, label: &str) -> Result<CopyFolder> {
        self.with_registry(|| {
            let folder = tempfile::Builder::new().prefix(&format!("{}-", slug(label))).tempdir_in(&self.copies);
            let path = process::real_path(&folder.at("create a folder in", &self.copies)?.keep());
            CopyFolder::take(path)?.ok_or_else(|| self.busy())
        })
    }

    /// It starts no git, so it works after an interrupt and on a copy that git no longer recognises.
    pub(super) fn clear(&self, slot: &CopyFolder) -> Result<()> {
        let mut contents = files::children(&slot.path).filter(|path| !path.ends_with(OWNER_LOCK));
        contents.try_for_each(|path| files::remove(&path))?;
        self.with_registry(|| {
            self.unregister(|path| path == slot.path)?;
            files::remove(&slot.path)
        })
    }

    /// Git trips over a worktree that is half added or half removed, so those steps take turns.
    pub(super) fn with_registry<T>(&self, step: impl FnOnce() -> Result<T>) -> Result<T> {
        let _turn = Lock::take_within(&self.copies.join("registry.lock"), PATIENCE)?.ok_or_else(|| self.busy())?;
        step()
    }

    /// Drops git's records of our chosen slots. `git worktree prune` would drop the user's stale ones too.
    fn unregister(&self, is_chosen: impl Fn(&Path) -> bool) -> Result<()> {
        let copies = process::real_path(&self.copies);
        for record in files::children(&self.common_dir.join("worktrees")) {
            let Ok(link) = fs::read(record.join("gitdir")) else { continue };
            let dot_git = process::path_from_bytes(link.trim_ascii());
            if dot_git.ancestors().find(|folder| folder.parent() == Some(&copies)).is_some_and(&is_chosen) {
                files::remove(&record)?;
            }
        }
        Ok(())
    }

    fn busy(&self) -> Error {
        Error::cannot(format!("another process holds {}", self.copies.display()), "Try again when it has finished.")
    }
}

impl CopyFolder {
    fn take(path: PathBuf) -> Result<Option<Self>> {
        Ok(Lock::try_take(&path.join(OWNER_LOCK))?.map(|lock| Self { path, _owner: lock }))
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
