//! Puts a prompt or a tool call before the guard, and records what was stopped.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::event::{Event, Prompt, Tag};
use super::{Chat, FileAccess, Response, ToolCall, excerpt};
use crate::config::{Decision, Enforcement};
use crate::error::Result;
use crate::guard::{Action, Objection};
use crate::language::prompt;
use crate::{journal, text, weakening};

/// Enough to tell what was asked for. The rest of a long prompt is pasted material.
const PROMPT_READ: usize = 2000;
const HOW_TO_ALLOW: &str = "No question can be shown here, so it did not run. If it is needed, end your turn and ask the \
    user. When their next message says only \"go ahead\", the very same call is allowed.";

/// What is done about an objection. The guard never answers "allow".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Ruling {
    Warn,
    Ask,
    Deny,
}

impl Chat<'_> {
    pub(super) fn begin_turn(&self, text: &str, response: &mut Response) -> Result<()> {
        let request = prompt::classify(text);
        if let Some(block) = request.block {
            if self.ruling(Decision::Deny) == Ruling::Deny {
                response.refusal = Some((Ruling::Deny, block.to_string()));
                return self.note_ruling(Ruling::Deny, "prompt", text, None);
            }
            response.for_user.push("fable-ish would have blocked this prompt, but enforcement is \"warn\".".into());
        }
        response.for_agent = Some(request.briefing());
        let (start, goes_ahead) = (prompt::typed(&text::clip(text, PROMPT_READ)), request.goes_ahead);
        self.append(Event::Turn(Prompt {
            project: self.workspace.project().to_string_lossy().into(),
            mode: request.mode,
            work: request.work,
            waived: request.waives_checks,
            publishing: if goes_ahead && request.publishing.is_none() {
                self.last_offer()?
            } else {
                request.publishing
            },
            is_stash_request: prompt::is_stash_request(&start),
            goes_ahead,
            allows: weakening::Hollow::asked_in(&start),
            text: weakening::requests_in(&start),
        }))
    }

    pub(super) fn screen(&self, call: &ToolCall, response: &mut Response) -> Result<Option<Ruling>> {
        let Some(objection) = self.objection(call) else { return Ok(None) };
        let (mut ruling, mut reason, mut held) = (self.ruling(objection.decision), objection.to_string(), None);
        if ruling == Ruling::Ask && !call.can_ask {
            let paths: Vec<_> = call.accesses.iter().map(FileAccess::path).collect();
            let digest =
                journal::digest(format!("{:?}", (&objection.rule, &call.shell.cwd, &call.line, paths)).as_bytes());
            // With no ledger there is no go-ahead.
            if self.has_go_ahead(&digest).unwrap_or_default() {
                return Ok(None);
            }
            (ruling, reason, held) = (Ruling::Deny, format!("{reason} {HOW_TO_ALLOW}"), Some(digest));
        }
        match ruling {
            Ruling::Warn => {
                response.for_user.push(format!("{reason}\nIt was not stopped, since enforcement is \"warn\"."))
            }
            Ruling::Ask | Ruling::Deny => response.refusal = Some((ruling, reason)),
        }
        let subject = match call.accesses.first() {
            Some(access) => format!("{} {}", call.tool, access.path().display()),
            None => self.project_at(self.workspace.project()).outline(&call.reading),
        };
        self.note_ruling(ruling, &response.objection.insert(objection).rule, &subject, held)?;
        Ok(Some(ruling))
    }

    /// Whether the call was held back in the turn before this one, and this one's prompt says to go ahead.
    fn has_go_ahead(&self, digest: &str) -> Result<bool> {
        let is_prompt = |event: &Event| matches!(event, Event::Turn(_));
        let mut events = self.newest(&[Tag::Turn, Tag::Guarded])?.map(|record| record.event);
        let goes_ahead = matches!(events.find(is_prompt), Some(Event::Turn(Prompt { goes_ahead: true, .. })));
        let is_it = |event| matches!(event, Event::Guarded { held: Some(held), .. } if held == digest);
        Ok(goes_ahead && events.take_while(|event| !is_prompt(event)).any(is_it))
    }

    pub(super) fn screen_again(&self, call: &ToolCall, response: &mut Response) {
        let denied = self.objection(call).filter(|objection| self.ruling(objection.decision) == Ruling::Deny);
        response.refusal = denied.map(|objection| (Ruling::Deny, objection.to_string()));
    }

    fn objection(&self, call: &ToolCall) -> Option<Objection> {
        let on_files = call.accesses.iter().map(|access| match access {
            FileAccess::Read(path) => Action::Read(path),
            FileAccess::Search(path, glob) => Action::Search { path, glob: glob.as_deref() },
            FileAccess::Write(path) => Action::Write(path),
        });
        let has_line = !call.reading.commands.is_empty() || !call.reading.unread.is_empty();
        let actions = on_files.chain(has_line.then_some(Action::Run(&call.reading)));
        // With no ledger there is no consent, and the guard asks.
        let consent = || self.push_consent().unwrap_or_default();
        let objections =
            actions.filter_map(|action| self.workspace.objection(action, &call.shell, self.settings, &consent));
        objections.min_by_key(|objection| Reverse(objection.decision))
    }

    fn ruling(&self, decision: Decision) -> Ruling {
        match (self.settings.guard_enforcement, decision) {
            (Enforcement::Warn, _) | (_, Decision::Off) => Ruling::Warn,
            (Enforcement::Block, Decision::Ask) => Ruling::Ask,
            (Enforcement::Block, Decision::Deny) => Ruling::Deny,
        }
    }

    fn note_ruling(&self, ruling: Ruling, rule: &str, subject: &str, held: Option<String>) -> Result<()> {
        self.append(Event::Guarded { ruling, rule: rule.to_owned(), subject: excerpt(subject), held })
    }
}
