//! The line that lets a terminal find `hookbin` by name.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::{folders, process, shell};

#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct OntoPath {
    /// What the user does with the line.
    #[serde(skip)]
    pub how: &'static str,
    pub line: String,
}

impl OntoPath {
    pub(super) fn of(binary: &Path) -> Self {
        let folder = binary.parent().unwrap_or(binary);
        let quoted = |path: &Path| shell::quote(&path.to_string_lossy());
        let (how, line) = match own_bin_folder() {
            _ if process::IS_WINDOWS => ("add this to your PowerShell profile", in_powershell(folder)),
            Some(bin) => ("run", format!("ln -sf {} {}", quoted(binary), quoted(&bin.join("hookbin")))),
            None => ("add this to your shell's profile", format!("export PATH={}:\"$PATH\"", quoted(folder))),
        };
        Self { how, line }
    }
}

fn in_powershell(folder: &Path) -> String {
    format!("$env:Path = '{};' + $env:Path", folder.to_string_lossy().replace('\'', "''"))
}

/// `~/.local/bin`, if it is there and on PATH.
fn own_bin_folder() -> Option<PathBuf> {
    Some(folders::home()?.join(".local/bin"))
        .filter(|folder| folder.is_dir() && process::search_path().contains(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_stays_text_in_powershell() {
        let line = in_powershell(Path::new(r"C:\Users\O'Neil\$bin"));
        assert_eq!(line, r"$env:Path = 'C:\Users\O''Neil\$bin;' + $env:Path");
    }
}
