//! The plugin's files, embedded so that the binary alone can install them.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use tempfile::NamedTempFile;

use super::hooks;
use crate::error::{At, Result};
use crate::{folders, journal, process};

macro_rules! embed {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("../../", $path)))),*] };
}

/// What an install holds, besides the binary and the files of hooks. Skills start `hookbin` through the launcher.
const FILES: &[(&str, &str)] = embed![
    ".claude-plugin/marketplace.json",
    ".claude-plugin/plugin.json",
    ".codex-plugin/plugin.json",
    "LICENSE",
    "agents/deo-executor.md",
    "agents/deo-planner.md",
    "agents/deo-verifier.md",
    "hooks/build.sh",
    "hooks/launch.sh",
    "hooks/missing.sh",
    "hooks/skills.json",
    "skills/deo/SKILL.md",
    "skills/fable-ish/SKILL.md",
    "skills/fable-ish/references/hard-cases.md",
    "skills/fable-ish/references/proof.md",
    "skills/fablish/SKILL.md",
];

/// Where `hookbin install` puts the plugin.
pub fn folder() -> Result<PathBuf> {
    Ok(folders::data()?.join("plugin"))
}

/// The copy of `hookbin` in an installed plugin.
pub fn binary(folder: &Path) -> PathBuf {
    folder.join(binary_path())
}

fn binary_path() -> String {
    format!("hooks/hookbin{EXE_SUFFIX}")
}

/// Writes the plugin over any earlier one. Each file is swapped whole, so chats that are open keep working.
pub fn write(folder: &Path) -> Result<()> {
    let [for_claude, for_codex] = [hooks::for_claude, hooks::for_codex].map(|file| file(&binary_path()));
    let mut written = vec![binary(folder)];
    copy_program(&process::own_program()?, &binary(folder))?;
    for &(path, text) in
        FILES.iter().chain(&[(hooks::FILE, for_claude.as_str()), (hooks::CODEX_FILE, for_codex.as_str())])
    {
        journal::write_whole(&folder.join(path), text.as_bytes())?;
        written.push(folder.join(path));
    }
    remove_all_but(&written, folder);
    Ok(())
}

/// A running program cannot be written to, so the copy is made beside it and renamed.
fn copy_program(from: &Path, to: &Path) -> Result<()> {
    let program = fs::read(from).at("read", from)?;
    let folder = to.parent().unwrap_or(to);
    process::create_private_dir(folder)?;
    let mut copy = NamedTempFile::new_in(folder).at("write", to)?;
    copy.write_all(&program).and_then(|()| process::make_executable(copy.path())).at("write", to)?;
    copy.into_temp_path()
        .persist(to)
        .or_else(|refused| {
            // Windows will not replace a running program, but lets it be moved aside.
            fs::rename(to, to.with_extension("old"))?;
            refused.path.persist(to).map_err(io::Error::from)
        })
        .at("replace", to)
}

/// A skill or agent that an earlier version wrote would still be loaded.
fn remove_all_but(kept: &[PathBuf], folder: &Path) {
    for stale in files_under(folder).filter(|file| !kept.contains(file)) {
        // What is in use now goes with the next install.
        let _ = fs::remove_file(stale);
    }
}

fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkBuilder::new(folder).standard_filters(false).build().flatten();
    entries.map(ignore::DirEntry::into_path).filter(|path| !path.is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::{ID, NAME, VERSION};

    fn embedded(path: &str) -> serde_json::Value {
        serde_json::from_str(FILES.iter().find(|file| file.0 == path).unwrap().1).unwrap()
    }

    #[test]
    fn every_file_of_the_plugin_is_embedded() {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
        let listed: Vec<_> = FILES.iter().map(|(path, _)| checkout.join(path)).collect();
        let found = ["skills", "agents", ".claude-plugin"].into_iter().flat_map(|top| files_under(&checkout.join(top)));
        let missing: Vec<_> = found.filter(|file| !listed.contains(file) && !file.ends_with(".DS_Store")).collect();
        assert!(missing.is_empty(), "add these to FILES: {missing:?}");
    }

    #[test]
    fn the_manifests_agree_with_the_crate() {
        let (plugin, market) = (embedded(".claude-plugin/plugin.json"), embedded(".claude-plugin/marketplace.json"));
        assert_eq!([&plugin["version"], &embedded(".codex-plugin/plugin.json")["version"]], [VERSION; 2]);
        assert_eq!([&plugin["name"], &market["name"], &market["plugins"][0]["name"]], [NAME; 3]);
        assert_eq!(ID, format!("{NAME}@{NAME}"));
    }
}
