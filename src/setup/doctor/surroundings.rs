//! What the hooks need around them: git, sound settings and somewhere to write.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Finding;
use crate::config::{self, Enforcement};
use crate::error::{At, Error, Result};
use crate::git::{self, Git, Repository};
use crate::{folders, guard, process, text};

pub fn git(folder: &Path) -> Vec<Finding> {
    let git = Git::new(folder);
    let look = || {
        let version = git.text(&["--version"])?.trim_start_matches("git version ").to_owned();
        git::check_version(&version)?;
        if Repository::around(folder).is_none() {
            return Ok(format!("{version}; this folder is not in a repository"));
        }
        // This is where git refuses a repository that is damaged, or someone else's.
        Ok(format!("{version}; reads {}", git.text(&["rev-parse", "--show-toplevel"])?))
    };
    vec![match look() {
        Err(Error::MissingProgram { .. }) => {
            Finding::warning("git", "not found", "Install it: the gate asks git what changed in a repository.")
        }
        looked => Finding::of("git", looked),
    }]
}

pub fn settings(folder: &Path) -> Vec<Finding> {
    let loaded = config::load(folder);
    let mut findings: Vec<_> = loaded.faults.iter().map(|fault| Finding::error("settings", fault)).collect();
    let ignored = |fault| Finding::warning("settings", fault, "The guard's other settings still apply.");
    findings.extend(guard::faults(&loaded.settings.guard).into_iter().map(ignored));
    if findings.is_empty() {
        let files = config::user_file().into_iter().chain(config::project_file(folder));
        let files =
            files.map(|file| file.display().to_string()).reduce(|user, project| format!("{user}, then {project}"));
        findings.push(Finding::ok("settings", files.unwrap_or_else(|| "the defaults".into())));
    }
    if config::switched_off() {
        findings.push(Finding::warning("settings", "HOOKBIN=off has switched the hooks off", "Unset HOOKBIN."));
    }
    if loaded.settings.guard_enforcement == Enforcement::Warn {
        let detail = "with `enforcement = \"warn\"`, the hooks only tell you what they would have stopped";
        findings.push(Finding::warning("settings", detail, "Remove that line to enforce again."));
    } else if loaded.settings.enforcement == Enforcement::Warn {
        let detail =
            "with the project's `enforcement = \"warn\"`, the gate only warns, but the guard still stops calls";
        findings.push(Finding::warning("settings", detail, "Remove that line, or run `hookbin accept`."));
    }
    if let Some(file) = disabler_of_all_hooks(folder) {
        let detail = format!("{} sets `disableAllHooks`, so Claude Code runs no hooks", file.display());
        findings.push(Finding::problem("settings", detail, "Remove that setting."));
    }
    findings
}

/// The host's settings file that has the last word on `disableAllHooks`, if that word is yes.
fn disabler_of_all_hooks(folder: &Path) -> Option<PathBuf> {
    let user = folders::claude()?;
    let files =
        [folder.join(".claude/settings.local.json"), folder.join(".claude/settings.json"), user.join("settings.json")];
    let setting =
        |file: &Path| serde_json::from_str::<Value>(&text::read(file).ok()?).ok()?["disableAllHooks"].as_bool();
    let (disabled, file) = files.into_iter().find_map(|file| Some((setting(&file)?, file)))?;
    disabled.then_some(file)
}

pub fn state(_: &Path) -> Vec<Finding> {
    vec![match folders::state().and_then(try_writing) {
        Ok(folder) => Finding::ok("state", format!("{} is writable", folder.display())),
        Err(error) => {
            Finding::problem("state", error.to_string(), "Make it writable, or set HOOKBIN_HOME to a folder that is.")
        }
    }]
}

fn try_writing(folder: PathBuf) -> Result<PathBuf> {
    process::create_private_dir(&folder)?;
    tempfile::tempfile_in(&folder).and_then(|mut file| file.write_all(b"\n")).at("write to", &folder)?;
    Ok(folder)
}
