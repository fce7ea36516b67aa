//! Maven and Gradle, whose last word is on the build and not on the tests.

use super::super::counts::Counts;
use super::super::tally::Tally;
use super::super::text::{before, capture, fits, fits_any, starts_with_digit};

pub fn maven(lines: &[&str], tally: &mut Tally) {
    const LEVELS: [&str; 3] = ["[INFO] ", "[WARNING] ", "[ERROR] "];
    const FAILED: &[&str] = &["BUILD FAILURE", "COMPILATION ERROR%", "Failed to execute goal %", "[Help 1] %"];
    let (mut says_what_ran, mut closed) = (false, false);
    for (at, &line) in lines.iter().enumerate() {
        let message = LEVELS.iter().find_map(|level| line.strip_prefix(level)).unwrap_or(line);
        // The line for one class goes on to give a time, and so is not a list of counts.
        if message.starts_with("Tests run: ")
            && let Some(counts) = Counts::parse(message)
        {
            tally.add(counts);
            says_what_ran = true;
        } else if fits_any(&["No tests to run.", "Tests are skipped."], message) {
            says_what_ran = true;
        } else if message == "BUILD SUCCESS" || fits("[INFO] Finished at: %", line) && !closed {
            // A failed build goes on to print its errors, so the footer alone is a clean ending.
            close_build(at, std::mem::take(&mut says_what_ran), tally);
            closed = true;
        } else {
            tally.fail_if(fits_any(FAILED, message));
        }
    }
}

pub fn gradle(lines: &[&str], tally: &mut Tally) {
    let (mut ran, mut idle) = (false, false);
    for (at, &line) in lines.iter().enumerate() {
        if let Some(task) = capture("> Task :%", line).or_else(|| capture(":%", line)) {
            let name = before(task, " ").rsplit(':').next().unwrap_or(task);
            if name == "test" || name.ends_with("Test") && !name.starts_with("compile") {
                let is_idle = fits_any(&["% NO-SOURCE", "% SKIPPED"], task);
                idle |= is_idle;
                ran |= !is_idle;
            }
        } else if fits("BUILD SUCCESSFUL%", line) {
            close_build(at, idle && !ran, tally);
        } else if starts_with_digit(line) && fits("% completed, % failed%", line) {
            tally.add(Counts::parse(line).unwrap_or_default());
        } else {
            tally.fail_if(fits_any(&["BUILD FAILED%", "FAILURE: Build %"], line));
        }
    }
}

fn close_build(at: usize, says_what_ran: bool, tally: &mut Tally) {
    if says_what_ran { tally.close(at, Counts::default()) } else { tally.close_uncounted(at, Counts::default()) }
}
