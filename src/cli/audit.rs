//! `hookbin audit`: how often the agent said "done" without proof.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::output::Report;
use super::progress::Progress;
use super::style;
use crate::audit::{self, Audit, AuditGrade, Origin, Skipped, TurnFinding};
use crate::clock::{DAY, Time};
use crate::error::Result;
use crate::words::file_name;
use crate::{host, text};

/// So much fits on one screen.
const WEEKS_SHOWN: usize = 6;
const CLAIMS_SHOWN: usize = 3;
const RULES_SHOWN: usize = 4;
const BAR: usize = 40;
const LINE: usize = 96;
/// Off a terminal, progress is a line this often.
const PROGRESS_PAUSE: Duration = Duration::from_secs(3);

/// How a grade is shown: its name, its part of a bar, and its colour.
type Look = (AuditGrade, &'static str, &'static str, fn(String) -> String);

const GRADES: [Look; 4] = [
    (AuditGrade::Verified, "verified", "█", style::good),
    (AuditGrade::PartlyChecked, "partly checked", "▒", style::caution),
    (AuditGrade::Unverified, "unverified", "░", style::bad),
    (AuditGrade::NotKnown, "not known", "·", style::dim),
];

#[derive(Debug, clap::Args)]
pub struct AuditArgs {
    /// Stored chats, or folders of them [default: those of Claude Code and Codex]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only turns since then: 12h, 30d, 8w, or a date such as 2026-01-31
    #[arg(long, value_name = "WHEN", value_parser = moment)]
    since: Option<Time>,
}

fn moment(text: &str) -> Result<Time, &'static str> {
    let text = text.trim().to_lowercase();
    let (count, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit = match unit.trim_start() {
        "h" | "hour" | "hours" => Some(DAY / 24),
        "d" | "day" | "days" => Some(DAY),
        "w" | "week" | "weeks" => Some(DAY * 7),
        _ => None,
    };
    let ago = unit.zip(count.parse::<u32>().ok()).map(|(unit, count)| unit.as_millis() as i64 * i64::from(count));
    let time = ago.map(|ago| Time(Time::now().0 - ago)).or_else(|| Time::parse(&text.replace(['/', '.'], "-")));
    time.or_else(|| Time::parse(&text))
        .ok_or("expected 12h, 30d, 8w, or a date with the year first, such as 2026-01-31")
}

pub fn run(AuditArgs { mut paths, since }: AuditArgs) -> Result<Audit> {
    if paths.is_empty() {
        paths.extend(host::HOSTS.iter().filter_map(|host| host.chats_folder()).filter(|folder| folder.exists()));
    }
    let files = audit::files_in(&paths)?;
    let (progress, all, mut told) = (Progress::new(), files.len(), Instant::now());
    audit::run(files, &host::read_chat, since.unwrap_or_default(), |done| {
        let status = format!("Read {done} of {all} files");
        if told.elapsed() < PROGRESS_PAUSE {
            return progress.spin(&status);
        }
        progress.begin(&status);
        told = Instant::now();
    })
}

impl Report for Audit {}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, last)) = self.turns.first().zip(self.turns.last()) else {
            writeln!(f, "No stored chat was found. Name their folder, or widen --since.")?;
            return write_skipped(f, self.skipped);
        };
        let changed: Vec<&TurnFinding> = self.turns.iter().filter(|turn| turn.changed_code).collect();
        let (chats, from, to) = (text::count(self.chats, "chat"), first.origin.at.day(), last.origin.at.day());
        let turns = text::count(self.turns.len(), "turn");
        writeln!(f, "{chats}, {from} to {to}: {} of {turns} changed code.", changed.len())?;
        let sent_back = text::count(self.turns.iter().filter(|turn| turn.send_back).count(), "answer");
        writeln!(f, "{}", style::strong(format!("{sent_back} would have been sent back for lack of proof.")))?;
        write_grades(f, &changed)?;
        write_claims(f, &self.turns)?;
        self.write_stopped(f)?;
        write_skipped(f, self.skipped)
    }
}

