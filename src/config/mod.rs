//! Settings, where the last wins: defaults, the user's `config.toml`, the project's `hookbin.toml`, the environment.

mod consent;
mod deo;
#[cfg(test)]
mod example;
mod guard;
mod salvage;
mod seats;
mod source;
mod upkeep;
mod verify;

use std::env;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Table, Value};

pub use consent::{GuardPolicy, revoke_policies};
pub use deo::Deo;
pub use guard::{CustomRule, Decision, Guard, Profile};
pub use seats::{Billing, Effort, Seat, SeatRole, Seats};
pub use source::Source;
pub use upkeep::{Loop, Sandboxing, StateHome};
pub use verify::Verify;

use crate::error::{Error, Result};
use crate::folders;
use crate::git::Repository;

pub const PROJECT_FILE: &str = "hookbin.toml";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How the Stop gate acts on its verdict.
    pub enforcement: Enforcement,
    /// How the guard acts. A project's file has a say only once the user has accepted its policy.
    #[serde(skip)]
    pub guard_enforcement: Enforcement,
    /// The folder of the project's file, when it was read from disk.
    #[serde(skip)]
    pub project_folder: Option<PathBuf>,
    /// What that file says to the guard.
    #[serde(skip)]
    pub policy: Option<GuardPolicy>,
    pub guard: Guard,
    pub verify: Verify,
    pub seats: Seats,
    #[serde(rename = "loop")]
    pub upkeep: Loop,
    pub deo: Deo,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Enforcement {
    #[default]
    Block,
    /// Tell the user, and stop nothing.
    Warn,
}

/// The settings that could be read, and what was wrong with the rest. A hook goes on with those; a command stops.
#[derive(Debug, Default)]
pub struct Loaded {
    pub settings: Settings,
    pub faults: Vec<Error>,
}

impl Loaded {
    pub fn strict(self) -> Result<Settings> {
        self.faults.into_iter().next().map_or(Ok(self.settings), Err)
    }
}

/// Whether `HOOKBIN=off` has switched the hooks off.
pub fn switched_off() -> bool {
    env::var("HOOKBIN").is_ok_and(|value| value.trim().eq_ignore_ascii_case("off"))
}

/// The user's `config.toml`, if there is one.
pub fn user_file() -> Option<PathBuf> {
    folders::user_settings().ok().filter(|file| file.exists())
}

/// The nearest `hookbin.toml` from `folder` up to the top of its repository.
pub fn project_file(folder: &Path) -> Option<PathBuf> {
    let top = Repository::top_or_folder(folder);
    let within = folder.ancestors().take_while(|above| above.starts_with(&top));
    within.map(|above| above.join(PROJECT_FILE)).find(|file| file.is_file())
}

/// The settings in force in `folder`.
pub fn load(folder: &Path) -> Loaded {
    let file = project_file(folder);
    let user = user_file().map(|file| Source::read(&file));
    layer(user, file.as_deref().map(Source::read), file.as_deref().and_then(Path::parent))
}

/// The user's settings under a project file from anywhere, such as a commit. It can only tighten the guard.
pub fn load_with(project: Option<Source>) -> Loaded {
    layer(user_file().map(|file| Source::read(&file)), project, None)
}

fn layer(user: Option<Source>, project: Option<Source>, folder: Option<&Path>) -> Loaded {
    let mut faults = Vec::new();
    let [mut table, project] = [user, project].map(|source| {
        let (table, fault) = source.map(Source::parse).unwrap_or_default();
        faults.extend(fault);
        table
    });
    let (users, projects) = (settings_of(&table), settings_of(&project));
    let names_profile = project.get("guard").is_some_and(|guard| guard.get("profile").is_some());
    let policy = folder.and_then(|folder| GuardPolicy::in_file(folder, &project));
    merge(&mut table, project);
    let mut settings = Settings { guard: users.guard, guard_enforcement: users.enforcement, ..settings_of(&table) };
    settings.upkeep.settle_sandbox(users.upkeep.sandbox, projects.upkeep.sandbox);
    settings.guard.tighten(projects.guard, names_profile);
    settings.guard.is_accepted = policy.as_ref().is_some_and(GuardPolicy::is_accepted);
    if settings.guard.is_accepted && projects.enforcement == Enforcement::Warn {
        settings.guard_enforcement = Enforcement::Warn;
    }
    Loaded { settings: Settings { project_folder: folder.map(Path::to_owned), policy, ..settings }, faults }
}

/// [`Source::parse`] has already left out whatever does not fit.
fn settings_of(table: &Table) -> Settings {
    table.clone().try_into().unwrap_or_default()
}

