//! What a source file declares, what it imports, and which names its own code uses.

use rustc_hash::FxHashSet;

use super::language::Language::{self, *};
use super::token::{Class, Span, Token, Tokens};
use crate::words::Words;

const DECLARING: &str = "def|class|function|func|fn|fun|struct|enum|trait|type|interface|macro_rules|record";
/// These declare a name for other files only outside every bracket.
const BINDING: &str = "const|let|var|static";
const ASKING: &str = "usefixtures|getfixturevalue";
/// Words that start a line which loads another file, in the languages that have no reader of their own here.
const LOADING: Words =
    Words("import use using require require_relative require_once include include_once source load alias open dofile");

#[derive(Debug, Default)]
pub struct Outline {
    pub imports: Vec<Import>,
    pub declared: FxHashSet<String>,
    /// The names in its code, less those that only its imports and exports mention.
    pub used: FxHashSet<String>,
    /// The strings that may name a file or a module.
    pub strings: Vec<String>,
    /// The fixtures that it asks for in a string, as `usefixtures` does.
    pub fixtures: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// As written: `shop.money`, `../lib/vat.js`, or one segment of a Rust path.
    pub module: String,
    pub takes: Imported,
}

impl Import {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = if let Imported::Names(names) = &self.takes { names.as_slice() } else { &[] };
        names.iter().map(String::as_str)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Imported {
    /// The module is loaded for what it does, or its names are not spelt out.
    Whole,
    /// These names, each also under its alias.
    Names(Vec<String>),
    /// Whatever it declares: `import *`, `export *`, `mod name;`.
    Any,
}

pub fn read(text: &str, language: Language) -> Outline {
    of(&Tokens::read(text, language))
}

pub(super) fn of(tokens: &Tokens) -> Outline {
    let read_import = match tokens.language {
        Python => python_import,
        JavaScript => javascript_import,
        Rust => rust_import,
        Go => go_import,
        _ => other_import,
    };
    let (mut outline, mut token) = (Outline::default(), tokens.all().start);
    while token.class != Class::Edge {
        let end = read_import(token, &mut outline.imports);
        match token.class {
            _ if end.is_some() => {}
            Class::Word => {
                if !outline.used.contains(token.text) {
                    outline.used.insert(token.text.to_owned());
                }
                outline.declared.extend(is_declared(token).then(|| token.text.to_owned()));
            }
            Class::Text if token.bracket().is_after(ASKING) => outline.fixtures.push(token.text.to_owned()),
            Class::Text => outline.strings.extend(names_in(token.text)),
            _ => {}
        }
        token = token.ahead(1).max(end.unwrap_or(token));
    }
    if tokens.language == Other {
        outline.strings.extend(names_in(tokens.text));
    }
    outline
}

/// The words of `text` that have a dot inside, as the names of files and modules do.
fn names_in(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"._-/".contains(letter));
    words.filter(|word| word.trim_end_matches('.').contains('.')).map(str::to_owned)
}

fn is_declared(word: Token) -> bool {
    word.back(1).is_word() && (word.is_after(DECLARING) || word.is_outermost() && word.is_after(BINDING))
        || match word.file.language {
            Python => word.is_outermost() && word.opens_line() && word.indent == 0 && word.is_before("=|:"),
            JavaScript => word.is_after("exports ."),
            // A method, and a line of `const ( … )`.
            Go if word.is_outermost() => word.line_start().is("func") && word.is_after(")") && word.is_before("("),
            Go => word.opens_line() && word.bracket().is_after("const|var|type"),
            Rust => word.is_after("macro_rules !"),
            _ => false,
        }
}

fn words(span: Span) -> Vec<String> {
    span.texts_where(|token| token.is_word() && !token.is("as|type")).map(str::to_owned).collect()
}

// Each reader adds the imports of the statement at `token`, and returns its end if its words are no use of a name.

fn python_import<'a>(token: Token<'a>, imports: &mut Vec<Import>) -> Option<Token<'a>> {
    if token.is_text() && token.back(2).text == "-m" {
        imports.extend([token.text.to_owned(), format!("{}.__main__", token.text)].map(whole));
    }
    if !token.is("import|from") || !token.opens_line() && !token.is_after(";|:") {
        return None;
    }
    let (mut start, end) = (token.ahead(1), token.statement().end);
    let dotted = |part: Span| part.texts().take_while(|text| *text != "as").collect::<String>();
    if let Some(keyword) = start.to(end).find("import") {
        imports.push(Import { module: dotted(start.to(keyword)), takes: names_or_any(keyword.ahead(1).to(end)) });
    } else {
        for comma in start.to(end).iter().filter(|token| token.is(",")).chain([end]) {
            imports.push(Import { module: dotted(start.to(comma)), takes: Imported::Names(words(start.to(comma))) });
            start = comma.ahead(1);
        }
    }
    Some(end)
}

