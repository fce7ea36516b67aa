//! Where a push goes, and whether the user has agreed to that.

use super::checkout::Checkout;
use super::invocation::{Invocation, read};
use super::{GIT, checks_out_paths, overwrites_blindly, overwrites_remote};
use crate::config;
use crate::guard::Scene;
use crate::guard::call::{Call, GuardedLine};
use crate::language::prompt::Publishing;
use crate::shell::{self, Part, Reading, Word};
use crate::words::Words;

/// What this chat's user has said and allowed about pushing.
#[derive(Clone, Debug, Default)]
pub struct PushConsent {
    pub asked: Option<Publishing>,
    /// The [`push_targets`] of earlier pushes that went through.
    pub approved: Vec<String>,
}

struct RemoteBranch {
    remote: String,
    branch: String,
}

impl RemoteBranch {
    fn name(&self) -> String {
        format!("{}/{}", self.remote, self.branch)
    }

    fn is_side_branch(&self, git: &Invocation) -> bool {
        git.checkout().is_some_and(|checkout| checkout.is_side_branch(&self.remote, &self.branch))
    }
}

/// The branches that the line's plain or leased pushes go to, such as `origin/topic`, as far as they are known before it runs.
pub fn push_targets(reading: &Reading, shell: &shell::Context) -> Vec<String> {
    let may_push = |command: &shell::Command| {
        Words(GIT).has(&command.program) && command.args.iter().any(|arg| arg.literal() == Some("push"))
    };
    if !reading.commands.iter().any(may_push) {
        return Vec::new();
    }
    let settings = &config::Guard::default();
    let line = GuardedLine::of(
        reading,
        Scene { project: &shell.cwd, shell, own: &[], settings, consent: &PushConsent::default },
    );
    let of_call =
        |call: Call| read(&call, "push", |git| (is_plain(git) || leases_a_side_branch(git)).then(|| targets(git))?)?;
    line.calls().filter_map(of_call).flatten().map(|target| target.name()).collect()
}

pub fn has_consent(git: &Invocation) -> bool {
    if !is_plain(git) {
        return false;
    }
    let line = git.call.line;
    let consent = line.known.consent.get_or_init(line.scene.consent);
    let is_for_review = consent.asked == Some(Publishing::PullRequest);
    let is_wanted =
        |to: &RemoteBranch| consent.approved.contains(&to.name()) || (is_for_review && to.is_side_branch(git));
    match consent.asked {
        Some(Publishing::Push) => true,
        Some(Publishing::Forbidden) => false,
        None if consent.approved.is_empty() => false,
        Some(Publishing::PullRequest) | None => targets(git).is_some_and(|all| all.iter().all(is_wanted)),
    }
}

/// Whether its only force is `--force-with-lease`, and it leaves the default branch alone.
pub fn leases_a_side_branch(git: &Invocation) -> bool {
    overwrites_remote(git)
        && !overwrites_blindly(git)
        && targets(git).is_some_and(|all| all.iter().all(|to| to.is_side_branch(git)))
}

/// An unknown word could be `--force` or `:main`.
fn is_plain(git: &Invocation) -> bool {
    git.subcommand == "push" && !git.is_dry() && !overwrites_remote(git) && operands(git).is_some()
}

/// The operands, with `HEAD` for a substitution that prints the current branch. `None` if any word is unknown.
fn operands<'a>(git: &Invocation<'a>) -> Option<Vec<&'a str>> {
    let prints_branch = |call: Call| {
        call.is(GIT) && ["branch --show-current", "rev-parse --abbrev-ref HEAD"].contains(&call.args.join(" ").as_str())
    };
    let spell = |word: &'a Word| match word.parts.as_slice() {
        [Part::Output(from)] => {
            from.iter().all(|&at| git.call.line.call(at).is_some_and(prints_branch)).then_some("HEAD")
        }
        _ => word.literal(),
    };
    let words: Vec<&str> = git.words.iter().map(spell).collect::<Option<_>>()?;
    git.options.operands.iter().map(|operand| words.get(operand.place).copied()).collect()
}

