//! The shared state as git refs, changed by compare-and-swap.
//!
//! The journal and the lock are files of one commit, so no push can change the one without having seen the other.
//! That commit has no parent: the journal is its own history, and a new runner fetches it once.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::lease::Lease;
use super::merge;
use crate::error::{Error, Result};
use crate::git::{Git, GitTimeout, as_text};
use crate::journal::Journal;
use crate::redact::redact;
use crate::upkeep::chore::draft::BRANCH_PREFIX;
use crate::upkeep::{ChoreState, Draft, LoopEvent};
use crate::work::worktree::{FETCH_ALONE, PUSH_ALONE, Store};

/// Outside `refs/heads`, so no clone fetches them unasked and no workflow is set off.
const SHARED: &str = "refs/hookbin/loop";
const FETCHED: &str = "refs/hookbin/fetched";
const JOURNAL_FILE: &str = "loop.jsonl";
const NOTES_FILE: &str = "state.json";

/// How often other clones may get in first, and how often a push may fail for no such reason.
const RACES: usize = 20;
const FAILURES: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SharedState {
    #[serde(skip)]
    pub journal: Vec<u8>,
    pub lock: Option<Lease>,
    /// Digests of the local journals that were merged in, so that none is merged twice.
    pub adopted: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartFrom {
    LastSeen,
    Fetch,
}

#[derive(Debug)]
pub struct Refs {
    store: Store,
    remote: String,
    timeout: GitTimeout,
    /// The commit that held `seen`. Empty while the remote has none.
    tip: String,
    seen: SharedState,
    /// The drafts' commits that the remote holds, each under a ref of its own name.
    drafts: BTreeSet<String>,
}

impl Refs {
    pub fn new(store: Store, remote: String, timeout: GitTimeout) -> Self {
        Self { store, remote, timeout, tip: String::new(), seen: SharedState::default(), drafts: BTreeSet::new() }
    }

    pub fn seen(&self) -> &SharedState {
        &self.seen
    }

    /// Applies `change` and pushes the result. If another clone got in first, it is applied again to what that left.
    pub fn update<T>(&mut self, start: StartFrom, mut change: impl FnMut(&mut SharedState) -> Result<T>) -> Result<T> {
        if start == StartFrom::Fetch {
            self.fetch()?;
        }
        let mut failures = 0;
        for _ in 0..RACES {
            let mut state = self.seen.clone();
            let answer = change(&mut state)?;
            if state == self.seen {
                return Ok(answer);
            }
            let (before, commit, drafts) = (self.tip.clone(), self.commit(&state)?, self.drafts_of(&state)?);
            let Err(error) = self.push(&commit, &drafts) else {
                (self.tip, self.seen, self.drafts) = (commit, state, drafts);
                return Ok(answer);
            };
            self.fetch()?;
            // A connection can drop after the push has landed.
            if self.tip == commit {
                return Ok(answer);
            }
            failures += usize::from(self.tip == before);
            if failures == FAILURES {
                return Err(self.explain("write", error));
            }
        }
        Err(Error::cannot(format!("the loop's state on {} keeps changing", self.remote), "Try again."))
    }

    fn fetch(&mut self) -> Result<()> {
        let refspec = format!("+{SHARED}/*:{FETCHED}/*");
        let args = [&["fetch", "--quiet", "--prune", "--no-prune-tags"], FETCH_ALONE, &["--", &self.remote, &refspec]];
        self.store.despite_leftovers(|| self.git().run(&args.concat())).map_err(|error| self.explain("read", error))?;

        let tip = self.store.resolve(&format!("{FETCHED}/state"))?;
        self.seen = tip.as_deref().map(|tip| self.read(tip)).transpose()?.unwrap_or_default();
        self.tip = tip.unwrap_or_default();
        let drafts = self.git().text(&["for-each-ref", "--format=%(objectname)", &format!("{FETCHED}/drafts")])?;
        self.drafts = drafts.lines().map(str::to_owned).collect();
        self.restore_branches()
    }

    fn read(&self, commit: &str) -> Result<SharedState> {
        let name = format!("{SHARED}/state on {}", self.remote);
        let journal = self.store.read(commit, JOURNAL_FILE)?;
        Journal::<LoopEvent>::check_start(journal.as_deref().unwrap_or_default(), Path::new(&name))?;
        let notes = self.store.read(commit, NOTES_FILE)?.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        journal.zip(notes).map(|(journal, notes)| SharedState { journal, ..notes }).ok_or_else(|| {
            let hint = "Upgrade hookbin, or delete that ref and run this in the clone that has seen the most.";
            Error::cannot(format!("{name} is not a state that this hookbin can read"), hint)
        })
    }

    /// Gives each draft that waits its branch here too. A branch that exists is left as it is.
    fn restore_branches(&self) -> Result<()> {
        let existing = self.store.branches(BRANCH_PREFIX)?;
        for (branch, commit) in waiting(&self.seen) {
            let is_ours = branch.split_once('/').is_some_and(|(prefix, _)| prefix == BRANCH_PREFIX);
            if is_ours && self.drafts.contains(&commit) && !existing.contains(&branch) {
                // The name may be blocked by one of the user's. The commit is here all the same.
                let _ = self.store.move_branch(&branch, "", &commit);
            }
        }
        Ok(())
    }

    /// The commits that the remote should hold beside `state`, as far as it or this clone has them.
    fn drafts_of(&self, state: &SharedState) -> Result<BTreeSet<String>> {
        let mut drafts = BTreeSet::new();
        for (_, commit) in waiting(state) {
            if self.drafts.contains(&commit) || self.store.resolve(&commit)?.as_ref() == Some(&commit) {
                drafts.insert(commit);
            }
        }
        Ok(drafts)
    }

    fn commit(&self, state: &SharedState) -> Result<String> {
        let store = |args: &[&str], input: &[u8]| self.git().pipe(args, input).map(as_text);
        let notes = serde_json::to_vec(state).unwrap_or_default();
        let mut listing = String::new();
        for (name, bytes) in [(JOURNAL_FILE, &state.journal), (NOTES_FILE, &notes)] {
            listing += &format!("100644 blob {}\t{name}\n", store(&["hash-object", "-w", "--stdin"], bytes)?);
        }
        self.store.commit(&store(&["mktree"], listing.as_bytes())?, &[], "The state of hookbin's loop")
    }

    /// All or nothing, and only if the remote's state is still the one last seen.
    fn push(&self, commit: &str, drafts: &BTreeSet<String>) -> Result<()> {
        drafts.difference(&self.drafts).try_for_each(|new| self.store.push_large_files(&self.remote, new))?;
        let mut args: Vec<String> =
            ["push", "--quiet", "--atomic", "--no-verify"].iter().chain(PUSH_ALONE).map(ToString::to_string).collect();
        args.push(format!("--force-with-lease={SHARED}/state:{}", self.tip));
        args.extend(["--".to_owned(), self.remote.clone(), format!("{commit}:{SHARED}/state")]);
        args.extend(drafts.difference(&self.drafts).map(|new| format!("{new}:{SHARED}/drafts/{new}")));
        args.extend(self.drafts.difference(drafts).map(|settled| format!(":{SHARED}/drafts/{settled}")));
        self.git().run(&args).map(drop)
    }

    fn explain(&self, action: &str, error: Error) -> Error {
        if matches!(error, Error::Interrupted) {
            return error;
        }
        Error::cannot(
            format!("could not {action} the loop's state on {}: {}", self.remote, redact(&error.to_string())),
            format!("Check the network, and that git can fetch and push {SHARED}/* there without a prompt."),
        )
    }

    fn git(&self) -> Git {
        self.store.git().within(self.timeout.limit())
    }
}

/// The branch and the commit of each draft that nobody has yet accepted or turned down.
fn waiting(state: &SharedState) -> impl Iterator<Item = (String, String)> + use<> {
    let chores = merge::history(&state.journal).chores.into_values();
    chores.filter_map(|chore| match (chore.state, chore.draft?) {
        (ChoreState::Draft | ChoreState::Held | ChoreState::Shipped, Draft::Commit { branch, commit }) => {
            Some((branch, commit))
        }
        _ => None,
    })
}
