//! `hookbin init`: the files that a team commits, so that every clone has the same checks and offers the plugin.

use std::fs;
use std::path::Path;
use std::str::FromStr;

use serde::Serialize;
use serde_json::{Value, json};

use super::claude::Claude;
use super::{ID, NAME, json_text};
use crate::config::{self, PROJECT_FILE};
use crate::error::{At, Error, Result};
use crate::git::Repository;
use crate::redact::redact;
use crate::tools::{Named, Project};
use crate::work::files;
use crate::{folders, journal, process, text};

const CLAUDE_SETTINGS: &str = ".claude/settings.json";
const MARKETPLACE: [&str; 3] = ["extraKnownMarketplaces", NAME, "source"];
const ENABLED: [&str; 2] = ["enabledPlugins", ID];

/// Where a clone gets the plugin, as Claude Code's settings say it.
#[derive(Clone, Debug)]
pub struct PluginSource(Value);

impl FromStr for PluginSource {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        if redact(written) != written {
            return Err("it holds a password or a token, and the file is committed");
        }
        let (place, tag) = written.split_once('#').map_or((written, None), |(place, tag)| (place, Some(tag)));
        let repo = place.trim_start_matches("https://github.com/").trim_end_matches('/').trim_end_matches(".git");
        let is_name = |name: &str| {
            name.contains(|c| c != '.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let is_address = ["https://", "http://", "ssh://", "git@"].iter().any(|start| place.starts_with(start));
        let mut source = match repo.split_once('/') {
            Some((owner, name)) if is_name(owner) && is_name(name) => json!({ "source": "github", "repo": repo }),
            _ if is_address && !place.contains(char::is_whitespace) => json!({ "source": "git", "url": place }),
            _ => return Err("it is neither OWNER/REPO nor the address of a git repository"),
        };
        if let Some(tag) = tag.filter(|tag| !tag.is_empty()) {
            source["ref"] = tag.into();
        }
        Ok(Self(source))
    }
}

impl PluginSource {
    /// Where this user has the plugin from, unless that is a folder.
    fn in_use(folder: &Path) -> Option<Self> {
        Claude::find(folder)?.marketplace().ok()??.parse().ok()
    }

    /// Whether `present` says all that this does.
    fn is_met_by(&self, present: &Value) -> bool {
        self.0.as_object().into_iter().flatten().all(|(key, value)| present[key] == *value)
    }
}

#[derive(Debug, Default, Serialize)]
pub struct TeamFiles {
    /// The checks that are named, or else those that were detected.
    pub checks: Vec<String>,
    pub written: Vec<&'static str>,
    /// Files that were there already, and are as they were.
    pub kept: Vec<&'static str>,
    pub warnings: Vec<String>,
}

/// Nothing is written unless both files can be read.
pub fn init(source: Option<PluginSource>) -> Result<TeamFiles> {
    let here = process::real_path(&folders::current()?);
    let repository = Repository::around(&here);
    let top = repository.as_ref().map_or(&here, |repository| &repository.top);
    let (ours, claudes) = (top.join(PROJECT_FILE), process::real_path(&top.join(CLAUDE_SETTINGS)));
    let settings = config::load(top).strict()?;
    // A new file must not take up the checks of this user's own settings.
    let named = if ours.exists() { Named::in_settings(&settings, top) } else { Named::default() };
    let mut report = TeamFiles { checks: Project::new(top, named).checks(), ..TeamFiles::default() };
    if report.checks.is_empty() {
        report.warnings.push(format!("no check was found, so name yours under [verify] in {PROJECT_FILE}"));
    }
    let edited = with_plugin(&claudes, source, top, &mut report.warnings)?;

    let is_new = files::create(&ours, &settings_file(&report.checks))?;
    edited.iter().try_for_each(|text| rewrite(&claudes, text))?;
    for (path, is_written) in [(PROJECT_FILE, is_new), (CLAUDE_SETTINGS, edited.is_some())] {
        if is_written { &mut report.written } else { &mut report.kept }.push(path);
        if repository.as_ref().is_some_and(|it| it.git().holds(&["check-ignore", "-q", path]).unwrap_or(false)) {
            report.warnings.push(format!("git ignores {path}, so add it with `git add --force`"));
        }
    }
    Ok(report)
}

fn settings_file(checks: &[String]) -> String {
    let checks = toml::Value::from(checks.to_vec());
    format!(
        "[verify]\n# Each must pass before work that it bears on is done. With none, they are detected.\nchecks = {checks}\n"
    )
}

/// The new text of Claude Code's settings. `None` if they lack nothing.
fn with_plugin(
    path: &Path,
    named: Option<PluginSource>,
    top: &Path,
    warnings: &mut Vec<String>,
) -> Result<Option<String>> {
    let bytes = files::read(path)?.unwrap_or_default();
    let before = Some(text::decode(&bytes, path)?).filter(|text| !text.trim().is_empty()).unwrap_or("{}\n".into());
    let fault = |problem: String| Error::Settings { path: path.to_owned(), line: None, problem };
    let settings: Value = serde_json::from_str(&before).map_err(|error| fault(format!("it is no JSON: {error}")))?;
    let at = |keys: &[&str]| keys.iter().fold(&settings, |value, key| &value[key]);

    let mut changes: Vec<(&[&str], Value)> = Vec::new();
    match named.or_else(|| at(&MARKETPLACE).is_null().then(|| PluginSource::in_use(top))?) {
        Some(source) if !source.is_met_by(at(&MARKETPLACE)) => changes.push((&MARKETPLACE, source.0)),
        None if at(&MARKETPLACE).is_null() => {
            warnings.push("a clone cannot offer the plugin until you name its home: --source OWNER/REPO".into())
        }
        _ => {}
    }
    match at(&ENABLED) {
        Value::Null => changes.push((&ENABLED, true.into())),
        Value::Bool(false) => warnings.push(format!("{CLAUDE_SETTINGS} switches {ID} off, and that was kept")),
        _ => {}
    }
    let mut after = before.clone();
    for (keys, value) in changes {
        let misshapen = |_| fault(format!("there is no object to hold `{}`", keys.join(".")));
        after = json_text::with_value(&after, keys, value).map_err(misshapen)?;
    }
    let line_end = if bytes.contains(&b'\r') { "\r\n" } else { "\n" };
    Ok((after != before).then(|| after.replace('\n', line_end)))
}

/// In one step, and with the permissions that the file had.
fn rewrite(path: &Path, text: &str) -> Result<()> {
    if files::create(path, text)? {
        return Ok(());
    }
    let permissions = fs::metadata(path).at("read", path)?.permissions();
    journal::write_whole(path, text.as_bytes())?;
    fs::set_permissions(path, permissions).at("write", path)
}
