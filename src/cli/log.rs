//! `hookbin log`: what the guard and the gate decided lately.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::fmt;

use clap::builder::RangedU64ValueParser;
use serde::Serialize;

use super::output::Report;
use super::style;
use crate::error::Result;
use crate::session::{self, Logged};
use crate::text;

#[derive(Debug, clap::Args)]
pub struct LogArgs {
    /// How many decisions to show
    #[arg(short = 'n', long, default_value_t = 20, value_name = "N", conflicts_with = "by_rule")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    limit: usize,
    /// Count the stops and send-backs of each rule, in all the chats that are kept
    #[arg(long)]
    by_rule: bool,
    /// Only this chat, by its id or the start of that
    #[arg(long, value_name = "ID")]
    session: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LogListing {
    Decisions(Vec<Logged>),
    Rules(Vec<RuleCount>),
}

/// How often one rule came to one decision.
#[derive(Debug, Serialize)]
pub struct RuleCount {
    rule: String,
    decision: String,
    count: usize,
    chats: usize,
    /// The subject of the latest.
    latest: String,
}

pub fn run(args: LogArgs) -> Result<LogListing> {
    let chat = args.session.as_deref().map(session::whole_id).transpose()?;
    let decisions = session::recent_decisions(if args.by_rule { usize::MAX } else { args.limit }, chat.as_deref())?;
    Ok(if args.by_rule { LogListing::Rules(count(&decisions)) } else { LogListing::Decisions(decisions) })
}

/// The most frequent first.
fn count(decisions: &[Logged]) -> Vec<RuleCount> {
    let mut groups: BTreeMap<(&String, &String), Vec<&Logged>> = BTreeMap::new();
    for (rule, logged) in decisions.iter().filter_map(|logged| Some((logged.rule.as_ref()?, logged))) {
        groups.entry((rule, &logged.decision)).or_default().push(logged);
    }
    let counted = groups.into_iter().map(|((rule, decision), group)| RuleCount {
        rule: rule.clone(),
        decision: decision.clone(),
        count: group.len(),
        chats: group.iter().map(|logged| &logged.session).collect::<HashSet<_>>().len(),
        latest: group.last().map(|logged| logged.subject.clone()).unwrap_or_default(),
    });
    let mut counts: Vec<RuleCount> = counted.collect();
    counts.sort_by_key(|it| Reverse(it.count));
    counts
}

impl Report for LogListing {}

impl fmt::Display for LogListing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decisions(all) if all.is_empty() => {
                writeln!(f, "Nothing has been stopped, sent back or verified in the last 30 days.")
            }
            Self::Rules(all) if all.is_empty() => {
                writeln!(f, "Nothing has been stopped or sent back in the last 30 days.")
            }
            Self::Decisions(all) => style::table(f, all.iter().map(row)),
            Self::Rules(all) => style::table(f, all.iter().map(RuleCount::row)),
        }
    }
}

fn row(Logged { time, session, decision, rule, subject, .. }: &Logged) -> [String; 5] {
    let (chat, rule) = (style::dim(format!("{session:.8}")), rule.clone().unwrap_or_default());
    [style::dim(time.brief()), chat, decision.clone(), rule, text::line(subject, 100)]
}

impl RuleCount {
    fn row(&self) -> [String; 5] {
        let Self { rule, decision, count, chats, latest } = self;
        let chats = style::dim(format!("in {}", text::count(*chats, "chat")));
        [format!("{count:>4}×"), style::strong(text::line(rule, 60)), decision.clone(), chats, text::line(latest, 80)]
    }
}