fn names_or_any(span: Span) -> Imported {
    Some(words(span)).filter(|names| !names.is_empty()).map_or(Imported::Any, Imported::Names)
}

fn javascript_import<'a>(token: Token<'a>, imports: &mut Vec<Import>) -> Option<Token<'a>> {
    if token.starts("require|import (") {
        let (module, line) = (token.ahead(2), token.line_start());
        // `module.exports = { ...require('./a') }` and `exports.a = require('./a')` only hand names on.
        let takes = match token.is_after("=|:") && !token.ahead(4).is("(") {
            true if line < token && !line.is("module|}") => Imported::Names(words(line.to(token))),
            _ if token.is_after(". .") => Imported::Any,
            _ => Imported::Whole,
        };
        imports.extend(module.is_text().then(|| Import { module: module.text.to_owned(), takes }));
        return None;
    }
    if !token.is("import") && !token.starts("export {|*|type") || token.is_after(".") {
        return None;
    }
    let is_clause = |it: Token| it.is_word() && !it.is("import|export") || it.is("{|}|,|$") || it.text == "*";
    let module = token.ahead(1).to(token.file.all().end).iter().find(|&it| !is_clause(it));
    let Some(module) = module.filter(|it| it.is_text() && (it.is_after("from") || it.back(1) == token)) else {
        return token.starts("export {").then(|| token.ahead(1).past());
    };
    let takes = if module.is_after("from") { names_or_any(token.ahead(1).to(module.back(1))) } else { Imported::Whole };
    imports.push(Import { module: module.text.to_owned(), takes });
    Some(module.ahead(1))
}

fn rust_import<'a>(token: Token<'a>, imports: &mut Vec<Import>) -> Option<Token<'a>> {
    if token.starts("mod * ;") {
        imports.push(Import { module: token.ahead(1).text.to_owned(), takes: Imported::Any });
        return Some(token.ahead(3));
    }
    if token.is("use") && !token.is_before("<") {
        let paths = token.ahead(1).to(token.siblings().find(|it| it.is(";"))?);
        let takes = if paths.mentions("*") { Imported::Any } else { Imported::Names(words(paths)) };
        imports.extend(words(paths).into_iter().map(|module| Import { module, takes: takes.clone() }));
        return Some(paths.end);
    }
    if token.is_word() && token.is_before(": :") && token.text.starts_with(char::is_lowercase) {
        imports.push(Import { module: token.text.to_owned(), takes: Imported::Names(vec![token.text.to_owned()]) });
    }
    None
}

fn go_import<'a>(token: Token<'a>, imports: &mut Vec<Import>) -> Option<Token<'a>> {
    let statement = token.is("import").then(|| token.statement())?;
    let paths = statement.texts_where(Token::is_text);
    imports.extend(paths.map(|path| Import { module: path.to_owned(), takes: Imported::Any }));
    Some(statement.end)
}

fn other_import<'a>(token: Token<'a>, imports: &mut Vec<Import>) -> Option<Token<'a>> {
    if token.is_word() && LOADING.has(token.text) {
        let pieces = token.statement().texts().skip(1).take(32).flat_map(|text| text.split(['/', '.', ':', '\\']));
        imports.extend(pieces.filter(|piece| piece.starts_with(char::is_alphabetic)).map(str::to_owned).map(whole));
    }
    None
}

fn whole(module: String) -> Import {
    Import { module, takes: Imported::Whole }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imports(text: &str, language: Language) -> Vec<String> {
        let spelt = |Import { module, takes }| match takes {
            Imported::Whole => module,
            Imported::Names(names) => format!("{module}: {}", names.join(" ")),
            Imported::Any => format!("{module}: *"),
        };
        read(text, language).imports.into_iter().map(spelt).collect()
    }

    #[test]
    fn imports_say_what_they_take() {
        let python = "import a.b as c, d\nfrom ..e import (\n    f,\n)\nfrom g import *\n# import h\n";
        assert_eq!(imports(python, Python), ["a.b: a b c", "d: d", "..e: f", "g: *"]);
        let javascript = "import a, { b as c } from './d'\nexport * from 'e'\nimport './f'\nconst g = require('h')";
        assert_eq!(imports(javascript, JavaScript), ["./d: a b c", "e: *", "./f", "h: const g"]);
        assert_eq!(imports("mod a;\nfn f() { b::c() }", Rust), ["a: *", "b: b"]);
        assert_eq!(imports("import (\n\t\"app/a\"\n\tb \"app/c\"\n)", Go), ["app/a: *", "app/c: *"]);
    }

    #[test]
    fn a_name_that_is_only_handed_on_is_not_used() {
        let outline = read("import { a, b } from './x'\nexport { a }\nexport const c = b()\n", JavaScript);
        assert!(!outline.used.contains("a") && outline.used.contains("b") && outline.declared.contains("c"));
    }
}
