//! STATE.md.

use super::{RunReport, TaskRow};
use crate::text;
use crate::work::prompt::list;

impl RunReport {
    pub fn markdown(&self) -> String {
        let facts = [
            Some(format!("Goal: {}", plain(&self.goal))),
            Some(format!("Outcome: {}. {}", self.ending.outcome, plain(&self.ending.reason)).trim_end().to_owned()),
            Some(format!("Model: {}", plain(&self.model))),
            Some(format!("Work: {}", plain(&self.label))),
            self.cost_usd.map(|usd| format!("Cost: ${usd:.2}")),
        ];
        let mut parts = vec![format!("# DEO run {}\n", self.run_id), list(facts.into_iter().flatten())];
        if !self.tasks.is_empty() {
            let rows: String = self.tasks.iter().map(table_row).collect();
            parts.push(format!("{}\n", self.tally()));
            parts.push(format!("| Task | State | Effort | Cost | Title |\n|---|---|---|---|---|\n{rows}"));
        }
        let details = self.tasks.iter().map(|row| {
            let notes = (!row.notes.is_empty()).then(|| format!("notes: {}", row.notes));
            (row.id.as_str(), row.evidence().into_iter().chain(notes).collect())
        });
        let sections = details.chain([("The whole", self.checks.clone()), ("Look at", self.look_at.clone())]);
        for (title, lines) in sections.filter(|(_, lines)| !lines.is_empty()) {
            parts.push(format!("## {title}\n\n{}", list(lines.iter().map(|line| plain(line)))));
        }
        parts.join("\n")
    }
}

fn table_row(TaskRow { id, state, effort, cost_usd, title, .. }: &TaskRow) -> String {
    let cost = cost_usd.map(|usd| format!("${usd:.2}")).unwrap_or_default();
    format!("| {id} | {state} | {effort} | {cost} | {} |\n", plain(title))
}

/// One line that makes no link, tag or cell.
fn plain(words: &str) -> String {
    ["\\", "|", "<", "["].iter().fold(text::line(words, 2000), |line, mark| line.replace(mark, &format!("\\{mark}")))
}
