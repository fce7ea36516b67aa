//! `loop schedule` and the doctor's look at the loop, with a private home folder and stand-ins for the schedulers.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::project::json_of;
use crate::support::site::SETTINGS;

const ODD_NAME: &str = r#"한글 it's "100%" $HOME & <b>\%\\"#;
const CRONTAB: &str = r#"
case "$1" in
  -l) [ -e "$HOME/crontab" ] || { echo "no crontab for test" >&2; exit 1; }; cat "$HOME/crontab" ;;
  -) cat >"$HOME/crontab" ;;
  *) exit 64 ;;
esac
"#;
const LOGGER: &str = r#"echo "$@" >>"$HOME/scheduler.log""#;

fn site() -> Project {
    let site = Project::site(&[]).with_script("crontab", CRONTAB);
    let mut site = site.with_script("systemctl", LOGGER).with_script("launchctl", LOGGER);
    let odd = site.outside().join(ODD_NAME);
    fs::rename(&site.root, &odd).unwrap();
    site.root = odd;
    site
}

#[track_caller]
fn schedule(site: &Project, args: &[&str]) -> Value {
    let (status, answer) = site.run_loop(&[&["schedule"], args].concat());
    assert_eq!(status, 0, "{answer:#}");
    answer
}

fn text_of(answer: &Value, entry: usize) -> &str {
    answer["entries"][entry]["text"].as_str().unwrap()
}

