//! A throwaway project with a private home folder and an environment built from nothing.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use assert_cmd::Command;
use tempfile::TempDir;

use super::HOOKBIN;

/// Paths and their content.
pub type Files<'a> = &'a [(&'a str, &'a str)];

const GIT_CONFIG: &str = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";

pub struct Project {
    /// The project's folder. Its name holds a space, as real ones do.
    pub root: PathBuf,
    pub home: PathBuf,
    /// First on `PATH`: put stand-ins for other programs here.
    pub bin: PathBuf,
    path: Vec<PathBuf>,
    env: BTreeMap<String, OsString>,
    outside: TempDir,
}

impl Project {
    /// A plain folder, outside any repository.
    pub fn folder(files: Files) -> Self {
        // Not the system's temp folder, where the guard lets anything be deleted.
        fs::create_dir_all(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let parent = Path::new(env!("CARGO_TARGET_TMPDIR")).canonicalize().unwrap();
        let outside = tempfile::Builder::new().prefix("case-").tempdir_in(&parent).unwrap();
        let [root, home, bin] = ["my project", "home", "bin"].map(|name| outside.path().join(name));
        for folder in [&root, &home, &bin] {
            fs::create_dir(folder).unwrap();
        }
        fs::write(home.join(".gitconfig"), GIT_CONFIG).unwrap();

        let path = vec![bin.clone(), "/usr/bin".into(), "/bin".into()];
        let project = Self { root, home: home.clone(), bin, path, env: BTreeMap::new(), outside }
            .with_env("HOME", home)
            .with_env("GIT_CONFIG_NOSYSTEM", "1")
            .with_env("GIT_CEILING_DIRECTORIES", parent)
            .with_program("git");
        // A crontab is no part of the home folder, so the real program would reach that of whoever runs the tests.
        #[cfg(unix)]
        write_script(&project.bin.join("crontab"), "echo 'no crontab for test' >&2; exit 1");
        for (path, content) in files {
            project.write(path, content);
        }
        project
    }

    /// A repository with no commits, in which `files` are untracked.
    pub fn unborn(files: Files) -> Self {
        let project = Self::folder(files);
        project.git(&["init", "-q"]);
        project
    }

    /// A repository with `files` committed on `main`.
    pub fn repository(files: Files) -> Self {
        let project = Self::unborn(files);
        project.commit("Start");
        project
    }

    pub fn with_env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.env.insert(name.to_owned(), value.into());
        self
    }

    /// Lends the project one program from this machine's `PATH`.
    pub fn with_program(self, name: &str) -> Self {
        self.with_link(name, &program(name))
    }

    /// Says `sandbox = "off"` in the user's settings, so that unattended work runs on any machine.
    pub fn with_sandbox_off(self) -> Self {
        self.write(self.user_settings(), "[loop]\nsandbox = 'off'\n");
        self
    }

    pub fn with_sandbox_on(self) -> Self {
        let _ = fs::remove_file(self.user_settings());
        self
    }

    /// Lends the project this machine's bubblewrap. Tests that use it are `#[ignore]`d.
    pub fn with_sandbox(self) -> Self {
        self.with_sandbox_on().with_program("bwrap")
    }

    fn user_settings(&self) -> PathBuf {
        let folder = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
        self.home.join(folder).join("hookbin/config.toml")
    }

    /// Puts `program` on `PATH` as `name`.
    pub fn with_link(self, name: &str, program: &Path) -> Self {
        symlink(program, self.bin.join(name)).unwrap();
        self
    }

    /// Puts a shell script on `PATH` as `name`.
    pub fn with_script(self, name: &str, body: &str) -> Self {
        write_script(&self.bin.join(name), body);
        self
    }

    /// Lends the project the Rust toolchain that built this test.
    pub fn with_rust(mut self) -> Self {
        self.path.insert(1, Path::new(env!("CARGO")).parent().unwrap().to_owned());
        self
    }

    /// Leaves only [`Self::bin`] on `PATH`, for tests of a missing program.
    pub fn without_system_path(mut self) -> Self {
        self.path = vec![self.bin.clone()];
        self
    }

    /// The folder around the project and the home folder, for anything else that a test needs.
    pub fn outside(&self) -> &Path {
        self.outside.path()
    }

    /// Writes a file, and any folders above it. A relative path starts at [`Self::root`].
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.root.join(path);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// Runs git, which must succeed, and returns what it printed, trimmed.
    pub fn git(&self, args: &[&str]) -> String {
        let run = self.command("git").args(args).assert().success();
        String::from_utf8_lossy(&run.get_output().stdout).trim_end().to_owned()
    }

    pub fn commit(&self, message: &str) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
    }

    pub fn hookbin(&self) -> Command {
        self.command(HOOKBIN)
    }

    /// `program`, to be run in the project with the project's environment and nothing else.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        Command::from_std(self.std_command(program))
    }

    /// [`Self::command`], for a child that is spawned rather than waited for.
    pub fn std_command(&self, program: impl AsRef<OsStr>) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command.current_dir(&self.root).env_clear().env("PATH", env::join_paths(&self.path).unwrap()).envs(&self.env);
        command
    }
}

/// Where this machine has `name`.
pub fn program(name: &str) -> PathBuf {
    let folders = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&folders).map(|folder| folder.join(name)).find(|program| program.is_file());
    found.unwrap_or_else(|| panic!("this test needs `{name}` on PATH"))
}

/// Writes a shell script that can be run.
pub fn write_script(path: &Path, body: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    // A file that this process had open for writing can be "busy" when run, because other tests fork meanwhile.
    // What is there may be a link to a real program, which must not be written through.
    let write = r#"rm -f "$1" && cat >"$1" && chmod +x "$1""#;
    Command::new("/bin/sh")
        .args(["-c", write, "sh"])
        .arg(path)
        .write_stdin(format!("#!/bin/sh\n{body}\n"))
        .assert()
        .success();
}

/// The one JSON object that a run printed.
pub fn json_of(run: &assert_cmd::assert::Assert) -> serde_json::Value {
    let stdout = &run.get_output().stdout;
    serde_json::from_slice(stdout).unwrap_or_else(|error| panic!("{error} in: {}", String::from_utf8_lossy(stdout)))
}
