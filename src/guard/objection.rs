//! The message that a stopped call gets.

use std::fmt;

use super::policy::{SetBy, Stance};
use super::rule::Rule;
use crate::config::{CustomRule, Decision};
use crate::redact::redact;
use crate::text;

const SUBJECT_CHARS: usize = 100;
const REASON_CHARS: usize = 400;

/// Why a call is stopped. Its `Display` is the whole message: harm, safer way, rule, how to change it.
#[derive(Clone, Debug)]
pub struct Objection {
    pub decision: Decision,
    pub rule: String,
    /// The command or the path, cut short and redacted.
    pub subject: String,
    advice: String,
    source: SetBy,
}

impl Objection {
    pub(super) fn built_in(rule: &Rule, stance: Stance, subject: impl fmt::Display) -> Self {
        Self::new(rule.id, stance, subject, format!("{} {}", rule.harm, rule.safer))
    }

    pub(super) fn custom(rule: &CustomRule, stance: Stance, subject: impl fmt::Display) -> Self {
        let reason = rule.reason.as_deref().unwrap_or("A custom rule covers this command.");
        Self::new(&rule.id, stance, subject, text::line(reason, REASON_CHARS))
    }

    fn new(id: &str, Stance { decision, source }: Stance, subject: impl fmt::Display, advice: String) -> Self {
        let subject = redact(&text::line(&subject.to_string(), SUBJECT_CHARS)).into_owned();
        Self { decision, rule: id.to_owned(), subject, advice, source }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, subject, advice, .. } = self;
        let (verb, laxer) = match self.decision {
            Decision::Deny => ("blocked", "ask"),
            Decision::Ask | Decision::Off => ("needs the user's approval for", "off"),
        };
        write!(f, "fable-ish {verb} `{subject}`. {advice} ")?;
        match self.source {
            SetBy::User => write!(
                f,
                "The user can change this rule with {rule:?} = {laxer:?} under [guard.rules] in hookbin's config.toml."
            ),
            SetBy::Project => {
                write!(
                    f,
                    "The project's hookbin.toml sets the rule {rule:?} under [guard]; the user can change it there."
                )
            }
        }
    }
}
