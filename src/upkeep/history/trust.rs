//! Trust: how each skill's last runs went, and the tier that this earns.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_plain::derive_display_from_serialize;

use crate::upkeep::Id;

/// Only this many runs count, so that old successes cannot hide new failures.
pub const WINDOW: usize = 20;

/// Each tier above the lowest, with the runs and the percentage of passes that it takes.
pub const BARS: [(Tier, usize, usize); 2] = [(Tier::Auto, 20, 95), (Tier::Watch, 10, 90)];

/// Every tier may work. The tier only decides shipping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    Queue,
    Watch,
    Auto,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Score {
    pub skill: String,
    pub runs: usize,
    pub passes: usize,
    pub tier: Tier,
}

/// Each skill's runs, oldest first.
#[derive(Debug, Default)]
pub struct Trust(BTreeMap<String, Vec<TrustMark>>);

#[derive(Debug)]
struct TrustMark {
    /// `None` for a run that was imported.
    chore: Option<Id>,
    passed: bool,
}

impl Trust {
    pub fn score(&self, skill: &str) -> Score {
        let marks = self.0.get(skill).into_iter().flatten().rev().take(WINDOW);
        let (runs, passes) = marks.fold((0, 0), |(runs, passes), mark| (runs + 1, passes + usize::from(mark.passed)));
        let earned = BARS.iter().find(|&&(_, least, percent)| runs >= least && passes * 100 >= runs * percent);
        Score { skill: skill.to_owned(), runs, passes, tier: earned.map_or(Tier::Queue, |&(tier, ..)| tier) }
    }

    /// The skills that have run.
    pub fn skills(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(super) fn count(&mut self, skill: &str, chore: Id, passed: bool) {
        self.0.entry(skill.to_owned()).or_default().push(TrustMark { chore: Some(chore), passed });
    }

    /// Puts an imported record before the skill's own runs. One longer than the window keeps its rate, rounded down so
    /// that it gains no tier. The order of its runs is unknown, so the failures are spread evenly.
    pub(super) fn inherit(&mut self, skill: &str, runs: u64, passes: u64) {
        let kept = u128::from(runs).min(WINDOW as u128);
        let passes = (u128::from(passes.min(runs)) * kept).checked_div(runs.into()).unwrap_or(0);
        let passed_by = |run: u128| (run * passes + kept / 2) / kept;
        let marks = self.0.entry(skill.to_owned()).or_default();
        marks.retain(|mark| mark.chore.is_some());
        marks.splice(..0, (0..kept).map(|run| TrustMark { chore: None, passed: passed_by(run + 1) > passed_by(run) }));
    }

    /// Turns a chore's pass into a failure.
    pub(super) fn revoke(&mut self, skill: &str, chore: Id) {
        if let Some(mark) = self.0.get_mut(skill).into_iter().flatten().rfind(|mark| mark.chore == Some(chore)) {
            mark.passed = false;
        }
    }
}

derive_display_from_serialize!(Tier);

#[cfg(test)]
mod tests {
    use super::*;

    /// The score after streaks of (length, passed).
    fn after(streaks: &[(usize, bool)]) -> (usize, usize, Tier) {
        let mut trust = Trust::default();
        for &(length, passed) in streaks {
            (0..length).for_each(|_| trust.count("tidy", Id(1), passed));
        }
        let Score { runs, passes, tier, .. } = trust.score("tidy");
        (runs, passes, tier)
    }

    #[test]
    fn each_tier_starts_exactly_at_its_bar() {
        assert_eq!(after(&[]), (0, 0, Tier::Queue));
        assert_eq!(after(&[(9, true)]), (9, 9, Tier::Queue));
        assert_eq!(after(&[(9, true), (1, false)]), (10, 9, Tier::Watch));
        assert_eq!(after(&[(9, true), (2, false)]), (11, 9, Tier::Queue));
        assert_eq!(after(&[(19, true)]), (19, 19, Tier::Watch));
        assert_eq!(after(&[(19, true), (1, false)]), (20, 19, Tier::Auto));
    }

    #[test]
    fn only_the_last_twenty_runs_count() {
        assert_eq!(after(&[(200, true), (2, false)]), (20, 18, Tier::Watch));
        assert_eq!(after(&[(50, false), (20, true)]), (20, 20, Tier::Auto));
    }
}
