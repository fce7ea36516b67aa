//! A work order: one small chore, for one skill.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::journal::digest;
use crate::redact::redact;
use crate::text;

const LONGEST_KEY: usize = 120;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Order {
    pub skill: String,
    /// Names the thing to be done, so that it is recognised when it comes up again.
    pub item: String,
    pub spec: String,
    pub done_when: Vec<String>,
}

impl Order {
    /// Takes a model's words: they are redacted, and the item is spelled one way.
    pub fn new(skill: &str, item: &str, spec: &str, done_when: &[String]) -> Self {
        let clean = |text: &str| redact(text.trim()).into_owned();
        let item = match key(&clean(item)) {
            key if key.is_empty() => digest(spec.as_bytes()),
            key => key,
        };
        let done_when = done_when.iter().map(|line| clean(line)).filter(|line| !line.is_empty()).collect();
        Self { skill: text::line(&clean(skill), LONGEST_KEY), item, spec: clean(spec), done_when }
    }

    /// The spec's opening, for tables and a commit's subject.
    pub fn title(&self) -> String {
        let line = self.spec.lines().next().unwrap_or(&self.item);
        text::line(line.split(". ").next().unwrap_or(line).trim_end_matches('.'), 68)
    }
}

/// Lower-case words joined by dashes: `Issue #12` and `issue_12` are one item.
pub fn key(text: &str) -> String {
    let text = text.to_lowercase();
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").chars().take(LONGEST_KEY).collect()
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Skill: {}\nItem: {}\n\n{}", self.skill, self.item, self.spec)?;
        if !self.done_when.is_empty() {
            writeln!(f, "\nDone when:")?;
        }
        self.done_when.iter().try_for_each(|line| writeln!(f, "- {line}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_is_spelled_one_way() {
        for item in ["Issue #12", " issue_12\n", "../ISSUE--12.."] {
            assert_eq!(Order::new("tidy", item, "", &[]).item, "issue-12");
        }
        assert_eq!(key("로그인 오류"), "로그인-오류");
    }

    #[test]
    fn orders_with_no_item_are_told_apart_by_their_spec() {
        assert_ne!(Order::new("tidy", "", "a", &[]).item, Order::new("tidy", "?", "b", &[]).item);
    }

    #[test]
    fn the_title_is_the_first_sentence() {
        assert_eq!(Order::new("tidy", "x", "Tidy calc.py. Then more.\nAnd more.", &[]).title(), "Tidy calc.py");
        assert_eq!(Order::new("tidy", "x", " ", &[]).title(), "x");
    }
}
