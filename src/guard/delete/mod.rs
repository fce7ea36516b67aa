//! Recursive and bulk deletes.

mod disposable;
mod glob;
mod listing;
mod mirror;
mod scope;
mod target;

use std::path::Path;

use super::call::{Call, producers};
use super::effects;
use super::rule::{Rule, Trigger::Programs};
use crate::config::Decision::{Ask, Deny, Off};
use crate::shell::Word;
use crate::words::Words;
pub use listing::deletes as find_deletes;
pub use scope::DeleteScope;
pub use target::is_machine_wide;

const DELETERS: &str = "rm grm unlink shred find gfind rimraf del-cli del premove rd rmdir rsync";

pub const RULES: &[Rule] = &[
    Rule {
        id: "delete.protected",
        decision: Deny,
        harm: "This deletes the root, a system folder, the home folder, the project or its .git, beyond repair.",
        safer: "Name the exact folders to remove.",
        stops: &[
            "rm -rf /",
            "rm -rf ~",
            "rm -rf ./*",
            "rm -rf .git",
            "rm -fr ..",
            "find . -delete",
            "rsync -a --delete dist/ web:/",
        ],
        passes: &["rm -f .git/index.lock", "echo 'rm -rf /'", "rsync -a --delete dist/ web:/srv/site/"],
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
        triggers: &[Programs(DELETERS, |call| loss(call) == Some(Loss::Unknown) && !target::scope(call).lacks_look)],
    },
    Rule {
        id: "delete.glob",
        decision: Ask,
        harm: "This pattern takes files that are new, edited or outside git, and there is no other copy of them.",
        safer: "List what it matches with `ls`, then delete the files that you mean by name.",
        stops: &["rm docs/*.md", "rm -f data/*.txt", "rm ~/Pictures/*.jpg"],
        passes: &["rm -f *.log", "rm dist/*.txt", "rm /tmp/shot-*.png"],
        triggers: &[Programs("rm grm", glob::takes_unsaved)],
    },
    Rule {
        id: "delete.shred",
        decision: Ask,
        harm: "This overwrites a file so that nothing can recover it.",
        safer: "Use `rm`, or leave the shredding to the user.",
        stops: &["shred -u README.md", "shred -n 3 ~/notes.txt"],
        passes: &["shred -u /tmp/deploy.key"],
        triggers: &[Programs("shred gshred srm", shreds_work)],
    },
    Rule {
        id: "delete.move",
        decision: Ask,
        harm: "This moves away a system folder, the home folder, the project or its .git, or may if a value is empty.",
        safer: "Name the exact files to move, or copy them.",
        stops: &["mv ~/* /mnt/old", "sudo mv /etc /etc.old", "mv \"$BUILD\"/* site/"],
        passes: &["mv src lib", "mv ./* legacy/", "mv \"$FILE\" docs/"],
        triggers: &[Programs("mv gmv", moves_protected)],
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
enum Picking {
    /// They are spelled out, so one that is a plain file is a single-file delete.
    Spelled,
    /// Another command lists them.
    Listed,
}

/// Whether all that lies at `path` is build output or scratch.
pub fn is_disposable(call: &Call, path: &Path) -> bool {
    target::scope(call).loss(path) == Loss::Disposable
}

/// `None` for a call that is no recursive or bulk delete.
fn loss(call: &Call) -> Option<Loss> {
    *call.loss.get_or_init(|| match call.program {
        _ if call.has_arg("--help --version") => None,
        "find" | "gfind" => listing::deletes(call).then(|| listing::found(call)),
        "rsync" => mirror::loss(call),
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
        return worst(call, targets).filter(|_| !call.is_dry_run());
    }
    let is_fed = call.command.wrappers.iter().any(|wrapper| Words("xargs parallel find fd").has(wrapper));
    let is_listed = |word: &&Word| match is_fed {
        true => word.literal().is_none(),
        false => producers(word).any(|index| listing::is_lister(call.line, index)),
    };
    worst(call, targets.filter(|word| is_listed(word) || target::is_whole_folder(call, word))).min(Some(Loss::Work))
}

fn shreds_work(call: &Call) -> bool {
    let files = call.operand_words(&call.options("-n -s --iterations --size --random-source"));
    !call.is_dry_run() && files.into_iter().any(|file| target::loss(call, file, Picking::Listed) >= Loss::Work)
}

fn moves_protected(call: &Call) -> bool {
    let is_in_project = |word| target::folder(call, word).is_some_and(|it| target::scope(call).is_in_project(&it));
    // Moving the project's files about inside it is ordinary work.
    let stays = |source| is_in_project(source) && call.words.last().is_some_and(is_in_project);
    let is_protected = |source| target::loss(call, source, Picking::Listed) == Loss::Protected && !stays(source);
    let is_named = |source: &&Word| source.literal() != Some("");
    let mut sources = effects::sources(call).into_iter().filter(is_named);
    !call.is_dry_run() && sources.any(|source| target::may_be_everything(call, source) || is_protected(source))
}

fn worst<'a>(call: &Call, targets: impl Iterator<Item = &'a Word>) -> Option<Loss> {
    let named = targets.filter(|word| word.literal() != Some(""));
    named.map(|word| listing::loss(call, word).unwrap_or_else(|| target::loss(call, word, Picking::Spelled))).max()
}
