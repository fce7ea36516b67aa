//! The hook that a seat's tool calls pass.

use assert_cmd::assert::Assert;
use serde_json::{Value, json};

use crate::Site;

impl Site {
    /// What the filter answers, or null when it leaves the call to the host.
    fn knock_with(&self, commands: &[&str], tool: &str, input: Value) -> Value {
        let filter = json!({ "folder": self.copy, "commands": commands, "confinement": self.confinement() });
        let payload = json!({ "tool_name": tool, "tool_input": input });
        let run =
            self.project.hookbin().arg("tool-filter").arg(filter.to_string()).write_stdin(payload.to_string()).assert();
        serde_json::from_slice::<Value>(&run.success().get_output().stdout).unwrap()["hookSpecificOutput"].take()
    }

    fn knock(&self, tool: &str, input: Value) -> Value {
        self.knock_with(&["git"], tool, input)
    }

    /// Runs what the filter makes of `line`, for a worker that has `commands`.
    pub fn through_the_door(&self, commands: &[&str], line: &str) -> Assert {
        let answer = self.knock_with(commands, "Bash", json!({ "command": line }));
        assert_eq!(answer["permissionDecision"], "allow", "{answer}");
        self.project.command("sh").args(["-c", answer["updatedInput"]["command"].as_str().unwrap()]).assert()
    }
}

#[test]
fn the_door_wraps_an_allowed_line() {
    let site = Site::open();
    site.project.write(site.copy.join("check.sh"), "printenv PLAIN GH_TOKEN");
    site.through_the_door(&["sh check.sh"], "sh 'check.sh' 2>&1 | tail -n 1").success().stdout("kept\n");
}

#[test]
fn the_door_follows_no_link_out_of_the_copy() {
    let site = Site::open();
    site.link(&site.copy.join("out"), &site.project.root);
    site.link(&site.copy.join("in"), "a.txt");
    assert_eq!(site.knock("Read", json!({ "file_path": "out/a.txt" }))["permissionDecision"], "deny");
    assert_eq!(site.knock("Grep", json!({ "path": "out" }))["permissionDecision"], "deny");
    assert_eq!(site.knock("Read", json!({ "file_path": "in" })), Value::Null);
}

#[test]
fn the_door_denies_other_lines_and_what_the_guard_objects_to() {
    let site = Site::open();
    for (line, reason) in [("date", "runs only these"), ("git push --force origin main", "git.")] {
        let answer = site.knock("Bash", json!({ "command": line }));
        assert_eq!(answer["permissionDecision"], "deny", "{line}");
        assert!(answer["permissionDecisionReason"].as_str().unwrap().contains(reason), "{answer}");
    }
    assert!(!site.project.home.join(".local").exists(), "the filter kept a ledger");
}

#[test]
fn the_door_keeps_file_tools_in_the_copy() {
    let site = Site::open();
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

fn keeps_house(site: &Site) {
    site.project.write(site.copy.join("scratch.txt"), "");
    let line = "mkdir -p new && mv a.txt new/b.txt && rm scratch.txt && git status --short && git diff | tail -n 1";
    site.through_the_door(&[], line).success().stdout(" D a.txt\n?? new/\n-a\n");

    site.link(&site.copy.join("out"), &site.project.root);
    site.project.write(site.copy.join(".env"), "KEY=made-up");
    for line in ["rm out/a.txt", "mv new ..", "rm .git", "mv .env plain.txt"] {
        assert_eq!(site.knock("Bash", json!({ "command": line }))["permissionDecision"], "deny", "{line}");
    }
}

#[test]
fn a_worker_deletes_renames_and_sees_its_diff_in_its_copy_alone() {
    keeps_house(&Site::open());
}

#[test]
#[ignore = "needs bubblewrap"]
fn housekeeping_works_in_the_sandbox() {
    keeps_house(&Site::new());
}

#[test]
fn a_program_that_is_installed_in_the_copy_is_found() {
    let site = Site::open();
    crate::support::project::write_script(&site.copy.join(".venv/bin/ruff"), "echo linted");
    site.through_the_door(&["ruff check"], "ruff check src").success().stdout("linted\n");
}
