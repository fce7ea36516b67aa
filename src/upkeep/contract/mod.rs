//! What unattended work may change, judged from the frozen diff alone.

mod dependencies;
mod paths;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use self::paths::Supervised;
use crate::error::Result;
use crate::redact::{holds_token, redact};
use crate::syntax::role;
use crate::work::worktree::{Change, Content, Diff};
use crate::{guard, text};

const DEFAULT_MAX_LINES: usize = 400;

/// From the base commit's settings.
#[derive(Clone, Copy, Debug)]
pub struct Terms<'a> {
    /// Globs that replace the default: auth, payments, migrations, CI and ADRs.
    pub supervised: Option<&'a [String]>,
    pub max_lines: usize,
}

impl Default for Terms<'_> {
    fn default() -> Self {
        Self { supervised: None, max_lines: DEFAULT_MAX_LINES }
    }
}

/// Each entry is a one-line reason. With none at all, the work may ship.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ruling {
    /// The work has failed.
    pub violations: Vec<String>,
    /// The work is kept as a draft, and never ships.
    pub holds: Vec<String>,
}

/// The only error is a glob that cannot be read. Weakened checks are for `verify` to find.
pub fn judge(diff: &Diff, terms: Terms) -> Result<Ruling> {
    let supervised = Supervised::new(terms.supervised)?;
    let mut ruling = Ruling::default();
    for change in &diff.changes {
        let reached = paths::reached(change, &diff.links);
        let protected = reached.iter().find(|path| paths::is_protected(path));
        let watched = reached.iter().find_map(|path| Some((path, supervised.area(path)?)));
        ruling.violations.extend(protected.map(|path| format!("{}, which only a person may", touches(change, path))));
        ruling.violations.extend(secret(change));
        ruling
            .holds
            .extend(watched.map(|(path, area)| format!("{}, which is supervised ({area})", touches(change, path))));
        ruling.holds.extend(new_dependencies(change).into_iter().chain(unreviewable(change)));
    }
    ruling.holds.extend(too_long(diff, terms.max_lines));
    for reason in ruling.violations.iter_mut().chain(&mut ruling.holds) {
        *reason = text::line(&redact(reason), 300);
    }
    Ok(ruling)
}

fn touches(change: &Change, path: &str) -> String {
    if change.paths().any(|own| own == path) {
        format!("changes {path}")
    } else {
        format!("changes {path} by way of {}", change.path)
    }
}

fn secret(change: &Change) -> Option<String> {
    let Change { path, before, after, .. } = change;
    let is_new_here = *before == Content::Absent || change.paths().count() > 1;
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

fn new_dependencies(change: &Change) -> Option<String> {
    let Some(names) = dependencies::added(change) else {
        return Some(format!("leaves {} unreadable, so its dependencies are unknown", change.path));
    };
    (!names.is_empty()).then(|| format!("adds a dependency to {}: {}", change.path, text::some(&names, 5)))
}

/// What neither the verifier nor the line count can see into.
fn unreviewable(Change { path, before, after, .. }: &Change) -> Option<String> {
    match after {
        _ if before == after && *after != Content::TooLarge => None,
        Content::TooLarge if !paths::is_lock_file(path) => {
            Some(format!("changes {path}, which is too large to review"))
        }
        Content::Binary(_) if role::is_source(path) => Some(format!("makes {path} binary, so it cannot be reviewed")),
        Content::Link(target) if paths::resolve(path, target).is_none() => {
            Some(format!("links {path} to {target}, outside the project"))
        }
        Content::Submodule => Some(format!("adds the submodule {path}")),
        _ => None,
    }
}

fn too_long(diff: &Diff, most: usize) -> Option<String> {
    let lines: usize = diff.changes.iter().filter(|change| !paths::is_lock_file(&change.path)).map(Change::lines).sum();
    (lines > most).then(|| format!("changes {lines} lines, and the limit is {most}"))
}
