//! Finds credentials in the environment, and in the folders that a command is shown. The guard knows their names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use ignore::{DirEntry, WalkBuilder};

use crate::guard::{self, Scene};
use crate::redact::holds_token;
use crate::shell::Context;
use crate::words::Words;
use crate::{config, folders, process};

/// Ways to a credential that neither their names nor their values give away.
const HANDLES: &[&str] = &[
    "SSH_AUTH_SOCK",
    "SSH_AGENT_PID",
    "SSH_ASKPASS",
    "GIT_ASKPASS",
    "SUDO_ASKPASS",
    "GPG_AGENT_INFO",
    "DBUS_SESSION_BUS_ADDRESS",
    "GNOME_KEYRING_CONTROL",
    "KRB5CCNAME",
    "KUBECONFIG",
    "DOCKER_AUTH_CONFIG",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "BW_SESSION",
    // A workflow's later steps run what is written to these.
    "GITHUB_ENV",
    "GITHUB_PATH",
];
const FAMILIES: &[&str] = &[
    "ANTHROPIC_",
    "CLAUDE",
    "AWS_ACCESS_",
    "AWS_CONTAINER_",
    "AWS_WEB_IDENTITY_",
    "ACTIONS_ID_TOKEN_",
    "OP_SESSION_",
    "VSCODE_GIT_",
];

/// In a tool's settings, these go with a login.
const LOGIN_CUES: &[&str] = &["_auth", "token", "password", "passphrase", "secret", "apikey"];
/// Folders of other people's code, whose keys are test data, and which are too large to search.
const VENDORED: Words = Words("node_modules site-packages target .git");

/// The names of the credentials in this process's environment.
pub fn variables() -> impl Iterator<Item = OsString> {
    let found = env::vars_os().filter(|(name, value)| is_credential(&name.to_string_lossy(), &value.to_string_lossy()));
    found.map(|(name, _)| name)
}

fn is_credential(name: &str, value: &str) -> bool {
    let name = name.to_uppercase();
    // Git refuses to run when one of a numbered set is missing.
    let is_git_setting = name.starts_with("GIT_CONFIG_KEY_");
    HANDLES.contains(&name.as_str())
        || FAMILIES.iter().any(|family| name.starts_with(family))
        || guard::is_secret_variable(&name) && !is_git_setting
        || name != "PATH" && (holds_token(value) || holds_login(value))
}

/// A URL with a password in it, or an HTTP header.
fn holds_login(value: &str) -> bool {
    let hosts = value.split("://").skip(1).filter_map(|rest| rest.split(['/', ' ']).next());
    hosts.filter_map(|host| host.rsplit_once('@')).any(|(login, _)| login.contains(':'))
        || value.to_lowercase().contains("authorization:")
}

/// Whether `settings` is a file that can be read, and holds no login.
pub fn is_free_of(settings: &Path) -> bool {
    fs::read_to_string(settings).is_ok_and(|text| {
        let lower = text.to_lowercase();
        !(holds_token(&text) || holds_login(&text) || LOGIN_CUES.iter().any(|cue| lower.contains(cue)))
    })
}

/// The files that the guard keeps out of a chat.
pub struct Secrets {
    settings: config::Guard,
    shell: Context,
}

impl Secrets {
    /// `more` are the globs of `secret_paths`.
    pub fn new(more: &[String], project: &Path) -> Self {
        let settings = config::Guard { secret_paths: more.to_vec(), ..Default::default() };
        Self { settings, shell: Context { cwd: project.to_owned(), home: folders::home(), temp: env::temp_dir() } }
    }

    pub fn under(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let Self { settings, shell } = self;
        let scene = Scene { project: &shell.cwd, shell, own: &[], settings, lead: &Default::default };
        let is_own = |entry: &DirEntry| !VENDORED.has(&entry.file_name().to_string_lossy());
        let mut walk = WalkBuilder::new(process::real_path(folder));
        let entries = walk.standard_filters(false).max_depth(Some(depth)).filter_entry(is_own).build().flatten();
        let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        files.map(DirEntry::into_path).filter(|path| guard::is_secret_path(path, scene)).collect()
    }
}

/// The secret files in the hidden folders of the home folder, which a check can read when there is no sandbox.
pub fn in_home(more: &[String]) -> Vec<PathBuf> {
    let Some(home) = folders::home() else { return Vec::new() };
    let secrets = Secrets::new(more, &home);
    let entries = fs::read_dir(&home).into_iter().flatten().flatten();
    let hidden = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."));
    hidden.flat_map(|entry| secrets.under(&entry.path(), 2)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_told_by_its_name_or_its_value() {
        let token = ["gh", "p_", &"a1".repeat(18)].concat();
        let login = ["postgres://me", "made-up@db/app"].join(":");
        let removed =
            [("GH_TOKEN", "x"), ("npm_config__authToken", "x"), ("SSH_AUTH_SOCK", "/s"), ("A", &token), ("B", &login)];
        removed.iter().for_each(|(name, value)| assert!(is_credential(name, value), "{name}"));
        let kept =
            [("PWD", "/a"), ("HOME", "/h"), ("TOKENIZERS_PARALLELISM", "0"), ("HTTPS_PROXY", "http://proxy:3128/a@b")];
        kept.iter().for_each(|(name, value)| assert!(!is_credential(name, value), "{name}"));
    }
}
