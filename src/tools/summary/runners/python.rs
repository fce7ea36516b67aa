//! pytest and unittest.

use super::super::counts::Counts;
use super::super::tally::Tally;
use super::super::text::{capture, fits, fits_any, number, starts_with_digit};

pub fn pytest(lines: &[&str], tally: &mut Tally) {
    for (at, line) in lines.iter().enumerate() {
        let line = line.trim_matches(['=', ' ']);
        if line == "test session starts" {
            tally.begin();
        } else if let Some(counts) = pytest_summary(line) {
            tally.close(at, counts);
        }
    }
}

/// `1 failed, 2 passed in 0.12s`, with `(0:01:02)` after a long run.
fn pytest_summary(line: &str) -> Option<Counts> {
    if fits_any(&["no tests ran in %", "no tests collected%"], line) {
        return Some(Counts::default());
    }
    let (list, time) = starts_with_digit(line).then(|| line.rsplit_once(" in "))??;
    time.split(['s', ' ']).next()?.parse::<f32>().ok()?;
    if fits("% test% collected%", list) && !list.contains("error") {
        return Some(Counts::default());
    }
    let counts = Counts::parse(list)?;
    let has_outcome = counts.passed.or(counts.failed).or(counts.skipped).or(counts.filtered).is_some();
    (has_outcome && counts.total.is_none() || fits("% warning%", list)).then_some(counts)
}

pub fn unittest(lines: &[&str], tally: &mut Tally) {
    let mut total = None;
    let mut unloaded = None;
    for (at, &line) in lines.iter().enumerate() {
        if line.starts_with("ERROR: ") {
            unloaded = capture("ERROR: % (unittest.loader._FailedTest%)", line);
        } else if unloaded.is_some_and(|name| is_absent(name, line)) {
            unloaded = None;
            tally.mistype();
        } else if let Some(ran) = number("Ran % test% in %s", line) {
            total = Some(ran);
            tally.begin();
        } else if let Some(counts) = capture("FAILED (%)", line).and_then(Counts::parse) {
            tally.fail_if(true);
            tally.close(at, Counts { total: total.take(), ..counts });
        } else if total.is_some() && fits_any(&["OK", "OK (%)", "NO TESTS RAN%"], line) {
            let counts = capture("OK (%)", line).and_then(Counts::parse).unwrap_or_default();
            tally.close(at, Counts { total: total.take(), ..counts });
        }
    }
}

/// The test that could not be loaded is itself what is missing, and not something that it imports.
fn is_absent(test: &str, error: &str) -> bool {
    let missing = match capture("ModuleNotFoundError: No module named '%'", error) {
        Some(module) => module.rsplit('.').next(),
        None if error.starts_with("AttributeError: ") => error.rsplit('\'').nth(1),
        None => None,
    };
    missing == Some(test)
}
