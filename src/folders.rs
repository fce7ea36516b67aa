//! Where hookbin keeps the user's settings, state and caches.

use std::env;
use std::path::PathBuf;

use directories::{BaseDirs, ProjectDirs};

use crate::error::{At, Error, Result};

fn ours() -> Result<ProjectDirs> {
    ProjectDirs::from("", "", "hookbin").ok_or_else(|| Error::cannot("the home folder is unknown", "Set HOME."))
}

/// A path from the environment. An empty variable counts as unset.
pub fn from_env(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn home() -> Option<PathBuf> {
    BaseDirs::new().map(|folders| folders.home_dir().to_owned())
}

/// Where Claude Code keeps the user's settings and chats.
pub fn claude() -> Option<PathBuf> {
    from_env("CLAUDE_CONFIG_DIR").or_else(|| Some(home()?.join(".claude")))
}

/// Chat ledgers live here. It is not the host's plugin data folder, which a terminal cannot find.
pub fn state() -> Result<PathBuf> {
    match from_env("HOOKBIN_HOME") {
        Some(folder) => Ok(std::path::absolute(&folder).unwrap_or(folder)),
        None => ours().map(|folders| folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned()),
    }
}

pub fn data() -> Result<PathBuf> {
    ours().map(|folders| folders.data_local_dir().to_owned())
}

pub fn cache() -> Result<PathBuf> {
    ours().map(|folders| folders.cache_dir().to_owned())
}

pub fn user_settings() -> Result<PathBuf> {
    ours().map(|folders| folders.config_dir().join("config.toml"))
}

pub fn current() -> Result<PathBuf> {
    env::current_dir().at("open", ".")
}
