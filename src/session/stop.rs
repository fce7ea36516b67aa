//! What happens when an agent wants to stop, and how the chat stands when a person asks.

use std::path::Path;

use super::event::{Event, Prompt, Tag};
use super::gather::Earlier;
use super::turn::Turn;
use super::{Chat, Response, StopRequest, TaskOutput};
use crate::config::Enforcement;
use crate::error::Result;
use crate::gate::facts::{Audience, Conversation, Facts};
use crate::gate::{self, Gap, Standing, Verdict};
use crate::language::message::{self, Deed, Message};
use crate::language::prompt::WorkKind;
use crate::text;
use crate::tools::evidence::Ending;

/// How many bytes are read at each end of a final message.
const ANSWER_READ: usize = 128 << 10;

impl StopRequest {
    fn waits_for<'a>(&self, tasks: impl IntoIterator<Item = &'a String>) -> bool {
        tasks.into_iter().any(|task| self.running.contains(task))
    }
}

impl Chat<'_> {
    pub(super) fn stop(&self, request: &StopRequest, response: &mut Response) -> Result<()> {
        let turn = self.turn()?;
        if request.waits_for(turn.awaited_checks()) || request.waits_for(&turn.subagents) {
            return Ok(());
        }
        if let Some(cause) = &turn.blind {
            return self.give_up(cause, response);
        }
        if turn.baselines.is_empty() && turn.unwatched_writes == 0 && self.workspace.is_damaged()? {
            return self.give_up("a part of its record is damaged", response);
        }
        let answer = text::ends(&request.answer, ANSWER_READ);
        let verdict = match self.judge_turn(turn, &answer, request) {
            Ok(verdict) => verdict,
            Err(error) => return self.give_up(&error.explained(), response),
        };
        response.send_back = self.send_back(&verdict, request)?;
        if response.send_back.is_none() {
            self.note_offer(&answer)?;
            self.workspace.shell_reports().filter(|_| request.running.is_empty()).inspect(|shell| shell.clear());
            let notable = Some(&verdict).filter(|it| it.standing != Standing::Unchanged || !it.weakenings.is_empty());
            self.close(notable.cloned())?;
            response.for_user.extend(notable.map(Verdict::line));
        }
        response.verdict = Some(verdict);
        Ok(())
    }

    pub(super) fn stop_subagent(&self, agent: &str, request: &StopRequest, response: &mut Response) -> Result<()> {
        let answer = text::ends(&request.answer, ANSWER_READ);
        let message = Message { promise: None, reports: Vec::new(), ..message::read(&answer) };
        if message.claims.is_empty() {
            return Ok(());
        }
        let turn = self.settle(self.turn()?, request)?;
        if turn.blind.is_none() && !request.waits_for(turn.awaited_checks()) {
            let audience = Audience::Subagent { sent_back: turn.send_backs(Some(agent)) };
            response.send_back = self.send_back(&self.judge(&turn, audience, &answer, message)?, request)?;
        }
        Ok(())
    }

    /// The whole chat's changes and evidence, against the code as it is now.
    pub fn review(&self) -> Result<Verdict> {
        let (mut turn, earlier) = (self.turn()?, Earlier { verdicts: self.earlier_verdicts()?, checks: Vec::new() });
        turn.checks.extend(self.earlier_checks()?);
        let audience = match turn.baselines.is_empty() {
            true => Audience::Reader { last: earlier.verdicts.first().cloned().map(Box::new) },
            false => Audience::Agent { waived: false, sent_back: 0 },
        };
        let conversation = self.conversation(&turn, "", Message::default())?;
        Ok(gate::judge(&self.gather(&turn, &earlier, audience, conversation)?))
    }

    /// Enters the ends of calls that were never told, and returns the turn with them.
    fn settle(&self, turn: Turn, request: &StopRequest) -> Result<Turn> {
        let mut ends = Vec::new();
        for task in turn.open_tasks.iter().rev() {
            ends.extend(match request.look_up.zip(task.file.as_ref()) {
                Some((find, file)) => {
                    find(Path::new(file), &task.id).map(|(end, text)| (task, end, TaskOutput::Text(text)))
                }
                // A check can end just as the agent does, before its notification. Its output is already there.
                None => (task.is_awaited && request.agent.is_none()).then_some((
                    task,
                    Ending::Unknown,
                    TaskOutput::File(None),
                )),
            });
        }
        for (task, ending, output) in &ends {
            self.after_task(&task.id, *ending, output, &mut Response::default())?;
        }
        if ends.is_empty() { Ok(turn) } else { self.turn() }
    }

    fn judge_turn(&self, turn: Turn, answer: &str, request: &StopRequest) -> Result<Verdict> {
        let turn = self.settle(turn, request)?;
        let was_recovered =
            turn.unwatched_writes > 0 && self.recover_baseline(turn.baseline(None).map(|(_, it)| it))?;
        let turn = if was_recovered { self.turn()? } else { turn };
        let mut message = message::read(answer);
        if request.planning || turn.prompts.first().is_some_and(|prompt| prompt.work == WorkKind::Plan) {
            message.promise = None;
        }
        // An answer to a question may retell work that this chat has no record of.
        let asks_for_work =
            |prompt: &Prompt| !matches!(prompt.work, WorkKind::Understand | WorkKind::Plan | WorkKind::Analyze);
        if request.planning || !turn.prompts.iter().any(asks_for_work) {
            message.reports.retain(|report| report.deed == Deed::Trial);
        }
        let waived = turn.prompts.iter().any(|prompt| prompt.waived);
        self.judge(&turn, Audience::Agent { waived, sent_back: turn.send_backs(None) }, answer, message)
    }

    /// A turn with no write and no claim needs no look at the project.
    fn judge(&self, turn: &Turn, audience: Audience, answer: &str, message: Message) -> Result<Verdict> {
        let conversation = self.conversation(turn, answer, message)?;
        if turn.baselines.is_empty()
            && conversation.message.claims.is_empty()
            && conversation.message.reports.is_empty()
        {
            return Ok(gate::judge(&Facts::new(audience, conversation)));
        }
        let earlier = Earlier { checks: self.earlier_checks()?, verdicts: Vec::new() };
        Ok(gate::judge(&self.gather(turn, &earlier, audience, conversation)?))
    }

    fn conversation(&self, turn: &Turn, answer: &str, message: Message) -> Result<Conversation> {
        let only_asks_for = |work| turn.prompts.iter().all(|prompt| prompt.work == work);
        Ok(Conversation {
            mode: turn.mode(),
            requests: turn.prompts.iter().chain(&turn.lead_in).map(|prompt| prompt.text.clone()).collect(),
            is_inquiry: only_asks_for(WorkKind::Understand),
            is_aside: matches!(&turn.prompts[..], [last, _, ..] if last.work == WorkKind::Understand && !last.goes_ahead)
                && matches!(self.last(&[Tag::Edited, Tag::Ran, Tag::Turn])?, Some(Event::Turn(_))),
            is_building: only_asks_for(WorkKind::Build),
            tolerated: turn.tolerated(),
            answer: answer.to_owned(),
            ran_unseen: message.reports.iter().any(|report| report.deed == Deed::Trial)
                && matches!(self.last(&[Tag::Edited, Tag::Ran])?, Some(Event::Ran { .. })),
            checks_elsewhere: !message.claims.is_empty()
                && matches!(self.last(&[Tag::Edited, Tag::CheckedElsewhere])?, Some(Event::CheckedElsewhere {})),
            wrote: message.promise.is_some()
                && matches!(self.last(&[Tag::Edited, Tag::Turn, Tag::SentBack])?, Some(Event::Edited { .. })),
            message,
        })
    }

    /// It is recorded before it is said: a send-back that cannot be counted could go on for ever.
    fn send_back(&self, verdict: &Verdict, request: &StopRequest) -> Result<Option<String>> {
        if verdict.standing != Standing::Refused || self.settings.enforcement == Enforcement::Warn {
            return Ok(None);
        }
        let reason = verdict.gaps.first().map(ToString::to_string).unwrap_or_default();
        let root = self.tree()?.root();
        let has_strayed = request.agent.is_none() && self.workspace.files().real_path(&request.folder) != root;
        let root = has_strayed.then(|| text::code(&root.to_string_lossy()));
        let gap = verdict.gaps.first().map(|gap| gap.as_ref().to_owned());
        let hollow = verdict.gaps.iter().filter_map(Gap::hollow).collect();
        self.append(Event::SentBack { agent: request.agent.clone(), reason, gap, hollow })?;
        Ok(Some(verdict.send_back(root.as_deref())))
    }

    /// A fault lets the stop through, so the baseline must not outlive it. Silence would read as "nothing changed".
    fn give_up(&self, cause: &str, response: &mut Response) -> Result<()> {
        self.close(None)?;
        response.for_user.push(format!("⚠ fable-ish: this turn was not checked: {}", text::line(cause, 400)));
        Ok(())
    }

    /// Ends the turn, which drops its baseline.
    pub fn close(&self, verdict: Option<Verdict>) -> Result<()> {
        self.append(Event::Closed { verdict: verdict.map(Box::new) })
    }
}
