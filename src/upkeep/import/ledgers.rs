//! The old scripts' tables, and the event that each row becomes.

use super::ImportRecord;
use super::table::{Column, Layout, Problem, TableRow};
use crate::clock::Time;
use crate::error::Result;
use crate::journal::digest;
use crate::upkeep::order::key;
use crate::upkeep::{GoalCheck, GoalStatus, LoopEvent};
use crate::work::seat::{Spend, TokenCounts, Usage};

const DATE: Column = &["date", "timestamp", "time", "datetime", "when", "ts"];
const SKILL: Column = &["skill", "skills", "skill-name", "name"];
const STAGE: Column = &["stage", "seat"];
const COST: Column = &["cost", "cost-usd", "dollars", "usd", "amount"];
const GOAL: Column = &["goal", "name"];
const RESULT: Column = &["result", "status"];

/// The tier is never read, since the dialects swap two of its names.
pub const TRUST: Layout = Layout::of(&[SKILL, &["runs", "run", "total"], &["passes", "pass", "passed"]]);

/// A table that only grows, a row for each thing that happened.
pub struct Ledger {
    pub path: &'static str,
    pub layout: Layout,
    pub parse: fn(&TableRow) -> Result<LedgerRow, Problem>,
}

#[derive(Debug, PartialEq)]
pub struct LedgerRow {
    /// A digest of what the row says and of its date as it is written, without any offset.
    pub name: String,
    pub at: Time,
    pub event: LoopEvent,
}

pub const LEDGERS: [Ledger; 4] = [
    Ledger {
        path: "loop/memory/usage.log",
        layout: Layout::of(&[DATE, STAGE, COST]),
        parse: |row| charge(row, Usage { estimated: true, ..Usage::default() }),
    },
    Ledger {
        path: "loop/memory/usage.tsv",
        layout: Layout {
            columns: &[DATE, STAGE, &["model"], &["input"], &["output"], &["thinking"], &["cache-read"], COST],
            ..Layout::of(&[DATE, STAGE, COST])
        },
        parse: |row| charge(row, measured(row)?),
    },
    Ledger { path: "loop/memory/goal-ledger.tsv", layout: Layout::of(&[DATE, GOAL, RESULT]), parse: goal_result },
    Ledger {
        path: "loop/memory/dispatch.tsv",
        layout: Layout { needs_header: true, ..Layout::of(&[DATE, SKILL, &["action"]]) },
        parse: dispatch,
    },
];

pub fn tally(row: &TableRow) -> Result<(String, u64, u64), Problem> {
    let (skill, runs, passes) = (row.name("skill")?, row.count("runs")?, row.count("passes")?);
    if ["total", "totals", "sum"].contains(&key(&skill).as_str()) {
        return Err("it is a total, not a skill".to_owned());
    }
    if passes > runs {
        return Err(format!("it has more passes ({passes}) than runs ({runs})"));
    }
    Ok((skill, runs, passes))
}

fn measured(row: &TableRow) -> Result<Usage, Problem> {
    let [input, output, thinking, cache_read] = ["input", "output", "thinking", "cache-read"].map(|it| row.tokens(it));
    let tokens = TokenCounts {
        input: input?,
        output: output?,
        thinking: thinking?,
        cache_read: cache_read?,
        ..TokenCounts::default()
    };
    Ok(Usage { model: row.get("model").unwrap_or_default().to_owned(), tokens, ..Usage::default() })
}

fn charge(row: &TableRow, usage: Usage) -> Result<LedgerRow, Problem> {
    let (seat, usd) = (row.name("stage")?.to_lowercase(), row.dollars("cost")?);
    let usage = Usage { usd, ..usage };
    entry(row, LoopEvent::Spend(Spend::Settled { call: None, seat, usage, denied: Vec::new() }))
}

fn goal_result(row: &TableRow) -> Result<LedgerRow, Problem> {
    let status = row.parsed("result", "pass, FAIL or VIOLATED", |cell| match key(cell).as_str() {
        "pass" | "passed" | "satisfied" | "ok" => Some(GoalStatus::Satisfied),
        "fail" | "failed" | "violated" | "timeout" => Some(GoalStatus::Violated),
        "retired" => Some(GoalStatus::Retired),
        _ => None,
    })?;
    let name = row.need("goal")?;
    let name = name.strip_suffix(".md").unwrap_or(name);
    entry(row, LoopEvent::GoalChecked(GoalCheck::bare(name, status)))
}

fn dispatch(row: &TableRow) -> Result<LedgerRow, Problem> {
    let (skill, action) = (row.name("skill")?, row.name("action")?.to_lowercase());
    entry(row, LoopEvent::Imported(ImportRecord::Dispatch { skill, action }))
}

/// What an event says, the same for every spelling of its row. `None` for one that no row becomes.
pub fn gist(event: &LoopEvent) -> Option<String> {
    match event {
        LoopEvent::Spend(Spend::Settled { call: None, seat, usage, .. }) => Some(format!("{seat} {}", usage.usd)),
        LoopEvent::GoalChecked(GoalCheck { commit: None, name, status, .. }) => Some(format!("{} {status}", key(name))),
        LoopEvent::Imported(ImportRecord::Dispatch { skill, action }) => Some(format!("{} {action}", key(skill))),
        _ => None,
    }
}

fn entry(row: &TableRow, event: LoopEvent) -> Result<LedgerRow, Problem> {
    let (at, what) = (row.time("date")?, gist(&event).unwrap_or_default());
    let digits: String = row.need("date")?.chars().filter(char::is_ascii_digit).take("YYYYMMDDhhmmss".len()).collect();
    Ok(LedgerRow { name: digest(format!("{digits:0<14} {what}").as_bytes()), at, event })
}
