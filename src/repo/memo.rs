//! What one snapshot remembers for the next, so that an untouched file is not read again.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::process;

/// A file this fresh could be written again without its stamp moving.
const SETTLING: Duration = Duration::from_secs(2);
/// A larger file is known by its stamp, and not read.
const LARGEST_READ: u64 = 16 << 20;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Memo {
    /// A file's stamp and content id, by path.
    ids: BTreeMap<String, (String, String)>,
    /// The index's stamp, and the entries that it told `git status` not to look at.
    pub(super) unwatched: Option<(String, BTreeMap<String, String>)>,
    #[serde(skip)]
    pub(super) changed: bool,
}

impl Memo {
    /// Whether there is anything new to save.
    pub fn has_changed(&self) -> bool {
        self.changed
    }

    /// The id of `path`, if it can be told without reading the content.
    pub(super) fn recall(&self, path: &str, location: &Path, file: &Metadata) -> Option<String> {
        if file.is_symlink() {
            return Some(blob_id(fs::read_link(location).ok()?.as_os_str().as_encoded_bytes()));
        }
        let stamp = process::file_stamp(file);
        if file.len() > LARGEST_READ {
            return Some(stamp);
        }
        self.ids.get(path).filter(|(known, _)| *known == stamp).map(|(_, id)| id.clone())
    }

    pub(super) fn remember(&mut self, path: &str, file: &Metadata, id: &str) {
        if file.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > SETTLING)) {
            self.ids.insert(path.to_owned(), (process::file_stamp(file), id.to_owned()));
            self.changed = true;
        }
    }
}

/// The id that git gives these bytes, so that `git init` in the middle of a turn changes nothing.
pub(super) fn blob_id(bytes: &[u8]) -> String {
    let mut hash = sha1_smol::Sha1::from(format!("blob {}\0", bytes.len()));
    hash.update(bytes);
    hash.digest().to_string()
}
