//! What comments and tests look like in each language. Patterns are those of [`super::token::Token::starts`].

pub struct Grammar {
    /// What starts a comment that runs to the end of its line.
    pub comment: Option<&'static str>,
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

impl Grammar {
    /// Whether the language is known well enough to find its tests, and to tell code from layout.
    pub fn is_known(&self) -> bool {
        !self.assertions.is_empty()
    }
}

pub const PLAIN: Grammar = Grammar {
    comment: None,
    function: "",
    group: "",
    test_name: "",
    test_attributes: &[],
    test_call: "",
    group_call: "",
    skips: &[],
    focuses: &[],
    assertions: &[],
};
pub const HASH: Grammar = Grammar { comment: Some("#"), ..PLAIN };
pub const SLASHES: Grammar = Grammar { comment: Some("//"), ..PLAIN };
pub const DASHES: Grammar = Grammar { comment: Some("--"), ..PLAIN };

pub const PYTHON: Grammar = Grammar {
    function: "def",
    group: "class",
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
    ..HASH
};

pub const JAVASCRIPT: Grammar = Grammar {
    function: "function|const",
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
    ..SLASHES
};

pub const RUST: Grammar = Grammar {
    function: "fn",
    group: "mod",
    test_attributes: &["[|: test|rstest|test_case|quickcheck|proptest|*_test ]|("],
    skips: &["[|, ignore ]|=|)", "[ should_panic", "cfg ( any ( )", "cfg ( all|not|feature|false|FALSE|never|ignore"],
    assertions: &[
        "assert*|debug_assert*|prop_assert*|panic|expect !",
        "assert_* (",
        ". assert*|success|failure|unwrap_err (",
    ],
    ..SLASHES
};

pub const GO: Grammar = Grammar {
    function: "func",
    test_name: "Test*|Example*|Fuzz*",
    test_call: "It|XIt|PIt|FIt",
    group_call: "Describe|Context|XDescribe|PDescribe|FDescribe",
    skips: &[
        "t|tb|f|) . Skip|Skipf|SkipNow (",
        "go:build*|+build*",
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
    ..SLASHES
};

pub const JAVA: Grammar = Grammar {
    function: "fun|void",
    group: "class",
    test_attributes: &["@|. Test|ParameterizedTest|RepeatedTest|TestFactory|Property"],
    test_call: "test|it|should|xtest|xit",
    group_call: "describe|context|xdescribe|xcontext",
    skips: &["@|. Disabled*|Ignore", "@ Enabled*", "assume* (", "( enabled = false", "xtest|xit|xdescribe|xcontext ("],
    assertions: &["assert*|verify*|coVerify*|fail|andExpect (|{|<", "assert", "should*"],
    ..SLASHES
};

pub const SCALA: Grammar = Grammar {
    function: "def",
    group: "class",
    test_attributes: &["@ Test"],
    test_call: "test|it|property|ignore",
    group_call: "describe",
    skips: &["ignore|assume|cancel (", "@ Ignore|Disabled", ". ignore )"],
    focuses: &[". only )"],
    assertions: &["assert*|intercept|fail (|[|{", "should*|must*"],
    ..SLASHES
};

pub const DART: Grammar = Grammar {
    function: "void",
    test_call: "test|testWidgets",
    group_call: "group",
    skips: &["} , skip :", "@ Skip", "markTestSkipped"],
    focuses: &["} , solo : true"],
    assertions: &["expect*|verify* ("],
    ..SLASHES
};

pub const CSHARP: Grammar = Grammar {
    function: "void|Task",
    group: "class",
    test_attributes: &["[|, *Fact|*Theory|Test|TestCase|TestCaseSource|TestMethod|DataTestMethod"],
    skips: &["(|, Skip|Ignore =", "[|, Ignore|Explicit", "Assert . Ignore|Inconclusive|Skip*|Pass", "Skip . If*"],
    assertions: &["*Assert .", "Should*|Verify*|Assert* (|<"],
    ..SLASHES
};

pub const RUBY: Grammar = Grammar {
    function: "def",
    group: "class",
    test_name: "test_*",
    test_call: "it|specify|example|scenario|test|xit|xspecify|xexample|xscenario|fit|it_behaves_like|include_examples",
    group_call: "describe|context|feature|xdescribe|xcontext|fdescribe|fcontext|shared_examples",
    skips: &["xit|xspecify|xexample|xscenario|xdescribe|xcontext"],
    focuses: &["fdescribe|fcontext", ", : focus", ", focus : true"],
    assertions: &["expect (|{", "assert*|refute*|must_*|wont_*|is_expected|should|should_not|flunk"],
    ..HASH
};

pub const PHP: Grammar = Grammar {
    function: "function",
    group: "class",
    test_name: "test*",
    test_attributes: &["@test", "[ Test ]"],
    test_call: "it|test",
    group_call: "describe",
    skips: &["markTestSkipped|markTestIncomplete", ") - > skip|todo ("],
    focuses: &[") - > only ( )"],
    assertions: &["assert*|expect* ("],
    ..SLASHES
};

pub const ELIXIR: Grammar = Grammar {
    function: "def|defp",
    group: "defmodule",
    test_call: "test|property|doctest",
    group_call: "describe",
    skips: &["@ tag|moduletag|describetag : skip|pending", "@ tag|moduletag|describetag skip :"],
    assertions: &["assert*|refute*|flunk"],
    ..HASH
};

pub const SWIFT: Grammar = Grammar {
    function: "func",
    group: "class|struct",
    test_name: "test*",
    test_attributes: &["@ Test"],
    skips: &["XCTSkip*|XCTExpectFailure|withKnownIssue", "(|, . disabled|enabled ("],
    assertions: &["XCTAssert*|XCTFail|XCTUnwrap|assert* (", "# expect|require"],
    ..SLASHES
};

pub const C: Grammar = Grammar {
    function: "void",
    test_name: "test_*",
    test_call: "TEST|TEST_F|TEST_P|TYPED_TEST|TEST_CASE*|SCENARIO|BOOST_AUTO_TEST_CASE",
    skips: &["DISABLED_*", "GTEST_SKIP|SKIP|TEST_IGNORE* (", "doctest : : skip"],
    assertions: &["EXPECT_*|ASSERT_*|REQUIRE*|CHECK*|BOOST_CHECK*|BOOST_TEST|TEST_ASSERT*|FAIL|assert* ("],
    ..SLASHES
};

pub const SHELL: Grammar = Grammar {
    test_call: "test*",
    skips: &["startSkipping"],
    assertions: &["assert*|refute*|expect*|[|!|test|grep|diff|cmp"],
    ..HASH
};
