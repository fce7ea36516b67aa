//! The `[loop]` table.

use std::env;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::text;

const BUDGET_VARIABLES: [&str; 2] = ["LOOP_DAILY_BUDGET_USD", "DAILY_BUDGET_USD"];
const PUSH_VARIABLE: &str = "LOOP_PUSH";

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Loop {
    pub daily_budget_usd: f64,
    /// Whether a skill at `auto` may open pull requests.
    pub push: bool,
    /// With this many of the loop's pull requests open, drafts wait.
    pub max_open_prs: usize,
    /// Whether a third seat picks a side when the verifier fails one item twice.
    pub third_reviewer: bool,
    pub sandbox: Sandboxing,
    /// Folders that commands in the sandbox may write to, besides the usual tools' caches.
    pub caches: Vec<String>,
    /// A shell line that readies a fresh copy for the checks.
    pub setup: Option<String>,
    /// Ignored folders to copy from the checkout into a fresh copy.
    pub copy: Vec<String>,
    /// Globs of the paths whose changes wait for a person. They replace the built-in ones.
    pub supervised: Option<Vec<String>>,
    /// A diff of more lines waits for a person. It replaces the built-in limit.
    pub max_lines: Option<usize>,
    /// The label by which a collaborator vouches for someone else's issue.
    pub trusted_label: String,
    /// A shell line that is given each alert on stdin.
    pub notify: Option<String>,
    pub notify_timeout_secs: u64,
    /// This many errors in a row pause the loop. With 0, none do.
    pub pause_after_errors: usize,
    /// A predicate's time limit, where its goal names none.
    pub goal_timeout_secs: u64,
    /// Whether three cheap seats vote on waking the conductor, in place of one.
    pub quorum: bool,
    pub state: StateHome,
    /// How long the lock on a remote state outlives a run that has gone silent.
    pub lock_expiry_secs: u64,
}

/// Whether project commands run in the system's sandbox.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sandboxing {
    /// Use it if it is there, and warn if not.
    #[default]
    Auto,
    Required,
    Off,
}

/// Where the loop's journal, drafts and lock are kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StateHome {
    #[default]
    Local,
    /// On refs of the git remote, for every clone to share.
    Remote,
}

impl Default for Loop {
    fn default() -> Self {
        Self {
            daily_budget_usd: 5.0,
            push: false,
            max_open_prs: 3,
            third_reviewer: false,
            sandbox: Sandboxing::default(),
            caches: Vec::new(),
            setup: None,
            copy: Vec::new(),
            supervised: None,
            max_lines: None,
            trusted_label: "loop-ok".to_owned(),
            notify: None,
            notify_timeout_secs: 15,
            pause_after_errors: 3,
            goal_timeout_secs: 60,
            quorum: false,
            state: StateHome::Local,
            lock_expiry_secs: 900,
        }
    }
}

impl Loop {
    /// These settings under the environment's.
    pub fn with_environment(self) -> Result<Self> {
        self.with_variables(|name| env::var(name).ok())
    }

    fn with_variables(mut self, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let set =
            |name: &'static str| Some((name, variable(name)?.trim().to_lowercase())).filter(|it| !it.1.is_empty());
        let wrong =
            |name: &str, value: &str, hint: &str| Error::cannot(format!("{name} is {}", text::code(value)), hint);
        let mut source = "`daily_budget_usd`";
        if let Some((name, value)) = BUDGET_VARIABLES.into_iter().find_map(set) {
            let amount = value.trim_start_matches('$').parse();
            (source, self.daily_budget_usd) =
                (name, amount.map_err(|_| wrong(name, &value, "Give dollars, such as 5."))?);
        }
        if !(0.0..f64::INFINITY).contains(&self.daily_budget_usd) {
            return Err(wrong(source, &self.daily_budget_usd.to_string(), "Give dollars, such as 5."));
        }
        if let Some((name, value)) = set(PUSH_VARIABLE) {
            self.push = match value.as_str() {
                "1" | "true" | "yes" | "on" => true,
                "0" | "false" | "no" | "off" => false,
                _ => return Err(wrong(name, &value, "Set it to 1 or 0.")),
            };
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn given(table: &str, variables: &[(&str, &str)]) -> Result<(f64, bool), String> {
        let variable = |name: &str| variables.iter().find(|(set, _)| *set == name).map(|(_, value)| value.to_string());
        let settings = toml::from_str::<Loop>(table).unwrap().with_variables(variable);
        settings.map(|it| (it.daily_budget_usd, it.push)).map_err(|error| error.to_string())
    }

    #[test]
    fn a_variable_beats_the_table() {
        assert_eq!(given("daily_budget_usd = 2\npush = true", &[("LOOP_PUSH", " ")]), Ok((2.0, true)));
        assert_eq!(given("push = true", &[("LOOP_PUSH", "0"), ("DAILY_BUDGET_USD", "$1.50")]), Ok((1.5, false)));
        assert_eq!(given("", &[("LOOP_DAILY_BUDGET_USD", "0"), ("DAILY_BUDGET_USD", "9")]), Ok((0.0, false)));
    }

    #[test]
    fn a_budget_must_be_an_amount() {
        assert_eq!(given("", &[("DAILY_BUDGET_USD", "five")]), Err("DAILY_BUDGET_USD is `five`".into()));
        assert_eq!(given("daily_budget_usd = nan", &[]), Err("`daily_budget_usd` is `NaN`".into()));
        assert!(given("daily_budget_usd = -1", &[]).is_err() && given("", &[("LOOP_PUSH", "maybe")]).is_err());
    }
}
