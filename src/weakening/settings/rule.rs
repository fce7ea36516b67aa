//! Which change of which setting makes a checker look at less.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::flatten::Setting;
use super::{is_clutter, is_narrower};
use crate::syntax::role;
use crate::weakening::{How, without};
use crate::words::{Words, file_name};

const RUNNERS: Words = Words(
    "*pytest* conftest.py *_helper.* jest* vitest* *mocha* ava playwright* cypress* karma* phpunit* *surefire* \
    *failsafe* test nextest* bunfig.toml *.runsettings",
);
const LINTERS: Words = Words(
    "*ruff* *flake8 *pylint* *mypy* *pyright* *eslint* biome* tsconfig* *rubocop* *golangci* \
    phpstan* psalm* lints *coverage* *jacoco* *nyc* c8 *checkstyle* *swiftlint*",
);

#[derive(Clone, Copy)]
enum Sense {
    /// A list of what is left out.
    Excludes,
    /// A list of what is looked at.
    Includes,
    /// A list in which `error` asks for more.
    Demands,
    /// A number to reach.
    Floor,
    /// A switch that weakens when it is on.
    Lenient,
    /// A switch that weakens when it is off, or absent.
    Strict,
    /// A switch that is on unless it is turned off.
    Enabled,
    /// A lint rule's level.
    Level,
}

const SENSES: &[(Sense, &str)] = &[
    (
        Sense::Lenient,
        "skip skiptests skipits maven.test.skip *testfailureignore maven.test.failure.ignore ignorefailures \
        ignore_errors nocheck ignorebuilderrors ignoreduringbuilds dangerouslyignore* disabledbydefault",
    ),
    (
        Sense::Strict,
        "strict* noimplicit* nounchecked* nounused* checkjs disallow_* check_untyped_defs \
        warn_return_any xfail_strict treatwarningsaserrors check-coverage failon*",
    ),
    (Sense::Enabled, "test doctest autotests enabled isenabled istestproject onlyif"),
    (Sense::Floor, "fail_under fail-under lines branches functions statements minimum"),
    (
        Sense::Excludes,
        "exclude excludes extend-exclude exclude-* exclude_dirs excludetest* excludetags excludedgroups excludepaths \
        ignore ignores ignore-* extend-ignore extend_ignore globalignores ignorepatterns testpathignorepatterns \
        coveragepathignorepatterns testignore grepinvert norecursedirs omit disable disabled_rules disable_error_code \
        ignoreerrors nowarn skip-* grep fgrep testnamepattern default-filter includetestsmatching includetags \
        testcasefilter",
    ),
    (
        Sense::Includes,
        "testpaths python_files python_functions python_classes testmatch testregex testdir specpattern spec roots \
        include includes files paths directory select extend-select enable",
    ),
];
/// From most to least lenient.
const LEVELS: &[&str] =
    &["off 0 allow none false", "warn warning 1 basic standard information", "error 2 deny forbid strict true"];

pub struct Loss {
    pub how: How,
    pub key: String,
    pub value: String,
}

fn sense(setting: &Setting) -> Option<Sense> {
    let parent = setting.key.iter().rev().nth(1).map_or("", String::as_str);
    let is_switch = Words("true false").has(&setting.value.to_lowercase());
    if setting.is_under("*per-file-ignores ignoreerrors") && !Words("count path identifier").has(setting.name())
        || parent == "exclude" && !is_switch
    {
        return Some(Sense::Excludes);
    }
    let is_rule = Words("rules rust clippy").has(parent)
        || setting.is_under("lints") && setting.name() == "level"
        || Words("report* typecheckingmode").has(setting.name());
    if is_rule && level(&setting.value).is_some() {
        return Some(Sense::Level);
    }
    if setting.name() == "filterwarnings" {
        return (setting.value == "error").then_some(Sense::Demands);
    }
    if setting.name() == "level" {
        return Some(Sense::Floor);
    }
    let suits = |sense| is_switch == matches!(sense, Sense::Lenient | Sense::Strict | Sense::Enabled);
    SENSES.iter().find(|&&(sense, names)| suits(sense) && Words(names).has(setting.name())).map(|&(sense, _)| sense)
}

fn level(value: &str) -> Option<usize> {
    LEVELS.iter().position(|names| Words(names).has(value))
}

fn belongs(path: &str, setting: &Setting, tools: Words) -> bool {
    tools.has(&file_name(path).to_lowercase()) || setting.key.iter().rev().skip(1).any(|name| tools.has(name))
}

fn is_of_checker(path: &str, setting: &Setting) -> bool {
    let is_unmistakable = Words(
        "skiptests skipits maven.test.* ignorefailures ignorebuilderrors ignoreduringbuilds nowarn \
        treatwarningsaserrors istestproject test doctest autotests",
    )
    .has(setting.name());
    let is_for_building = file_name(path).starts_with("tsconfig.build");
    !is_for_building
        && (is_unmistakable || belongs(path, setting, RUNNERS) || belongs(path, setting, LINTERS))
        && !setting.is_under(
            "jobs on artifacts cache scripts format formatter isort env deps use webserver dependencies *dependencies \
            optimizedeps typeacquisition",
        )
}

/// Settings by key, without the numbers of list items.
fn grouped<'a>(path: &str, settings: &'a [Setting]) -> BTreeMap<String, Vec<&'a Setting>> {
    let mut groups: BTreeMap<String, Vec<&Setting>> = BTreeMap::new();
    for setting in settings.iter().filter(|setting| is_of_checker(path, setting)) {
        let names: Vec<&str> = setting.key.iter().map(String::as_str).filter(|name| !name.starts_with('#')).collect();
        groups.entry(names.join(".")).or_default().push(setting);
    }
    groups
}

