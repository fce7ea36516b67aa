//! Git commands that lose work, skip hooks or publish.

mod checkout;
mod internals;
mod invocation;
mod loss;
mod push;

use super::call::Call;
use super::rule::Rule;
use super::rule::Trigger::{Always, Files, Git, Shapes};
use super::shape::shape;
use crate::config::Decision::{self, Ask, Deny, Off};
use crate::words::Words;
pub use invocation::{Invocation, on, read};
pub use push::{PushConsent, push_targets};

pub const GIT: &str = "git hub";

pub const RULES: &[Rule] = &[
    Rule {
        id: "git.reset-hard",
        decision: Ask,
        harm: "A hard reset throws away every uncommitted edit, and git cannot bring them back.",
        safer: "Run `git stash -u` first, or use `git reset --keep`.",
        stops: &["git reset --hard", "git -C src reset origin/main --hard"],
        passes: &["git reset --soft HEAD~1", "git reset HEAD src/"],
        triggers: &[Git("reset", |git| git.options.has("--hard"))],
    },
    Rule {
        id: "git.clean",
        decision: Ask,
        harm: "This deletes untracked files, of which git has no copy.",
        safer: "List them with `git clean -n`, or put them away with `git stash -u`.",
        stops: &["git clean -fd", "git clean -x --force"],
        passes: &["git clean -nfd", "git clean -fd --dry-run"],
        triggers: &[Git("clean", cleans)],
    },
    Rule {
        id: "git.discard",
        decision: Ask,
        harm: "This overwrites uncommitted edits, the user's included.",
        safer: "Use `git stash push -- PATH`, which can be undone.",
        stops: &["git checkout -- .", "git checkout src/", "git restore src", "git switch --discard-changes main"],
        passes: &["git checkout main", "git checkout -b topic origin/main", "git restore --staged src"],
        triggers: &[Git("*", discards)],
    },
    Rule {
        id: "git.stash-drop",
        decision: Ask,
        harm: "A dropped stash may be the only copy of that work.",
        safer: "Use `git stash pop`, or keep it with `git stash branch NAME`.",
        stops: &["git stash drop stash@{1}", "git stash clear"],
        passes: &["git stash pop", "git stash push -m drop"],
        triggers: &[Git("stash", |git| git.does("drop clear"))],
    },
    Rule {
        id: "git.branch-delete",
        decision: Ask,
        harm: "This deletes a branch even if its commits are merged nowhere.",
        safer: "Use `git branch -d`, which refuses to lose commits.",
        stops: &["git branch -D spike", "git branch --delete --force spike"],
        passes: &["git branch -d merged"],
        triggers: &[Git("branch", |git| git.options.has("-D") || (git.options.has("-d --delete") && git.is_forced()))],
    },
    Rule {
        id: "git.worktree-remove",
        decision: Ask,
        harm: "Forcing this deletes the uncommitted work in that checkout.",
        safer: "Leave out `--force`, and commit or stash what git then reports.",
        stops: &["git worktree remove --force ../hotfix", "git submodule deinit -f vendor/lib"],
        passes: &["git worktree remove ../hotfix", "git worktree add -f ../hotfix"],
        triggers: &[Git("worktree submodule", |git| git.does("remove deinit") && git.is_forced())],
    },
    Rule {
        id: "git.history",
        decision: Deny,
        harm: "This rewrites all history, or removes git's means of recovering lost commits.",
        safer: "Work on a copy made with `git clone --mirror`, or run plain `git gc`.",
        stops: &["git reflog expire --expire=now --all", "git gc --prune=now", "git filter-repo --path big.zip"],
        passes: &["git reflog", "git gc", "git filter-repo --analyze", "git remote prune origin"],
        triggers: &[
            Git("*", destroys_history),
            Shapes(&[
                shape("git-filter-repo").unless("--analyze --version"),
                shape("bfg").with("--delete-* --strip-* --replace-text -D -b"),
            ]),
        ],
    },
    Rule {
        id: "git.internals",
        decision: Ask,
        harm: "This removes or overwrites one of git's own files, which can cost the repository its branches or history.",
        safer: "Use git's command for it, such as `git switch`, `git branch` or `git config`.",
        stops: &["rm .git/index", "echo > .git/HEAD", "cp backup .git/config", "Write(.git/refs/heads/main)"],
        passes: &["rm -f .git/*.lock", "cp check.sh .git/hooks/pre-commit", "echo notes >> .git/info/exclude"],
        triggers: &[Always(internals::are_damaged), Files(internals::are_written)],
    },
    Rule {
        id: "git.no-verify",
        decision: Ask,
        harm: "This skips the checks that the project runs in its git hooks.",
        safer: "Let the hooks run, and fix what they report.",
        stops: &["git commit --no-verify -m wip", "git commit -anm wip", "git -c core.hooksPath=/dev/null commit"],
        passes: &["git commit -m 'Explain --no-verify'", "git merge -n topic", "git commit -uno"],
        triggers: &[Git("commit merge push pull rebase am cherry-pick", skips_hooks)],
    },
    Rule {
        id: "git.push-force",
        decision: Deny,
        harm: "A forced, deleting or mirror push destroys commits on the remote, other people's included.",
        safer: "Push to a new branch, or use `git pull --rebase` and a plain push.",
        stops: &[
            "git push -f",
            "git push --force-with-lease origin main",
            "git push origin +main",
            "git push origin :old",
        ],
        passes: &["git push -fn", "git fetch --force"],
        triggers: &[Git("push", overwrites_remote)],
    },
    Rule {
        id: "git.push",
        decision: Ask,
        harm: "A push publishes commits, and others may fetch them at once.",
        safer: "Check it with `git push --dry-run`, and leave the push to the user.",
        stops: &["git push", "git push -u origin topic"],
        passes: &["git push --dry-run", "git stash push"],
        triggers: &[Git("push", |git| !git.is_dry()), Git("subtree", |git| git.does("push"))],
    },
];

