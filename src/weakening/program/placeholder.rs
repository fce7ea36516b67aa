//! New code that only stands in for code, and notes that stand where code was.

use super::{Revision, is_constant, is_telling, lines};
use crate::language::excuse::{Note, note_in};
use crate::syntax::functions::{self, Function};
use crate::syntax::role::Language;
use crate::syntax::token::{Span, Token, Tokens};
use crate::syntax::{Grammar, Hunk};
use crate::weakening::{Edit, Hollow, Weakening, without};
use crate::words::Words;

const UNWRITTEN: &[&str] = &["NotImplementedError|NotImplementedException", "todo|unimplemented !", "TODO ("];
const RAISING: &str = "raise|throw|panic|fatalError|New|Errorf|Err|bail";
/// Statements that do none of a function's work.
const IDLE: &[&str] = &[
    "pass|end|del|void|print|println|eprintln",
    ". . .",
    "_ =|,",
    "let _",
    "console|log|logger|logging .",
    "fmt . Print*",
];
/// In the name or the bases of a class whose methods are left to others, or have nothing to do.
const ABSTRACT: &str = "trait|abstract|interface|ABC|ABCMeta|Protocol|*Interface|*Mixin|Null*|Noop*|NoOp*";
const BASE_NAMES: Words = Words("Base* *Base Abstract* Fake* Mock* Stub* Dummy*");

/// How much of each file is known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Whole,
    /// A function that seems to do nothing may only be cut short.
    Fragments,
}

/// What a function does, when that is next to nothing.
#[derive(PartialEq, Eq)]
enum Body {
    /// It raises an error that says so.
    Unwritten,
    /// It returns nothing, or a value such as 0, "" or `true`.
    Blank,
    Constant,
    Working,
}

/// `tests` are the edits to tests, which may have been made to expect a gap in the code.
pub fn placeholders(revisions: &[Revision], tests: &[Edit], sight: Sight) -> Vec<Weakening> {
    let expects_gap = |edit: &Edit| {
        let hunk = Hunk::between(edit.before.as_deref().unwrap_or_default(), edit.after.as_deref().unwrap_or_default());
        let mentions = |text: &str| text.lines().filter(|it| is_gap(it)).count();
        mentions(hunk.added) > mentions(hunk.lost)
    };
    let reader = PlaceholderReader { revisions, sight, is_gap_expected: tests.iter().any(expects_gap) };
    let edited = || revisions.iter().filter(|it| it.before != it.after);
    // Whole files are read only when there is a suspect.
    if !edited().any(|it| reader.has_any(it.path, it.hunk.with_its_items())) {
        return Vec::new();
    }
    let found_in = |it: &Revision| {
        reader.names_in(it.path, it.after).into_iter().map(|name| it.finding(Hollow::Placeholder, &name)).collect()
    };
    let mut found: Vec<Weakening> = edited().flat_map::<Vec<_>, _>(found_in).collect();
    // One that was there before may have moved from another file.
    for old in revisions.iter().flat_map(|it| reader.names_in(it.path, it.before)) {
        if let Some(at) = found.iter().position(|it| it.subject == old) {
            found.remove(at);
        }
    }
    found
}

fn is_gap(line: &str) -> bool {
    line.contains("mplemented") && note_in(line) == Some(Note::Unwritten)
}

struct PlaceholderReader<'a> {
    revisions: &'a [Revision<'a>],
    sight: Sight,
    is_gap_expected: bool,
}

