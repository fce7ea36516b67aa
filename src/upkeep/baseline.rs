//! The project's checks and what they show on the base, so that a base that was already red is not the skill's fault.

use serde::{Deserialize, Serialize};

use super::{LoopRepo, LoopSession, import};
use crate::error::{Error, Result};
use crate::journal::digest;
use crate::tools::Project;
use crate::tools::evidence::{CheckResult, Evidence};
use crate::work::checks;

const CACHE_NOTE: &str = "baseline.json";

#[derive(Serialize, Deserialize)]
struct CachedBaseline {
    /// Names the commit and the settings that the evidence holds for.
    key: String,
    evidence: Vec<Evidence>,
}

impl LoopSession<'_> {
    /// Those that the settings name, or else the old scripts' gate, or else those found on the base. Never empty.
    pub fn checks(&self) -> Result<&[String]> {
        Ok(self.checks.get_or_try_init(|| find_checks(self.repo))?)
    }

    /// The checks are run on the base, unless that is the last commit that they were run for.
    pub fn baseline(&self) -> Result<&[Evidence]> {
        Ok(self.baseline.get_or_try_init(|| self.learn_baseline())?)
    }

    fn learn_baseline(&self) -> Result<Vec<Evidence>> {
        let (LoopRepo { log, store, base, settings, .. }, checks) = (self.repo, self.checks()?);
        let conditions = (&base.commit, checks, &settings.upkeep.setup, &settings.upkeep.copy, &self.bench.sandbox);
        let key = digest(format!("{conditions:?}").as_bytes());
        if let Some(cached) = log.note::<CachedBaseline>(CACHE_NOTE).filter(|cached| cached.key == key) {
            return Ok(cached.evidence);
        }
        let evidence = checks::baseline(self.bench.run_at("base", store, &base.commit, checks)?)?;
        // Red that names no test may be this machine's passing trouble, so it is looked at afresh.
        if evidence.iter().all(|seen| seen.outcome == CheckResult::Passed || !seen.failing().is_empty()) {
            log.write_note(CACHE_NOTE, &CachedBaseline { key, evidence: evidence.clone() })?;
        }
        Ok(evidence)
    }
}

fn find_checks(repo @ LoopRepo { settings, store, base, .. }: &LoopRepo) -> Result<Vec<String>> {
    let mut checks: Vec<String> = settings.verify.checks.iter().filter(|it| !it.trim().is_empty()).cloned().collect();
    if checks.is_empty() && store.read(&base.commit, import::GATE)?.is_some() {
        checks.push(import::gate_command());
    }
    if checks.is_empty() {
        checks = Project::plain(store.create("detect", &base.commit)?.path()).checks();
    }
    if checks.is_empty() {
        return Err(Error::cannot(
            format!("no check was found on {}, so no work could be verified", repo.base_name()),
            "Name one in hookbin.toml (`[verify]`, then `checks = [\"make test\"]`) and commit it.",
        ));
    }
    Ok(checks)
}
