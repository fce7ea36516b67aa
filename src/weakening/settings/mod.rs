//! Weakening in what runs the checks: scripts, settings and baselines.

mod baseline;
mod flatten;
mod rule;
mod script;
mod step;

use std::collections::HashSet;

use self::flatten::Setting;
use super::{Edit, How, Weakening};
use crate::syntax::role;
use crate::tools::settings::is_baseline;
pub use crate::tools::settings::steers_checks as concerns;
use crate::tools::{Kind, tool};
use crate::words::{Words, file_name};

const BUILD_FILES: Words = Words("Cargo.toml pom.xml build.gradle* *.csproj");

/// One file's settings, before and after.
struct FileSettings<'a> {
    edit: &'a Edit,
    before: Vec<Setting>,
    after: Vec<Setting>,
}

pub fn find(edits: &[&Edit]) -> Vec<Weakening> {
    let (baselines, others): (Vec<&Edit>, Vec<&Edit>) =
        edits.iter().filter(|edit| concerns(&edit.path)).partition(|edit| is_baseline(&edit.path));
    let files: Vec<FileSettings> = others.into_iter().filter_map(read).collect();
    let mut found: Vec<Weakening> = baselines.into_iter().filter_map(baseline::growth).collect();
    found.extend(weakened_scripts(&files));
    found.extend(weakened_settings(&files));
    found.extend(dropped_systems(&files));
    found
}

fn read(edit: &Edit) -> Option<FileSettings<'_>> {
    let read = |text: &Option<String>| flatten::read(&edit.path, text.as_deref().unwrap_or_default());
    Some(FileSettings { edit, before: read(&edit.before)?, after: read(&edit.after)? })
}

fn weakened_scripts(files: &[FileSettings]) -> Vec<Weakening> {
    let after: Vec<_> =
        files.iter().map(|file| script::read(&file.edit.path, file.edit.after.as_deref(), &file.after)).collect();
    let mut before: Vec<_> =
        files.iter().map(|file| script::read(&file.edit.path, file.edit.before.as_deref(), &file.before)).collect();
    let had_defaults = before.iter().any(|scripts| scripts.contains_key(script::STANDING));
    let mut found = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let has_successor = files.iter().any(|other| other.edit.before.is_none());
        if file.edit.after.is_none() && has_successor && !before[index].contains_key(script::STANDING) {
            continue;
        }
        if !had_defaults {
            script::assume_defaults(&mut before[index], &after[index]);
        }
        let others = after.iter().enumerate().filter(|&(other, _)| other != index);
        let elsewhere: Vec<_> = others
            .flat_map(|(_, scripts)| scripts.get("").into_iter().chain(scripts.get(script::STANDING)).flatten())
            .collect();
        for (name, text) in script::weakened(&before[index], &after[index], &elsewhere) {
            let how = if text.contains("--max-warnings") { How::GrownBaseline } else { How::NarrowedRunner };
            found.push(finding(how, &file.edit.path, &name, &text));
        }
    }
    found
}

/// The operating systems that CI tested on, and no longer does.
fn dropped_systems(files: &[FileSettings]) -> Vec<Weakening> {
    let uses = |settings: &[Setting], system: &str| {
        let names_it = |it: &&Setting| it.is_under("matrix runs-on") && it.value.starts_with(system);
        settings.iter().filter(names_it).any(|it| !it.is_under("exclude"))
    };
    let tests = |file: &&FileSettings| {
        let scripts = || script::read(&file.edit.path, file.edit.after.as_deref(), &file.after);
        uses(&file.before, "") && scripts().values().flatten().any(|run| run.kind == Some(Kind::Test))
    };
    let dropped = files.iter().filter(tests).flat_map(|file| {
        let is_dropped =
            move |system: &&str| uses(&file.before, system) && !files.iter().any(|it| uses(&it.after, system));
        let systems = ["windows", "macos"].into_iter().filter(is_dropped);
        systems.map(|system| finding(How::NarrowedRunner, &file.edit.path, "", &format!("no longer runs on {system}")))
    });
    dropped.collect()
}

