//! What a task really runs, from package.json, composer.json, deno.json, a Makefile or a justfile.

use std::collections::HashMap;

use serde_json::Value;

use super::Project;
use super::tree::{self, ProjectTree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskFile {
    Package,
    Composer,
    Deno,
    Make,
    Just,
}

#[derive(Debug, Default, PartialEq)]
pub struct Recipe {
    /// The other tasks that it runs.
    pub needs: Vec<String>,
    /// Shell lines, each of which must succeed.
    pub lines: Vec<String>,
    /// It takes the words that follow its name as arguments.
    pub has_parameters: bool,
}

#[derive(Debug, Default)]
pub struct Recipes {
    /// Where the lines run.
    pub folder: String,
    pub first: Option<String>,
    pub by_name: HashMap<String, Recipe>,
}

/// Stands for the caller's arguments in a recipe's line.
pub const ARGUMENTS: &str = "\0";
const MAX_EXPANSIONS: usize = 64;

impl TaskFile {
    /// In the order in which their tasks are suggested.
    pub const ALL: [Self; 5] = [Self::Just, Self::Make, Self::Package, Self::Deno, Self::Composer];

    pub(super) fn files(self) -> &'static [&'static str] {
        match self {
            Self::Package => &["package.json"],
            Self::Composer => &["composer.json"],
            Self::Deno => &["deno.json"],
            Self::Make => &["GNUmakefile", "Makefile", "makefile"],
            Self::Just => &["justfile", "Justfile", ".justfile"],
        }
    }

    /// `settings` are the `NAME=value` words of the command line.
    pub fn open(self, tree: &ProjectTree, folder: &str, settings: &[(&str, &str)]) -> Option<Recipes> {
        let names = self.files();
        let mut folders = tree::ancestors(folder).take(if self == Self::Make { 1 } else { usize::MAX });
        let (folder, text) = folders
            .find_map(|folder| Some((folder, names.iter().find_map(|name| tree.text(&tree::join(folder, name)))?)))?;
        Some(Recipes { folder: folder.to_owned(), ..self.read(&text, settings)? })
    }

    pub fn read(self, text: &str, settings: &[(&str, &str)]) -> Option<Recipes> {
        match self {
            Self::Package | Self::Composer => scripts(text, "scripts"),
            Self::Deno => scripts(text, "tasks"),
            Self::Make | Self::Just => Some(self.rules(text, settings)),
        }
    }

    fn rules(self, text: &str, settings: &[(&str, &str)]) -> Recipes {
        let text = text.replace("\r\n", "\n").replace("\\\n", " ");
        let mut variables: HashMap<&str, &str> = text.lines().filter_map(assignment).collect();
        variables.extend(settings.iter().copied().chain([("MAKE", "make")]));
        let mut recipes = Recipes::default();
        let mut current: Vec<&str> = Vec::new();
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            let command = if line.starts_with('\t') || (self == Self::Just && line.starts_with(' ')) {
                line
            } else if let Some((head, rest)) = heading(line) {
                let (needs, inline) = rest.split_once(';').unwrap_or((rest, ""));
                current = head.split_whitespace().map(|name| name.trim_start_matches('@')).collect();
                let has_parameters = self == Self::Just && current.len() > 1;
                current.truncate(if has_parameters { 1 } else { usize::MAX });
                current.retain(|name| !name.starts_with(['.', '%']));
                for &name in &current {
                    recipes.first.get_or_insert_with(|| name.to_owned());
                    let recipe = recipes.by_name.entry(name.to_owned()).or_default();
                    recipe.needs.extend(self.expand(needs, &variables).split_whitespace().map(str::to_owned));
                    recipe.has_parameters = has_parameters;
                }
                inline
            } else {
                continue;
            };
            for &name in current.iter().filter(|_| !command.is_empty()) {
                let command = shell_line(&self.expand(command.trim(), &variables));
                let lines = &mut recipes.by_name.entry(name.to_owned()).or_default().lines;
                match lines.first_mut().filter(|first| first.starts_with("#!")) {
                    // The lines of a recipe with a shebang are one script.
                    Some(script) => script.extend(["\n", &command]),
                    None => lines.push(command),
                }
            }
        }
        recipes
    }

    fn expand(self, line: &str, variables: &HashMap<&str, &str>) -> String {
        let (open, close, unset) = if self == Self::Make { ("$(", ")", "") } else { ("{{", "}}", ARGUMENTS) };
        let mut line = if self == Self::Make { line.replace("$$", "\u{1}") } else { line.to_owned() };
        for _ in 0..MAX_EXPANSIONS {
            let Some((before, rest)) = line.rsplit_once(open) else { break };
            let Some((name, after)) = rest.split_once(close) else { break };
            let is_function = name.trim().contains(' ');
            let value = variables.get(name.trim()).copied().unwrap_or(if is_function { "$UNKNOWN" } else { unset });
            line = [before, if self == Self::Just { value.trim_matches(['"', '\'']) } else { value }, after].concat();
        }
        line.replace('\u{1}', "$")
    }
}

impl Project<'_> {
    /// The script `name` of the package.json in `folder` as one shell line, after the script that is run before it.
    pub fn package_script(&self, folder: &str, name: &str) -> Option<String> {
        let recipes = TaskFile::Package.open(&self.tree, folder, &[]).filter(|recipes| recipes.folder == folder)?;
        let recipes = recipes.by_name.get(&format!("pre{name}")).into_iter().chain([recipes.by_name.get(name)?]);
        let lines = recipes.flat_map(|recipe| &recipe.lines).map(|line| line.trim_end_matches(ARGUMENTS).trim_end());
        Some(Vec::from_iter(lines).join(" && "))
    }
}

fn scripts(text: &str, key: &str) -> Option<Recipes> {
    let manifest: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    let scripts = manifest.get(key)?.as_object()?;
    let recipe = |(name, script): (&String, &Value)| {
        let steps = script.as_array().map_or(std::slice::from_ref(script), Vec::as_slice);
        let mut recipe = Recipe::default();
        recipe
            .needs
            .extend([format!("pre{name}"), format!("post{name}")].into_iter().filter(|it| scripts.contains_key(it)));
        for step in steps.iter().filter_map(|step| step.get("command").unwrap_or(step).as_str()) {
            match step.strip_prefix('@') {
                Some(task) if scripts.contains_key(task) => recipe.needs.push(task.to_owned()),
                _ => recipe.lines.push(format!("{} {ARGUMENTS}", step.trim_start_matches('@'))),
            }
        }
        (name.clone(), recipe)
    };
    Some(Recipes { by_name: scripts.iter().map(recipe).collect(), ..Recipes::default() })
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim_start_matches("export ").split_once('=')?;
    let name = name.trim_end_matches([':', '?']).trim_end();
    let value = value.split(" #").next().unwrap_or(value);
    name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '-')).then_some((name, value.trim()))
}

/// The two sides of `test: build`.
fn heading(line: &str) -> Option<(&str, &str)> {
    let (head, rest) = line.split('#').next()?.split_once(':')?;
    (assignment(line).is_none() && !rest.starts_with('=') && !head.starts_with('['))
        .then_some((head, rest.trim_start_matches(':')))
}

/// A leading `@` only hides the line, and a leading `-` ignores its failure.
fn shell_line(line: &str) -> String {
    let command = line.trim_start_matches(['@', '-', '+']);
    if line.trim_start_matches('@').starts_with('-') { format!("{command}\ntrue") } else { command.to_owned() }
}
