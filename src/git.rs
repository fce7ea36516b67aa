//! The git CLI, and where a repository keeps its files.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use crate::error::{Error, Result};
use crate::process::{self, Child, Finished};

/// Set when we are started by a git hook. They would point every call at that repository.
pub const INHERITED: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

/// The first that reads settings from `GIT_CONFIG_COUNT`.
const OLDEST: [u32; 2] = [2, 31];

/// Fails for a `version`, such as `2.30.1 (Apple Git-130)`, that is older than we can use.
pub fn check_version(version: &str) -> Result<()> {
    let numbers: Vec<u32> = version.split(['.', ' ']).map_while(|number| number.parse().ok()).collect();
    if numbers.is_empty() || numbers[..] >= OLDEST[..] {
        return Ok(());
    }
    let [major, minor] = OLDEST;
    Err(Error::cannot(format!("git {version} is too old"), format!("Install git {major}.{minor} or later.")))
}

/// How long one call may take.
#[derive(Clone, Copy, Debug)]
pub enum GitTimeout {
    /// For reading a ref or a setting. Every command starts with that, so a git that is stuck is soon found out.
    Quick = 20,
    Usual = 120,
    Push = 300,
    /// For checking out or reading every file of a large project.
    WholeTree = 900,
}

impl GitTimeout {
    /// The variable replaces every limit, for a repository that is slower than these allow for.
    pub fn limit(self) -> Duration {
        let chosen = env::var("HOOKBIN_GIT_TIMEOUT_SECS").ok().and_then(|seconds| seconds.trim().parse().ok());
        Duration::from_secs(chosen.filter(|&seconds| seconds > 0).unwrap_or(self as u64))
    }
}

/// Runs git in one folder. It runs no git hooks, asks no questions and takes no optional locks.
#[derive(Clone, Debug)]
pub struct Git {
    folder: PathBuf,
    limit: Duration,
    env: Vec<(&'static str, OsString)>,
}

impl Git {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), limit: GitTimeout::Usual.limit(), env: Vec::new() }
    }

    /// Sets the time limit of each call.
    pub fn within(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    pub fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.env.push((name, value.into()));
        self
    }

    /// Overrides settings, written as `'core.a=b' 'core.c=d'`.
    pub fn with_settings(self, settings: &str) -> Self {
        self.env("GIT_CONFIG_PARAMETERS", settings)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Starts a call, so that several can run side by side.
    pub fn start(&self, args: &[impl AsRef<OsStr>]) -> Result<Child> {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).args(["-c", "core.hooksPath=/dev/null"]).args(args);
        for name in INHERITED {
            command.env_remove(name);
        }
        command.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_TERMINAL_PROMPT", "0"), ("LC_ALL", "C")]);
        command.envs(self.env.iter().cloned());
        let verb = args.first().map(|verb| verb.as_ref().to_string_lossy()).unwrap_or_default();
        Ok(Child::start(&mut command, self.limit)?.named(format!("git {verb}")))
    }

    /// A call whose exit status the caller judges.
    pub fn attempt(&self, args: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Finished> {
        self.start(args)?.finish_with(input)
    }

    /// What a call prints, given `input`.
    pub fn pipe(&self, args: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Vec<u8>> {
        self.attempt(args, input)?.success()
    }

    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.pipe(args, b"")
    }

    /// What a call prints, without the final line break.
    pub fn text(&self, args: &[impl AsRef<OsStr>]) -> Result<String> {
        self.run(args).map(as_text)
    }

    /// The same, or `None` if git answers with exit status 1 that there is no such thing.
    pub fn find(&self, args: &[impl AsRef<OsStr>]) -> Result<Option<String>> {
        let finished = self.attempt(args, b"")?;
        if finished.status.code() == Some(1) { Ok(None) } else { finished.success().map(as_text).map(Some) }
    }

    /// The answer to a question that git gives as exit status 0 or 1.
    pub fn holds(&self, args: &[impl AsRef<OsStr>]) -> Result<bool> {
        Ok(self.find(args)?.is_some())
    }
}

/// Git's output without the final line break.
pub fn as_text(output: Vec<u8>) -> String {
    String::from_utf8_lossy(&output).trim_end().to_owned()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    /// The top of the working tree.
    pub top: PathBuf,
    /// This working tree's own git folder.
    pub git_dir: PathBuf,
}

impl Repository {
    /// The repository that holds `folder`. It looks at the disk and starts no git, so every hook can afford it.
    pub fn around(folder: &Path) -> Option<Self> {
        let ceilings = env::var_os("GIT_CEILING_DIRECTORIES").unwrap_or_default();
        let is_ceiling = |above: &Path| above != folder && env::split_paths(&ceilings).any(|ceiling| ceiling == above);
        folder.ancestors().take_while(|above| !is_ceiling(above)).find_map(Self::at)
    }

    /// The top of the repository that holds `folder`, or else that folder.
    pub fn top_or_folder(folder: &Path) -> PathBuf {
        Self::around(folder).map_or_else(|| folder.to_owned(), |repository| repository.top)
    }

    /// The repository whose top is `top`.
    pub fn at(top: &Path) -> Option<Self> {
        let dot_git = top.join(".git");
        let git_dir = if dot_git.is_dir() {
            dot_git
        } else {
            top.join(process::path_from_bytes(fs::read(&dot_git).ok()?.strip_prefix(b"gitdir:")?.trim_ascii()))
        };
        git_dir.join("HEAD").exists().then(|| Self { top: top.to_owned(), git_dir })
    }

    /// The git folder that all linked working trees share.
    pub fn common_dir(&self) -> PathBuf {
        match fs::read(self.git_dir.join("commondir")) {
            Ok(link) => process::real_path(&self.git_dir.join(process::path_from_bytes(link.trim_ascii()))),
            Err(_) => self.git_dir.clone(),
        }
    }

    /// Where git looks for hooks.
    pub fn hooks_dir(&self) -> PathBuf {
        // The last value is our own, which keeps the hooks from running.
        let values = self.git().text(&["config", "--type=path", "--get-all", "core.hooksPath"]).unwrap_or_default();
        values.lines().nth_back(1).map_or_else(|| self.common_dir().join("hooks"), |folder| self.top.join(folder))
    }

    /// Whether `other` is another working tree of this repository.
    pub fn has_worktree(&self, other: &Self) -> bool {
        self.top != other.top && process::real_path(&self.common_dir()) == process::real_path(&other.common_dir())
    }

    /// Where the journals of the loop and of DEO live.
    pub fn state_dir(&self) -> PathBuf {
        self.common_dir().join("hookbin")
    }

    pub fn git(&self) -> Git {
        Git::new(&self.top)
    }
}

#[test]
fn versions_compare_by_number() {
    let versions = ["2.9.5", "2.30.1 (Apple Git-130)", "2.31.0", "2.100.0.windows.1", "3.0", "unknown"];
    assert_eq!(versions.map(|version| check_version(version).is_ok()), [false, false, true, true, true, true]);
}
