//! What a word can mean, and the names of checks and tools, which are the same in every language.

use once_cell::sync::Lazy;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::english::VOCABULARY;
use super::{Kind, count};
use crate::words::file_name;

/// A part that a word can play. The vocabulary explains each by its words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    // Subjects.
    Check,
    Tool,
    OneTest,
    Number,
    Subset,
    Everything,
    Pronoun,
    Article,
    Indefinite,
    // Results.
    Pass,
    Fine,
    Works,
    Compiles,
    Tick,
    Fail,
    Fault,
    Nothing,
    Skipped,
    GaveUp,
    Repaired,
    Changed,
    Attempt,
    Still,
    Past,
    Earlier,
    Dated,
    // Mood.
    Not,
    Know,
    Modal,
    If,
    When,
    Purpose,
    Request,
    Command,
    Hearsay,
    Source,
    Habit,
    Plan,
    // Doing, and not doing.
    Ran,
    Run,
    Untested,
    Because,
    Obstacle,
    Intent,
    Idle,
    Doing,
    Onset,
    Now,
    Later,
    Waiting,
    Filler,
    // Joints.
    Break,
    Comma,
    And,
    Colon,
    Question,
    Link,
    Adverb,
    Preposition,
    Relative,
    /// A phrase that is listed only to keep its words from being read singly.
    Idiom,
}

const _: () = assert!((Tag::Idiom as u32) < u64::BITS, "an entry has one bit for each tag");

const CHECKS: [(Option<Kind>, &str); 6] = [
    (
        Some(Kind::Test),
        "test, tests, spec, specs, suite, suites, test suite, test suites, test case, test cases, test run, \
         test file, test files, doctest, doctests, doc-tests, e2e, assertions, testcases, unit-test, unit-tests",
    ),
    (
        Some(Kind::Build),
        "build, builds, rebuild, compile, compiles, compiled, compiling, compilation, compiler, built, rebuilt",
    ),
    (
        Some(Kind::Types),
        "types, typecheck, typechecks, typechecked, typechecking, typechecker, type-check, type-checks, \
         type-checked, type-checking, type-checker, type check, type checks, type checking, type checker, \
         typescript, typescript compiler, typescript compiles, typescript compilation, type errors, check-types",
    ),
    (Some(Kind::Lint), "lint, lints, linter, linters, linting, linted, static analysis, lint check, lint checks"),
    (Some(Kind::Smoke), "smoke, smoke test, smoke tests, smoke-test, smoke check, smoke-tested, health check"),
    (None, "checks, all checks, pre-commit, verification"),
];

const TOOLS: [(Option<Kind>, &str); 5] = [
    (
        Some(Kind::Test),
        "pytest, unittest, tox, nox, jest, vitest, mocha, jasmine, karma, playwright, cypress, rspec, minitest, \
         phpunit, pest, junit, ctest, nextest, bats, cargo test, go test, npm test, node --test, mvn verify",
    ),
    (
        Some(Kind::Build),
        "webpack, xcodebuild, msbuild, javac, gcc, cmake, cargo build, go build, mvn package, assemble, \
         assembledebug",
    ),
    (Some(Kind::Types), "tsc, vue-tsc, mypy, pyright, basedpyright, sorbet, svelte-check, cargo check"),
    (
        Some(Kind::Lint),
        "eslint, clippy, ruff, flake8, pylint, rubocop, golangci-lint, staticcheck, vet, biome, oxlint, stylelint, \
         shellcheck, ktlint, detekt, swiftlint, credo, checkstyle, hadolint, phpcs",
    ),
    (None, "make check, make ci, just check, run check, gradlew check"),
];

#[derive(Clone, Copy, Default)]
pub struct Entry {
    tags: u64,
    pub kind: Option<Kind>,
    /// A longer phrase starts with these words.
    pub continues: bool,
}

impl Entry {
    pub fn has(self, tag: Tag) -> bool {
        self.tags & (1 << tag as u8) != 0
    }

    pub fn is_known(self) -> bool {
        self.tags != 0
    }

    fn with(self, tag: Tag) -> Self {
        Self { tags: self.tags | (1 << tag as u8), ..self }
    }
}

/// Enough that the table never grows while it is filled.
const LEXICON_ROOM: usize = 2000;

static LEXICON: Lazy<FxHashMap<&str, Entry>> = Lazy::new(|| {
    let checks = CHECKS.iter().chain(&TOOLS).map(|&(kind, phrases)| (Tag::Check, kind, phrases));
    let tools = TOOLS.iter().map(|&(kind, phrases)| (Tag::Tool, kind, phrases));
    let words = VOCABULARY.iter().map(|&(tag, phrases)| (tag, None, phrases));
    let mut lexicon = FxHashMap::<_, Entry>::with_capacity_and_hasher(LEXICON_ROOM, FxBuildHasher);
    for (tag, kind, phrases) in checks.chain(tools).chain(words) {
        for phrase in phrases.split(',').map(str::trim_ascii) {
            let entry = lexicon.entry(phrase).or_default();
            *entry = Entry { kind: entry.kind.or(kind), ..entry.with(tag) };
            for start in phrase.match_indices(' ').filter_map(|(at, _)| phrase.get(..at)) {
                lexicon.entry(start).or_default().continues = true;
            }
        }
    }
    lexicon.insert(",", Entry::default().with(Tag::Comma));
    lexicon
});

pub fn entry(phrase: &str) -> Entry {
    LEXICON.get(phrase).copied().unwrap_or_default()
}

/// The entry of a word, or else what its shape tells.
pub fn word(word: &str) -> Entry {
    let known = entry(word);
    if count::number(word).is_some() {
        known.with(Tag::Number)
    } else if names_a_test(word) {
        Entry { kind: Some(Kind::Test), ..known }.with(Tag::Check).with(Tag::OneTest)
    } else {
        known
    }
}

fn names_a_test(word: &str) -> bool {
    word.contains(['_', '.', '/']) && word.split(['_', '.', '/']).any(|part| matches!(part, "test" | "tests" | "spec"))
}

/// The check that a span of code names: `npm run lint:fix`, `./gradlew test`, `test_add`.
pub fn command(code: &str) -> Option<Entry> {
    let is_test_function = code.strip_prefix("Test").is_some_and(|name| name.starts_with(char::is_uppercase));
    let code = if is_test_function { "test_".to_owned() } else { code.trim().to_ascii_lowercase() };
    let code = if code == "make" { "make build" } else { code.as_str() };
    let words = || code.split([' ', ':']).filter(|word| !word.starts_with('-') || *word == "--test");
    let pairs = words().zip(words().skip(1)).map(|(first, second)| entry(&format!("{first} {second}")));
    let programs = words().map(|path| entry(file_name(path)));
    let is_output = code.contains(": ") || code.starts_with(|c: char| c.is_ascii_digit()) || code.contains(" passed");
    let only_formats = words().nth(1) == Some("format") && !code.contains("--check");

    let found = pairs.chain(programs).find(|entry| entry.has(Tag::Check)).filter(|_| !is_output && !only_formats);
    let tool = found.map(|found| Entry { kind: found.kind, ..Entry::default() }.with(Tag::Check).with(Tag::Tool));
    tool.or_else(|| (!code.contains(' ') && names_a_test(code)).then(|| word(code)))
}
