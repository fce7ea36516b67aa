//! The sandbox and the seats' door, through the real binary. Each sandbox that works on this machine is tried.
#![cfg(unix)]

pub mod support;

use std::fs;
use std::path::PathBuf;

use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};
use support::Project;

const SECRET: &str = "made-up-secret";

/// A repository, and a linked copy of it in the home folder.
struct Site {
    project: Project,
    copy: PathBuf,
    flags: Vec<String>,
}

impl Site {
    fn new() -> Self {
        let project = Project::repository(&[("a.txt", "a\n")]).with_env("GH_TOKEN", SECRET).with_env("PLAIN", "kept");
        let copy = project.home.join("copies/it's a copy");
        project.git(&["worktree", "add", "-q", "--detach", copy.to_str().unwrap()]);
        let project = project.with_env("CHECKOUT", copy.join("../../../my project"));
        Self { project, copy, flags: Vec::new() }
    }

    fn in_each_sandbox() -> impl Iterator<Item = Self> {
        let sites = ["bubblewrap", "landlock", "sandbox-exec"]
            .into_iter()
            .map(|name| Self::new().with(&format!("--with={name}")));
        sites.filter(|site| site.run("true").get_output().status.success()).inspect(|site| println!("{:?}", site.flags))
    }

    fn with(mut self, flag: &str) -> Self {
        self.flags.push(flag.to_owned());
        self
    }

    fn run(&self, line: &str) -> Assert {
        self.project.hookbin().arg("sandboxed").args(&self.flags).arg("--").arg(&self.copy).arg(line).assert()
    }

