//! The old scripts' tables, and the event that each row becomes.

use super::Imported;
use super::table::{Column, Layout, Problem, Row};
use crate::clock::Time;
use crate::journal::digest;
use crate::upkeep::event::Event;
use crate::upkeep::history::goals::{Check, Status};
use crate::upkeep::order::key;
use crate::work::seat::{Spend, Tokens, Usage};

const DATE: Column = &["date", "timestamp", "time", "datetime", "when", "ts"];
const SKILL: Column = &["skill", "skills", "skill-name", "name"];
const STAGE: Column = &["stage", "seat"];
const COST: Column = &["cost", "cost-usd", "dollars", "usd", "amount"];

/// The tier is never read, since the dialects swap two of its names.
pub const TRUST: Layout = Layout {
    columns: &[SKILL, &["runs", "run", "total"], &["passes", "pass", "passed"]],
    required: &["skill", "runs", "passes"],
    needs_header: false,
};

/// A table that only grows, a row for each thing that happened.
pub struct Ledger {
    pub path: &'static str,
    pub layout: Layout,
    pub parse: fn(&Row) -> Result<Entry, Problem>,
}

#[derive(Debug, PartialEq)]
pub struct Entry {
    /// A digest of what the row says and of its date as it is written, without any offset.
    pub name: String,
    pub at: Time,
    pub event: Event,
}

pub const LEDGERS: [Ledger; 4] = [
    Ledger {
        path: "loop/memory/usage.log",
        layout: Layout { columns: &[DATE, STAGE, COST], required: &["date", "stage", "cost"], needs_header: false },
        parse: |row| charge(row, Usage { estimated: true, ..Usage::default() }),
    },
    Ledger {
        path: "loop/memory/usage.tsv",
        layout: Layout {
            columns: &[DATE, STAGE, &["model"], &["input"], &["output"], &["thinking"], &["cache-read"], COST],
            required: &["date", "stage", "cost"],
            needs_header: false,
        },
        parse: |row| charge(row, measured(row)?),
    },
    Ledger {
        path: "loop/memory/goal-ledger.tsv",
        layout: Layout {
            columns: &[DATE, &["goal", "name"], &["result", "status"]],
            required: &["date", "goal", "result"],
            needs_header: false,
        },
        parse: goal_result,
    },
    Ledger {
        path: "loop/memory/dispatch.tsv",
        layout: Layout {
            columns: &[DATE, SKILL, &["action"]],
            required: &["date", "skill", "action"],
            needs_header: true,
        },
        parse: dispatch,
    },
];

pub fn tally(row: &Row) -> Result<(String, u64, u64), Problem> {
    let (skill, runs, passes) = (row.name("skill")?, row.count("runs")?, row.count("passes")?);
    if ["total", "totals", "sum"].contains(&key(&skill).as_str()) {
        return Err("it is a total, not a skill".to_owned());
    }
    if passes > runs {
        return Err(format!("it has more passes ({passes}) than runs ({runs})"));
    }
    Ok((skill, runs, passes))
}

fn measured(row: &Row) -> Result<Usage, Problem> {
    let [input, output, thinking, cache_read] = ["input", "output", "thinking", "cache-read"].map(|it| row.tokens(it));
    let tokens =
        Tokens { input: input?, output: output?, thinking: thinking?, cache_read: cache_read?, ..Tokens::default() };
    Ok(Usage { model: row.get("model").unwrap_or_default().to_owned(), tokens, ..Usage::default() })
}

fn charge(row: &Row, usage: Usage) -> Result<Entry, Problem> {
    let (seat, usd) = (row.name("stage")?.to_lowercase(), row.dollars("cost")?);
    entry(row, Spend::Settled { call: None, seat, usage: Usage { usd, ..usage }, denied: Vec::new() }.into())
}

fn goal_result(row: &Row) -> Result<Entry, Problem> {
    let status = row.parsed("result", "pass, FAIL or VIOLATED", |cell| match key(cell).as_str() {
        "pass" | "passed" | "satisfied" | "ok" => Some(Status::Satisfied),
        "fail" | "failed" | "violated" | "timeout" => Some(Status::Violated),
        "retired" => Some(Status::Retired),
        _ => None,
    })?;
    let name = row.need("goal")?;
    let name = name.strip_suffix(".md").unwrap_or(name);
    entry(row, Event::GoalChecked(Check::bare(name, status)))
}

fn dispatch(row: &Row) -> Result<Entry, Problem> {
    let (skill, action) = (row.name("skill")?, row.name("action")?.to_lowercase());
    entry(row, Event::Imported(Imported::Dispatch { skill, action }))
}

/// What an event says, the same for every spelling of its row. `None` for one that no row becomes.
pub fn gist(event: &Event) -> Option<String> {
    match event {
        Event::Spend(Spend::Settled { call: None, seat, usage, .. }) => Some(format!("{seat} {}", usage.usd)),
        Event::GoalChecked(Check { commit: None, name, status, .. }) => Some(format!("{} {status}", key(name))),
        Event::Imported(Imported::Dispatch { skill, action }) => Some(format!("{} {action}", key(skill))),
        _ => None,
    }
}

fn entry(row: &Row, event: Event) -> Result<Entry, Problem> {
    let (at, what) = (row.time("date")?, gist(&event).unwrap_or_default());
    let digits: String = row.need("date")?.chars().filter(char::is_ascii_digit).take("YYYYMMDDhhmmss".len()).collect();
    Ok(Entry { name: digest(format!("{digits:0<14} {what}").as_bytes()), at, event })
}
