//! Receipts: one line for a chat, and Markdown for a pull request.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

use super::facts::{Alteration, Run, Work};
use super::{Excuse, Grade, Proven, Standing, Verdict};
use crate::redact::redact;
use crate::text::{self, code};
use crate::tools::evidence::CheckResult;
use crate::tools::{Coverage, Kind};

const FILES_LISTED: usize = 50;

/// The last word of one check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckRow {
    pub command: String,
    pub kinds: Vec<Kind>,
    pub outcome: CheckResult,
    /// It failed only as it did before the change.
    pub delta_zero: bool,
    /// `3 passed, 1 failed`.
    pub counts: Option<String>,
    pub failing: Vec<String>,
    /// The best that it gives any changed file.
    pub coverage: Option<Coverage>,
    pub fresh: bool,
}

pub(super) fn rows(works: &[Work]) -> Vec<CheckRow> {
    // Where the files are in other working trees, the project's own has nothing to add.
    let has_files = works.iter().any(|work| !work.files.is_empty());
    works.iter().filter(|work| !has_files || !work.files.is_empty()).flat_map(rows_of).collect()
}

fn rows_of(work: &Work) -> Vec<CheckRow> {
    let is_shown = |run: &&Run| (run.current || run.is_fresh()) && !work.is_superseded(run);
    let row = |run: &Run| CheckRow {
        command: work.at_root(&run.evidence.check.command),
        kinds: run.evidence.check.kinds.clone(),
        outcome: run.evidence.outcome,
        delta_zero: work.is_delta_zero(run),
        counts: run.evidence.tally(),
        failing: run.evidence.failing().to_vec(),
        coverage: run.bearings.iter().map(|bearing| bearing.coverage).max(),
        fresh: run.is_fresh(),
    };
    let mut rows: Vec<CheckRow> = work.runs.iter().filter(is_shown).map(row).collect();
    rows.dedup();
    rows
}

impl CheckRow {
    pub fn result(&self) -> String {
        if self.delta_zero { "same failures as before".to_owned() } else { self.outcome.to_string() }
    }

    pub fn reach(&self) -> &'static str {
        match self.coverage {
            Some(Coverage::Direct) => "direct",
            Some(Coverage::Generic) => "generic",
            Some(Coverage::Uncertain) => "uncertain",
            None => "",
        }
    }

    pub fn age(&self) -> &'static str {
        if self.fresh { "fresh" } else { "stale" }
    }

    fn brief(&self) -> String {
        let command = code(&text::line(&self.command, 60));
        match &self.counts {
            _ if self.delta_zero => format!("{command} fails only as it did before ({})", text::some(&self.failing, 2)),
            Some(counts) => format!("{command} ({counts})"),
            None => format!("{command} passed"),
        }
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unchanged => "no code changed",
            Self::Verified => "verified",
            Self::DeltaZero => "verified, delta-zero",
            Self::Unverified => "unverified",
            Self::Refused => "not verified",
        })
    }
}

impl fmt::Display for Excuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Waived => "you waived checks",
            Self::Interrupted => "you interrupted the work",
            Self::OwnedUp => "as the answer admits",
            Self::Explained => "the answer says why",
            Self::Capped => "sent back twice",
        })
    }
}

impl fmt::Display for Alteration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Added => "added",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
        })
    }
}

impl Verdict {
    /// `verified`, `partly checked`, or `unverified (you waived checks)`.
    pub fn label(&self) -> String {
        let word = match (self.standing, self.grade) {
            (Standing::Refused, _) | (_, None | Some(Grade::Verified)) => self.standing.to_string(),
            (_, Some(grade)) => grade.to_string(),
        };
        format!("{word}{}", self.excuse.map(|excuse| format!(" ({excuse})")).unwrap_or_default())
    }

    /// [`Self::label`], after its mark.
    pub fn marked_label(&self) -> String {
        self.grade.map_or_else(|| self.label(), |grade| format!("{} {}", grade.mark(), self.label()))
    }

    fn weakened(&self) -> Vec<String> {
        let found = self.weakenings.iter().map(|found| &found.weakening);
        found.filter(|it| it.hollow().is_none()).map(ToString::to_string).collect()
    }

    fn hollow(&self) -> Vec<String> {
        let found = self.weakenings.iter().map(|found| &found.weakening);
        found.filter(|it| it.hollow().is_some()).map(|it| text::line(&it.to_string(), 240)).collect()
    }

