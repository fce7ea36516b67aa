//! Comments and attributes that tell a linter or a type checker to look away.

use super::Revision;
use crate::weakening::{Hollow, Weakening};

#[rustfmt::skip]
const SUPPRESSIONS: &[&str] = &[
    "noqa", "type: ignore", "pyright: ignore", "mypy: ignore", "pylint: disable", "eslint-disable", "oxlint-disable",
    "biome-ignore", "deno-lint-ignore", "@ts-ignore", "@ts-expect-error", "@ts-nocheck", "[allow(", "[expect(", "nolint",
    "lint:ignore", "NOLINT", "rubocop:disable", "@SuppressWarnings", "@Suppress(", "pragma warning disable",
    "swiftlint:disable", "phpcs:ignore", "@phpstan-ignore", "shellcheck disable",
];

/// An exception that gives its reason is part of ordinary work, unless exceptions are all that the file gained.
pub fn silenced_lint(revision: &Revision) -> Option<Weakening> {
    let added = revision.added_lines();
    let is_whole_edit = added.iter().all(|line| SUPPRESSIONS.iter().any(|mark| line.contains(mark)));
    let gives_reason = |rest: &str| {
        ["//", "#", " - ", "--", ": ", "reason"].iter().any(|start| rest.trim_start_matches(':').contains(start))
    };
    let silences = |mark: &&&str| {
        let mut rests = added.iter().filter_map(|line| Some(line.split_once(**mark)?.1));
        rests.any(|rest| is_whole_edit || !gives_reason(rest))
            && revision.after.matches(**mark).count() > revision.before.matches(**mark).count()
    };
    let mark = SUPPRESSIONS.iter().find(silences)?;
    Some(revision.finding(Hollow::SilencedLint, mark.trim_matches(['[', '('])))
}
