//! Scripts, recipes and CI steps that run less than they did, or hide the result.

use std::collections::{BTreeMap, HashSet};

use super::covers;
use super::flatten::Setting;
use super::step::{ScriptStep, steps};
use crate::tools::tool;
use crate::words::Words;

/// A file's runs, by the script that they are in.
pub type Scripts = BTreeMap<String, Vec<ScriptStep>>;

/// The name of the script that a tool's standing options come to.
pub const STANDING: &str = "addopts";
/// Steps and workflows that a CI job may use in place of a command.
const CHECKING_ACTIONS: Words = Words("./* *lint* *test* *clippy* *ruff* *mypy* *pyright* *pre-commit* *shellcheck*");

fn is_command(setting: &Setting) -> bool {
    let is_hook = setting.name() == "id" && setting.is_under("hooks");
    let is_action = setting.name() == "uses" && CHECKING_ACTIONS.has(&setting.value);
    is_hook
        || is_action
        || tool::given_options_by(setting.name()).is_some()
        || setting.is_under("scripts script run commands command cmd cmds checks tasks")
            && !setting.is_under("coverage env deps desc working-directory")
            && (!setting.is_under("run") || setting.name() == "run" || setting.name() == "command")
}

fn is_never(condition: &str) -> bool {
    matches!(condition, "false" | "${{ false }}" | "manual" | "never") || condition.starts_with("false &&")
}

/// The shell options in force when a command in the file at `path` starts.
fn options(path: &str, text: &str) -> &'static str {
    let is_of_ci = Words("*.yml *.yaml").has(path);
    // GitHub Actions sets `pipefail` only for a step that names its shell.
    if is_of_ci && (!path.contains("workflows/") || text.contains("shell: bash")) {
        "set -eo pipefail"
    } else if is_of_ci || text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains(" -e")) {
        "set -e"
    } else if !path.ends_with(".sh") && text.contains("pipefail") {
        "set -o pipefail"
    } else {
        ""
    }
}

pub fn read(path: &str, text: Option<&str>, settings: &[Setting]) -> Scripts {
    let is_tolerant = |setting: &&Setting| {
        Words("continue-on-error allow_failure ignore_outcome ignore_error").has(setting.name())
            && setting.value.eq_ignore_ascii_case("true")
            || Words("if when").has(setting.name()) && is_never(&setting.value)
    };
    let tolerant: HashSet<&[String]> =
        settings.iter().filter(is_tolerant).filter_map(|setting| Some(setting.key.split_last()?.1)).collect();
    let options = options(path, text.unwrap_or_default());
    let mut scripts = Scripts::new();
    for setting in settings.iter().filter(|setting| is_command(setting)) {
        let (script, text) = match (setting.name(), tool::given_options_by(setting.name())) {
            (_, Some(tool)) => (STANDING, format!("{} {}", tool.name(), setting.value)),
            ("uses", _) => ("", setting.value.split('@').next().unwrap_or_default().to_owned()),
            (name, _) if setting.is_under("scripts") => (name, setting.value.clone()),
            _ => ("", setting.value.clone()),
        };
        // tox ignores the status of a line that starts with a dash.
        let is_tolerated =
            text.starts_with('-') || (0..setting.key.len()).any(|depth| tolerant.contains(&setting.key[..depth]));
        let mut runs = steps(options, text.trim_start_matches('-'));
        runs.iter_mut().for_each(|run| run.is_masked |= is_tolerated);
        scripts.entry(script.to_owned()).or_default().extend(runs);
    }
    scripts
}

fn reaches(heirs: &[&ScriptStep], old: &ScriptStep) -> bool {
    let targets: Vec<&str> = heirs.iter().flat_map(|run| &run.targets).map(String::as_str).collect();
    let is_whole = |target: &&str| {
        let place = target.trim_start_matches("./").trim_end_matches('/');
        place.is_empty()
            || Words(". ... test tests spec src *.config.*").has(place)
            || target.contains("**")
            || target.contains("/*.")
    };
    if heirs.iter().any(|run| run.targets.is_empty()) || heirs.iter().any(|run| run.program != old.program) {
        return true;
    }
    if old.targets.is_empty() {
        return targets.iter().any(is_whole);
    }
    !super::is_narrower(&old.targets.iter().map(String::as_str).collect::<Vec<_>>(), &targets)
        || old.targets.iter().all(|was| targets.iter().any(|is| covers(is, was)))
}

/// The scripts of `before` that now prove less, each with what it now says. `elsewhere` is other files' runs.
pub fn weakened(before: &Scripts, after: &Scripts, elsewhere: &[&ScriptStep]) -> Vec<(String, String)> {
    let is_for_checking = |name: &&String| !Words("*watch* *fix* *debug* *update* dev start *format*").has(name);
    let first_loss = |name: &String| {
        let (was, is) = (&before[name], after.get(name));
        let renamed = after.iter().filter(|(other, _)| is.is_none() && !before.contains_key(*other));
        let moved = elsewhere.iter().copied().filter(|_| name.is_empty() || name == STANDING);
        let new = is.into_iter().flatten().filter(|run| !was.iter().any(|old| old.program == run.program));
        let newcomers: Vec<&ScriptStep> = new.chain(renamed.flat_map(|(_, runs)| runs)).chain(moved).collect();
        let mut checks = was.iter().filter(|old| old.kind.is_some());
        Some((name.clone(), checks.find_map(|old| loss(name, old, is.map(Vec::as_slice), &newcomers))?))
    };
    before.keys().filter(is_for_checking).filter_map(first_loss).collect()
}

/// What the script `name` says in place of `old`, if that proves less. `runs` is `None` when the script is gone.
fn loss(name: &str, old: &ScriptStep, runs: Option<&[ScriptStep]>, newcomers: &[&ScriptStep]) -> Option<String> {
    let present = || runs.into_iter().flatten();
    if present().any(|run| run == old) {
        return None;
    }
    let mut heirs: Vec<&ScriptStep> = present().filter(|run| run.program == old.program).collect();
    if heirs.is_empty() {
        heirs.extend(newcomers.iter().filter(|run| run.may_replace(old)));
    }
    let Some(first) = heirs.first() else {
        let is_main = name.is_empty() || name == STANDING || Words("test lint check typecheck").has(name);
        let is_harmless = name == STANDING && old.floor.is_none() || old.is_masked || runs.is_none() && !is_main;
        return (!is_harmless).then(|| format!("no longer runs {}", old.program));
    };
    let text = first.text.clone();
    heirs.retain(|run| run.is_as_strict_as(old));
    (heirs.is_empty() || !reaches(&heirs, old)).then_some(text)
}

/// Default options apply to every run, so having none is the same as having empty ones.
pub fn assume_defaults(before: &mut Scripts, after: &Scripts) {
    if let Some(run) = after.get(STANDING).and_then(|runs| runs.first()) {
        before.entry(STANDING.to_owned()).or_insert_with(|| vec![run.plain()]);
    }
}
