//! A user's consent to the policy of a project, which lets that loosen the guard.

use std::path::{Path, PathBuf};
use std::{fs, io};

use toml::Table;

use crate::error::{At, Result};
use crate::git::Repository;
use crate::{folders, journal, process};

/// All that a project's file says to the guard. Comments, layout and the other tables are no part of it.
#[derive(Clone, Debug)]
pub struct GuardPolicy {
    /// The folder of the project's file.
    folder: PathBuf,
    text: String,
}

impl GuardPolicy {
    pub(super) fn in_file(folder: &Path, file: &Table) -> Option<Self> {
        let mut policy = file.clone();
        policy.retain(|key, _| matches!(key, "guard" | "enforcement"));
        let text = serde_json::to_string(&policy).ok().filter(|_| !policy.is_empty())?;
        Some(Self { folder: folder.to_owned(), text })
    }

    pub(super) fn is_accepted(&self) -> bool {
        self.record().is_ok_and(|record| fs::read(record).is_ok_and(|text| text == self.text.as_bytes()))
    }

    pub fn accept(&self) -> Result<()> {
        journal::write_whole(&self.record()?, self.text.as_bytes())
    }

    /// Each policy has its own, since two branches may differ.
    fn record(&self) -> Result<PathBuf> {
        Ok(records(&self.folder)?.join(journal::digest(self.text.as_bytes())))
    }
}

/// Takes back every acceptance for the project around `folder`, and says whether there was one.
pub fn revoke_policies(folder: &Path) -> Result<bool> {
    let records = records(folder)?;
    match fs::remove_dir_all(&records) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        removed => removed.map(|()| true).at("remove", &records),
    }
}

/// In the state folder, which the guard keeps the agent from. A clone's working trees share them.
fn records(folder: &Path) -> Result<PathBuf> {
    let project = Repository::around(folder).map_or_else(|| folder.to_owned(), |repository| repository.common_dir());
    let name = journal::path_digest(&process::real_path(&project));
    Ok(folders::state()?.join("policies").join(name))
}
