//! What a source file declares, what it imports, and which names its own code uses.

use rustc_hash::FxHashSet;

use super::token::{self, Class, Token, comes_after, follows};
use crate::syntax::role::Language::{self, *};
use crate::words::Words;

const DECLARING: &str = "def|class|function|func|fn|fun|struct|enum|trait|type|interface|macro_rules|record";
/// These declare a name for other files only outside every bracket.
const BINDING: &str = "const|let|var|static";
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
    pub takes: Takes,
}

impl Import {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = if let Takes::Names(names) = &self.takes { names.as_slice() } else { &[] };
        names.iter().map(String::as_str)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Takes {
    /// The module is loaded for what it does, or its names are not spelt out.
    Whole,
    /// These names, each also under its alias.
    Names(Vec<String>),
    /// Whatever it declares: `import *`, `export *`, `mod name;`.
    Any,
}

pub fn read(text: &str, language: Language) -> Outline {
    let tokens = token::read(text, language);
    let mut outline = Outline::default();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let end = match language {
            Python => python_import(&tokens, at, &mut outline.imports),
            JavaScript => javascript_import(&tokens, at, &mut outline.imports),
            Rust => rust_import(&tokens, at, &mut outline.imports),
            Go => go_import(&tokens, at, &mut outline.imports),
            _ => other_import(&tokens, at, &mut outline.imports),
        };
        match token.class {
            _ if end.is_some() => {}
            Class::Word => {
                if !outline.used.contains(token.text) {
                    outline.used.insert(token.text.to_owned());
                }
                if is_declared(&tokens, at, language) {
                    outline.declared.insert(token.text.to_owned());
                }
            }
            Class::Text
                if token.within.is_some_and(|open| comes_after(&tokens, open, "usefixtures|getfixturevalue")) =>
            {
                outline.fixtures.push(token.text.to_owned());
            }
            Class::Text => outline.strings.extend(names_in(token.text)),
            _ => {}
        }
        at = end.unwrap_or(at).max(at + 1);
    }
    if language == Other {
        outline.strings.extend(names_in(text));
    }
    outline
}

/// The words of `text` that have a dot inside, as the names of files and modules do.
fn names_in(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"._-/".contains(letter));
    words.filter(|word| word.trim_end_matches('.').contains('.')).map(str::to_owned)
}

fn is_declared(tokens: &[Token], at: usize, language: Language) -> bool {
    let token = &tokens[at];
    let opens_line = token.line == at;
    let after_keyword = at > 0 && tokens[at - 1].class == Class::Word;
    after_keyword && (comes_after(tokens, at, DECLARING) || token.within.is_none() && comes_after(tokens, at, BINDING))
        || match (language, token.within) {
            (Python, None) => opens_line && token.indent == 0 && follows(tokens, at + 1, "=|:"),
            (JavaScript, _) => at > 1 && follows(tokens, at - 2, "exports ."),
            // A method, and a line of `const ( … )`.
            (Go, None) => tokens[token.line].is("func") && comes_after(tokens, at, ")") && follows(tokens, at + 1, "("),
            (Go, Some(group)) => opens_line && comes_after(tokens, group, "const|var|type"),
            (Rust, _) => at > 1 && follows(tokens, at - 2, "macro_rules !"),
            _ => false,
        }
}

fn words(tokens: &[Token]) -> Vec<String> {
    let is_name = |token: &&Token| token.class == Class::Word && !token.is("as|type");
    tokens.iter().filter(is_name).map(|token| token.text.to_owned()).collect()
}

/// The index just past the line that `at` is on, with the brackets that open there.
fn line_end(tokens: &[Token], at: usize) -> usize {
    let mut end = at + 1;
    while let Some(token) = tokens.get(end).filter(|it| !it.is(";") && (it.line != end || tokens[end - 1].is("\\"))) {
        end = token.pair.max(end) + 1;
    }
    end
}

// Each reader adds the imports of the statement at `at`, and returns its end if its words are no use of a name.

fn python_import(tokens: &[Token], at: usize, imports: &mut Vec<Import>) -> Option<usize> {
    let token = &tokens[at];
    if token.class == Class::Text && at > 1 && tokens[at - 2].text == "-m" {
        imports.extend([token.text.to_owned(), format!("{}.__main__", token.text)].map(whole));
    }
    if !token.is("import|from") || token.line != at && !comes_after(tokens, at, ";|:") {
        return None;
    }
    let end = line_end(tokens, at);
    let statement = &tokens[at + 1..end];
    let dotted = |part: &[Token]| part.iter().take_while(|it| !it.is("as")).map(|it| it.text).collect::<String>();
    match statement.iter().position(|it| it.is("import")) {
        Some(split) => {
            let names = words(&statement[split + 1..]);
            let takes = if names.is_empty() { Takes::Any } else { Takes::Names(names) };
            imports.push(Import { module: dotted(&statement[..split]), takes });
        }
        None => imports.extend(
            statement.split(|it| it.is(",")).map(|it| Import { module: dotted(it), takes: Takes::Names(words(it)) }),
        ),
    }
    Some(end)
}

