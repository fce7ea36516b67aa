//! File locks, which the system drops when their holder dies. fs2 stays inside this module.

use std::fmt::Debug;
use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use fs2::FileExt;

use super::files;
use crate::error::{At, Result};

/// Holders keep a journal's lock for microseconds. One that is stopped must not hang a hook.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Lock {
    /// Before `file`, so that it is given up first.
    _along: Option<Box<dyn Debug + Send + Sync>>,
    file: File,
}

impl Lock {
    /// Takes the lock at `path`, or gives `None` at once if someone holds it.
    pub fn try_take(path: &Path) -> Result<Option<Self>> {
        let file = files::in_its_folder(path, || OpenOptions::new().read(true).append(true).create(true).open(path))?;
        Ok(try_lock(&file).at("lock", path)?.then_some(Self { _along: None, file }))
    }

    /// Keeps `other` for as long as this lock.
    pub fn along_with(self, other: impl Debug + Send + Sync + 'static) -> Self {
        Self { _along: Some(Box::new(other)), ..self }
    }

    pub(super) fn wait(file: File, path: &Path) -> Result<Self> {
        let started = Instant::now();
        while !try_lock(&file).at("lock", path)? {
            if started.elapsed() > PATIENCE {
                return Err(io::Error::other("another process holds it")).at("lock", path);
            }
            thread::sleep((started.elapsed() / 4).clamp(Duration::from_micros(100), Duration::from_millis(10)));
        }
        Ok(Self { _along: None, file })
    }

    pub(super) fn file(&self) -> &File {
        &self.file
    }
}

fn try_lock(file: &File) -> io::Result<bool> {
    match file.try_lock_exclusive() {
        Err(error) if error.raw_os_error() == fs2::lock_contended_error().raw_os_error() => Ok(false),
        result => result.map(|()| true),
    }
}
