//! Maven and Gradle, whose last word is on the build and not on the tests.

use super::*;

pub const MAVEN: OutputFormat = &[
    Checker("mvn mvnw maven"),
    Code(maven),
    // `app.CalcTest.adds -- Time elapsed: 0.01 s <<< FAILURE!`
    FailedTest(&["[ERROR] %<<< %!"], |rest| {
        (!rest.starts_with("Tests run:")).then(|| before(rest, "Time elapsed").trim_end_matches([' ', '-']))
    }),
    // `CalcTest.adds:12 expected…`
    FailedTest(&["[ERROR]   %"], |rest| rest.split([':', ' ']).next().filter(|name| name.contains('.'))),
    Clean(&["[INFO] BUILD SUCCESS", "[INFO] Finished at: %"]),
    RunFailed(&["%BUILD FAILURE", "[ERROR] COMPILATION ERROR%"]),
    RunFailed(&["[ERROR] Failed to execute goal %", "[ERROR] [Help 1] %"]),
    Usage(&["[ERROR] Unknown lifecycle phase %", "[ERROR] The goal you specified requires a project %"]),
    Usage(&["[ERROR] Could not find the selected project in the reactor%"]),
];

pub const GRADLE: OutputFormat = &[
    Checker("gradle gradlew"),
    Code(gradle),
    FailedTest(&["% FAILED"], |name| name.contains(" > ").then_some(name)),
    Clean(&["BUILD SUCCESSFUL%"]),
    RunFailed(&["BUILD FAILED%", "FAILURE: Build %"]),
    Usage(&["Task '%' not found in %", "Unknown command-line option '%"]),
];

fn maven(lines: &[&str], runs: &mut Runs) {
    const LEVELS: [&str; 3] = ["[INFO] ", "[WARNING] ", "[ERROR] "];
    let (mut says_what_ran, mut closed) = (false, false);
    for (at, &line) in lines.iter().enumerate() {
        let message = LEVELS.iter().find_map(|level| line.strip_prefix(level)).unwrap_or(line);
        // The line for one class goes on to give a time, and so is not a list of counts.
        if message.starts_with("Tests run: ")
            && let Some(counts) = Counts::parse(message)
        {
            runs.add(counts);
            says_what_ran = true;
        } else if fits_any(&["No tests to run.", "Tests are skipped."], message) {
            says_what_ran = true;
        } else if message == "BUILD SUCCESS" || fits("[INFO] Finished at: %", line) && !closed {
            // A failed build goes on to print its errors, so the footer alone is a clean ending.
            close_build(at, std::mem::take(&mut says_what_ran), runs);
            closed = true;
        }
    }
}

fn gradle(lines: &[&str], runs: &mut Runs) {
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
            close_build(at, idle && !ran, runs);
        } else if starts_with_digit(line) && fits("% completed, % failed%", line) {
            runs.add(Counts::parse(line).unwrap_or_default());
        }
    }
}

fn close_build(at: usize, says_what_ran: bool, runs: &mut Runs) {
    if says_what_ran { runs.close(at, Counts::default()) } else { runs.close_uncounted(at, Counts::default()) }
}
