//! Where credentials are kept: variables, files and agents' sockets.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::plan::locate;
use crate::redact::holds_token;
use crate::{folders, guard};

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

/// Spelled for [`locate`].
const FILES: &[&str] = &[
    "~/.ssh",
    "~/.gnupg",
    "~/.aws",
    "~/.azure",
    "~/.kube",
    "~/.netrc",
    "~/.git-credentials",
    "~/.pypirc",
    "~/.pgpass",
    "~/.my.cnf",
    "~/.vault-token",
    "~/.password-store",
    "~/.docker/config.json",
    "~/.gem/credentials",
    "~/.terraform.d/credentials.tfrc.json",
    "~/.codex/auth.json",
    "~/.cache/huggingface/token",
    "~/.local/share/keyrings",
    "~/Library/Keychains",
    "~/.claude.json",
    "$CLAUDE_CONFIG_DIR|~/.claude",
    "$GH_CONFIG_DIR|",
    "$KUBECONFIG|",
    "$GOOGLE_APPLICATION_CREDENTIALS|",
    "$AWS_SHARED_CREDENTIALS_FILE|",
    "$AWS_WEB_IDENTITY_TOKEN_FILE|",
    "/run/secrets",
];
const FILES_UNDER: &[(&str, &[&str])] = &[
    (
        "$XDG_CONFIG_HOME|~/.config",
        &["gh", "hub", "glab-cli", "gcloud", "git/credentials", "op", "rclone", "sops", "anthropic"],
    ),
    ("$CARGO_HOME|~/.cargo", &["credentials", "credentials.toml"]),
];
/// Settings that tools need, which are hidden only when they hold a credential.
const MIXED: &[&str] = &["~/.npmrc", "~/.yarnrc.yml", "~/.m2/settings.xml", "~/.gradle/gradle.properties"];
const MIXED_CUES: &[&str] = &["_auth", "authtoken", "password"];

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

/// The known credential files and folders on this machine, which a check can read unless a sandbox hides them.
pub fn files() -> Vec<PathBuf> {
    let nested =
        FILES_UNDER.iter().flat_map(|(root, names)| names.iter().filter_map(|name| Some(locate(root)?.join(name))));
    let holds_one = |path: &PathBuf| {
        fs::read_to_string(path).is_ok_and(|text| MIXED_CUES.iter().any(|cue| text.to_lowercase().contains(cue)))
    };
    let mixed = MIXED.iter().filter_map(|path| locate(path)).filter(holds_one);
    FILES.iter().filter_map(|path| locate(path)).chain(nested).chain(mixed).filter(|path| path.exists()).collect()
}

/// The `.env` files at the top of the user's checkout.
pub fn in_checkout(checkout: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(checkout).into_iter().flatten().flatten();
    let named = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b".env"));
    named.map(|entry| entry.path()).filter(|path| path.is_file()).collect()
}

pub fn sockets() -> impl Iterator<Item = PathBuf> {
    let runtime = folders::from_env("XDG_RUNTIME_DIR");
    let agents =
        ["bus", "gnupg", "keyring", "systemd"].into_iter().filter_map(move |name| Some(runtime.as_ref()?.join(name)));
    agents.chain(folders::from_env("SSH_AUTH_SOCK"))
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
