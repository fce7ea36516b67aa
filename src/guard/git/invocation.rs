//! A call of git, split into its global options, its subcommand and that one's options.

use std::path::PathBuf;

use super::GIT;
use super::checkout::Checkout;
use crate::guard::call::Call;
use crate::guard::paths::{self, looks_like_file};
use crate::shell::Word;
use crate::shell::options::Options;
use crate::words::Words;

const GLOBAL_VALUED: &str = "-C -c --git-dir --work-tree --namespace --config-env";
/// The flags of each subcommand whose value could be taken for a flag or an operand.
const VALUED: &[(&str, &str)] = &[
    ("commit", "-m -F -C -c -t --message --file --author --date --trailer --fixup --squash"),
    ("merge stash", "-m -F -s -X --message"),
    ("checkout switch", "-b -B -c -C --orphan --conflict"),
    ("restore", "-s --source"),
    ("clean", "-e --exclude"),
    ("push", "-o --push-option --repo"),
    ("subtree", "-P --prefix"),
];

pub struct Invocation<'a> {
    pub call: &'a Call<'a>,
    pub globals: Options<'a>,
    pub subcommand: &'a str,
    pub options: Options<'a>,
    /// The words that `options` was parsed from. An alias has none.
    pub words: &'a [Word],
}

/// Whether `call` runs one of `subcommands` in a way that `test` holds for.
pub fn on(call: &Call, subcommands: &str, test: fn(&Invocation) -> bool) -> bool {
    read(call, subcommands, test).unwrap_or(false)
}

/// What `reader` makes of `call`, if that runs one of `subcommands`.
pub fn read<T>(call: &Call, subcommands: &str, reader: impl FnOnce(&Invocation) -> T) -> Option<T> {
    let globals = Options::leading(call.is(GIT).then_some(call.args)?, GLOBAL_VALUED);
    let expanded = expand_alias(&globals);
    let (subcommand, args) = expanded.as_deref().unwrap_or(globals.rest).split_first()?;
    if !Words(subcommands).has(subcommand) {
        return None;
    }
    let valued = VALUED.iter().find(|(names, _)| Words(names).has(subcommand)).map_or("", |(_, flags)| flags);
    let options = Options::parse(args, valued).with_abbreviations();
    let words = if expanded.is_some() { &[] } else { &call.words[call.words.len() - args.len()..] };
    let is_help = globals.has("--help") || options.has("-h --help");
    (!is_help).then(|| reader(&Invocation { call, globals, subcommand, options, words }))
}

/// What follows `globals` with its first word replaced, if a `-c alias.NAME=…` among them defines it.
fn expand_alias(globals: &Options) -> Option<Vec<String>> {
    let (name, args) = globals.rest.split_first()?;
    let meaning =
        globals.values("-c").find_map(|it| it.strip_prefix("alias.")?.strip_prefix(name)?.strip_prefix('='))?;
    Some(meaning.split_whitespace().map(str::to_owned).chain(args.iter().cloned()).collect())
}

impl Invocation<'_> {
    pub fn does(&self, verbs: &str) -> bool {
        self.options.first().is_some_and(|verb| Words(verbs).has(verb))
    }

    pub fn is_forced(&self) -> bool {
        self.options.has("-f --force")
    }

    pub fn is_dry(&self) -> bool {
        self.options.has("-n --dry-run")
    }

    fn folder(&self) -> Option<PathBuf> {
        let start = self.call.cwd().filter(|_| self.call.is_local())?;
        Some(self.globals.values("-C").fold(start.to_owned(), |folder, step| folder.join(step)))
    }

    /// The repository that it works in, unless something on the line may point git at another or set it up otherwise.
    pub fn checkout(&self) -> Option<Checkout<'_>> {
        let is_redirected = self.globals.has("-c --config-env --git-dir --work-tree --namespace --icase-pathspecs")
            || self.call.command.env.iter().any(|(name, _)| name.starts_with("GIT_"));
        let folder = self.call.disk.real(&self.folder().filter(|_| !is_redirected && self.call.runs_in_place())?);
        let repository = self.call.disk.repository_around(&folder).filter(|_| self.call.disk.is_folder(&folder))?;
        Some(Checkout { folder, repository, disk: self.call.disk })
    }

    /// Git takes a lone operand of `checkout` for a commit if it can, and for a path otherwise.
    pub fn is_path(&self, operand: &str) -> bool {
        if operand.ends_with('/') || paths::is_wild(operand) || operand.starts_with(['.', '/']) {
            return true;
        }
        let Some(folder) = self.folder() else { return looks_like_file(operand) };
        (looks_like_file(operand) || self.call.disk.exists(&folder.join(operand)))
            && self.call.disk.git(&folder, &["rev-parse", "--quiet", "--verify", operand]).is_none()
    }
}
