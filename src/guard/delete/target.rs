//! What deleting one spelled-out target would lose.

use std::path::{Path, PathBuf};

use super::disposable::{self, Name};
use super::scope::{is_machine_wide_elsewhere, is_windows_system, on_drive};
use super::{DeleteScope, Loss, Selection};
use crate::guard::call::Call;
use crate::guard::{earlier, paths};
use crate::shell::{Part, Place, Word};
use crate::words::{Words, file_name, tidy};

/// Stands for an unknown value inside a path. No real path holds it.
pub const UNKNOWN: char = '\0';

pub fn scope<'a>(call: &Call<'a>) -> &'a DeleteScope {
    call.line.scope.get_or_init(|| DeleteScope::new(call.line, call.line.calls().filter_map(new_link).collect()))
}

/// Where `ln -s` puts a link. The disk cannot show it yet.
fn new_link(call: Call) -> Option<PathBuf> {
    let options = call.is("ln").then(|| call.options("")).filter(|options| options.has("-s --symbolic"))?;
    let [target, name] = options.texts().collect::<Vec<_>>()[..] else { return None };
    let link = paths::absolute(name, call.cwd())?;
    let is_folder = name.ends_with(['/', '.']) || call.disk.is_folder(&link);
    Some(tidy(&if is_folder { link.join(file_name(target)) } else { link }))
}

pub fn loss(call: &Call, word: &Word, reach: Selection) -> Loss {
    if !call.line.affords(1) {
        return Loss::Unknown;
    }
    let text = spell(call, word);
    if text.starts_with(UNKNOWN) {
        return Loss::Unknown;
    }
    if is_foreign_drive(&text) {
        return if is_windows_system(&text) { Loss::Protected } else { Loss::Work };
    }
    if !call.is_local() {
        return loss_elsewhere(call, &text);
    }
    let scope = scope(call);
    let Some(path) = paths::absolute(&text, call.cwd()) else { return Loss::Unknown };
    if scope.is_behind_new_link(&path) {
        Loss::Unknown
    } else if text.contains(UNKNOWN) {
        partly_known(scope, &path)
    } else if paths::is_wild(&text) && !call.disk.exists(&path) {
        matched(call, &path, reach)
    } else {
        match single(scope, &path, reach) {
            Loss::Work if reach == Selection::Named && is_void(call, &text, &path) => Loss::Disposable,
            loss => loss,
        }
    }
}

/// Whether `text` names a place in the project that will hold no file when `call` runs.
fn is_void(call: &Call, text: &str, path: &Path) -> bool {
    // Any other character may make it a pattern, to the shell or to the program.
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || std::path::is_separator(c) || "._-@+: ".contains(c));
    let path = call.disk.real_entry(path);
    is_plain
        && scope(call).is_in_project(&path)
        && !path.iter().any(|name| name == ".git")
        // Unseen, it may as well be a single file.
        && (call.disk.is_blind() || earlier::leaves_files(call) && call.runs_in_place() && call.disk.holds_no_file(&path))
}

/// Whether `word` is like `folder/*`, and there is something in that folder.
pub fn is_whole_folder(call: &Call, word: &Word) -> bool {
    let pattern = matches!(word.parts.last(), Some(Part::Glob(_)))
        .then(|| paths::absolute(&word.text().replace("**/", ""), call.cwd()));
    pattern.flatten().filter(|_| call.is_local()).is_some_and(|pattern| {
        emptied(&pattern).is_some() && call.disk.expand(&pattern).is_none_or(|entries| !entries.is_empty())
    })
}

/// Whether `word` is like `"$DIR"/*`, which an empty value turns into everything.
pub fn may_be_everything(call: &Call, word: &Word) -> bool {
    spell(call, word).strip_prefix(UNKNOWN) == Some("/*")
}

/// Whether `word` names a system or home folder, or all that is in one, or would if a value in it were empty.
pub fn is_machine_wide(call: &Call, word: &Word) -> bool {
    let text = spell(call, word);
    if let Some(rest) = text.strip_prefix(UNKNOWN) {
        return matches!(rest, "/" | "/*");
    }
    let path = paths::absolute(&text, call.cwd()).filter(|_| !text.contains(UNKNOWN) && call.line.affords(1));
    path.is_some_and(|path| {
        let folder = emptied(&path).unwrap_or(&path);
        match call.is_local() {
            true => scope(call).is_machine_wide(&call.disk.real(folder)),
            false => is_machine_wide_elsewhere(&tidy(folder)),
        }
    })
}

