//! What happens when an agent wants to stop, and how the chat stands when a person asks.

use std::path::Path;

use super::Chat;
use super::event::Event;
use super::gather::{Answer, Earlier};
use super::turn::Turn;
use crate::config::Enforcement;
use crate::error::Result;
use crate::gate::facts::{Audience, Content, Facts, Run, Work};
use crate::gate::{self, Standing, Verdict};
use crate::language::message::{self, Message};
use crate::language::prompt;
use crate::tools::evidence::Ending;
use crate::{process, text};

/// An agent's last words, and what it leaves running.
#[derive(Clone, Copy, Debug)]
pub struct StopRequest<'a> {
    pub answer: &'a str,
    /// The ids of background tasks.
    pub running: &'a [String],
    /// The user asked for a plan, so talk of future work is the work.
    pub planning: bool,
    /// Where its shell is.
    pub folder: &'a Path,
}

impl StopRequest<'_> {
    fn waits_for(&self, tasks: &[String]) -> bool {
        tasks.iter().any(|task| self.running.contains(task))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Silence,
    /// For the user. The stop goes through.
    Receipt(String),
    /// For the agent. The turn goes on.
    SendBack(String),
}

impl Chat<'_> {
    pub fn stop(&self, parting: StopRequest) -> Result<Reply> {
        let turn = self.turn()?;
        if parting.waits_for(&turn.pending_checks) || parting.waits_for(&turn.subagents) {
            return Ok(Reply::Silence);
        }
        if let Some(cause) = &turn.blind {
            return self.give_up(cause);
        }
        if turn.baselines.is_empty() && turn.unwatched_writes == 0 && self.ledger.is_damaged_after("closed")? {
            return self.give_up("a part of its record is damaged");
        }
        let verdict = match self.judge(turn, parting) {
            Ok(verdict) => verdict,
            Err(error) => return self.give_up(&error.explained()),
        };
        if let Some(reply) = self.send_back(&verdict, None, parting)? {
            return Ok(reply);
        }
        let notable = Some(verdict).filter(|it| it.standing != Standing::Unchanged || !it.weakenings.is_empty());
        self.note_offer(parting.answer)?;
        if parting.running.is_empty() {
            self.clear_reports();
        }
        let reply = notable.as_ref().map_or(Reply::Silence, |verdict| Reply::Receipt(verdict.line()));
        self.close(notable).map(|()| reply)
    }

    /// A subagent answers for its claims alone. Its parent answers for the changes.
    pub fn stop_subagent(&self, agent: &str, parting: StopRequest) -> Result<Reply> {
        let message = Message { promise: None, ..message::read(parting.answer) };
        if message.claims.is_empty() {
            return Ok(Reply::Silence);
        }
        let turn = self.turn()?;
        if turn.blind.is_some() || parting.waits_for(&turn.pending_checks) {
            return Ok(Reply::Silence);
        }
        let facts = self.facts(&turn, message, parting.answer)?;
        let runs_only = |work: Work| Work {
            runs: work.runs,
            worktree: work.worktree,
            suggested: work.suggested,
            ..Work::default()
        };
        let audience = Audience::Chat { waived: false, sent_back: turn.send_backs(Some(agent)) };
        let works = facts.works.into_iter().map(runs_only).collect();
        let verdict = gate::judge(&Facts { audience, works, ..facts });
        Ok(self.send_back(&verdict, Some(agent), parting)?.unwrap_or(Reply::Silence))
    }

    /// The whole chat's changes and evidence, against the code as it is now.
    pub fn review(&self) -> Result<Verdict> {
        let (mut turn, verdicts) = (self.turn()?, self.earlier_verdicts()?);
        turn.checks.extend(self.earlier_checks()?);
        let changes = verdicts.iter().rev().flat_map(|verdict| verdict.changes.clone()).collect();
        let (earlier, message) = (Earlier { changes, ..Earlier::default() }, Message::default());
        let mut works = self.gather(&turn, &earlier, Answer { text: "", message: &message })?;
        // Old baselines are gone, so what was delta-zero then is given back as the failures to expect.
        let expected = verdicts.iter().flat_map(|verdict| &verdict.checks).filter(|row| row.delta_zero);
        let is_expected = |run: &&Run| expected.clone().any(|row| row.failing == run.evidence.failing());
        let as_before = |run: &Run| Run { content: Content::Baseline, current: false, ..run.clone() };
        for work in &mut works {
            work.runs = work.runs.iter().filter(is_expected).map(as_before).chain(work.runs.clone()).collect();
        }
        works[0].weakenings.extend(verdicts.iter().flat_map(|verdict| verdict.weakenings.clone()));

        let audience = Audience::Chat { waived: false, sent_back: 0 };
        let mut verdict = gate::judge(&Facts { audience, mode: turn.mode(), works, ..Facts::default() });
        if verdict.standing == Standing::Refused && turn.baselines.is_empty() {
            verdict.standing = Standing::Unverified;
            verdict.excuse =
                verdicts.first().filter(|last| last.unverified == verdict.unverified).and_then(|last| last.excuse);
        }
        Ok(verdict)
    }

    fn judge(&self, turn: Turn, parting: StopRequest) -> Result<Verdict> {
        // A check can end just as the agent does, before its notification. Its output is already there.
        for task in &turn.pending_checks {
            self.after_task(task, Ending::Unknown, None)?;
        }
        let was_recovered =
            turn.unwatched_writes > 0 && self.recover_baseline(turn.baseline(None).map(|(_, it)| it))?;
        let turn = if turn.pending_checks.is_empty() && !was_recovered { turn } else { self.turn()? };
        let mut message = message::read(parting.answer);
        if parting.planning || turn.prompts.first().is_some_and(|prompt| prompt.work == prompt::Work::Plan) {
            message.promise = None;
        }
        let waived = turn.prompts.iter().any(|prompt| prompt.waived);
        let audience = Audience::Chat { waived, sent_back: turn.send_backs(None) };
        Ok(gate::judge(&Facts { audience, ..self.facts(&turn, message, parting.answer)? }))
    }

    /// The facts of `turn`, but for its audience. One with no write and no claim needs no look at the project.
    fn facts(&self, turn: &Turn, message: Message, text: &str) -> Result<Facts> {
        let has_claims = !message.claims.is_empty();
        let works = match turn.baselines.is_empty() && !has_claims {
            true => Vec::new(),
            false => {
                let earlier = Earlier { checks: self.earlier_checks()?, ..Earlier::default() };
                self.gather(turn, &earlier, Answer { text, message: &message })?
            }
        };
        Ok(Facts {
            mode: turn.mode(),
            is_inquiry: turn.prompts.iter().all(|prompt| prompt.work == prompt::Work::Understand),
            checks_elsewhere: has_claims && self.was_checked_elsewhere()?,
            wrote: message.promise.is_some() && self.has_written()?,
            works,
            message,
            ..Facts::default()
        })
    }

    /// It is recorded before it is said: a send-back that cannot be counted could go on for ever.
    fn send_back(&self, verdict: &Verdict, agent: Option<&str>, parting: StopRequest) -> Result<Option<Reply>> {
        if verdict.standing != Standing::Refused || self.settings.enforcement == Enforcement::Warn {
            return Ok(None);
        }
        let reason = verdict.gaps.first().map(ToString::to_string).unwrap_or_default();
        let root = self.tree()?.root();
        let has_strayed = agent.is_none() && process::real_path(parting.folder) != root;
        let root = has_strayed.then(|| text::code(&root.to_string_lossy()));
        self.ledger.append(Event::SentBack { agent: agent.map(str::to_owned), reason })?;
        Ok(Some(Reply::SendBack(verdict.send_back(root.as_deref()))))
    }

    /// A fault lets the stop through, so the baseline must not outlive it. Silence would read as "nothing changed".
    fn give_up(&self, cause: &str) -> Result<Reply> {
        self.close(None)?;
        Ok(Reply::Receipt(format!("⚠ fable-ish: this turn was not checked: {}", text::line(cause, 400))))
    }

    /// Ends the turn, which drops its baseline.
    pub fn close(&self, verdict: Option<Verdict>) -> Result<()> {
        self.ledger.append(Event::Closed { verdict: verdict.map(Box::new) })
    }
}