/// `None` unless all that it pushes goes to known branches of a named remote.
fn targets(git: &Invocation) -> Option<Vec<RemoteBranch>> {
    let operands = operands(git).filter(|_| !git.options.has("--all --branches --tags --follow-tags --repo"))?;
    let checkout = git.checkout()?;
    let settings = checkout.ask(&["config", "--list", "-z"])?;
    let setting = |key: &str| settings.rsplit('\0').find_map(|it| it.strip_prefix(key)?.strip_prefix('\n'));
    let current = branch_at(git.call, &checkout);
    let of_current = |key: &str| setting(&format!("branch.{}.{key}", current.as_ref()?));
    let usual = || of_current("pushremote").or(setting("remote.pushdefault")).or(of_current("remote"));
    let remote = operands.first().copied().or_else(usual).unwrap_or("origin");
    let mode = setting("push.default").unwrap_or("simple");
    let is_mapped = ["push", "mirror"].iter().any(|key| setting(&format!("remote.{remote}.{key}")).is_some());
    let refspecs = operands.get(1..).filter(|named| !named.is_empty());
    // A URL may hold a token, and these names are stored.
    if is_mapped || remote.contains([':', '/']) || (refspecs.is_none() && mode == "matching") {
        return None;
    }
    let destination = |refspec: &str| {
        let source = match refspec.split_once(':') {
            Some((_, to)) => return branch_name(to),
            None if Words("HEAD @").has(refspec) || current.as_deref() == Some(refspec) => current.clone()?,
            None => branch_name(refspec).filter(|name| !may_be_tag(git.call, &checkout, name))?,
        };
        match mode {
            "upstream" | "tracking" => branch_name(setting(&format!("branch.{source}.merge"))?),
            _ => Some(source),
        }
    };
    let target = |refspec: &&str| Some(RemoteBranch { remote: remote.to_owned(), branch: destination(refspec)? });
    refspecs.unwrap_or(&["HEAD"]).iter().map(target).collect()
}

fn may_be_tag(push: &Call, checkout: &Checkout, name: &str) -> bool {
    let makes_tags = |call: Call| call.has_arg("tag version release");
    checkout.commit(&format!("refs/heads/{name}")).is_none()
        && (checkout.commit(&format!("refs/tags/{name}")).is_some() || push.line.calls().any(makes_tags))
}

fn branch_name(reference: &str) -> Option<String> {
    let name = reference.strip_prefix("refs/heads/").unwrap_or(reference);
    (!Words("HEAD @* -* refs/* heads/* tags/*").has(name) && !name.contains(['*', '$'])).then(|| name.to_owned())
}

/// The branch that is checked out once the commands before `push` have run.
fn branch_at(push: &Call, checkout: &Checkout) -> Option<String> {
    const MOST_COMMANDS: usize = 200;
    let last_move = |call: Call| match call.is("gh glab") {
        true => call.has_arg("checkout co").then_some(None),
        false => read(&call, "checkout switch branch rebase", |git| moves_to(git, checkout))?,
    };
    (push.index <= MOST_COMMANDS).then(|| push.earlier().find_map(last_move).unwrap_or_else(|| checkout.branch()))?
}

/// Where `git` takes the `HEAD` of `checkout`, if it moves it: to a branch, or to somewhere unknown.
fn moves_to(git: &Invocation, checkout: &Checkout) -> Option<Option<String>> {
    let options = &git.options;
    match git.subcommand {
        _ if git.checkout().is_some_and(|it| it.repository != checkout.repository) => None,
        "branch" => options.has("-m -M --move").then_some(None),
        "rebase" => (options.operands.len() > 1).then_some(None),
        "checkout" if checks_out_paths(git) => None,
        _ if git.checkout().is_none() || options.has("-d --detach") => Some(None),
        _ => {
            let existing = || options.first().filter(|_| !options.has("-t --track"));
            Some(options.value("-b -B -c -C --orphan").or_else(existing).and_then(branch_name))
        }
    }
}
