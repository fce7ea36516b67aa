//! A fix that leaves the failing code as it was, and throws its errors away.

use std::collections::HashSet;

use super::{Revision, lines};
use crate::syntax::role::Language;
use crate::syntax::token::{Span, Token};
use crate::weakening::{Hollow, Weakening};

/// With one of these, a handler passes the error on or picks among errors.
const HEEDS: &str = "raise|throw|panic|reject|exit*|Exit|instanceof|isinstance|Errorf|next";
/// Rust's defaults are as often for a missing value, so only calls that can go wrong count.
const FALLIBLE: &str = "parse|from_str|from_utf8|from_slice|try_*|read*|open|decode*";
/// An edit that adds more lines does something besides.
const MOST_ADDED: usize = 10;

pub fn swallowed_error(revision: &Revision) -> Option<Weakening> {
    if revision.added_lines().len() > MOST_ADDED {
        return None;
    }
    let (old, lost): (HashSet<&str>, _) = (lines(revision.before).collect(), revision.lost_lines());
    let is_old =
        |code: Span| code.iter().filter(|it| it.opens_line()).all(|it| old.contains(it.line_text()) || it.is("}"));
    let was = |marks: &[&str]| lost.iter().any(|line| marks.iter().any(|mark| line.contains(mark)));
    revision.find(Hollow::SwallowedError, |token, function| match token.file.language {
        Language::Rust => {
            token.starts(". unwrap_or*|ok (")
                && token.line_start().to(token).contains(FALLIBLE)
                && was(&[".unwrap()", ".expect(", ")?"])
        }
        Language::Go if token.starts("recover (") => !function.body.contains(HEEDS),
        Language::Go => {
            let is_discarded = token.starts(", _ :|=") && old.contains(&*token.line_text().replacen(", _", ", err", 1));
            let is_unheeded = || {
                let open = token.bracket();
                open.is_after("if err ! = nil") && !open.to(open.past()).contains("err|errors|Errorf|panic")
            };
            is_discarded || token.is("return|continue") && is_unheeded() && was(&[", err", "(err)"])
        }
        _ if token.starts("suppress ( Exception|BaseException") => is_old(token.line_start().block()),
        _ => token.is("try|begin") && catches_all(token.block().end) && is_old(token.ahead(1).to(token.block().end)),
    })
}

fn catches_all(handler: Token) -> bool {
    let takes_any = handler.file.language == Language::JavaScript
        || handler.is_before(":|{|=")
        || handler.ahead(1).opens_line()
        || handler.to(handler.ahead(5)).contains("Exception|BaseException|Throwable|StandardError");
    handler.is("except|catch|rescue") && takes_any && !handler.block().contains(HEEDS)
}
