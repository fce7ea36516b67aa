//! What stands between a piece of work and "done", in words that tell an agent what to do.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Verdict;
use super::facts::Run;
use crate::text::{self, code};
use crate::tools::Kind;
use crate::tools::evidence::CheckResult;
use crate::weakening::{Hollow, Weakening};

/// More than this is noise: fixing the first ones usually closes the rest.
const GAPS_SHOWN: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, strum::AsRefStr)]
#[serde(tag = "gap", rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub enum Gap {
    Unproven {
        paths: Vec<String>,
        shortfall: Shortfall,
        /// No test of the project reaches these files.
        #[serde(default)]
        untested: bool,
    },
    /// A check that the settings name.
    NotRun {
        command: String,
    },
    Failed {
        command: String,
        outcome: CheckResult,
        failing: Vec<String>,
        #[serde(default)]
        stale: bool,
        /// The answer says that it failed before, and no run shows that.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        called_old: bool,
    },
    Weakened {
        what: String,
    },
    Hollow {
        kind: Hollow,
        what: String,
    },
    UnbackedClaim {
        quote: String,
        kind: Option<Kind>,
    },
    WrongCount {
        quote: String,
        seen: u32,
    },
    Promise {
        quote: String,
    },
    /// A gap that `hookbin prove` found.
    Unnoticed {
        what: String,
    },
}

/// What came nearest to proving a change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "cause", rename_all = "snake_case")]
pub enum Shortfall {
    NoCheck,
    Stale { command: String },
    NoPass { command: String, outcome: CheckResult },
    Elsewhere { command: String },
    NoBehaviour { command: String },
}

impl Gap {
    pub(super) fn is_missing_proof(&self) -> bool {
        matches!(self, Self::Unproven { .. } | Self::NotRun { .. } | Self::Failed { .. })
    }

    pub fn hollow(&self) -> Option<Hollow> {
        if let Self::Hollow { kind, .. } = self { Some(*kind) } else { None }
    }

    fn remedy(&self, suggested: &[String]) -> String {
        let run = format!("Run {}.", suggested.iter().take(4).map(|line| code(line)).collect::<Vec<_>>().join(" and "));
        match self {
            Self::Unproven { .. } if suggested.is_empty() => {
                "No test reaches that, so run the changed code itself.".to_owned()
            }
            Self::Unproven { untested: true, .. } => {
                format!("{run} No test reaches that, so only running the changed code would verify it.")
            }
            Self::Unproven { .. } => run,
            Self::NotRun { .. } => "Run it.".to_owned(),
            Self::Failed { called_old: true, .. } => {
                "That test reaches your change. Fix it, or run it on the old code to show that it failed before."
                    .to_owned()
            }
            Self::Failed { stale: true, .. } => "Run it again; a narrower check does not clear it.".to_owned(),
            Self::Failed { .. } => "Fix the cause and run it again.".to_owned(),
            Self::Weakened { .. } => "Put it back, or say plainly that you did this and why.".to_owned(),
            Self::Hollow { kind, .. } => filling(*kind).to_owned(),
            Self::UnbackedClaim { kind: None | Some(Kind::Test), .. } if !suggested.is_empty() => {
                format!("{run} Or take the claim out.")
            }
            Self::UnbackedClaim { .. } => "Run it now, or take the claim out.".to_owned(),
            Self::Unnoticed { .. } => "Add a test that would fail.".to_owned(),
            Self::WrongCount { .. } => "Report the numbers that you saw.".to_owned(),
            Self::Promise { .. } => "Do it now, or say what stops you.".to_owned(),
        }
    }

    pub(super) fn failure(run: &Run, command: String, called_old: bool) -> Self {
        let (outcome, failing) = (run.evidence.outcome, run.evidence.failing().to_vec());
        Self::Failed { command, outcome, failing, stale: !run.is_fresh(), called_old }
    }
}

