//! How linters, type checkers and builds end.

use super::*;

pub const FORMATS: &[OutputFormat] = &[
    &[
        Checker("ruff"),
        Faults(&[UNFORMATTED]),
        Clean(&["All checks passed!", "Found % fixed, 0 remaining).", "% already formatted"]),
        Faults(&["Found % error.", "Found % errors.", "Found % remaining).", "[*] % fixable %"]),
    ],
    &[Checker("black"), Faults(&[UNFORMATTED, "% would fail to reformat%"]), Clean(&["% would be left unchanged."])],
    &[Checker("mypy dmypy"), Clean(&["Success: no issues found in %"]), Faults(&["Found % in % file% (%)"])],
    &[
        Checker("pyright basedpyright"),
        Clean(&["0 errors, % warning%, %"]),
        Faults(&["% error%, % warning%, % information%", "% error%, % warning%, % note%"]),
    ],
    &[Checker("tsc vue-tsc tsgo"), Faults(&["Found % error% in %", "Found % errors.", "error TS%", "Errors  Files"])],
    &[
        Checker("eslint"),
        Clean(&["✖ % (0 errors, %)"]),
        Faults(&["✖ % problem% (%)", "ESLint found too many warnings%", "Oops! Something went wrong!%"]),
    ],
    &[
        Checker("prettier"),
        Clean(&["All matched files use Prettier code style!"]),
        Faults(&["[warn] Code style issues found %", "[error] %"]),
    ],
    &[Checker("golangci-lint"), Clean(&["0 issues."]), Faults(&["% issues:"])],
    &[
        Checker("rubocop"),
        Clean(&["% inspected, no offenses detected%"]),
        Faults(&["% inspected, % offense% detected", "% inspected, % offense% detected, % autocorrectable"]),
    ],
    &[Checker("shellcheck"), Faults(&["https://www.shellcheck.net/wiki/SC%"])],
    &[Checker("phpstan"), Clean(&["[OK] No errors"]), Faults(&["[ERROR] Found % error%"])],
    &[
        Checker("dotnet msbuild"),
        Clean(&["Build succeeded%", "0 Error(s)"]),
        Faults(&["Build failed with %", "% Error(s)"]),
        Fatal(&["Build FAILED.", "Build failed with % error(s)%"]),
    ],
    &[Checker("vite"), Clean(&["✓ built in %"]), Faults(&["error during build:", "% Build failed in %"])],
    &[Checker("webpack"), Clean(&["webpack % compiled successfully%"]), Faults(&["webpack % compiled with % error%"])],
    &[Checker("swift"), Clean(&["Build complete!%"]), Faults(&["error: fatalError"])],
    &[Checker("dart flutter"), Clean(&["No issues found!%"]), Faults(&["% issue found.%", "% issues found.%"])],
];

/// Shares its line with the count of files that are fine.
const UNFORMATTED: &str = "% would be reformatted%";