    pub fn line(&self) -> String {
        let mut parts = vec![format!("{} fable-ish: {}", self.grade.unwrap_or(Grade::Unverified).mark(), self.label())];
        parts.push(match (self.gaps.first(), self.missing.is_empty()) {
            (Some(gap), _) => gap.to_string(),
            (None, false) => self.missing.iter().take(2).cloned().collect::<Vec<_>>().join("; "),
            (None, true) => format!("{} changed", text::count(self.changes.len(), "file")),
        });
        let proofs =
            self.checks.iter().filter(|row| row.fresh && (row.outcome == CheckResult::Passed || row.delta_zero));
        let proofs: Vec<String> = proofs.map(CheckRow::brief).collect();
        if !proofs.is_empty() && self.grade > Some(Grade::Unverified) {
            parts.push(text::some(&proofs, 3));
        }
        parts.extend(self.proven.iter().map(ToString::to_string));
        // A failure that is not the work's doing lowers no grade, but it is not kept quiet.
        let mut elsewhere =
            self.checks.iter().filter(|row| row.fresh && row.outcome == CheckResult::Failed && !row.delta_zero);
        if let Some(row) = elsewhere.next().filter(|_| self.gaps.is_empty()) {
            parts.push(format!("{} fails elsewhere", code(&text::line(&row.command, 60))));
        }
        for (label, found) in [("weakened", self.weakened()), ("hollow", self.hollow())] {
            if found.iter().any(|what| !parts.iter().any(|part| part.contains(what))) {
                parts.push(format!("{label}: {}", text::some(&found, 2)));
            }
        }
        redact(&parts.join(" · ")).into_owned()
    }

    pub fn markdown(&self) -> String {
        self.markdown_under(None)
    }

    /// A `label` stands in for the verdict's own.
    pub fn markdown_under(&self, label: Option<&str>) -> String {
        let mut page = format!("## Verification: {}\n", label.unwrap_or(&self.marked_label()));
        let changes = self.changes.iter().map(|change| format!("{} ({})", code(&change.shown()), change.how));
        section(&mut page, "Changed code", changes.collect(), Some("No code."));
        page.push_str("\n### Checks\n\n");
        page.push_str(match self.checks.is_empty() {
            true => "None ran.\n",
            false => "| Check | Result | Counts | Coverage | Freshness |\n|---|---|---|---|---|\n",
        });
        for row in &self.checks {
            let (command, counts) = (code(&row.command).replace('|', "\\|"), row.counts.as_deref().unwrap_or_default());
            let _ = writeln!(page, "| {command} | {} | {counts} | {} | {} |", row.result(), row.reach(), row.age());
        }
        let failing = self.checks.iter().flat_map(|row| &row.failing).map(|name| code(name));
        section(&mut page, "Failing", failing.collect(), None);
        let as_code = |lines: Vec<String>| lines.iter().map(|line| code(line)).collect();
        section(&mut page, "Weakened checks", as_code(self.weakened()), Some("None found."));
        section(&mut page, "Hollow work", as_code(self.hollow()), None);
        page.extend(self.proven.iter().map(Proven::markdown));
        section(&mut page, "Missing", self.missing.iter().map(|line| code(&line.replace('`', ""))).collect(), None);
        section(&mut page, "Unverified", self.unverified.iter().map(|path| code(path)).collect(), Some("Nothing."));
        redact(&page).into_owned()
    }
}

impl Proven {
    pub fn markdown(&self) -> String {
        let (mut page, gaps) = (String::new(), self.gaps.iter().map(|gap| code(&gap.replace('`', ""))));
        section(&mut page, "Gaps that `hookbin prove` found", gaps.collect(), Some(&format!("None: {self}.")));
        page
    }
}

/// A heading and its list. An empty list gives `otherwise`, or no section at all.
fn section(page: &mut String, title: &str, items: Vec<String>, otherwise: Option<&str>) {
    let mut lines: Vec<String> = items.iter().take(FILES_LISTED).map(|item| format!("- {item}")).collect();
    match items.len() - lines.len() {
        0 if lines.is_empty() => lines.extend(otherwise.map(str::to_owned)),
        0 => {}
        rest => lines.push(format!("- and {rest} more")),
    }
    if !lines.is_empty() {
        let _ = writeln!(page, "\n### {title}\n\n{}", lines.join("\n"));
    }
}
