//! What the settings make of a rule, and what is wrong with them.

use super::rule::{Rule, rules};
use crate::config::{self, CustomRule, Decision, Profile};
use crate::text;

/// The rules that the strict profile turns to `deny`.
const STRICT: &[&str] = &["delete.recursive", "delete.unresolved", "delete.disposable", "git.push"];

/// What a match of a rule comes to, and who said so.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub decision: Decision,
    pub source: SetBy,
}

/// Whose settings file can relax a stance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetBy {
    User,
    Project,
}

/// What a match of `rule` comes to under `settings`.
pub fn decision(rule: &Rule, settings: &config::Guard) -> Decision {
    stance(rule, settings).decision
}

pub fn custom_decision(rule: &CustomRule, settings: &config::Guard) -> Decision {
    custom_stance(rule, settings).decision
}

pub fn stance(rule: &Rule, settings: &config::Guard) -> Stance {
    let under = |profile| (profile == Profile::Strict && STRICT.contains(&rule.id)).then_some(Decision::Deny);
    settle(rule.id, under(settings.profile).unwrap_or(rule.decision), settings.floor_profile.and_then(under), settings)
}

/// Whether the settings leave `rule` alone. A loosening that is not accepted counts for nothing.
pub fn is_built_in(rule: &Rule, settings: &config::Guard) -> bool {
    let Stance { decision, source } = stance(rule, settings);
    decision == rule.decision && source == SetBy::User && !settings.rules.contains_key(rule.id)
}

pub fn custom_stance(rule: &CustomRule, settings: &config::Guard) -> Stance {
    settle(&rule.id, rule.decision, None, settings)
}

fn settle(id: &str, default: Decision, floor: Option<Decision>, settings: &config::Guard) -> Stance {
    let (own, projects) = (settings.rules.get(id).copied(), settings.floors.get(id).copied());
    // An accepted decision takes the place of the default. The user's own still wins where it is stricter.
    let accepted = projects.filter(|_| settings.is_accepted);
    let chosen = own.or(accepted).unwrap_or(default);
    match accepted.or(floor.max(projects)) {
        Some(floor) if floor >= chosen => Stance { decision: floor, source: SetBy::Project },
        _ => Stance { decision: chosen, source: SetBy::User },
    }
}

/// Settings that cannot take effect, one sentence each. The rest still apply.
pub fn faults(settings: &config::Guard) -> Vec<String> {
    let custom = settings.custom.iter().map(|rule| rule.id.as_str());
    let ids: Vec<&str> = rules().map(|rule| rule.id).chain(custom).collect();
    let mut faults = Vec::new();
    for id in settings.rules.keys().chain(settings.floors.keys()).filter(|id| !ids.contains(&id.as_str())) {
        let nearest = text::nearest(id, ids.iter().copied()).unwrap_or_default();
        faults.push(format!(
            "[guard.rules] names the unknown rule {id:?}. Did you mean {nearest:?}? `hookbin rules` lists them all."
        ));
    }
    faults.extend(settings.secret_paths.iter().filter_map(|glob| glob_fault("guard.secret_paths", glob)));
    for CustomRule { id, program, args, .. } in &settings.custom {
        let owner = format!("The custom rule {id:?}");
        faults.extend(args.iter().filter_map(|glob| glob_fault(&owner, glob)));
        if program.is_empty() || program.contains(' ') {
            faults.push(format!("{owner} needs one word as its `program`. Put subcommands in `args`."));
        }
    }
    [faults, loosenings(settings)].concat()
}

/// A rule that accepting the project's policy would lower.
#[derive(Debug)]
pub struct Relaxation {
    pub rule: String,
    pub from: Decision,
    pub to: Decision,
}

pub fn relaxations(settings: &config::Guard) -> Vec<Relaxation> {
    let accepted = config::Guard { is_accepted: true, ..settings.clone() };
    let of = |id: &String| {
        Some(Relaxation { rule: id.clone(), from: in_force(id, settings)?, to: in_force(id, &accepted)? })
    };
    settings.floors.keys().filter_map(of).filter(|it| it.to < it.from).collect()
}

fn in_force(id: &str, settings: &config::Guard) -> Option<Decision> {
    let built_in = rules().filter(|rule| rule.id == id).map(|rule| decision(rule, settings));
    let custom = settings.custom.iter().filter(|rule| rule.id == id).map(|rule| custom_decision(rule, settings));
    built_in.chain(custom).max()
}

/// What the project's file sets lower than it is, until the user has accepted that file.
fn loosenings(settings: &config::Guard) -> Vec<String> {
    if settings.is_accepted {
        return Vec::new();
    }
    let kept = |it: &Relaxation| format!("sets {:?} to \"{}\", but it stays \"{}\"", it.rule, it.to, it.from);
    let rules = relaxations(settings).iter().map(kept).reduce(|all, next| format!("{all}; it {next}"));
    let rules = rules.map(|what| format!("{what}. To allow that, run `hookbin accept` in your own terminal."));
    let lowers_profile = settings.floor_profile.is_some_and(|profile| profile < settings.profile);
    let profile = lowers_profile.then(|| "sets the default profile, but your own \"strict\" stays.".to_owned());
    rules.into_iter().chain(profile).map(|what| format!("{} {what}", config::PROJECT_FILE)).collect()
}

fn glob_fault(owner: &str, glob: &str) -> Option<String> {
    let error = globset::Glob::new(glob).err()?;
    Some(format!("{owner} has the bad glob {glob:?}: {}. Correct or remove it.", error.kind()))
}
