//! Where the checked-out work left its base. What a clone lacks to tell that is fetched.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use serde::Serialize;

use super::github::Actions;
use super::trailer::{self, Acceptance};
use crate::error::{Error, Result};
use crate::git::{Git, GitTimeout, Repository};
use crate::repo::Snapshot;

/// How far a shallow history is lengthened at each try, before all of it is fetched.
const DEPTHS: [&str; 2] = ["--depth=50", "--depth=1000"];
const FETCH: [&str; 5] = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"];
const FETCH_IT_ALL: &str = "Check out the whole history, as `fetch-depth: 0` does in actions/checkout.";

/// What work is compared with.
#[derive(Debug)]
pub(super) enum BaseRef {
    /// Anything that names a commit to git, here or on the remote.
    Revision(String),
    /// The remote's branch. A local one of that name may be a fork's.
    RemoteBranch(String),
}

/// The last commit that the work shares with its base, so that what the base has gained since is no deletion.
#[derive(Debug, Serialize)]
pub struct BranchPoint {
    /// The base, as it was asked for.
    pub name: String,
    pub commit: String,
    /// The trailers of the work's own commits.
    #[serde(skip)]
    pub acceptances: Vec<Acceptance>,
}

impl BranchPoint {
    /// The point for `--base`, or else for the event that GitHub Actions is running. `None` if there is neither.
    pub fn find(root: &Path, named: Option<&str>, warn: &dyn Fn(&str)) -> Result<Option<Self>> {
        let repository = Repository::at(root);
        let target = match (named, Actions::detect(), &repository) {
            (Some(named), ..) => Some(BaseRef::Revision(named.to_owned())),
            (None, Some(actions), Some(repository)) => actions.target(&repository.git())?,
            _ => None,
        };
        match (target, repository) {
            (None, _) => Ok(None),
            (Some(target), Some(repository)) => BaseSearch::new(repository, target)?.finish(warn).map(Some),
            (Some(BaseRef::Revision(name) | BaseRef::RemoteBranch(name)), None) => Err(Error::cannot(
                format!("there is no `{name}` to compare with, since this is not a git repository"),
                "Leave out --base.",
            )),
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.commit)
    }
}

struct BaseSearch {
    repository: Repository,
    git: Git,
    name: String,
    /// What follows the name of a ref, such as `~3`.
    steps: String,
    /// Each way in which this clone may know the ref. `main` is also `origin/main`, which may be the newer.
    spellings: Vec<String>,
    /// The remote, and the ref as that knows it.
    source: Option<(String, String)>,
}

impl BaseSearch {
    fn new(repository: Repository, target: BaseRef) -> Result<Self> {
        let git = repository.git().within(GitTimeout::Usual.limit());
        let remotes = git.text(&["remote"])?;
        let usual = remotes.lines().min_by_key(|&remote| remote != "origin");
        let name = match (target, usual) {
            (BaseRef::RemoteBranch(branch), Some(remote)) => format!("{remote}/{branch}"),
            (BaseRef::Revision(name) | BaseRef::RemoteBranch(name), _) => name,
        };
        let (start, steps) = name.split_at(name.find(['~', '^']).unwrap_or(name.len()));
        let on = |remote: &str| {
            let branch = start.trim_start_matches("refs/remotes/").strip_prefix(remote)?.strip_prefix('/')?;
            Some((remote.to_owned(), if branch == "HEAD" { branch.to_owned() } else { format!("refs/heads/{branch}") }))
        };
        let source = remotes.lines().find_map(on).or(usual.map(|remote| (remote.to_owned(), start.to_owned())));
        let tracked = source.iter().filter(|(_, theirs)| theirs != "HEAD");
        let tracked =
            tracked.map(|(remote, it)| format!("refs/remotes/{remote}/{}", it.trim_start_matches("refs/heads/")));
        let spellings = [start.to_owned()].into_iter().chain(tracked).collect();
        Ok(Self { repository, git, steps: steps.to_owned(), name, spellings, source })
    }