/// Runs `line` as a scheduler would, and asserts that it made a scheduled tick.
fn assert_ticks(site: &Project, line: &str) {
    let mut shell = site.command("/bin/sh");
    shell.current_dir("/").env_clear().env("HOME", &site.home).args(["-c", line]).assert().success();
    assert!(site.read(".git/hookbin.log").contains("draft: "));
    assert!(site.read(".git/hookbin/loop.jsonl").contains(r#""scheduled":true"#));
}

fn files_in(folder: &Path) -> usize {
    fs::read_dir(folder).map_or(0, Iterator::count)
}

#[test]
fn a_printed_cron_line_ticks_from_a_bare_environment() {
    let site = site().with_env("GH_TOKEN", "made-up");
    let printed = schedule(&site, &["--cron"]);
    let lines: Vec<&str> = text_of(&printed, 0).lines().collect();
    assert!(lines[1].starts_with("30 7 * * * cd ") && lines[2].starts_with("0 8 * * 0 cd "), "{lines:?}");
    assert!(!site.home.join("crontab").exists() && !lines[0].contains("made-up"));

    let command = lines[0].strip_prefix("0 7 * * 1-5 ").unwrap();
    assert!(!command.replace(r"\%", "").contains('%') && !command.contains(r"\\"), "{command}");
    assert_ticks(&site, &command.replace(r"\%", "%"));
}

#[test]
fn other_entries_of_a_crontab_keep_every_byte() {
    let mut site = site();
    let (file, theirs) = (site.home.join("crontab"), b"MAILTO=me\r\n\n# caf\xe9 \n@daily hookbin loop tick\n");
    site.write(&file, theirs);
    schedule(&site, &["--cron", "--install"]);
    let first = fs::read(&file).unwrap();
    assert!(first.starts_with(theirs) && first.len() > theirs.len());

    let first_root = std::mem::replace(&mut site.root, site.bin.with_file_name("second"));
    fs::create_dir(&site.root).unwrap();
    site.git(&["init", "-q"]);
    schedule(&site, &["--cron", "--install"]);
    let both = fs::read(&file).unwrap();

    site.root = first_root;
    schedule(&site, &["--install"]);
    assert_eq!(fs::read(&file).unwrap(), both);
    schedule(&site, &["--remove"]);
    assert_eq!(fs::read(&file).unwrap(), [theirs, &both[first.len()..]].concat());
    assert_eq!(schedule(&site, &["--cron", "--remove"])["entries"], json!([]));
    let journal = site.read(".git/hookbin/loop.jsonl");
    assert_eq!(["\"scheduled\"", "\"unscheduled\""].map(|event| journal.matches(event).count()), [1, 1]);
}

#[test]
fn a_crontab_that_cannot_be_read_is_not_written() {
    let site = site().with_script("crontab", r#"[ "$1" = -l ] && { echo denied >&2; exit 1; }; : >"$HOME/crontab""#);
    for action in ["--install", "--remove"] {
        let (status, answer) = site.run_loop(&["schedule", "--cron", action]);
        assert_says(&answer["error"], "denied");
        assert_eq!((status, site.home.join("crontab").exists()), (4, false));
    }
}

#[test]
fn a_second_scheduler_is_refused() {
    let site = site();
    schedule(&site, &["--cron", "--install"]);
    assert_says(&site.run_loop(&["schedule", "--systemd", "--install"]).1["hint"], "--cron --remove");
    assert_eq!(site.run_loop(&["schedule", "--cron", "--systemd"]).0, 64);
}

#[test]
fn a_long_path_keeps_the_folders_that_are_needed() {
    let site = site();
    let spare = (0..30).map(|number| site.outside().join(format!("spare-{number}")));
    let path: Vec<_> = spare.inspect(|folder| fs::create_dir(folder).unwrap()).chain([site.bin.clone()]).collect();
    let site = site.with_env("PATH", std::env::join_paths(path).unwrap());
    let printed = schedule(&site, &["--launchd"]);
    assert_says(&printed["warnings"][0], "spare-29");
    assert!(text_of(&printed, 0).contains(&format!("{}:/usr/bin:/bin<", site.bin.display())));
}

#[test]
fn systemd_timers_are_enabled_and_removed_alone() {
    let site = site();
    let units = site.home.join(".config/systemd/user");
    site.write(units.join("theirs.timer"), "");
    schedule(&site, &["--systemd", "--install"]);
    let installed = schedule(&site, &["--systemd", "--install"]);
    assert_eq!(files_in(&units), 7);
    assert!(text_of(&installed, 1).contains("OnCalendar=Mon..Fri *-*-* 07:00:00\n"));

    let line = text_of(&installed, 0).split_once("ExecStart=/bin/sh -c \"").unwrap().1.strip_suffix("\"\n").unwrap();
    let escapes = [(r"\\", "\0"), ("\\\"", "\""), ("%%", "%"), ("$$", "$")];
    assert!(
        !escapes.iter().fold(line.to_owned(), |line, (it, _)| line.replace(it, "")).contains(['\\', '"', '%', '$'])
    );
    assert_ticks(
        &site,
        &escapes.iter().fold(line.to_owned(), |line, (it, by)| line.replace(it, by)).replace('\0', "\\"),
    );

    schedule(&site, &["--remove"]);
    let calls = site.read(site.home.join("scheduler.log"));
    assert_eq!(["--user enable --now", "--user disable --now"].map(|call| calls.matches(call).count()), [6, 3]);
    assert_eq!(files_in(&units), 1);
}

#[test]
fn launch_agents_are_loaded_and_removed() {
    let site = site();
    let agents = site.home.join("Library/LaunchAgents");
    let installed = schedule(&site, &["--launchd", "--install"]);
    assert!(text_of(&installed, 0).contains(r#"한글 it's "100%" $HOME &amp; &lt;b&gt;\%\\</string>"#));
    assert_eq!([0, 1, 2].map(|job| text_of(&installed, job).matches("Weekday").count()), [5, 0, 1]);
    assert_eq!(
        (files_in(&agents), site.read(site.home.join("scheduler.log")).matches("bootstrap gui/").count()),
        (3, 3)
    );
    schedule(&site, &["--remove"]);
    assert_eq!(files_in(&agents), 0);
}

#[test]
fn a_workflow_is_written_and_edits_to_it_are_kept() {
    const FILE: &str = ".github/workflows/hookbin-loop.yml";
    let site = site();
    assert_says(&schedule(&site, &["--github-actions"])["warnings"][0], "state = \"remote\"");
    let workflow = site.read(FILE);
    for line in ["persist-credentials: false", "pull-requests: read", "secrets.CLAUDE_CODE_OAUTH_TOKEN"] {
        assert!(workflow.contains(line), "{line}");
    }
    site.write(FILE, workflow + "# mine\n");
    for action in ["--install", "--remove"] {
        assert_eq!(site.run_loop(&["schedule", "--github-actions", action]).0, 4);
    }

    site.write("hookbin.toml", format!("{SETTINGS}state = 'remote'\npush = true\n[seats]\nbilling = 'api-key'\n"));
    site.publish("Ship");
    let printed = schedule(&site, &["--github-actions", "--print"]);
    assert!(["pull-requests: write", "secrets.ANTHROPIC_API_KEY"].iter().all(|it| text_of(&printed, 0).contains(it)));
    assert!(site.read(FILE).ends_with("# mine\n"));
    schedule(&site, &["--github-actions", "--remove"]);
    assert!(!site.root.join(FILE).exists());
}

/// `health: detail` of each of the doctor's findings on `subject`.
fn doctor(site: &Project, subject: &str) -> Value {
    let report = json_of(&site.hookbin().args(["doctor", "--json"]).assert());
    let found = report["findings"].as_array().unwrap().iter().filter(|finding| finding["subject"] == subject);
    found.map(|it| format!("{}: {}\n", it["health"], it["detail"]).replace('"', "")).collect::<String>().into()
}

#[test]
fn the_doctor_sees_only_the_login_that_a_scheduler_would() {
    let claude = r#"[ "$1" = auth ] && [ -e "$HOME/login" -o -n "$IN_SHELL" ] && echo '{"loggedIn":true}'"#;
    let site = site().with_script("claude", claude).with_env("IN_SHELL", "1");
    assert_says(&doctor(&site, "loop claude"), "problem: found, but");
    site.write(site.home.join("login"), "");
    assert_says(&doctor(&site, "loop claude"), "ok: ");
    assert_eq!(doctor(&Project::repository(&[]).with_script("claude", claude), "loop claude"), "");
}

#[test]
fn the_doctor_goes_by_the_billing_that_waits_to_be_committed() {
    let site = site().with_env("ANTHROPIC_API_KEY", "made up");
    site.write("hookbin.toml", format!("{SETTINGS}[seats]\nbilling = 'api-key'\n"));
    assert_says(&doctor(&site, "loop claude"), "warning: the login is this shell's ANTHROPIC_API_KEY");
}

#[test]
fn the_doctor_names_what_would_stop_a_tick_or_leak() {
    let site = site();
    assert_says(&doctor(&site, "loop git"), "ok: reaches origin");
    site.write(site.home.join(".aws/credentials"), "made up");
    site.write("hookbin.toml", format!("{SETTINGS}[guard.rules]\n'git.psh' = 'deny'\n"));
    assert_says(&doctor(&site, "loop"), "problem: hookbin.toml has changes");
    assert_says(&doctor(&site, "settings"), "git.psh");
    site.publish("A rule");
    assert_says(&doctor(&site, "credentials"), "warning: the checks could read");
    site.git(&["remote", "set-url", "origin", "../nowhere.git"]);
    assert_says(&doctor(&site, "loop git"), "problem: ");
    assert_eq!(site.calls("triage").len(), 0);
}

#[test]
fn uninstall_removes_every_repositorys_entries_and_lists_them() {
    let mut site = site();
    fs::remove_file(site.bin.join("claude")).unwrap();
    let (units, agents) = (site.home.join(".config/systemd/user"), site.home.join("Library/LaunchAgents"));
    site.write(site.home.join("crontab"), "@daily backup # hookbin-mine\n");
    site.write(units.join("hookbin-mine-tick.timer"), "");
    for (name, scheduler) in [("a", "--cron"), ("b", "--cron"), ("c", "--systemd"), ("d", "--launchd")] {
        site.root = site.outside().join(name);
        fs::create_dir(&site.root).unwrap();
        site.git(&["init", "-q"]);
        schedule(&site, &[scheduler, "--install"]);
    }
    fs::remove_dir_all(site.outside().join("a")).unwrap();

    let said =
        String::from_utf8(site.hookbin().arg("uninstall").assert().success().get_output().stdout.clone()).unwrap();
    let listed = ["Removed from your crontab", ".timer", ".service", ".plist"].map(|kind| said.matches(kind).count());
    assert_eq!(listed, [6, 3, 3, 3], "{said}");
    assert_eq!(site.read(site.home.join("crontab")), "@daily backup # hookbin-mine\n");
    assert_eq!([files_in(&units), files_in(&agents)], [1, 0]);
    assert_eq!(site.read(site.home.join("scheduler.log")).matches("disable --now").count(), 3);
}

#[test]
fn uninstall_says_when_a_schedule_may_still_run() {
    let site = site();
    fs::remove_file(site.bin.join("claude")).unwrap();
    schedule(&site, &["--systemd", "--install"]);
    let site = site.with_script("crontab", "echo denied >&2; exit 1");
    let schedules = &json_of(&site.hookbin().args(["uninstall", "--json"]).assert().code(4))["schedules"];
    assert_says(&schedules["faults"][0], "denied");
    assert_eq!(schedules["removed"].as_array().unwrap().len(), 6);
}
