//! The `[guard]` table.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_plain::derive_display_from_serialize;
use toml::{Table, Value};

use crate::text;

/// What the guard does about a match. The order is from lax to strict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Off,
    Ask,
    Deny,
}

derive_display_from_serialize!(Decision);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    #[default]
    Default,
    /// Denies every recursive delete and every push.
    Strict,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guard {
    pub profile: Profile,
    /// The user's decision for a rule id, in place of the built-in one.
    pub rules: BTreeMap<String, Decision>,
    /// The project's decision for a rule id. Until it is accepted, it counts only where it is the stricter one.
    #[serde(skip)]
    pub floors: BTreeMap<String, Decision>,
    /// The profile that the project names, which the user's `rules` cannot relax.
    #[serde(skip)]
    pub floor_profile: Option<Profile>,
    /// The user has accepted the project's policy as it is now.
    #[serde(skip)]
    pub is_accepted: bool,
    /// More secret files, as globs.
    pub secret_paths: Vec<String>,
    pub custom: Vec<CustomRule>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CustomRule {
    pub id: String,
    pub program: String,
    /// Words or globs that must all be among the arguments.
    #[serde(default)]
    pub args: Vec<String>,
    pub decision: Decision,
    pub reason: Option<String>,
}

impl Guard {
    /// Adds what a project's file makes stricter, and nothing else.
    pub(super) fn tighten(&mut self, project: Self, names_profile: bool) {
        self.profile = self.profile.max(project.profile);
        self.floor_profile = names_profile.then_some(project.profile);
        self.floors = project.rules;
        self.secret_paths.extend(project.secret_paths);
        self.custom.extend(project.custom);
    }
}

/// Puts what a faulty `[guard]` table plainly means into the shape that it should have had.
pub(super) fn reshape(guard: &mut Table) {
    respell(guard, &["profile", "rules", "secret_paths", "custom"]);
    enlist(guard, "secret_paths");
    enlist(guard, "custom");
    if let Some(Value::Table(rules)) = guard.get_mut("rules") {
        *rules = std::mem::take(rules).into_iter().flat_map(undotted).collect();
    }
    let custom = guard.get_mut("custom").and_then(Value::as_array_mut).into_iter().flatten();
    custom.filter_map(Value::as_table_mut).for_each(reshape_custom);
}

/// A rule that still names its program stays in force, and asks if its decision is lost.
fn reshape_custom(rule: &mut Table) {
    const KEYS: [&str; 5] = ["id", "program", "args", "decision", "reason"];
    respell(rule, &KEYS);
    enlist(rule, "args");
    let is_texts = |value: &Value| value.as_array().is_some_and(|items| items.iter().all(Value::is_str));
    rule.retain(|key, value| match key {
        "args" => is_texts(value),
        "decision" => value.clone().try_into::<Decision>().is_ok(),
        _ => KEYS.contains(&key) && value.is_str(),
    });
    rule.entry("decision").or_insert("ask".into());
    if let Some(program) = rule.get("program").cloned() {
        rule.entry("id").or_insert(program);
    }
}

/// Gives a key that is a typo away from one of `known` that name, if nothing else has it.
fn respell(table: &mut Table, known: &[&str]) {
    let unknown: Vec<String> = table.keys().filter(|key| !known.contains(&key.as_str())).cloned().collect();
    for key in unknown {
        let meant = known.iter().copied().find(|meant| text::is_typo_of(&key, meant));
        if let Some((meant, value)) = meant.zip(table.remove(&key)) {
            table.entry(meant).or_insert(value);
        }
    }
}

/// Makes a lone value a list of one.
fn enlist(table: &mut Table, key: &str) {
    if let Some(value) = table.get_mut(key).filter(|value| !value.is_array()) {
        *value = Value::Array(vec![value.clone()]);
    }
}

/// Without its quotes, `git.push = "deny"` is a table named `git`.
fn undotted((family, value): (String, Value)) -> Vec<(String, Value)> {
    match value {
        Value::Table(rules) => rules.into_iter().map(|(name, value)| (format!("{family}.{name}"), value)).collect(),
        value => vec![(family, value)],
    }
}
