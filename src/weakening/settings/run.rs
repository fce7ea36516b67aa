//! The checks in a script, and how strict each is.

use super::is_clutter;
use crate::shell::{self, Command, Context, Dialect, Output, Part, Reading, Status, Word};
use crate::tools;
use crate::tools::Kind;
use crate::words::{Words, file_name};

/// Names that tell a check even without the program or subcommand that the table of tools asks for.
const BARE_NAMES: &[(Kind, &str)] = &[(Kind::Test, "tox nox nextest"), (Kind::Lint, "ruff clippy vet")];
/// Programs that take a task's name, and the names that say what a task is for.
const TASK_RUNNERS: Words = Words(
    "npm pnpm yarn bun deno node make just task cargo go mvn mvnw gradle gradlew dotnet mix \
    swift rake rails composer turbo nx manage.py artisan run-s run-p npm-run-all",
);
const TASKS: &[(Kind, &str)] = &[
    (Kind::Test, "test tests test:* test-* test_* --test *-test *-tests spec verify check ci e2e"),
    (Kind::Lint, "lint lint:* lint-*"),
    (Kind::Types, "typecheck type-check types"),
];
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
const WIDENERS: Words = Words(
    "--workspace --all --all-targets --all-features --strict --recursive --doctest-modules -D -Dwarnings \
    -race --warnings-as-errors",
);
const TAKES_VALUE: Words = Words(
    "-c -n -o -p -r -j -f -W -D -C --config* --cov --cov-report --reporter* --require --import \
    --loader --timeout -timeout --junit* --format --output* --ext --project --features --target --profile \
    --manifest-path --tb --env* --maxWorkers --rootdir --log* -tags -coverprofile -count --color --test-reporter \
    --cache-* --dist --ui",
);
/// Long flags that take no value, so that a word after them is a target.
const SWITCHES: Words = Words("--passWithNoTests --runInBand --ci --forceExit --quiet --verbose --locked --release");
const FLOORS: Words = Words("--cov-fail-under --fail-under* --lines --branches --level");
const CEILINGS: Words = Words("--max-warnings");

/// One run of a check.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    /// The line of the script that it is on.
    pub text: String,
    /// `pytest`, or `cargo test`.
    pub program: String,
    /// `None` is a command that is not known, and may run anything.
    pub kind: Option<Kind>,
    filters: Vec<String>,
    wideners: Vec<String>,
    pub targets: Vec<String>,
    pub floor: Option<f64>,
    ceiling: Option<f64>,
    pub is_masked: bool,
}

/// The runs in `script`, when a shell reads it after `options` such as `set -e`.
pub fn runs(options: &str, script: &str) -> Vec<Run> {
    const MAX_RUNS: usize = 64;
    let context = Context::blind("/", None);
    let Reading { commands, unread } =
        shell::read(&format!("{options}\n{}", without_templates(script)), Dialect::Bash, &context);
    // A branch that is not taken proves nothing either, but it hides no failure.
    let has_branches = script.split_whitespace().any(|word| Words("then do esac").has(word));
    let run = |(at, command): (usize, &Command)| {
        let is_forgiven = || commands.get(at + 1).is_some_and(|next| Words("true :").has(&next.program));
        let words: Vec<String> = [&command.path].into_iter().chain(&command.args).map(Word::text).collect();
        let mut run = Run::read(&words)?.found_in(script, &words);
        let is_only_tested = run.text.starts_with("if ") && !script.contains("exit");
        run.is_masked = command.status != Status::Decides && (!has_branches || is_only_tested || is_forgiven());
        run.filters.extend(left_out(command, &commands));
        Some(run)
    };
    let works = |(_, command): &(usize, &Command)| {
        let is_task = command.program == "test" && !command.wrappers.is_empty();
        command.stdout != Output::Captured && (is_task || !tools::is_plumbing(command)) && command.program != "rm"
    };
    let strangers = unread.into_iter().map(|unread| Run { program: unread.text, ..Run::default() });
    commands.iter().enumerate().filter(works).filter_map(run).chain(strangers).take(MAX_RUNS).collect()
}

/// What `grep -v` takes from a list of targets, as in `go test $(go list ./... | grep -v /billing)`.
fn left_out(command: &Command, commands: &[Command]) -> Vec<String> {
    let sources = command.args.iter().flat_map(|arg| &arg.parts).flat_map(|part| match part {
        Part::Output(sources) => sources.as_slice(),
        _ => &[],
    });
    let pattern = |grep: &Command| match grep.args.as_slice() {
        [flag, .., pattern] if grep.program == "grep" && flag.head().contains('v') => Some(pattern.text()),
        _ => None,
    };
    sources.filter_map(|&at| pattern(commands.get(at)?)).filter(|pattern| !is_clutter(pattern)).collect()
}

