//! Which commands get the network: those that install dependencies.

use std::process::Command;

use crate::words::Words;

/// Package managers, with their subcommands that fetch and run no test.
const INSTALLERS: &[(Words, Words)] = &[
    (Words("cargo"), Words("add fetch update generate-lockfile")),
    (Words("npm pnpm yarn bun deno"), Words("add ci install outdated up update upgrade")),
    (Words("uv poetry pdm pipenv"), Words("add install lock sync update")),
    (Words("pip pip3 .venv/bin/pip"), Words("download install")),
    (Words("go"), Words("get mod")),
    (Words("bundle composer"), Words("install lock outdated require update")),
    (Words("mix"), Words("deps.get deps.update")),
    (Words("dotnet"), Words("restore")),
    (Words("mvn ./mvnw"), Words("dependency:* versions:*")),
    (Words("gradle ./gradlew"), Words("dependencies")),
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
    let call = line.strip_prefix("cd ").and_then(|rest| rest.split_once(" && ")).map_or(line, |(_, call)| call);
    let [program, subcommand, ..] = call.split_whitespace().collect::<Vec<_>>()[..] else { return false };
    !line.replacen(" && ", "", usize::from(call != line)).contains([';', '&', '|', '`', '(', '\n'])
        && INSTALLERS.iter().any(|(programs, subcommands)| programs.has(program) && subcommands.has(subcommand))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lone_package_manager_installs() {
        for line in
            ["cargo update", "npm install *", "go mod tidy", "cd api && uv lock", "./mvnw versions:use-next-releases"]
        {
            assert!(installs(line), "{line}");
        }
        for line in [
            "cargo test",
            "npm",
            "npm test",
            "uv run pytest",
            "npm ci && npm test",
            "cd a; make && npm ci",
            "mvn install",
            "npx jest",
        ] {
            assert!(!installs(line), "{line}");
        }
    }
}