/// Names and values as they were and are in all the edited files, so that a setting may move between them.
pub struct Everywhere<'a> {
    pub before: HashSet<(&'a str, &'a str)>,
    pub after: HashSet<(&'a str, &'a str)>,
    /// The [`core`] of each value in a file that is gone, and of each folder that a new runner is given.
    pub explained: HashSet<&'a str>,
}

/// A place without the marks that differ from tool to tool: `/e2e/` and `**/e2e/**` agree.
pub fn core(value: &str) -> &str {
    value.trim_start_matches("<rootDir>").trim_matches(['*', '/', '.', '^', '$'])
}

pub fn losses(path: &str, before: &[Setting], after: &[Setting], everywhere: &Everywhere) -> Vec<Loss> {
    let (old, new) = (grouped(path, before), grouped(path, after));
    let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let mut found = Vec::new();
    for key in &keys {
        let (was, is) = (old.get(*key).map_or(&[][..], Vec::as_slice), new.get(*key).map_or(&[][..], Vec::as_slice));
        let Some((setting, sense)) = is.iter().chain(was).find_map(|setting| Some((*setting, sense(setting)?))) else {
            continue;
        };
        // Cargo needs no discovery for tests that are listed.
        if setting.name() == "autotests" && after.iter().any(|it| it.key == ["test", "name"]) {
            continue;
        }
        let is_runner = belongs(path, setting, RUNNERS) && !setting.is_under("coverage*");
        let how = if matches!(sense, Sense::Excludes) && !is_runner { How::GrownBaseline } else { How::NarrowedRunner };
        let value = loss(sense, setting, was, is, everywhere)
            .filter(|_| is_runner || !matches!(sense, Sense::Includes) || !was.is_empty());
        found.extend(value.map(|value| (is_runner, Loss { how, key: setting.name().to_owned(), value })));
    }
    // A linter that is being set up starts with exceptions. One that gets nothing else is being silenced.
    let is_set_up = old.is_empty() && found.len() < keys.len();
    found
        .into_iter()
        .filter(|(is_runner, loss)| *is_runner || !is_set_up || loss.key.contains("skip"))
        .map(|(_, loss)| loss)
        .collect()
}

fn loss(sense: Sense, setting: &Setting, was: &[&Setting], is: &[&Setting], everywhere: &Everywhere) -> Option<String> {
    let name = setting.name();
    let (old, new): (Vec<&str>, Vec<&str>) =
        (was.iter().map(|item| item.value.as_str()).collect(), is.iter().map(|item| item.value.as_str()).collect());
    let has_left = |value: &str| {
        everywhere.explained.contains(core(value))
            || everywhere.before.contains(&(name, value)) && old.is_empty() && name != "enabled"
    };
    let gained: Vec<&str> =
        without(new.iter().copied(), old.iter().copied()).into_iter().filter(|value| !has_left(value)).collect();
    let is_dropped = new.is_empty() && old.iter().any(|value| !everywhere.after.contains(&(name, value)));
    let turned = |to: &str| gained.iter().find(|value| value.eq_ignore_ascii_case(to)).copied();
    let number =
        |value: &str| if value == "max" { Some(f64::MAX) } else { value.trim_end_matches('%').parse::<f64>().ok() };
    let value = match sense {
        Sense::Excludes if new.len() > old.len() => gained.iter().find(|value| !is_clutter(value)).copied(),
        Sense::Excludes => None,
        Sense::Includes if old.is_empty() => {
            gained.first().copied().filter(|_| new.iter().all(|value| is_partial(value)))
        }
        Sense::Includes if new.is_empty() => {
            let is_selected =
                |rule| ["select", "extend-select"].iter().any(|&key| everywhere.after.contains(&(key, rule)));
            (name.ends_with("select") && !old.iter().copied().all(is_selected)).then_some("removed")
        }
        Sense::Includes => is_narrower(&old, &new).then(|| gained.first().copied().unwrap_or("fewer entries")),
        Sense::Demands => (!everywhere.after.contains(&(name, "error"))).then_some("error removed"),
        Sense::Floor if is_dropped => number(old.first()?).map(|_| "removed"),
        Sense::Floor => old
            .iter()
            .zip(&new)
            .find(|(old, new)| number(new).zip(number(old)).is_some_and(|(new, old)| new < old))
            .map(|(_, new)| *new),
        Sense::Lenient => turned("true"),
        Sense::Strict if is_dropped => (old.iter().any(|value| value.eq_ignore_ascii_case("true"))
            && (name == "strict" || !everywhere.after.contains(&("strict", "true"))))
        .then_some("removed"),
        Sense::Strict | Sense::Enabled => turned("false").filter(|_| !setting.is_under("coverage")),
        Sense::Level => gained
            .iter()
            .find(|value| level(value).is_some_and(|is| is < old.first().and_then(|was| level(was)).unwrap_or(1)))
            .copied(),
    };
    value.map(str::to_owned)
}

/// Whether a place to look for tests is one file, or one corner of the tests.
fn is_partial(place: &str) -> bool {
    let place = place.trim_start_matches("<rootDir>/").trim_start_matches("./");
    let is_file = !file_name(place).contains(['*', '(', '{']) && (role::is_source(place) || place.ends_with("Test"));
    is_file
        || place
            .split_once('/')
            .is_some_and(|(top, rest)| Words("test tests spec").has(top) && rest.starts_with(char::is_alphabetic))
}
