//! A skill: one kind of chore, as people write it in `loop/skills/NAME/SKILL.md`.

use crate::upkeep::order::key;

/// The skill that proposes labels even if its front matter does not say so.
const TRIAGE_ISSUES: &str = "triage-issues";
const COMMAND_HEADINGS: [&str; 4] = ["commands", "allowed-commands", "may-run", "commands-it-may-run"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skill {
    /// Its folder's name.
    pub name: String,
    /// The whole file, which is what the seats read.
    pub text: String,
    /// What its worker may run besides the project's checks.
    pub commands: Vec<String>,
    pub output: SkillOutput,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkillOutput {
    Diff,
    Labels,
}

/// The name of the skill at `path`, if that is a skill's file.
pub fn name_of(path: &str) -> Option<&str> {
    let [super::FOLDER, folder, name, file] = path.split('/').collect::<Vec<_>>()[..] else { return None };
    (folder.eq_ignore_ascii_case("skills") && file.eq_ignore_ascii_case("SKILL.md")).then_some(name)
}

impl Skill {
    /// Every part is optional, so any text is a skill.
    pub fn parse(name: &str, text: &str) -> Self {
        let fields = fields(text.trim());
        let values = |names: &[&str]| -> Vec<String> {
            let named = fields.iter().filter(|field| names.contains(&field.name.as_str()));
            named.flat_map(|field| field.values.iter().cloned()).collect()
        };
        let output = match values(&["output"]).first().map(|value| key(value)) {
            Some(value) if value == "labels" => SkillOutput::Labels,
            None if key(name) == TRIAGE_ISSUES => SkillOutput::Labels,
            _ => SkillOutput::Diff,
        };
        Self { name: name.to_owned(), text: text.trim().to_owned(), commands: values(&COMMAND_HEADINGS), output }
    }

    /// Whether a model meant this skill. Case and the choice of dash do not matter; a path is no name.
    pub fn answers_to(&self, name: &str) -> bool {
        name == self.name || !name.contains(['/', '\\', '.']) && key(name) == key(&self.name)
    }
}

/// A key of the front matter or a heading, with the list under it.
struct Field {
    name: String,
    values: Vec<String>,
}

fn fields(text: &str) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let (mut in_front_matter, mut in_fence) = (false, false);
    for (number, line) in text.lines().map(str::trim).enumerate() {
        let mut add = |value: &str| fields.last_mut().into_iter().for_each(|field| field.values.extend(bare(value)));
        if line == "---" {
            in_front_matter = number == 0;
        } else if line.starts_with("```") {
            in_fence = !in_fence;
        } else if in_fence {
            add(if line.starts_with('#') { "" } else { line });
        } else if let Some(item) = list_item(line) {
            add(item);
        } else if let Some(heading) = line.strip_prefix('#').filter(|_| !in_front_matter) {
            fields.push(Field { name: key(heading), values: Vec::new() });
        } else if let Some((name, value)) = line.split_once(':').filter(|_| in_front_matter && !line.starts_with('#')) {
            fields.push(Field { name: key(name), values: inline_list(value.trim()) });
        }
    }
    fields
}

fn list_item(line: &str) -> Option<&str> {
    let (marker, item) = line.split_once(char::is_whitespace)?;
    let is_number = marker.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok());
    (is_number || ["-", "*", "+"].contains(&marker)).then_some(item)
}

fn inline_list(value: &str) -> Vec<String> {
    match value.strip_prefix('[').and_then(|value| value.strip_suffix(']')) {
        Some(list) => list.split(',').filter_map(bare).collect(),
        None => bare(value).into_iter().collect(),
    }
}

/// A value without its quotes. What follows a code span is a remark.
fn bare(value: &str) -> Option<String> {
    let value = value.trim();
    let span = value.strip_prefix('`').and_then(|rest| rest.split('`').next());
    let quoted = || ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
    Some(span.or_else(quoted).unwrap_or(value).trim().to_owned()).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_read_however_they_are_listed() {
        let spellings = [
            "---\ncommands: [ruff check, \"uv lock\"]\n---\n## Steps\n- Tidy",
            "\n--- \nCommands :\n  - ruff check\n  - 'uv lock'\nwhen: never\n---",
            "## Steps\n1. Tidy.\n###  COMMANDS:\nThese only.\n* `ruff check` to lint\n2.\tuv lock\n# Never\n- rm",
            "## Commands\n```sh\n# lint\nruff check\n\nuv lock\n```\n",
        ];
        for text in spellings {
            assert_eq!(Skill::parse("tidy", text).commands, ["ruff check", "uv lock"], "{text}");
        }
    }

    #[test]
    fn a_skill_needs_no_particular_part() {
        for text in ["", "---\nname: tidy", "## Steps\n1. Run `make`.\n\n## Never\n- commands: rm"] {
            let skill = Skill::parse("tidy", text);
            assert_eq!((skill.commands.len(), skill.output), (0, SkillOutput::Diff), "{text}");
        }
    }

    #[test]
    fn a_labelling_skill_is_known_by_its_output_or_its_name() {
        assert_eq!(Skill::parse("sort", "---\nOutput: Labels\n---").output, SkillOutput::Labels);
        assert_eq!(Skill::parse("triage-issues", "").output, SkillOutput::Labels);
        assert_eq!(Skill::parse("triage-issues", "---\noutput: diff\n---").output, SkillOutput::Diff);
    }

    #[test]
    fn a_path_names_no_skill() {
        let skill = Skill::parse("fix-lint", "");
        assert!(skill.answers_to("Fix_Lint") && !skill.answers_to("../fix-lint") && !skill.answers_to("fix"));
    }
}
