//! The `[loop]` table.

use std::env;

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::error::{Error, Result};
use crate::text;

const BUDGET_VARIABLES: [&str; 2] = ["LOOP_DAILY_BUDGET_USD", "DAILY_BUDGET_USD"];
const PUSH_VARIABLE: &str = "LOOP_PUSH";

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Loop {
    #[default = 5.0]
    pub daily_budget_usd: f64,
    /// Whether a skill at `auto` may open pull requests.
    pub push: bool,
    /// With this many of the loop's pull requests open, drafts wait.
    #[default = 3]
    pub max_open_prs: usize,
    /// Whether a third seat picks a side when the verifier fails one item twice.
    pub third_reviewer: bool,
    pub sandbox: Sandboxing,
    /// Whether the project's file says `sandbox = "off"` in vain.
    #[serde(skip)]
    pub off_is_ignored: bool,
    /// More caches, besides the usual tools'. In the sandbox, writes to them stay with the copy.
    pub caches: Vec<String>,
    /// More files and folders that commands in the sandbox may read.
    pub readable: Vec<String>,
    /// The checks, predicates and skills' commands that get the network.
    pub network: Vec<String>,
    /// A shell line that readies a fresh copy for the checks.
    pub setup: Option<String>,
    /// Ignored folders to copy from the checkout into a fresh copy.
    pub copy: Vec<String>,
    /// Shell lines whose findings on the base are shown to triage. They replace the detected ones.
    pub lint: Option<Vec<String>>,
    /// Likewise for lines that list outdated dependencies, which get the network.
    pub outdated: Option<Vec<String>>,
    /// Globs of the paths whose changes wait for a person. They replace the built-in ones.
    pub supervised: Option<Vec<String>>,
    /// A diff of more lines waits for a person. It replaces the built-in limit.
    pub max_lines: Option<usize>,
    /// The label by which a collaborator vouches for someone else's issue.
    #[default = "loop-ok"]
    pub trusted_label: String,
    /// A shell line that is given each alert on stdin.
    pub notify: Option<String>,
    #[default = 15]
    pub notify_timeout_secs: u64,
    /// This many errors in a row pause the loop. With 0, none do.
    #[default = 3]
    pub pause_after_errors: usize,
    /// A predicate's time limit, where its goal names none.
    #[default = 60]
    pub goal_timeout_secs: u64,
    /// Whether three cheap seats vote on waking the conductor, in place of one.
    pub quorum: bool,
    pub state: StateHome,
    /// How long the lock on a remote state outlives a run that has gone silent.
    #[default = 900]
    pub lock_expiry_secs: u64,
}

/// Whether project commands run in the system's sandbox.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sandboxing {
    /// Nothing runs without it.
    #[default]
    Auto,
    /// In a project's file, this overrules the user's `Off`.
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

impl Loop {
    /// Only the user switches the sandbox off. A project's file is one that a model or a stranger can have written.
    pub(super) fn settle_sandbox(&mut self, users: Sandboxing, projects: Sandboxing) {
        self.sandbox = if projects == Sandboxing::Required { projects } else { users };
        self.off_is_ignored = projects == Sandboxing::Off && users != Sandboxing::Off;
    }

    /// What to tell the user about the sandbox's settings.
    pub fn sandbox_warning(&self) -> Option<&'static str> {
        self.off_is_ignored
            .then_some("`sandbox = \"off\"` counts only in your own config.toml, so the sandbox stays on")
    }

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
    fn only_the_user_switches_the_sandbox_off() {
        use Sandboxing::{Auto, Off, Required};
        let cases = [
            (Auto, Off, Auto, true),
            (Off, Auto, Off, false),
            (Off, Off, Off, false),
            (Off, Required, Required, false),
        ];
        for (users, projects, wanted, warns) in cases {
            let mut settings = Loop::default();
            settings.settle_sandbox(users, projects);
            assert_eq!((settings.sandbox, settings.sandbox_warning().is_some()), (wanted, warns));
        }
    }

    #[test]
    fn a_budget_must_be_an_amount() {
        assert_eq!(given("", &[("DAILY_BUDGET_USD", "five")]), Err("DAILY_BUDGET_USD is `five`".into()));
        assert_eq!(given("daily_budget_usd = nan", &[]), Err("`daily_budget_usd` is `NaN`".into()));
        assert!(given("daily_budget_usd = -1", &[]).is_err() && given("", &[("LOOP_PUSH", "maybe")]).is_err());
    }
}
