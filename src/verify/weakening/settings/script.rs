//! Scripts, recipes and CI steps that run less than they did, or hide the result.

use std::collections::{BTreeMap, HashSet};

use super::flatten::{Setting, lines};
use super::{covers, is_clutter};
use crate::words::{Words, file_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    Test,
    Lint,
    Types,
}

const PROGRAMS: &[(Purpose, &str)] = &[
    (
        Purpose::Test,
        "pytest py.test unittest tox nox jest vitest mocha ava tap playwright cypress rspec phpunit pest ctest \
        nextest gotestsum bats",
    ),
    (
        Purpose::Lint,
        "eslint biome oxlint stylelint ruff flake8 pylint clippy golangci-lint vet staticcheck rubocop phpcs credo \
        swiftlint shellcheck",
    ),
    (Purpose::Types, "tsc vue-tsc mypy pyright basedpyright phpstan psalm dialyzer"),
];
/// Programs that take a task's name, and the names that say what a task is for.
const TASK_RUNNERS: Words = Words(
    "npm pnpm yarn bun deno node make just task cargo go mvn mvnw gradle gradlew dotnet mix \
    swift rake rails composer turbo nx manage.py artisan run-s run-p npm-run-all",
);
const TASKS: &[(Purpose, &str)] = &[
    (Purpose::Test, "test tests test:* test-* test_* --test *-test *-tests spec verify check ci e2e"),
    (Purpose::Lint, "lint lint:* lint-*"),
    (Purpose::Types, "typecheck type-check types"),
];
const INERT: Words =
    Words("echo printf true : exit cd set export rm mkdir sleep cat tee tail head grep pip pip3 fi then else done");
/// Flags that leave something out.
const FILTERS: Words = Words(
    "-k --deselect --ignore --ignore-glob --ignore-pattern --exclude* --skip -skip -run -short \
    --grep* -g --fgrep --filter --tests --testNamePattern --testPathPattern* --testPathIgnorePatterns \
    --test-name-pattern --test-skip-pattern --test-only --onlyChanged --changed --lf --last-failed --collect-only \
    --co --no-run --list* --dry-run --lib --bins --doc --tag --example --only --exit-zero --extend-ignore --disable* \
    --no-strict* --allow -A --except -Dtest -DskipTests -DskipITs -Dmaven.test.* --updateSnapshot --snapshot-update \
    --noCheck --version --help",
);
/// Short flags that filter only for some programs.
const OWN_FILTERS: &[(&str, &str)] = &[
    ("pytest", "-m"),
    ("jest vitest bun", "-t -u"),
    ("cargo clippy nextest", "-p --package --test -E"),
    ("gradle*", "-x"),
    ("ctest", "-R -E"),
];
/// Flags whose loss leaves something out.
const WIDENERS: Words =
    Words("--workspace --all --all-targets --all-features --strict --recursive --doctest-modules -D -Dwarnings");
const TAKES_VALUE: Words = Words(
    "-c -n -o -p -r -j -f -W -D -C --config* --cov --cov-report --reporter* --require --import \
    --loader --timeout -timeout --junit* --format --output* --ext --project --features --target --profile \
    --manifest-path --tb --env* --maxWorkers --rootdir --log* -tags -coverprofile -count --color --test-reporter \
    --cache-* --dist --ui",
);
const FLOORS: Words = Words("--cov-fail-under --fail-under* --lines --branches --level");
const CEILINGS: Words = Words("--max-warnings");

/// One run of a check.
#[derive(Debug, Default)]
pub struct Run {
    text: String,
    /// `pytest`, or `cargo test`.
    program: String,
    /// `None` is a command that is not known, and may run anything.
    purpose: Option<Purpose>,
    filters: Vec<String>,
    wideners: Vec<String>,
    targets: Vec<String>,
    floor: Option<f64>,
    ceiling: Option<f64>,
    is_masked: bool,
}

/// A file's runs, by the script that they are in.
pub type Scripts = BTreeMap<String, Vec<Run>>;

pub fn is_command(setting: &Setting) -> bool {
    setting.is_under("scripts script run commands command cmd cmds checks tasks addopts")
        && !setting.is_under("coverage env deps desc working-directory")
        && (!setting.is_under("run") || setting.name() == "run" || setting.name() == "command")
}

fn is_never(condition: &str) -> bool {
    matches!(condition, "false" | "${{ false }}") || condition.starts_with("false &&")
}

