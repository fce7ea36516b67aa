//! The work since the last stop that went through, folded from the end of the ledger.
//!
//! A turn that the user interrupts has no such stop, so its prompt and its baseline carry into the next.

use std::cell::Cell;
use std::collections::HashSet;

use super::Chat;
use super::event::{Baseline, Checked, Event, Prompt, Proved, Started, Tag};
use crate::clock::Time;
use crate::error::Result;
use crate::gate::Verdict;
use crate::journal::Record;
use crate::language::prompt::Mode;
use crate::tools::Doubt;
use crate::weakening::Hollow;

/// How many prompts, and how many checks of earlier turns, are parsed, so that a long chat is as quick as a new one.
const MOST_PROMPTS: usize = 200;
pub const MOST_EARLIER: usize = 40;

#[derive(Debug, Default)]
pub struct Turn {
    /// Newest first.
    pub prompts: Vec<Prompt>,
    /// The prompt before those, if it led to no change: a go-ahead can answer a question about it.
    pub lead_in: Option<Prompt>,
    /// Newest first, each with the time that it was taken.
    pub baselines: Vec<(Time, Baseline)>,
    /// How many writes may have come before its first baseline.
    pub unwatched_writes: usize,
    pub blind: Option<String>,
    /// Newest first.
    pub checks: Vec<Checked>,
    pub proved: Option<Proved>,
    /// The agents sent back since the last prompt, once for each time. `None` is the main one.
    pub sent_back: Vec<Option<String>>,
    /// The kinds of hollow work that those were for.
    pub sent_back_for: Vec<Hollow>,
    /// Background checks started since the last prompt, and not heard of since. Newest first.
    pub open_tasks: Vec<OpenTask>,
    pub subagents: Vec<String>,
}

#[derive(Debug)]
pub struct OpenTask {
    pub id: String,
    pub file: Option<String>,
    /// Nobody waits for a run of the project itself, since a server never ends.
    pub is_awaited: bool,
}

impl Turn {
    pub fn awaited_checks(&self) -> impl Iterator<Item = &String> {
        self.open_tasks.iter().filter(|task| task.is_awaited).map(|task| &task.id)
    }

    pub fn mode(&self) -> Mode {
        self.prompts.iter().map(|prompt| prompt.mode).max().unwrap_or_default()
    }

    /// Calls can overlap, and then each takes a baseline. The first was before any write.
    pub fn baseline(&self, worktree: Option<&str>) -> Option<&(Time, Baseline)> {
        self.baselines.iter().rfind(|(_, baseline)| baseline.worktree.as_deref() == worktree)
    }

    pub fn send_backs(&self, agent: Option<&str>) -> usize {
        self.sent_back.iter().filter(|sent| sent.as_deref() == agent).count()
    }

    fn note_send_back(&mut self, agent: Option<String>, hollow: Vec<Hollow>) {
        self.sent_back.push(agent);
        self.sent_back_for.extend(hollow);
    }

    /// The kinds of hollow work that were asked for, or that have had their one send-back.
    pub fn tolerated(&self) -> Vec<Hollow> {
        let asked = self.prompts.iter().chain(&self.lead_in).flat_map(|prompt| &prompt.allows);
        let waived = self.prompts.iter().any(|prompt| prompt.waived).then_some(Hollow::SkippedTests);
        asked.chain(&self.sent_back_for).copied().chain(waived).collect()
    }

    /// Takes what still counts from before the last stop. A notification can wake the agent after it, with no new prompt.
    fn look_back(&mut self, events: impl Iterator<Item = Event>, changed_nothing: bool) {
        let is_same_prompt = self.prompts.is_empty();
        for event in events.take_while(|_| is_same_prompt || changed_nothing) {
            match event {
                Event::Turn(prompt) if is_same_prompt => return self.prompts.push(prompt),
                Event::Turn(prompt) => return self.lead_in = Some(prompt),
                Event::SentBack { agent, hollow, .. } if is_same_prompt => self.note_send_back(agent, hollow),
                _ => {}
            }
        }
    }
}

