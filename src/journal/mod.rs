//! Versioned, append-only, locked and redacted JSON Lines.
//!
//! The first line names the journal and its format version. Every other line is `{"at": ms, "event": {tag: …}}`.
//! A line that does not parse was torn by a crash, and costs only itself.

mod backwards;
mod files;
#[cfg(test)]
pub mod fixtures;
mod lock;

use std::fmt::Debug;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use backwards::Backwards;
pub use files::{create_marker, digest, path_digest, write_whole};
pub use lock::Lock;

use crate::clock::Time;
use crate::error::{At, Error, Result};
use crate::redact::strings_in;

/// What one kind of journal holds: an enum with serde's default tagging.
pub trait JournalEvent: Serialize + DeserializeOwned {
    const JOURNAL: &'static str;
    const VERSION: u32;
    /// Whether an append waits for the disk. Money and trust are worth that; a hook's time is not.
    const DURABLE: bool;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record<E> {
    pub at: Time,
    pub event: E,
}

#[derive(Serialize, Deserialize)]
struct Header {
    journal: String,
    version: u32,
}

/// Somewhere else that a journal may be kept, of which its file is then a copy.
pub trait Upstream: Debug + Send + Sync {
    /// Adds `lines` there and brings the locked `file` level. `false` leaves the writing to the caller.
    fn append(&self, file: &File, path: &Path, lines: &[u8]) -> Result<bool>;
}

#[derive(Clone, Debug)]
pub struct Journal<E> {
    path: PathBuf,
    upstream: Option<Arc<dyn Upstream>>,
    events: PhantomData<fn() -> E>,
}

impl<E: JournalEvent> Journal<E> {
    /// The file and its folder are made by the first append.
    pub fn new(path: PathBuf) -> Self {
        Self { path, upstream: None, events: PhantomData }
    }

    pub fn with_upstream(self, upstream: Arc<dyn Upstream>) -> Self {
        Self { upstream: Some(upstream), ..self }
    }

    /// Brings the file level with its upstream.
    pub fn sync(&self) -> Result<()> {
        self.lock()?.send(b"").map(drop)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn append(&self, event: E) -> Result<()> {
        self.lock()?.append(event)
    }

    /// Keeps other writers out, so that the holder can read, decide and append as one step.
    pub fn lock(&self) -> Result<Writer<'_, E>> {
        // Holders keep it for microseconds. One that is stopped must not hang a hook.
        let lock = Lock::take_within(&self.path, Duration::from_secs(10))?;
        let lock = lock.ok_or_else(|| io::Error::other("another process holds it")).at("lock", &self.path)?;
        self.check_version(lock.file())?;
        Ok(Writer { journal: self, lock })
    }