/// The resolved folder that `word` names, if all of it is known.
pub fn folder(call: &Call, word: &Word) -> Option<PathBuf> {
    let text = spell(call, word);
    paths::absolute(&text, call.cwd()).filter(|_| !text.contains(UNKNOWN)).map(|path| call.disk.real(&path))
}

/// The word as text, with [`UNKNOWN`] for each value that only running would tell.
pub fn spell(call: &Call, word: &Word) -> String {
    let temp = &call.line.scene.shell.temp;
    let known = |part: &Part| match part {
        Part::Text(text) | Part::Glob(text) => Some(text.clone()),
        Part::Variable(name) if Words("TMPDIR TEMP TMP RUNNER_TEMP").has(name) => {
            Some(temp.to_string_lossy().into_owned())
        }
        _ => None,
    };
    word.parts.iter().map(|part| known(part).unwrap_or_else(|| UNKNOWN.into())).collect()
}

/// A Windows path such as `C:\Users`, seen from a system that has no drives.
fn is_foreign_drive(text: &str) -> bool {
    on_drive(text).is_some() && !Path::new(text).has_root()
}

fn loss_elsewhere(call: &Call, text: &str) -> Loss {
    let is_output = disposable::classify(file_name(text)) == Some(Name::Output)
        || Words("/var/lib/apt/lists* /var/cache/*").has(&tidy(text.as_ref()).to_string_lossy());
    if is_output && call.command.place == Place::Container {
        return Loss::Disposable;
    }
    let path = paths::absolute(text, call.cwd()).unwrap_or_else(|| text.into());
    let path = tidy(&path);
    scope(call).loss_elsewhere(emptied(&path).unwrap_or(&path))
}

/// The folder that `path` empties, when it is like `folder/*`.
fn emptied(path: &Path) -> Option<&Path> {
    let name = path.file_name()?.to_str()?;
    let is_everything = name.contains(['*', UNKNOWN]) && !name.chars().any(char::is_alphanumeric);
    path.parent().filter(|_| is_everything)
}

fn single(scope: &DeleteScope, spelled: &Path, reach: Selection) -> Loss {
    let path = scope.disk.real_entry(spelled);
    let is_file = match scope.disk.entry(&path) {
        Ok(metadata) => !metadata.is_dir() && !path.ends_with(".git"),
        Err(_) => paths::looks_like_file(&spelled.to_string_lossy()),
    };
    if is_file && reach == Selection::Named && scope.is_in_project(&path) {
        Loss::Disposable
    } else {
        scope.loss(&path)
    }
}

fn matched(call: &Call, pattern: &Path, reach: Selection) -> Loss {
    let scope = scope(call);
    let Some(matches) = call.disk.expand(pattern) else { return partly_known(scope, pattern) };
    let slash = pattern.to_string_lossy().ends_with('/');
    // A glob is a single-file delete only when it picks litter, as `*.log` does.
    let reach = if disposable::is_litter(&pattern.to_string_lossy()) { reach } else { Selection::Listed };
    let each = matches.iter().map(|path| single(scope, &if slash { path.join("") } else { path.clone() }, reach));
    match emptied(pattern) {
        Some(folder) => each.chain([scope.loss(&call.disk.real(folder))]).max(),
        None => each.max(),
    }
    .unwrap_or_else(|| single(scope, &without_trailing_star(pattern), reach))
}

/// `dist*` that matches nothing is judged as `dist`.
fn without_trailing_star(pattern: &Path) -> PathBuf {
    pattern.to_string_lossy().trim_end_matches('*').into()
}

/// An unknown value is harmless only behind a start that is disposable whatever follows, such as `/tmp/run-`.
fn partly_known(scope: &DeleteScope, path: &Path) -> Loss {
    let text = path.to_string_lossy();
    let (start, rest) = text.split_once([UNKNOWN, '*']).unwrap_or((&text, ""));
    let is_contained = !Path::new(rest).components().any(|step| step == std::path::Component::ParentDir);
    let (folder, stem) = start.rsplit_once(std::path::is_separator).unwrap_or(("", start));
    let folder = scope.disk.real(&Path::new(folder).join(""));
    let is_disposable = scope.loss(&folder) == Loss::Disposable
        || (scope.is_temp(&folder) && !stem.is_empty() && scope.loss(&folder.join(stem)) == Loss::Disposable);
    if is_contained && is_disposable { Loss::Disposable } else { Loss::Unknown }
}
