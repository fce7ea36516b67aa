//! `hookbin loop clean`.

use std::fmt;

use crate::cli::output::Report;
use crate::cli::style;
use crate::error::Result;
use crate::text;
use crate::upkeep::log::Log;
use crate::upkeep::review::clean::{self, Cleaned, Kept, Removed};
use crate::upkeep::site::LoopRepo;
use crate::work::worktree::Fetch;

pub fn run() -> Result<Cleaned> {
    clean::run(&LoopRepo::open(Log::here()?, Fetch::No)?)
}

impl Report for Cleaned {}

impl fmt::Display for Cleaned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |verb: String, what: &str, why: &str| [verb, what.to_owned(), style::dim(text::line(why, 200))];
        let removed = |what: &str, why: &str| row(style::good("removed"), what, why);
        let mut rows = Vec::new();
        if self.worktrees > 0 {
            rows.push(removed(&text::count(self.worktrees, "worktree"), "left by a run that died"));
        }
        for Removed { branch, commit, state } in &self.branches {
            rows.push(removed(branch, &format!("{state}; it was at {commit:.7}")));
        }
        rows.extend(self.kept.iter().map(|Kept { branch, why }| row(style::caution("kept"), branch, why)));
        if rows.is_empty() { writeln!(f, "Nothing to clean.") } else { style::table(f, rows) }
    }
}
