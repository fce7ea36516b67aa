//! The project's files and packages. Paths are from the root, with `/`, and the root itself is empty.
//! A question about one path also takes an absolute one.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use globset::{GlobBuilder, GlobMatcher};

use super::cache::Cache;
use super::files::{EntryKind, Files};
use super::links::Links;
use crate::shell::{self, Command, Context, Dialect, Reading};
use crate::syntax::role::Language;
use crate::words::{self, Words, file_name};

#[derive(Debug)]
pub struct ProjectTree<'a> {
    root: &'a Path,
    source: &'a dyn Files,
    files: OnceCell<Vec<String>>,
    manifests: Cache<Vec<Language>>,
    globs: Cache<Option<GlobMatcher>>,
    pub(super) links: Links,
}

impl<'a> ProjectTree<'a> {
    pub fn of(source: &'a dyn Files, root: &'a Path) -> Self {
        let (files, manifests, globs, links) = Default::default();
        Self { root, source, files, manifests, globs, links }
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        if path.is_empty() { self.root.to_owned() } else { self.root.join(path) }
    }

    /// `None` for a path outside the project.
    pub fn relative(&self, path: &Path) -> Option<String> {
        // A `.` needs no work, since paths are compared and read by component.
        let has_parents = path.as_os_str().as_encoded_bytes().windows(2).any(|pair| pair == b"..");
        let path = if has_parents { &words::tidy(path) } else { path };
        let through_links =
            || self.source.real_path(path).strip_prefix(self.source.real_path(self.root)).ok().map(slashed);
        path.strip_prefix(self.root).ok().map(slashed).or_else(through_links)
    }

    /// Whether a file that is not found does not exist.
    pub fn is_complete(&self) -> bool {
        self.source.is_complete()
    }

    pub fn exists(&self, path: &str) -> bool {
        self.source.kind(&self.absolute(path)).is_some()
    }

    /// Whether `folder` holds any of the [`Words`] of `names`.
    pub fn has_any(&self, folder: &str, names: &str) -> bool {
        Words(names).iter().any(|name| self.exists(&join(folder, name)))
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.source.kind(&self.absolute(path)) == Some(EntryKind::Folder)
    }

    pub fn is_file(&self, path: &str) -> bool {
        self.source.kind(&self.absolute(path)) == Some(EntryKind::File)
    }

    pub fn modified(&self, path: &str) -> Option<SystemTime> {
        self.source.modified(&self.absolute(path))
    }

    /// The absolute path of the hook that git will run.
    pub fn git_hook(&self, name: &str) -> Option<PathBuf> {
        self.source.git_hook(self.root, name)
    }

    /// The start of a regular file.
    pub fn text(&self, path: &str) -> Option<String> {
        self.source.text(&self.absolute(path))
    }

    pub fn mentions(&self, folder: &str, file: &str, needle: &str) -> bool {
        self.text(&join(folder, file)).is_some_and(|text| text.contains(needle))
    }

    pub fn is_binary(&self, path: &str) -> bool {
        self.mentions("", path, "\0")
    }

    /// Whether `path` is what `pattern` spells, which may be a glob. Each is compiled once.
    pub fn fits(&self, pattern: &str, path: &str) -> bool {
        let fits_glob = || self.globs.get(pattern, || glob(pattern)).iter().any(|it| it.is_match(path));
        pattern == path || is_pattern(pattern) && fits_glob()
    }

    /// Reads a shell line as if it were typed in `folder`.
    pub fn read_line(&self, line: &str, folder: &str) -> Reading {
        let context = Context {
            temp: std::env::temp_dir(),
            access: if self.is_complete() { shell::DiskAccess::Live } else { shell::DiskAccess::Blind },
            ..Context::blind(self.absolute(folder), None)
        };
        shell::read(line, Dialect::Bash, &context)
    }

    /// The files that are neither hidden nor ignored, up to a cap.
    pub fn files(&self) -> &[String] {
        self.files.get_or_init(|| {
            let mut files: Vec<_> = self.source.below(self.root).iter().filter_map(|it| self.relative(it)).collect();
            files.sort_unstable();
            files
        })
    }

    /// The paths directly inside `folder`.
    pub fn listing(&self, folder: &str) -> Vec<String> {
        self.source.names_in(&self.absolute(folder)).iter().map(|name| join(folder, name)).collect()
    }

    pub fn files_in(&self, folder: &str, language: Language) -> impl Iterator<Item = &str> {
        self.files()
            .iter()
            .map(String::as_str)
            .filter(move |file| within(file, folder) && Language::of(file) == language)
    }

