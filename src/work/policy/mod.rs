//! What unattended work may change, judged from the frozen diff alone.

mod dependencies;
mod paths;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use super::worktree::{Diff, FileContent, FileDiff};
use crate::config::Loop;
use crate::error::Result;
use crate::redact::holds_token;
use crate::syntax::role;
use crate::{guard, text};
use paths::Supervised;

const DEFAULT_MAX_LINES: usize = 400;

/// Why the work has failed, a line for each reason: it changes what steers or checks an agent, or adds a secret.
/// `reserved` names more folders at the top that are out of bounds. Weakened checks are for the gate to find.
pub fn violations(diff: &Diff, reserved: &[&str]) -> Vec<String> {
    let of_file = |change: &FileDiff| {
        let protected = paths::reached(change, &diff.links).into_iter().find(|it| paths::is_protected(it, reserved));
        let protected = protected.map(|path| format!("{}, which only a person may", touches(change, &path)));
        [protected, secret(change)]
    };
    printable(diff.changes.iter().flat_map(of_file))
}

/// Why the work must wait for a person, a line for each reason. The only error is a glob that cannot be read.
pub fn holds(diff: &Diff, settings: &Loop) -> Result<Vec<String>> {
    let supervised = Supervised::new(settings.supervised.as_deref())?;
    let of_file = |change: &FileDiff| {
        let watched = paths::reached(change, &diff.links).into_iter().find_map(|path| {
            Some(format!("{}, which is supervised ({})", touches(change, &path), supervised.area(&path)?))
        });
        [watched, new_dependencies(change), unreviewable(change)]
    };
    let too_long = too_long(diff, settings.max_lines.unwrap_or(DEFAULT_MAX_LINES));
    Ok(printable(diff.changes.iter().flat_map(of_file).chain([too_long])))
}

fn printable(reasons: impl Iterator<Item = Option<String>>) -> Vec<String> {
    reasons.flatten().map(|reason| text::excerpt(&reason, 300)).collect()
}

fn touches(change: &FileDiff, path: &str) -> String {
    if change.paths().any(|own| own == path) {
        format!("changes {path}")
    } else {
        format!("changes {path} by way of {}", change.path)
    }
}

fn secret(change: &FileDiff) -> Option<String> {
    let FileDiff { path, before, after, .. } = change;
    let is_new_here = *before == FileContent::Absent || change.renamed_from.is_some();
    if is_new_here && !after.text().trim().is_empty() && guard::is_secret_file_name(path) {
        return Some(format!("adds {path}, a file for secrets"));
    }
    // By words, so that moving or reformatting a line that already held a token adds none.
    let words = |text| str::split(text, |c: char| c.is_whitespace() || "\"'`,;()[]{}".contains(c));
    let old_lines: HashSet<&str> = before.text().lines().collect();
    let old_words: HashSet<&str> = words(before.text()).collect();
    let is_new_secret = |line| {
        let mut tokens = words(line).filter(|word| holds_token(word)).peekable();
        tokens.peek().is_none() || tokens.any(|token| !old_words.contains(token))
    };
    let found =
        after.text().lines().position(|line| !old_lines.contains(line) && holds_token(line) && is_new_secret(line));
    match found {
        Some(index) => Some(format!("adds a secret to {path}:{}", index + 1)),
        None => (holds_token(after.text()) && !holds_token(before.text())).then(|| format!("adds a secret to {path}")),
    }
}

fn new_dependencies(change: &FileDiff) -> Option<String> {
    let Some(names) = dependencies::added(change) else {
        return Some(format!("leaves {} unreadable, so its dependencies are unknown", change.path));
    };
    (!names.is_empty()).then(|| format!("adds a dependency to {}: {}", change.path, text::some(&names, 5)))
}

/// What neither the verifier nor the line count can see into.
fn unreviewable(FileDiff { path, before, after, .. }: &FileDiff) -> Option<String> {
    match after {
        _ if before == after && *after != FileContent::TooLarge => None,
        FileContent::TooLarge if !paths::is_lock_file(path) => {
            Some(format!("changes {path}, which is too large to review"))
        }
        FileContent::Binary(_) if role::is_source(path) => {
            Some(format!("makes {path} binary, so it cannot be reviewed"))
        }
        FileContent::Link(target) if paths::resolve(path, target).is_none() => {
            Some(format!("links {path} to {target}, outside the project"))
        }
        FileContent::Submodule => Some(format!("adds the submodule {path}")),
        _ => None,
    }
}

fn too_long(diff: &Diff, most: usize) -> Option<String> {
    let lines: usize = diff.changes.iter().filter(|change| !paths::is_lock_file(&change.path)).map(|it| it.lines).sum();
    (lines > most).then(|| format!("changes {lines} lines, and the limit is {most}"))
}
