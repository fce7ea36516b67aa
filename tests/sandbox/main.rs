//! The sandbox and the seats' filter, through the real binary. The ignored tests fail unless bubblewrap works.
#![cfg(unix)]

#[path = "../support/mod.rs"]
pub mod support;

mod files;
mod network;
mod ticks;
mod tool_filter;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::assert::Assert;
use serde_json::{Value, json};
use support::Project;

const SECRET: &str = "made-up-secret";

/// A repository, and a linked copy of it in the home folder.
struct Site {
    project: Project,
    copy: PathBuf,
    sandbox: Value,
    workplace: Value,
}

impl Site {
    /// With the sandbox off.
    fn open() -> Self {
        let project = Project::repository(&[("a.txt", "a\n")]).with_env("GH_TOKEN", SECRET).with_env("PLAIN", "kept");
        let (copy, checkout) = (project.home.join("copies/it's a copy"), project.root.clone());
        project.git(&["worktree", "add", "-q", "--detach", copy.to_str().unwrap()]);
        let git_dir = project.git(&["-C", copy.to_str().unwrap(), "rev-parse", "--absolute-git-dir"]);
        let layers = project.home.join("copies/layers");
        let workplace = json!({ "folder": copy, "checkout": checkout, "git_dirs": [git_dir], "layers": layers });
        Self { project: project.with_env("CHECKOUT", checkout), copy, sandbox: json!({}), workplace }
    }

    fn new() -> Self {
        Self::open().with("bubblewrap", json!({ "program": support::project::program("bwrap"), "overlays": false }))
    }

    /// One whose caches start empty, and one whose caches are laid over the user's, if this bubblewrap has the option.
    fn of_each_kind() -> impl Iterator<Item = Self> {
        let mut layered = Self::new();
        layered.sandbox["bubblewrap"]["overlays"] = true.into();
        let help = layered.project.command(support::project::program("bwrap")).arg("--help").output().unwrap();
        [Self::new()].into_iter().chain(String::from_utf8_lossy(&help.stdout).contains("--overlay").then_some(layered))
    }

    fn with(mut self, key: &str, value: Value) -> Self {
        self.sandbox[key] = value;
        self
    }

    fn confinement(&self) -> Value {
        json!({ "sandbox": self.sandbox, "workplace": self.workplace })
    }

    fn run(&self, line: &str) -> Assert {
        self.project.hookbin().arg("sandboxed").arg(self.confinement().to_string()).arg(line).assert()
    }

    fn at_home(&self, path: impl AsRef<Path>, content: &str) {
        self.project.write(self.project.home.join(path), content);
    }

    fn link(&self, link: &Path, target: impl AsRef<Path>) {
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, link).unwrap();
    }
}
