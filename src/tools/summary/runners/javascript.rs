//! jest, vitest, mocha, node --test, bun and Playwright.

use super::super::counts::Counts;
use super::super::tally::Tally;
use super::super::text::{fits, fits_any, number, starts_with_digit};

/// Jest and Vitest. A file that fails to load shows only on the line for files, so the line for tests is not enough.
pub fn jest(lines: &[&str], tally: &mut Tally) {
    let mut saw_files = false;
    for (at, &line) in lines.iter().enumerate() {
        if let Some(files) = row(line, ["Test Suites: ", "Test Files  "]) {
            tally.fail_if(files.failed() > 0 || files.falls_short());
            saw_files = true;
        } else if let Some(tests) = row(line, ["Tests:  ", "Tests  "]) {
            if std::mem::take(&mut saw_files) && !tests.falls_short() {
                tally.close(at, tests);
            } else if tests.failed() > 0 {
                tally.add(tests);
            }
        } else if let Some(others) = row(line, ["Snapshots:  ", "Snapshots  ", "Errors  ", "Type Errors  "]) {
            tally.fail_if(others.failed() > 0);
        }
    }
}

/// `1 failed, 2 passed, 3 total` or `1 failed | 2 passed (3)`, after one of the headings.
fn row<const N: usize>(line: &str, headings: [&str; N]) -> Option<Counts> {
    let list = headings.iter().find_map(|heading| line.strip_prefix(heading))?.trim_start();
    if list == "no tests" {
        return Some(Counts::default());
    }
    let counts = Counts::parse(list)?;
    let in_brackets = list.rsplit_once('(').and_then(|(_, total)| number("%)", total));
    let out_of = list.rsplit_once(" of ").and_then(|(_, total)| number("% total", total));
    Some(Counts { total: counts.total.or(in_brackets).or(out_of), ..counts })
}

/// Failures are printed after passes, so a tail that shows the one shows the other.
pub fn mocha(lines: &[&str], tally: &mut Tally) {
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| starts_with_digit(line)) {
        if let Some(passed) = number("% passing (%)", line) {
            tally.close(at, Counts::passing(passed));
        } else if number("% failing", line).or_else(|| number("% pending", line)).is_some() {
            tally.add(Counts::parse(line).unwrap_or_default());
        }
    }
}

/// One number to a line, after `#` in TAP and `ℹ` in the spec reporter. tape ends its TAP with `# ok`.
pub fn node(lines: &[&str], tally: &mut Tally) {
    let goes_on = |at: usize| lines.iter().skip(at).take(5).any(|line| line.contains(" duration_ms "));
    let (mut counts, mut total) = (Counts::default(), None);
    for (at, line) in lines.iter().enumerate() {
        let Some(entry) = line.strip_prefix("# ").or_else(|| line.strip_prefix("ℹ ")) else { continue };
        let (label, value) = entry.split_once(' ').unwrap_or((entry, ""));
        match (label, value.trim().parse()) {
            ("duration_ms", _) => close_block(at, std::mem::take(&mut counts), tally),
            ("ok", _) if counts.passed.is_some() => tally.close(at, std::mem::take(&mut counts)),
            ("tests", Ok(number)) => total = Some(number),
            // A filter may have dropped the rest of the block, but every test is accounted for.
            ("fail", Ok(0)) if total.is_some() && counts.passed == total && !goes_on(at) => {
                tally.close(at, std::mem::take(&mut counts));
            }
            // Cancellations come after failures, and alone would pass for the whole count.
            ("cancelled", Ok(0)) => {}
            ("pass" | "fail" | "cancelled" | "skipped" | "todo", Ok(number)) => counts.add(number, label),
            ("Error:", _) => tally.fail_if(value.contains("coverage does not meet threshold")),
            _ => {}
        }
    }
    tally.add(Counts::failing(counts.failed()));
}

/// Closes a summary of several lines, whose top a `tail` may have taken.
fn close_block(at: usize, counts: Counts, tally: &mut Tally) {
    match (counts.passed, counts.failed) {
        (_, None) => {}
        (None, Some(0)) if counts.skipped() == 0 => tally.close_uncounted(at, counts),
        (None, Some(0)) => {}
        (_, Some(_)) => tally.close(at, counts),
    }
}

pub fn bun(lines: &[&str], tally: &mut Tally) {
    const OUTCOMES: &[&str] = &["% pass", "% fail", "% skip", "% todo", "% error", "% errors"];
    const LONGEST_BLOCK: usize = 8;
    for (at, line) in lines.iter().enumerate() {
        let Some(total) = number("Ran % test% across %", line) else { continue };
        let mut counts = Counts::default();
        for line in lines.iter().take(at).rev().take(LONGEST_BLOCK).take_while(|line| !line.starts_with("Ran ")) {
            if fits_any(OUTCOMES, line)
                && let Some((number, label)) = line.split_once(' ')
                && let Ok(number) = number.parse()
            {
                counts.add(number, label);
            }
        }
        if total == 0 { tally.close(at, counts) } else { close_block(at, counts, tally) }
    }
}

/// Playwright lists failures above the line for passes, so that line counts only below something else of the run's.
pub fn playwright(lines: &[&str], tally: &mut Tally) {
    let mut seen_from_above = false;
    for (at, &line) in lines.iter().enumerate() {
        seen_from_above |= fits_any(&["Running % using % worker%", "✓ % › %"], line);
        if !starts_with_digit(line) {
            continue;
        }
        if let Some(failed) = number("% failed", line).or_else(|| number("% interrupted", line))
            && lines.get(at + 1).is_some_and(|test| fits("% › %", test))
        {
            tally.add(Counts::failing(failed));
        } else if seen_from_above && let Some(passed) = number("% passed (%)", line) {
            tally.close(at, Counts::passing(passed));
        }
    }
}
