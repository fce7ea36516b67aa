//! A goal as people write it in `loop/goals/NAME.md`: bare `key: value` lines, which are not YAML.

use std::path::Path;
use std::time::Duration;

use super::predicate::Predicate;
use crate::error::Result;
use crate::journal::digest;
use crate::text;
use crate::upkeep::order::key;
use crate::upkeep::rulebook;
use crate::work::worktree::Store;

pub const FOLDER: &str = "loop/goals";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    pub name: String,
    /// Or what is wrong with the file.
    pub predicate: Result<Predicate, String>,
    pub retired: bool,
    pub on_violation: Option<String>,
}

/// The goals that `commit` holds, in the order of their names.
pub fn committed(store: &Store, commit: &str) -> Result<Vec<Goal>> {
    let files = store.list(commit, "")?;
    let exists = |path: &str| files.iter().any(|file| Path::new(file).starts_with(path));
    let read = |(path, name): (&String, &str)| {
        let Some(bytes) = store.read(commit, path)? else {
            let flaw = format!("{path} cannot be read: its name is not UTF-8, or it links to no committed file");
            return Ok(Goal { name: name.to_owned(), predicate: Err(flaw), retired: false, on_violation: None });
        };
        // An odd byte in a remark is no reason to stop watching.
        Ok(Goal::parse(name, &text::lossy(&bytes), exists))
    };
    let own = store.list_through_links(commit, rulebook::FOLDER)?;
    own.iter().filter_map(|path| Some((path, name_of(path)?))).map(read).collect()
}

/// The name of the goal at `path`, if that is a goal's file.
pub fn name_of(path: &str) -> Option<&str> {
    let (_, file) = path.rsplit_once('/').filter(|(folder, _)| folder.eq_ignore_ascii_case(FOLDER))?;
    let (name, extension) = file.rsplit_once('.')?;
    let is_other = name.is_empty() || name.starts_with('.') || name.eq_ignore_ascii_case("readme");
    (extension.eq_ignore_ascii_case("md") && !is_other).then_some(name)
}

pub fn path_of(name: &str) -> String {
    format!("{FOLDER}/{name}.md")
}

impl Goal {
    /// `exists` says whether the repository has a path.
    pub fn parse(name: &str, text: &str, exists: impl Fn(&str) -> bool) -> Self {
        let field = |wanted: &str| {
            let lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', '<', '>']));
            let mut pairs =
                lines.filter_map(|line| line.split_once(':')).map(|(name, value)| (name, plain(name, value)));
            pairs.find(|(name, value)| key(name) == wanted && !value.is_empty()).map(|(_, value)| value)
        };
        let predicate = || {
            let line = field("predicate").filter(|line| !line.trim_matches(['|', '>', '-']).is_empty());
            let line = line.ok_or("has no `predicate:` line with the command on it")?;
            let limit = field("timeout").map(|it| seconds(it).ok_or("has a `timeout:` that is no number of seconds"));
            let folder = field("dir").unwrap_or_else(|| likely_folder(line, &exists)).replace('\\', "/");
            // A missing folder is made, and `! grep` would then hold there for ever.
            if !exists(&folder) && exists(&folder.to_lowercase()) {
                return Err("has a `dir:` in another letter case than the folder's");
            }
            Ok(Predicate { line: line.to_owned(), folder, limit: limit.transpose()? })
        };
        Self {
            name: name.to_owned(),
            predicate: predicate().map_err(|flaw: &str| format!("{} {flaw}", path_of(name))),
            retired: field("status").is_some_and(|status| key(status).starts_with("retired")),
            on_violation: field("on-violation").map(str::to_owned),
        }
    }

    pub fn digest(&self) -> Option<String> {
        let Predicate { line, folder, .. } = self.predicate.as_ref().ok()?;
        Some(digest(format!("{folder}\0{line}").as_bytes()))
    }
}

/// A value without the Markdown that an editor puts around it and its key, which a shell would expand and run.
fn plain<'a>(name: &str, value: &'a str) -> &'a str {
    let unclosed =
        ["**", "__", "*", "`"].into_iter().find(|mark| name.trim_start_matches("* ").matches(mark).count() == 1);
    let value = unclosed.and_then(|mark| value.strip_prefix(mark)).unwrap_or(value).trim();
    let span = value.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    span.filter(|code| !code.contains('`')).unwrap_or(value).trim()
}

