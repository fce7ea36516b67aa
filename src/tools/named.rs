//! The checks that a project's settings name, and the files that each bears on.

use super::tree;
use super::{Check, Project, in_folder};
use crate::config::Settings;
use crate::syntax::role;
use crate::words::file_name;

/// Lines and patterns are from the root.
#[derive(Clone, Debug, Default)]
pub struct Named {
    pub checks: Vec<String>,
    /// Each pattern with the lines that bear on its files, the longest pattern first.
    paths: Vec<(String, Vec<String>)>,
    /// The folder of the settings file.
    folder: String,
}

impl Named {
    /// The settings were written for their file's own folder.
    pub fn in_settings(settings: &Settings, root: &std::path::Path) -> Self {
        let folder = settings.project_folder.as_deref().and_then(|folder| folder.strip_prefix(root).ok());
        let folder = folder.map(|folder| folder.to_string_lossy().replace('\\', "/")).unwrap_or_default();
        let from_root = |lines: &[String]| {
            lines.iter().filter(|line| !line.trim().is_empty()).map(|line| in_folder(&folder, line)).collect()
        };
        let mut paths: Vec<_> =
            settings.verify.paths.iter().map(|(pattern, lines)| (pattern.to_string(), from_root(lines))).collect();
        paths.sort_by_key(|(pattern, _)| std::cmp::Reverse(pattern.replace('*', "").len()));
        Self { checks: from_root(&settings.verify.checks), paths, folder }
    }

    pub fn of(checks: &[String]) -> Self {
        Self::default().with_checks(checks)
    }

    pub fn with_checks(self, checks: &[String]) -> Self {
        Self { checks: checks.to_vec(), ..self }
    }

    pub fn lines(&self) -> impl Iterator<Item = &String> {
        self.checks.iter().chain(self.paths.iter().flat_map(|(_, lines)| lines))
    }

    /// The patterns that some check bears on, so that prose among their files counts as a change too.
    pub fn checked_patterns(&self) -> impl Iterator<Item = String> {
        let patterns = self.paths.iter().filter(|(_, lines)| !lines.is_empty()).flat_map(|(pattern, _)| {
            let anywhere = if pattern.contains('/') { pattern.clone() } else { format!("**/{pattern}") };
            [format!("{pattern}/**"), anywhere]
        });
        patterns.map(|pattern| tree::join(&self.folder, &pattern))
    }
}

impl Project<'_> {
    pub fn named_checks(&self) -> &[String] {
        &self.named.checks
    }

    /// The lines that the settings name for `path` itself. An empty list says that it needs no check.
    ///
    /// A pattern with no `/` fits a name at any depth, and a folder holds its files.
    pub fn named_for(&self, path: &str) -> Option<&[String]> {
        let path = tree::below(path, &self.named.folder)?;
        let fits = |pattern: &str| {
            tree::ancestors(path).any(|it| self.tree.fits(pattern, it))
                || !pattern.contains('/') && self.tree.fits(pattern, file_name(path))
        };
        self.named.paths.iter().find(|(pattern, _)| fits(pattern)).map(|(_, lines)| lines.as_slice())
    }

    /// Prose counts only where the settings name a check for it, and nothing counts where they name none.
    pub fn counts_as_code(&self, path: &str) -> bool {
        self.named_for(path).map_or_else(|| role::is_code(path), |lines| !lines.is_empty())
    }

    /// The named lines that a change to `path` must pass.
    pub fn required_for(&self, path: &str) -> Vec<&String> {
        let counts = |check: &Check| self.coverage_by(self.reach(check, path).as_ref(), check, path).counts();
        let bearing = self.named.checks.iter().filter(|line| self.checks_in(line).iter().any(counts));
        self.named_for(path).map_or_else(|| bearing.collect(), |lines| lines.iter().collect())
    }

    /// Whether `check` runs all that one of `lines` does.
    pub(super) fn is_among(&self, check: &Check, lines: &[String]) -> bool {
        lines.iter().any(|line| self.checks_in(line).iter().any(|named| check.includes(named)))
    }
}
