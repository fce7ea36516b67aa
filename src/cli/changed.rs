//! The work that `hookbin verify` and `hookbin prove` judge: the checkout, against its base.

use std::path::PathBuf;

use super::progress::Progress;
use crate::ci::BranchPoint;
use crate::config::{self, Settings};
use crate::error::Result;
use crate::git::GitTimeout;
use crate::repo::{Memo, Snapshot, Tree};
use crate::{folders, process};

pub struct ChangedCheckout {
    /// The folder that the command was started in.
    pub here: PathBuf,
    pub root: PathBuf,
    pub settings: Settings,
    /// `None` when only what is not committed is judged.
    pub point: Option<BranchPoint>,
    pub base: Snapshot,
    pub result: Snapshot,
}

impl ChangedCheckout {
    pub fn open(base: Option<&str>, progress: &Progress) -> Result<Self> {
        process::catch_interrupts();
        let here = process::real_path(&folders::current()?);
        let settings = config::load(&here).strict()?;
        let tree = Tree::top_of(settings.project_folder.as_deref().unwrap_or(&here), GitTimeout::Usual.limit())?;
        let result = tree.snapshot(&mut Memo::default())?;
        let point = BranchPoint::find(tree.root(), base, &|warning| progress.warn(warning))?;
        let base = point.as_ref().map_or_else(|| tree.last_commit(&result), BranchPoint::snapshot);
        Ok(Self { here, root: tree.root().to_owned(), settings, point, base, result })
    }

    /// A tree's patience runs from when it is opened, so one does not outlast a run of the checks.
    pub fn tree(&self) -> Result<Tree> {
        Tree::open(&self.root, GitTimeout::Usual.limit())
    }
}