    fn finish(mut self, warn: &dyn Fn(&str)) -> Result<BranchPoint> {
        let failure = match self.fetch_what_is_missing() {
            Ok(()) => None,
            Err(error @ Error::CommandFailed { .. }) => Some(error),
            Err(error) => return Err(error),
        };
        let (tips, name) = (self.resolve(&self.steps)?, &self.name);
        let cause = failure.as_ref().map(|error| format!(", and {error}")).unwrap_or_default();
        if tips.is_empty() {
            let hint = "Check its name, or fetch it first, as `fetch-depth: 0` does in actions/checkout.";
            return Err(Error::cannot(format!("`{name}` is no commit here{cause}"), hint));
        }
        let tips: Vec<&str> = tips.iter().map(String::as_str).collect();
        let is_cut = !self.cuts()?.is_empty();
        let Some(commit) = self.answer(&[&["merge-base", "HEAD"], &tips[..]].concat())? else {
            return Err(match is_cut {
                true => {
                    Error::cannot(format!("this shallow clone lacks where HEAD left `{name}`{cause}"), FETCH_IT_ALL)
                }
                false => Error::cannot(format!("HEAD shares no history with `{name}`"), "Name another with --base."),
            });
        };
        if is_cut {
            warn(&format!("a trailer may be missed, since this clone lacks some commits{cause}. {FETCH_IT_ALL}"));
        }
        Ok(BranchPoint { name: name.clone(), commit, acceptances: trailer::since(&self.git, &tips)? })
    }

    fn fetch_what_is_missing(&mut self) -> Result<()> {
        let Some((remote, theirs)) = self.source.clone() else { return Ok(()) };
        let git = self.git.clone().within(GitTimeout::WholeTree.limit());
        let fetch = |options: &[&str], wanted: &[&str]| git.run(&[&FETCH, options, &["--", &remote], wanted].concat());
        if self.resolve("")?.is_empty() {
            // With one of these it would be a refspec, which writes to a branch.
            if theirs.is_empty() || theirs.contains([':', '*']) || theirs.starts_with(['+', '-']) {
                return Ok(());
            }
            fetch(if self.shallow_commits().is_empty() { &[] } else { &DEPTHS[..1] }, &[&theirs])?;
            self.spellings.extend(self.commit("FETCH_HEAD")?);
        }
        for depth in DEPTHS {
            let cuts = self.cuts()?;
            if cuts.is_empty() {
                return Ok(());
            }
            match fetch(&[depth], &cuts.iter().map(String::as_str).collect::<Vec<_>>()) {
                // An old server hands out no commit by its id.
                Err(Error::CommandFailed { .. }) => break,
                fetched => fetched?,
            };
        }
        if self.cuts()?.is_empty() { Ok(()) } else { fetch(&["--unshallow"], &["HEAD"]).map(drop) }
    }

    /// The commits at which the history breaks off, on either side, before the two have met.
    fn cuts(&self) -> Result<Vec<String>> {
        let shallow = self.shallow_commits();
        if shallow.is_empty() {
            return Ok(Vec::new());
        }
        let tips = self.resolve(&self.steps)?;
        let mut cuts = if tips.is_empty() { Vec::from_iter(shallow.clone()) } else { Vec::new() };
        for tip in tips {
            let apart = self.git.text(&["rev-list", &format!("HEAD...{tip}"), "--"])?;
            cuts.extend(apart.lines().filter(|commit| shallow.contains(*commit)).map(str::to_owned));
        }
        Ok(cuts)
    }

    fn shallow_commits(&self) -> HashSet<String> {
        let listed = fs::read_to_string(self.repository.common_dir().join("shallow")).unwrap_or_default();
        listed.lines().map(str::to_owned).collect()
    }

    /// The commits that lie `steps` from the ref, under each of its spellings.
    fn resolve(&self, steps: &str) -> Result<Vec<String>> {
        self.spellings.iter().filter_map(|start| self.commit(&format!("{start}{steps}")).transpose()).collect()
    }

    fn commit(&self, revision: &str) -> Result<Option<String>> {
        self.answer(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")])
    }

    /// What git prints, or `None` if it finds nothing.
    fn answer(&self, args: &[&str]) -> Result<Option<String>> {
        match self.git.text(args) {
            Err(Error::CommandFailed { .. }) => Ok(None),
            answer => answer.map(Some),
        }
    }
}
