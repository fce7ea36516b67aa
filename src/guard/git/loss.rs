//! Whether a git command that can lose work has none to lose. Any doubt is a "no".

use super::checkout::Checkout;
use super::invocation::Invocation;
use crate::git::Repository;
use crate::guard::{delete, earlier, paths};

const STATUS: &str = "status --porcelain --no-renames --ignore-submodules=none";

/// The checkout and the operands, if the line spells all of them out and `is_current` trusts what git says now.
fn known<'a>(git: &'a Invocation, is_current: bool) -> Option<(Checkout<'a>, Vec<&'a str>)> {
    let is_spelled = git.call.words.iter().all(|word| word.literal().is_some());
    let checkout = (is_current && is_spelled && !git.options.has("--pathspec-from-file")).then(|| git.checkout())??;
    Some((checkout, git.options.texts().collect()))
}

pub fn reset_loses_nothing(git: &Invocation) -> bool {
    let Some((checkout, operands)) = known(git, earlier::leaves_files(git.call)) else { return false };
    let Some(target) = checkout.commit(operands.first().unwrap_or(&"HEAD")) else { return false };
    overwrites_nothing(&checkout, Some(&target), &[])
        && checkout.holds_elsewhere(&["HEAD"], &[&target], checkout.branch().as_deref().as_slice())
}

pub fn restore_loses_nothing(git: &Invocation) -> bool {
    let Some((checkout, operands)) = known(git, earlier::leaves_files(git.call)) else { return false };
    let options = &git.options;
    let (source, paths) = match (git.subcommand, operands.as_slice()) {
        _ if options.has("-b -B --orphan -m --merge --conflict") => return false,
        ("restore", paths) => (options.value("-s --source").or(options.has("-S --staged").then_some("HEAD")), paths),
        ("checkout", paths) if options.separator == Some(0) => (None, paths),
        ("checkout", [first, paths @ ..]) if options.separator.is_some() || checkout.commit(first).is_some() => {
            (Some(*first), paths)
        }
        // With `--force`, a lone name may be a branch that so far only the remote has.
        ("checkout", paths) if !git.is_forced() => (None, paths),
        _ => return false,
    };
    match source.map(|name| checkout.commit(name)) {
        _ if paths.is_empty() => false,
        None => overwrites_nothing(&checkout, None, paths),
        Some(Some(id)) => overwrites_nothing(&checkout, Some(&id), paths),
        // Whatever the name stands for, it can replace only what is there.
        Some(None) => {
            overwrites_nothing(&checkout, Some("HEAD"), paths)
                && checkout.list("ls-files --others --directory", paths).is_some_and(|all| all.is_empty())
        }
    }
}

/// Whether `paths` can be set to their content in the commit `source`, or else in the index, at no loss.
fn overwrites_nothing(checkout: &Checkout, source: Option<&str>, paths: &[&str]) -> bool {
    let all = |command: &str, test: &dyn Fn(&str) -> bool| {
        checkout.list(command, paths).is_some_and(|entries| entries.iter().all(|entry| test(entry)))
    };
    let is_missing = |path: &str| checkout.disk.is_missing(&checkout.repository.top.join(path));
    let is_safe = |entry: &str| match entry.split_at_checked(3) {
        Some((" D ", path)) => is_missing(path),
        Some((state, _)) => source.is_none() && state.ends_with("  "),
        None => false,
    };
    // The status leaves out edits to assume-unchanged files, and untracked files that `source` would replace.
    all(&format!("{STATUS} -uno"), &is_safe)
        && all("ls-files -v", &|entry| entry.starts_with('H'))
        && source.is_none_or(|id| all(&format!("diff-tree -r --name-only --diff-filter=A HEAD {id}"), &is_missing))
}

/// Only for named paths. Whoever sweeps the whole tree has not said what is to go.
pub fn clean_loses_nothing(git: &Invocation) -> bool {
    const MOST_ENTRIES: usize = 100;
    let is_named = git.options.first().is_some();
    let Some((checkout, paths)) = known(git, is_named && earlier::leaves_files(git.call)) else { return false };
    let ignored = if git.options.has("-x -X -e --exclude") { "" } else { " --exclude-standard" };
    let is_disposable =
        |entry: &String| delete::is_disposable(git.call, &checkout.disk.real(&checkout.folder.join(entry)));
    checkout
        .list(&format!("ls-files --others --directory{ignored}"), &paths)
        .is_some_and(|entries| entries.len() <= MOST_ENTRIES && entries.iter().all(is_disposable))
}

pub fn branches_are_held(git: &Invocation) -> bool {
    let Some((checkout, branches)) = known(git, earlier::leaves_branches(git.call)) else { return false };
    let tips: Vec<String> = branches.iter().map(|branch| format!("refs/heads/{branch}")).collect();
    let is_name = |branch: &&str| !branch.contains(['@', '~', '^']) && !paths::is_wild(branch);
    !git.options.has("-r --remotes")
        && !branches.is_empty()
        && branches.iter().all(is_name)
        && checkout.holds_elsewhere(&tips.iter().map(String::as_str).collect::<Vec<_>>(), &[], &branches)
}

pub fn worktree_is_clean(git: &Invocation) -> bool {
    let Some((checkout, operands)) = known(git, earlier::leaves_files(git.call)) else { return false };
    let ("worktree", ["remove", path]) = (git.subcommand, operands.as_slice()) else { return false };
    let folder = checkout.disk.real(&checkout.folder.join(path));
    let Some(repository) = Repository::at(&folder) else { return false };
    // Force also overrides a lock, and takes the repositories of submodules with it.
    let is_ordinary = ["locked", "modules"].iter().all(|name| checkout.disk.is_missing(&repository.git_dir.join(name)));
    let worktree = Checkout { folder, repository, ..checkout };
    is_ordinary
        && worktree.list(&format!("{STATUS} -unormal"), &[]).is_some_and(|entries| entries.is_empty())
        && worktree.holds_elsewhere(&["HEAD"], &[], &[])
}
