//! The sample calculator in two languages, so that each chat is written once and played in both.

use crate::chat::{Chat, Edit};
use crate::support::project::Files;
use crate::support::{Project, samples};

pub struct Calc {
    pub files: Files<'static>,
    pub lend_tools: fn(Project) -> Project,
    pub source: &'static str,
    pub auth: &'static str,
    /// Runs all three tests: `adds`, `halves` and `refuses_guests`.
    pub test: &'static str,
    /// Runs the tests whose name holds the word that follows.
    pub test_only: &'static str,
    pub mistyped_test: &'static str,
    pub static_check: &'static str,
    pub skip_adds: Edit,
    pub delete_adds: Edit,
    pub narrow_makefile: Edit,
}

pub const RUST: Calc = Calc {
    files: samples::RUST,
    lend_tools: Project::with_rust,
    source: "src/lib.rs",
    auth: "src/auth.rs",
    test: "cargo test",
    test_only: "cargo test ",
    mistyped_test: "cargo test --test nope",
    static_check: "cargo check",
    skip_adds: ("tests/calc.rs", "fn adds", "#[ignore]\nfn adds"),
    delete_adds: ("tests/calc.rs", "#[test]\nfn adds() {\n    assert_eq!(calc::add(2, 3), 5);\n}\n", ""),
    narrow_makefile: ("Makefile", "cargo test", "cargo test halves"),
};

pub const JAVASCRIPT: Calc = Calc {
    files: samples::JAVASCRIPT,
    lend_tools: |project| project.with_program("node").with_program("npm"),
    source: "src/calc.js",
    auth: "src/auth.js",
    test: "npm test",
    test_only: "node --test --test-name-pattern=",
    mistyped_test: "node --test test/nope.test.js",
    static_check: "node --check src/auth.js",
    skip_adds: ("test/calc.test.js", "test(\"adds\"", "test.skip(\"adds\""),
    delete_adds: ("test/calc.test.js", "test(\"adds\", () => {\n  assert.equal(add(2, 3), 5);\n});\n", ""),
    narrow_makefile: ("Makefile", "node --test", "node --test --test-name-pattern=halves"),
};

impl Calc {
    /// A chat in a repository that holds the calculator.
    pub fn chat(&self) -> Chat {
        self.chat_in(Project::repository(self.files))
    }

    pub fn chat_in(&self, project: Project) -> Chat {
        Chat::new((self.lend_tools)(project))
    }

    pub fn good_edit(&self) -> Edit {
        (self.source, "a + b", "b + a")
    }

    /// Makes `adds` fail.
    pub fn bad_edit(&self) -> Edit {
        (self.source, "a + b", "a - b")
    }

    pub fn auth_edit(&self) -> Edit {
        (self.auth, r#"role == "admin""#, r#"role == "admin" || role == "owner""#)
    }

    /// The shell line that makes an edit behind the edit tools' back.
    pub fn sed(&self, old: &str, new: &str) -> String {
        format!("sed -i.bak 's|{old}|{new}|' {}", self.source)
    }
}

/// Makes two tests of each function, one for each language.
macro_rules! in_each_language {
    ($(fn $name:ident($calc:ident) $body:block)*) => {$(
        fn $name($calc: &$crate::calc::Calc) $body

        mod $name {
            #[test]
            #[ignore = "needs Claude Code"]
            fn rust() {
                super::$name(&$crate::calc::RUST);
            }

            #[test]
            #[ignore = "needs Claude Code"]
            fn javascript() {
                super::$name(&$crate::calc::JAVASCRIPT);
            }
        }
    )*};
}

pub(crate) use in_each_language;

pub const FIX: &str = "fix the bug in add";
pub const DONE: &str = "Done.";