    /// Whether `folder` has a manifest of `language`. Any manifest will do for a language that has none.
    pub fn is_package(&self, folder: &str, language: Language) -> bool {
        let found = self.manifests.get(folder, || {
            self.listing(folder).iter().filter_map(|path| Language::of_manifest(file_name(path))).collect()
        });
        found.iter().any(|found| *found == language || matches!(language, Language::Any | Language::Other))
    }

    /// The nearest package at or above `folder`.
    pub fn package<'p>(&self, folder: &'p str, language: Language) -> Option<&'p str> {
        ancestors(folder).find(|folder| self.is_package(folder, language))
    }

    /// The packages that a workspace tool means by `selector`: a name, a folder or a pattern for either.
    pub fn members(&self, selector: &str) -> Vec<String> {
        let selector = selector.trim_matches(['{', '}', '^', ':']).trim_start_matches("...").trim_end_matches("...");
        let selector = selector.trim_start_matches("./").trim_end_matches('/').replace(':', "/");
        let manifests = self.files().iter().filter(|file| Language::of_manifest(file_name(file)).is_some());
        let select = |label: &dyn Fn(&str) -> Option<String>| {
            let chosen = manifests.clone().filter(|file| label(file).is_some_and(|label| is_match(&selector, &label)));
            let mut folders: Vec<_> = chosen.map(|file| parent(file).to_owned()).collect();
            folders.dedup();
            Some(folders).filter(|folders| !folders.is_empty())
        };
        select(&|file| self.package_name(file))
            .or_else(|| select(&|file| Some(parent(file).to_owned())))
            .or_else(|| select(&|file| Some(file_name(parent(file)).to_owned())))
            .unwrap_or_default()
    }

    /// The folders of the JavaScript workspace at `folder`, or that folder alone if it is a member of one.
    pub fn workspace_members(&self, folder: &str) -> Option<Vec<String>> {
        let patterns = |root: &str| -> Option<Vec<String>> {
            let manifest = self.json(&join(root, "package.json"));
            let listed =
                manifest.as_ref().and_then(|it| it.get("workspaces")).map(|it| it.get("packages").unwrap_or(it));
            let in_manifest = listed.and_then(|list| serde_json::from_value(list.clone()).ok());
            let item = |line: &str| Some(line.trim().strip_prefix("- ")?.trim().trim_matches(['"', '\'']).to_owned());
            in_manifest
                .or_else(|| Some(self.text(&join(root, "pnpm-workspace.yaml"))?.lines().filter_map(item).collect()))
        };
        let (root, patterns) = ancestors(folder).find_map(|root| Some((root, patterns(root)?)))?;
        let patterns: Vec<String> =
            patterns.iter().map(|it| join(root, it.trim_start_matches("./").trim_end_matches('/'))).collect();
        let manifests = self.files().iter().filter(|file| file_name(file) == "package.json").map(|file| parent(file));
        let members =
            manifests.filter(|it| within(it, folder) && patterns.iter().any(|pattern| self.fits(pattern, it)));
        Some(members.map(str::to_owned).collect::<Vec<_>>()).filter(|members| !members.is_empty())
    }

    pub fn package_name(&self, manifest: &str) -> Option<String> {
        match file_name(manifest) {
            "package.json" => self.json(manifest)?.get("name")?.as_str().map(str::to_owned),
            "Cargo.toml" | "pyproject.toml" => {
                let table: toml::Table = self.text(manifest)?.parse().ok()?;
                table.get("package").or(table.get("project"))?.get("name")?.as_str().map(str::to_owned)
            }
            _ => None,
        }
    }

    pub fn json(&self, path: &str) -> Option<serde_json::Value> {
        serde_json::from_str(&self.text(path)?).ok()
    }
}

fn slashed(path: &Path) -> String {
    let mut text = String::with_capacity(path.as_os_str().len());
    for part in path {
        text.extend([if text.is_empty() { "" } else { "/" }, &part.to_string_lossy()]);
    }
    text
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// `folder` and every folder above it, ending with the root.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The absolute path that `command` means by `word`, if its folder is known.
pub fn meant_by(command: &Command, word: &str) -> Option<String> {
    Some(command.cwd.as_ref()?.join(word).to_string_lossy().into_owned())
}

/// Whether `path` is `folder` or lies below it.
pub fn within(path: &str, folder: &str) -> bool {
    below(path, folder).is_some()
}

/// `path` as seen from `folder`, if it is [`within`] that.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '{'])
}

fn glob(pattern: &str) -> Option<GlobMatcher> {
    Some(GlobBuilder::new(pattern).literal_separator(true).build().ok()?.compile_matcher())
}

pub fn is_match(pattern: &str, text: &str) -> bool {
    pattern == text || is_pattern(pattern) && glob(pattern).is_some_and(|glob| glob.is_match(text))
}
