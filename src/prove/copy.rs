//! The private copy that is broken in place of the user's checkout. Only Cargo's build outlives a run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::mirror;
use crate::error::{At, Error, Result};
use crate::journal::{self, Lock};
use crate::syntax::role;
use crate::{folders, process};

const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);
const SCRATCH: [&str; 2] = ["copy", "switches"];

#[derive(Debug)]
pub struct PrivateCopy {
    pub checkout: PathBuf,
    /// The same from run to run, since build caches go by paths.
    home: PathBuf,
    pub root: PathBuf,
    /// The ignored files and folders that were too large to copy.
    pub left_out: Vec<String>,
    /// For the tests' temporary files. Its path is short, as that of a socket must be.
    pub temp: TempDir,
    _lock: Option<Lock>,
}

/// Every file and folder, with the time of its last change.
pub type Listing = BTreeMap<PathBuf, Option<SystemTime>>;

impl PrivateCopy {
    pub fn of(checkout: &Path, scratch: Option<PathBuf>) -> Result<Self> {
        let temp = tempfile::Builder::new().prefix("prove").tempdir().at("create", "a temporary folder")?;
        let (home, lock) = match scratch.map(|folder| (folder, None)).map_or_else(|| claim_home(checkout), Ok) {
            Ok(claimed) => claimed,
            // An agent's sandbox may leave nothing writable but the temporary folder.
            Err(_) => (temp.path().join("home"), None),
        };
        process::create_private_dir(&home)?;
        let home = process::real_path(&home);
        let root = home.join("copy").join(checkout.file_name().unwrap_or("project".as_ref()));
        let mut copy = Self { checkout: checkout.to_owned(), home, root, left_out: Vec::new(), temp, _lock: lock };
        copy.clear();
        [&copy.root, &copy.switches()].into_iter().try_for_each(|it| fs::create_dir_all(it).at("create", it))?;
        copy.left_out = mirror::fill(checkout, &copy.root, &copy.home)?;
        if checkout.join("Cargo.toml").exists() {
            // Tests may start what was built by its usual path. A folder of that name stays.
            let _ = process::symlink(&copy.cargo_target(), &copy.root.join("target"));
        }
        Ok(copy)
    }

    pub fn cargo_target(&self) -> PathBuf {
        self.home.join("target")
    }

    /// Holds what the switches need, and what they report.
    pub fn switches(&self) -> PathBuf {
        self.home.join("switches")
    }

    /// The source `template`, with each of our folders as a string where it has a place for it.
    pub fn filled_in(&self, template: &str) -> String {
        let places = [("FOLDER", &self.switches()), ("CHECKOUT", &self.checkout), ("COPY", &self.root)];
        places.into_iter().fold(template.to_owned(), |text, (name, folder)| {
            text.replace(&format!("\"@{name}@\""), &serde_json::Value::from(folder.to_string_lossy()).to_string())
        })
    }

    /// Sets the text of one of its files, or removes the file. It never writes through a link.
    pub fn write(&self, path: &str, text: Option<&str>) -> Result<()> {
        let file = self.root.join(path);
        let folder = file.parent().unwrap_or(&self.root);
        if !folder.ancestors().find_map(|it| it.canonicalize().ok()).is_some_and(|it| it.starts_with(&self.root)) {
            return Err(Error::cannot(format!("{path} lies behind a link"), "Commit the link first."));
        }
        let permissions = fs::metadata(&file).map(|file| file.permissions());
        let _ = fs::remove_file(&file);
        let Some(text) = text else { return Ok(()) };
        fs::create_dir_all(folder).and_then(|()| fs::write(&file, text)).at("write", &file)?;
        permissions.map_or(Ok(()), |it| fs::set_permissions(&file, it)).at("write", &file)
    }

    /// What it holds, but for the caches of tools.
    pub fn listing(&self) -> Listing {
        let mut walk = ignore::WalkBuilder::new(&self.root);
        walk.standard_filters(false).filter_entry(|it| !role::is_tool_folder(&it.file_name().to_string_lossy()));
        let changed = |entry: &ignore::DirEntry| entry.metadata().ok()?.modified().ok();
        walk.build().flatten().map(|entry| (entry.path().to_owned(), changed(&entry))).collect()
    }

    /// Removes what a test that failed half-way has left.
    pub fn tidy(&self, kept: &Listing) {
        for path in self.listing().keys().filter(|path| !kept.contains_key(*path)) {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
    }

    fn clear(&self) {
        SCRATCH.iter().for_each(|name| drop(fs::remove_dir_all(self.home.join(name))));
    }
}

impl Drop for PrivateCopy {
    fn drop(&mut self) {
        self.clear();
    }
}

/// The first of this project's folders that no other run is using. Any that has long been unused is removed.
fn claim_home(checkout: &Path) -> Result<(PathBuf, Option<Lock>)> {
    let all = folders::cache()?.join("prove");
    process::create_private_dir(&all)?;
    for home in fs::read_dir(&all).at("read", &all)?.flatten() {
        let idle = home.metadata().and_then(|it| it.modified()).ok().and_then(|at| at.elapsed().ok());
        if idle > Some(KEPT_FOR) && Lock::try_take(&home.path().join("lock")).is_ok_and(|lock| lock.is_some()) {
            let _ = fs::remove_dir_all(home.path());
        }
    }
    let name = journal::digest(checkout.as_os_str().as_encoded_bytes());
    let mut number = 0;
    loop {
        let home = all.join(format!("{}-{number}", &name[..12]));
        match Lock::try_take(&home.join("lock"))? {
            None => number += 1,
            lock => return Ok((home, lock)),
        }
    }
}
