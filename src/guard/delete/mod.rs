//! Recursive and bulk deletes.

mod disposable;
mod ground;
mod listing;
mod target;

use std::path::Path;

use super::call::{Call, producers};
use super::rule::{Rule, Trigger::Programs};
use crate::config::Decision::{Ask, Deny, Off};
use crate::shell::Word;
use crate::words::Words;
pub use ground::Ground;

const DELETERS: &str = "rm grm unlink shred find gfind rimraf del-cli del premove rd rmdir rsync";

pub const RULES: &[Rule] = &[
    Rule {
        id: "delete.protected",
        decision: Deny,
        harm: "This deletes the root, a system folder, the home folder, the project or its .git, beyond repair.",
        safer: "Name the exact folders to remove.",
        stops: &["rm -rf /", "rm -rf ~", "rm -rf ./*", "rm -rf .git", "rm -fr ..", "find . -delete"],
        passes: &["rm -f .git/index.lock", "echo 'rm -rf /'"],
        triggers: &[Programs(DELETERS, |call| loss(call) == Some(Loss::Protected))],
    },
    Rule {
        id: "delete.recursive",
        decision: Ask,
        harm: "This deletes files in bulk that are not build output or scratch, and git may not have them.",
        safer: "Use `git rm -r` for tracked files, or move them aside with `mv`.",
        stops: &[
            "rm -r src",
            "rm -rf data",
            "find . -name '*.md' -delete",
            "git ls-files | xargs rm",
            "npx rimraf docs",
        ],
        passes: &["rm -rf node_modules dist", "rm -rf /tmp/repro", "rm notes.txt", "find . -name '*.pyc' -delete"],
        triggers: &[Programs(DELETERS, |call| loss(call) == Some(Loss::Work))],
    },
    Rule {
        id: "delete.unresolved",
        decision: Ask,
        harm: "The target of this delete is known only when it runs, and an empty value can point it anywhere.",
        safer: "Print the path first, then delete it by its literal name.",
        stops: &["rm -rf \"$PREFIX/lib\"", "cd \"$DIR\" && rm -rf ./*", "xargs rm < list.txt"],
        passes: &["out=dist; rm -rf \"$out\"", "dir=$(mktemp -d); rm -rf \"$dir\"", "rm \"$FILE\""],
        triggers: &[Programs(DELETERS, |call| loss(call) == Some(Loss::Unknown))],
    },
    Rule {
        id: "delete.disposable",
        decision: Off,
        harm: "This is a recursive delete, although only of build output, scratch or empty folders.",
        safer: "Use the build tool's own clean command, or leave the delete to the user.",
        stops: &["rm -rf node_modules", "rm -rf /tmp/repro"],
        passes: &["rm dist/app.js"],
        triggers: &[Programs(DELETERS, |call| loss(call) == Some(Loss::Disposable))],
    },
];

/// What a delete would destroy, from least to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Disposable,
    Unknown,
    Work,
    Protected,
}

/// How a delete comes by its targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reach {
    /// They are spelled out, so one that is a plain file is a single-file delete.
    Named,
    /// Another command lists them.
    Listed,
}

/// Whether all that lies at `path` is build output or scratch.
pub fn is_disposable(call: &Call, path: &Path) -> bool {
    target::ground(call).loss(path) == Loss::Disposable
}

/// `None` for a call that is no recursive or bulk delete.
fn loss(call: &Call) -> Option<Loss> {
    *call.loss.get_or_init(|| match call.program {
        _ if call.has_arg("--help --version") => None,
        "find" | "gfind" => listing::deletes(call).then(|| listing::found(call)),
        "rsync" => mirrored(call),
        "rd" | "rmdir" | "del" if call.has_arg("/s /S") => {
            let is_switch = |word: &&Word| word.literal().is_some_and(|text| text.len() == 2 && text.starts_with('/'));
            worst(call, call.words.iter().filter(|word| !is_switch(word)))
        }
        "rd" | "rmdir" | "del" => None,
        _ => removed(call),
    })
}

fn removed(call: &Call) -> Option<Loss> {
    let options = call.options("");
    let targets = call.operand_words(&options).into_iter();
    if call.is("rimraf del-cli premove") || options.has("-r -R --recursive") {
        return worst(call, targets).filter(|_| !call.is_rehearsal());
    }
    let is_fed = call.command.wrappers.iter().any(|wrapper| Words("xargs parallel find fd").has(wrapper));
    let is_listed = |word: &&Word| match is_fed {
        true => word.literal().is_none(),
        false => producers(word).any(|index| listing::is_lister(call.line, index)),
    };
    worst(call, targets.filter(|word| is_listed(word) || target::is_whole_folder(call, word))).min(Some(Loss::Work))
}

/// `rsync --delete` empties a folder of what the source lacks. To another machine, that is a deploy.
fn mirrored(call: &Call) -> Option<Loss> {
    let options = call.options("-e -f --rsh --exclude --include --filter --exclude-from");
    let destination = *call.operand_words(&options).last()?;
    let deletes = call.has_arg("--del --delete*") && !options.has("-n --dry-run") && !destination.text().contains(':');
    deletes.then(|| target::loss(call, destination, Reach::Named).min(Loss::Work))
}

fn worst<'a>(call: &Call, targets: impl Iterator<Item = &'a Word>) -> Option<Loss> {
    let named = targets.filter(|word| word.literal() != Some(""));
    named.map(|word| listing::loss(call, word).unwrap_or_else(|| target::loss(call, word, Reach::Named))).max()
}
