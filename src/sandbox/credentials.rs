//! Finds credentials in the environment, and in the folders that a command is shown. The guard knows their names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use ignore::{DirEntry, WalkBuilder};

use crate::guard::{self, Scene};
use crate::shell::Context;
use crate::words::Words;
use crate::{config, folders, process};

/// Folders of other people's code, whose keys are test data, and which are too large to search.
const VENDORED: Words = Words("node_modules site-packages target .git");

/// The names of the credentials in this process's environment.
pub fn variables() -> impl Iterator<Item = OsString> {
    let found =
        env::vars_os().filter(|(name, value)| guard::is_credential(&name.to_string_lossy(), &value.to_string_lossy()));
    found.map(|(name, _)| name)
}

/// Whether `settings` is a file that can be read, and holds no login.
pub fn is_free_of(settings: &Path) -> bool {
    fs::read_to_string(settings).is_ok_and(|text| !guard::holds_login(&text))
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
        Self { settings, shell: Context::here(project) }
    }

    pub fn under(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let Self { settings, shell } = self;
        let scene = Scene { project: &shell.cwd, shell, own: &[], settings, consent: &Default::default };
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
