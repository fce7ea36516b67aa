//! The text of changed files before and after, for finding weakened checks.

use std::collections::HashMap;
use std::fs;

use super::{Change, Tree};
use crate::error::Result;
use crate::redact::redact;
use crate::text::with_line_feeds;
use crate::tools::Files;
use crate::weakening::{self, Edit, Failure};

/// Nobody writes tests by hand into a larger file.
const LARGEST: u64 = 2 << 20;

impl Tree {
    /// The edits that could weaken a check. `kept` gives the text of an id that git does not hold.
    /// A file whose text cannot be had is left out, so that it is never taken for a new or a deleted one.
    pub fn edits(&self, changes: &[Change], kept: impl Fn(&str) -> Option<String>) -> Result<Vec<Edit>> {
        self.texts(changes.iter().filter(|change| weakening::concerns(&change.path)).collect(), kept)
    }

    /// A failure of any test, since which `changes` were made. Code is read only if some test has changed too.
    pub fn failure_before(&self, changes: &[Change], kept: impl Fn(&str) -> Option<String>) -> Failure {
        let is_suspect = changes.iter().any(|change| weakening::concerns(&change.path));
        let readable = changes.iter().filter(|change| is_suspect && weakening::is_readable(&change.path));
        let paths = changes.iter().map(|change| change.path.clone()).collect();
        Failure::before(paths, self.texts(readable.collect(), kept).unwrap_or_default())
    }

    /// [`edits`](Self::edits), of any files.
    pub fn texts(&self, changes: Vec<&Change>, kept: impl Fn(&str) -> Option<String>) -> Result<Vec<Edit>> {
        self.read_texts(changes, kept, |text| self.comparable(text))
    }

    /// [`texts`](Self::texts) with their secrets, for code that is to run. They must not be stored.
    pub fn plain_texts(&self, changes: &[Change]) -> Result<Vec<Edit>> {
        self.read_texts(changes.iter().collect(), |_| None, str::to_owned)
    }

    fn read_texts(
        &self,
        changes: Vec<&Change>,
        kept: impl Fn(&str) -> Option<String>,
        shown: impl Fn(&str) -> String,
    ) -> Result<Vec<Edit>> {
        let blobs = self.blobs(changes.iter().flat_map(|change| [&change.before, &change.after]).flatten())?;
        let edit = |change: &Change| {
            let before = match &change.before {
                Some(id) => Some(blobs.get(id).map(|text| shown(text)).or_else(|| kept(id))?),
                None => None,
            };
            let after = match &change.after {
                Some(id) => Some(shown(&blobs.get(id).cloned().or_else(|| self.plain_text_of(&change.path))?)),
                None => None,
            };
            Some(Edit { path: change.path.clone(), before, after })
        };
        Ok(changes.into_iter().filter_map(edit).collect())
    }

    /// A file's text as it is on disk, redacted so that it may be kept.
    pub fn text_of(&self, path: &str) -> Option<String> {
        self.plain_text_of(path).map(|text| self.comparable(&text))
    }

    pub(super) fn plain_text_of(&self, path: &str) -> Option<String> {
        let location = self.locate(path);
        if let Some(known) = &self.known {
            return plain(known.text(&location)?);
        }
        fs::symlink_metadata(&location).ok().filter(|file| file.is_file() && file.len() <= LARGEST)?;
        decoded(&fs::read(&location).ok()?)
    }

    pub(super) fn blobs<'a>(&self, ids: impl Iterator<Item = &'a String>) -> Result<HashMap<String, String>> {
        if let Some(known) = &self.known {
            return Ok(ids.filter_map(|id| Some((id.clone(), plain(known.version(id)?)?))).collect());
        }
        let request: String = ids.flat_map(|id| [id, "\n"]).collect();
        let mut blobs = HashMap::new();
        if self.repository.is_none() || request.is_empty() {
            return Ok(blobs);
        }
        let answer = self.git().attempt(&["cat-file", "--batch"], request.as_bytes())?.success()?;
        let mut rest = answer.as_slice();
        while let Some(end) = memchr::memchr(b'\n', rest) {
            let header = String::from_utf8_lossy(&rest[..end]);
            rest = &rest[end + 1..];
            if let [id, _, size] = header.split(' ').collect::<Vec<_>>()[..]
                && let Some((content, after)) = size.parse().ok().and_then(|size| rest.split_at_checked(size))
            {
                blobs.extend(decoded(content).map(|text| (id.to_owned(), text)));
                rest = after.get(1..).unwrap_or_default();
            }
        }
        Ok(blobs)
    }

    /// Text that is kept on the disk is redacted, so all text is: otherwise a secret would read as an edit.
    fn comparable(&self, text: &str) -> String {
        if self.known.is_some() { text.to_owned() } else { redact(text).into_owned() }
    }
}

/// A byte that is not UTF-8 becomes U+FFFD.
fn decoded(bytes: &[u8]) -> Option<String> {
    plain(encoding_rs::UTF_8.decode(bytes).0.into_owned())
}

/// With `\n` for each line end. `None` for what is too large, or no text.
fn plain(text: String) -> Option<String> {
    (text.len() as u64 <= LARGEST && memchr::memchr(0, text.as_bytes()).is_none()).then(|| with_line_feeds(text))
}
