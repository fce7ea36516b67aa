//! One private copy, from its creation to its removal.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::freeze::Prepared;
use super::slot::CopyFolder;
use super::{Store, submodules};
use crate::error::{Error, Result};
use crate::git::{Git, GitTimeout, Repository};
use crate::process::{self, Child};
use crate::sandbox::Workplace;
use crate::text;
use crate::tools::summary::without_escapes;
use crate::work::files;

/// Settings of the user's that would leave files out of a copy, or hide changes to it.
const WHOLE_AND_PLAIN: &str = "'core.sparseCheckout=false' 'index.sparse=false' 'core.splitIndex=false' \
    'core.fsmonitor=false' 'core.untrackedCache=false' 'core.ignoreStat=false' 'core.safecrlf=false' \
    'core.trustctime=true' 'core.checkStat=default' 'submodule.recurse=false' 'worktree.useRelativePaths=false'";

/// A linked worktree with a detached HEAD, outside the user's checkout. Dropping it removes it.
#[derive(Debug)]
pub struct Worktree {
    pub(super) store: Store,
    pub(super) slot: CopyFolder,
    pub(super) prepared: Prepared,
    path: PathBuf,
    git_dir: PathBuf,
    commit: String,
}

/// Git that is told where its folder is, and so never reads the `.git` file that a worker can rewrite.
pub(super) fn pinned_git(folder: &Path, git_dir: &Path) -> Git {
    let git = Git::new(folder).within(GitTimeout::WholeTree.limit()).with_settings(WHOLE_AND_PLAIN);
    git.env("GIT_DIR", git_dir).env("GIT_WORK_TREE", folder)
}

impl Store {
    /// A new copy at `commit`. `label`, such as `tick`, goes into the name of its folder.
    pub fn create(&self, label: &str, commit: &str) -> Result<Worktree> {
        let slot = self.new_slot(label)?;
        // Some tools name things after the project's folder.
        let path = slot.path.join("copy").join(self.repository.top.file_name().unwrap_or(OsStr::new("project")));
        let (git_dir, prepared) = Default::default();
        let mut copy = Worktree { store: self.clone(), slot, prepared, path, git_dir, commit: String::new() };
        copy.register(commit)?;
        copy.move_to(commit)?;
        Ok(copy)
    }
}

impl Worktree {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The commit that it was created at, or last moved to.
    pub fn commit(&self) -> &str {
        &self.commit
    }

    /// The copy as the sandbox needs to know it. What commands write to caches is removed with the copy.
    pub fn workplace(&self) -> Workplace {
        Workplace {
            folder: self.path.clone(),
            checkout: Some(self.store.repository.top.clone()),
            git_dirs: submodules::git_dirs(&self.slot.path).chain([self.git_dir.clone()]).collect(),
            layers: Some(self.slot.path.join("layers")),
        }
    }

    /// Makes it a clean checkout of `commit`. Ignored files, such as installed dependencies, stay.
    pub fn move_to(&mut self, commit: &str) -> Result<()> {
        let git = self.git();
        self.relink()?;
        git.run(&["checkout", "--quiet", "--force", "--detach", commit, "--"])?;
        git.run(&["clean", "--quiet", "-ffd"])?;
        self.commit = git.text(&["rev-parse", "HEAD"])?;
        self.check_out_submodules()?;
        files::copy_with_time(&self.git_dir.join("index"), &self.clean_index())?;
        self.note_prepared()
    }

    /// Runs the project's `setup` line in the copy. `command` is that line inside the sandbox.
    /// What it writes is not part of the work.
    pub fn set_up(&mut self, line: &str, mut command: Command, limit: Duration) -> Result<()> {
        let (status, output) = Child::start(command.current_dir(&self.path), limit)?.transcript()?;
        let command = text::excerpt(line, 120);
        let Some(status) = status else { return Err(Error::TimedOut { command, limit }) };
        if !status.success() {
            let output = without_escapes(&output);
            let lines: Vec<&str> = output.trim_end().lines().collect();
            let end = text::excerpt(&lines[lines.len().saturating_sub(5)..].join("\n"), 600);
            let problem = format!("the setup command `{command}` failed ({status}): {end}");
            return Err(Error::cannot(problem, "Correct `setup` in hookbin.toml, so that it works in a fresh clone."));
        }
        self.relink()?;
        self.note_prepared()
    }

    /// Copies ignored folders, such as `node_modules`, from the user's checkout. One that is not there is skipped.
    pub fn copy_ignored(&mut self, names: &[impl AsRef<str>]) -> Result<()> {
        let checkout = &self.store.repository.top;
        for name in names.iter().map(AsRef::as_ref) {
            let path: PathBuf = Path::new(name).components().filter(|part| *part != Component::CurDir).collect();
            let refuse = |why: &str| {
                Error::cannot(format!("cannot copy `{name}`: {why}"), "Name only ignored folders inside the project.")
            };
            let is_inside = path.components().all(|part| matches!(part, Component::Normal(part) if part != ".git"));
            if !is_inside || path.as_os_str().is_empty() {
                return Err(refuse("it is not inside the project"));
            }
            if !checkout.join(&path).exists() {
                continue;
            }
            if !self.store.git().holds(&["check-ignore", "--quiet", "--no-index", "--", &path.to_string_lossy()])? {
                return Err(refuse("git does not ignore it"));
            }
            files::copy_between(&process::real_path(checkout), &self.path, &path)?;
        }
        self.note_prepared()
    }

    /// Puts the `.git` file back. Call it after project code has run, before any other git looks at the copy.
    pub fn relink(&self) -> Result<()> {
        submodules::link(&self.path, &self.git_dir)
    }

    pub(super) fn git(&self) -> Git {
        pinned_git(&self.path, &self.git_dir)
    }

    /// The index as it was just after the checkout, kept out of the worker's reach.
    pub(super) fn clean_index(&self) -> PathBuf {
        self.slot.path.join("clean-index")
    }

    pub(super) fn check_out_submodules(&self) -> Result<()> {
        submodules::check_out(&self.git(), &self.commit, &self.store.repository.top, &self.slot.path)
    }

    fn register(&mut self, commit: &str) -> Result<()> {
        let git = self.store.git().with_settings(WHOLE_AND_PLAIN);
        let add = ["worktree", "add", "--quiet", "--detach", "--no-checkout", "--"].map(OsStr::new);
        self.store.with_registry(|| git.run(&[&add[..], &[self.path.as_os_str(), commit.as_ref()]].concat()))?;
        let missing = || Error::cannot(format!("git made no worktree at {}", self.path.display()), "Try again.");
        self.git_dir = Repository::at(&self.path).ok_or_else(missing)?.git_dir;
        // A new worktree inherits these from a sparse checkout.
        ["config.worktree", "info/sparse-checkout"].iter().try_for_each(|name| files::remove(&self.git_dir.join(name)))
    }
}

impl Drop for Worktree {
    fn drop(&mut self) {
        // What cannot be removed now is a leftover for the next run.
        let _ = self.store.clear(&self.slot);
    }
}
