//! What the host is told. An empty answer prints nothing.

use serde_json::{Map, Value, json};

use crate::redact::redact;
use crate::session::Ruling;

#[derive(Debug)]
pub struct Answer {
    event: &'static str,
    fields: Map<String, Value>,
    specific: Map<String, Value>,
    notices: Vec<String>,
}

impl Answer {
    pub fn new(event: &'static str) -> Self {
        Self { event, fields: Map::new(), specific: Map::new(), notices: Vec::new() }
    }

    /// Reaches the user, and never continues a turn.
    pub fn tell_user(&mut self, notice: String) {
        self.notices.push(redact(&notice).into_owned());
    }

    /// Reaches the model. At a stop it keeps the turn going, without being shown as a hook's error.
    pub fn tell_agent(&mut self, context: &str) {
        self.specific.insert("additionalContext".into(), context.into());
    }

    pub fn block_prompt(&mut self, reason: &str) {
        self.fields.extend([("decision".into(), "block".into()), ("reason".into(), reason.into())]);
    }

    pub fn rule_on_tool(&mut self, ruling: Ruling, reason: &str) {
        if ruling == Ruling::Warn {
            return self.tell_user(format!("{reason}\nIt was not stopped, since enforcement is \"warn\"."));
        }
        self.specific.insert("permissionDecision".into(), ruling.to_string().into());
        self.specific.insert("permissionDecisionReason".into(), redact(reason).into());
    }

    pub fn deny_permission(&mut self, reason: &str) {
        self.specific.insert("decision".into(), json!({ "behavior": "deny", "message": redact(reason) }));
    }

    /// A call that could not be judged is the user's to allow.
    pub fn give_up(&mut self, cause: &str) {
        let reason = format!("⚠ fable-ish: {cause}.");
        if matches!(self.event, "PreToolUse" | "PreSkillShellCommand") {
            self.rule_on_tool(Ruling::Ask, &reason)
        } else {
            self.tell_user(reason)
        }
    }

    pub fn event(&self) -> &'static str {
        self.event
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let Self { event, mut fields, mut specific, notices } = self;
        if !specific.is_empty() {
            specific.insert("hookEventName".into(), event.into());
            fields.insert("hookSpecificOutput".into(), specific.into());
        }
        if !notices.is_empty() {
            fields.insert("systemMessage".into(), notices.join("\n").into());
        }
        if fields.is_empty() { Vec::new() } else { format!("{}\n", Value::from(fields)).into_bytes() }
    }
}
