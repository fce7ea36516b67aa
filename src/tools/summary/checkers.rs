//! How linters, type checkers and builds end.

use super::text::{fits, fits_any};
use super::{RunnerReport, Summary, findings, signs};

struct Checker {
    names: &'static [&'static str],
    clean: &'static [&'static str],
    failing: &'static [&'static str],
}

/// Shares its line with the count of files that are fine.
const UNFORMATTED: &str = "% would be reformatted%";

const CHECKERS: &[Checker] = &[
    Checker {
        names: &["cargo", "clippy"],
        clean: &["Finished % target(s) in %"],
        failing: &["error: could not compile %", "error: could not document %", "error: failed to %"],
    },
    Checker {
        names: &["ruff"],
        clean: &["All checks passed!", "Found % fixed, 0 remaining).", "% already formatted"],
        failing: &["Found % error.", "Found % errors.", "Found % remaining).", "[*] % fixable %", UNFORMATTED],
    },
    Checker {
        names: &["black"],
        clean: &["% would be left unchanged."],
        failing: &[UNFORMATTED, "% would fail to reformat%"],
    },
    Checker {
        names: &["mypy", "dmypy"],
        clean: &["Success: no issues found in %"],
        failing: &["Found % in % file% (%)"],
    },
    Checker {
        names: &["pyright", "basedpyright"],
        clean: &["0 errors, % warning%, %"],
        failing: &["% error%, % warning%, % information%", "% error%, % warning%, % note%"],
    },
    Checker {
        names: &["tsc", "vue-tsc", "tsgo"],
        clean: &[],
        failing: &["Found % error% in %", "Found % errors.", "error TS%", "Errors  Files"],
    },
    Checker {
        names: &["eslint"],
        clean: &["✖ % (0 errors, %)"],
        failing: &["✖ % problem% (%)", "ESLint found too many warnings%", "Oops! Something went wrong!%"],
    },
    Checker {
        names: &["prettier"],
        clean: &["All matched files use Prettier code style!"],
        failing: &["[warn] Code style issues found %", "[error] %"],
    },
    Checker { names: &["golangci-lint"], clean: &["0 issues."], failing: &["% issues:"] },
    Checker {
        names: &["rubocop"],
        clean: &["% inspected, no offenses detected%"],
        failing: &["% inspected, % offense% detected", "% inspected, % offense% detected, % autocorrectable"],
    },
    Checker { names: &["shellcheck"], clean: &[], failing: &["https://www.shellcheck.net/wiki/SC%"] },
    Checker { names: &["phpstan"], clean: &["[OK] No errors"], failing: &["[ERROR] Found % error%"] },
    Checker {
        names: &["mvn", "mvnw", "maven"],
        clean: &["[INFO] BUILD SUCCESS", "[INFO] Finished at: %"],
        failing: &["[INFO] BUILD FAILURE", "[ERROR] Failed to execute goal %", "[ERROR] [Help 1] %"],
    },
    Checker {
        names: &["gradle", "gradlew"],
        clean: &["BUILD SUCCESSFUL%"],
        failing: &["BUILD FAILED%", "FAILURE: Build %"],
    },
    Checker {
        names: &["dotnet", "msbuild"],
        clean: &["Build succeeded%", "0 Error(s)"],
        failing: &["Build FAILED.", "Build failed with %", "% Error(s)"],
    },
    Checker {
        names: &["vite"],
        clean: &["✓ built in %"],
        failing: &["error during build:", "✗ Build failed in %", "x Build failed in %"],
    },
    Checker {
        names: &["webpack"],
        clean: &["webpack % compiled successfully%"],
        failing: &["webpack % compiled with % error%"],
    },
    Checker { names: &["swift"], clean: &["Build complete!%"], failing: &["error: fatalError"] },
    Checker {
        names: &["dart", "flutter"],
        clean: &["No issues found!%"],
        failing: &["% issue found.%", "% issues found.%"],
    },
];

pub fn judge(tool: &str, lines: &[&str]) -> RunnerReport {
    let signs = signs::read(lines);
    let found = findings::read(lines);
    let own = CHECKERS.iter().find(|checker| is_one_of(tool, checker.names));
    // One checker's ending says nothing of another's, but a task runner may have run any.
    let candidates = own.map_or(CHECKERS, std::slice::from_ref);
    let (clean, failing) = endings(candidates, lines);
    let own_clean = own.is_some() && clean.is_some();
    let crashed = signs.task_failed > clean || !own_clean && signs.fatal.max(signs.trouble) > clean;

    if found.is_empty() && !failing && signs.usage.max(signs.missing) > clean {
        if clean.is_some() { RunnerReport::Nothing } else { RunnerReport::Mistyped }
    } else if failing || crashed || clean.is_none() && !found.is_empty() {
        RunnerReport::Failed(Summary {
            failed: found.len().try_into().unwrap_or(u32::MAX),
            failing: found,
            ..Summary::default()
        })
    } else if own_clean {
        RunnerReport::Passed(Summary::default())
    } else {
        RunnerReport::Nothing
    }
}

/// `tool` may be a path, or have a subcommand: `./gradlew`, `go vet`.
fn is_one_of(tool: &str, names: &[&str]) -> bool {
    tool.split([' ', '/']).any(|word| names.contains(&word))
}

/// The last clean ending, and whether there is a failing one.
fn endings(checkers: &[Checker], lines: &[&str]) -> (Option<usize>, bool) {
    let (mut clean, mut failing) = (None, false);
    for (at, line) in lines.iter().enumerate() {
        // A clean ending is often a failing one with a count of zero, so it is tried first.
        if checkers.iter().any(|checker| fits_any(checker.clean, line)) && !fits(UNFORMATTED, line) {
            clean = Some(at);
        } else {
            failing |= checkers.iter().any(|checker| fits_any(checker.failing, line));
        }
    }
    (clean, failing)
}
