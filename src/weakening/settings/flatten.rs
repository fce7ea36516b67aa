//! Settings files of every format as one flat list of keys and values.

use quick_xml::events::Event as Xml;
use yaml_rust2::parser::{Event as Yaml, Parser};

use crate::syntax::role::Language;
use crate::syntax::token::{Class, Token, Tokens};
use crate::tools::{ARGUMENTS, TaskFile, tool};
use crate::words::{Words, file_name};

/// Keys nested deeper keep only their outer names, which keeps the work linear.
const MAX_DEPTH: usize = 12;

/// One value. A list gives one setting for each item.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    /// From the outermost table inwards, in lower case.
    pub key: Vec<String>,
    pub value: String,
}

impl Setting {
    fn new<'a>(key: impl IntoIterator<Item = &'a str>, value: &str) -> Self {
        let key =
            key.into_iter().filter(|name| !name.is_empty()).take(MAX_DEPTH).map(|name| unquote(name).to_lowercase());
        Self { key: key.collect(), value: unquote(value).to_owned() }
    }

    pub fn name(&self) -> &str {
        self.key.last().map_or("", String::as_str)
    }

    pub fn is_under(&self, choices: &str) -> bool {
        self.key.iter().any(|name| Words(choices).has(name))
    }
}

fn unquote(text: &str) -> &str {
    let text = text.trim();
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

type Flatten = fn(&str) -> Option<Vec<Setting>>;

const READERS: &[(&str, Flatten)] = &[
    ("*.toml", toml),
    ("*.yml *.yaml", yaml),
    // NEON is YAML, but for its tabs and the marks that its paths may start with.
    ("*.neon *.neon.dist", |text| yaml(&text.replace('\t', "    ").replace(" *", " ./*").replace(" %", " ./%"))),
    ("*.ini *.cfg .flake8 *pylintrc .coveragerc", ini),
    ("*.xml *.xml.dist *.csproj *.props *.runsettings", xml),
    ("Makefile makefile GNUmakefile", |text| recipes(TaskFile::Make, text)),
    ("justfile Justfile .justfile", |text| recipes(TaskFile::Just, text)),
    ("*.sh", |text| Some(vec![Setting::new(["script"], text)])),
    ("*ignore", |text| Some(lines(text).map(|line| Setting::new(["ignore"], line)).collect())),
    ("conftest.py", conftest),
    ("*_helper.rb *_helper.exs", helper),
];

/// `None` when the text does not parse, so that a broken file is not taken for an empty one.
pub fn read(path: &str, text: &str) -> Option<Vec<Setting>> {
    let name = file_name(path);
    match READERS.iter().find(|(names, _)| Words(names).has(name)) {
        Some((_, read)) => read(text),
        None if are_options(name) => Some(vec![Setting::new([name], &text.replace('\n', " "))]),
        None => Some(braces(text)),
    }
}

/// Whether the setting or file `name` holds arguments for a tool, which are then one value.
fn are_options(name: &str) -> bool {
    tool::given_options_by(name).is_some()
}

pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(|line| line.split(" #").next().unwrap_or(line).trim_end());
    lines.filter(|line| !line.is_empty() && !line.trim_start().starts_with(['#', ';']))
}

fn toml(text: &str) -> Option<Vec<Setting>> {
    fn walk<'a>(key: &mut Vec<&'a str>, value: &'a toml::Value, found: &mut Vec<Setting>) {
        match value {
            toml::Value::Table(table) => table.iter().for_each(|(name, value)| {
                key.push(name);
                walk(key, value, found);
                key.pop();
            }),
            toml::Value::Array(items) if key.last().is_some_and(|name| are_options(name)) => {
                let quote = |word: &str| {
                    if word.contains(' ') && !word.starts_with('-') { format!("'{word}'") } else { word.to_owned() }
                };
                let words: Vec<String> = items.iter().filter_map(toml::Value::as_str).map(quote).collect();
                found.push(Setting::new(key.iter().copied(), &words.join(" ")));
            }
            toml::Value::Array(items) => items.iter().for_each(|item| walk(key, item, found)),
            toml::Value::String(text) => found.push(Setting::new(key.iter().copied(), text)),
            other => found.push(Setting::new(key.iter().copied(), &other.to_string())),
        }
    }
    let mut found = Vec::new();
    walk(&mut Vec::new(), &toml::Value::Table(text.parse().ok()?), &mut found);
    Some(found)
}

fn ini(text: &str) -> Option<Vec<Setting>> {
    let mut entries: Vec<(&str, &str, String)> = Vec::new();
    let mut section = "";
    for line in lines(text) {
        if let Some(name) = line.strip_prefix('[') {
            section = name.trim_end_matches(']');
        } else if let Some((_, _, value)) = entries.last_mut().filter(|_| line.starts_with([' ', '\t'])) {
            value.extend(["\n", line.trim()]);
        } else if let Some((name, value)) = line.split_once('=') {
            entries.push((section, name.trim(), value.trim().to_owned()));
        }
    }
    let settings = entries.iter().flat_map(|(section, name, value)| {
        let values = match *name {
            name if are_options(name) => vec![value.replace('\n', " ")],
            "commands" => value.replace("\\\n", " ").lines().map(str::to_owned).collect(),
            _ => value.split([',', ' ', '\n']).filter(|item| !item.is_empty()).map(str::to_owned).collect(),
        };
        values.into_iter().map(|value| Setting::new([*section, *name], &value))
    });
    Some(settings.collect())
}

