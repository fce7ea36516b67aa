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

#[derive(Debug)]
pub struct Lock {
    /// Before `file`, so that it is given up first.
    _along: Option<Box<dyn Debug + Send + Sync>>,
    file: File,
}

impl Lock {
    /// Takes the lock at `path`, or gives `None` at once if someone holds it.
    pub fn try_take(path: &Path) -> Result<Option<Self>> {
        Self::take_within(path, Duration::ZERO)
    }

    /// `None` if someone holds it all that time.
    pub fn take_within(path: &Path, patience: Duration) -> Result<Option<Self>> {
        let file = files::in_its_folder(path, || OpenOptions::new().read(true).append(true).create(true).open(path))?;
        let started = Instant::now();
        while !try_lock(&file).at("lock", path)? {
            if started.elapsed() >= patience {
                return Ok(None);
            }
            thread::sleep((started.elapsed() / 4).clamp(Duration::from_micros(100), Duration::from_millis(10)));
        }
        Ok(Some(Self { _along: None, file }))
    }

    /// Keeps `other` for as long as this lock.
    pub fn along_with(self, other: impl Debug + Send + Sync + 'static) -> Self {
        Self { _along: Some(Box::new(other)), ..self }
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
