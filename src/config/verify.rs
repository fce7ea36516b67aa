//! `[verify]`: the project's checks, and which files each bears on.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use smart_default::SmartDefault;

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Verify {
    /// Shell lines that must all pass. They are detected from the project when there are none.
    pub checks: Vec<String>,
    /// The lines that bear on some files, in place of `checks`. An empty list says that those need none.
    pub paths: BTreeMap<PathPattern, Vec<String>>,
    /// How long `hookbin` lets one check run.
    #[default = 900]
    pub timeout_secs: u64,
    /// How long `hookbin prove` may try breakages. With 0, the loop and DEO do without it.
    #[default = 120]
    pub prove_secs: u64,
}

/// A file, a folder or a glob, written with `/` and with none at either end.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct PathPattern(String);

impl TryFrom<String> for PathPattern {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let pattern = written.trim().replace('\\', "/");
        let pattern = pattern.trim_start_matches("./").trim_matches('/');
        match globset::Glob::new(pattern) {
            Ok(_) => Ok(Self(if matches!(pattern, "" | ".") { "**" } else { pattern }.to_owned())),
            Err(error) => Err(format!("`{written}` is no valid glob: {}", error.kind())),
        }
    }
}

impl fmt::Display for PathPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
