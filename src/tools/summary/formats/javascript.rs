//! Jest, Vitest, Mocha, `node --test`, Bun, Deno and Playwright.

use super::*;

/// Vitest's too.
pub const PLAYWRIGHT: OutputFormat = &[Code(playwright)];

pub const JEST: OutputFormat = &[
    Code(jest),
    FailedTest(&["FAIL %"], test_file),
    // In colour, Vitest puts a project's name between spaces and not between bars.
    FailedTest(&["FAIL   %"], |rest| test_file(rest.split_once("  ")?.1).and(untimed(rest))),
    FailedTest(&["● %"], jest_name),
    Usage(&["● Unrecognized CLI Parameter%", "CACError: Unknown option %"]),
    Empty(&["No tests found%", "No test files found%"]),
    Fatal(&["● Test suite failed to run", "Vitest caught % unhandled error%"]),
    Fatal(&["Jest: %threshold%", "ERROR: Coverage for % does not meet %"]),
];

pub const MOCHA: OutputFormat = &[
    Tally(&["% passing (%)"]),
    Code(mocha_failures),
    Usage(&["Error: No test files found: %"]),
    Trouble(&["Exception during run: %"]),
];

pub const NODE: OutputFormat = &[
    Code(node),
    FailedTest(&["✖ %ms)"], |rest| Some(rest.rsplit_once(" (")?.0)),
    RunFailed(&["# Error: %coverage does not meet threshold%", "ℹ Error: %coverage does not meet threshold%"]),
    Missing(&["Could not find '%'", "node: bad option: %"]),
    Trouble(&["Node.js v%", "FATAL ERROR: %"]),
];

pub const BUN: OutputFormat = &[
    Code(bun),
    FailedTest(&["(fail) %"], untimed),
    FailedTest(&["✗ %"], |rest| untimed(rest).filter(|name| name.len() < rest.len())),
    Empty(&["error: 0 test files matching %", "error: regex % matched 0 tests%"]),
    Empty(&["The following filters did not match any test files%"]),
];

pub const DENO: OutputFormat = &[
    Tally(&["ok | %", "FAILED | %"]),
    FailedTest(&["% ... FAILED (%s)"], untimed),
    Empty(&["error: No test modules found"]),
    Fatal(&["error: Test failed"]),
];

