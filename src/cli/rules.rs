//! `hookbin rules`: the guard's rules, with the decision that each has in this project.

use std::fmt;

use serde::Serialize;

use super::output::Report;
use super::style;
use crate::config::{self, CustomRule, Decision};
use crate::error::{Error, Result};
use crate::{folders, guard, text};

#[derive(Debug, clap::Args)]
pub struct RulesArgs {
    /// Show this rule alone, with its examples
    id: Option<String>,
    /// Print the reference of the built-in rules as Markdown
    #[arg(long, conflicts_with = "id")]
    markdown: bool,
}

#[derive(Serialize)]
pub struct RuleListing {
    rules: Vec<RuleEntry>,
    /// Settings that could not take effect.
    faults: Vec<String>,
    #[serde(skip)]
    args: RulesArgs,
}

#[derive(Serialize)]
struct RuleEntry {
    id: String,
    decision: Decision,
    default: Decision,
    harm: String,
    safer: &'static str,
    stops: &'static [&'static str],
    passes: &'static [&'static str],
}

pub fn run(args: RulesArgs) -> Result<RuleListing> {
    let loaded = config::load(&folders::current()?);
    let settings = &loaded.settings.guard;
    let built_in = guard::rules().map(|rule| RuleEntry::built_in(rule, settings));
    let mut rules: Vec<_> =
        built_in.chain(settings.custom.iter().map(|rule| RuleEntry::custom(rule, settings))).collect();
    if let Some(id) = &args.id {
        if !rules.iter().any(|rule| rule.id == *id) {
            let nearest = text::nearest(id, rules.iter().map(|rule| rule.id.as_str())).unwrap_or_default();
            return Err(Error::usage(format!("there is no rule {id:?}"), format!("Did you mean {nearest:?}?")));
        }
        rules.retain(|rule| rule.id == *id);
    }
    let faults = loaded.faults.iter().map(Error::explained).chain(guard::faults(settings)).collect();
    Ok(RuleListing { rules, faults, args })
}

impl RuleEntry {
    fn built_in(rule: &guard::Rule, settings: &config::Guard) -> Self {
        let &guard::Rule { id, decision: default, harm, safer, stops, passes, .. } = rule;
        let decision = guard::decision(rule, settings);
        Self { id: id.to_owned(), decision, default, harm: harm.to_owned(), safer, stops, passes }
    }

    fn custom(rule: &CustomRule, settings: &config::Guard) -> Self {
        let harm = rule.reason.clone().unwrap_or_else(|| format!("Covers {} {}", rule.program, rule.args.join(" ")));
        let decision = guard::custom_decision(rule, settings);
        Self { id: rule.id.clone(), decision, default: rule.decision, harm, safer: "", stops: &[], passes: &[] }
    }

    fn row(&self) -> [String; 3] {
        let decision = match self.decision {
            Decision::Deny => style::bad(self.decision),
            Decision::Ask => style::caution(self.decision),
            Decision::Off => style::dim(self.decision),
        };
        [style::strong(text::line(&self.id, 60)), decision, text::line(&self.harm, 200)]
    }
}

impl Report for RuleListing {}

impl fmt::Display for RuleListing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.args.markdown {
            return f.write_str(&guard::reference());
        }
        style::table(f, self.rules.iter().map(RuleEntry::row))?;
        for rule in self.rules.iter().filter(|rule| self.args.id.is_some() && !rule.safer.is_empty()) {
            writeln!(f, "\n{}\n", rule.safer)?;
            let labelled = |label, examples: &'static [&str]| {
                examples.iter().map(move |example| [style::dim(label), (*example).to_owned()])
            };
            style::table(f, labelled("matches", rule.stops).chain(labelled("leaves", rule.passes)))?;
        }
        self.faults.iter().try_for_each(|fault| writeln!(f, "{} {fault}", style::caution("warning:")))?;
        let file = folders::user_settings().unwrap_or_else(|_| "config.toml".into());
        let advice = format!("Set a rule to off, ask or deny under [guard.rules] in {}.", file.display());
        writeln!(f, "\n{}", style::dim(advice))
    }
}
