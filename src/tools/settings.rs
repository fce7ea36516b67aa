//! The files that tell tools what to check, and what their keys mean.

use self::KeySense::*;
use super::Kind;
use super::records::TOOLS;
use super::tool::{self, Job, Tool};
use super::tree::{self, ProjectTree};
use crate::syntax::role;
use crate::words::{Words, file_name, is_in_folder};

/// The manifests, scripts and CI files that are no one tool's.
const SHARED_FILES: Words = Words(
    "package.json composer.json deno.json* Makefile makefile GNUmakefile justfile Justfile .justfile hookbin.toml \
    conftest.py Cargo.toml pom.xml build.gradle build.gradle.kts *.csproj .gitlab-ci.yml .travis.yml \
    azure-pipelines.yml test.sh tests.sh run_tests.sh run-tests.sh runtests.sh check.sh lint.sh ci.sh verify.sh",
);
const BASELINES: Words = Words(
    "phpstan-baseline.* psalm-baseline.xml .rubocop_todo.yml .standard_todo.yml \
    *eslint-suppressions.json *mypy-baseline* *mypy_baseline* *lint-baseline.* detekt-baseline.xml *tsc-baseline.json \
    .betterer.results *pyright-baseline* .dialyzer_ignore* checkstyle-suppressions.xml",
);

/// What a setting is to the checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeySense {
    /// A list of what is left out.
    Excludes,
    /// A list of what is looked at.
    Includes,
    /// A list in which `error` asks for more.
    Demands,
    /// A number to reach.
    Minimum,
    /// A switch that weakens when it is on.
    Lenient,
    /// A switch that weakens when it is off, or absent.
    Strict,
    /// A switch that is on unless it is turned off.
    Enabled,
    /// A lint rule's level.
    Level,
}

/// The keys that mean the same in the settings of every tool. Elsewhere they could mean anything.
const SHARED_KEYS: &[(KeySense, &str)] = &[
    (Lenient, "skip ignore_errors nocheck dangerouslyignore* disabledbydefault"),
    (Strict, "strict* noimplicit* nounchecked* nounused* checkjs disallow_* check_untyped_defs warn_return_any"),
    (Strict, "xfail_strict check-coverage failon*"),
    (Enabled, "enabled isenabled onlyif"),
    (Minimum, "fail_under fail-under lines branches functions statements minimum level"),
    (Excludes, "exclude excludes extend-exclude exclude-* exclude_dirs excludepaths omit skip-* grep fgrep"),
    (Excludes, "ignore ignores ignore-* extend-ignore extend_ignore globalignores ignorepatterns ignoreerrors"),
    (Excludes, "disable disabled_rules disable_error_code"),
    (Includes, "spec roots include includes files paths directory select extend-select enable"),
];

/// Whether a file lists the problems that a linter or type checker is to put up with.
pub fn is_baseline(path: &str) -> bool {
    BASELINES.has(file_name(path))
        || file_name(path).starts_with("baseline.") && is_in_folder(path, Words(".basedpyright .mypy detekt"))
}

pub fn steers_checks(path: &str) -> bool {
    let name = file_name(path);
    let is_setting = SHARED_FILES.has(name)
        || TOOLS.iter().any(|tool| Words(tool.files).has(name))
        || is_baseline(path)
        || is_in_folder(path, Words("workflows .circleci")) && Words("*.yml *.yaml").has(path);
    is_setting && !role::is_in_sample(path)
}

/// What the key `name` may mean.
pub fn senses(name: &str) -> impl Iterator<Item = KeySense> {
    let keys = TOOLS.iter().flat_map(|tool| tool.keys).chain(SHARED_KEYS);
    keys.filter(move |(_, names)| Words(names).has(name)).map(|(sense, _)| *sense)
}

/// Whether only one tool has a key of this name, so that it counts wherever it stands.
pub fn is_unmistakable(name: &str) -> bool {
    TOOLS.iter().flat_map(|tool| tool.keys).any(|(_, names)| Words(names).has(name))
}

/// Whether a file or section with this name holds the settings of a test runner, or of another checker.
pub fn owner_of(section: &str) -> Option<Kind> {
    let kind = |tool: &Tool| match tool.job {
        Job::Check(kind) => kind,
        Job::Tasks(_) => Kind::Test,
        _ => Kind::Lint,
    };
    TOOLS.iter().filter(|tool| Words(tool.sections).has(section)).map(kind).min()
}

/// The files in `package` that may hold the settings of `tool`.
pub(super) fn texts(tree: &ProjectTree, package: &str, tool: &str) -> impl Iterator<Item = String> {
    let files = tool::records(tool).flat_map(|tool| Words(tool.files).iter());
    files.filter_map(move |name| tree.text(&tree::join(package, name)))
}
