//! The line that lets a terminal find `hookbin` by name.

use std::env;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::{folders, process, shell};

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum OntoPath {
    /// To be run once.
    Link(String),
    /// For a POSIX shell's profile.
    Export(String),
    /// For PowerShell's profile.
    PowerShell(String),
}

impl OntoPath {
    pub(super) fn of(binary: &Path) -> Self {
        let folder = binary.parent().unwrap_or(binary);
        if process::IS_WINDOWS {
            return Self::in_powershell(folder);
        }
        let quoted = |path: &Path| shell::quote(&path.to_string_lossy());
        match own_bin_folder() {
            Some(bin) => Self::Link(format!("ln -sf {} {}", quoted(binary), quoted(&bin.join("hookbin")))),
            None => Self::Export(format!("export PATH={}:\"$PATH\"", quoted(folder))),
        }
    }

    fn in_powershell(folder: &Path) -> Self {
        Self::PowerShell(format!("$env:Path = '{};' + $env:Path", folder.to_string_lossy().replace('\'', "''")))
    }

    /// What the user does with the line, and the line.
    pub fn advice(&self) -> (&'static str, &str) {
        match self {
            Self::Link(line) => ("run", line),
            Self::Export(line) => ("add this to your shell's profile", line),
            Self::PowerShell(line) => ("add this to your PowerShell profile", line),
        }
    }
}

/// `~/.local/bin`, if it is there and on PATH.
fn own_bin_folder() -> Option<PathBuf> {
    let folder = folders::home()?.join(".local/bin");
    let is_on_path = env::split_paths(&env::var_os("PATH")?).any(|on| on == folder);
    (is_on_path && folder.is_dir()).then_some(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_stays_text_in_powershell() {
        let step = OntoPath::in_powershell(Path::new(r"C:\Users\O'Neil\$bin"));
        assert_eq!(step.advice().1, r"$env:Path = 'C:\Users\O''Neil\$bin;' + $env:Path");
    }
}
