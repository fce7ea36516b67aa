//! A copy gets the submodules that the user's checkout has. `git submodule` would write to the user's config.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::copy::pinned_git;
use super::objects::{self, SUBMODULE};
use crate::error::{At, Result};
use crate::git::{Git, Repository};
use crate::work::files;
use crate::{journal, process};

const GIT_DIR_PREFIX: &str = "module-";

/// Puts each submodule of `commit` at its recorded commit, undoing any edits. Their git folders go in `slot`.
pub fn check_out(git: &Git, commit: &str, checkout: &Path, slot: &Path) -> Result<()> {
    if !git.folder().join(".gitmodules").exists() {
        return Ok(());
    }
    for entry in objects::entries(git, commit, ".")?.iter().filter(|entry| entry.mode == SUBMODULE) {
        let path = process::path_from_bytes(&entry.path);
        let Some(source) = Repository::at(&checkout.join(&path)) else { continue };
        let folder = git.folder().join(&path);
        if process::real_path(&folder) != folder {
            // A symlink has taken its place, and may lead anywhere.
            continue;
        }
        let git_dir = slot.join(format!("{GIT_DIR_PREFIX}{}", journal::path_digest(&folder)));
        if !git_dir.exists() {
            let clone = ["clone", "--quiet", "--bare", "--shared", "--template=", "--"].map(OsStr::new);
            Git::new(slot).run(&[&clone[..], &[source.common_dir().as_os_str(), git_dir.as_os_str()]].concat())?;
            Git::new(slot).env("GIT_DIR", &git_dir).run(&["config", "core.bare", "false"])?;
        }
        fs::create_dir_all(&folder).at("create", &folder)?;
        link(&folder, &git_dir)?;
        let module = pinned_git(&folder, &git_dir);
        if !module.attempt(&["cat-file", "-e", &entry.id], b"")?.status.success() {
            let url = Git::new(&source.top).text(&["ls-remote", "--get-url"])?;
            module.run(&["fetch", "--quiet", "--no-tags", "--", &url, &entry.id])?;
        }
        module.run(&["checkout", "--quiet", "--force", "--detach", &entry.id])?;
        module.run(&["clean", "--quiet", "-ffd"])?;
        check_out(&module, &entry.id, &source.top, slot)?;
    }
    Ok(())
}

/// The git folders that [`check_out`] has put in `slot`.
pub fn git_dirs(slot: &Path) -> impl Iterator<Item = PathBuf> {
    files::children(slot)
        .filter(|path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(GIT_DIR_PREFIX)))
}

/// Writes the `.git` file of `folder`, in place of whatever is there.
pub fn link(folder: &Path, git_dir: &Path) -> Result<()> {
    let dot_git = folder.join(".git");
    files::remove(&dot_git)?;
    fs::write(&dot_git, [b"gitdir: ", git_dir.as_os_str().as_encoded_bytes(), b"\n"].concat()).at("write", &dot_git)
}