/// A file that fails to load shows only on the line for files, so the line for tests is not enough.
fn jest(lines: &[&str], runs: &mut Runs) {
    let mut saw_files = false;
    for (at, &line) in lines.iter().enumerate() {
        if let Some(files) = row(line, ["Test Suites: ", "Test Files  "]) {
            runs.fail_if(files.failed() > 0 || files.falls_short());
            saw_files = true;
        } else if let Some(tests) = row(line, ["Tests:  ", "Tests  "]) {
            if std::mem::take(&mut saw_files) && !tests.falls_short() {
                runs.close(at, tests);
            } else if tests.failed() > 0 {
                runs.add(tests);
            }
        } else if let Some(others) = row(line, ["Snapshots:  ", "Snapshots  ", "Errors  ", "Type Errors  "]) {
            runs.fail_if(others.failed() > 0);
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

/// `calc.test.js (5.1 s)`, or `|project| calc.test.js > suite > name`.
fn test_file(rest: &str) -> Option<&str> {
    untimed(rest).filter(|name| name.split(' ').take(2).any(|word| word.contains('.')))
}

fn jest_name(title: &str) -> Option<&str> {
    // An open handle is listed after a second space.
    const NOTICES: &[&str] =
        &[" ", "Unrecognized CLI", "Console", "Test suite failed", "Validation ", "Deprecation ", "Cannot log after"];
    (!NOTICES.iter().any(|notice| title.starts_with(notice))).then_some(title)
}

/// Failures are printed after passes, so a tail that shows the one shows the other.
fn mocha_failures(lines: &[&str], runs: &mut Runs) {
    const DEEPEST: usize = 12;
    let mut is_listing = false;
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| starts_with_digit(line)) {
        if number("% failing", line).or_else(|| number("% pending", line)).is_some() {
            runs.add(Counts::parse(line).unwrap_or_default());
            is_listing |= line.ends_with("failing");
        } else if let Some(first) = numbered(line).filter(|_| is_listing)
            && let Some(depth) = lines[at..].iter().take(DEEPEST).position(|part| part.ends_with(':'))
        {
            // Each enclosing suite has a line, and the title ends with a colon.
            runs.name_failure(at, [&[first], &lines[at + 1..=at + depth]].concat().join(" ").trim_end_matches(':'));
        }
    }
}

/// One number to a line, after `#` in TAP and `ℹ` in the spec reporter. tape ends its TAP with `# ok`.
fn node(lines: &[&str], runs: &mut Runs) {
    let goes_on = |at: usize| lines.iter().skip(at).take(5).any(|line| line.contains(" duration_ms "));
    let (mut counts, mut total) = (Counts::default(), None);
    for (at, line) in lines.iter().enumerate() {
        let Some(entry) = line.strip_prefix("# ").or_else(|| line.strip_prefix("ℹ ")) else { continue };
        let (label, value) = entry.split_once(' ').unwrap_or((entry, ""));
        match (label, value.trim().parse()) {
            ("duration_ms", _) => close_block(at, std::mem::take(&mut counts), runs),
            ("ok", _) if counts.passed.is_some() => runs.close(at, std::mem::take(&mut counts)),
            ("tests", Ok(number)) => total = Some(number),
            // A filter may have dropped the rest of the block, but every test is accounted for.
            ("fail", Ok(0)) if total.is_some() && counts.passed == total && !goes_on(at) => {
                runs.close(at, std::mem::take(&mut counts));
            }
            // Cancellations come after failures, and alone would pass for the whole count.
            ("cancelled", Ok(0)) => {}
            ("pass" | "fail" | "cancelled" | "skipped" | "todo", Ok(number)) => counts.add(number, label),
            _ => {}
        }
    }
    runs.add(Counts::failing(counts.failed()));
}

/// Closes a summary of several lines, whose top a `tail` may have taken.
fn close_block(at: usize, counts: Counts, runs: &mut Runs) {
    match (counts.passed, counts.failed) {
        (_, None) => {}
        (None, Some(0)) if counts.skipped() == 0 => runs.close_uncounted(at, counts),
        (None, Some(0)) => {}
        (_, Some(_)) => runs.close(at, counts),
    }
}

fn bun(lines: &[&str], runs: &mut Runs) {
    const OUTCOMES: &[&str] = &["% pass", "% fail", "% skip", "% todo", "% error", "% errors"];
    const LONGEST_BLOCK: usize = 8;
    for (at, line) in lines.iter().enumerate() {
        let Some(total) = number("Ran % test% across %", line) else { continue };
        let block = lines[..at].iter().rev().take(LONGEST_BLOCK).take_while(|line| !line.starts_with("Ran "));
        let outcomes = block.filter(|line| starts_with_digit(line) && fits_any(OUTCOMES, line));
        let counts = outcomes.fold(Counts::default(), |counts, line| counts.with(line).unwrap_or(counts));
        if total == 0 { runs.close(at, counts) } else { close_block(at, counts, runs) }
    }
}

/// Playwright lists failures above the line for passes, so that line counts only below something else of the run's.
fn playwright(lines: &[&str], runs: &mut Runs) {
    let mut seen_from_above = false;
    for (at, &line) in lines.iter().enumerate() {
        seen_from_above |= fits_any(&["Running % using % worker%", "✓ % › %"], line);
        if !starts_with_digit(line) {
            continue;
        }
        if let Some(failed) = number("% failed", line).or_else(|| number("% interrupted", line))
            && lines.get(at + 1).is_some_and(|test| fits("% › %", test))
        {
            runs.add(Counts::failing(failed));
        } else if seen_from_above && let Some(passed) = number("% passed (%)", line) {
            runs.close(at, Counts::passing(passed));
        }
    }
}
