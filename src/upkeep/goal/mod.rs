//! Standing goals: things that were fixed stay fixed. This only detects; the fix goes through a tick.

pub mod add;
mod bisect;
pub mod file;
mod probe;

use serde::Serialize;

use super::alert::{self, Kind};
use super::event::Event;
use super::history::History;
use super::history::goals::{Check, Standing, Status};
use super::shift::LoopSession;
use super::shift::workshop::Workshop;
use super::site::LoopRepo;
use crate::error::Result;
use crate::text;
use crate::work::workbench::watch::Watcher;
use crate::work::worktree::short;
use bisect::Search;
use file::{Goal, Predicate};
use probe::{Probe, Reading};

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub name: String,
    pub status: Status,
    pub first_bad_commit: Option<String>,
    /// How it failed.
    pub reason: Option<String>,
}

/// Runs every goal that is committed on the base.
pub fn check_all(site: &LoopRepo, watcher: &dyn Watcher) -> Result<Vec<Row>> {
    let (goals, history) = (file::committed(&site.store, &site.base.commit)?, site.log.history()?);
    warn_of_what_is_not_seen(site, watcher)?;
    for (name, standing) in &history.goals.0 {
        let is_watched = goals.iter().any(|goal| goal.name == *name && !goal.retired);
        if !is_watched && standing.latest.status != Status::Retired {
            let commit = Some(site.base.commit.clone());
            site.log.record(Event::GoalChecked(Check { commit, ..Check::bare(name, Status::Retired) }))?;
        }
    }
    let probe = Probe { site, workshop: &Workshop::unattended(site, watcher)?, watcher };
    goals.iter().map(|goal| check(probe, goal, history.goals.0.get(&goal.name))).collect()
}

/// A line for each violated goal, for a tick's seats. One that was last run on another commit is run again first,
/// so that nobody is paid to fix what is fixed.
pub fn signals(shift: &LoopSession, history: &History) -> Result<Vec<String>> {
    let LoopSession { site, workshop, watcher, .. } = shift;
    if history.goals.in_status(Status::Violated).next().is_none() {
        return Ok(Vec::new());
    }
    let mut lines = Vec::new();
    for goal in file::committed(&site.store, &site.base.commit)?.iter().filter(|goal| !goal.retired) {
        let known = history.goals.0.get(&goal.name).filter(|known| known.latest.status == Status::Violated);
        let (Some(known), Ok(predicate)) = (known, &goal.predicate) else { continue };
        let (status, first_bad) = if known.latest.commit.as_ref() == Some(&site.base.commit) {
            (Status::Violated, known.latest.first_bad_commit.clone())
        } else {
            let row = check(Probe { site, workshop, watcher: *watcher }, goal, Some(known))?;
            (row.status, row.first_bad_commit)
        };
        if status == Status::Violated {
            let Predicate { line, folder, .. } = predicate;
            lines.push(format!("{}. This must exit 0 in `{folder}`: {line}", violation(goal, first_bad.as_deref())));
        }
    }
    Ok(lines)
}

fn check(probe: Probe, goal: &Goal, known: Option<&Standing>) -> Result<Row> {
    let (site, name) = (probe.site, goal.name.clone());
    if goal.retired {
        return Ok(Row { name, status: Status::Retired, first_bad_commit: None, reason: None });
    }
    let (reason, first_bad_commit) = match &goal.predicate {
        // A goal that cannot be read protects nothing, and must not pass for one that holds.
        Err(flaw) => (Some(flaw.clone()), None),
        Ok(predicate) => match probe.read("goal", &name, predicate, &site.base.commit)? {
            Reading::Holds => (None, None),
            Reading::Fails(why) => (Some(why), blame(Search { probe, name: &name, predicate }, goal, known)?),
        },
    };
    if let Some(why) = reason.as_ref().filter(|_| same_violation(goal, known).is_none()) {
        alert::raise(site, Kind::Goal, &format!("{} ({why})", violation(goal, first_bad_commit.as_deref())))?;
    }
    let status = if reason.is_some() { Status::Violated } else { Status::Satisfied };
    site.log.record(Event::GoalChecked(Check {
        commit: Some(site.base.commit.clone()),
        predicate: goal.digest(),
        first_bad_commit: first_bad_commit.clone(),
        ..Check::bare(&name, status)
    }))?;
    Ok(Row { name, status, first_bad_commit, reason })
}

/// The last run, if it found this very predicate violated.
fn same_violation<'a>(goal: &Goal, known: Option<&'a Standing>) -> Option<&'a Check> {
    let latest = &known?.latest;
    (latest.status == Status::Violated && latest.commit.is_some() && latest.predicate == goal.digest())
        .then_some(latest)
}

fn blame(search: Search, goal: &Goal, known: Option<&Standing>) -> Result<Option<String>> {
    let LoopRepo { store, base, .. } = search.probe.site;
    if let Some(remembered) = same_violation(goal, known).and_then(|check| check.first_bad_commit.as_ref())
        && store.is_ancestor(remembered, &base.commit)?
    {
        return Ok(Some(remembered.clone()));
    }
    let last_pass = known.and_then(|known| known.last_pass.as_ref()?.1.commit.as_ref());
    last_pass.map_or(Ok(None), |good| search.first_bad(good, &base.commit))
}

fn violation(goal: &Goal, first_bad: Option<&str>) -> String {
    let since = first_bad.map(|commit| format!(" since commit {}", short(commit))).unwrap_or_default();
    let wish = goal.on_violation.as_ref().map(|wish| format!("; on violation: {}", text::line(wish, 200)));
    format!("the goal {} is violated{since}{}", goal.name, wish.unwrap_or_default())
}

fn warn_of_what_is_not_seen(site: &LoopRepo, watcher: &dyn Watcher) -> Result<()> {
    let (git, base) = (site.store.git(), site.base_name());
    if let Some(why) = &site.base.fetch_failure {
        watcher.warn(&format!("{base} may be out of date: {why}"));
    }
    let edited = git.text(&["diff", "--no-ext-diff", "--name-only", "-z", &site.base.commit, "--", file::FOLDER])?;
    let new = git.text(&["ls-files", "--others", "-z", "--", file::FOLDER])?;
    let paths: Vec<&str> = edited.split('\0').chain(new.split('\0')).filter(|it| file::name_of(it).is_some()).collect();
    if !paths.is_empty() {
        watcher.warn(&format!(
            "only what is committed on {base} runs, and this checkout differs in {}",
            text::some(&paths, 5)
        ));
    }
    Ok(())
}
