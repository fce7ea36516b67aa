//! Which commands get the network: those that install dependencies.

use std::path::Path;
use std::process::Command;

use crate::process;
use crate::words::Words;

/// Package managers, with their subcommands that fetch and run no test.
const INSTALLERS: &[(Words, Words)] = &[
    (Words("cargo"), Words("add fetch update generate-lockfile")),
    (Words("npm pnpm yarn bun"), Words("add ci install outdated up update upgrade")),
    (Words("uv poetry pdm pipenv"), Words("add install lock sync update")),
    (Words("pip pip3"), Words("download install")),
    (Words("go"), Words("get mod")),
    (Words("bundle composer"), Words("install lock outdated require update")),
    (Words("dotnet"), Words("restore")),
    (Words("mvn ./mvnw"), Words("dependency:* versions:*")),
    (Words("gradle ./gradlew"), Words("dependencies")),
];

/// The tools that would fetch in the middle of a check: a file that shows one, and how to fetch ahead of it.
const FETCHES: &[(&str, &[&str])] = &[
    ("Cargo.toml", &["cargo fetch"]),
    ("go.mod", &["go mod download"]),
    ("uv.lock", &["uv sync --frozen"]),
    ("pom.xml", &["./mvnw -B -q dependency:go-offline", "mvn -B -q dependency:go-offline"]),
    ("gradlew", &["./gradlew --no-daemon testClasses"]),
];

/// Without these, the tools ask their registry first, and fail or wait although the cache has the answer.
const OFFLINE: [&str; 3] = ["CARGO_NET_OFFLINE", "npm_config_offline", "UV_OFFLINE"];
/// A proxy is out of reach, and would be asked for a test's own server too.
const PROXIES: Words = Words("http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Network {
    /// A loopback of its own, and nothing else.
    Closed,
    Open,
}

impl Network {
    /// Tells the tools that `command` starts.
    pub(super) fn announce(self, command: &mut Command) {
        if self == Self::Closed {
            command.envs(OFFLINE.map(|name| (name, "true")));
            PROXIES.iter().for_each(|name| _ = command.env_remove(name));
        }
    }
}

/// Whether `line` is one call of a package manager, to fetch or to resolve dependencies.
pub(super) fn installs(line: &str) -> bool {
    let [program, subcommand, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else { return false };
    !line.contains([';', '&', '|', '`', '(', '\n'])
        && INSTALLERS.iter().any(|(programs, subcommands)| programs.has(program) && subcommands.has(subcommand))
}

/// The lines that fetch the dependencies of the project at `top`, for one that names no `setup`.
pub fn fetches(top: &Path) -> impl Iterator<Item = &'static str> {
    let can_run = |line: &&str| {
        let program = line.split(' ').next().unwrap_or_default();
        if program.contains('/') {
            process::is_executable(&top.join(program))
        } else {
            process::which(program).is_some()
        }
    };
    let shown = FETCHES.iter().filter(|(sign, _)| top.join(sign).exists());
    shown.filter_map(move |(_, lines)| lines.iter().copied().find(can_run))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lone_package_manager_installs() {
        for line in ["cargo update", "npm install *", "go mod tidy", "uv lock", "./mvnw versions:use-next-releases"] {
            assert!(installs(line), "{line}");
        }
        for line in ["cargo test", "npm", "npm test", "uv run pytest", "npm ci && npm test", "mvn install", "npx jest"]
        {
            assert!(!installs(line), "{line}");
        }
    }
}
