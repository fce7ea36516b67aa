//! The project that a remote leads to. Left to itself, `gh` would prefer a remote named `upstream`.

use std::fmt;
use std::process::Command;
use std::time::Duration;

use crate::git::Git;
use crate::process;

pub(super) const GITHUB: &str = "github.com";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ProjectUrl {
    pub host: String,
    /// `OWNER/NAME`.
    pub project: String,
}

impl ProjectUrl {
    /// Reads `https://host/owner/name.git` and `git@host:owner/name.git`.
    pub fn parse(url: &str) -> Option<Self> {
        let (authority, path) = url.split_once("://").map_or(url.split_once(':'), |(_, rest)| rest.split_once('/'))?;
        let host = authority.rsplit('@').next()?.split(':').next()?.to_owned();
        let path = path.trim_matches('/');
        let project = path.strip_suffix(".git").unwrap_or(path).to_owned();
        (!host.is_empty() && project.split('/').count() == 2).then_some(Self { host, project })
    }

    /// Each project that `remote` may stand for, the likeliest first.
    pub fn all_of(git: &Git, remote: &str) -> Vec<Self> {
        // `insteadOf` may lead from a short name to GitHub, or from GitHub to a mirror.
        let urls =
            [git.text(&["remote", "get-url", "--", remote]), git.text(&["config", &format!("remote.{remote}.url")])];
        let mut urls: Vec<String> = urls.into_iter().flatten().collect();
        urls.dedup();
        let mut all: Vec<Self> = urls.iter().flat_map(|url| Self::readings(url)).collect();
        all.dedup();
        all
    }

    fn readings(url: &str) -> Vec<Self> {
        let Some(Self { host, project }) = Self::parse(url) else { return Vec::new() };
        let may_be_alias = !url.starts_with("http") && site(&host) != GITHUB;
        let hosts = may_be_alias.then(|| behind_alias(&host)).flatten().into_iter().chain([host]);
        hosts.map(|host| Self { host: site(&host), project: project.clone() }).collect()
    }
}

/// As `GH_REPO` takes it.
impl fmt::Display for ProjectUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.host, self.project)
    }
}

/// `ssh.github.com` is another name for `github.com`.
fn site(host: &str) -> String {
    let host = host.to_ascii_lowercase();
    host.strip_prefix("ssh.").or(host.strip_prefix("www.")).unwrap_or(&host).to_owned()
}

/// The host that the user's SSH settings mean by `alias`. It makes no connection.
fn behind_alias(alias: &str) -> Option<String> {
    let settings = process::run(Command::new("ssh").args(["-G", "--", alias]), b"", Duration::from_secs(10)).ok()?;
    String::from_utf8_lossy(&settings.stdout).lines().find_map(|line| Some(line.strip_prefix("hostname ")?.to_owned()))
}
