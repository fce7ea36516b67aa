use super::*;

/// The first breakage of each changed piece, and its undoing.
fn broken(path: &str, before: &str, after: &str) -> Vec<String> {
    let pieces = changed_pieces(Syntax::of(path).unwrap(), before, after);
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
    assert_eq!(broken("a.py", "x = a + 1", "x = a + ONE"), ["`a + ONE` gave a wrong value"]);
}

#[test]
fn brackets_and_indentation_count_where_they_mean_something() {
    assert_eq!(broken("a.py", "x = a + b * c", "x = (a + b) * c").len(), 1);
    assert_eq!(broken("a.py", "for a in b:\n  f()\n  g()", "for a in b:\n  f()\ng()"), ["`g()` was left out"]);
}

#[test]
fn so_is_another_method_a_dropped_step_or_a_wider_label() {
    let go = |label| format!("package a\nfunc f() {{\n switch c {{\n case {label}:\n  g()\n }}\n}}");
    let cases = [
        ("a.js", "x = Math.min(a)", "x = Math.max(a)", "`Math.max(a)` became `Math.min(a)`"),
        ("a.js", "x = a.b", "x = a?.b ?? 1", "`a?.b ?? 1` became `a.b`"),
        ("a.py", "x = s.strip().lower()", "x = s.strip()", "`s.strip()` became `s.strip().lower()`"),
        (
            "a.py",
            "try:\n  f()\nexcept A as e:\n  g()",
            "try:\n  f()\nexcept (A, B) as e:\n  g()",
            "`(A, B)` became `A`",
        ),
        ("a.rs", "fn f() { match c { 1 => g() } }", "fn f() { match c { 1 | 2 => g() } }", "`1 | 2` became `1`"),
        ("a.go", &go("1"), &go("1, 2"), "`1, 2` became `1`"),
    ];
    for (path, before, after, undone) in cases {
        assert_eq!(broken(path, before, after).last().map(String::as_str), Some(undone));
    }
}
