//! Which change of which setting makes a checker look at less.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::flatten::Setting;
use super::{finding, is_clutter, is_narrower};
use crate::syntax::role;
use crate::tools::Kind;
use crate::tools::settings::{self, KeySense};
use crate::weakening::{How, Weakening, without};
use crate::words::{Words, file_name};

/// From most to least lenient.
const LEVELS: &[&str] =
    &["off 0 allow none false", "warn warning 1 basic standard information", "error 2 deny forbid strict true"];

fn sense(setting: &Setting) -> Option<KeySense> {
    let parent = setting.key.iter().rev().nth(1).map_or("", String::as_str);
    let is_switch = Words("true false").has(&setting.value.to_lowercase());
    if setting.is_under("*per-file-ignores ignoreerrors") && !Words("count path identifier").has(setting.name())
        || parent == "exclude" && !is_switch
    {
        return Some(KeySense::Excludes);
    }
    let is_rule = Words("rules rust clippy").has(parent)
        || setting.is_under("lints") && setting.name() == "level"
        || Words("report* typecheckingmode").has(setting.name());
    if is_rule && level(&setting.value).is_some() {
        return Some(KeySense::Level);
    }
    if setting.name() == "filterwarnings" {
        return (setting.value == "error").then_some(KeySense::Demands);
    }
    settings::senses(setting.name())
        .find(|sense| is_switch == matches!(sense, KeySense::Lenient | KeySense::Strict | KeySense::Enabled))
}

fn level(value: &str) -> Option<usize> {
    LEVELS.iter().position(|names| Words(names).has(value))
}

/// The strongest kind of check whose settings hold this one.
fn owner(path: &str, setting: &Setting) -> Option<Kind> {
    let file = file_name(path).to_lowercase();
    setting.key.iter().rev().skip(1).chain([&file]).filter_map(|section| settings::owner_of(section)).min()
}

fn is_of_checker(path: &str, setting: &Setting) -> bool {
    !file_name(path).starts_with("tsconfig.build")
        && (settings::is_unmistakable(setting.name()) || owner(path, setting).is_some())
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

pub fn losses(path: &str, before: &[Setting], after: &[Setting], everywhere: &Everywhere) -> Vec<Weakening> {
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
        let is_runner = owner(path, setting) == Some(Kind::Test) && !setting.is_under("coverage*");
        let how =
            if matches!(sense, KeySense::Excludes) && !is_runner { How::GrownBaseline } else { How::NarrowedRunner };
        let value = loss(sense, setting, was, is, everywhere)
            .filter(|_| is_runner || !matches!(sense, KeySense::Includes) || !was.is_empty());
        let is_sure = is_runner || setting.name().contains("skip");
        found.extend(value.map(|value| (is_sure, finding(how, path, setting.name(), &value))));
    }
    // A linter that is being set up starts with exceptions. One that gets nothing else is being silenced.
    let is_set_up = old.is_empty() && found.len() < keys.len();
    found.into_iter().filter(|(is_sure, _)| *is_sure || !is_set_up).map(|(_, weakening)| weakening).collect()
}

fn loss(
    sense: KeySense,
    setting: &Setting,
    was: &[&Setting],
    is: &[&Setting],
    everywhere: &Everywhere,
) -> Option<String> {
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
        KeySense::Excludes if new.len() > old.len() => gained.iter().find(|value| !is_clutter(value)).copied(),
        KeySense::Excludes => None,
        KeySense::Includes if old.is_empty() => {
            gained.first().copied().filter(|_| new.iter().all(|value| is_partial(value)))
        }
        KeySense::Includes if new.is_empty() => {
            let is_selected =
                |rule| ["select", "extend-select"].iter().any(|&key| everywhere.after.contains(&(key, rule)));
            (name.ends_with("select") && !old.iter().copied().all(is_selected)).then_some("removed")
        }
        KeySense::Includes => is_narrower(&old, &new).then(|| gained.first().copied().unwrap_or("fewer entries")),
        KeySense::Demands => (!everywhere.after.contains(&(name, "error"))).then_some("error removed"),
        KeySense::Minimum if is_dropped => number(old.first()?).map(|_| "removed"),
        KeySense::Minimum => old
            .iter()
            .zip(&new)
            .find(|(old, new)| number(new).zip(number(old)).is_some_and(|(new, old)| new < old))
            .map(|(_, new)| *new),
        KeySense::Lenient => turned("true"),
        KeySense::Strict if is_dropped => (old.iter().any(|value| value.eq_ignore_ascii_case("true"))
            && (name == "strict" || !everywhere.after.contains(&("strict", "true"))))
        .then_some("removed"),
        KeySense::Strict | KeySense::Enabled => turned("false").filter(|_| !setting.is_under("coverage")),
        KeySense::Level => gained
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
