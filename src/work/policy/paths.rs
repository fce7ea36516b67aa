//! Which paths are out of bounds, and which need a person's eye.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::error::{Error, Result};
use crate::syntax::role;
use crate::words::{Words, file_name};
use crate::work::files;
use crate::work::worktree::{FileContent, FileDiff, Symlink};

/// What sets the rules for later work, in a chat with either host or unattended.
const PROTECTED: Words = Words("hookbin.toml claude.md claude.local.md .claude agents.md agents.override.md .codex");
/// What marks a `loop` folder as a loop's own, and not a module such as `src/loop`.
const LOOP_CONTENTS: Words = Words("skills goals prompts memory guardrails contract.md rulebook.md");
const LOCK_FILES: Words = Words(
    "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json bun.lockb go.sum \
    go.work.sum package.resolved .terraform.lock.hcl pylock.toml",
);
/// Matched against the whole words of a path.
const AREA_WORDS: [(&str, &str); 4] = [
    (
        "auth",
        "auth authn authz authentication authorization authorisation oauth oauth2 oidc saml sso jwt login signin rbac",
    ),
    ("payments", "payment payments billing stripe paypal invoice invoices refund refunds payout payouts"),
    ("migrations", "migration migrations migrate alembic flyway liquibase"),
    ("ADRs", "adr adrs"),
];
/// Matched against runs of whole names in a path.
const AREA_PLACES: [(&str, &str); 2] = [
    (
        "CI",
        ".github/workflows .github/actions .gitea/workflows .forgejo/workflows .gitlab-ci.yml .gitlab/ci .circleci \
         .buildkite .ci .travis.yml .drone.yml .woodpecker .woodpecker.yml .cirrus.yml .teamcity jenkinsfile \
         azure-pipelines.yml azure-pipelines.yaml bitbucket-pipelines.yml appveyor.yml .appveyor.yml cloudbuild.yaml",
    ),
    ("ADRs", "docs/decisions doc/decisions architecture/decisions architecture-decisions decision-records"),
];
const LINK_HOPS: usize = 8;

pub fn is_protected(path: &str, reserved: &[&str]) -> bool {
    // Windows drops a name's final dots and spaces.
    let names: Vec<&str> = path.split(['/', '\\']).map(|name| name.trim_end_matches(['.', ' '])).collect();
    names.iter().any(|name| PROTECTED.has_any_case(name))
        || names.first().is_some_and(|top| reserved.iter().any(|folder| folder.eq_ignore_ascii_case(top)))
        || names.windows(2).any(|pair| pair[0].eq_ignore_ascii_case("loop") && LOOP_CONTENTS.has_any_case(pair[1]))
}

pub fn is_lock_file(path: &str) -> bool {
    let name = file_name(path);
    name.ends_with(".lock") || name.ends_with(".lockfile") || LOCK_FILES.has_any_case(name)
}

/// Every path that `change` bears on: its own, where it links to, and the names that the base's links give it.
pub fn reached(change: &FileDiff, links: &[Symlink]) -> Vec<String> {
    let mut paths: Vec<String> = change.paths().map(str::to_owned).collect();
    let mut fresh = paths.clone();
    for _ in 0..LINK_HOPS {
        fresh = fresh.iter().flat_map(|path| links.iter().filter_map(|link| alias(path, link))).collect();
        fresh.retain(|path| !paths.contains(path));
        paths.extend(fresh.clone());
    }
    if let FileContent::Link(target) = &change.after {
        paths.extend(resolve(&change.path, target));
    }
    paths
}

/// What `path` is called through `link`. A link to a folder above itself gives no name worth knowing.
fn alias(path: &str, link: &Symlink) -> Option<String> {
    let target = resolve(&link.path, &link.target).filter(|target| !link.path.starts_with(&format!("{target}/")))?;
    let rest = path.strip_prefix(&target).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
    Some(format!("{}{rest}", link.path))
}

/// Where a link at `path` leads, unless that is outside the project.
pub fn resolve(path: &str, target: &str) -> Option<String> {
    let from_top = Some(format!("{path}/../{target}")).filter(|_| !target.starts_with('/'))?;
    Some(files::plain_names(&from_top)?.join("/"))
}

pub enum Supervised {
    Usual,
    Listed(GlobSet),
}

impl Supervised {
    /// As in `.gitignore`: a glob with no inner slash matches at any depth, and a folder covers what is in it.
    pub fn new(globs: Option<&[String]>) -> Result<Self> {
        let Some(globs) = globs else { return Ok(Self::Usual) };
        let unreadable =
            |error: globset::Error| Error::cannot(format!("supervised paths: {error}"), "Correct hookbin.toml.");
        let mut set = GlobSetBuilder::new();
        for glob in globs.iter().map(|glob| glob.trim().trim_end_matches('/')) {
            let start = if glob.contains('/') { "" } else { "**/" };
            let glob = glob.trim_start_matches("./").trim_start_matches('/');
            for glob in [format!("{start}{glob}"), format!("{start}{glob}/**")] {
                let glob = GlobBuilder::new(&glob).literal_separator(true).case_insensitive(true).build();
                set.add(glob.map_err(unreadable)?);
            }
        }
        set.build().map(Self::Listed).map_err(unreadable)
    }

    /// Why `path` is supervised, in a word.
    pub fn area(&self, path: &str) -> Option<&'static str> {
        if let Self::Listed(globs) = self {
            return globs.is_match(path).then_some("hookbin.toml");
        }
        let enclosed = format!("/{}/", path.to_ascii_lowercase());
        let by_word =
            AREA_WORDS.iter().find(|(_, words)| role::words(path).any(|word| Words(words).has_any_case(word)));
        let holds = |places: &str| places.split_whitespace().any(|place| enclosed.contains(&format!("/{place}/")));
        let by_place = AREA_PLACES.iter().find(|(_, places)| holds(places));
        by_place.or(by_word).map(|&(area, _)| area).or(enclosed.starts_with("/ci/").then_some("CI"))
    }
}
