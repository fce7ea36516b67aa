//! Rules that stop risky tool calls. The guard judges text and never runs it.
//!
//! [`judge`] is the one way in. It may look at the disk and ask git, through [`disk::DiskView`] alone, to tell a delete of
//! build output from a delete of work, or to see that a hard reset has nothing to lose.
//!
//! # Judging by words alone
//!
//! For a call that was made at another time or place, read the line with [`shell::Context::blind`] and put the same
//! context in the [`Scene`]. Then neither the reader nor the guard looks at the disk, git or this process's environment,
//! and no child process starts. What only a look could tell gives no objection: `rm -rf src` may name an empty folder,
//! and `git reset --hard` may have nothing to lose. What the words show still does, as in `rm -rf ~`,
//! `git push --force` and `curl … | sh`. Calls share no state, so any number of threads may judge at once.

mod call;
mod custom;
mod data;
mod delete;
mod disk;
mod earlier;
mod effects;
mod git;
mod infra;
mod machine;
mod objection;
mod own;
mod paths;
mod policy;
mod reference;
mod rule;
mod secrets;
mod shape;
mod sql;
// The cases are written with Unix paths.
#[cfg(all(test, unix))]
mod tests;
mod unread;

use std::fmt::Display;
use std::path::Path;

use crate::config::{self, Decision};
use crate::shell::{self, Cause, Reading};
use call::{Call, GuardedLine};
pub use git::{PushConsent, push_targets};
pub use objection::Objection;
use policy::Stance;
pub use policy::{Relaxation, custom_decision, decision, faults, relaxations};
pub use reference::reference;
use rule::Trigger;
pub use rule::{Rule, rules};
pub use secrets::{holds_login, is_credential, is_secret_file_name};

/// A tool call, as far as the guard cares.
#[derive(Clone, Copy, Debug)]
pub enum Action<'a> {
    Run(&'a Reading),
    Read(&'a Path),
    /// A search that prints matching lines from `path`, narrowed by `glob`.
    Search {
        path: &'a Path,
        glob: Option<&'a str>,
    },
    Write(&'a Path),
}

/// Where the call is made.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub project: &'a Path,
    pub shell: &'a shell::Context,
    /// hookbin's own settings and ledgers: files and folders that the agent leaves alone.
    pub own: &'a [std::path::PathBuf],
    pub settings: &'a config::Guard,
    /// Called only for a line that pushes.
    pub consent: &'a dyn Fn() -> PushConsent,
}

/// The strictest objection to `action`, if there is one. Among equals, the first wins.
pub fn judge(action: Action, scene: Scene) -> Option<Objection> {
    let mut strictest = Strictest(None);
    match action {
        Action::Run(reading) => judge_line(reading, scene, &mut strictest),
        Action::Read(path) | Action::Write(path) | Action::Search { path, .. } if paths::could_exist(path) => {
            let line = GuardedLine::new(&[], scene);
            for (rule, trigger) in rule::triggers() {
                if let Trigger::Files(test) = trigger {
                    strictest.consider(rule, scene, || test(action, &line).then(|| path.display()));
                }
            }
        }
        Action::Read(_) | Action::Write(_) | Action::Search { .. } => {}
    }
    strictest.0
}

/// Whether the guard keeps the file at `path` out of a chat.
pub fn is_secret_path(path: &Path, scene: Scene) -> bool {
    secrets::is_secret_path(path, &GuardedLine::new(&[], scene))
}

fn judge_line(reading: &Reading, scene: Scene, strictest: &mut Strictest) {
    let line = GuardedLine::of(reading, scene);
    for call in line.calls() {
        for (rule, trigger) in rule::candidates(call.program) {
            strictest.consider_call(rule, trigger, &call);
        }
        for rule in &scene.settings.custom {
            let stance = policy::custom_stance(rule, scene.settings);
            if strictest.is_below(stance) && custom::matches(rule, &call) {
                strictest.0 = Some(Objection::custom(rule, stance, &call));
            }
        }
        if line.is_too_costly() {
            strictest.consider(unread::rule_for(Cause::TooLong), scene, || Some(&call));
        }
    }
    for stretch in &reading.unread {
        let rule = unread::rule_for(stretch.cause);
        strictest.consider(rule, scene, || unread::is_suspect(stretch, scene).then_some(&stretch.text));
    }
}

/// Trying a rule may ask the disk or git, so one is tried only if a match would change the answer.
struct Strictest(Option<Objection>);

impl Strictest {
    fn is_below(&self, stance: Stance) -> bool {
        self.0.as_ref().map_or(Decision::Off, |found| found.decision) < stance.decision
    }

    /// Facts ease only a built-in decision. One that the settings give stands as it is.
    fn consider_call(&mut self, rule: &Rule, trigger: &Trigger, call: &Call) {
        let settings = call.line.scene.settings;
        let mut stance = policy::stance(rule, settings);
        if !self.is_below(stance) || !trigger.fires(call) {
            return;
        }
        if policy::is_built_in(rule, settings) {
            stance.decision = git::eased(rule.id, call).unwrap_or(stance.decision);
        }
        if self.is_below(stance) {
            self.0 = Some(Objection::built_in(rule, stance, call));
        }
    }

    /// `matched` tries the rule, and gives the command or path that it matches.
    fn consider<Subject: Display>(&mut self, rule: &Rule, scene: Scene, matched: impl FnOnce() -> Option<Subject>) {
        let stance = policy::stance(rule, scene.settings);
        if self.is_below(stance)
            && let Some(subject) = matched()
        {
            self.0 = Some(Objection::built_in(rule, stance, subject));
        }
    }
}
