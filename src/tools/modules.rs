//! Which files an import means. They are found by the end of their path, so no build tool's settings are needed.

use rustc_hash::FxHashMap;

use super::names;
use super::tree::{self, ProjectTree};
use crate::syntax::outline::{Import, Imported, Outline};
use crate::syntax::role::{self, Language};
use crate::words::{Words, extension, file_name, stem};

/// Where a JavaScript package starts, when its manifest only names built files.
const ENTRIES: [&str; 3] = ["src", "", "lib"];

/// The project's files by name. Each is known by its place in `files`.
#[derive(Debug, Default)]
pub struct Modules {
    files: Vec<String>,
    by_module: FxHashMap<String, Vec<usize>>,
    by_file_name: FxHashMap<String, Vec<usize>>,
    /// The folder of each package that has a name. `_` stands for `-`, as it does in Rust.
    packages: FxHashMap<String, String>,
}

pub fn is_index(file: &str) -> bool {
    Words("__init__.py mod.rs lib.rs main.rs").has(file_name(file))
        || stem(file) == "index" && Language::of(file) == Language::JavaScript
}

/// The path by which a file is imported: no extension, and an index stands for its folder.
pub fn key(file: &str) -> &str {
    let bare = file.strip_suffix(extension(file)).and_then(|it| it.strip_suffix('.')).unwrap_or(file);
    if is_index(file) || file.ends_with(".go") { tree::parent(file) } else { bare }
}

/// The part of `path` before `end`, if that is where a folder's name ends.
fn before<'a>(path: &'a str, end: &str) -> Option<&'a str> {
    let start = path.strip_suffix(end)?;
    if start.is_empty() { Some(start) } else { start.strip_suffix('/') }
}

/// `relative` as a path from the root, going by its spelling.
fn from_folder(folder: &str, relative: &str) -> String {
    relative.split('/').fold(folder.to_owned(), |path, part| match part {
        "" | "." => path,
        ".." => tree::parent(&path).to_owned(),
        name => tree::join(&path, name),
    })
}

/// What an import names: a path from the root, or the end of one.
enum ModulePath {
    Exact(String),
    Ending(String),
}

fn addresses(from: &str, import: &Import) -> Vec<ModulePath> {
    let (folder, module) = (tree::parent(from), import.module.as_str());
    if Language::of(from) == Language::JavaScript {
        let module = if Language::of(module) == Language::JavaScript { key(module) } else { module };
        let aliased = module.split_once('/').filter(|(alias, _)| alias.starts_with(['@', '~', '#', '$']));
        return match aliased {
            _ if module.starts_with('.') => vec![ModulePath::Exact(from_folder(folder, module))],
            Some((alias, rest)) if alias.len() == 1 || !alias.starts_with('@') => {
                vec![ModulePath::Ending(rest.to_owned())]
            }
            _ if module.contains('/') => vec![ModulePath::Ending(module.trim_start_matches('@').to_owned())],
            _ => Vec::new(),
        };
    }
    let name = module.trim_start_matches('.');
    let (path, dots) = (name.replace('.', "/"), module.len() - name.len());
    // `from shop import money` may name a module, and `import shop.money` loads `shop` too.
    let below = import.names().map(|name| tree::join(&path, name));
    let paths = below.chain(tree::ancestors(&path).filter(|it| !it.is_empty() || path.is_empty()).map(str::to_owned));
    let address = |path: String| match dots {
        0 => ModulePath::Ending(path),
        _ => ModulePath::Exact(from_folder(folder, &("../".repeat(dots - 1) + &path))),
    };
    paths.map(address).collect()
}

/// Whether `import` means `path`, whatever other files there are.
pub fn surely_means(from: &str, import: &Import, path: &str) -> bool {
    let is_root = |root: &str| tree::within(from, before(root, "src").unwrap_or(root));
    matches!(Language::of(from), Language::Python | Language::JavaScript)
        && addresses(from, import).iter().any(|address| match address {
            ModulePath::Exact(exact) => key(path) == exact,
            ModulePath::Ending(end) => before(key(path), end).is_some_and(is_root),
        })
}