impl Chat<'_> {
    pub(super) fn turn(&self) -> Result<Turn> {
        let (mut prompts, writes) = (0..MOST_PROMPTS, Cell::new(0));
        let wanted = |tag| match tag {
            Tag::Turn => prompts.next().is_some(),
            Tag::Edited | Tag::Ran => {
                writes.update(|count| count + 1);
                false
            }
            _ => !matches!(tag, Tag::Started | Tag::Guarded | Tag::Inherited | Tag::Commits),
        };
        let (mut turn, mut known, mut recovered) = (Turn::default(), HashSet::new(), None);
        let mut records = self.workspace.newest(Box::new(wanted))?;
        while let Some(Record { at, event }) = records.next() {
            turn.unwatched_writes += writes.take();
            let is_latest = turn.prompts.is_empty();
            match event {
                Event::Closed { verdict } => {
                    turn.look_back(records.map(|record| record.event), verdict.is_none());
                    writes.take();
                    break;
                }
                Event::Turn(prompt) => turn.prompts.push(prompt),
                Event::Baseline(baseline) => {
                    turn.unwatched_writes = 0;
                    turn.baselines.push((at, baseline));
                }
                Event::Recovered(baseline) => recovered = Some((at, baseline)),
                Event::Blind { cause } => turn.blind = Some(cause),
                Event::Checked(checked) => turn.checks.push(checked),
                Event::Proved(proved) => _ = turn.proved.get_or_insert(proved),
                Event::SentBack { agent, hollow, .. } if is_latest => turn.note_send_back(agent, hollow),
                Event::Settled { task } => _ = known.insert(task),
                Event::Backgrounded { task: id, output: file, started } if is_latest && known.insert(id.clone()) => {
                    let is_awaited =
                        !started.checks.iter().all(|it| it.check.is_tryout() || it.doubt == Some(Doubt::Unnamed));
                    turn.open_tasks.push(OpenTask { id, file, is_awaited });
                }
                Event::Delegated { task } if is_latest => turn.subagents.push(task),
                _ => {}
            }
        }
        turn.unwatched_writes += writes.take();
        turn.baselines.extend(recovered);
        self.forget_formatted(&mut turn.checks)?;
        Ok(turn)
    }

    /// Running a formatter answers the complaints of its check, so nobody runs that check again.
    fn forget_formatted(&self, checks: &mut Vec<Checked>) -> Result<()> {
        let is_complaint = |it: &Checked| it.evidence.faults_layout();
        if !checks.iter().any(is_complaint) {
            return Ok(());
        }
        let events = self.newest(&[Tag::Ran, Tag::Started, Tag::Checked])?.map(|record| record.event);
        let formats = |event: &Event| {
            matches!(event, Event::Ran { formats: true, .. } | Event::Started(Started { formats: true, .. }))
        };
        let since = events.take_while(|event| !formats(event)).filter(|event| matches!(event, Event::Checked(_)));
        let older = checks.split_off(since.take(checks.len()).count());
        checks.extend(older.into_iter().filter(|checked| !is_complaint(checked)));
        Ok(())
    }

    /// The checks of earlier turns, newest first.
    pub(super) fn earlier_checks(&self) -> Result<Vec<Checked>> {
        let mut is_earlier = false;
        let wanted = |tag| {
            is_earlier |= tag == Tag::Closed;
            is_earlier && tag == Tag::Checked
        };
        let own = self.workspace.newest(Box::new(wanted))?.filter_map(|record| record.event.into_checked());
        let mut checks: Vec<Checked> = own.take(MOST_EARLIER).collect();
        if checks.len() < MOST_EARLIER {
            checks.extend(self.newest(&[Tag::Inherited])?.filter_map(|record| record.event.into_checked()));
        }
        Ok(checks)
    }

    /// The verdicts of earlier turns that changed code, newest first.
    pub(super) fn earlier_verdicts(&self) -> Result<Vec<Verdict>> {
        let verdicts = self.newest(&[Tag::Closed])?.filter_map(|record| match record.event {
            Event::Closed { verdict } => Some(*verdict?),
            _ => None,
        });
        Ok(verdicts.collect())
    }
}
