//! Each way of installing ends in a chat that is gated.

use std::env::consts::{ARCH, OS};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::calc::DONE;
use crate::chat::{Chat, Played};
use crate::support::project::{json_of, write_script};
use crate::support::{CHECKOUT, HOOKBIN, Project, samples};

fn new_user() -> Chat {
    Chat::plain(Project::repository(samples::SHELL))
}

fn hookbin(chat: &Chat, command: &str) -> Value {
    json_of(&chat.project.hookbin().args([command, "--json"]).assert().success())
}

fn unchecked_edit(chat: &mut Chat, file: &str) -> Played {
    chat.user("create a script").creates(file, "echo hello\n").says(DONE)
}

fn install_from_marketplace(project: &Project) -> PathBuf {
    let clone = project.copy_plugin();
    project.claude().args(["plugin", "marketplace", "add"]).arg(&clone).assert().success();
    project.claude().args(["plugin", "install", "fable-ish"]).assert().success();
    clone
}

#[test]
#[ignore = "needs Claude Code"]
fn install_turns_the_gate_on_and_uninstall_turns_it_off() {
    let mut chat = new_user();
    let installed = hookbin(&chat, "install");
    assert_eq!(hookbin(&chat, "install"), installed);
    let folder = Path::new(installed["folder"].as_str().unwrap());
    let manifest = folder.join(".claude-plugin/plugin.json");
    chat.project.claude().args(["plugin", "validate", "--strict"]).arg(manifest).assert().success();
    assert!(hookbin(&chat, "doctor").to_string().contains("answered a test prompt"));
    unchecked_edit(&mut chat, "one.sh").gets_sent_back();

    assert_eq!(hookbin(&chat, "uninstall")["outcome"], "uninstalled");
    unchecked_edit(&mut chat, "two.sh").gets_through().in_silence();
    assert!(
        !folder.exists() && !chat.project.read(chat.project.home.join(".claude/settings.json")).contains("fable-ish")
    );
    assert_eq!(hookbin(&chat, "uninstall")["outcome"], "not_installed");
}

#[test]
#[ignore = "needs Claude Code"]
fn after_an_upgrade_the_host_runs_the_new_binary() {
    let mut chat = new_user();
    let binary = Path::new(hookbin(&chat, "install")["folder"].as_str().unwrap()).join("hooks/hookbin");
    write_script(&binary, r#"cat >/dev/null; echo '{"systemMessage":"old"}'"#);
    assert!(unchecked_edit(&mut chat, "one.sh").gets_through().notices().contains(&"old".to_owned()));
    chat.project.claude().args(["plugin", "disable", "fable-ish@fable-ish"]).assert().success();

    hookbin(&chat, "install");
    unchecked_edit(&mut chat, "two.sh").gets_sent_back();
}

#[test]
#[ignore = "needs Claude Code"]
fn a_marketplace_install_says_that_it_is_off_until_there_is_a_binary() {
    let mut chat = new_user();
    install_from_marketplace(&chat.project);
    assert!(unchecked_edit(&mut chat, "one.sh").gets_through().notices()[0].contains("the gate is off"));
    chat.project.hookbin().arg("doctor").assert().code(1).stdout(predicates::str::contains("the gate is off"));

    chat.project = chat.project.with_link("hookbin", HOOKBIN.as_ref());
    unchecked_edit(&mut chat, "two.sh").gets_sent_back();
    assert_eq!(hookbin(&chat, "doctor")["outcome"], "ok");
}

#[test]
#[ignore = "needs Claude Code"]
fn the_release_archive_gates_a_chat_even_without_its_run_bits() {
    let mut chat = new_user();
    let (project, platform) = (&chat.project, format!("{OS}-{ARCH}"));
    let [binaries, dist, plugin] = ["binaries", "dist", "fable-ish"].map(|name| project.outside().join(name));
    project.write(binaries.join(&platform).join("hookbin"), fs::read(HOOKBIN).unwrap());
    project.command("sh").arg(Path::new(CHECKOUT).join(".ci/pack.sh")).args([&binaries, &dist]).assert().success();
    let archive = dist.join(format!("fable-ish-{}.tar.gz", env!("CARGO_PKG_VERSION")));
    project.command("tar").arg("-xzf").arg(archive).current_dir(project.outside()).assert().success();
    assert!(project.read(plugin.join("completions/_hookbin")).starts_with("#compdef hookbin"));
    let binary = plugin.join("hooks/bin").join(platform).join("hookbin");
    fs::set_permissions(binary, Permissions::from_mode(0o644)).unwrap();

    project.claude().args(["plugin", "marketplace", "add"]).arg(&plugin).assert().success();
    project.claude().args(["plugin", "install", "fable-ish"]).assert().success();
    unchecked_edit(&mut chat, "one.sh").gets_sent_back();
}

#[test]
#[ignore = "needs Claude Code"]
fn install_takes_over_from_a_marketplace_install() {
    let mut chat = new_user();
    let clone = install_from_marketplace(&chat.project);
    assert_eq!(hookbin(&chat, "install")["replaced"], clone.to_str().unwrap());
    unchecked_edit(&mut chat, "one.sh").gets_sent_back();
}

#[test]
#[ignore = "needs Claude Code"]
fn the_skill_answers_to_both_spellings() {
    let mut chat = new_user();
    hookbin(&chat, "install");
    assert!(chat.user("/fable-ish tidy up").says(DONE).model_heard("Hunt counter-examples"));
    assert!(chat.user("/fablish tidy up").says(DONE).model_heard("fable-ish:fable-ish"));
}