impl Modules {
    pub fn of(tree: &ProjectTree) -> Self {
        let mut modules = Self { files: tree.files().to_vec(), ..Self::default() };
        for (at, file) in tree.files().iter().enumerate() {
            modules.by_file_name.entry(file_name(file).to_owned()).or_default().push(at);
            if role::is_source(file) {
                modules.by_module.entry(names::plain(file_name(key(file)))).or_default().push(at);
            } else if let Some(name) = tree.package_name(file).filter(|_| !role::is_in_sample(file)) {
                modules.packages.insert(name.replace('-', "_"), tree::parent(file).to_owned());
            }
        }
        modules
    }

    /// The files of `from`'s language whose module is called `name`, however that is spelt.
    fn called(&self, name: &str, from: &str) -> impl Iterator<Item = &str> + use<'_> {
        let (found, language) = (self.by_module.get(&names::plain(name)), Language::of(from));
        self.files_at(found).filter(move |file| Language::of(file) == language)
    }

    fn files_at<'a>(&'a self, places: Option<&'a Vec<usize>>) -> impl Iterator<Item = &'a str> {
        places.into_iter().flatten().map(|&at| self.files[at].as_str())
    }

    fn at(&self, path: &str, from: &str) -> Vec<&str> {
        self.called(file_name(path), from).filter(|file| key(file) == path).collect()
    }

    pub fn meant_by(&self, tree: &ProjectTree, from: &str, import: &Import) -> Vec<&str> {
        let module = import.module.as_str();
        match Language::of(from) {
            Language::Python | Language::JavaScript => {
                let found =
                    addresses(from, import).into_iter().flat_map(|address| self.addressed(tree, from, &address));
                found.chain(self.in_package(tree, from, module)).collect()
            }
            Language::Rust => self.in_crate(tree, from, module),
            Language::Go => self.in_go_module(tree, from, module),
            _ => self.called(module, from).collect(),
        }
    }

    fn addressed(&self, tree: &ProjectTree, from: &str, address: &ModulePath) -> Vec<&str> {
        match address {
            ModulePath::Exact(path) => match self.at(path, from) {
                found if found.is_empty() && tree.is_package(path, Language::JavaScript) => {
                    self.entry(tree, from, path)
                }
                found => found,
            },
            ModulePath::Ending(end) => {
                // A module inside a Python package is not importable by its own name.
                let is_root = |root: &str| root == tree::parent(from) || !tree.exists(&tree::join(root, "__init__.py"));
                let found =
                    self.called(file_name(end), from).filter(|file| before(key(file), end).is_some_and(is_root));
                nearest(from, found.collect())
            }
        }
    }

    /// What `@shop/api` or `@shop/api/cart` means, when that package is in the project.
    fn in_package(&self, tree: &ProjectTree, from: &str, module: &str) -> Vec<&str> {
        let mut names = tree::ancestors(module).filter(|_| Language::of(from) == Language::JavaScript);
        match names.find_map(|name| Some((self.packages.get(&name.replace('-', "_"))?, &module[name.len()..]))) {
            None => Vec::new(),
            Some((folder, "")) => self.entry(tree, from, folder),
            Some((folder, rest)) => ENTRIES
                .iter()
                .flat_map(|entry| self.at(&from_folder(folder, &format!("{entry}{rest}")), from))
                .collect(),
        }
    }

    fn entry(&self, tree: &ProjectTree, from: &str, package: &str) -> Vec<&str> {
        let manifest = tree.json(&tree::join(package, "package.json"));
        let main = manifest.as_ref().and_then(|it| it.get("main")?.as_str()).map(key);
        let mut entries = main.into_iter().chain(ENTRIES).map(|entry| self.at(&from_folder(package, entry), from));
        entries.find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn in_crate(&self, tree: &ProjectTree, from: &str, segment: &str) -> Vec<&str> {
        let package = tree.package(tree::parent(from), Language::Rust).unwrap_or_default();
        match (segment, self.packages.get(segment)) {
            ("super", _) => self.at(tree::parent(key(from)), from),
            ("crate", _) => self.at(&tree::join(package, "src"), from),
            (_, Some(other)) => self.at(&tree::join(other, "src"), from),
            _ => nearest(from, self.called(segment, from).filter(|file| tree::within(file, package)).collect()),
        }
    }

    fn in_go_module(&self, tree: &ProjectTree, from: &str, module: &str) -> Vec<&str> {
        let root = tree.package(tree::parent(from), Language::Go).unwrap_or_default();
        let is_meant = |file: &&str| {
            let below = tree::parent(file).strip_prefix(root).unwrap_or(tree::parent(file));
            module.contains('/') && before(module, below.trim_start_matches('/')).is_some()
        };
        let is_own_root = || tree.mentions(root, "go.mod", &format!("module {module}\n"));
        let found: Vec<&str> = self.called(file_name(module), from).filter(is_meant).collect();
        let found = if found.is_empty() && is_own_root() { self.at(root, from) } else { found };
        found.into_iter().filter(|file| !role::is_test_file(file)).collect()
    }

    /// The files whose names `from` may use without importing them, each with what is taken from it.
    pub fn in_scope_of(&self, tree: &ProjectTree, from: &str, outline: &Outline) -> Vec<(&str, Imported)> {
        let (folder, is_test) = (tree::parent(from), role::is_test_path(from));
        let uses = |start: &str| is_test && outline.used.iter().any(|name| name.starts_with(start));
        let whole = match Language::of(from) {
            Language::Go => {
                let is_in_scope = |file: &&str| *file != from && (is_test || !role::is_test_file(file));
                let in_scope = self.at(folder, from).into_iter().filter(is_in_scope);
                return in_scope.map(|file| (file, Imported::Any)).collect();
            }
            Language::Python if is_test => {
                let fixtures = self.called("conftest", from).filter(|file| tree::within(from, tree::parent(file)));
                // Django's test client goes through the routes.
                fixtures.chain(self.called("urls", from).filter(|_| uses("client"))).collect()
            }
            Language::Rust if uses("cargo_bin") || tree.mentions("", from, "CARGO_BIN_EXE") => {
                let package = tree.package(folder, Language::Rust).unwrap_or_default();
                let is_program = |file: &&str| file.ends_with("/main.rs") || tree::parent(file).ends_with("src/bin");
                let programs = tree.files_in(package, Language::Rust).filter(is_program);
                programs.flat_map(|it| self.at(key(it), from)).collect()
            }
            // A header stands for the source that is linked with it.
            Language::Native => self.called(stem(from), from).collect(),
            language if language.imports_implicitly() => {
                let types = outline.used.iter().filter(|name| name.starts_with(char::is_uppercase));
                types.flat_map(|name| self.called(name, from)).collect()
            }
            _ => Vec::new(),
        };
        let is_loose = !matches!(Language::of(from), Language::Python | Language::JavaScript | Language::Rust);
        let subject = self.called(&names::subject(from), from).filter(|_| is_loose && role::is_test_file(from));
        whole.into_iter().chain(subject).map(|file| (file, Imported::Whole)).collect()
    }

    /// The files that a string in `from` names. With `modules`, a dotted Python name counts too.
    pub fn named_by(&self, from: &str, text: &str, modules: bool) -> Vec<&str> {
        let end = text.rsplit_once("./").map_or(text, |(_, end)| end).trim_start_matches('/');
        let found = self.files_at(self.by_file_name.get(file_name(end)));
        let mut found = nearest(from, found.filter(|file| before(file, end).or(before(end, file)).is_some()).collect());
        if modules && found.is_empty() && from.ends_with(".py") {
            let path = text.replace('.', "/");
            let paths = tree::ancestors(&path).filter(|path| path.contains('/'));
            found.extend(paths.flat_map(|path| {
                self.called(file_name(path), from).filter(move |file| before(key(file), path).is_some())
            }));
        }
        found
    }
}

/// Of several files by one name, those that share the most folders with `from`.
fn nearest<'a>(from: &str, mut files: Vec<&'a str>) -> Vec<&'a str> {
    let shared = |file: &str| from.split('/').zip(tree::parent(file).split('/')).take_while(|(a, b)| a == b).count();
    let most = files.iter().map(|file| shared(file)).max();
    files.retain(|file| Some(shared(file)) == most);
    files
}
