//! Standing goals: things that were fixed stay fixed. This only detects; the fix goes through a tick.

pub mod add;
mod bisect;
pub mod file;
mod predicate;

use serde::Serialize;

use super::{AlertKind, GoalCheck, GoalRecord, GoalStatus, History, LoopEvent, LoopRepo, LoopSession, alert};
use crate::error::Result;
use crate::text;
use crate::work::Watcher;
use crate::work::worktree::short;
use bisect::Bisection;
use file::Goal;
use predicate::Predicate;

#[derive(Clone, Debug, Serialize)]
pub struct GoalRow {
    pub name: String,
    pub status: GoalStatus,
    pub first_bad_commit: Option<String>,
    /// How it failed.
    pub reason: Option<String>,
}

/// Runs every goal that is committed on the base.
pub fn check_all(repo: &LoopRepo, watcher: &dyn Watcher) -> Result<Vec<GoalRow>> {
    let (goals, history) = (file::committed(&repo.store, &repo.base.commit)?, repo.log.history()?);
    warn_of_what_is_not_seen(repo, watcher)?;
    for (name, standing) in &history.goals.0 {
        let is_watched = goals.iter().any(|goal| goal.name == *name && !goal.retired);
        if !is_watched && standing.latest.status != GoalStatus::Retired {
            let commit = Some(repo.base.commit.clone());
            repo.log
                .record(LoopEvent::GoalChecked(GoalCheck { commit, ..GoalCheck::bare(name, GoalStatus::Retired) }))?;
        }
    }
    let session = LoopSession::unattended(repo, watcher)?;
    goals.iter().map(|goal| check(&session, goal, history.goals.0.get(&goal.name))).collect()
}

/// A line for each violated goal, for a tick's seats. One that was last run on another commit is run again first,
/// so that nobody is paid to fix what is fixed.
pub fn signals(session: &LoopSession, history: &History) -> Result<Vec<String>> {
    let repo = session.repo;
    if history.goals.in_status(GoalStatus::Violated).next().is_none() {
        return Ok(Vec::new());
    }
    let mut lines = Vec::new();
    for goal in file::committed(&repo.store, &repo.base.commit)?.iter().filter(|goal| !goal.retired) {
        let known = history.goals.0.get(&goal.name).filter(|known| known.latest.status == GoalStatus::Violated);
        let (Some(known), Ok(predicate)) = (known, &goal.predicate) else { continue };
        let (status, first_bad) = if known.latest.commit.as_ref() == Some(&repo.base.commit) {
            (GoalStatus::Violated, known.latest.first_bad_commit.clone())
        } else {
            let row = check(session, goal, Some(known))?;
            (row.status, row.first_bad_commit)
        };
        if status == GoalStatus::Violated {
            let Predicate { line, folder, .. } = predicate;
            lines.push(format!("{}. This must exit 0 in `{folder}`: {line}", violation(goal, first_bad.as_deref())));
        }
    }
    Ok(lines)
}

fn check(session: &LoopSession, goal: &Goal, known: Option<&GoalRecord>) -> Result<GoalRow> {
    let (repo, name) = (session.repo, goal.name.clone());
    if goal.retired {
        return Ok(GoalRow { name, status: GoalStatus::Retired, first_bad_commit: None, reason: None });
    }
    let (reason, first_bad_commit) = match &goal.predicate {
        // A goal that cannot be read protects nothing, and must not pass for one that holds.
        Err(flaw) => (Some(flaw.clone()), None),
        Ok(predicate) => match predicate.failure(session, "goal", &name, &repo.base.commit)? {
            None => (None, None),
            why => (why, blame(Bisection { session, name: &name, predicate }, goal, known)?),
        },
    };
    if let Some(why) = reason.as_ref().filter(|_| same_violation(goal, known).is_none()) {
        alert::raise(repo, AlertKind::Goal, &format!("{} ({why})", violation(goal, first_bad_commit.as_deref())))?;
    }
    let status = if reason.is_some() { GoalStatus::Violated } else { GoalStatus::Satisfied };
    repo.log.record(LoopEvent::GoalChecked(GoalCheck {
        commit: Some(repo.base.commit.clone()),
        predicate: goal.digest(),
        first_bad_commit: first_bad_commit.clone(),
        ..GoalCheck::bare(&name, status)
    }))?;
    Ok(GoalRow { name, status, first_bad_commit, reason })
}

/// The last run, if it found this very predicate violated.
fn same_violation<'a>(goal: &Goal, known: Option<&'a GoalRecord>) -> Option<&'a GoalCheck> {
    let latest = &known?.latest;
    (latest.status == GoalStatus::Violated && latest.commit.is_some() && latest.predicate == goal.digest())
        .then_some(latest)
}

fn blame(search: Bisection, goal: &Goal, known: Option<&GoalRecord>) -> Result<Option<String>> {
    let LoopRepo { store, base, .. } = search.session.repo;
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

fn warn_of_what_is_not_seen(repo: &LoopRepo, watcher: &dyn Watcher) -> Result<()> {
    let (git, base) = (repo.store.git(), repo.base_name());
    repo.warn_if_out_of_date(watcher);
    let edited = git.text(&["diff", "--no-ext-diff", "--name-only", "-z", &repo.base.commit, "--", file::FOLDER])?;
    let new = git.text(&["ls-files", "--others", "-z", "--", file::FOLDER])?;
    let paths: Vec<&str> = edited.split('\0').chain(new.split('\0')).filter(|it| file::name_of(it).is_some()).collect();
    if !paths.is_empty() {
        let paths = text::some(&paths, 5);
        watcher.warn(&format!("only what is committed on {base} runs, and this checkout differs in {paths}"));
    }
    Ok(())
}