    fn assert_writes_stay_inside(&self) {
        self.run("mkdir d && echo x > d/new && mv d/new new && echo x > /dev/null").success();
        self.run(r#"f=$(mktemp) && echo x > "$f" && cat "$f" && rm "$f""#).success();
        for path in ["$CHECKOUT/stray", "$CHECKOUT/a.txt", "$CHECKOUT/.git/stray", "$HOME/stray", "../stray"] {
            self.run(&format!(r#"echo x > "{path}""#)).failure();
        }
        assert_eq!(self.project.git(&["status", "--porcelain"]), "");
        assert!(self.copy.join("new").exists());
    }

    /// What the door answers, or null when it leaves the call to the host.
    fn knock(&self, tool: &str, input: Value) -> Value {
        let sandbox = json!({ "mode": "off", "mechanism": null, "caches": [] });
        let door = json!({ "folder": self.copy, "commands": ["printenv", "git"], "sandbox": sandbox });
        let payload = json!({ "tool_name": tool, "tool_input": input });
        let run =
            self.project.hookbin().arg("seat-door").arg(door.to_string()).write_stdin(payload.to_string()).assert();
        serde_json::from_slice::<Value>(&run.success().get_output().stdout).unwrap()["hookSpecificOutput"].take()
    }
}

#[test]
fn credentials_leave_the_environment_with_or_without_a_sandbox() {
    for site in Site::in_each_sandbox().chain([Site::new()]) {
        site.run("env; exit 7").code(7).stdout(contains("PLAIN=kept").and(contains(SECRET).not()));
    }
}

#[test]
fn writes_stay_in_the_copy_and_the_temp_folder() {
    Site::in_each_sandbox().for_each(|site| site.assert_writes_stay_inside());
}

#[test]
fn a_repository_in_the_temp_folder_is_still_protected() {
    for mut site in Site::in_each_sandbox() {
        let around = site.project.outside().to_owned();
        site.project = site.project.with_env("TMPDIR", around);
        site.assert_writes_stay_inside();
    }
}

#[test]
fn a_named_cache_is_writable() {
    for site in Site::in_each_sandbox() {
        site.with("--cache=~/tool/cache").run("echo x > ~/tool/cache/a && ! touch ~/tool/b").success();
    }
}

#[test]
fn credential_files_are_hidden_and_others_are_not() {
    for site in Site::in_each_sandbox() {
        let home = &site.project.home;
        for file in [".ssh/key", ".netrc", ".config/gh/hosts.yml", ".npmrc"] {
            site.project.write(home.join(file), format!("_authToken={SECRET}"));
        }
        site.project.write(".env", SECRET);
        site.project.write(home.join(".config/plain"), "visible");
        std::os::unix::fs::symlink(home.join(".ssh"), home.join("link")).unwrap();
        site.run(r#"cd ~; cat .ssh/key link/key .netrc .config/gh/hosts.yml .npmrc "$CHECKOUT/.env" .config/plain"#)
            .stdout("visible");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_environment_of_the_process_that_started_it_is_out_of_sight() {
    for site in Site::in_each_sandbox() {
        let start = r#""$0" sandboxed "$1" -- "$2" "cat /proc/$$/environ /proc/\$PPID/environ"; true"#;
        let run =
            site.project.command("sh").args(["-c", start, support::HOOKBIN, &site.flags[0]]).arg(&site.copy).assert();
        assert!(!String::from_utf8_lossy(&run.get_output().stdout).contains(SECRET));
    }
}

#[test]
fn git_can_read_and_its_link_survives() {
    for site in Site::in_each_sandbox() {
        let link = fs::read(site.copy.join(".git")).unwrap();
        site.run("echo b > a.txt && git status -s && git diff && git log").success().stdout(contains("+b"));
        site.run("git commit -qam change").failure();
        site.run("echo changed > .git");
        assert_eq!(fs::read(site.copy.join(".git")).unwrap(), link);
    }
}

#[test]
fn cargo_tests_run() {
    for mut site in Site::in_each_sandbox() {
        site.project = site.project.with_rust();
        site.project.write(site.copy.join("Cargo.toml"), "[package]\nname = 'a'\nedition = '2021'\n[workspace]\n");
        site.project.write(site.copy.join("src/lib.rs"), "#[test]\nfn passes() {}\n");
        site.run("cargo test --offline --lib").success().stdout(contains("1 passed"));
    }
}

#[test]
fn the_door_wraps_an_allowed_line() {
    let site = Site::new();
    let answer = site.knock("Bash", json!({ "command": "printenv 'PLAIN' 2>&1 | tail -n 1" }));
    assert_eq!(answer["permissionDecision"], "allow", "{answer}");
    let line = answer["updatedInput"]["command"].as_str().unwrap();
    assert!(line.contains(" sandboxed "), "{line}");
    site.project.command("sh").args(["-c", line]).assert().success().stdout("kept\n");
}

#[test]
fn the_door_denies_other_lines_and_what_the_guard_objects_to() {
    let site = Site::new();
    for (line, reason) in [("ls", "runs only these"), ("git push --force origin main", "git.")] {
        let answer = site.knock("Bash", json!({ "command": line }));
        assert_eq!(answer["permissionDecision"], "deny", "{line}");
        assert!(answer["permissionDecisionReason"].as_str().unwrap().contains(reason), "{answer}");
    }
    assert!(!site.project.home.join(".local").exists(), "the door kept a ledger");
}

#[test]
fn the_door_keeps_file_tools_in_the_copy() {
    let site = Site::new();
    std::os::unix::fs::symlink(&site.project.root, site.copy.join("out")).unwrap();
    std::os::unix::fs::symlink(site.project.root.join("absent"), site.copy.join("dangling")).unwrap();
    let write = |path: &str| site.knock("Write", json!({ "file_path": site.copy.join(path) }));
    for path in [".git", "sub/.GIT/config", "../stray", "new/../../stray", "out/stray", "dangling"] {
        assert_eq!(write(path)["permissionDecision"], "deny", "{path}");
    }
    for path in ["a.txt", "새 폴더/b.txt", ".gitignore"] {
        assert_eq!(write(path), Value::Null, "{path}");
    }
}
