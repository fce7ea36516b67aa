//! `hookbin audit`: stored chats, judged as if the plugin had been there. It runs nothing and writes nothing.

mod replay;
mod stored;
mod writes;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use serde::Serialize;

pub use replay::{AuditGrade, Origin, StoppedCommand, TurnFinding};
pub use stored::{FileWrite, Original, Replacement, Skipped, StoredChat, StoredStep, StoredTurn, shell_in};

use crate::clock::Time;
use crate::error::{At, Result};

/// As much as the main thread has, which the limits on nested commands count on.
const STACK: usize = 8 << 20;

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    pub chats: usize,
    /// Oldest first.
    pub turns: Vec<TurnFinding>,
    /// What the guard would have stopped, oldest first.
    pub stopped: Vec<StoppedCommand>,
    pub skipped: Skipped,
}

pub type ChatReader<'a> = &'a (dyn Fn(&Path) -> Result<StoredChat> + Sync);

/// Each file that `paths` name, and the `.jsonl` files below each folder.
pub fn files_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let walk = ignore::WalkBuilder::new(path.canonicalize().at("read", path)?).standard_filters(false).build();
        let is_wanted =
            |entry: &ignore::DirEntry| entry.depth() == 0 || entry.path().extension() == Some("jsonl".as_ref());
        files.extend(walk.flatten().filter(is_wanted).map(ignore::DirEntry::into_path).filter(|file| file.is_file()));
    }
    files.sort();
    files.dedup();
    Ok(files)
}

/// Each core holds one chat at a time. `progress` is told how many files are done.
pub fn run(mut files: Vec<PathBuf>, read: ChatReader, since: Time, mut progress: impl FnMut(usize)) -> Result<Audit> {
    files.sort_by_cached_key(|file| Reverse(file.metadata().map_or(0, |it| it.len())));
    let (next, (sender, results)) = (AtomicUsize::new(0), mpsc::channel());
    let mut audit = Audit::default();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get).min(files.len()) {
            let (sender, next, files) = (sender.clone(), &next, &files);
            let work = move || {
                while let Some(file) = files.get(next.fetch_add(1, Ordering::Relaxed)) {
                    let _ = sender.send(judge(file, read, since));
                }
            };
            thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).at("start", "a thread")?;
        }
        drop(sender);
        for (done, (turns, skipped)) in results.iter().enumerate() {
            audit.turns.extend(turns);
            audit.skipped += skipped;
            progress(done + 1);
        }
        Ok(audit.in_order())
    })
}

fn judge(file: &Path, read: ChatReader, since: Time) -> (Vec<TurnFinding>, Skipped) {
    if file.metadata().and_then(|it| it.modified()).is_ok_and(|written| Time::from(written) < since) {
        return Default::default();
    }
    let play = || read(file).and_then(|chat| Ok((replay::chat(&chat)?, chat.skipped)));
    match panic::catch_unwind(AssertUnwindSafe(play)) {
        Ok(Ok((turns, skipped))) => (turns.into_iter().filter(|turn| turn.origin.at >= since).collect(), skipped),
        _ => (Vec::new(), Skipped { unreadable_files: 1, ..Skipped::default() }),
    }
}

impl Audit {
    fn in_order(mut self) -> Self {
        // A fork copies its parent's turns, but not their subagents' work.
        let is_open = |turn: &TurnFinding| turn.grade == Some(AuditGrade::NotKnown);
        self.turns.sort_by_cached_key(|it| (it.origin.at, it.origin.turn, is_open(it), it.origin.chat.clone()));
        let (all, mut grades) = (self.turns.len(), HashMap::new());
        self.turns.retain(|turn| {
            let earlier = grades.insert((turn.id.clone(), turn.origin.at), turn.grade);
            turn.id.is_empty() || earlier.is_none_or(|grade| grade != turn.grade && !is_open(turn))
        });
        self.skipped.repeated_turns = all - self.turns.len();
        self.chats = self.turns.iter().map(|turn| &turn.origin.chat).collect::<HashSet<_>>().len();
        self.stopped = self.turns.iter_mut().flat_map(|turn| turn.stopped.drain(..)).collect();
        self
    }
}
