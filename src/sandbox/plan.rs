//! What a sandboxed command may write and may not read, whichever mechanism enforces it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::credentials;
use crate::git::Repository;
use crate::{folders, process};

/// A tool's caches, which are writable when it is on PATH. `$NAME|…` is that variable, or else what follows.
/// Folders of programs and settings, such as `~/.cargo/bin`, are left out: the user runs those unsandboxed.
const CACHES: &[(&str, &str, &[&str])] = &[
    ("cargo", "$CARGO_HOME|~/.cargo", &["registry", "git"]),
    ("cargo", "$CARGO_TARGET_DIR|", &[""]),
    ("npm", "$npm_config_cache|~/.npm", &["_cacache", "_logs"]),
    ("pnpm", "$XDG_DATA_HOME|~/.local/share", &["pnpm/store"]),
    ("yarn", "~/.yarn", &["berry/cache"]),
    ("bun", "~/.bun", &["install/cache"]),
    ("go", "$GOCACHE|%/go-build", &[""]),
    ("go", "$GOMODCACHE|", &[""]),
    ("go", "$GOPATH|~/go", &["pkg"]),
    ("uv", "$UV_CACHE_DIR|~/.cache/uv", &[""]),
    ("mvn", "~/.m2", &["repository"]),
    ("dotnet", "~/.nuget", &["packages"]),
    ("java", "$GRADLE_USER_HOME|~/.gradle", &["caches", "daemon", "native", "wrapper", ".tmp"]),
    ("pip", "%", &["pip"]),
    ("pnpm", "%", &["pnpm"]),
    ("yarn", "%", &["yarn"]),
    ("deno", "%", &["deno"]),
    ("ccache", "%", &["ccache"]),
    ("composer", "%", &["composer"]),
    ("golangci-lint", "%", &["golangci-lint"]),
];

/// Every path exists, and has its links resolved.
#[derive(Debug)]
pub struct Plan {
    pub copy: PathBuf,
    /// Writable, except for what `protected` names.
    pub temp: Vec<PathBuf>,
    /// The home folder and the repository, where they lie in a temp folder.
    pub protected: Vec<PathBuf>,
    pub caches: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
}

impl Plan {
    pub fn new(copy: &Path, named_caches: &[String]) -> Self {
        let temp = existing([env::temp_dir(), "/tmp".into(), "/var/tmp".into()]);
        let git = Repository::around(copy).map(|repository| repository.common_dir());
        let checkout = git.as_deref().filter(|git| git.ends_with(".git")).and_then(Path::parent).map(Path::to_owned);

        let mut hidden = credentials::files();
        hidden.extend(credentials::sockets());
        hidden.extend(
            checkout.iter().filter(|checkout| !copy.starts_with(checkout)).flat_map(|it| credentials::in_checkout(it)),
        );
        let mut hidden = existing(hidden);
        hidden.retain(|path| !copy.starts_with(path));
        // What lies in a hidden folder is hidden already.
        hidden.dedup_by(|inner, outer| inner.starts_with(outer));

        let mut protected = existing([folders::home(), folders::cache().ok(), git, checkout].into_iter().flatten());
        protected.retain(|path| !temp.contains(path) && temp.iter().any(|temp| path.starts_with(temp)));
        Self { copy: copy.to_owned(), temp, protected, caches: caches(named_caches), hidden }
    }

    /// The copy's link to its repository. Rewritten, it would point git at settings that run programs.
    pub fn dot_git(&self) -> PathBuf {
        self.copy.join(".git")
    }
}

fn caches(named: &[String]) -> Vec<PathBuf> {
    let installed = CACHES.iter().filter(|(tool, ..)| process::which(tool).is_some());
    let usual = installed.filter_map(|(_, root, folders)| Some((locate(root)?, folders)));
    let usual = usual.flat_map(|(root, folders)| folders.iter().map(move |folder| root.join(folder)));
    // A tool could not make its own cache from inside.
    let made = |folder: &PathBuf| folder.exists() || fs::create_dir_all(folder).is_ok();
    existing(usual.chain(named.iter().filter_map(|cache| locate(cache))).filter(made))
}

/// The absolute path that `spelled` stands for. `~` is the home folder and `%` the system's cache folder.
pub fn locate(spelled: &str) -> Option<PathBuf> {
    if let Some((name, otherwise)) = spelled.strip_prefix('$').and_then(|rest| rest.split_once('|')) {
        return folders::from_env(name).filter(|path| path.is_absolute()).or_else(|| locate(otherwise));
    }
    match spelled.split_once('/').unwrap_or((spelled, "")) {
        ("~", rest) => Some(folders::home()?.join(rest)),
        ("%", rest) => Some(folders::cache().ok()?.parent()?.join(rest)),
        _ => Some(PathBuf::from(spelled)).filter(|path| path.is_absolute()),
    }
}

/// Sorted, so that a folder comes before what is in it.
fn existing(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = paths.into_iter().filter_map(|path| path.canonicalize().ok()).collect();
    paths.sort();
    paths.dedup();
    paths
}
