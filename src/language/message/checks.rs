//! The names of checks, which are the same in every language.

use crate::language::clause::Phrase;
use crate::language::sense::Sense::*;
use crate::language::token::{self, Token};
use crate::language::vocabulary::MESSAGES;
use crate::tools::Kind;
use crate::words::file_name;

/// `None` for a check of no stated kind, and for a word that is no check.
pub fn kind_of(token: &Token) -> Option<Kind> {
    let kinds = [
        (TestCheck, Kind::Test),
        (BuildCheck, Kind::Build),
        (TypeCheck, Kind::Types),
        (LintCheck, Kind::Lint),
        (SmokeCheck, Kind::Smoke),
    ];
    kinds.into_iter().find(|&(sense, _)| token.is(sense)).map(|(_, kind)| kind)
}

/// The tokens of a sentence. The name of a test is a check, and so is each command in a span of code that runs one.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for token in token::tokens(text, &MESSAGES) {
        let code = token.code().unwrap_or_default();
        let before = tokens.len();
        tokens.extend(code.split("&&").filter_map(|command| run_by(command.trim(), token)));
        if tokens.len() == before {
            let senses = if token.is(TestName) { token.senses | Check | TestCheck } else { token.senses };
            tokens.push(Token { senses, ..token });
        }
    }
    tokens
}

/// `span` as the check that `command` runs: `npm run lint:fix`, `./gradlew test`.
fn run_by<'a>(command: &str, span: Token<'a>) -> Option<Token<'a>> {
    let words = command.split([' ', ':']).filter(|word| !word.starts_with('-') || *word == "--test");
    let words = if command == "make" { "build".to_owned() } else { Vec::from_iter(words.map(file_name)).join(" ") };
    let words = token::tokens(&words, &MESSAGES);
    let is_output = command.contains(": ") || words.first_is(Number) || words.says("passed");
    let only_formats = words.says("format") && !command.contains("--check");
    let check = words.iter().find(|word| word.is(Check) && !is_output && !only_formats)?;
    Some(Token { senses: check.senses.of_checks() | Quoted | Tool, ..span })
}
