//! Which commands are checks, what each covers, and which the project has.

pub mod aim;
mod arguments;
mod blame;
mod cache;
mod check;
mod coverage;
mod data;
mod detect;
mod effects;
pub mod evidence;
mod files;
mod indirect;
mod installers;
mod kind;
mod line;
mod links;
mod modules;
mod named;
mod names;
mod new_task;
mod picked;
mod reach;
mod recipes;
mod recognise;
mod records;
mod remedy;
mod routines;
mod run;
pub mod settings;
mod smoke;
mod spelling;
pub mod summary;
mod targets;
mod tasks;
#[cfg(test)]
mod tests;
pub mod tool;
mod tree;
mod view;
mod watch;
mod writes;

use std::path::Path;
use std::rc::Rc;

pub use self::arguments::{Arguments, Does};
pub use self::blame::{Blame, title};
use self::cache::Cache;
pub use self::check::Check;
pub use self::coverage::Coverage;
pub use self::effects::{formats, git_subcommand, is_plumbing, only_shelves, written_files};
pub use self::files::{Disk, EntryKind, Files};
pub use self::installers::Install;
pub use self::kind::Kind;
pub use self::line::{CheckInvocation, Doubt, ExaminedLine, in_folder};
pub use self::named::Named;
pub use self::reach::Reach;
pub use self::recipes::{ARGUMENTS, TaskFile};
pub use self::remedy::{Remedy, started_like};
pub use self::routines::Routines;
pub use self::tasks::TaskRequest;
use self::tree::ProjectTree;
pub use self::tree::within;
pub use self::view::View;
pub use self::watch::{ShellReport, Watch, Watched};
pub use self::writes::Tidier;
use crate::syntax::Edit;
use crate::syntax::role::{self, Language, Part};
use crate::words::file_name;

/// The project that checks run in. It reads manifests only when a question needs them.
#[derive(Debug)]
pub struct Project<'a> {
    tree: ProjectTree<'a>,
    named: Named,
    checks_by_line: Cache<Vec<Check>>,
    suggestions_by_folder: Cache<Vec<String>>,
    /// What the work has done to the files that hold tasks, where that is known.
    edits: &'a [Edit],
}

impl<'a> Project<'a> {
    pub fn new(root: &'a Path, named: Named) -> Self {
        Self::of(&Disk, root, named)
    }

    pub fn of(files: &'a dyn Files, root: &'a Path, named: Named) -> Self {
        let (checks_by_line, suggestions_by_folder) = Default::default();
        Self { tree: ProjectTree::of(files, root), named, checks_by_line, suggestions_by_folder, edits: &[] }
    }

    /// A project whose settings name no check.
    pub fn plain(root: &'a Path) -> Self {
        Self::new(root, Named::default())
    }

    /// With `edits` known, running a task that they add is a check too.
    pub fn after(self, edits: &'a [Edit]) -> Self {
        Self { edits, ..self }
    }

    /// False for a project of which only a stored chat tells.
    pub fn is_wholly_known(&self) -> bool {
        self.tree.is_complete()
    }

    /// Whether no other file could miss the script or module at `path`, because none spells its name.
    pub fn is_unmentioned(&self, path: &str) -> bool {
        role::part_of(path) == Part::Program
            && !Language::of(path).is_compiled()
            && !self.tree.spells(file_name(modules::key(path)))
    }

    /// Whether `name` stands in the project's code only where it is declared.
    pub fn spells_once(&self, name: &str) -> bool {
        let texts = self.files().filter(|file| role::is_code(file)).map(|file| self.text(file));
        texts.flat_map(|text| std::iter::repeat_n((), text.matches(name).count())).nth(1).is_none()
    }

    /// Those that are neither hidden nor ignored.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.tree.files().iter().map(String::as_str)
    }

    /// Empty if it is not known.
    pub fn text(&self, path: &str) -> String {
        self.tree.text(path).unwrap_or_default()
    }

    /// The checks that `line` proves when it succeeds at the root.
    pub fn checks_in(&self, line: &str) -> Rc<Vec<Check>> {
        self.checks_by_line.get(line, || {
            let line = self.examine(&self.tree.read_line(line, ""));
            line.sure_checks().filter(|seen| seen.proves).map(|seen| seen.check.clone()).collect()
        })
    }
}