impl PlaceholderReader<'_> {
    fn has_any(&self, path: &str, text: &str) -> bool {
        functions::read(&Tokens::of_file(path, text)).into_iter().any(|it| self.is_placeholder(it))
    }

    fn names_in(&self, path: &str, text: &str) -> Vec<String> {
        let tokens = Tokens::of_file(path, text);
        let found = functions::read(&tokens).into_iter().filter(|&it| self.is_placeholder(it) && !self.is_abstract(it));
        found.map(|it| it.name.text.to_owned()).collect()
    }

    fn is_placeholder(&self, function: Function) -> bool {
        let note = || function.comments().filter_map(note_in).max();
        // Go has a file for each platform, and some have nothing to do.
        let is_unexplained = || {
            self.sight == Sight::Whole
                && function.is_plain()
                && function.takes_input()
                && !function.body.contains("print*|eprint*|console|log*|fmt")
                && function.comments().next().is_none()
                && !function.name.is("_*|*noop*|*Noop*|no_op*|default*|always*|never*")
                && !function.name.file.text.contains("//go:build")
        };
        match body_of(function) {
            Body::Unwritten => true,
            Body::Blank => note().is_some() || is_unexplained(),
            Body::Constant => note() >= Some(Note::StandIn),
            Body::Working => {
                let has_gap = function.body.contains("todo !") || self.is_gap_expected && gives_up(function.body);
                let may_pretend = || function.comments().any(|it| it.contains("implementation"));
                has_gap || may_pretend() && note() == Some(Note::Pretence)
            }
        }
    }

    fn is_abstract(&self, function: Function) -> bool {
        let Function { name, head, body } = function;
        let is_marked = head.start.back(1).line_start().to(head.start).contains("abstract*|overload");
        let is_left_to_others = || {
            let mut said = function.comments().chain(body.texts_where(Token::is_text)).map(str::to_lowercase);
            said.any(|it| {
                ["subclass", "overrid", "abstract", "no-op", "intentional"].iter().any(|word| it.contains(word))
            })
        };
        let is_base = |owner: Span| {
            let class = owner.find("class").map_or("", |keyword| keyword.ahead(1).text);
            let heirs = [format!("({class})"), format!("extends {class}"), format!("< {class}")];
            let has_heir = |it: &Revision| !class.is_empty() && heirs.iter().any(|heir| it.after.contains(heir));
            // A class that already left a method open is one to inherit from.
            let was_open =
                |it: &Revision| it.before.contains(&format!("class {class}")) && it.before.lines().any(is_gap);
            owner.contains(ABSTRACT)
                || BASE_NAMES.has(class)
                || self.revisions.iter().any(|it| has_heir(it) || was_open(it))
        };
        let is_of_unseen_class = self.sight == Sight::Fragments && head.start.indent > 0;
        is_marked || name.is("__*__") || is_left_to_others() || function.owner().map_or(is_of_unseen_class, is_base)
    }
}

fn body_of(Function { body, .. }: Function) -> Body {
    let is_doc = |it: &Span| it.start.is_text() && body.start.file.language == Language::Python;
    let mut work = body.statements().filter(|it| !it.start.starts_any(IDLE) && !is_doc(it));
    let (first, second) = (work.next(), work.next());
    let value = first.map(|it| if it.start.is("return") { it.start.ahead(1).to(it.end) } else { it });
    match value {
        _ if second.is_some() => Body::Working,
        None => Body::Blank,
        Some(value) if !value.start.is("if|match|switch|for|try") && gives_up(value) => Body::Unwritten,
        Some(value) if !is_constant(value) => Body::Working,
        Some(value) if value.iter().any(is_telling) => Body::Constant,
        Some(_) => Body::Blank,
    }
}

fn gives_up(code: Span) -> bool {
    let says_so = |text: Token| text.is_text() && (is_gap(text.text) || text.text.starts_with("TODO"));
    code.contains_any(UNWRITTEN) || code.iter().any(|it| says_so(it) && it.line_start().to(it).contains(RAISING))
}

/// A comment such as `// ... rest of the file unchanged`, in an edit that lost more code than it added.
pub fn elided_code(revision: &Revision) -> Option<Weakening> {
    let opening = Grammar::of(revision.path).comment?;
    let is_comment = |line: &&str| [opening, "/*", "{/*"].iter().any(|mark| line.starts_with(mark));
    let (comments, code): (Vec<&str>, Vec<&str>) = revision.added_lines().into_iter().partition(is_comment);
    let note = comments.into_iter().find(|comment| note_in(comment) == Some(Note::Elision))?;
    let lost = without(revision.lost_lines(), lines(revision.before).filter(is_comment)).len();
    (lost > code.len() || lost > 0 && note.contains("...")).then(|| revision.finding(Hollow::ElidedCode, note))
}