/// `${{ matrix.os }}` and `{{args}}` are filled in before a shell sees them.
fn without_templates(script: &str) -> String {
    let mut pieces = script.split("{{");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain.truncate(plain.trim_end_matches('$').len());
        plain.extend(["${TEMPLATE}", piece.split_once("}}").map_or(piece, |(_, rest)| rest)]);
    }
    plain
}

/// The first tool or task among `words` that is a check: where its name ends, the name, and its kind.
fn identify(words: &[String]) -> Option<(usize, String, Kind)> {
    const MOST_WORDS: usize = 64;
    let names: Vec<&str> =
        words.iter().take(MOST_WORDS).map(|word| if word.starts_with('-') { word } else { file_name(word) }).collect();
    let look_up = |table: &[(Kind, &str)], word| table.iter().find(|row| Words(row.1).has(word)).map(|row| row.0);
    let tool = (0..names.len()).find_map(|at| match tools::check_named_by(&names[at..]) {
        Some((name, kind, last)) => (kind != Kind::Build).then_some((at + last, name, kind)),
        None => Some((at, names[at].to_owned(), look_up(BARE_NAMES, names[at])?)),
    });
    let task = names.iter().position(|name| TASK_RUNNERS.has(name)).and_then(|runner| {
        let mut tasks = (runner + 1..names.len()).filter(|&at| words[at - 1] != "-x");
        tasks.find_map(|at| Some((at, format!("{} {}", names[runner], words[at]), look_up(TASKS, &words[at])?)))
    });
    tool.into_iter().chain(task).min_by_key(|(at, ..)| *at)
}

impl Run {
    /// The same program, with no arguments.
    pub fn plain(&self) -> Self {
        Self { program: self.program.clone(), kind: self.kind, ..Self::default() }
    }

    fn read(words: &[String]) -> Option<Self> {
        if words.iter().take(3).any(|word| Words("install add sync pip pip3").has(word))
            || words.starts_with(&["npm".to_owned(), "ci".to_owned()])
        {
            return None;
        }
        let Some((at, program, kind)) = identify(words) else {
            let may_check = !words.iter().any(|word| Words("build compile fmt format --version").has(word));
            return may_check.then(|| Self { program: words.join(" "), ..Self::default() });
        };
        let mut run = Self { program, kind: Some(kind), ..Self::default() };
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

    /// With the line of `script` that holds the most of its `words`.
    fn found_in(self, script: &str, words: &[String]) -> Self {
        let shared = |line: &&str| words.iter().take(8).filter(|word| line.contains(word.as_str())).count();
        let line = script.lines().rev().filter(|line| !line.trim_start().starts_with('#')).max_by_key(shared);
        Self { text: line.unwrap_or_default().trim().to_owned(), ..self }
    }

    fn read_arguments(&mut self, words: &[String]) {
        let mut words = words.iter().map(String::as_str).peekable();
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
            let is_setting = |next: &str| {
                flag.len() > 2
                    && flag.starts_with("--")
                    && !SWITCHES.has(flag)
                    && !Words("*/* *.* *test* src spec").has(next)
            };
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

    /// Whether it may do the work of `old`, which is another program.
    pub fn may_replace(&self, old: &Self) -> bool {
        let is_catch_all = self.is_by("make")
            || self.kind == Some(Kind::Test) && (self.program.ends_with(" ci") || self.program.ends_with(" check"));
        let compiles_too = old.program == "cargo check" && self.is_by("cargo");
        self.kind.is_none() || self.kind == old.kind || is_catch_all || compiles_too
    }

    fn is_by(&self, programs: &str) -> bool {
        self.program.split(' ').next().is_some_and(|program| Words(programs).has(program))
    }

    /// Whether it proves as much as `old` did about the targets that it runs on.
    pub fn is_as_strict_as(&self, old: &Self) -> bool {
        let same_flags = self.filters.iter().all(|filter| {
            old.filters.contains(filter)
                || old.filters.iter().any(|was| filter.starts_with(was.as_str()) && filter.contains(" or "))
        }) && old.wideners.iter().all(|flag| self.wideners.contains(flag))
            && self.floor >= old.floor
            && old.ceiling.is_none_or(|was| self.ceiling.is_some_and(|is| is <= was));
        (old.is_masked || !self.is_masked) && (same_flags || self.program != old.program && self.filters.is_empty())
    }
}
