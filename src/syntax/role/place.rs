//! Which folders and files hold tests, and which hold nobody's work.

use crate::words::{WordSet, extension, folders, stem};

static TOOLS: WordSet = WordSet::of(
    ".git .hg .svn .jj node_modules __pycache__ .pytest_cache .ruff_cache .mypy_cache .hypothesis .venv venv .tox .nox \
     .gradle .next .nuxt .turbo .cache .nyc_output htmlcov .terraform .idea .vscode .dart_tool _build *.egg-info",
);
static DEPENDENCIES: WordSet = WordSet::of("node_modules vendor venv .venv site-packages Pods");
/// A project may also keep code under these names.
static OUTPUT: WordSet = WordSet::of(
    "dist build out target coverage env tmp *generated* *.egg* *-static *-report test-results *.min.js *.d.ts *.gen.* \
     *.pb.* *_pb2*",
);
static SAMPLES: WordSet = WordSet::of("examples fixtures testdata templates third_party");
static SUITES: WordSet = WordSet::of("test tests Test spec specs Spec Specs e2e E2E __tests__ *Tests *Test *_tests");
/// Perl and pytest keep tests in these, but others keep code there.
static DOUBTFUL_SUITES: WordSet = WordSet::of("t testing Testing");
static TEST_DATA: WordSet = WordSet::of("testdata fixtures snapshots __snapshots__ golden");
static TEST_STEMS: WordSet = WordSet::of(
    "test tests test_* tests_* test-* *_test *_tests *_unittest *-test *-tests *.test *.spec *_spec *-spec *.cy *Test \
     *Tests *Spec",
);

/// Whether tools own the folder with this name, so that nothing in it is anyone's work.
pub fn is_tool_folder(name: &str) -> bool {
    TOOLS.has_any_case(name)
}

/// Whether other people's packages are installed in the folder with this name.
pub fn is_dependency_folder(name: &str) -> bool {
    DEPENDENCIES.has(name)
}

/// Whether a folder or file with this name is usually written by a tool, and so is not worth checking.
pub fn is_generated(name: &str) -> bool {
    is_tool_folder(name) || is_dependency_folder(name) || OUTPUT.has(name)
}

/// Whether `path` lies in a project that is only kept inside this one, as an example or for its tests.
pub fn is_in_sample(path: &str) -> bool {
    folders(path).any(|folder| SAMPLES.has(folder))
}

/// Whether the file is named as one of tests.
pub fn is_test_file(path: &str) -> bool {
    let stem = stem(path);
    let has_prefix = ["Test", "test"].iter().filter_map(|it| stem.strip_prefix(it)).any(starts_a_word);
    TEST_STEMS.has(stem) || has_prefix || matches!(extension(path), "t" | "bats")
}

fn starts_a_word(rest: &str) -> bool {
    rest.starts_with(char::is_uppercase)
}

/// Whether `path` is, or lies in, a folder where a runner may find tests.
pub fn is_in_test_folder(path: &str) -> bool {
    path.split('/').any(|part| SUITES.has(part) || DOUBTFUL_SUITES.has(part))
}

/// Whether the file surely holds only tests and what supports them.
pub fn is_test_path(path: &str) -> bool {
    let is_of_tests = |folder| SUITES.has(folder) || matches!(folder, "testdata" | "__snapshots__");
    folders(path).any(is_of_tests) || TEST_STEMS.has(stem(path)) || stem(path) == "conftest" || path.ends_with(".bats")
}

/// Whether tests may read the file as their input or their answer.
pub(super) fn may_be_test_data(path: &str) -> bool {
    // `specs/plan.md` is a specification.
    let is_suite =
        |folder: &str| SUITES.has(folder) && !(folder.to_lowercase().starts_with("spec") && path.ends_with(".md"));
    folders(path).any(|folder| is_suite(folder) || TEST_DATA.has_any_case(folder))
}

#[test]
fn tests_are_known_by_whole_words() {
    for path in ["test_a.py", "a_test.go", "a.spec.ts", "src/TestCalc.java", "CalcTests.cs", "t/a.t", "cli.bats"] {
        assert!(is_test_file(path), "{path}");
    }
    for path in ["latest.py", "testament.py", "conftest.py", "src/spec.rs", "spec_parser.py", "tests/helpers.py"] {
        assert!(!is_test_file(path), "{path}");
    }
    assert!(is_test_path("conftest.py") && is_test_path("app/src/androidTest/Robot.kt"));
    assert!(is_in_test_folder("testing") && !is_test_path("numpy/testing/utils.py"));
}