fn seconds(text: &str) -> Option<Duration> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let seconds: u32 = number.parse().ok()?;
    let is_seconds = ["", "s", "sec", "secs", "second", "seconds"].contains(&unit.trim().to_lowercase().as_str());
    (seconds > 0 && is_seconds).then(|| Duration::from_secs(seconds.into()))
}

/// Some older scripts ran predicates in `loop/`. Such a line gives itself away by a path that works only from there.
fn likely_folder(line: &str, exists: impl Fn(&str) -> bool) -> &'static str {
    let mut previous = "";
    for word in line.split(|c: char| c.is_whitespace() || ";&|()<>=`".contains(c)).filter(|word| !word.is_empty()) {
        let path = word.trim_matches(['"', '\'']).trim_start_matches("./");
        let is_cd = matches!(previous, "cd" | "pushd");
        let is_from_loop = match path.strip_prefix("..") {
            // In quotes it may be a pattern to search for.
            Some("" | "/") => is_cd || word.starts_with('.'),
            Some(rest) => rest.strip_prefix('/').is_some_and(|rest| word.starts_with('.') || exists(rest)),
            None => {
                let is_path = (is_cd || word.contains(['/', '.'])) && path.starts_with(char::is_alphanumeric);
                is_path && !exists(path) && exists(&format!("{}/{path}", rulebook::FOLDER))
            }
        };
        if is_from_loop {
            return rulebook::FOLDER;
        }
        if is_cd {
            break;
        }
        previous = word;
    }
    "."
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Goal {
        let files =
            ["calc.py", "src/a.py", "Makefile", "loop/Makefile", "loop/guardrails/verify.sh", "loop/goals/a.md"];
        Goal::parse("a", text, |path| files.iter().any(|file| Path::new(file).starts_with(path)))
    }

    #[test]
    fn keys_are_read_however_they_are_typed() {
        let texts = ["predicate: echo a: b", "  Predicate :\techo a: b  ", "# predicate: old\n- PREDICATE:echo a: b"];
        let marked_up = ["**Predicate:** echo a: b", "* **predicate**: `echo a: b`", "`predicate:` `echo a: b`"];
        for text in texts.into_iter().chain(marked_up) {
            assert_eq!(parse(text).predicate.unwrap().line, "echo a: b");
        }
        assert!(parse("Status:  RETIRED (by hand)").retired);
        assert!(!parse("status: VIOLATED\nretire-when: retired upstream").retired);
    }

    #[test]
    fn a_flaw_names_its_file() {
        for text in ["predicate:\nborn: 2026", "predicate: |\n  make", "predicate: >-\n  make"] {
            assert!(parse(text).predicate.unwrap_err().starts_with("loop/goals/a.md has no `predicate:` line"));
        }
        assert!(parse("predicate: true\ndir: Src").predicate.unwrap_err().contains("letter case"));
        assert!(parse("predicate: true\ntimeout: 2 minutes").predicate.unwrap_err().contains("`timeout:`"));
        assert!(parse("predicate: true\ntimeout: soon").predicate.unwrap_err().contains("`timeout:`"));
    }

    #[test]
    fn a_predicate_runs_where_its_paths_make_sense() {
        let folder = |line: &str| parse(&format!("predicate: {line}")).predicate.unwrap().folder;
        let from_loop =
            ["cd .. && make", "! test -e ../gone", "cat \"../calc.py\"", "./guardrails/verify.sh", "make -C .."];
        for line in from_loop {
            assert_eq!(folder(line), "loop", "{line}");
        }
        let from_top = [
            "cd \"$REPO\" && make",
            "cd src && cat ../calc.py",
            "! grep -r '../lib' src",
            "go test ./...",
            "git diff a..b .",
            "make -f ./Makefile goals",
            "cat ../calc.py\ndir: .",
        ];
        for line in from_top {
            assert_eq!(folder(line), ".", "{line}");
        }
    }

    #[test]
    fn only_markdown_files_at_the_top_of_the_folder_are_goals() {
        assert_eq!(name_of("loop/Goals/v1.2 works.MD"), Some("v1.2 works"));
        for path in ["loop/goals/ReadMe.md", "loop/goals/.gitkeep", "loop/goals/old/a.md", "loop/goals.md"] {
            assert_eq!(name_of(path), None);
        }
    }
}
