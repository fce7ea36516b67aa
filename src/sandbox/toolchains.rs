//! Finds the installations behind the programs on PATH.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::places;
use crate::words::Words;

/// Beside a `bin` folder, one of these shows that the folder above holds one toolchain and nothing else.
const SIGNS: Words = Words("pyvenv.cfg conda-meta lib/jvm.cfg lib/rustlib go.env bin/m2.conf");
/// What programs load from beside any other `bin`. Not `share`, where `~/.local` has the user's data.
const LIBRARIES: Words = Words("lib lib64 libexec include");

/// What the programs in `folders` need in order to run, with those that their links lead to.
pub fn behind(folders: impl Iterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
    let (mut pending, mut seen, mut needed) = (Vec::from_iter(folders), BTreeSet::new(), BTreeSet::new());
    while let Some(folder) = pending.pop() {
        if places::SYSTEM.iter().any(|system| folder.starts_with(system)) || !seen.insert(folder.clone()) {
            continue;
        }
        needed.extend(installation(&folder));
        for (link, program) in links_in(&folder) {
            needed.insert(link);
            needed.extend(program.ancestors().find(|above| above.ends_with("node_modules")).map(Path::to_owned));
            pending.extend(program.parent().filter(|parent| parent.ends_with("bin")).map(Path::to_owned));
        }
    }
    needed
}

fn installation(folder: &Path) -> Vec<PathBuf> {
    let Some(prefix) = folder.parent().filter(|_| folder.ends_with("bin")) else { return vec![folder.to_owned()] };
    let whole = SIGNS.iter().any(|sign| prefix.join(sign).exists()).then(|| prefix.to_owned());
    LIBRARIES.iter().map(|name| prefix.join(name)).chain(whole).chain([folder.to_owned()]).collect()
}

/// Each link to a program, with where it leads.
fn links_in(folder: &Path) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let links = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()));
    links.filter_map(|link| Some((link.path(), link.path().canonicalize().ok().filter(|it| it.is_file())?)))
}
