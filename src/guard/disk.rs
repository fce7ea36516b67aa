//! The guard's only way to the disk and to git. It bounds what one call may cost, and refuses every look when blind.

use std::cell::Cell;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::paths::{self, MAX_PATH_BYTES};
use crate::git::{Git, Repository};
use crate::process;
use crate::shell::DiskAccess;
use crate::words::{retrace, tidy};

/// The most folder entries that the globs of one line are compared with.
const MAX_ENTRIES: usize = 100_000;
/// What it costs, in entries, to open a folder.
const OPENING: usize = 10;
/// All of one line's questions to git share this, which is well inside the hook's time limit.
const GIT_TIME: Duration = Duration::from_secs(5);

#[cfg(test)]
thread_local! {
    /// When set, nothing exists but this folder, its contents and the way to it.
    pub static WORLD: std::cell::RefCell<Option<PathBuf>> = const { std::cell::RefCell::new(None) };
}

pub struct DiskView {
    access: DiskAccess,
    has_refused: Cell<bool>,
    entries: Cell<usize>,
    git_time: Cell<Duration>,
}

impl DiskView {
    pub fn new(access: DiskAccess) -> Self {
        Self { access, has_refused: Cell::new(false), entries: Cell::new(0), git_time: Cell::default() }
    }

    pub fn is_blind(&self) -> bool {
        self.access == DiskAccess::Blind
    }

    /// Whether `test` holds, or wanted a look that was refused.
    pub fn may_hold(&self, test: impl FnOnce() -> bool) -> bool {
        self.has_refused.set(false);
        test() || self.has_refused.get()
    }

    fn visible<'p>(&self, path: &'p Path) -> io::Result<&'p Path> {
        if self.is_blind() {
            self.has_refused.set(true);
            return Err(ErrorKind::Unsupported.into());
        }
        #[cfg(test)]
        if WORLD.with_borrow(Clone::clone).is_some_and(|it| !tidy(path).starts_with(&it) && !it.starts_with(tidy(path)))
        {
            return Err(ErrorKind::NotFound.into());
        }
        Ok(path)
    }

    /// What git printed, if it succeeded in time.
    pub fn git(&self, folder: &Path, args: &[&str]) -> Option<Vec<u8>> {
        let (left, started) = (GIT_TIME.checked_sub(self.git_time.get())?, Instant::now());
        let answer = Git::new(self.visible(folder).ok()?).within(left).run(args);
        self.git_time.update(|spent| spent + started.elapsed());
        answer.ok()
    }

    pub fn repository_around(&self, folder: &Path) -> Option<Repository> {
        Repository::around(self.visible(folder).ok()?).filter(|found| self.visible(&found.top.join(".git")).is_ok())
    }

    /// What is at `path` itself, which may be a symlink.
    pub fn entry(&self, path: &Path) -> io::Result<Metadata> {
        self.visible(path)?.symlink_metadata()
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.entry(path).is_ok()
    }

    /// Whether nothing is at `path`. A failure to look is no such answer.
    pub fn is_missing(&self, path: &Path) -> bool {
        self.entry(path).is_err_and(|error| error.kind() == ErrorKind::NotFound)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.visible(path).is_ok_and(Path::is_dir)
    }

    fn is_symlink(&self, path: &Path) -> bool {
        self.entry(path).is_ok_and(|found| found.is_symlink())
    }

    /// The first bytes of a plain file, and nothing of anything else.
    pub fn start_of(&self, path: &Path, most: u64) -> String {
        let mut bytes = Vec::new();
        if self.visible(path).is_ok_and(Path::is_file) {
            _ = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// `path` as the system would follow it. What does not exist is kept as written.
    pub fn real(&self, path: &Path) -> PathBuf {
        if path.as_os_str().len() > MAX_PATH_BYTES {
            return tidy(path);
        }
        retrace(path, |step| self.is_symlink(step).then(|| process::real_path(step)))
    }

    /// The entry that a delete of `path` removes: a final symlink is followed only behind a slash.
    pub fn real_entry(&self, path: &Path) -> PathBuf {
        let is_entered = ["/", "/."].iter().any(|end| path.to_string_lossy().ends_with(end));
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !is_entered => self.real(folder).join(name),
            _ => self.real(path),
        }
    }

    /// Whether `path` is missing, or is a few folders with nothing in them.
    pub fn holds_no_file(&self, path: &Path) -> bool {
        const MOST_FOLDERS: usize = 32;
        self.is_missing(path) || self.is_hollow(path, &mut (0..MOST_FOLDERS))
    }

    fn is_hollow(&self, path: &Path, allowance: &mut impl Iterator) -> bool {
        let entries = self.visible(path).and_then(fs::read_dir);
        allowance.next().is_some()
            && !self.is_symlink(path)
            && entries.is_ok_and(|mut all| all.all(|it| it.is_ok_and(|it| self.is_hollow(&it.path(), allowance))))
    }

    /// The existing paths that `pattern` matches, or `None` if there are too many to look at.
    pub fn expand(&self, pattern: &Path) -> Option<Vec<PathBuf>> {
        if pattern.as_os_str().len() > MAX_PATH_BYTES {
            return None;
        }
        let mut found = vec![PathBuf::new()];
        for component in pattern.components() {
            let glob = component.as_os_str().to_string_lossy();
            if !paths::is_wild(&glob) {
                found.iter_mut().for_each(|path| path.push(component));
                continue;
            }
            self.spend(OPENING * found.len() + glob.len())?;
            let is_match = paths::name_matcher(&glob);
            for folder in std::mem::take(&mut found) {
                for entry in self.visible(&folder).and_then(fs::read_dir).into_iter().flatten().flatten() {
                    self.spend(1)?;
                    found.extend(is_match(&entry.file_name().to_string_lossy()).then(|| entry.path()));
                }
            }
        }
        found.retain(|path| self.exists(path));
        Some(found)
    }

    fn spend(&self, entries: usize) -> Option<()> {
        self.entries.update(|spent| spent + entries);
        (self.entries.get() <= MAX_ENTRIES).then_some(())
    }
}
