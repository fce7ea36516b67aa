//! One run of the loop in a repository: where its commands run, and what its model calls are booked to.

use std::time::Duration;

use once_cell::unsync::OnceCell;

use super::chore::draft;
use super::{AlertKind, Instructions, LoopEvent, LoopRepo, TickEnding, alert, import, prompt};
use crate::clock::Time;
use crate::config::Seat;
use crate::error::{Error, Result};
use crate::journal::Lock;
use crate::process::{self, Child, ProcessMark};
use crate::tools::Project;
use crate::tools::evidence::{CheckResult, Evidence};
use crate::work::seat::{self, Period, SeatCall, SeatFailure};
use crate::work::worktree::Worktree;
use crate::work::{Fault, SeatCaller, Watcher, Workbench, checks, workbench};

/// What the commands of the last session carried.
const MARK_NOTE: &str = "loop.mark";

pub struct LoopSession<'a> {
    pub repo: &'a LoopRepo,
    pub watcher: &'a dyn Watcher,
    pub bench: Workbench<'a>,
    pub caller: SeatCaller<'a, LoopEvent>,
    checks: OnceCell<Vec<String>>,
    baseline: OnceCell<Vec<Evidence>>,
}

impl<'a> LoopSession<'a> {
    /// A session that only runs commands, beside whoever holds the lock. It has no budget.
    pub fn unpaid(repo: &'a LoopRepo, watcher: &'a dyn Watcher) -> Result<Self> {
        let bench = Workbench::new(&repo.settings, workbench::sandbox(&repo.settings, watcher)?, watcher);
        let caller = SeatCaller::new(&repo.log.journal, 0.0, Period::Today, watcher);
        Ok(Self { repo, watcher, bench, caller, checks: OnceCell::new(), baseline: OnceCell::new() })
    }

    /// [`Self::unpaid`], when nobody may be there to read why there is no sandbox.
    pub fn unattended(repo: &'a LoopRepo, watcher: &'a dyn Watcher) -> Result<Self> {
        Self::unpaid(repo, watcher).or_else(|error| match error {
            Error::Cannot { .. } => alert::raise(repo, AlertKind::Sandbox, &error.explained()).and(Err(error)),
            _ => Err(error),
        })
    }

    /// A session with the day's budget, which first cleans up after one that died. The lock is [`LoopLog::try_lock`]'s.
    pub fn begin(repo: &'a LoopRepo, _lock: &'a Lock, watcher: &'a dyn Watcher) -> Result<Self> {
        let caller = SeatCaller::new(&repo.log.journal, repo.settings.upkeep.daily_budget_usd, Period::Today, watcher);
        let session = Self { caller, ..Self::unattended(repo, watcher)? };

        repo.log.note(MARK_NOTE).inspect(ProcessMark::kill_all);
        repo.log.write_note(MARK_NOTE, &session.bench.mark)?;
        session.caller.recover()?;
        repo.store.remove_leftovers()?;
        draft::finish_interrupted(repo, watcher)?;
        Ok(session)
    }

    /// Those that the settings name, or else the old scripts' gate, or else those found on the base. Never empty.
    pub fn checks(&self) -> Result<&[String]> {
        Ok(self.checks.get_or_try_init(|| find_checks(self.repo))?)
    }

    /// What the checks show on the base, so that a base that was already red is not the skill's fault.
    pub fn baseline(&self) -> Result<&[Evidence]> {
        Ok(self.baseline.get_or_try_init(|| self.learn_baseline())?)
    }

    fn learn_baseline(&self) -> Result<Vec<Evidence>> {
        let (LoopRepo { log, store, base, settings, .. }, checks) = (self.repo, self.checks()?);
        let conditions = (&base.commit, checks, &settings.upkeep.setup, &settings.upkeep.copy, &self.bench.sandbox);
        let learn = || checks::baseline(self.bench.run_at("base", store, &base.commit, checks)?);
        // Red that names no test may be this machine's passing trouble, so it is looked at afresh.
        log.cached("baseline.json", conditions, learn, |evidence| {
            evidence.iter().all(|seen| seen.outcome == CheckResult::Passed || !seen.failing().is_empty())
        })
    }

    /// A fresh copy of `commit`, in which the checks can run.
    pub fn prepare(&self, label: &str, commit: &str) -> Result<Worktree> {
        self.bench.prepare(&self.repo.store, label, commit)
    }

    /// Starts `script` in `copy`. It is the user's `line` with our own around it, and has that line's network.
    pub fn start(&self, copy: &Worktree, script: &str, line: &str, limit: Duration) -> Result<Child> {
        let mut command = self.bench.command(copy.workplace(), script, self.bench.sandbox.network_for(line))?;
        Child::start(command.env("REPO", copy.path()), limit)
    }

    /// Fails if no model may be called now: the budget is spent, a usage limit holds, or there is no `claude`.
    pub fn may_spend(&self) -> Result<(), Fault> {
        self.caller.budget.left()?;
        if let Some(until) = self.repo.log.history()?.limited_until.filter(|&until| Time::now() < until) {
            return Err(SeatFailure::UsageLimit { resets: Some(until) }.into());
        }
        Ok(seat::program().map(drop)?)
    }

    /// A call to the seat that has these instructions.
    pub fn call(&self, instructions: Instructions, prompt: String) -> SeatCall {
        let seat = Seat { name: instructions.name.to_owned(), ..self.repo.settings.seats.seat(instructions.role) };
        SeatCall::new(seat, prompt::standing(&self.repo.rulebook, instructions), prompt)
    }

    /// How the session ends on a fault. That raises its alert, and a usage limit is remembered.
    pub fn give_up(&self, fault: Fault) -> TickEnding {
        process::acknowledge_interrupt();
        let raise = |kind, text: &str| alert::raise(self.repo, kind, text);
        let recorded = match fault.failure {
            SeatFailure::UsageLimit { resets: Some(until) } => self.repo.log.record(LoopEvent::UsageLimited { until }),
            SeatFailure::Swapped { .. } => raise(AlertKind::Rerouted, &fault.to_string()),
            SeatFailure::Refused { .. } => raise(AlertKind::Refused, &fault.to_string()),
            SeatFailure::OverCap { .. } => raise(AlertKind::Budget, &fault.to_string()),
            SeatFailure::BudgetSpent { limit_usd, .. } => {
                raise(AlertKind::Budget, &format!("a day's ${limit_usd:.2} was spent"))
            }
            SeatFailure::NotLoggedIn { .. } => raise(AlertKind::Login, "Claude Code is not logged in"),
            _ => Ok(()),
        };
        recorded.unwrap_or_else(|error| self.watcher.warn(&error.explained()));
        fault.into()
    }
}

fn find_checks(repo @ LoopRepo { settings, store, base, .. }: &LoopRepo) -> Result<Vec<String>> {
    let mut checks: Vec<String> = settings.verify.checks.iter().filter(|it| !it.trim().is_empty()).cloned().collect();
    if checks.is_empty() && store.read(&base.commit, import::GATE)?.is_some() {
        checks.push(import::gate_command());
    }
    if checks.is_empty() {
        checks = Project::plain(store.create("detect", &base.commit)?.path()).checks();
    }
    if checks.is_empty() {
        return Err(Error::cannot(
            format!("no check was found on {}, so no work could be verified", repo.base_name()),
            "Name one in hookbin.toml (`[verify]`, then `checks = [\"make test\"]`) and commit it.",
        ));
    }
    Ok(checks)
}