fn merge(lower: &mut Table, upper: Table) {
    for (key, value) in upper {
        match (lower.get_mut(&key), value) {
            (Some(Value::Table(lower)), Value::Table(upper)) => merge(lower, upper),
            (_, value) => drop(lower.insert(key, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loaded(user: &str, project: &str) -> Loaded {
        let source = |name: &str, text: &str| Some(Source::new(name.into(), text.as_bytes()));
        layer(source("config.toml", user), source(PROJECT_FILE, project), None)
    }

    fn fault(project: &str) -> String {
        loaded("", project).strict().unwrap_err().to_string()
    }

    #[test]
    fn the_project_wins_key_by_key() {
        let user = "[verify]\nchecks = ['a']\ntimeout_secs = 5";
        let verify = loaded(user, "\u{feff}[verify]\r\nchecks = ['b']\r\n").strict().unwrap().verify;
        assert_eq!((verify.checks, verify.timeout_secs), (vec!["b".to_owned()], 5));
    }

    #[test]
    fn a_project_cannot_loosen_the_guard() {
        let project = "enforcement = 'warn'\n[guard]\nprofile = 'default'\nrules = { 'git.push' = 'off' }";
        let settings = loaded("[guard]\nprofile = 'strict'", project).strict().unwrap();
        assert_eq!((settings.enforcement, settings.guard_enforcement), (Enforcement::Warn, Enforcement::Block));
        assert_eq!(settings.guard.profile, Profile::Strict);
        assert!(settings.guard.rules.is_empty());
    }

    #[test]
    fn a_mistake_is_named_with_its_line_and_the_nearest_word() {
        assert_eq!(fault("\n[verify]\nChecks = []"), "hookbin.toml:3: unknown key `Checks`; did you mean `checks`?");
        assert_eq!(fault("enforcement = 'wran'"), "hookbin.toml:1: unknown value `wran`; did you mean `warn`?");
        assert_eq!(fault("enforcement = 'off'"), "hookbin.toml:1: unknown value `off`; it can be `block`, `warn`");
        let unquoted = fault("[guard.rules]\ngit.push = 'deny'");
        assert_eq!(unquoted, "hookbin.toml:2: a rule's id needs quotes: `\"git.push\"`");
        assert!(fault("[verify\n").starts_with("hookbin.toml:1: "));
    }

    #[test]
    fn a_mistake_costs_only_its_own_key() {
        let loaded = loaded("[guard]\nprofile = 'strict'\nprofil = 1\n[verify]\nchecks = ['a']", "");
        assert_eq!((loaded.settings.guard.profile, loaded.faults.len()), (Profile::Strict, 1));
        assert_eq!(loaded.settings.verify.checks, ["a"]);
    }

    #[test]
    fn a_mistake_in_one_rule_leaves_the_others_in_force() {
        let custom = |id, decision| format!("[[guard.custom]]\nid = '{id}'\nprogram = 'x'\ndecision = '{decision}'\n");
        let rules = "[guard.rules]\n'git.push' = 'deny'\n'git.clean' = 'dney'\n";
        let guard = loaded(&[rules, &custom("a", "dney"), &custom("b", "deny")].concat(), "").settings.guard;
        assert_eq!(guard.rules, [("git.push".to_owned(), Decision::Deny)].into());
        let custom: Vec<_> = guard.custom.iter().map(|rule| (rule.id.as_str(), rule.decision)).collect();
        assert_eq!(custom, [("a", Decision::Ask), ("b", Decision::Deny)]);
    }

    const GUARDED: &str = r#"[verify]
checks = ["make test"]

[guard]
secret_paths = [
    "vault",  # keys
    "config/*.yml",
]
profile = "strict"

[guard.rules]
"git.push" = "deny"
"git.clean" = "deny"

[[guard.custom]]
id = "prod"
program = "helm"
args = ["upgrade", "*prod*"]
decision = "deny"

[[guard.custom]]
id = "no-touch"
program = "touch"
decision = "ask"
"#;

    fn guards(file: &str) -> String {
        format!("{:?}", [loaded(file, "").settings.guard, loaded("", file).settings.guard])
    }

    #[test]
    fn no_missing_mark_costs_a_guard_rule() {
        let slips = GUARDED.match_indices(['"', '[', ']', '=', ',']);
        let slipped = slips.map(|(at, _)| [&GUARDED[..at], &GUARDED[at + 1..]].concat());
        for file in slipped {
            assert_eq!(guards(&file), guards(GUARDED), "{file}");
        }
    }

    #[test]
    fn a_slip_is_reported_and_the_guard_is_read_as_it_was_meant() {
        for (right, wrong) in [
            (r#""helm""#, "“helm”"),
            (r#""git.push""#, "git.push"),
            (r#""strict""#, "strict"),
            ("program =", "program:"),
            ("program", "progam"),
            ("[[guard.custom]]", "[guard.custom]"),
            ("[guard.rules]", "[guard.rules]\n'git.push' = 'deny'"),
            ("[verify]", "<<<<<<< HEAD\n[verify]"),
        ] {
            let file = GUARDED.replace(right, wrong);
            assert_eq!((guards(&file), loaded("", &file).faults.len()), (guards(GUARDED), 1), "{file}");
        }
    }

    #[test]
    fn an_unclosed_inline_table_keeps_its_rules() {
        let guard = loaded("[guard]\nrules = { 'git.push' = 'deny'\nprofile = 'strict'", "").settings.guard;
        assert_eq!((guard.rules, guard.profile), ([("git.push".to_owned(), Decision::Deny)].into(), Profile::Strict));
    }

    #[test]
    fn a_broken_command_is_not_guessed_at() {
        let verify = loaded("", "[verify]\nchecks = ['make test]\ntimeout_secs = 5").settings.verify;
        assert_eq!((verify.checks.len(), verify.timeout_secs), (0, 5));
    }

    #[test]
    fn a_byte_that_is_not_utf8_costs_no_rule() {
        let loaded =
            layer(None, Some(Source::new(PROJECT_FILE.into(), b"# caf\xE9\n[guard]\nprofile = 'strict'")), None);
        assert_eq!((loaded.settings.guard.profile, loaded.faults.len()), (Profile::Strict, 1));
    }
}