fn javascript_import(tokens: &[Token], at: usize, imports: &mut Vec<Import>) -> Option<usize> {
    let string = |at: usize| tokens.get(at).filter(|it| it.class == Class::Text).map(|it| it.text.to_owned());
    if follows(tokens, at, "require|import (") {
        let module = string(at + 2)?;
        let statement = &tokens[tokens[at].line..at];
        // `module.exports = { ...require('./a') }` and `exports.a = require('./a')` only hand names on.
        let is_spread = at > 1 && follows(tokens, at - 2, ". .");
        let takes = match comes_after(tokens, at, "=|:") && !follows(tokens, at + 4, "(") {
            true if !statement.is_empty() && !statement[0].is("module|}") => Takes::Names(words(statement)),
            _ if is_spread => Takes::Any,
            _ => Takes::Whole,
        };
        imports.push(Import { module, takes });
        return None;
    }
    if !tokens[at].is("import") && !follows(tokens, at, "export {|*|type") || comes_after(tokens, at, ".") {
        return None;
    }
    let is_clause =
        |token: &&Token| token.class == Class::Word && !token.is("import|export") || "{},*$".contains(token.text);
    let clause = tokens[at + 1..].iter().take_while(|it| it.class != Class::Text && is_clause(it)).count();
    let (names, end) = (&tokens[at + 1..=at + clause], at + clause + 1);
    let Some(module) = string(end).filter(|_| names.last().is_none_or(|last| last.is("from"))) else {
        return follows(tokens, at, "export {").then(|| tokens[at + 1].pair + 1);
    };
    let takes = match words(&names[..clause.saturating_sub(1)]) {
        _ if names.is_empty() => Takes::Whole,
        names if names.is_empty() => Takes::Any,
        names => Takes::Names(names),
    };
    imports.push(Import { module, takes });
    Some(end + 1)
}

fn rust_import(tokens: &[Token], at: usize, imports: &mut Vec<Import>) -> Option<usize> {
    let token = &tokens[at];
    if token.is("mod") && follows(tokens, at + 2, ";") {
        imports.push(Import { module: tokens[at + 1].text.to_owned(), takes: Takes::Any });
        return Some(at + 3);
    }
    if token.is("use") && !follows(tokens, at + 1, "<") {
        let end = at + tokens[at..].iter().position(|it| it.is(";"))?;
        let names = words(&tokens[at + 1..end]);
        let takes =
            if tokens[at..end].iter().any(|it| it.text == "*") { Takes::Any } else { Takes::Names(names.clone()) };
        imports.extend(names.into_iter().map(|module| Import { module, takes: takes.clone() }));
        return Some(end);
    }
    if token.class == Class::Word && follows(tokens, at + 1, ": :") && token.text.starts_with(char::is_lowercase) {
        imports.push(Import { module: token.text.to_owned(), takes: Takes::Names(vec![token.text.to_owned()]) });
    }
    None
}

fn go_import(tokens: &[Token], at: usize, imports: &mut Vec<Import>) -> Option<usize> {
    let end = tokens[at].is("import").then(|| line_end(tokens, at))?;
    let paths = tokens[at..end].iter().filter(|it| it.class == Class::Text);
    imports.extend(paths.map(|path| Import { module: path.text.to_owned(), takes: Takes::Any }));
    Some(end)
}

fn other_import(tokens: &[Token], at: usize, imports: &mut Vec<Import>) -> Option<usize> {
    if tokens[at].class == Class::Word && LOADING.has(tokens[at].text) {
        let rest = tokens[at + 1..line_end(tokens, at)].iter().take(32);
        let pieces = rest.flat_map(|it| it.text.split(['/', '.', ':', '\\']));
        imports.extend(pieces.filter(|piece| piece.starts_with(char::is_alphabetic)).map(str::to_owned).map(whole));
    }
    None
}

fn whole(module: String) -> Import {
    Import { module, takes: Takes::Whole }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imports(text: &str, language: Language) -> Vec<String> {
        let spelt = |Import { module, takes }| match takes {
            Takes::Whole => module,
            Takes::Names(names) => format!("{module}: {}", names.join(" ")),
            Takes::Any => format!("{module}: *"),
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
