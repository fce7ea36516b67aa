//! `hookbin loop status`: a heading on the left of each part, and what needs a person first.

use std::fmt;

use crate::cli::style;
use crate::clock::Time;
use crate::text;
use crate::upkeep::history::trust::WINDOW;
use crate::upkeep::status::COST_DAYS;
use crate::upkeep::{
    DaySpend, GoalStatus, GoalSummary, LastTick, LoopStatus, QueueEntry, QueueKind, RolloutBar, Score, TickOutcome,
    TickRecord,
};

/// A longer list ends with a count of the rest, so that the whole stays one screen.
const MOST_ROWS: usize = 5;
const TEXT_WIDTH: usize = 64;
const CHART_WIDTH: usize = 20;

impl fmt::Display for LoopStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let resume = || style::dim("`hookbin loop resume` starts it again.");
        let paused = self.paused.iter().flat_map(|it| [style::caution(text::line(&it.reason, TEXT_WIDTH)), resume()]);
        let warnings = self.warnings.iter().map(|warning| style::caution(text::line(warning, 300)));
        let parts = [
            ("Paused", paused.collect()),
            ("Warning", warnings.collect()),
            ("Last tick", last_tick(self.last_tick.as_ref())),
            ("Alerts", entries(&self.alerts)),
            ("Waiting", if self.waiting.is_empty() { vec![style::dim("nothing")] } else { entries(&self.waiting) }),
            ("Trust", trust(&self.skills)),
            ("Goals", goals(&self.goals)),
            ("Spend", spend(self)),
            ("Rollout", rollout(self)),
        ];
        let part = |(heading, lines): (&str, Vec<String>)| {
            let body = lines.join(&format!("\n{:11}", ""));
            (!lines.is_empty()).then(|| format!("{}{body}\n", style::strong(format!("{heading:11}"))))
        };
        f.write_str(&parts.into_iter().filter_map(part).collect::<Vec<_>>().join("\n"))
    }
}

fn last_tick(tick: Option<&LastTick>) -> Vec<String> {
    let Some(LastTick { age_secs, tick: TickRecord { scheduled, outcome, reason, .. } }) = tick else {
        return vec![style::dim("none yet")];
    };
    let outcome = outcome.map_or_else(|| style::caution("still running, or it died"), TickOutcome::painted);
    let when = style::dim(format!("{}, {}", ago(*age_secs), if *scheduled { "scheduled" } else { "by hand" }));
    [format!("{outcome}  {when}"), text::line(reason, TEXT_WIDTH)].into_iter().filter(|it| !it.is_empty()).collect()
}

fn ago(secs: u64) -> String {
    let unit = [(24 * 60 * 60, "day"), (60 * 60, "hour"), (60, "minute")].into_iter().find(|&(span, _)| secs >= span);
    unit.map_or("just now".to_owned(), |(span, name)| format!("{} ago", text::count((secs / span) as usize, name)))
}

fn entries(entries: &[QueueEntry]) -> Vec<String> {
    let row = |entry: &QueueEntry| {
        let alert = entry.why.as_ref().filter(|_| entry.kind == QueueKind::Alert);
        let kind = alert.map_or_else(|| entry.kind.painted(), style::bad);
        [entry.id.to_string(), kind, text::line(&entry.summary, TEXT_WIDTH - 14)]
    };
    shortened(entries.iter().rev().map(row), "queue")
}

fn trust(skills: &[Score]) -> Vec<String> {
    let row = |&Score { ref skill, runs, passes, tier }: &Score| {
        let marks = [style::good("█".repeat(passes)), style::bad("▒".repeat(runs - passes))].concat();
        let chart = marks + &style::dim("·".repeat(WINDOW - runs));
        [text::line(skill, 28), chart, format!("{passes:>2}/{runs}"), tier.painted()]
    };
    let mut skills: Vec<&Score> = skills.iter().collect();
    skills.sort_by_key(|score| std::cmp::Reverse(score.runs));
    shortened(skills.into_iter().map(row), "trust")
}