    /// Every record, oldest first.
    pub fn read(&self) -> Result<Vec<Record<E>>> {
        if self.open()?.is_none() {
            return Ok(Vec::new());
        }
        let bytes = fs::read(&self.path).at("read", &self.path)?;
        Ok(bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }

    /// The records whose tag is `wanted`, newest first. It reads no further than it is asked to, and parses no others.
    pub fn newest(&self, mut wanted: impl FnMut(&str) -> bool) -> Result<impl Iterator<Item = Record<E>>> {
        let mut lines = self.backwards()?;
        Ok(std::iter::from_fn(move || {
            loop {
                let line = lines.as_mut()?.previous()?;
                if tag(line).is_some_and(&mut wanted)
                    && let Ok(record) = serde_json::from_slice(line)
                {
                    return Some(record);
                }
            }
        }))
    }

    /// Whether some line after the last event of the kind `last` cannot be read.
    pub fn is_damaged_after(&self, last: &str) -> Result<bool> {
        let Some(mut lines) = self.backwards()? else { return Ok(false) };
        while let Some(line) = lines.previous().filter(|line| tag(line) != Some(last)) {
            if !line.trim_ascii().is_empty()
                && serde_json::from_slice::<Record<E>>(line).is_err()
                && header(line).is_none()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the file is a journal of this kind, of whatever version.
    pub fn is_there(&self) -> bool {
        let start = File::open(&self.path).and_then(|file| start_of(&file));
        start.ok().and_then(|start| header(&start)).is_some_and(|header| header.journal == E::JOURNAL)
    }

    fn backwards(&self) -> Result<Option<Backwards>> {
        self.open()?.map(Backwards::new).transpose().at("read", &self.path)
    }

    fn open(&self) -> Result<Option<File>> {
        match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            opened => {
                let file = opened.at("read", &self.path)?;
                self.check_version(&file)?;
                Ok(Some(file))
            }
        }
    }

    fn check_version(&self, file: &File) -> Result<()> {
        Self::check_start(&start_of(file).at("read", &self.path)?, &self.path)
    }

    /// Fails if a journal that begins with `start` is of a newer version. `path` names it.
    pub fn check_start(start: &[u8], path: &Path) -> Result<()> {
        match header(start) {
            Some(Header { version, .. }) if version > E::VERSION => {
                Err(Error::NewerJournal { path: path.to_owned(), found: version, known: E::VERSION })
            }
            _ => Ok(()),
        }
    }
}

/// A journal with its lock held.
pub struct Writer<'a, E> {
    journal: &'a Journal<E>,
    lock: Lock,
}

impl<E: JournalEvent> Writer<'_, E> {
    pub fn append(&mut self, event: E) -> Result<()> {
        self.extend([Record { at: Time::now(), event }])
    }

    /// Appends records that carry their own times, in one write.
    pub fn extend(&mut self, records: impl IntoIterator<Item = Record<E>>) -> Result<()> {
        let path = &self.journal.path;
        let lines = self.lines(records).at("write", path)?;
        if self.send(&lines)? { Ok(()) } else { self.write(&lines).at("write", path) }
    }

    fn send(&self, lines: &[u8]) -> Result<bool> {
        let Journal { path, upstream, .. } = self.journal;
        upstream.as_ref().map_or(Ok(false), |upstream| upstream.append(self.lock.file(), path, lines))
    }

    fn lines(&self, records: impl IntoIterator<Item = Record<E>>) -> io::Result<Vec<u8>> {
        let mut lines = Vec::new();
        match last_byte(self.lock.file())? {
            None => push_line(&mut lines, &Header { journal: E::JOURNAL.to_owned(), version: E::VERSION })?,
            Some(b'\n') => {}
            Some(_torn) => lines.push(b'\n'),
        }
        for Record { at, event } in records {
            let mut event = serde_json::to_value(event)?;
            strings_in(&mut event);
            push_line(&mut lines, &Record { at, event })?;
        }
        Ok(lines)
    }

    fn write(&self, lines: &[u8]) -> io::Result<()> {
        let mut file = self.lock.file();
        file.write_all(lines)?;
        if E::DURABLE { file.sync_data() } else { Ok(()) }
    }
}

/// Enough for its header.
fn start_of(file: &File) -> io::Result<Vec<u8>> {
    let mut start = Vec::with_capacity(512);
    file.take(512).read_to_end(&mut start).map(|_| start)
}

fn header(start: &[u8]) -> Option<Header> {
    // An editor may have saved it since.
    let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).trim_ascii_start();
    serde_json::from_slice(start.split(|&byte| byte == b'\n').next()?).ok()
}

fn push_line(lines: &mut Vec<u8>, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *lines, value)?;
    lines.write_all(b"\n")
}

fn last_byte(mut file: &File) -> io::Result<Option<u8>> {
    if file.metadata()?.len() == 0 {
        return Ok(None);
    }
    let mut byte = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut byte)?;
    Ok(Some(byte[0]))
}

/// An event's tag is the third string of its line, after `"at"` and `"event"`.
fn tag(line: &[u8]) -> Option<&str> {
    str::from_utf8(line.split(|&byte| byte == b'"').nth(5)?).ok()
}

#[cfg(test)]
mod tests;
