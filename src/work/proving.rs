//! `hookbin prove` on work that has passed its checks. Its gaps fail nothing: they are for whoever judges next.

use std::time::Duration;

use super::prompt::{data, list};
use super::{OpenStage, Workbench};
use crate::error::{Error, Result};
use crate::gate::Proven;
use crate::process;
use crate::prove::{self, Proofs};
use crate::repo::Change;
use crate::sandbox::{Network, Workplace};
use crate::shell::quote;

impl Workbench<'_> {
    /// Of the `changes` that `workplace` holds since the commit `base`, or since its last one.
    /// It runs project code and writes where that code could, so all of it is inside the sandbox.
    pub fn prove(
        &self,
        workplace: Workplace,
        base: &str,
        changes: &[Change],
        checks: &[String],
    ) -> Result<Option<Proven>> {
        let budget = self.settings.verify.prove_secs;
        if budget == 0 || checks.is_empty() || !changes.iter().any(prove::can_break) {
            return Ok(None);
        }
        let (program, scratch) = (process::own_program()?, workplace.layers.as_ref().map(|it| it.join("prove")));
        let mut words = vec![program.display().to_string(), "prove".into(), "--json".into()];
        words.extend([format!("--base={base}"), format!("--budget={budget}")]);
        words.extend(checks.iter().map(|line| format!("--named={line}")));
        words.extend(scratch.iter().map(|folder| format!("--scratch={}", folder.display())));
        let line = Vec::from_iter(words.iter().map(|word| quote(word))).join(" ");
        let is_online = checks.iter().all(|line| self.sandbox.network_for(line) == Network::Open);
        let confinement = self.sandbox.with_own(&program, scratch.as_deref()).around(workplace);
        let mut command = confinement.command(&line, if is_online { Network::Open } else { Network::Closed })?;

        let stage = OpenStage::begin(self.watcher, "prove", "breaking the change");
        let limit = self.limit().saturating_add(Duration::from_secs(budget));
        let answer = match process::run(self.mark.put_on(&mut command), b"", limit) {
            Err(Error::TimedOut { .. }) => Vec::new(),
            finished => finished?.stdout,
        };
        let proven = match serde_json::from_slice::<Proofs>(&answer) {
            Ok(mut proofs) => {
                proofs.changes.retain(|it| changes.iter().any(|change| change.path == it.path));
                proofs.summary()
            }
            Err(_) => {
                let said = serde_json::from_slice::<serde_json::Value>(&answer).unwrap_or_default();
                let why = said["error"].as_str().unwrap_or("it gave no answer in time");
                Some(Proven { caught: 0, gaps: vec![format!("nothing was tried: {why}")] })
            }
        };
        stage.end(true, &proven.as_ref().map_or_else(|| "nothing to break".to_owned(), ToString::to_string));
        Ok(proven)
    }
}

/// The section of a judge's prompt that shows the gaps. It is empty if there are none.
pub fn gaps_section(proven: Option<&Proven>) -> String {
    const MOST: usize = 30;
    let title =
        "Changed code that the checks do not vouch for: it was broken on purpose, and no test failed. Read it closely";
    proven.filter(|it| !it.gaps.is_empty()).map(|it| data(title, list(it.gaps.iter().take(MOST)))).unwrap_or_default()
}
