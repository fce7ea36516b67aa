//! The four levels of handing work over, each with its bar measured from the journal. It only advises.

use serde::Serialize;
use serde_plain::derive_display_from_serialize;

use crate::upkeep::history::trust::WINDOW;
use crate::upkeep::{History, Tier};

const AGREED_IN_A_ROW: usize = 3;
const SEASONED_SKILLS: usize = 2;
const UNATTENDED_DAYS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RolloutLevel {
    Report,
    Draft,
    Ship,
    Grow,
}

#[derive(Debug, Serialize)]
pub struct Rollout {
    /// The first level whose bar is not met, or the last.
    pub level: RolloutLevel,
    pub levels: [RolloutBar; 4],
    pub advice: &'static str,
}

#[derive(Debug, Serialize)]
pub struct RolloutBar {
    pub level: RolloutLevel,
    pub done: usize,
    pub needed: usize,
    pub met: bool,
    /// What is counted.
    pub measure: &'static str,
}

/// What the rollout takes from the default branch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    /// Whether it has no skill.
    pub is_bare: bool,
    pub push: bool,
    /// Whether a skill or a goal that once ran has been deleted or retired.
    pub has_removed: bool,
}

impl Rollout {
    pub fn of(history: &History, setup: Setup) -> Self {
        let (trust, oversight) = (&history.trust, &history.oversight);
        let seasoned = trust.skills().filter(|skill| trust.score(skill).runs >= WINDOW).count();
        let grown = usize::from(oversight.has_signed_a_proposal) + usize::from(setup.has_removed);
        let (agreed, unattended) =
            (oversight.agreed.towards(AGREED_IN_A_ROW), oversight.unattended.towards(UNATTENDED_DAYS));
        let levels = [
            (RolloutLevel::Report, agreed, AGREED_IN_A_ROW, "approvals in a row"),
            (RolloutLevel::Draft, seasoned, SEASONED_SKILLS, "skills with 20 runs"),
            (RolloutLevel::Ship, unattended, UNATTENDED_DAYS, "days shipping with no intervention"),
            (RolloutLevel::Grow, grown, 2, "a proposal signed, something removed"),
        ];
        let levels = levels.map(|(level, done, needed, measure)| RolloutBar {
            level,
            done: done.min(needed),
            needed,
            met: done >= needed,
            measure,
        });
        let level = levels.iter().find(|bar| !bar.met).map_or(RolloutLevel::Grow, |bar| bar.level);
        Self { level, levels, advice: advice(level, history, setup) }
    }
}

fn advice(level: RolloutLevel, history: &History, setup: Setup) -> &'static str {
    let is_scheduled = !history.schedules.is_empty() || history.oversight.awaited_since.is_some();
    let has_auto = history.trust.skills().any(|skill| history.trust.score(skill).tier == Tier::Auto);
    match level {
        _ if setup.is_bare => "Run `hookbin loop init`, and commit what it writes.",
        RolloutLevel::Report => "Run `hookbin loop tick` by hand, and approve or reject what it brings.",
        RolloutLevel::Draft if !is_scheduled => "It routes as you would. `hookbin loop schedule` makes it a habit.",
        RolloutLevel::Draft => "Review the drafts as they come. Each one adds to its skill's record.",
        RolloutLevel::Ship if !has_auto => "No skill is at auto. Read the failures, and sharpen the skills.",
        RolloutLevel::Ship if !setup.push => {
            "A skill is at auto. `push = true` under [loop] lets it open pull requests."
        }
        RolloutLevel::Ship => "Review its pull requests. A rejection, an alert or a pause starts the week again.",
        RolloutLevel::Grow => "Act on `hookbin loop retro`. Remove a skill or goal that is of no more use.",
    }
}

derive_display_from_serialize!(RolloutLevel);
