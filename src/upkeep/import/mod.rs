//! `loop import`: what the shell-script loops left under loop/memory, as events. No old file is changed.

mod earlier;
mod ledgers;
mod table;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::order::key;
use super::{LoopEvent, LoopLog, goal};
use crate::clock::Time;
use crate::config::{self, PROJECT_FILE};
use crate::error::Result;
use crate::journal::Record;
use crate::redact::redact;
use crate::text;
use crate::work::files;
use earlier::EarlierRows;
use ledgers::{Ledger, LedgerRow};
use table::TableLine;

/// The old scripts' gate. It is the check wherever the settings name none.
pub const GATE: &str = "loop/guardrails/verify.sh";
const TRUST: &str = "loop/memory/trust.tsv";
const STATE: &str = "loop/memory/STATE.md";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ImportRecord {
    /// A skill's whole record under the old scripts. It replaces any that was imported before.
    Trust {
        skill: String,
        runs: u64,
        passes: u64,
    },
    Dispatch {
        skill: String,
        action: String,
    },
    /// The records just before this one are these rows of `file`.
    Rows {
        file: String,
        names: Vec<String>,
    },
}

#[derive(Debug, Default, Serialize)]
pub struct ImportReport {
    pub files: Vec<ImportedFile>,
    pub unread: Vec<UnreadLine>,
    /// What became of the files that are not tables.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct ImportedFile {
    pub file: &'static str,
    pub imported: usize,
    /// Rows that an earlier import took.
    pub already: usize,
}

#[derive(Debug, Serialize)]
pub struct UnreadLine {
    pub file: &'static str,
    pub line: usize,
    pub text: String,
    pub problem: String,
}

pub fn gate_command() -> String {
    format!("bash {GATE}")
}

pub fn run(log: &LoopLog) -> Result<ImportReport> {
    let mut writer = log.journal.lock()?;
    let mut importer = Importer::new(&log.repository.top, log.journal.read()?);
    importer.trust()?;
    ledgers::LEDGERS.iter().try_for_each(|ledger| importer.ledger(ledger))?;
    if !importer.records.is_empty() {
        writer.extend(importer.records)?;
    }
    Ok(ImportReport { notes: notes(&log.repository.top), ..importer.report })
}

struct Importer<'a> {
    top: &'a Path,
    /// Each skill's runs and passes, as they were last imported.
    tallies: HashMap<String, (u64, u64)>,
    earlier: EarlierRows,
    records: Vec<Record<LoopEvent>>,
    report: ImportReport,
}

impl<'a> Importer<'a> {
    fn new(top: &'a Path, journal: Vec<Record<LoopEvent>>) -> Self {
        let earlier = EarlierRows::of(&journal);
        let tally = |record: Record<LoopEvent>| match record.event {
            LoopEvent::Imported(ImportRecord::Trust { skill, runs, passes }) => Some((skill, (runs, passes))),
            _ => None,
        };
        let tallies = journal.into_iter().filter_map(tally).collect();
        Self { top, tallies, earlier, records: Vec::new(), report: ImportReport::default() }
    }

    fn trust(&mut self) -> Result<()> {
        let Some(text) = read(&self.top.join(TRUST))? else { return Ok(()) };
        let skills = files::names(&self.top.join("loop/skills"));
        let mut lines = ledgers::TRUST.read(&text, ledgers::tally);
        let mut first_lines = HashMap::new();
        for line in &mut lines {
            let Ok((skill, ..)) = &line.value else { continue };
            let first = *first_lines.entry(key(skill)).or_insert(line.number);
            if first != line.number {
                line.value = Err(format!("line {first} has this skill already"));
            }
        }
        let mut taken = ImportedFile { file: TRUST, imported: 0, already: 0 };
        for (typed, runs, passes) in self.readable(TRUST, lines) {
            let skill = spelled_as(&skills, &typed).map_or_else(|| typed.to_lowercase(), str::to_owned);
            if self.tallies.get(&skill) == Some(&(runs, passes)) {
                taken.already += 1;
            } else {
                taken.imported += 1;
                self.note_down(ImportRecord::Trust { skill, runs, passes });
            }
        }
        self.report.files.push(taken);
        Ok(())
    }

    fn ledger(&mut self, Ledger { path, layout, parse }: &Ledger) -> Result<()> {
        let Some(text) = read(&self.top.join(path))? else { return Ok(()) };
        let entries = self.readable(path, layout.read(&text, parse));
        let (readable, mut names) = (entries.len(), Vec::new());
        let pages = files::names(&self.top.join(goal::file::FOLDER));
        let goals: Vec<String> = pages.iter().filter_map(|file| Some(file.rsplit_once('.')?.0.to_owned())).collect();
        for LedgerRow { name, at, mut event } in self.earlier.lacks(path, entries) {
            if let LoopEvent::GoalChecked(check) = &mut event
                && let Some(known) = spelled_as(&goals, &check.name)
            {
                check.name = known.to_owned();
            }
            names.push(name);
            self.records.push(Record { at, event });
        }
        self.report.files.push(ImportedFile { file: path, imported: names.len(), already: readable - names.len() });
        if !names.is_empty() {
            self.note_down(ImportRecord::Rows { file: (*path).to_owned(), names });
        }
        Ok(())
    }

    /// The values of the lines that could be read. The rest go in the report.
    fn readable<T>(&mut self, file: &'static str, lines: Vec<TableLine<T>>) -> Vec<T> {
        let keep = |TableLine { number, text, value }: TableLine<T>| {
            let unread = |problem: String| {
                let (text, problem) = (text::excerpt(text, 200), redact(&problem).into_owned());
                self.report.unread.push(UnreadLine { file, line: number, text, problem });
            };
            value.map_err(unread).ok()
        };
        lines.into_iter().filter_map(keep).collect()
    }

    fn note_down(&mut self, imported: ImportRecord) {
        self.records.push(Record { at: Time::now(), event: LoopEvent::Imported(imported) });
    }
}

/// `None` if there is no such file. A stray byte costs its own cell at most.
fn read(path: &Path) -> Result<Option<String>> {
    Ok(files::read(&in_any_case(path))?.as_deref().map(text::lossy))
}

/// The file that `path` would name on a disk that ignores letter case.
fn in_any_case(path: &Path) -> PathBuf {
    let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), path.exists()) else {
        return path.to_owned();
    };
    let folder = in_any_case(folder);
    let found = files::names(&folder).into_iter().find(|other| name.eq_ignore_ascii_case(other));
    found.map_or_else(|| path.to_owned(), |name| folder.join(name))
}

/// The one of `names` that `typed` is, in whatever case and with whatever dashes.
fn spelled_as<'a>(names: &'a [String], typed: &str) -> Option<&'a str> {
    let exact = names.iter().find(|name| *name == typed);
    exact.or_else(|| names.iter().find(|name| key(name) == key(typed))).map(String::as_str)
}

fn notes(top: &Path) -> Vec<String> {
    let checks = config::load(top).strict().map(|settings| settings.verify.checks).unwrap_or_default();
    let gate = if checks.is_empty() || checks.iter().any(|line| line.contains(GATE)) {
        "is the check.".to_owned()
    } else {
        format!("is not run, since {PROJECT_FILE} names other checks. To keep it, add `{}` to them.", gate_command())
    };
    let notes = [
        (GATE, gate.as_str()),
        (STATE, "was left as it is and not imported: it never says what was resolved. Look it over once."),
        ("loop/skills", "is read in place."),
        ("loop/goals", "is read in place."),
    ];
    notes.iter().filter(|(path, _)| top.join(path).exists()).map(|(path, note)| format!("{path} {note}")).collect()
}
