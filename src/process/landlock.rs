//! Linux's Landlock, which limits the files that this process and its children can reach.

use std::path::PathBuf;

use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use crate::error::{Error, Result};

/// The first version that lets a file move between folders, as compilers need.
const OLDEST: ABI = ABI::V2;
/// It adds truncation.
const WANTED: ABI = ABI::V3;

fn ruleset() -> Result<Ruleset, RulesetError> {
    let needed = AccessFs::from_write(OLDEST) | AccessFs::ReadFile;
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(needed)?;
    let ruleset = ruleset.set_compatibility(CompatLevel::BestEffort).handle_access(AccessFs::from_write(WANTED))?;
    ruleset.scope(Scope::Signal | Scope::AbstractUnixSocket)
}

pub fn works() -> bool {
    ruleset().and_then(Ruleset::create).is_ok()
}

/// From here on, only these trees can be read or written.
pub fn confine(readable: &[PathBuf], writable: &[PathBuf]) -> Result<()> {
    let restrict = || {
        let ruleset = ruleset()?.create()?.add_rules(path_beneath_rules(readable, AccessFs::ReadFile))?;
        ruleset
            .add_rules(path_beneath_rules(writable, AccessFs::from_write(WANTED) | AccessFs::ReadFile))?
            .restrict_self()
    };
    let failed =
        |error: &dyn std::error::Error| Error::cannot(format!("Landlock failed: {error}"), "Install bubblewrap.");
    restrict().map_err(|error| failed(&error))?;
    // With its capabilities, root could still read other processes' environments.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })
        .map_err(|error| failed(&error))
}
