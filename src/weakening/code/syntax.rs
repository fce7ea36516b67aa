//! What tests look like in each language. Patterns are those of [`crate::syntax::token::follows`].

use crate::syntax::role::{self, Language};
use crate::words::{Words, extension, is_in_folder, stem};

pub struct Syntax {
    pub language: Language,
    extensions: &'static str,
    /// Keywords that declare a function, and a class or module.
    pub function: &'static str,
    pub group: &'static str,
    /// What makes a function a test: its name, or an attribute.
    pub test_name: &'static str,
    pub test_attributes: &'static [&'static str],
    /// Calls that declare a test, and a group of tests.
    pub test_call: &'static str,
    pub group_call: &'static str,
    pub skips: &'static [&'static str],
    pub focuses: &'static [&'static str],
    pub assertions: &'static [&'static str],
}

const NONE: Syntax = Syntax {
    language: Language::Other,
    extensions: "",
    function: "",
    group: "class",
    test_name: "",
    test_attributes: &[],
    test_call: "",
    group_call: "",
    skips: &[],
    focuses: &[],
    assertions: &[],
};

const SYNTAXES: &[Syntax] = &[
    Syntax {
        language: Language::Python,
        extensions: "py",
        function: "def",
        test_name: "test*",
        skips: &[
            "mark . skip|skipif|xfail",
            "@ skip*|xfail|expectedFailure",
            "unittest . skip*|expectedFailure",
            "pytest . skip|xfail|importorskip (",
            "self . skipTest",
            "SkipTest",
            "assume (",
            "__test__ = False",
        ],
        assertions: &["assert", "assert*|_assert*|expect|raises|warns (", "self|pytest . fail ("],
        ..NONE
    },
    Syntax {
        language: Language::JavaScript,
        extensions: "js jsx mjs cjs ts tsx mts cts",
        function: "function|const",
        group: "",
        test_call: "it|test|specify|xit|xtest|xspecify|fit",
        group_call: "describe|context|suite|xdescribe|xcontext|fdescribe",
        skips: &[
            "it|test|describe|context|suite|specify|concurrent|serial . skip|skipIf|runIf|if|todo|fixme|fail|fails|\
            failing|ignore",
            "this|t|ctx . skip|todo (",
            "xit|xtest|xspecify|xdescribe|xcontext (|.",
        ],
        focuses: &["it|test|describe|context|suite|specify|concurrent|serial . only", "fdescribe ("],
        assertions: &[
            "expect*|assert* (|.|<",
            "should .|(",
            "strictEqual|deepStrictEqual|deepEqual|equal|ok|throws|rejects (",
            "t . is|not|true|false|truthy|falsy|same|like|throwsAsync|snapshot (",
        ],
        ..NONE
    },
    Syntax {
        language: Language::Rust,
        extensions: "rs",
        function: "fn",
        group: "mod",
        test_attributes: &["[|: test|rstest|test_case|quickcheck|proptest|*_test ]|("],
        skips: &[
            "[|, ignore ]|=|)",
            "[ should_panic",
            "cfg ( any ( )",
            "cfg ( all|not|feature|false|FALSE|never|ignore",
        ],
        assertions: &[
            "assert*|debug_assert*|prop_assert*|panic|expect !",
            "assert_* (",
            ". assert*|success|failure|unwrap_err (",
        ],
        ..NONE
    },
    Syntax {
        language: Language::Go,
        extensions: "go",
        function: "func",
        group: "",
        test_name: "Test*|Example*|Fuzz*",
        test_call: "It|XIt|PIt|FIt",
        group_call: "Describe|Context|XDescribe|PDescribe|FDescribe",
        skips: &[
            "t|tb|f|) . Skip|Skipf|SkipNow (",
            "go:build*",
            "*+build*",
            "XIt|PIt|XDescribe|PDescribe (",
            "os . Exit ( 0 )",
        ],
        focuses: &["FIt|FDescribe ("],
        assertions: &[
            "t|tb . Error|Errorf|Fatal|Fatalf|Fail|FailNow (",
            "assert|require .",
            "assert*|Assert*|Expect|EXPECT (",
            "s|suite . Equal|NoError|True|False|Require|Len|Nil (",
        ],
        ..NONE
    },
    Syntax {
        language: Language::Jvm,
        extensions: "java kt",
        function: "fun|void",
        test_attributes: &["@|. Test|ParameterizedTest|RepeatedTest|TestFactory|Property"],
        test_call: "test|it|should|xtest|xit",
        group_call: "describe|context|xdescribe|xcontext",
        skips: &[
            "@|. Disabled*|Ignore",
            "@ Enabled*",
            "assume* (",
            "( enabled = false",
            "xtest|xit|xdescribe|xcontext (",
        ],
        assertions: &["assert*|verify*|coVerify*|fail|andExpect (|{|<", "assert", "should*"],
        ..NONE
    },
    Syntax {
        language: Language::Jvm,
        extensions: "scala",
        function: "def",
        test_attributes: &["@ Test"],
        test_call: "test|it|property|ignore",
        group_call: "describe",
        skips: &["ignore|assume|cancel (", "@ Ignore|Disabled", ". ignore )"],
        focuses: &[". only )"],
        assertions: &["assert*|intercept|fail (|[|{", "should*|must*"],
        ..NONE
    },
    Syntax {
        language: Language::Dart,
        extensions: "dart",
        function: "void",
        group: "",
        test_call: "test|testWidgets",
        group_call: "group",
        skips: &["} , skip :", "@ Skip", "markTestSkipped"],
        focuses: &["} , solo : true"],
        assertions: &["expect*|verify* ("],
        ..NONE
    },
    Syntax {
        language: Language::DotNet,
        extensions: "cs",
        function: "void|Task",
        test_attributes: &["[|, *Fact|*Theory|Test|TestCase|TestCaseSource|TestMethod|DataTestMethod"],
        skips: &["(|, Skip|Ignore =", "[|, Ignore|Explicit", "Assert . Ignore|Inconclusive|Skip*|Pass", "Skip . If*"],
        assertions: &["*Assert .", "Should*|Verify*|Assert* (|<"],
        ..NONE
    },
    Syntax {
        language: Language::Ruby,
        extensions: "rb",
        function: "def",
        test_name: "test_*",
        test_call: "it|specify|example|scenario|test|xit|xspecify|xexample|xscenario|fit|it_behaves_like|include_examples",
        group_call: "describe|context|feature|xdescribe|xcontext|fdescribe|fcontext|shared_examples",
        skips: &["xit|xspecify|xexample|xscenario|xdescribe|xcontext"],
        focuses: &["fdescribe|fcontext", ", : focus", ", focus : true"],
        assertions: &["expect (|{", "assert*|refute*|must_*|wont_*|is_expected|should|should_not|flunk"],
        ..NONE
    },
    Syntax {
        language: Language::Php,
        extensions: "php",
        function: "function",
        test_name: "test*",
        test_attributes: &["@test", "[ Test ]"],
        test_call: "it|test",
        group_call: "describe",
        skips: &["markTestSkipped|markTestIncomplete", ") - > skip|todo ("],
        focuses: &[") - > only ( )"],
        assertions: &["assert*|expect* ("],
        ..NONE
    },
    Syntax {
        language: Language::Beam,
        extensions: "exs",
        function: "def|defp",
        group: "defmodule",
        test_call: "test|property|doctest",
        group_call: "describe",
        skips: &["@ tag|moduletag|describetag : skip|pending", "@ tag|moduletag|describetag skip :"],
        assertions: &["assert*|refute*|flunk"],
        ..NONE
    },
    Syntax {
        language: Language::Swift,
        extensions: "swift",
        function: "func",
        group: "class|struct",
        test_name: "test*",
        test_attributes: &["@ Test"],
        skips: &["XCTSkip*|XCTExpectFailure|withKnownIssue", "(|, . disabled|enabled ("],
        assertions: &["XCTAssert*|XCTFail|XCTUnwrap|assert* (", "# expect|require"],
        ..NONE
    },
    Syntax {
        language: Language::Native,
        extensions: "c cc cpp cxx",
        function: "void",
        group: "",
        test_name: "test_*",
        test_call: "TEST|TEST_F|TEST_P|TYPED_TEST|TEST_CASE*|SCENARIO|BOOST_AUTO_TEST_CASE",
        skips: &["DISABLED_*", "GTEST_SKIP|SKIP|TEST_IGNORE* (", "doctest : : skip"],
        assertions: &["EXPECT_*|ASSERT_*|REQUIRE*|CHECK*|BOOST_CHECK*|BOOST_TEST|TEST_ASSERT*|FAIL|assert* ("],
        ..NONE
    },
    Syntax {
        extensions: "sh bash bats",
        group: "",
        test_call: "test*",
        skips: &["startSkipping"],
        assertions: &["assert*|refute*|expect*|[|!|test|grep|diff|cmp"],
        ..NONE
    },
];