fn goals(goals: &[GoalSummary]) -> Vec<String> {
    let count = |status: Option<GoalStatus>| {
        let found = goals.iter().filter(|goal| goal.status == status).count();
        (found > 0).then(|| format!("{found} {}", status.map_or("unchecked".to_owned(), |it| it.to_string())))
    };
    let kinds = [Some(GoalStatus::Satisfied), Some(GoalStatus::Violated), Some(GoalStatus::Retired), None];
    let counts = kinds.into_iter().filter_map(count).collect::<Vec<_>>().join(", ");
    let row = |GoalSummary { name, first_bad_commit, .. }: &GoalSummary| {
        let since = first_bad_commit.as_ref().map(|commit| style::dim(format!("since {commit:.10}")));
        [format!("{} {}", style::bad("✗"), text::line(name, 40)), since.unwrap_or_default()]
    };
    let violated = shortened(goals.iter().filter(|goal| goal.status == Some(GoalStatus::Violated)).map(row), "goals");
    [if goals.is_empty() { style::dim("none") } else { counts }].into_iter().chain(violated).collect()
}

/// A full bar is the day's budget, or the dearest day if that is more.
fn spend(LoopStatus { spend, daily_budget_usd, accepted, cost_per_accepted_usd, .. }: &LoopStatus) -> Vec<String> {
    let full = spend.days.iter().map(|day| day.usd).chain(*daily_budget_usd).fold(f64::EPSILON, f64::max);
    let row = |DaySpend { day, usd, seats }: &DaySpend| {
        let bar = "█".repeat(((usd / full * CHART_WIDTH as f64).ceil() as usize).min(CHART_WIDTH));
        let rest = style::dim("·".repeat(CHART_WIDTH - bar.chars().count()));
        let bar = if daily_budget_usd.is_some_and(|budget| *usd >= budget) { style::caution(bar) } else { bar };
        let about = if seats.iter().any(|seat| seat.usage.estimated) { "~" } else { "" };
        let name = Time::parse(day).map(|time| time.day().short().to_string()).unwrap_or_default();
        [style::dim(name), bar + &rest, format!("{about}${usd:.2}")]
    };
    let budget = daily_budget_usd.map(|usd| format!(" of ${usd:.2}")).unwrap_or_default();
    let total = format!("${:.2}{budget} today, ${:.2} in seven days", spend.today_usd, spend.week_usd);
    let each = cost_per_accepted_usd.map_or_else(
        || style::dim(format!("no chore accepted in {COST_DAYS} days")),
        |usd| format!("${usd:.2} per accepted chore {}", style::dim(format!("({accepted} in {COST_DAYS} days)"))),
    );
    let chart = if spend.week_usd > 0.0 { style::aligned(spend.days.iter().map(row)) } else { Vec::new() };
    [total].into_iter().chain(chart).chain([each]).collect()
}

fn rollout(LoopStatus { rollout, .. }: &LoopStatus) -> Vec<String> {
    let row = |&RolloutBar { level, done, needed, met, measure }: &RolloutBar| {
        let name = match (met, level == rollout.level) {
            (true, _) => format!("{} {level}", style::good("✓")),
            (false, true) => style::strong(format!("▸ {level}")),
            (false, false) => style::dim(format!("  {level}")),
        };
        [name, format!("{done}/{needed}"), style::dim(measure)]
    };
    let advice = rollout.advice.split_inclusive(". ").map(|sentence| sentence.trim_end().to_owned());
    style::aligned(rollout.levels.iter().map(row)).into_iter().chain(advice).collect()
}

/// The first rows, and the command that lists the rest.
fn shortened<const N: usize>(mut rows: impl Iterator<Item = [String; N]>, command: &str) -> Vec<String> {
    let mut lines = style::aligned(rows.by_ref().take(MOST_ROWS));
    let rest = Some(rows.count()).filter(|&rest| rest > 0);
    lines.extend(rest.map(|rest| style::dim(format!("and {rest} more: hookbin loop {command}"))));
    lines
}