fn weakened_settings(files: &[FileSettings]) -> Vec<Weakening> {
    fn pairs<'a>(settings: impl Iterator<Item = &'a Setting>) -> HashSet<(&'a str, &'a str)> {
        settings.map(|setting| (setting.name(), setting.value.as_str())).collect()
    }
    let after = pairs(files.iter().flat_map(|file| &file.after));
    let moved = files.iter().flat_map(|file| {
        let kept: HashSet<&Setting> = file.after.iter().collect();
        file.before.iter().filter(move |setting| !kept.contains(setting))
    });
    let retired = files.iter().filter(|file| file.edit.after.is_none()).flat_map(|file| &file.before);
    let added = files.iter().filter(|file| file.edit.before.is_none()).flat_map(|file| &file.after);
    let handed_over = added.filter(|setting| Words("testdir specpattern").has(setting.name()));
    let everywhere = rule::Everywhere {
        before: pairs(moved),
        after,
        explained: retired.chain(handed_over).map(|setting| rule::core(&setting.value)).collect(),
    };
    // A new package has no tests of the baseline to leave out.
    let is_new_package = |edit: &Edit| edit.before.is_none() && BUILD_FILES.has(file_name(&edit.path));
    let files = files.iter().filter(|file| file.edit.after.is_some() && !is_new_package(file.edit));
    files.flat_map(|file| rule::losses(&file.edit.path, &file.before, &file.after, &everywhere)).collect()
}

fn finding(how: How, path: &str, key: &str, value: &str) -> Weakening {
    const LONGEST: usize = 80;
    let value: String = value.chars().take(LONGEST).collect();
    let subject = if key.is_empty() { value.clone() } else { format!("{key}: {value}") };
    let is_telling = |word: &&str| {
        let is_runner = tool::called(word).is_some_and(|(_, kind)| kind == Kind::Test);
        word.len() > 2
            && !is_runner
            && !Words("tests run runs not true false off removed longer npm fewer entries").has(word)
    };
    let words = subject.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).map(|word| word.trim_matches('-'));
    Weakening { values: words.filter(is_telling).map(str::to_owned).collect(), ..Weakening::new(how, path, &subject) }
}

/// Whether a path or pattern takes in no code of the project's own.
fn is_clutter(place: &str) -> bool {
    let is_hidden =
        |part: &str| part.strip_prefix('.').is_some_and(|rest| !rest.is_empty() && !rest.starts_with(['.', '*']));
    place.split('/').any(|part| is_hidden(part) || role::is_generated(part) || Words("docs public worktrees").has(part))
}

/// The part of a path or pattern before its first wildcard.
fn root(place: &str) -> &str {
    let place = place.trim_start_matches("<rootDir>/").trim_start_matches("./");
    place.split(['*', '{']).next().unwrap_or(place).trim_end_matches(['.', '/'])
}

fn covers(wide: &str, narrow: &str) -> bool {
    wide == "ALL"
        || root(narrow).starts_with(root(wide))
            && (root(wide) != root(narrow)
                || !file_name(wide).contains(char::is_alphabetic)
                || !is_one_file(wide)
                || is_one_file(narrow))
}

fn is_one_file(place: &str) -> bool {
    !file_name(place).starts_with(['*', '?']) && file_name(place).contains('.')
}

/// Whether some place was dropped or cut down. One swapped for another has only moved.
fn is_narrower(before: &[&str], after: &[&str]) -> bool {
    const MOST: usize = 256;
    let lost = before.iter().take(MOST).filter(|old| !after.iter().any(|new| covers(new, old))).count();
    let unrelated = after.iter().take(MOST).filter(|new| !before.iter().any(|old| covers(old, new))).count();
    lost > unrelated
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::Does;
    use crate::tools::tool::Job;

    #[test]
    fn each_flag_that_runs_nothing_or_hides_a_failure_weakens_a_script() {
        let recipe = |line: &str| Some(format!("test:\n\t{line}\n"));
        for tool in tool::records("pytest").chain(tool::records("cargo")).chain(tool::records("jest")) {
            let stops = |does: &Does| matches!(does, Does::Idle | Does::HideFailure | Does::BuildOnly);
            let rows = tool.flags.iter().filter(|(does, _)| stops(does) && matches!(tool.job, Job::Check(Kind::Test)));
            for flag in rows.flat_map(|(_, flags)| Words(flags).iter()) {
                let (name, flag) = (tool.name(), flag.replace('*', ""));
                let edit =
                    Edit { path: "Makefile".into(), before: recipe(&name), after: recipe(&format!("{name} {flag}")) };
                assert_eq!(find(&[&edit]).len(), 1, "{name} {flag}");
            }
        }
    }

    #[test]
    fn yaml_that_is_deep_or_full_of_aliases_is_read_at_once() {
        let aliases: String = (1..60).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}]\n", n - 1)).collect();
        assert_eq!(flatten::read("ci.yml", &format!("k0: &k0 [x]\n{aliases}")).map(|found| found.len()), Some(1));
        assert_eq!(flatten::read("ci.yml", &("- ".repeat(100_000) + "x")).map(|found| found.len()), Some(1));
    }
}