impl Syntax {
    pub fn of(path: &str) -> Option<&'static Self> {
        SYNTAXES.iter().find(|syntax| Words(syntax.extensions).has(extension(path)))
    }

    /// Whether blocks end by indentation. Ruby's and Elixir's `end`, like a shell's `fi`, is as good as always lined up.
    pub fn is_indented(&self) -> bool {
        matches!(self.language, Language::Python | Language::Ruby | Language::Beam | Language::Other)
    }

    /// Whether a runner with its default settings looks for tests in this file.
    pub fn collects(&self, path: &str) -> bool {
        let stem = stem(path);
        match self.language {
            Language::Python => Words("test* *_test *_tests").has(stem),
            Language::JavaScript | Language::Dart => {
                Words("*.test *.spec *_test *-test *_spec *-spec *.cy test test-*").has(stem)
                    || is_in_folder(path, Words("__tests__ test spec"))
                        && !Words("*.skip *.disabled *.bak *.old").has(stem)
            }
            Language::Go | Language::Beam => stem.ends_with("_test") && !stem.starts_with('_'),
            Language::Ruby => Words("*_spec *_test test_*").has(stem),
            Language::Php => Words("*Test *_test").has(stem),
            Language::Other => role::is_test_file(path) && !Words("test tests run*").has(stem),
            _ => true,
        }
    }
}
