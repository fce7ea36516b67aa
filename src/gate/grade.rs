//! What the receipt says. That is a question apart from whether the agent is sent back.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::facts::{Audience, File, Weakened, Work};
use super::proof::{self, Missing, Proof};
use super::{Gap, Shortfall};
use crate::syntax::role::Part;
use crate::text::{self, code};
use crate::tools::evidence::CheckResult;
use crate::tools::{Blame, Kind};

/// The order is from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grade {
    /// Nothing passed, or a failure stands.
    Unverified,
    /// Something passed, and something is missing.
    PartlyChecked,
    Verified,
}

impl Grade {
    pub fn mark(self) -> char {
        match self {
            Self::Unverified => '⚠',
            Self::PartlyChecked => '◐',
            Self::Verified => '✓',
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unverified => "unverified",
            Self::PartlyChecked => "partly checked",
            Self::Verified => "verified",
        })
    }
}

/// The files that keep `work` from a ✓. A style or a CI file does so only when nothing else changed.
pub fn unproven<'a>(work: &'a Work, proofs: &'a [Proof]) -> impl Iterator<Item = (&'a File, &'a Proof)> {
    let has_whole = proofs.contains(&Proof::Whole) || work.files.iter().any(|file| file.part != Part::Passive);
    let matters = move |(file, proof): &(&File, &Proof)| match proof {
        Proof::Whole => false,
        Proof::Partial(Missing::Reader | Missing::Behaviour(_)) if file.part == Part::Passive => !has_whole,
        _ => true,
    };
    work.files.iter().zip(proofs).filter(matters)
}

/// What keeps `work` from a ✓ besides its gaps, in words for the user.
pub fn missing(work: &Work, proofs: &[Proof], audience: &Audience) -> Vec<String> {
    let mut groups: Vec<(&Missing, Vec<String>)> = Vec::new();
    let only_compares = *audience == Audience::Pipeline && work.runs.is_empty();
    for (file, proof) in unproven(work, proofs).filter(|_| !only_compares) {
        let missing = match proof {
            // That failure is a gap already.
            Proof::Partial(Missing::Result { command, .. })
                if work.standing_failures().any(|run| run.evidence.check.command == *command) =>
            {
                continue;
            }
            Proof::Partial(missing) => missing,
            // In a chat this is a gap. A pipeline has run all that it will.
            _ if *audience == Audience::Pipeline => &Missing::Test,
            _ => continue,
        };
        match groups.iter_mut().find(|(known, _)| *known == missing) {
            Some((_, paths)) => paths.push(file.change.shown()),
            None => groups.push((missing, vec![file.change.shown()])),
        }
    }
    let mut lines: Vec<String> =
        groups.iter().map(|(missing, paths)| in_words(missing, &text::some(paths, 3))).collect();
    if only_compares {
        lines.push(format!(
            "no check was run{}",
            if work.weakenings.is_empty() { ", and none was weakened" } else { "" }
        ));
    }
    let owed: Vec<&String> = proof::not_run(work).map(|it| &it.line).collect();
    let unseen = proof::not_passed(work).filter(|it| !owed.contains(&&it.line));
    lines.extend(unseen.map(|required| format!("{} was not seen to pass", code(&required.line))));
    let still_red = work.old_failures().filter(|run| run.blame == Blame::Touched && run.evidence.is(Kind::Test));
    lines.extend(
        still_red.map(|run| format!("tests of the change fail as before: {}", text::some(run.evidence.failing(), 2))),
    );
    let unsettled = work.unsettled_failures();
    lines.extend(
        unsettled
            .map(|run| format!("{} failed, and has not been seen to pass since", code(&run.evidence.check.command))),
    );
    lines.extend(
        work.failures_elsewhere().map(|run| format!("{} fails in other files", code(&run.evidence.check.command))),
    );
    if !work.uncompared.is_empty() {
        lines.push(format!("{} could not be read, so weakened tests would not show", text::some(&work.uncompared, 3)));
    }
    lines.dedup();
    lines
}

fn in_words(missing: &Missing, paths: &str) -> String {
    match missing {
        Missing::Result { command, outcome: CheckResult::Passed } => {
            format!("{} ran before a linter's fixes", code(command))
        }
        Missing::Result { command, outcome } => format!("{}: {outcome}", code(command)),
        Missing::Repeat { command } => format!("{} reached {paths} only before later edits", code(command)),
        Missing::Skipped => format!("the tests of {paths} may have been skipped"),
        Missing::Test => format!("no test loads {paths}"),
        Missing::Behaviour(kinds) => {
            format!("{} only for {paths}", kinds.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and "))
        }
        Missing::Reader => format!("no check reads {paths}"),
    }
}

pub fn of(works: &[Work], weakenings: &[Weakened], gaps: &[Gap], missing: &[String]) -> Grade {
    let is_only_missing = |gap: &Gap| match gap {
        Gap::Unproven { shortfall: Shortfall::NoPass { outcome: CheckResult::Failed, .. }, .. } => false,
        gap => matches!(gap, Gap::Unproven { .. } | Gap::NotRun { .. }),
    };
    let has_pass = works.iter().any(|work| work.recent_passes().any(|run| run.current || run.names_a_change()));
    let is_weakened = weakenings.iter().any(|found| !found.follows_code);
    if gaps.is_empty() && missing.is_empty() && !is_weakened {
        Grade::Verified
    } else if gaps.iter().all(is_only_missing) && has_pass {
        Grade::PartlyChecked
    } else {
        Grade::Unverified
    }
}