/// A map in a list is keyed by `#` and its place. Aliases are not expanded, since a few can stand for billions.
fn yaml(text: &str) -> Option<Vec<Setting>> {
    // The maps and lists that are open, each with the key of the value that is being read.
    let mut open: Vec<(Yaml, Option<String>)> = Vec::new();
    let (mut parser, mut found) = (Parser::new_from_str(text), Vec::new());
    loop {
        let (event, mark) = parser.next_token().ok()?;
        match (event, open.last_mut()) {
            (Yaml::StreamEnd, _) => return Some(found),
            (start @ (Yaml::MappingStart(..) | Yaml::SequenceStart(..)), outer) => {
                if let Some((Yaml::SequenceStart(..), key)) = outer {
                    *key = Some(format!("#{}", mark.index()));
                }
                open.push((start, None));
                continue;
            }
            (Yaml::Scalar(name, ..), Some((Yaml::MappingStart(..), key @ None))) => {
                *key = Some(name);
                continue;
            }
            (Yaml::Scalar(value, ..), _) if !value.is_empty() => {
                found.push(Setting::new(open.iter().filter_map(|(_, key)| key.as_deref()), &value));
            }
            (Yaml::MappingEnd | Yaml::SequenceEnd, _) => _ = open.pop(),
            _ => {}
        }
        if let Some((_, key)) = open.last_mut() {
            *key = None;
        }
    }
}

fn xml(text: &str) -> Option<Vec<Setting>> {
    let (mut reader, mut open, mut found) = (quick_xml::Reader::from_str(text), Vec::<String>::new(), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().ok()? {
            Xml::Start(tag) => {
                open.push(tag.name().0.to_owned());
                let key = || open.iter().map(String::as_str);
                found.extend(tag.attributes().flatten().map(|it| Setting::new(key().chain([it.key.0]), &it.value)));
            }
            Xml::Text(text) => {
                // A Maven plugin is known by its artifact.
                if let [.., plugin, name] = open.as_mut_slice()
                    && (plugin == "plugin" && name == "artifactId")
                {
                    text.trim().clone_into(plugin);
                }
                let items = text.split(';').filter(|item| !item.trim().is_empty());
                found.extend(items.map(|item| Setting::new(open.iter().map(String::as_str), item)));
            }
            Xml::End(_) => _ = open.pop(),
            Xml::Eof => return Some(found),
            _ => {}
        }
    }
}

/// A Makefile or justfile as `scripts`, with prerequisites as calls.
fn recipes(file: TaskFile, text: &str) -> Option<Vec<Setting>> {
    const LARGEST: usize = 256 << 10;
    let recipes = (text.len() <= LARGEST).then(|| file.read(text, &[]))??;
    let settings = recipes.by_name.iter().flat_map(|(name, recipe)| {
        let calls = recipe.needs.iter().map(|need| format!("make {need}"));
        let lines = calls.chain(recipe.lines.iter().map(|line| line.replace(ARGUMENTS, "")));
        lines.map(move |line| Setting::new(["scripts", name], &line))
    });
    Some(settings.collect())
}

fn conftest(text: &str) -> Option<Vec<Setting>> {
    let tokens = Tokens::read(text, Language::Python);
    let (mut found, mut hook) = (Vec::new(), "");
    for token in tokens.all().iter() {
        if token.is_after("def") && token.indent == 0 {
            let is_automatic = token.back(12).to(token).contains("autouse = True");
            hook = if is_automatic { "pytest_runtest_setup" } else { token.text };
        }
        let hides = token.is("pytest_ignore_collect")
            || token.starts_any(&[
                "mark|pytest . skip|xfail",
                "items [ : ] =",
                "items . remove|clear|pop",
                "outcome|exitstatus =",
            ]) && !token.starts("outcome = yield");
        if hides && hook.starts_with("pytest_") {
            found.push(Setting::new(["ignore"], hook));
        } else if token.is("collect_ignore*") {
            found.extend(token.statement().texts_where(Token::is_text).map(|path| Setting::new(["ignore"], path)));
        }
    }
    Some(found)
}

/// What RSpec, SimpleCov and ExUnit are told before any test runs.
fn helper(text: &str) -> Option<Vec<Setting>> {
    const LONGEST: usize = 64;
    let tokens = Tokens::read(text, Language::Ruby);
    let settings = tokens.all().iter().flat_map(|token| {
        let (name, end) = match token.text {
            "exclude" if token.is_before(": [") => ("exclude", token.ahead(2).past()),
            "exclude" | "exclude_pattern" | "filter_run_excluding" => ("exclude", token.statement().end),
            "minimum_coverage" => ("minimum", token.statement().end),
            _ => ("", token),
        };
        let values = token.to(end).iter().take(LONGEST).skip(1).filter(|token| token.class != Class::Mark);
        values.map(move |value| Setting::new([name], value.text))
    });
    Some(settings.collect())
}

/// JSON, and the JavaScript and Gradle that settings are written in: each value belongs to the name before it.
fn braces(text: &str) -> Vec<Setting> {
    let tokens = Tokens::read(text, Language::JavaScript);
    let (mut found, mut open, mut name) = (Vec::new(), Vec::<&str>::new(), "");
    for token in tokens.all().iter() {
        let is_value = token.is_literal() && !token.is_before(":");
        match token.text {
            value if is_value => {
                found.push(Setting::new(open.iter().copied().chain([name]), &value.replace("\\\"", "\"")));
            }
            word if token.class != Class::Mark => name = word,
            "{" | "[" | "(" => open.push(std::mem::take(&mut name)),
            // In `tasks.withType(Test) {`, the name goes on to the block.
            ")" if token.is_before("{") => {
                name = open.pop().map_or("", |outer| {
                    if outer == "withType" || outer == "named" { token.back(1).text } else { outer }
                })
            }
            "}" | "]" | ")" => name = open.pop().map_or("", |_| ""),
            "," if !token.ahead(1).is_literal() || token.bracket().is("[|(") => name = "",
            _ => {}
        }
    }
    found
}
