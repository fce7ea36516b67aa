//! A workspace in memory, for a stored chat. It reads no file and starts no program.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use super::event::{Event, Tag};
use super::workspace::{Records, Wanted, Workspace};
use crate::clock::Time;
use crate::error::Result;
use crate::journal::Record;
use crate::repo::{KnownFiles, SnapshotStore, Tree};
use crate::tools::Files;

#[derive(Debug)]
pub struct Replayed {
    pub files: Arc<KnownFiles>,
    store: SnapshotStore,
    ledger: RefCell<Vec<Event>>,
}

impl Replayed {
    pub fn new(project: &Path) -> Self {
        Self { files: Arc::new(KnownFiles::new(project)), store: SnapshotStore::default(), ledger: RefCell::default() }
    }
}

impl Workspace for Replayed {
    fn project(&self) -> &Path {
        self.files.root()
    }

    fn files(&self) -> &dyn Files {
        &*self.files
    }

    fn open(&self, _folder: &Path) -> Result<Tree> {
        Ok(Tree::in_memory(self.files.clone()))
    }

    fn store(&self) -> Result<&SnapshotStore> {
        Ok(&self.store)
    }

    fn append(&self, event: Event) -> Result<()> {
        self.ledger.borrow_mut().push(event);
        Ok(())
    }

    fn newest<'a>(&'a self, mut wanted: Wanted<'a>) -> Result<Records<'a>> {
        let places = (0..self.ledger.borrow().len()).rev();
        Ok(Box::new(places.filter_map(move |at| {
            let event = self.ledger.borrow().get(at).filter(|event| wanted(Tag::from(*event)))?.clone();
            Some(Record { at: Time::default(), event })
        })))
    }
}
