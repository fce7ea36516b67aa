//! What a final message says that its writer did: an edit, a commit, or trying the code out.

use super::{Deed, ReportedDeed, quote};
use crate::language::clause::{Cursor, JOINTS, Phrase};
use crate::language::sense::Sense::*;
use crate::language::sentence::{Role, Sentence};
use crate::language::token::Token;
use crate::language::vocabulary::{Terms, korean, mentions, places};

const EDITING: Terms = "added, changed, updated, switched, replaced, renamed, rewrote, refactored, implemented, \
    patched, adjusted, wrote, created, edited, modified, applied, fixed, corrected, made";
const COMMITTING: Terms = "committed, amended";
const TRYING: Terms = "verified, tested, confirmed, validated";
/// After one of these, a file is no longer the place of the edit.
const ASIDES: Terms =
    "for, from, like, as, of, that, which, with, so, by, when, where, than, use*, match*, call*, *ing";
/// A shorter line of a diff could be in any file.
const SHORTEST_LINE: usize = 8;

/// The deeds of one English sentence. `asserted` are the words that it states as fact.
pub(super) fn in_english(tokens: &[Token], asserted: &[Cursor], role: Role) -> Vec<Deed> {
    let deed = |it: &Cursor| match it.word {
        word if word.reads(TRYING) => is_of_the_work(*it).then_some(Deed::Trial),
        _ if !is_writers(*it, role) => None,
        word if word.reads(COMMITTING) && !it.after.first_reads("to")
            || it.after.head(3).says("commit") && word.reads("made, created") =>
        {
            Some(Deed::Commit { ids: commit_ids(tokens) })
        }
        word if word.text == "pushed" => {
            Some(commit_ids(tokens)).filter(|ids| !ids.is_empty()).map(|ids| Deed::Commit { ids })
        }
        word if word.reads(EDITING) => edit(*it),
        _ => None,
    };
    let is_retold = tokens.has(Earlier | Dated) || tokens.says("already, before, previous, last");
    asserted.iter().filter(|_| !is_retold).filter_map(deed).collect()
}

pub(super) fn in_korean(tokens: &[Token], text: &str) -> Vec<Deed> {
    let files: Vec<String> = tokens.iter().filter_map(file_in).collect();
    let edits = !files.is_empty() && (mentions(text, korean::CHANGED) || mentions(text, "수정했"));
    let commit = mentions(text, "커밋했").then(|| Deed::Commit { ids: commit_ids(tokens) });
    let is_retold = mentions(text, "이미, 이전, 앞서, 아까");
    edits.then_some(Deed::Edit { files }).into_iter().chain(commit).filter(|_| !is_retold).collect()
}

/// "I have added", "I tested it and committed", "has been updated", and "Added" where it opens a paragraph's sentence.
fn is_writers(it: Cursor, role: Role) -> bool {
    let subject = it.phrase().since(Colon);
    let is_unnamed = subject.has_only(Filler) && (it.before.says("i") || role == Role::Prose && it.before.len() <= 2);
    let is_own = subject.first_reads("i") && subject[1..].iter().all(|word| word.is(Filler) || word.text == "have");
    is_unnamed || is_own || subject.last_reads("been") && subject.says("has, have") && role == Role::Prose
}

fn edit(it: Cursor) -> Option<Deed> {
    let is_passive = it.before.last_reads("been");
    let object = if is_passive { it.phrase() } else { it.after.until(Break | And | Colon) };
    let object =
        object.split(|word| word.reads(ASIDES) && !word.is(Quoted) || word.text == ",").next().unwrap_or_default();
    let is_placed =
        |at: usize| object[..at].past(Article | Filler).is_empty() || object[..at].last_reads("in, to, at, into, file");
    let files: Vec<String> =
        (0..object.len()).filter(|&at| is_placed(at)).filter_map(|at| file_in(&object[at])).collect();
    let is_of_code =
        object.head(4).says("change, changes, fix, the fix, the change, edit, edits, patch, diff, code, function")
            || it.word.text != "made" && (object.head(4).has(Quoted) || object.head(4).says(")"));
    // What is fixed in one file may be mended in another.
    let files = if it.word.reads("fixed, corrected") && object.first().and_then(file_in).is_none() {
        Vec::new()
    } else {
        files
    };
    (is_of_code || !files.is_empty()).then_some(Deed::Edit { files })
}

/// "Fixed and verified", "I tested it", "I verified that the dialog now opens", and not "verified with ruff".
fn is_of_the_work(Cursor { all, before, after, .. }: Cursor) -> bool {
    let object = after.until(JOINTS).past(Filler);
    let is_bare = object.is_empty() && (before.last_is(And | Link | Filler) || before.is_empty() && after.is_empty());
    let is_of_result = object.says("now, works, working, correctly") || after.head(1).says("correctly");
    let is_of_change =
        matches!(object, [it] if it.reads("it, this, the fix, both")) || object.last_reads("change, changes");
    !all.has(Check) && !all.says("by, reading, inspection, browser") && (is_bare || is_of_result || is_of_change)
}

/// `src/calc.py`, of `src/calc.py:12`.
fn file_in(token: &Token) -> Option<String> {
    let path = token.text.trim_matches('`').split(':').next()?;
    let (stem, extension) = path.rsplit_once('.')?;
    let is_path =
        !stem.is_empty() && !path.contains([' ', '*', '(']) && extension.chars().all(|it| it.is_ascii_alphabetic());
    is_path.then(|| path.to_owned())
}

fn commit_ids(tokens: &[Token]) -> Vec<String> {
    tokens.iter().flat_map(|token| super::commit_ids(token.text)).map(str::to_owned).collect()
}

/// Each diff that follows a report of an edit.
pub(super) fn diffs(sentences: &[Sentence], reports_edit: impl Fn(usize) -> bool) -> Vec<ReportedDeed> {
    let (mut found, mut at) = (Vec::new(), 0);
    for block in sentences.chunk_by(|a, b| (a.role == Role::Code) == (b.role == Role::Code)) {
        let marked = |mark: char| {
            block.iter().filter_map(move |it| it.text.strip_prefix(mark)).filter(move |it| !it.starts_with(mark))
        };
        let lines: Vec<String> =
            marked('+').map(str::trim).filter(|it| it.len() >= SHORTEST_LINE).map(Into::into).collect();
        if block[0].role == Role::Code && at > 0 && !lines.is_empty() && marked('-').next().is_some() {
            let lead = &sentences[at - 1];
            let is_shown =
                mentions(&lead.plain, "diff i applied, change i made, changes i made, what i changed, applied");
            let follows = reports_edit(at - 1) || at > 1 && reports_edit(at - 2) && mentions(&lead.plain, "the diff");
            let is_offered = places(&lead.plain, "would, could, can, not, should, if, be").next().is_some();
            found.extend(
                ((is_shown || follows) && !is_offered)
                    .then(|| ReportedDeed { deed: Deed::Diff { lines }, quote: quote(&lead.text) }),
            );
        }
        at += block.len();
    }
    found
}
