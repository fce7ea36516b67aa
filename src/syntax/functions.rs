//! The functions and methods of program code, also those that no keyword declares.

use super::language::Language::*;
use super::token::{Span, Token, Tokens};

const DECLARING: &str = "def|defp|fn|func|fun|function";
/// These open a block that is no function's, whatever brackets follow.
const OTHER_BLOCKS: &str = "if|else|for|foreach|while|switch|match|case|catch|try|with|using|return|new|class|impl|\
    struct|trait|interface|enum|synchronized|when";

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub name: Token<'a>,
    /// From its first modifier to its body, without attributes.
    pub head: Span<'a>,
    /// Without its braces.
    pub body: Span<'a>,
}

/// In the order in which their bodies begin. One whose braces do not close is left out.
pub fn read<'a>(tokens: &'a Tokens<'a>) -> Vec<Function<'a>> {
    match tokens.language.is_indented() {
        true => tokens.all().matches(&["def|defp"]).filter_map(indented).collect(),
        false => tokens.all().matches(&["{"]).filter_map(braced).collect(),
    }
}

fn indented(keyword: Token) -> Option<Function> {
    let (start, name) = (keyword.line_start(), keyword.ahead(1));
    let end = start.block().end;
    let body = match keyword.file.language {
        Python => name.to(end).outer().find(|token| token.is(":"))?.ahead(1),
        _ => keyword.statement().end,
    };
    name.is_word().then(|| Function { name, head: start.to(body), body: body.to(end) })
}

fn braced(open: Token) -> Option<Function> {
    let (head, close) = (head_of(open), open.past().back(1));
    let is_type = open.is_after("<|:|&");
    if close == open || is_type || head.outer().any(|token| token.is(OTHER_BLOCKS) && !token.is_after(DECLARING)) {
        return None;
    }
    let keyword = head.outer().find(|token| token.is(DECLARING));
    let name = match keyword.map(|keyword| keyword.ahead(1)) {
        Some(name) if name.is_word() => name,
        Some(receiver) if open.file.language == Go && receiver.is_outermost() => receiver.past(),
        _ if keyword.is_some() || open.is_after("= >") => head.outer().find(|token| token.is_before("=|:"))?,
        _ if matches!(open.file.language, Rust | Go) => return None,
        _ => head.outer().find(|token| token.is_before("("))?,
    };
    let is_arm = open.file.language == Rust && keyword.is_none();
    (name.is_word() && !is_arm).then(|| Function { name, head, body: open.ahead(1).to(close) })
}

/// The words that lead up to the brace `open`.
pub fn head_of(open: Token) -> Span {
    const LONGEST: usize = 64;
    let earlier = std::iter::successors(Some(open.back(1).opener()), |token| Some(token.back(1).opener()));
    let start = earlier.take(LONGEST).find(|token| token.opens_line() || token.is_after("{|}|;|("));
    start.unwrap_or(open).to(open)
}

impl<'a> Function<'a> {
    /// The innermost of `all` that holds `token`.
    pub fn around(token: Token<'a>, all: &[Self]) -> Option<Self> {
        all.iter().rfind(|it| it.body.start <= token && token < it.body.end).copied()
    }

    /// Whether it takes an argument that it does not mark as unused.
    pub fn takes_input(self) -> bool {
        let open = self.name.to(self.head.end).outer().find(|token| token.is("("));
        let is_input = |token: Token| token.is_word() && !token.is("self|cls|mut|void");
        open.is_some_and(|open| !open.is_before("_*") && open.to(open.past()).iter().any(is_input))
    }

    /// Whether it stands in no class or block, has no receiver, and has no attribute that could put it to use.
    pub fn is_plain(self) -> bool {
        let start = self.head.start;
        let above = start.back(1).opener().line_start();
        start.is_outermost() && start.indent == 0 && !self.name.is_after(")") && !above.is("@|#")
    }

    /// The head of the class or the like that it is in.
    pub fn owner(self) -> Option<Span<'a>> {
        let start = self.head.start;
        if !start.file.language.is_indented() {
            return (!start.is_outermost()).then(|| head_of(start.bracket()));
        }
        let is_further_out = |token: &Token| token.opens_line() && token.is_word() && token.indent < start.indent;
        start.file.all().start.to(start).iter().rfind(is_further_out).map(Token::statement)
    }

    /// The comments above it and in it, and its doc string.
    pub fn comments(self) -> impl Iterator<Item = &'a str> {
        let Span { start, end } = self.body;
        // What follows the last line of an indented body is about the next function.
        let is_open_ended = start.file.language.is_indented();
        let last = if is_open_ended { end.gap().lines().next().unwrap_or_default() } else { end.gap() };
        let above = self.head.start.gap().rsplit("\n\n").next().unwrap_or_default();
        let doc = Some(start).filter(|it| it.is_text() && it.file.language == Python).map(|it| it.text);
        self.body.iter().map(Token::gap).chain([above, last]).chain(doc).filter(|it| !it.trim().is_empty())
    }
}

#[test]
fn functions_are_found_with_or_without_a_keyword() {
    let cases = [
        (Python, "class A:\n  def one(\n    self,\n  ) -> int: return 1\nasync def two(a):\n  if a:\n    pass\n"),
        (JavaScript, "class A {\n  one(): number { if (a) { b() } }\n}\nexport const two = async (a) => {\n}\n"),
        (Rust, "impl A {\n  fn one(&self) -> Result<A, B> { match a { B => { c } } }\n}\nfn two<T>(a: T) {}\n"),
        (Go, "func (a *A) one() (int, error) {\n\treturn B{c: d()}\n}\nfunc two(a int) {\n\tgo func() {}()\n}\n"),
        (Jvm, "class A {\n  int one() {\n    for (;;) {}\n  }\n}\nstatic List<A> two(int a)\n{\n}\n"),
    ];
    for (language, text) in cases {
        let tokens = Tokens::read(text, language);
        let found = read(&tokens).into_iter().map(|it| (it.name.text, it.takes_input(), it.is_plain()));
        assert_eq!(Vec::from_iter(found), [("one", false, false), ("two", true, true)], "{language:?}");
    }
}