pub fn read(path: &str, settings: &[Setting]) -> Scripts {
    let is_tolerant = |setting: &&Setting| {
        Words("continue-on-error allow_failure ignore_outcome ignore_error").has(setting.name())
            && setting.value.eq_ignore_ascii_case("true")
            || setting.name() == "if" && is_never(&setting.value)
    };
    let tolerant: HashSet<&[String]> =
        settings.iter().filter(is_tolerant).filter_map(|setting| Some(setting.key.split_last()?.1)).collect();
    let mut scripts = Scripts::new();
    for setting in settings.iter().filter(|setting| is_command(setting)) {
        let (script, text) = match setting.name() {
            "addopts" if path.contains("rspec") => ("addopts", format!("rspec {}", setting.value)),
            "addopts" if path.contains("mocha") => ("addopts", format!("mocha {}", setting.value)),
            "addopts" => ("addopts", format!("pytest {}", setting.value)),
            name if setting.is_under("scripts") => (name, setting.value.clone()),
            _ => ("", setting.value.clone()),
        };
        let is_tolerated = (0..setting.key.len()).any(|depth| tolerant.contains(&setting.key[..depth]));
        let runs = lines(&text.replace("\\\n", " "))
            .flat_map(runs)
            .map(|run| Run { is_masked: run.is_masked || is_tolerated, ..run })
            .collect::<Vec<_>>();
        scripts.entry(script.to_owned()).or_default().extend(runs);
    }
    scripts
}

fn runs(line: &str) -> Vec<Run> {
    let words = words(line);
    let is_joint = |word: &String| matches!(word.as_str(), "&&" | "||" | ";" | "|");
    let ends_well = |pair: &[String]| {
        matches!(pair[0].as_str(), "||" | ";")
            && (Words("true :").has(&pair[1]) || pair[0] == "||" && pair[1] == "echo")
    };
    let exits_well = words.ends_with(&["exit".to_owned(), "0".to_owned()]);
    let last_mask = if exits_well { Some(words.len()) } else { words.windows(2).rposition(ends_well) };
    let mut position = 0;
    let run = |command: &[String]| {
        position += command.len() + 1;
        // Make ignores the status of a line that starts with a dash.
        let is_masked = last_mask.is_some_and(|mask| position <= mask + 1) || line.trim_start().starts_with('-');
        Run::read(command).map(|run| Run { is_masked, text: line.trim().to_owned(), ..run })
    };
    const MAX_RUNS: usize = 32;
    words.split(is_joint).filter_map(run).take(MAX_RUNS).collect()
}

/// Recipes and CI steps hold templates that are not shell, so they are only split into words.
fn words(line: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for c in line.replace("\\\"", "\"").chars() {
        let Some(word) = words.last_mut() else { break };
        let is_joint = |c| "&|;".contains(c);
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (None, _) if c.is_whitespace() => words.push(String::new()),
            (None, _) if word.starts_with(is_joint) != is_joint(c) && !word.ends_with('>') => words.push(c.to_string()),
            _ => word.push(c),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

impl Run {
    fn read(words: &[String]) -> Option<Self> {
        let bare = |at: usize| file_name(words[at].trim_start_matches(['-', '@', '(']));
        if words.is_empty()
            || INERT.has(bare(0))
            || words.iter().take(3).any(|word| Words("install add sync").has(word))
            || words.starts_with(&["npm".to_owned(), "ci".to_owned()])
        {
            return None;
        }
        let look_up = |table: &[(Purpose, &str)], word: &str| {
            table.iter().find(|(_, names)| Words(names).has(word)).map(|&(purpose, _)| purpose)
        };
        let program = (0..words.len()).find_map(|at| Some((at, bare(at).to_owned(), look_up(PROGRAMS, bare(at))?)));
        let task = || {
            let runner = (0..words.len()).find(|&at| TASK_RUNNERS.has(bare(at)))?;
            let mut tasks = (runner + 1..words.len()).filter(|&at| words[at - 1] != "-x");
            tasks.find_map(|at| Some((at, format!("{} {}", bare(runner), words[at]), look_up(TASKS, &words[at])?)))
        };
        let Some((at, program, purpose)) = program.or_else(task) else {
            let may_check = !words.iter().any(|word| Words("build compile fmt format --version").has(word));
            return may_check.then(|| Self { program: words.join(" "), ..Self::default() });
        };
        let mut run = Self { program, purpose: Some(purpose), ..Self::default() };
        run.filters.extend(
            words[..at]
                .iter()
                .filter(|word| word.starts_with("-D") && Words("-Dskip* -Dtest=* -Dmaven.test.*").has(word))
                .cloned(),
        );
        run.read_arguments(&words[at + 1..]);
        // `ruff format` and `playwright install` are other commands of the same program.
        (!run.targets.iter().any(|target| target == "format")).then_some(run)
    }

    fn read_arguments(&mut self, words: &[String]) {
        let mut words = words.iter().map(String::as_str).take_while(|word| !word.contains('>')).peekable();
        // To a build tool, a further word is a further task.
        let takes_targets = !self.is_by("mvn* gradle* make just rake turbo run-* npm-run-all");
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                let is_target = takes_targets
                    && !Words("discover run check test analyse analyze watch clean *$* *{* *}* *=*").has(word)
                    && word.parse::<f64>().is_err();
                self.targets.extend(is_target.then(|| word.to_owned()));
                continue;
            }
            let (flag, joined) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
            let is_filter = FILTERS.has(flag)
                || OWN_FILTERS.iter().any(|(programs, flags)| self.is_by(programs) && Words(flags).has(flag));
            let takes_value = is_filter || [TAKES_VALUE, FLOORS, CEILINGS].iter().any(|flags| flags.has(flag));
            // After a long flag that is not known, a plain word is more likely its value than a target.
            let is_setting =
                |next: &str| flag.len() > 2 && flag.starts_with("--") && !Words("*/* *.* *test* src spec").has(next);
            let value = joined
                .or_else(|| words.next_if(|next| !next.starts_with('-') && (takes_value || is_setting(next))))
                .unwrap_or_default();
            match flag {
                _ if is_filter && !is_clutter(value) && value != "false" => {
                    self.filters.push(format!("{flag} {value}"))
                }
                _ if WIDENERS.has(flag) => {
                    self.wideners.push(flag.replace("-Dwarnings", "-D").replace("--workspace", "--all"))
                }
                _ if FLOORS.has(flag) => self.floor = value.parse().ok(),
                _ if CEILINGS.has(flag) => self.ceiling = value.parse().ok(),
                _ => {}
            }
        }
    }

    fn is_by(&self, programs: &str) -> bool {
        self.program.split(' ').next().is_some_and(|program| Words(programs).has(program))
    }

    /// Whether it proves as much as `old` did about the targets that it runs on.
    fn is_as_strict_as(&self, old: &Self) -> bool {
        let same_flags = self.filters.iter().all(|filter| {
            old.filters.contains(filter)
                || old.filters.iter().any(|was| filter.starts_with(was.as_str()) && filter.contains(" or "))
        }) && old.wideners.iter().all(|flag| self.wideners.contains(flag))
            && self.floor >= old.floor
            && old.ceiling.is_none_or(|was| self.ceiling.is_some_and(|is| is <= was));
        (old.is_masked || !self.is_masked) && (same_flags || self.program != old.program && self.filters.is_empty())
    }
}