/// What the facts make of a call that the rule `id` matches, where that is less than its built-in decision.
pub fn eased(id: &str, call: &Call) -> Option<Decision> {
    let (decision, applies): (_, fn(&Invocation) -> bool) = match id {
        "git.reset-hard" => (Off, loss::reset_loses_nothing),
        "git.clean" => (Off, loss::clean_loses_nothing),
        "git.discard" => (Off, loss::restore_loses_nothing),
        "git.branch-delete" => (Off, loss::branches_are_held),
        "git.worktree-remove" => (Off, loss::worktree_is_clean),
        "git.push-force" => (Ask, push::leases_a_side_branch),
        "git.push" => (Off, push::has_consent),
        _ => return None,
    };
    call.disk.may_hold(|| on(call, "*", applies)).then_some(decision)
}

fn cleans(git: &Invocation) -> bool {
    let needs_no_force =
        git.globals.values("-c").any(|setting| setting.eq_ignore_ascii_case("clean.requireForce=false"));
    (git.is_forced() || needs_no_force) && !git.is_dry()
}

fn discards(git: &Invocation) -> bool {
    let options = &git.options;
    match git.subcommand {
        "checkout" => git.is_forced() || checks_out_paths(git),
        "restore" => {
            (options.has("-W --worktree") || !options.has("-S --staged")) && !options.has("-p --patch --ours --theirs")
        }
        "switch" => git.is_forced() || options.has("--discard-changes"),
        "rm" => git.is_forced() && !git.is_dry() && !options.has("--cached"),
        "checkout-index" => git.is_forced() && !options.has("--prefix"),
        "read-tree" => options.has("--reset") && options.has("-u"),
        _ => false,
    }
}

fn checks_out_paths(git: &Invocation) -> bool {
    let options = &git.options;
    let lists_files = |source: Call| source.is("find") || source.has_arg("--name-only ls-files");
    if options.has("-b -B --orphan -t --track --detach -p --patch --ours --theirs") {
        return false;
    }
    match (options.separator, options.operands.as_slice()) {
        _ if options.has("--pathspec-from-file") => true,
        (Some(before), operands) => operands.len() > before,
        (None, []) => false,
        (None, [operand]) => git.is_path(operand.text) || git.call.sources().any(lists_files),
        (None, _) => true,
    }
}

fn destroys_history(git: &Invocation) -> bool {
    match git.subcommand {
        "filter-branch" => true,
        "filter-repo" => !git.options.has("--analyze --dry-run --version"),
        "reflog" => git.does("expire delete drop") && !git.is_dry(),
        "gc" | "maintenance" => expires_at_once(git),
        "prune" => !git.is_dry(),
        "update-ref" => git.options.has("-d"),
        _ => false,
    }
}

fn expires_at_once(git: &Invocation) -> bool {
    let settings = git.globals.values("-c").filter_map(|setting| setting.split_once('='));
    let expiries = settings.filter(|(name, _)| Words("gc.pruneexpire gc.*reflogexpire*").has_any_case(name));
    git.options.values("--prune").chain(expiries.map(|(_, age)| age)).any(|age| Words("now all").has(age))
}

fn skips_hooks(git: &Invocation) -> bool {
    let moves_hooks = |setting: &str| Words("core.hookspath= core.hookspath=/dev/null").has(&setting.to_lowercase());
    let is_off_switch = |(name, value): &(String, crate::shell::Word)| {
        Words("HUSKY=0 LEFTHOOK=0 HUSKY_SKIP_HOOKS=1").has(&format!("{name}={}", value.text()))
    };
    let skips = git.options.has("--no-verify")
        || (git.subcommand == "commit" && git.options.has("-n") && !git.call.has_arg("-uno -unormal"))
        || git.globals.values("-c").any(moves_hooks)
        || git.call.command.env.iter().any(is_off_switch);
    skips && !git.options.has("--dry-run")
}

fn overwrites_remote(git: &Invocation) -> bool {
    (overwrites_blindly(git) || git.options.has("--force-with-lease")) && !git.is_dry()
}

fn overwrites_blindly(git: &Invocation) -> bool {
    let is_drastic = |refspec: &str| refspec.len() > 1 && refspec.starts_with(['+', ':']);
    git.options.has("-f --force -d --delete --mirror --prune") || git.options.texts().any(is_drastic)
}
