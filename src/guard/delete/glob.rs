//! Whether a plain `rm` of a glob takes files of which there is no other copy.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Loss, disposable, target};
use crate::guard::call::Call;
use crate::guard::paths;
use crate::shell::{Part, Word};

pub fn takes_unsaved(call: &Call) -> bool {
    let mut globs = call.words.iter().filter(|word| word.parts.iter().any(|part| matches!(part, Part::Glob(_))));
    call.is_local()
        && super::loss(call).is_none()
        && !call.options("").has("-i --interactive --help")
        && globs.any(|glob| call.line.affords(1) && is_unsaved(call, glob))
}

fn is_unsaved(call: &Call, glob: &Word) -> bool {
    let Some(pattern) = target::known_path(call, glob) else { return target::may_be_everything(call, glob) };
    let Some(folder) = pattern.ancestors().find(|folder| !paths::is_wild(&folder.to_string_lossy())) else {
        return false;
    };
    let (scope, folder) = (target::scope(call), call.disk.real(folder));
    // Only a look tells what has a copy. What lies in `.git` has a rule of its own.
    if disposable::is_litter(&pattern) || call.disk.is_blind() || folder.iter().any(|name| name == ".git") {
        return false;
    }
    if call.disk.repository_around(&folder).is_none() && !scope.is_in_project(&folder) {
        let apart = pattern.ancestors().take_while(|above| !call.line.scene.project.starts_with(above));
        let is_cached = apart.filter_map(Path::file_name).any(disposable::is_cache);
        return !is_cached && scope.loss(&folder.join("*")) != Loss::Disposable;
    }
    let Some(matches) = call.disk.expand(&pattern) else { return scope.loss(&folder) != Loss::Disposable };
    let files: HashSet<PathBuf> = matches.iter().map(|path| call.disk.real_entry(path)).collect();
    let is_file = |file: &Path| call.disk.entry(file).is_ok_and(|found| found.is_file());
    let is_work = |file: &Path| is_file(file) && !disposable::is_litter(file) && scope.loss(file) != Loss::Disposable;
    !files.is_empty()
        && match unsaved(call, &folder) {
            Some(unsaved) => unsaved.iter().any(|file| files.contains(file) && is_work(file)),
            None => files.iter().any(|file| is_work(file)),
        }
}

/// The files under `folder` that are new or edited. Ignored ones count only in a folder of data.
fn unsaved(call: &Call, folder: &Path) -> Option<Vec<PathBuf>> {
    let top = call.disk.repository_around(folder)?.top;
    let is_data = folder.strip_prefix(&top).ok()?.iter().any(disposable::is_data);
    let mut args = vec!["ls-files", "-z", "--modified", "--others"];
    args.extend((!is_data).then_some("--exclude-standard"));
    let listed = call.disk.git(folder, &args)?;
    Some(String::from_utf8_lossy(&listed).split_terminator('\0').map(|file| folder.join(file)).collect())
}
