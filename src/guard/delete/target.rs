//! What deleting one spelled-out target would lose.

use std::path::{Path, PathBuf};

use super::disposable::{self, Name};
use super::scope::{is_machine_wide_elsewhere, is_windows_system, on_drive};
use super::{DeleteScope, Loss, Picking};
use crate::guard::call::Call;
use crate::guard::{earlier, paths};
use crate::shell::{Part, Place, Word};
use crate::words::{Words, file_name, tidy};

/// Stands for an unknown value inside a path. No real path holds it.
const UNKNOWN: char = '\0';

pub fn scope<'a>(call: &Call<'a>) -> &'a DeleteScope {
    call.line.known.scope.get_or_init(|| DeleteScope::new(call.line, call.line.calls().filter_map(new_link).collect()))
}

/// Where `ln -s` puts a link. The disk cannot show it yet.
fn new_link(call: Call) -> Option<PathBuf> {
    let options = call.is("ln").then(|| call.options("")).filter(|options| options.has("-s --symbolic"))?;
    let [target, name] = options.texts().collect::<Vec<_>>()[..] else { return None };
    let link = paths::absolute(name, call.cwd())?;
    let is_folder = name.ends_with(['/', '.']) || call.disk.is_folder(&link);
    Some(tidy(&if is_folder { link.join(file_name(target)) } else { link }))
}

pub fn loss(call: &Call, word: &Word, picking: Picking) -> Loss {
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
        matched(call, &path, picking)
    } else {
        match single(scope, &path, picking) {
            Loss::Work if picking == Picking::Spelled && is_void(call, &text, &path) => Loss::Disposable,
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
    let Some(path) = known_path(call, word).filter(|_| call.line.affords(1)) else {
        return matches!(spell(call, word).strip_prefix(UNKNOWN), Some("/" | "/*"));
    };
    let folder = emptied(&path).unwrap_or(&path);
    match call.is_local() {
        true => scope(call).is_machine_wide(&call.disk.real(folder)),
        false => is_machine_wide_elsewhere(&tidy(folder)),
    }
}

/// The resolved folder that `word` names, if all of it is known.
pub fn folder(call: &Call, word: &Word) -> Option<PathBuf> {
    known_path(call, word).map(|path| call.disk.real(&path))
}

/// The full path or pattern that `word` spells, if all of it is known.
pub fn known_path(call: &Call, word: &Word) -> Option<PathBuf> {
    let text = spell(call, word);
    paths::absolute(&text, call.cwd()).filter(|_| !text.contains(UNKNOWN))
}

/// The word as text, with [`UNKNOWN`] for each value that only running would tell.
fn spell(call: &Call, word: &Word) -> String {
    let temp = &call.line.scene.shell.temp;
    let spell_part = |part: &Part| match part {
        Part::Text(text) | Part::Glob(text) => text.clone(),
        Part::Variable(name) if Words("TMPDIR TEMP TMP RUNNER_TEMP").has(name) => temp.display().to_string(),
        _ => UNKNOWN.into(),
    };
    word.parts.iter().map(spell_part).collect()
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
    let path = tidy(&paths::absolute(text, call.cwd()).unwrap_or_else(|| text.into()));
    scope(call).loss_elsewhere(emptied(&path).unwrap_or(&path))
}

/// The folder that `path` empties, when it is like `folder/*`.
fn emptied(path: &Path) -> Option<&Path> {
    let name = path.file_name()?.to_str()?;
    let is_everything = name.contains(['*', UNKNOWN]) && !name.chars().any(char::is_alphanumeric);
    path.parent().filter(|_| is_everything)
}

fn single(scope: &DeleteScope, spelled: &Path, picking: Picking) -> Loss {
    let path = scope.disk.real_entry(spelled);
    let is_file = match scope.disk.entry(&path) {
        Ok(metadata) => !metadata.is_dir() && !path.ends_with(".git"),
        Err(_) => paths::looks_like_file(&spelled.to_string_lossy()),
    };
    if is_file && picking == Picking::Spelled && scope.is_in_project(&path) {
        Loss::Disposable
    } else {
        scope.loss(&path)
    }
}

fn matched(call: &Call, pattern: &Path, picking: Picking) -> Loss {
    let scope = scope(call);
    let Some(matches) = call.disk.expand(pattern) else { return partly_known(scope, pattern) };
    let text = pattern.to_string_lossy();
    // A glob is a single-file delete only when it picks litter, as `*.log` does.
    let picking = if disposable::is_litter(pattern) { picking } else { Picking::Listed };
    let each =
        matches.into_iter().map(|path| single(scope, &if text.ends_with('/') { path.join("") } else { path }, picking));
    let whole = emptied(pattern).map(|folder| scope.loss(&call.disk.real(folder)));
    // `dist*` that matches nothing is judged as `dist`.
    each.chain(whole).max().unwrap_or_else(|| single(scope, text.trim_end_matches('*').as_ref(), picking))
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
