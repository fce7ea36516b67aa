//! `hooks/launch.sh`: which binary it picks, and what it does when there is none.
#![cfg(unix)]

pub mod support;

use std::env::consts::{ARCH, OS};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use assert_cmd::Command;
use predicates::str::contains;
use support::project::{json_of, write_script};
use support::{CHECKOUT, Project};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Stands in for `cargo install`: counts its runs, waits while `hold` exists, and fails if `fail` does.
const CARGO: &str = r#"
echo run >>"$HOME/builds"
while [ -e "$HOME/hold" ]; do sleep 0.05; done
[ -e "$HOME/fail" ] && echo "error: no linker" && exit 101
while [ "$1" != --root ]; do shift; done
mkdir -p "$2/bin" && printf '#!/bin/sh\necho built\n' >"$2/new" && chmod +x "$2/new" && mv "$2/new" "$2/bin/hookbin"
"#;

/// A copy of the plugin with no binary, under an awkward name and with its run bits dropped.
struct Plugin {
    project: Project,
    root: PathBuf,
}

impl Plugin {
    fn new(project: Project) -> Self {
        let root = project.outside().join(r#"the "plugin" 폴더"#);
        for file in
            ["hooks/launch.sh", "hooks/missing.sh", "hooks/build.sh", ".claude-plugin/plugin.json", "Cargo.toml"]
        {
            project.write(root.join(file), fs::read(Path::new(CHECKOUT).join(file)).unwrap());
        }
        Self { project, root }
    }

    fn with_cargo() -> Self {
        Self::new(Project::folder(&[]).with_script("cargo", CARGO))
    }

    fn launch(&self, argument: &str) -> Command {
        let mut launch = self.project.command("/bin/sh");
        launch.arg(self.root.join("hooks/launch.sh")).arg(argument).write_stdin("{}");
        launch
    }

    fn notice(&self, event: &str) -> String {
        json_of(&self.launch(event).assert().success())["systemMessage"].as_str().unwrap().to_owned()
    }

    fn build_folder(&self) -> PathBuf {
        self.project.home.join(".cache/fable-ish/build").join(VERSION)
    }

    fn builds(&self) -> usize {
        fs::read_to_string(self.project.home.join("builds")).unwrap_or_default().lines().count()
    }

    fn bundled(&self) -> PathBuf {
        self.root.join(format!("hooks/bin/{OS}-{ARCH}/hookbin"))
    }

    fn switch(&self, name: &str) -> PathBuf {
        let switch = self.project.home.join(name);
        self.project.write(&switch, "");
        switch
    }

    fn wait_for_build(&self, leaving: &str) {
        let folder = self.build_folder();
        wait_until(|| folder.join(leaving).exists() && !folder.join("lock").exists());
    }
}

fn wait_until(done: impl Fn() -> bool) {
    for _ in 0..3000 {
        if done() {
            return;
        }
        sleep(Duration::from_millis(20));
    }
    panic!("the background build never got there");
}

#[test]
fn takes_the_first_binary_that_exists_and_starts_nothing_else() {
    let project = Project::folder(&[]);
    let named = project.outside().join("named");
    let plugin = Plugin::new(project.with_env("HOOKBIN_BIN", &named));
    let places = [
        named,
        plugin.root.join("hooks/hookbin"),
        plugin.bundled(),
        plugin.build_folder().join("bin/hookbin"),
        plugin.root.join("target/release/hookbin"),
        plugin.project.bin.join("hookbin"),
        plugin.project.home.join(".cargo/bin/hookbin"),
        plugin.project.home.join(".local/bin/hookbin"),
    ];
    for (rank, place) in places.iter().enumerate() {
        write_script(place, &format!(r#"read -r payload; echo "{rank} $1 $payload""#));
    }

    for (rank, place) in places.iter().enumerate() {
        plugin.launch("SessionStart").assert().stdout(format!("{rank} SessionStart {{}}\n"));
        // With no system folders on PATH, any helper program would be "not found" on stderr.
        let mut hot = plugin.launch("Stop");
        hot.env("PATH", &plugin.project.bin).assert().success().stdout(format!("{rank} Stop {{}}\n")).stderr("");
        fs::remove_file(place).unwrap();
    }
}

#[test]
fn restores_a_bundled_binarys_run_bit() {
    let plugin = Plugin::with_cargo();
    write_script(&plugin.bundled(), "echo bundled");
    fs::set_permissions(plugin.bundled(), Permissions::from_mode(0o644)).unwrap();
    plugin.launch("Stop").assert().success().stdout("bundled\n");
}

#[test]
fn passes_over_binaries_for_another_platform_or_version() {
    let plugin = Plugin::with_cargo();
    write_script(&plugin.root.join("hooks/bin/plan9-mips/hookbin"), "echo foreign");
    write_script(&plugin.build_folder().with_file_name("0.0.0").join("bin/hookbin"), "echo old");
    plugin.launch("Stop").assert().success().stdout("");
}

#[test]
fn builds_once_without_waiting_and_says_that_the_gate_is_off_meanwhile() {
    let plugin = Plugin::with_cargo();
    let hold = plugin.switch("hold");
    assert!(plugin.notice("SessionStart").contains("the gate is off"));
    wait_until(|| plugin.builds() == 1);
    for event in ["SessionStart", "UserPromptSubmit"] {
        assert!(plugin.notice(event).contains("being built"));
    }
    for event in ["PreToolUse", "PostToolUse", "Stop"] {
        plugin.launch(event).assert().success().stdout("").stderr("");
    }

    fs::remove_file(hold).unwrap();
    plugin.wait_for_build("bin/hookbin");
    plugin.launch("Stop").assert().success().stdout("built\n");
    assert_eq!(plugin.builds(), 1);
}

#[test]
fn a_failed_build_is_reported_and_tried_again_in_the_next_session() {
    let plugin = Plugin::with_cargo();
    let fail = plugin.switch("fail");
    plugin.notice("SessionStart");
    plugin.wait_for_build("failed");

    let log = plugin.build_folder().join("log");
    assert!(plugin.notice("UserPromptSubmit").contains(&format!("failed; see {}", log.display())));
    assert_eq!(plugin.project.read(log), "error: no linker\n");

    fs::remove_file(fail).unwrap();
    assert!(plugin.notice("SessionStart").contains("tried again"));
    plugin.wait_for_build("bin/hookbin");
    assert_eq!(plugin.builds(), 2);
}

#[test]
fn the_lock_of_a_killed_build_is_taken_over() {
    // An id that now belongs to something else, and a lock that was never written to.
    for lock in [format!("{}\n", std::process::id()), String::new()] {
        let plugin = Plugin::with_cargo();
        plugin.project.write(plugin.build_folder().join("lock"), lock);
        plugin.notice("SessionStart");
        plugin.wait_for_build("bin/hookbin");
        assert_eq!(plugin.builds(), 1);
    }
}

#[test]
fn says_what_to_run_when_it_has_nowhere_to_build() {
    let plugin = Plugin::with_cargo();
    plugin.switch(".cache");
    let notice = plugin.notice("SessionStart");
    assert!(notice.contains(&format!("cargo install --locked --path '{}'", plugin.root.display())), "{notice}");
}

#[test]
fn says_how_to_get_a_binary_when_there_is_no_source() {
    let plugin = Plugin::new(Project::folder(&[]).with_env("HOOKBIN_BIN", "/no/such/hookbin"));
    fs::remove_file(plugin.root.join("Cargo.toml")).unwrap();
    let notice = plugin.notice("SessionStart");
    assert!(notice.contains("HOOKBIN_BIN names /no/such/hookbin") && notice.contains("hookbin install"), "{notice}");
}

#[test]
fn says_to_install_rust_when_there_is_no_cargo() {
    let tools = ["cat", "sed", "tr"].into_iter().fold(Project::folder(&[]), Project::with_program);
    let plugin = Plugin::new(tools.without_system_path());
    let notice = plugin.notice("SessionStart");
    assert!(notice.contains("install Rust") && !plugin.build_folder().exists(), "{notice}");
}

#[test]
fn neither_builds_nor_speaks_when_switched_off() {
    let plugin = Plugin::with_cargo();
    plugin.launch("SessionStart").env("HOOKBIN", "off").assert().success().stdout("");
    assert!(!plugin.build_folder().exists());
}

#[test]
fn a_command_fails_where_a_hook_would_stay_quiet() {
    Plugin::with_cargo().launch("status").assert().code(4).stdout("").stderr(contains("no hookbin binary"));
}

/// Some hosts drop `args`, and give `command` to a shell with the payload on its input.
#[test]
fn each_hooks_command_is_whole_by_itself() {
    let project = support::Project::repository(&[("calc.py", "")]);
    let plugin = project.outside().join("a `touch path` $HOME");
    std::os::unix::fs::symlink(project.copy_plugin(), &plugin).unwrap();
    let config: serde_json::Value = serde_json::from_str(&project.read(plugin.join("hooks/hooks.json"))).unwrap();
    for (event, groups) in config["hooks"].as_object().unwrap() {
        let hook = &groups[0]["hooks"][0];
        let mut shell = project.command("sh");
        shell.args(["-c", hook["command"].as_str().unwrap()]).env("HOOKBIN_BIN", support::HOOKBIN);
        shell.env("CLAUDE_PLUGIN_ROOT", &plugin).env("PLUGIN_ROOT", &plugin);
        let run = shell.write_stdin(r#"{"prompt": "what does `touch note` do?"}"#).assert().success().stderr("");
        let said = String::from_utf8_lossy(&run.get_output().stdout);
        assert_eq!(said.contains("these hooks are for Claude Code"), event == "SessionStart", "{event}: {said}");
        assert!(hook["args"].is_null());
    }
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}
