//! The verdict: a pure function of gathered facts, shared by the Stop hook, `hookbin verify`, the loop and DEO.

mod claims;
mod excuses;
pub mod facts;
mod failures;
mod gap;
pub mod gather;
mod grade;
pub mod pipeline;
mod proof;
mod proven;
mod receipt;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use gap::{Gap, Shortfall};
pub use grade::Grade;
pub use proven::Proven;
pub use receipt::CheckRow;

use crate::language::prompt::Mode;
use crate::syntax::role;
use crate::tools::in_folder;
use facts::{Audience, Changed, Facts, Run, Weakened, Work};
use proof::Proof;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    #[serde(rename = "verdict")]
    pub standing: Standing,
    /// What the receipt says. `None` when no code changed, and nothing false was said.
    #[serde(default)]
    pub grade: Option<Grade>,
    /// What keeps the work from a ✓ without being worth a send-back.
    #[serde(default)]
    pub missing: Vec<String>,
    /// Why unverified work was let through.
    pub excuse: Option<Excuse>,
    pub mode: Mode,
    pub changes: Vec<Changed>,
    #[serde(rename = "evidence")]
    pub checks: Vec<CheckRow>,
    pub weakenings: Vec<Weakened>,
    /// Changed files that no fresh pass vouches for.
    pub unverified: Vec<String>,
    pub gaps: Vec<Gap>,
    /// The cheapest lines that would close the gaps.
    pub suggested: Vec<String>,
    /// `None` unless `hookbin prove` has run on this content.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proven: Option<Proven>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// No code changed, and nothing false was said.
    Unchanged,
    Verified,
    /// Verified, but for failures that were there before.
    DeltaZero,
    /// Let through with less than a ✓.
    Unverified,
    /// Not done: sent back in a chat, failed in a pipeline.
    Refused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Excuse {
    Waived,
    /// The answer is to a question with which the user broke off the work.
    Interrupted,
    OwnedUp,
    Explained,
    /// The send-backs were used up.
    Capped,
}

pub fn judge(facts: &Facts) -> Verdict {
    let (works, is_pipeline) = (&facts.works, facts.audience == Audience::Pipeline);
    let changes: Vec<Changed> = works.iter().flat_map(|work| &work.files).map(|file| file.change.clone()).collect();
    let weakenings: Vec<Weakened> =
        works.iter().flat_map(|work| &work.weakenings).chain(&facts.invented).cloned().collect();
    let (mut gaps, mut missing, mut unverified) = (Vec::new(), Vec::new(), Vec::new());
    for work in works {
        let proofs = proof::of_files(work);
        gaps.extend(proof_gaps(facts, work, &proofs));
        missing.extend(grade::missing(work, &proofs, &facts.audience));
        unverified.extend(grade::unproven(work, &proofs).map(|(file, _)| file.change.shown()));
    }
    gaps.extend(weakenings.iter().filter(|found| !found.excused).map(|found| Gap::from(&found.weakening)));
    gaps.extend(claims::unbacked(facts));
    let proven = facts.proven.clone();
    let unnoticed = proven.iter().filter(|_| is_pipeline).flat_map(|proven| proven.gaps.clone());
    gaps.extend(unnoticed.map(|what| Gap::Unnoticed { what }));
    let promise =
        facts.conversation.message.promise.clone().filter(|_| changes.is_empty() && !facts.conversation.wrote);
    gaps.extend(promise.map(|quote| Gap::Promise { quote }));

    let suggested: Vec<String> =
        works.iter().flat_map(|work| work.suggested.iter().map(|line| work.at_root(line))).collect();
    let excuse = excuses::for_gaps(facts, &gaps, &suggested, &unverified);
    let is_hollow = weakenings.iter().any(|found| found.weakening.hollow().is_some());
    let is_unchanged = gaps.is_empty() && changes.is_empty() && !is_hollow && !is_pipeline;
    let grade = (!is_unchanged).then(|| grade::of(works, &weakenings, &gaps, &missing));
    let standing = match grade {
        None => Standing::Unchanged,
        Some(_) if !gaps.is_empty() && matches!(facts.audience, Audience::Reader { .. }) => Standing::Unverified,
        Some(_) if !gaps.is_empty() && excuse.is_none() => Standing::Refused,
        Some(_) if is_pipeline && works.iter().all(|work| work.runs.is_empty()) => Standing::Unverified,
        Some(grade) if grade < Grade::Verified && !is_pipeline => Standing::Unverified,
        Some(_) if works.iter().any(|work| work.old_failures().next().is_some()) => Standing::DeltaZero,
        Some(_) => Standing::Verified,
    };
    let least_mode = |path: &str| if role::is_sensitive(path) { Mode::Deep } else { Mode::Normal };
    let mode = changes.iter().map(|change| least_mode(&change.path)).fold(facts.conversation.mode, Mode::max);
    let checks = receipt::rows(works);
    Verdict { standing, grade, missing, excuse, mode, changes, checks, weakenings, unverified, gaps, suggested, proven }
}

impl Work {
    /// `line`, as it is typed at the project's root.
    fn at_root(&self, line: &str) -> String {
        in_folder(self.worktree.as_deref().unwrap_or_default(), line)
    }
}

fn proof_gaps(facts: &Facts, work: &Work, proofs: &[Proof]) -> Vec<Gap> {
    if facts.audience == Audience::Pipeline {
        // The project has said which checks are enough. What they do not reach is on the receipt.
        return work.runs.iter().filter(|run| run.current && !work.counts_as_pass(run)).map(Gap::from).collect();
    }
    let failed: Vec<&Run> = work.standing_failures().collect();
    let gap = |run: &&Run| {
        Gap::failure(run, work.at_root(&run.evidence.check.command), failures::is_wrongly_called_old(run, facts, work))
    };
    let mut gaps: Vec<Gap> = failed.iter().map(gap).collect();
    // Running the failed check again will settle the files that it reaches.
    let lacking =
        work.files.iter().zip(proofs).enumerate().filter(|(at, _)| !failed.iter().any(|run| run.reaches(*at)));
    let lacking: Vec<_> = lacking
        .filter_map(
            |(_, (file, proof))| if let Proof::Lacking(shortfall) = proof { Some((file, shortfall)) } else { None },
        )
        .collect();
    if let Some((_, shortfall)) = lacking.first() {
        let paths = lacking.iter().map(|(file, _)| file.change.shown()).collect();
        let untested = lacking.iter().all(|(file, _)| !file.is_tested && file.part == role::Part::Program);
        gaps.push(Gap::Unproven {
            paths,
            shortfall: (*shortfall).clone(),
            untested: untested && work.required.is_empty(),
        });
    } else {
        let is_failed = |line: &String| failed.iter().any(|run| run.evidence.check.command == *line);
        let owed = proof::not_run(work).filter(|required| !is_failed(&required.line));
        gaps.extend(owed.map(|required| Gap::NotRun { command: work.at_root(&required.line) }));
    }
    gaps
}
