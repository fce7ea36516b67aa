//! All that `loop status` shows: one pass over the journal and one look at the default branch, with no fetch.

pub mod audit;
pub mod rollout;

use serde::Serialize;

use super::alert::notify;
use super::history::oversight::Pause;
use super::{
    BaseRules, Chore, ChoreState, Draft, GoalRecord, GoalStatus, History, LoopView, QueueEntry, QueueKind, Scheduler,
    Score, TickRecord, optional,
};
use crate::clock::{DAY, Time};
use crate::work::seat::total_usd;
use audit::SpendAudit;
use rollout::{Rollout, Setup};

/// The span of the cost per accepted chore.
pub const COST_DAYS: u32 = 30;

#[derive(Debug, Serialize)]
pub struct LoopStatus {
    pub paused: Option<Pause>,
    pub last_tick: Option<LastTick>,
    pub schedules: Vec<Scheduler>,
    pub waiting: Vec<QueueEntry>,
    pub alerts: Vec<QueueEntry>,
    pub skills: Vec<Score>,
    pub goals: Vec<GoalSummary>,
    #[serde(flatten)]
    pub spend: SpendAudit,
    /// `None` if the settings cannot be read.
    pub daily_budget_usd: Option<f64>,
    pub accepted: usize,
    pub cost_per_accepted_usd: Option<f64>,
    pub rollout: Rollout,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct LastTick {
    #[serde(flatten)]
    pub tick: TickRecord,
    pub age_secs: u64,
}

#[derive(Debug, Serialize)]
pub struct GoalSummary {
    pub name: String,
    /// `None` before its first check.
    pub status: Option<GoalStatus>,
    pub first_bad_commit: Option<String>,
}

impl LoopStatus {
    pub fn of(view: &LoopView) -> Self {
        let (history, committed, now) = (&view.history, view.committed.as_ref(), Time::now());
        let setup = committed.map(|it| it.setup(history)).unwrap_or_default();
        let bare = setup.is_bare.then(|| "no skill is committed on the default branch".to_owned());
        let warnings = view.warnings.iter().cloned().chain(bare).chain(notify::trouble(history)).collect();
        let (alerts, waiting) = history.queue().into_iter().partition(|entry| entry.kind == QueueKind::Alert);
        let (accepted, spent_usd) = yield_of(history, now);
        let last_tick = history.ticks.iter().rfind(|tick| !tick.dry_run).cloned();
        Self {
            paused: history.oversight.pause.clone(),
            last_tick: last_tick.map(|tick| LastTick { age_secs: now.since(tick.at).as_secs(), tick }),
            schedules: history.schedules.keys().copied().collect(),
            waiting,
            alerts,
            skills: view.scores(),
            goals: goals(history, committed),
            spend: SpendAudit::of(&history.spending, now.day()),
            daily_budget_usd: committed.map(|it| it.settings.daily_budget_usd),
            accepted,
            cost_per_accepted_usd: (accepted > 0).then(|| spent_usd / accepted as f64),
            rollout: Rollout::of(history, setup),
            warnings,
        }
    }
}

impl BaseRules {
    fn setup(&self, history: &History) -> Setup {
        let lost_skill = |Chore { run, order, .. }: &Chore| {
            run.is_some() && !self.skills.contains(&order.skill) && !optional::SKILLS.contains(&order.skill.as_str())
        };
        let lost_goal = |(name, GoalRecord { latest, last_pass, .. }): (&String, &GoalRecord)| {
            let ran_here = last_pass.as_ref().is_some_and(|(_, pass)| pass.commit.is_some());
            ran_here && (latest.status == GoalStatus::Retired || !self.goals.contains(name))
        };
        let has_removed = history.chores.values().any(lost_skill) || history.goals.0.iter().any(lost_goal);
        Setup { is_bare: self.skills.is_empty(), push: self.settings.push, has_removed }
    }
}

fn goals(history: &History, committed: Option<&BaseRules>) -> Vec<GoalSummary> {
    let row = |name: &String| {
        let latest = history.goals.0.get(name).map(|standing| &standing.latest);
        let first_bad_commit = latest.and_then(|check| check.first_bad_commit.clone());
        GoalSummary { name: name.clone(), status: latest.map(|check| check.status), first_bad_commit }
    };
    committed.map_or_else(|| history.goals.0.keys().map(row).collect(), |it| it.goals.iter().map(row).collect())
}

/// The chores accepted of late, and all that was spent meanwhile. Spend from before the first tick was imported.
fn yield_of(history: &History, now: Time) -> (usize, f64) {
    let first_tick = history.ticks.first().map(|tick| tick.at).unwrap_or_default();
    let is_recent = |at: Time| at >= first_tick && now.since(at) < DAY * COST_DAYS;
    let is_accepted = |chore: &&Chore| {
        matches!((chore.state, &chore.draft), (ChoreState::Approved, _) | (ChoreState::Shipped, Some(Draft::Labels(_))))
    };
    let accepted = history.chores.values().filter(is_accepted).filter(|chore| is_recent(chore.at)).count();
    let charges = history.spending.charges.iter().filter(|charge| is_recent(charge.at));
    (accepted, total_usd(charges))
}
