//! What any runner may print, and what shells and task runners print around it.

use super::*;

pub const FORMATS: &[OutputFormat] = &[&[Code(bare_tally), FailedTest(&["not ok %"], tap_name)], SHELL, TASKS];

/// A `test` folder beside a target that is not `.PHONY` makes `make test` end with one of these, and run nothing.
pub const IDLE_MAKE: &[&str] = &["%make: %' is up to date.", "%make: Nothing to be done for %"];

const SHELL: OutputFormat = &[
    Missing(&["bash: %: command not found", "bash: %: No such file or directory", "sh: %not found"]),
    Missing(&["/%/bash: %: command not found", "/%/bash: %: No such file or directory", "/bin/sh: %not found"]),
    Missing(&["zsh:%command not found: %", "(eval):%: command not found: %", "(eval):%no such file or directory: %"]),
    Missing(&["env: %: No such file or directory", "timeout: failed to run command %"]),
    Fatal(&["Command timed out after %", "Segmentation fault%", "bash: %Segmentation fault%"]),
    Fatal(&["/%/bash: %Segmentation fault%", "/%/bash: line % Aborted %", "/%/bash: line % Killed %"]),
    Trouble(&["SUMMARY: %Sanitizer: %", "Aborted", "Aborted (core dumped)", "Bus error%", "Killed", "Terminated"]),
];

const TASKS: OutputFormat = &[
    // make and ninja
    Missing(&["make%: No such file or directory", "make: *** No rule to make target %'.  Stop."]),
    Missing(&["make%: *** No targets specified and no makefile found%"]),
    TaskFailed(&["make%: *** %", "gmake%: *** %", "ninja: build stopped%"]),
    // npm
    Missing(&["npm % Missing script: %", "npm % could not determine executable to run"]),
    Missing(&["npm % Could not read package.json%", "Unknown command: \"%\""]),
    TaskFailed(&["npm ERR! %", "npm error %"]),
    // pnpm
    Missing(&["ERR_PNPM_NO_SCRIPT%", "ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL% not found"]),
    Empty(&["No projects matched the filters%", "None of the selected packages has a % script"]),
    TaskFailed(&["ELIFECYCLE%", "ERR_PNPM_%"]),
    // Yarn, Bun and Turborepo
    Missing(&["error Command \"%\" not found%", "error: Script not found %"]),
    Empty(&["error: No packages matched the filter", "%No tasks were executed%"]),
    TaskFailed(&["error Command failed with %", "error: script \"%\" exited with code %", "ERROR % run failed%"]),
    // just, Task, mise, Rake and Composer
    Missing(&["mise ERROR no task % found"]),
    Missing(&["error: Justfile does not contain recipe%", "Don't know how to build task %"]),
    TaskFailed(&["error: Recipe `%` failed %", "task: Failed to run task %"]),
    TaskFailed(&["rake aborted!", "Script % returned with error code %"]),
    // uv, tox and nox
    Missing(&["error: Failed to spawn: %", "error: unexpected argument '%' found", "error: unrecognized subcommand %"]),
    TaskFailed(&["evaluation failed :(%", "nox > Session % failed%"]),
];

/// A bare list of counts that says how many failed: RSpec, Minitest, ExUnit, Jasmine, Bats, scripts.
fn bare_tally(lines: &[&str], runs: &mut Runs) {
    const HEADINGS: [&str; 2] = ["Result: ", "Results: "];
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
            runs.close(at, counts);
        }
    }
}

/// `2 - name`, unless it is marked as expected to fail.
fn tap_name(rest: &str) -> Option<&str> {
    let (ordinal, name) = rest.split_once(' ')?;
    (is_number(ordinal) && !name.contains("# TODO")).then(|| before(name.trim_start_matches("- "), " # "))
}
