//! Runners that sum up in a line: RSpec, Minitest, ExUnit, PHPUnit, dotnet, CTest and their likes.

use super::super::counts::Counts;
use super::super::tally::Tally;
use super::super::text::{before, fits, fits_any, number, split, starts_with_digit};

/// A bare list of counts that says how many failed: RSpec, Minitest, ExUnit, Jasmine, Bats, Deno, scripts.
pub fn one_line(lines: &[&str], tally: &mut Tally) {
    const HEADINGS: [&str; 4] = ["ok | ", "FAILED | ", "Result: ", "Results: "];
    for (at, &line) in lines.iter().enumerate() {
        let list = HEADINGS.iter().find_map(|heading| line.strip_prefix(heading)).unwrap_or(line);
        // pytest and Gradle have readers of their own.
        if starts_with_digit(list)
            && list.contains(" fail")
            && !fits_any(&["% in %", "% completed, %"], list)
            && let Some(counts) = Counts::parse(list)
            && counts.failed.is_some()
            && counts.passed.or(counts.total).is_some()
        {
            tally.close(at, counts);
        }
    }
}

/// RSpec counts a path that is not there as an error, raised by its own code for loading files.
pub fn rspec_paths(lines: &[&str], tally: &mut Tally) {
    for pair in lines.windows(2) {
        if pair == ["Failure/Error: __send__(method, file)", "LoadError:"] {
            tally.mistype();
        }
    }
}

pub fn phpunit(lines: &[&str], tally: &mut Tally) {
    for (at, &line) in lines.iter().enumerate() {
        if let Some(tests) = number("OK (% test%, % assertion%)", line) {
            tally.close(at, Counts::passing(tests));
        } else if fits("Tests: %, Assertions: %.", line)
            && let Some(counts) = Counts::parse(line.trim_end_matches('.'))
        {
            tally.close(at, counts);
        } else {
            tally.fail_if(matches!(line, "FAILURES!" | "ERRORS!"));
        }
    }
}

pub fn dotnet(lines: &[&str], tally: &mut Tally) {
    const HEADINGS: [&str; 4] = ["Passed!  - ", "Failed!  - ", "Skipped! - ", "Test summary: "];
    for (at, &line) in lines.iter().enumerate() {
        if let Some(list) = HEADINGS.iter().find_map(|heading| line.strip_prefix(heading))
            && let Some(counts) = Counts::parse(before(before(list, ", Duration"), ", duration"))
        {
            tally.fail_if(line.starts_with("Failed!"));
            tally.close(at, counts);
        } else if fits_any(&["Test Run Successful.", "Test Run Failed.", "Test run summary: %"], line) {
            tally.fail_if(line.contains("Failed"));
            tally.close(at, column(lines.iter().copied().skip(at + 1)));
        } else {
            tally.fail_if(line.ends_with("proj]") && line.contains(": error "));
        }
    }
}

/// The verbose summary of dotnet, with one `Label: 3` to a line.
fn column<'a>(lines: impl Iterator<Item = &'a str>) -> Counts {
    let mut counts = Counts::passing(0);
    for (label, number) in lines.take(5).filter_map(|line| split(line, ": ")) {
        counts.add(number.parse().unwrap_or(0), label);
    }
    counts
}

/// `67% tests passed, 1 tests failed out of 3`. Tests that skipped themselves are in the total, and listed below it.
pub fn ctest(lines: &[&str], tally: &mut Tally) {
    let mut summary: Option<(usize, Counts)> = None;
    for (at, &line) in lines.iter().enumerate().filter(|(_, line)| starts_with_digit(line)) {
        if let Some((_, rest)) = split(line, "% tests passed")
            && let Some(total) = split(rest, " out of ").and_then(|(_, total)| total.parse().ok())
        {
            let counts = Counts { total: Some(total), failed: number(", % tests failed%", rest), ..Counts::default() };
            if let Some((at, earlier)) = summary.replace((at, counts)) {
                tally.close(at, earlier);
            }
        } else if let Some((_, counts)) = &mut summary
            && fits("% - % (Skipped)", line)
        {
            counts.add(1, "skipped");
        }
    }
    if let Some((at, counts)) = summary {
        tally.close(at, counts);
    }
}
