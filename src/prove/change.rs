//! The change to prove: its texts, its pieces, and the checks that bear on it.

use super::is_of_tests;
use super::report::ProvedLines;
use super::source::{self, Syntax};
use super::switches::SourceFile;
use crate::error::{Error, Result};
use crate::repo::{Change, Tree};
use crate::syntax::role::{self, Part};
use crate::syntax::{Edit, shape};
use crate::tools::Project;
use crate::words::file_name;

const MOST_PIECES: usize = 5000;

#[derive(Debug)]
pub struct ChangedCode {
    pub edits: Vec<Edit>,
    pub files: Vec<SourceFile>,
    /// Changed source that cannot be broken.
    pub unread: Vec<ProvedLines>,
}

impl ChangedCode {
    pub fn of(tree: &Tree, changes: &[Change]) -> Result<Self> {
        let edits = tree.plain_texts(changes)?;
        let (mut files, mut unread) = (Vec::new(), Vec::new());
        for Change { path, .. } in changes.iter().filter(|it| it.after.is_some() && is_program(&it.path)) {
            let Some(edit @ Edit { after: Some(text), .. }) = edits.iter().find(|edit| edit.path == *path) else {
                unread.push(ProvedLines::untried(path, [1, 1], "it is a link, is in a submodule, or is over 2 MiB"));
                continue;
            };
            let before = edit.before.as_deref().or_else(|| moved_from(edit, &edits)).unwrap_or_default();
            if let Some(syntax) = Syntax::of(path) {
                let pieces = source::changed_pieces(syntax, before, text);
                files.extend((!pieces.is_empty()).then(|| SourceFile {
                    path: path.clone(),
                    syntax,
                    text: text.clone(),
                    pieces,
                }));
            } else if shape::of(path, before).code != shape::of(path, text).code {
                let why = "its language is not supported: only Python, JavaScript, TypeScript, Rust and Go are";
                unread.push(ProvedLines::untried(path, [1, text.lines().count().max(1)], why));
            }
        }
        if files.iter().map(|file: &SourceFile| file.pieces.len()).sum::<usize>() > MOST_PIECES {
            let problem = format!("the change has more than {MOST_PIECES} pieces to break");
            return Err(Error::cannot(
                problem,
                "Give a nearer --base, or give generated files no check under [verify.paths].",
            ));
        }
        Ok(Self { edits, files, unread })
    }

    /// The project's checks that have anything to do with the change.
    pub fn checks(&self, project: &Project) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        let detected = if project.named_checks().is_empty() { project.checks() } else { Vec::new() };
        for path in self.edits.iter().map(|edit| edit.path.as_str()) {
            let bears = |line: &&String| project.checks_in(line).iter().any(|it| project.coverage(it, path).counts());
            let own = project.required_for(path).into_iter().chain(detected.iter().filter(bears));
            lines.extend(Vec::from_iter(own.filter(|line| !lines.contains(line)).cloned()));
        }
        if lines.is_empty() { project.named_checks().to_vec() } else { lines }
    }
}

/// Whether `change` leaves source of a language that can be broken.
pub fn can_break(change: &Change) -> bool {
    change.after.is_some() && is_program(&change.path) && Syntax::of(&change.path).is_some()
}

fn is_program(path: &str) -> bool {
    let is_written_by_hand = !role::is_generated(file_name(path)) && !path.split('/').any(role::is_dependency_folder);
    role::is_source(path)
        && role::part_of(path) == Part::Program
        && !is_of_tests(path)
        && is_written_by_hand
        && !path.ends_with(".pyi")
}

/// The old text of a file that is gone, and that the new file of `edit` is taken to be.
fn moved_from<'a>(edit: &Edit, edits: &'a [Edit]) -> Option<&'a str> {
    let lines: std::collections::HashSet<&str> = edit.after.as_deref()?.lines().collect();
    let kept = |old: &str| old.lines().filter(|line| line.trim().len() > 2 && lines.contains(line)).count();
    let gone = edits.iter().filter(|it| it.after.is_none()).filter_map(|it| it.before.as_deref());
    gone.max_by_key(|old| kept(old))
        .filter(|old| 2 * kept(old) > old.lines().filter(|line| line.trim().len() > 2).count())
}