fn reaches(heirs: &[&Run], old: &Run) -> bool {
    let targets: Vec<&str> = heirs.iter().flat_map(|run| &run.targets).map(String::as_str).collect();
    let is_whole = |target: &&str| {
        let place = target.trim_start_matches("./").trim_end_matches('/');
        place.is_empty()
            || Words(". ... test tests spec src *.config.*").has(place)
            || target.contains("**")
            || target.contains("/*.")
    };
    if heirs.iter().any(|run| run.targets.is_empty()) || heirs.iter().any(|run| run.program != old.program) {
        return true;
    }
    if old.targets.is_empty() {
        return targets.iter().any(is_whole);
    }
    !super::is_narrower(&old.targets.iter().map(String::as_str).collect::<Vec<_>>(), &targets)
        || old.targets.iter().all(|was| targets.iter().any(|is| covers(is, was)))
}

/// The scripts of `before` that now prove less, each with what it now says. `elsewhere` is other files' runs.
pub fn weakened(before: &Scripts, after: &Scripts, elsewhere: &[&Run]) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (name, was) in
        before.iter().filter(|(name, _)| !Words("*watch* *fix* *debug* *update* dev start *format*").has(name))
    {
        let is = after.get(name).map_or(&[][..], Vec::as_slice);
        let is_new = |run: &&Run| !was.iter().any(|old| old.program == run.program);
        let renamed: Vec<&Run> = after
            .iter()
            .filter(|(other, _)| !after.contains_key(name) && !before.contains_key(*other))
            .flat_map(|(_, runs)| runs)
            .collect();
        let loss = was
            .iter()
            .filter(|old| {
                old.purpose.is_some() && !is.iter().any(|run| run.text == old.text && run.is_masked == old.is_masked)
            })
            .find_map(|old| {
                let mut heirs: Vec<&Run> = is.iter().filter(|run| run.program == old.program).collect();
                if heirs.is_empty() {
                    let moved = renamed
                        .iter()
                        .chain(elsewhere.iter().filter(|_| name.is_empty() || name == "addopts"))
                        .copied();
                    heirs = is
                        .iter()
                        .filter(is_new)
                        .chain(moved)
                        .filter(|run| {
                            run.purpose.is_none()
                                || run.purpose == old.purpose
                                || run.program.starts_with("make ")
                                || run.program.ends_with(" ci")
                                || run.program.ends_with(" check")
                        })
                        .collect();
                }
                let Some(first) = heirs.first() else {
                    let is_harmless = name == "addopts" && old.floor.is_none()
                        || old.is_masked
                        || !after.contains_key(name)
                            && !name.is_empty()
                            && !Words("test lint check typecheck addopts").has(name);
                    return (!is_harmless).then(|| format!("no longer runs {}", old.program));
                };
                let text = first.text.clone();
                heirs.retain(|run| run.is_as_strict_as(old));
                (heirs.is_empty() || !reaches(&heirs, old)).then_some(text)
            });
        found.extend(loss.map(|text| (name.clone(), text)));
    }
    found
}

/// Default options apply to every run, so having none is the same as having empty ones.
pub fn assume_defaults(before: &mut Scripts, after: &Scripts) {
    if let Some(run) = after.get("addopts").and_then(|runs| runs.first()) {
        before
            .entry("addopts".to_owned())
            .or_insert_with(|| vec![Run { program: run.program.clone(), purpose: run.purpose, ..Run::default() }]);
    }
}
