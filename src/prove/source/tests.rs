use super::*;

/// The first breakage of each changed piece, and its undoing.
fn broken(path: &str, before: &str, after: &str) -> Vec<String> {
    let pieces = changed_pieces(Tongue::of(path).unwrap(), before, after);
    pieces.iter().flat_map(|it| it.breakages.first().into_iter().chain(&it.undo)).map(|it| it.describe(after)).collect()
}

#[test]
fn comments_layout_types_and_logging_are_no_pieces() {
    let cases = [
        (
            "a.py",
            "def f(a):\n  return g(a, 'x')",
            "def f(a: int):\n  '''Doc.'''\n  if a:\n    log.info(a)\n  return g(\n    a,  # why\n    \"x\",\n  )",
        ),
        ("a.ts", "const f = a => g(a)", "import b from 'b'\ntype T = 1\nconst f = (a: T) => g(a);\nconsole.error(1)"),
        ("a.rs", "fn f() { g(1) }", "fn f() {\n  tracing::info!(\"a\");\n  g(1,)\n}\n#[test]\nfn t() { f(); }"),
        ("a.go", "package a\nfunc f() { g(1) }", "package a\nfunc f() {\n if x {\n log.Print(1)\n }\n g(1) // one\n}"),
    ];
    for (path, before, after) in cases {
        assert_eq!(broken(path, before, after), [""; 0], "{path}");
    }
}

#[test]
fn what_only_sounds_like_logging_is_a_piece() {
    assert_eq!(broken("a.py", "", "audit_log.append(1)\nx = math.log(2)").len(), 2);
}

#[test]
fn a_new_operator_or_number_is_taken_back() {
    assert_eq!(
        broken("a.js", "if (a > 1) f()", "if (a >= 1) f()"),
        ["`a >= 1` gave the other answer", "`a >= 1` became `a > 1`"]
    );
    assert_eq!(broken("a.py", "x = a + 1", "x = b + 1"), ["`b + 1` gave a wrong value"]);
}

#[test]
fn brackets_and_indentation_count_where_they_mean_something() {
    assert_eq!(broken("a.py", "x = a + b * c", "x = (a + b) * c").len(), 1);
    assert_eq!(broken("a.py", "for a in b:\n  f()\n  g()", "for a in b:\n  f()\ng()"), ["`g()` was left out"]);
}