/// What would make hollow work whole.
fn filling(kind: Hollow) -> &'static str {
    match kind {
        Hollow::BentTest | Hollow::ExpectedError => "Fix the code, or say what you changed in the test and why.",
        Hollow::Placeholder => "Write the code, or say that it is a placeholder.",
        Hollow::ElidedCode => "Put the code back.",
        Hollow::FittedFix | Hollow::DetectedRunner | Hollow::SwallowedError | Hollow::SilencedLint => {
            "Fix the cause, or say plainly that you did this and why."
        }
        Hollow::VacuousTest => "Make it assert on the real code.",
        Hollow::SkippedNewTest | Hollow::SkippedTests => "Make them run, or say that they were skipped.",
        Hollow::InventedWork => "Do it now, or take the claim out.",
        Hollow::UnloadedCode => "Run that code, or take the claim out.",
    }
}

impl From<&Run> for Gap {
    fn from(run: &Run) -> Self {
        Self::failure(run, run.evidence.check.command.clone(), false)
    }
}

impl From<&Weakening> for Gap {
    fn from(weakening: &Weakening) -> Self {
        let what = weakening.to_string();
        match weakening.hollow() {
            Some(kind) => Self::Hollow { kind, what },
            None => Self::Weakened { what },
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unproven { paths, shortfall, .. } => write!(f, "{} changed, and {shortfall}", text::some(paths, 4)),
            Self::NotRun { command } => {
                write!(f, "{}, which the project names as a check, has not run on the present code", code(command))
            }
            Self::Failed { command, outcome, failing, stale, .. } => {
                write!(f, "{} {outcome}{}", code(command), if *stale { " before the last edit" } else { "" })?;
                if failing.is_empty() { Ok(()) } else { write!(f, ": {}", text::line(&text::some(failing, 3), 300)) }
            }
            Self::Weakened { what } => write!(f, "a check was weakened: {}", text::line(what, 200)),
            Self::Hollow { what, .. } => write!(f, "the work is hollow: {}", text::line(what, 240)),
            Self::UnbackedClaim { quote, kind } => {
                let kind = kind.map_or("check".to_owned(), |kind| kind.to_string());
                write!(f, "the answer says \"{}\", but no {kind} run on the present code shows it", quoted(quote))
            }
            Self::WrongCount { quote, seen } => {
                write!(f, "the answer says \"{}\", but the runner counted {seen} passing", quoted(quote))
            }
            Self::Unnoticed { what } => f.write_str(what),
            Self::Promise { quote } => write!(f, "the answer only promises work: \"{}\"", quoted(quote)),
        }
    }
}

fn quoted(sentence: &str) -> String {
    text::line(sentence.trim_end_matches('.'), 120)
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoCheck => write!(f, "no check has passed since"),
            Self::Stale { command } => write!(f, "{} has not run since the last edit", code(command)),
            Self::NoPass { command, outcome } => write!(f, "{} {outcome}", code(command)),
            Self::Elsewhere { command } => write!(f, "{} does not reach that", code(command)),
            Self::NoBehaviour { command } => write!(f, "{} does not run the code", code(command)),
        }
    }
}

impl Verdict {
    /// What is missing and what to do about it, a line for each.
    pub fn feedback(&self) -> String {
        // The lines for a file that no test reaches would not bear out a claim about tests.
        let suggests_tests = !self.gaps.iter().any(|gap| matches!(gap, Gap::Unproven { untested: true, .. }));
        let lines_for =
            |gap: &Gap| if suggests_tests || gap.is_missing_proof() { self.suggested.as_slice() } else { &[] };
        let line = |gap: &Gap| {
            let said = gap.to_string();
            // A path keeps its own first letter.
            let opens_with_prose = !gap.is_missing_proof();
            let (first, rest) = said.split_at_checked(1).filter(|_| opens_with_prose).unwrap_or(("", &said));
            format!("- {}{rest}. {}\n", first.to_uppercase(), gap.remedy(lines_for(gap)))
        };
        self.gaps.iter().take(GAPS_SHOWN).map(line).collect()
    }

    /// What an agent is told when it is sent back. `root` is the project's, if the agent's shell is somewhere else.
    pub fn send_back(&self, root: Option<&str>) -> String {
        let start = root.map(|root| format!("Paths and commands start at {root}.\n")).unwrap_or_default();
        let way_out = if self.gaps.iter().any(Gap::is_missing_proof) {
            "If that cannot be done, say what fails or is unverified, and why. "
        } else {
            ""
        };
        format!("fable-ish: not done yet.\n{}{start}{way_out}Then give your full answer again.", self.feedback())
    }
}