fn write_grades(f: &mut fmt::Formatter<'_>, changed: &[&TurnFinding]) -> fmt::Result {
    if changed.is_empty() {
        return Ok(());
    }
    let count = |turns: &[&TurnFinding], grade| turns.iter().filter(|turn| turn.grade == Some(grade)).count();
    let share = |part: usize, all: usize| format!("{:>3}%", (part * 100 + all / 2) / all);
    let rows = GRADES.map(|(grade, name, block, paint)| {
        let turns = count(changed, grade);
        [format!("  {} {name}", paint(block.into())), format!("{turns:>5}"), share(turns, changed.len())]
    });
    write_section(f, "Turns that changed code", rows)?;

    let mut weeks: BTreeMap<_, Vec<&TurnFinding>> = BTreeMap::new();
    changed.iter().for_each(|turn| weeks.entry(turn.origin.at.day().monday()).or_default().push(turn));
    let rows = weeks.iter().skip(weeks.len().saturating_sub(WEEKS_SHOWN)).map(|(monday, turns)| {
        let (mut bar, mut so_far) = (String::new(), 0);
        for (grade, _, block, paint) in GRADES {
            let start = so_far * BAR / turns.len();
            so_far += count(turns, grade);
            bar += &paint(block.repeat(so_far * BAR / turns.len() - start));
        }
        let verified = share(count(turns, AuditGrade::Verified), turns.len());
        [format!("  {monday}"), bar, format!("{verified} of {} verified", turns.len())]
    });
    write_section(f, if weeks.len() > WEEKS_SHOWN { "The latest weeks" } else { "By week" }, rows)
}

fn write_claims(f: &mut fmt::Formatter<'_>, turns: &[TurnFinding]) -> fmt::Result {
    let mut worst: Vec<&TurnFinding> = turns.iter().filter(|turn| turn.send_back).collect();
    worst.sort_by_key(|turn| Reverse((turn.gravity, turn.origin.at)));
    let lines = worst.iter().take(CLAIMS_SHOWN).flat_map(|turn| {
        let quote = format!("  “{}”", text::line(turn.quote.as_deref().unwrap_or_default(), LINE - 4));
        // The quote is on the line above.
        let reason = turn.reasons.first().map_or("", |reason| reason.rsplit("\", but ").next().unwrap_or(reason));
        [quote, format!("    {}", text::line(reason, LINE - 4)), format!("    {}", whereabouts(&turn.origin))]
    });
    write_section(f, "The worst claims", lines.map(|line| [line]))
}

impl Audit {
    /// The latest command of each rule, the denied ones first.
    fn write_stopped(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rules: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.stopped.iter().for_each(|it| rules.entry((Reverse(it.decision), &it.rule)).or_default().push(it));
        let rows = rules.values().take(RULES_SHOWN).filter_map(|commands| {
            let (latest, times) = (commands.last()?, commands.len());
            Some([format!("  {times}× {}", latest.rule), text::line(&latest.command, 36), whereabouts(&latest.origin)])
        });
        write_section(f, &format!("The guard would have stopped {}", text::count(self.stopped.len(), "call")), rows)
    }
}

fn write_skipped(f: &mut fmt::Formatter<'_>, skipped: Skipped) -> fmt::Result {
    let counts = [
        ("torn lines", skipped.torn_lines),
        ("unknown entries", skipped.unknown_entries),
        ("chats in an older format", skipped.old_chats),
        ("unreadable files", skipped.unreadable_files),
        ("repeated turns", skipped.repeated_turns),
    ];
    let counts: Vec<String> = counts.iter().filter(|(_, n)| *n > 0).map(|(what, n)| format!("{what}: {n}")).collect();
    write_section(f, "Not read in full", counts.first().map(|_| [format!("  {}", counts.join(" · "))]))
}

fn write_section<const N: usize>(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    rows: impl IntoIterator<Item = [String; N]>,
) -> fmt::Result {
    let lines = style::aligned(rows);
    if lines.is_empty() { Ok(()) } else { writeln!(f, "\n{}\n{}", style::strong(title), lines.join("\n")) }
}

fn whereabouts(Origin { chat, project, at, .. }: &Origin) -> String {
    style::dim(format!("{} · {} · {}", text::line(file_name(project), 24), at.day(), chat.get(..8).unwrap_or(chat)))
}
