//! The real Claude Code, with no account. A `claude` on this machine's `PATH` is never used.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use assert_cmd::Command;

use super::model::{Model, http_error};
use super::{CHECKOUT, Project};

/// Names the pinned Claude Code. `.ci/run` installs that and sets this.
const VARIABLE: &str = "HOOKBIN_TEST_CLAUDE";

const PATIENCE: Duration = Duration::from_secs(240);

/// Answers a run that was given no model, so that it cannot reach a real one.
static NO_MODEL: LazyLock<Model> = LazyLock::new(|| Model::in_order([http_error(400)]));

fn binary() -> PathBuf {
    env::var_os(VARIABLE).unwrap_or_else(|| panic!("{VARIABLE} is not set: run these tests with `.ci/run host`")).into()
}

impl Project {
    /// Puts the pinned Claude Code on `PATH`. Tests that use it are `#[ignore]`d.
    pub fn with_claude(self) -> Self {
        self.with_link("claude", &binary())
            .with_env("SHELL", "/bin/bash")
            .with_model(&NO_MODEL)
            .with_env("ANTHROPIC_API_KEY", "scripted-model")
            .with_env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .with_env("CLAUDE_CODE_MAX_RETRIES", "0")
            .with_env("DISABLE_AUTOUPDATER", "1")
    }

    /// Points every Claude Code that starts in this project at `model`, also one that `hookbin` starts.
    pub fn with_model(self, model: &Model) -> Self {
        self.with_env("ANTHROPIC_BASE_URL", model.url())
    }

    /// Copies this checkout's plugin to a folder beside the project, for `--plugin-dir` or as a marketplace.
    /// The checkout itself will not do: it holds the project, and the host protects a plugin's files from edits.
    pub fn copy_plugin(&self) -> PathBuf {
        let copy = self.outside().join("the plugin");
        fs::create_dir(&copy).unwrap();
        let parts =
            [".claude-plugin", ".codex-plugin", "hooks", "skills", "agents"].map(|part| Path::new(CHECKOUT).join(part));
        self.command("cp").arg("-R").args(parts.iter().filter(|part| part.exists())).arg(&copy).assert().success();
        copy
    }

    pub fn claude(&self) -> Command {
        let mut claude = self.command(self.bin.join("claude"));
        claude.timeout(PATIENCE);
        claude
    }
}
