//! What the checks show on the base, so that a base that was already red is not the skill's fault.

use std::fs;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::journal::{digest, write_whole};
use crate::tools::evidence::{CheckResult, Evidence};
use crate::upkeep::shift::LoopSession;
use crate::work::workbench::gate;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Baseline {
    pub commit: String,
    pub evidence: Vec<Evidence>,
    /// Names the commit and the settings that the evidence holds for.
    key: String,
}

impl Baseline {
    /// Runs the checks on the site's base, unless that was the last commit that they were learnt for.
    pub fn learn(shift: &LoopSession, checks: &[String]) -> Result<Self> {
        let commit = &shift.site.base.commit;
        let settings = &shift.site.settings.upkeep;
        let key = digest(
            format!("{:?}", (commit, checks, &settings.setup, &settings.copy, &shift.workshop.sandbox)).as_bytes(),
        );
        let cache = shift.site.log.repository.state_dir().join("baseline.json");
        let cached: Option<Self> = fs::read(&cache).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        if let Some(cached) = cached.filter(|cached| cached.key == key) {
            return Ok(cached);
        }
        let trials = shift.workshop.try_all("base", &shift.workshop.prepare("base", commit)?, checks)?;
        let evidence = gate::baseline(trials)?;
        let baseline = Self { commit: commit.to_owned(), evidence, key };
        // Red that names no test may be this machine's passing trouble, so it is looked at afresh.
        if baseline.red().all(|seen| !seen.failing().is_empty()) {
            write_whole(&cache, &serde_json::to_vec(&baseline).unwrap_or_default())?;
        }
        Ok(baseline)
    }

    /// Whether the check `command` was already red, in each of the tests `failing` or in a way that names none.
    pub fn had(&self, command: &str, failing: &[String]) -> bool {
        gate::had(&self.evidence, command, failing)
    }

    /// The checks that did not pass.
    fn red(&self) -> impl Iterator<Item = &Evidence> {
        self.evidence.iter().filter(|seen| seen.outcome != CheckResult::Passed)
    }
}
