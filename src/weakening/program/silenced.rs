//! Comments and attributes that tell a linter or a type checker to look away.

use std::collections::HashSet;

use super::{Revision, lines};
use crate::weakening::{Hollow, Weakening};

#[rustfmt::skip]
const SUPPRESSIONS: &[&str] = &[
    "noqa", "type: ignore", "pyright: ignore", "mypy: ignore", "pylint: disable", "eslint-disable", "oxlint-disable",
    "biome-ignore", "deno-lint-ignore", "@ts-ignore", "@ts-expect-error", "@ts-nocheck", "[allow(", "[expect(", "nolint",
    "lint:ignore", "NOLINT", "rubocop:disable", "@SuppressWarnings", "@Suppress(", "pragma warning disable",
    "swiftlint:disable", "phpcs:ignore", "@phpstan-ignore", "shellcheck disable",
];

/// New code may come with an exception that gives its reason. For code that was there, the exception is the whole fix.
pub fn silenced_lint(revision: &Revision) -> Option<Weakening> {
    let count = |text: &str, mark: &str| text.matches(mark).count();
    let mut marks = SUPPRESSIONS.iter().filter(|mark| count(revision.after, mark) > count(revision.before, mark));
    let (old, now): (HashSet<&str>, Vec<&str>) = (lines(revision.before).collect(), lines(revision.after).collect());
    let silences = |mark: &str, at: usize| {
        let Some((code, rest)) = now[at].split_once(mark).filter(|_| !old.contains(now[at])) else { return false };
        let code = code.trim_end_matches([' ', '\t', '#', '/', '*', '!']);
        let silenced = if code.is_empty() { now.get(at + 1).copied().unwrap_or_default() } else { code };
        let gives_reason = ["//", "#", " - ", "--", "reason"].iter().any(|start| rest.contains(start));
        old.contains(silenced) || !gives_reason
    };
    let mark = marks.find(|mark| (0..now.len()).any(|at| silences(mark, at)))?;
    Some(revision.finding(Hollow::SilencedLint, mark.trim_matches(['[', '('])))
}
