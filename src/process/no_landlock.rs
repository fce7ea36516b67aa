//! Stands in for `landlock.rs` on other systems than Linux.

use std::path::PathBuf;

use crate::error::{Error, Result};

pub fn works() -> bool {
    false
}

pub fn confine(_readable: &[PathBuf], _writable: &[PathBuf]) -> Result<()> {
    Err(Error::cannot("Landlock is part of Linux", "Leave the choice of sandbox to hookbin."))
}
