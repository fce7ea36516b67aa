//! `rsync --delete`, which empties a folder of what the source lacks.

use std::path::Path;

use super::scope::is_machine_wide_elsewhere;
use super::{Loss, Picking, target};
use crate::guard::call::Call;
use crate::shell::Word;
use crate::words::{file_name, tidy};

const VALUED: &str = "-e -f --rsh --exclude --include --filter --exclude-from --rsync-path --chown --chmod";

pub fn loss(call: &Call) -> Option<Loss> {
    let options = call.options(VALUED);
    let operands = call.operand_words(&options);
    let (destination, sources) = operands.split_last()?;
    if !call.has_arg("--del --delete*") || options.has("-n --dry-run --list-only --only-write-batch") {
        return None;
    }
    match destination.text().split_once(':') {
        Some((_, path)) => sources.iter().filter_map(|source| remote(source, path)).max(),
        None => Some(target::loss(call, destination, Picking::Spelled).min(Loss::Work)),
    }
}

/// To another machine it is a deploy, unless it mirrors onto a system or home folder there.
fn remote(source: &Word, path: &str) -> Option<Loss> {
    // `dist/` is mirrored onto the destination, and `dist` onto a folder of that name inside it.
    let source = source.text();
    let folder = tidy(&Path::new(path).join(if source.ends_with('/') { "" } else { file_name(&source) }));
    let may_be_root = path.starts_with('$') && path.ends_with('/') && folder.iter().count() == 1;
    if is_machine_wide_elsewhere(&folder) { Some(Loss::Protected) } else { may_be_root.then_some(Loss::Unknown) }
}
