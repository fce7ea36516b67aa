//! What a command can read and write.

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::support::HOOKBIN;
use crate::support::project::write_script;
use crate::{SECRET, Site};

fn assert_has_no_credentials(site: &Site) {
    site.run("env; exit 7").code(7).stdout(contains("PLAIN=kept").and(contains(SECRET).not()));
}

/// Asserts that no file under `folders`, which are shell words, holds the secret.
fn assert_no_secret_under(site: &Site, folders: &str) {
    site.run(&format!("grep -rsl {SECRET} {folders}; echo searched")).stdout("searched\n");
}

#[test]
fn credentials_leave_the_environment_even_with_the_sandbox_off() {
    assert_has_no_credentials(&Site::open());
}

#[test]
#[ignore = "needs bubblewrap"]
fn no_environment_in_sight_holds_a_credential() {
    let site = Site::new();
    assert_has_no_credentials(&site);
    let start = r#""$0" sandboxed "$1" 'cat /proc/*/environ'; true"#;
    let run = site.project.command("sh").args(["-c", start, HOOKBIN, &site.confinement().to_string()]).assert();
    run.stdout(contains("PLAIN=kept").and(contains(SECRET).not()));
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_home_folder_the_checkout_and_their_neighbours_are_hidden() {
    for site in Site::of_each_kind() {
        for file in [".ssh/key", ".bash_history", "other/notes.txt", ".cargo/credentials.toml", ".local/share/app/db"] {
            site.at_home(file, SECRET);
        }
        for file in ["apps/api/.env", "unsaved.txt", ".git/hookbin/loop.jsonl", "../other/notes.txt"] {
            site.project.write(file, SECRET);
        }
        site.project.git(&["remote", "add", "origin", &format!("https://me:{SECRET}@forge.test/app")]);
        site.link(&site.copy.join("link"), site.project.home.join(".ssh/key"));
        assert_no_secret_under(&site, r#"link ~ "$CHECKOUT/..""#);
        site.run("git log --format=%s").success().stdout("Start\n");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_tools_settings_show_unless_they_hold_a_login() {
    let site = Site::new();
    site.at_home(".npmrc", &format!("//registry.test/:_authToken={SECRET}"));
    site.at_home(".config/pip/pip.conf", &format!("index-url = https://me:{SECRET}@mirror.test"));
    site.at_home(".cargo/config.toml", "plain");
    site.run("cd ~; cat .npmrc .config/pip/pip.conf .cargo/config.toml").stdout("plain");
}

#[test]
#[ignore = "needs bubblewrap"]
fn what_the_guard_calls_a_secret_is_hidden_in_a_folder_that_shows() {
    let site = Site::new().with("readable", json!(["~/data"])).with("secret_paths", json!(["*.licence"]));
    for file in [".env", "keys/id_rsa", "our.licence"] {
        site.at_home(format!("data/{file}"), SECRET);
    }
    site.at_home("data/plain", "visible");
    site.run("cd ~/data; cat .env keys/id_rsa our.licence plain; touch new").failure().stdout("visible");
}

#[test]
#[ignore = "needs bubblewrap"]
fn work_in_place_does_not_see_the_folders_secrets() {
    let mut site = Site::new();
    site.workplace = json!({ "folder": site.project.root });
    site.project.write("apps/api/.env", SECRET);
    site.run("cat apps/api/.env a.txt; echo x > new").success().stdout("a\n");
    assert_eq!([site.project.read("apps/api/.env"), site.project.read("new")], [SECRET, "x\n"]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn only_writes_to_the_copy_last() {
    let site = Site::new();
    site.run("mkdir d && echo x > d/new && mv d/new new && echo x > /dev/null").success();
    site.run(r#"touch "$CHECKOUT/stray" "$CHECKOUT/.git/stray" "$CHECKOUT/.git/refs/stray" ~/stray ../stray"#);
    site.project.command("find").arg(site.project.outside()).args(["-name", "stray"]).assert().stdout("");
    assert!(site.copy.join("new").exists());
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_temp_folder_is_private() {
    let (mut site, temp) = (Site::new(), tempfile::tempdir().unwrap());
    let users = temp.path().join("users");
    site.project = site.project.with_env("TMPDIR", temp.path()).with_env("USERS", &users);
    site.project.write(&users, SECRET);
    site.run(r#"cat "$USERS"; mkdir -p "${USERS%/*}"; echo x > "$USERS"; f=$(mktemp); echo own > "$f"; cat "$f""#)
        .stdout("own\n");
    assert_eq!((site.project.read(&users).as_str(), fs::read_dir(&temp).unwrap().count()), (SECRET, 1));
}

#[test]
#[ignore = "needs bubblewrap"]
fn writes_to_a_cache_stay_with_the_copy() {
    for site in Site::of_each_kind() {
        let site = site.with("caches", json!(["~/tool/cache"]));
        let theirs = if site.sandbox["bubblewrap"]["overlays"] == true { "theirs\n" } else { "" };
        for cache in [".cargo/registry", ".npm/_npx", ".m2/wrapper", ".gradle/wrapper", ".cache/uv", "tool/cache"] {
            site.at_home(format!("{cache}/file"), "theirs\n");
            site.run(&format!("echo ours >> ~/{cache}/file")).success();
            site.run(&format!("cat ~/{cache}/file && rm ~/{cache}/file")).success().stdout(format!("{theirs}ours\n"));
            assert_eq!(site.project.read(site.project.home.join(cache).join("file")), "theirs\n");
        }
        site.run("touch ~/.cache/pip/new").success();
        assert!(!site.project.home.join(".cache/pip").exists());
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_program_on_path_brings_its_libraries_and_nothing_else() {
    let mut site = Site::new();
    let home = site.project.home.clone();
    write_script(&home.join("tools/v1/bin/greet"), "cat ~/tools/v1/lib/greeting");
    site.at_home("tools/v1/lib/greeting", "hello");
    site.link(&home.join("tools/current"), "v1");
    site.link(&home.join(".local/bin/greet"), "../../tools/current/bin/greet");
    [".local/share/notes", "tools/notes", "notes"].iter().for_each(|file| site.at_home(file, SECRET));
    site.project = site.project.with_env("PATH", format!("{0}/.local/bin:{0}:/usr/bin:/bin", home.display()));
    site.run("greet && ! touch ~/.local/bin/planted").success().stdout("hello");
    assert_no_secret_under(&site, "~");
}

#[test]
#[ignore = "needs bubblewrap"]
fn git_can_read_and_its_link_survives() {
    let site = Site::new();
    let link = fs::read(site.copy.join(".git")).unwrap();
    site.run("echo b > a.txt && git status -s && git diff && git log").success().stdout(contains("+b"));
    site.run("git commit -qam change").failure();
    site.run("echo changed > .git || rm .git").failure();
    assert_eq!(fs::read(site.copy.join(".git")).unwrap(), link);
}
