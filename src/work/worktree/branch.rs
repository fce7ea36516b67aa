//! Commits, branches and merges, all made outside the user's checkout.

use std::path::PathBuf;

use super::{Store, lossy, records};
use crate::error::{Error, Result};
use crate::git::as_text;
use crate::redact::redact;
use crate::{process, text};

const SLUG_CHARACTERS: usize = 48;
/// How often a branch may move, or a name turn out to be taken, before we give up.
const TRIES: usize = 100;
const IDENTITIES: [[&str; 3]; 2] = [
    ["GIT_AUTHOR_IDENT", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL"],
    ["GIT_COMMITTER_IDENT", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"],
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Merge {
    /// The merged tree from [`Store::merge`], or the branch's new tip from [`Store::land`].
    Clean(String),
    /// The paths in conflict. Nothing was changed.
    Conflicts(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    /// One new commit on top of the branch.
    Squash,
    /// A fast-forward where that is possible, and otherwise a merge commit.
    Merge,
}

/// Any text as one part of a branch or folder name: lower-case ASCII words with hyphens between. It is never empty.
pub fn slug(text: &str) -> String {
    let text = redact(text).to_ascii_lowercase();
    let words: Vec<&str> = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").chars().take(SLUG_CHARACTERS).collect();
    if slug.is_empty() { "work".to_owned() } else { slug.trim_end_matches('-').to_owned() }
}

impl Store {
    /// A commit of exactly `tree`, on no branch yet. It is never signed, since nobody is there to unlock a key.
    pub fn commit(&self, tree: &str, parents: &[&str], message: &str) -> Result<String> {
        let mut git = self.git();
        for [identity, name, email] in IDENTITIES {
            if !git.attempt(&["-c", "user.useConfigOnly=true", "var", identity], b"")?.status.success() {
                git = git.env(name, "hookbin").env(email, "hookbin@localhost");
            }
        }
        let mut args = vec!["commit-tree", "--no-gpg-sign", tree];
        args.extend(parents.iter().flat_map(|&parent| ["-p", parent]));
        git.pipe(&args, format!("{}\n", text::publishable(message).trim()).as_bytes()).map(as_text)
    }

    /// Makes the branch `PREFIX/SLUG` at `commit` and returns its name, which gains a number if it is taken.
    pub fn create_branch(&self, prefix: &str, title: &str, commit: &str) -> Result<String> {
        self.allows_branches_under(prefix)?;
        let stem = format!("{prefix}/{}", slug(title));
        for name in (1..=TRIES).map(|number| if number == 1 { stem.clone() } else { format!("{stem}-{number}") }) {
            match self.move_branch(&name, "", commit) {
                Ok(()) => return Ok(name),
                Err(_) if self.branch_tip(&name)?.is_some() => {}
                Err(error) => return Err(error),
            }
        }
        Err(Error::cannot(format!("there are too many branches named {stem}"), "Delete the finished ones."))
    }

    pub fn allows_branches_under(&self, prefix: &str) -> Result<()> {
        if self.branch_tip(prefix)?.is_none() {
            return Ok(());
        }
        let problem = format!("the branch `{prefix}` leaves no room for branches named {prefix}/…");
        Err(Error::cannot(problem, format!("Rename it: git branch -m {prefix} NEW-NAME")))
    }

    pub fn branch_tip(&self, branch: &str) -> Result<Option<String>> {
        self.resolve(&format!("refs/heads/{branch}"))
    }

    /// The local branches under `prefix`, such as `loop`. `""` gives them all.
    pub fn branches(&self, prefix: &str) -> Result<Vec<String>> {
        self.list_branches(prefix, &[])
    }

    /// A branch under `prefix` that has `commit`.
    pub fn branch_with(&self, prefix: &str, commit: &str) -> Result<Option<String>> {
        Ok(self.list_branches(prefix, &["--contains", commit])?.into_iter().next())
    }

    fn list_branches(&self, prefix: &str, filter: &[&str]) -> Result<Vec<String>> {
        let under = format!("refs/heads/{prefix}");
        let args = [&["for-each-ref", "--format=%(refname:lstrip=2)"], filter, &[&under]];
        Ok(self.git().text(&args.concat())?.lines().map(str::to_owned).collect())
    }

    /// Git refuses if the branch is checked out. One that is already gone is fine.
    pub fn delete_branch(&self, branch: &str) -> Result<()> {
        if self.branch_tip(branch)?.is_some() {
            self.git().run(&["branch", "--quiet", "-D", "--", branch])?;
        }
        Ok(())
    }

    /// The checkout that has `branch`, if any does.
    pub fn checkout_of(&self, branch: &str) -> Result<Option<PathBuf>> {
        let name = format!("refs/heads/{branch}");
        let args = ["for-each-ref", "--format=%(refname)%00%(worktreepath)%00", &name];
        let listing = self.with_registry(|| self.git().run(&args))?;
        let checkout = listing.strip_prefix(format!("{name}\0").as_bytes()).and_then(|it| it.strip_suffix(b"\0\n"));
        // Git lists a checkout made with `--separate-git-dir` by its git folder.
        let is_ours = |path: &PathBuf| process::real_path(path) == process::real_path(&self.repository.git_dir);
        let top = |path| if is_ours(&path) { self.repository.top.clone() } else { path };
        Ok(checkout.filter(|path| !path.is_empty()).map(process::path_from_bytes).map(top))
    }

    /// The tree that merging two commits gives. To merge a tree, [`commit`](Self::commit) it on its base first.
    pub fn merge(&self, ours: &str, theirs: &str) -> Result<Merge> {
        let args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
        let finished = self.git().attempt(&args, b"")?;
        match finished.status.code() {
            // Git also exits 1 for a commit that it cannot find, and then prints no tree.
            Some(1) if !finished.stdout.is_empty() => {
                Ok(Merge::Conflicts(records(&finished.stdout).skip(1).map(lossy).collect()))
            }
            Some(129) => self.merge_in_a_copy(ours, theirs),
            _ => Ok(Merge::Clean(records(&finished.success()?).take(1).map(lossy).collect())),
        }
    }

    /// [`merge`](Self::merge) for git before 2.38, which needs files to do it.
    pub(super) fn merge_in_a_copy(&self, ours: &str, theirs: &str) -> Result<Merge> {
        let bases = self.git().text(&["merge-base", "--all", ours, theirs])?;
        let copy = self.create("merge", ours)?;
        let args: Vec<&str> =
            ["merge-recursive"].into_iter().chain(bases.lines()).chain(["--", "HEAD", theirs]).collect();
        if copy.git().holds(&args)? {
            return copy.git().text(&["write-tree"]).map(Merge::Clean);
        }
        let unmerged = copy.git().run(&["diff-index", "--cached", "--name-only", "--diff-filter=U", "-z", "HEAD"])?;
        Ok(Merge::Conflicts(records(&unmerged).map(lossy).collect()))
    }

    /// The commit that landing `commit` on `tip` gives. No branch moves.
    pub fn combine(&self, tip: &str, commit: &str, landing: Landing, message: &str) -> Result<Merge> {
        let parents = match landing {
            Landing::Merge if self.is_ancestor(commit, tip)? => return Ok(Merge::Clean(tip.to_owned())),
            Landing::Merge if self.is_ancestor(tip, commit)? => return Ok(Merge::Clean(commit.to_owned())),
            Landing::Merge => vec![tip, commit],
            Landing::Squash => vec![tip],
        };
        match self.merge(tip, commit)? {
            Merge::Clean(tree) => self.commit(&tree, &parents, message).map(Merge::Clean),
            conflicts => Ok(conflicts),
        }
    }

    /// Squashes `commit` onto `branch`, unless that already has all that it would bring. It refuses a branch that is
    /// checked out, whose files would be left behind.
    pub fn land(&self, branch: &str, commit: &str, message: &str) -> Result<Merge> {
        if let Some(checkout) = self.checkout_of(branch)? {
            let problem = format!("{branch} is checked out in {}", checkout.display());
            return Err(Error::cannot(problem, "Switch to another branch there and try again."));
        }
        for _ in 0..TRIES {
            let gone = || Error::cannot(format!("the branch {branch} is gone"), "Restore it, or start again.");
            let tip = self.branch_tip(branch)?.ok_or_else(gone)?;
            let merge = self.combine(&tip, commit, Landing::Squash, message)?;
            let Merge::Clean(landed) = &merge else { return Ok(merge) };
            if self.tree_of(landed)? == self.tree_of(&tip)? {
                return Ok(Merge::Clean(tip));
            }
            match self.move_branch(branch, &tip, landed) {
                Ok(()) => return Ok(merge),
                Err(_) if self.branch_tip(branch)? != Some(tip) => {}
                Err(error) => return Err(error),
            }
        }
        Err(Error::cannot(format!("the branch {branch} keeps moving"), "Try again when nothing else writes to it."))
    }

    /// Moves `branch` only if it is still at `from`. An empty `from` means that it must not exist.
    pub fn move_branch(&self, branch: &str, from: &str, to: &str) -> Result<()> {
        let git = self.git().with_settings("'core.filesRefLockTimeout=5000'");
        git.run(&["update-ref", "-m", "hookbin", &format!("refs/heads/{branch}"), to, from]).map(drop)
    }
}
