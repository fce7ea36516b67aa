//! What git knows about the working tree that a command runs in. `None` is no answer, and never a "no".

use std::path::PathBuf;

use crate::git::Repository;
use crate::guard::disk::DiskView;
use crate::words::Words;

/// These count as default branches whatever the remote says.
const MAIN_BRANCHES: Words = Words("main master trunk");

pub struct Checkout<'a> {
    pub folder: PathBuf,
    pub repository: Repository,
    pub disk: &'a DiskView,
}

impl Checkout<'_> {
    pub fn ask(&self, args: &[&str]) -> Option<String> {
        String::from_utf8(self.disk.git(&self.folder, args)?).ok()
    }

    /// The entries that a subcommand lists for `paths`, or for the whole tree if there are none.
    pub fn list(&self, command: &str, paths: &[&str]) -> Option<Vec<String>> {
        let paths = if paths.is_empty() { &[":/"] } else { paths };
        let args: Vec<&str> = command.split(' ').chain(["-z", "--"]).chain(paths.iter().copied()).collect();
        Some(self.ask(&args)?.split_terminator('\0').map(str::to_owned).collect())
    }

    /// The id of the commit that `name` stands for.
    pub fn commit(&self, name: &str) -> Option<String> {
        let id = self.ask(&["rev-parse", "--quiet", "--verify", "--end-of-options", &format!("{name}^{{commit}}")])?;
        Some(id.trim().to_owned())
    }

    pub fn branch(&self) -> Option<String> {
        self.follow("HEAD", "refs/heads/")
    }

    fn follow(&self, link: &str, prefix: &str) -> Option<String> {
        Some(self.ask(&["symbolic-ref", "--quiet", link])?.trim().strip_prefix(prefix)?.to_owned())
    }

    /// Whether `branch` is known not to be the default one of `remote`.
    pub fn is_side_branch(&self, remote: &str, branch: &str) -> bool {
        let tracking = format!("refs/remotes/{remote}/");
        let exists = |name| ["refs/heads/", &tracking].iter().any(|at| self.commit(&format!("{at}{name}")).is_some());
        !MAIN_BRANCHES.has(branch)
            && match self.follow(&format!("{tracking}HEAD"), &tracking) {
                Some(default) => branch != default,
                // Only a clone records the remote's default, so custom has to tell.
                None => !Words("dev develop development").has(branch) && MAIN_BRANCHES.iter().any(exists),
            }
    }

    /// Whether every commit of `tips` is also under one of `kept`, a tag, or a branch that is not among `going`.
    pub fn holds_elsewhere(&self, tips: &[&str], kept: &[&str], going: &[&str]) -> bool {
        let excluded: Vec<String> = going.iter().map(|branch| format!("--exclude={branch}")).collect();
        let mut args = [&["rev-list", "-n1"], tips, &["--not"], kept].concat();
        args.extend(excluded.iter().map(String::as_str).chain(["--branches", "--remotes", "--tags", "--"]));
        self.ask(&args).is_some_and(|lost| lost.is_empty())
    }
}
