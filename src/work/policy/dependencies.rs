//! The names of a manifest's dependencies. Versions are left out, so that a bump is nothing new.

use std::collections::BTreeSet;

use ManifestReader::{Json, Pattern, Toml, Within};
use regex::Regex;
use serde_json::Value;

use crate::words::Words;
use crate::work::worktree::FileDiff;

type Names = BTreeSet<String>;

/// How to find the names in one kind of manifest.
enum ManifestReader {
    Json,
    Toml,
    /// Each match is one dependency, named by the pattern's groups.
    Pattern(&'static str),
    /// A pattern for the parts of the file that list dependencies, and one for a name in them.
    Within(&'static str, &'static str),
}

const REQUIREMENT: &str = r"(?m)^[ \t]*(?:(?:-e[ \t]+)?([a-z+]+://[^\s#]+?)(?:@[\w.-]+)?(?:[\s#]|$)|(-i|--(?:extra-)?index-url|-f|--find-links)[ =]+(\S+)|(\w[\w.-]*)(?:[ \t]*@[ \t]*(\S+?)(?:@[\w.-]+)?(?:\s|$))?)";
const GRADLE: &str = r#"["']([\w.-]+):([\w.-]+)(?::[^"'\n]*)?["']|\bgroup\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)|\b(libs\.[\w.]+)|\bid[ (]+["']([\w.-]+)"#;

/// By the end of the path, in lower case.
const MANIFESTS: &[(&str, ManifestReader)] = &[
    ("*/package.json */composer.json */deno.json */vcpkg.json", Json),
    ("*/cargo.toml */pyproject.toml */pipfile */pixi.toml */project.toml *.versions.toml", Toml),
    ("*requirements*.txt *requirements*.in", Pattern(REQUIREMENT)),
    (
        "*/setup.py",
        Within(
            r#"(?is)\w*require\w*["']?\s*[=:]\s*[\[{(].*?[\]})]\s*,?\s*(?:\n\s*(?:\w+\s*=|\)|\n)|\)|\z)"#,
            r#"["']([A-Za-z][\w.-]*)[^"'\n]*["']\s*[^:\s]"#,
        ),
    ),
    (
        "*/setup.cfg",
        Within(
            r"(?m)^\w+_requires?\s*=.*(?:\n[ \t].*)*|^\[options\.extras_require\](?:\n(?:[^\[\n].*)?)*",
            r"(?m)(?:^[ \t]+|^[\w-]+[ \t]*=[ \t]*)([A-Za-z][\w.-]*)",
        ),
    ),
    ("*/environment.yml */environment.yaml", Pattern(r"(?m)^\s*-\s+([\w.:-]+)")),
    ("*/go.mod", Pattern(r"(?m)(?:^|require|=>)[ \t]*([\w.~/-]+?)(?:[/.]v\d+)?[ \t]+v\d\S*[ \t\r]*$")),
    (
        "*/gemfile */gems.rb *.gemspec */podfile",
        Pattern(r#"(?m)^\s*(?:gem|pod|\w+\.add_\w*dependency)[ (]+["']([^"']+)"#),
    ),
    ("*/pom.xml", Within(r"(?s)<(?:dependency|plugin)>.*?</artifactId>", r"<artifactId>\s*([^<\s]+)")),
    ("*.gradle *.gradle.kts", Pattern(GRADLE)),
    ("*.sbt", Pattern(r#""([\w.-]+)"\s*%+\s*"([\w.-]+)"\s*%"#)),
    (
        "*.csproj *.fsproj *.vbproj *.props */packages.config",
        Pattern(r#"(?i)<(?:PackageReference|PackageVersion|package)\s[^>]*?\b(?:Include|id)\s*=\s*["']([^"']+)"#),
    ),
    ("*/package.swift", Pattern(r#"\.package\s*\([^)]*?(?:url|id):\s*"([^"]+)"#)),
    ("*/pubspec.yaml", Within(r"(?m)^\w*dependenc\w+:.*(?:\n(?:[ #].*)?)*", r"(?m)^  (\w+):")),
    ("*/mix.exs", Pattern(r#"\{\s*:(\w+)\s*,\s*(?:"[~>=<\d]|git:|github:|path:)"#)),
    ("*/conanfile.txt", Pattern(r"(?m)^([\w.+-]+)/")),
    ("*/.pre-commit-config.yaml", Pattern(r#"\brepo:\s*["']?(\w+[:@][^\s"']+)"#)),
    ("*/.gitmodules", Pattern(r"(?m)^\s*url\s*=\s*(\S+)")),
];

/// Keys whose table or list holds dependencies.
const LISTS: Words = Words("*dependencies require require-dev requires packages dev-packages deps libraries imports");
/// Keys whose table holds several such lists.
const GROUPS: Words = Words("optional-dependencies dependency-groups patch");
/// Keys that take a dependency from somewhere else, or make it another package.
const ORIGINS: [&str; 7] = ["package", "git", "url", "registry", "module", "group", "name"];

/// The dependencies that `change` adds. `None` when it breaks a manifest so that they cannot be told.
pub fn added(change: &FileDiff) -> Option<Vec<String>> {
    let Some(reader) = reader_for(&change.path) else { return Some(Vec::new()) };
    let was_manifest = change.paths().all(|path| reader_for(path).is_some());
    let before = reader.names(change.before.text()).filter(|_| was_manifest).unwrap_or_default();
    Some(reader.names(change.after.text())?.difference(&before).cloned().collect())
}

fn reader_for(path: &str) -> Option<&'static ManifestReader> {
    let path = format!("/{}", path.to_ascii_lowercase());
    MANIFESTS.iter().find(|(paths, _)| Words(paths).has(&path)).map(|(_, reader)| reader)
}

impl ManifestReader {
    fn names(&self, text: &str) -> Option<Names> {
        let text = text.trim_start_matches('\u{FEFF}').replace('\r', "");
        let mut names = Names::new();
        match self {
            _ if text.trim().is_empty() => {}
            Self::Json => collect(&serde_json::from_str(&text).ok()?, &mut names),
            Self::Toml => collect(&toml::from_str(&text).ok()?, &mut names),
            Self::Pattern(name) => names.extend(matches(&Regex::new(name).ok()?, &text)),
            Self::Within(part, name) => {
                let (part, name) = (Regex::new(part).ok()?, Regex::new(name).ok()?);
                names.extend(part.find_iter(&text).flat_map(|part| matches(&name, part.as_str())));
            }
        }
        Some(names)
    }
}

fn matches<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = String> {
    pattern.captures_iter(text).map(|groups| {
        let parts: Vec<&str> = groups.iter().skip(1).flatten().map(|group| group.as_str()).collect();
        normal(&parts.join(":"))
    })
}

/// Registries mostly take `Foo_Bar` for `foo-bar`.
fn normal(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}

fn collect(value: &Value, names: &mut Names) {
    for (key, value) in value.as_object().into_iter().flatten() {
        let key = key.to_ascii_lowercase();
        let is_grouped = |groups: &serde_json::Map<_, _>| GROUPS.has(&key) || groups.values().all(Value::is_array);
        match value {
            // These hold `packages` and `imports` that are the project's own.
            _ if Words("setuptools build scripts exports features workspaces metadata").has(&key) => {}
            Value::Array(_) if key == "packages" => {}
            Value::Object(groups) if (LISTS.has(&key) || GROUPS.has(&key)) && is_grouped(groups) => {
                groups.values().for_each(|list| collect_list(list, names));
            }
            _ if LISTS.has(&key) => collect_list(value, names),
            _ => collect(value, names),
        }
    }
}

fn collect_list(list: &Value, names: &mut Names) {
    for item in list.as_array().into_iter().flatten().filter_map(|item| item.as_str().or(item["name"].as_str())) {
        let name = item.trim().split(|c: char| !c.is_alphanumeric() && !"._-".contains(c)).next().unwrap_or_default();
        names.insert(with_origin(name, item.split_once('@').and_then(|(_, origin)| origin_in(origin.trim()))));
    }
    for (name, spec) in list.as_object().into_iter().flatten().filter(|(name, _)| !name.starts_with('#')) {
        let origin = spec.as_str().and_then(origin_in).or(ORIGINS.iter().find_map(|&key| spec[key].as_str()));
        names.insert(with_origin(name, origin));
    }
}

/// What stands in place of a plain version, such as `npm:other@1` or `github:owner/name#tag`, without its own version.
fn origin_in(spec: &str) -> Option<&str> {
    let is_origin = spec.contains([':', '/']) && !Words("workspace:* catalog:*").has(spec);
    let spec = spec.split('#').next()?;
    let is_version = |(_, end): &(&str, &str)| !end.contains('/') && end.contains(|c: char| c.is_ascii_digit());
    is_origin.then(|| spec.rsplit_once(['@', ':']).filter(is_version).map_or(spec, |(origin, _)| origin))
}

fn with_origin(name: &str, origin: Option<&str>) -> String {
    origin.map_or_else(|| normal(name), |origin| format!("{} ({origin})", normal(name)))
}
