//! `hookbin loop trust`.

use std::fmt;

use serde::Serialize;

use crate::cli::style;
use crate::error::Result;
use crate::text;
use crate::upkeep::history::trust::{BARS, WINDOW};
use crate::upkeep::{LoopView, Score, Tier};

#[derive(Debug, Serialize)]
pub struct Scores {
    pub skills: Vec<Score>,
}

pub fn run(view: &LoopView) -> Result<Scores> {
    Ok(Scores { skills: view.scores() })
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.skills.is_empty() {
            return writeln!(f, "No skill is committed yet. `hookbin loop init` writes four.");
        }
        let heading = ["SKILL", "RUNS", "PASSES", "TIER"].map(style::dim);
        style::table(f, [heading].into_iter().chain(self.skills.iter().map(row)))?;
        let bars = BARS.map(|(tier, runs, percent)| format!("{tier} takes {runs} runs and {percent}%")).join(", ");
        writeln!(f, "\n{}", style::dim(format!("Of the last {WINDOW} runs: {bars}.")))
    }
}

fn row(Score { skill, runs, passes, tier }: &Score) -> [String; 4] {
    [text::line(skill, 60), runs.to_string(), passes.to_string(), tier.painted()]
}

impl Tier {
    pub(super) fn painted(self) -> String {
        match self {
            Self::Auto => style::good(self),
            Self::Watch => style::caution(self),
            Self::Queue => self.to_string(),
        }
    }
}
