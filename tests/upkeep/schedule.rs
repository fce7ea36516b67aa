//! `loop schedule` and the doctor's look at the loop, with a private home folder and stand-ins for the schedulers.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::project::json_of;
use crate::support::upkeep::SETTINGS;

const ODD_NAME: &str = r#"한글 it's "100%" $HOME & <b>\%\\"#;
const CRONTAB: &str = r#"
case "$1" in
  -l) [ -e "$HOME/crontab" ] || { echo "no crontab for test" >&2; exit 1; }; cat "$HOME/crontab" ;;
  -) cat >"$HOME/crontab" ;;
  *) exit 64 ;;
esac
"#;
const LOGGER: &str = r#"echo "$@" >>"$HOME/scheduler.log""#;

fn repo() -> Project {
    let repo = Project::with_staffed_loop(&[]).with_script("crontab", CRONTAB);
    let mut repo = repo.with_script("systemctl", LOGGER).with_script("launchctl", LOGGER);
    let odd = repo.outside().join(ODD_NAME);
    fs::rename(&repo.root, &odd).unwrap();
    repo.root = odd;
    repo
}

#[track_caller]
fn schedule(repo: &Project, args: &[&str]) -> Value {
    let (status, answer) = repo.run_loop(&[&["schedule"], args].concat());
    assert_eq!(status, 0, "{answer:#}");
    answer
}

fn text_of(answer: &Value, entry: usize) -> &str {
    answer["entries"][entry]["text"].as_str().unwrap()
}

/// Runs `line` as a scheduler would, and asserts that it made a scheduled tick.
fn assert_ticks(repo: &Project, line: &str) {
    let mut shell = repo.command("/bin/sh");
    shell.current_dir("/").env_clear().env("HOME", &repo.home).args(["-c", line]).assert().success();
    assert!(repo.read(".git/hookbin.log").contains("draft: "));
    assert!(repo.read(".git/hookbin/loop.jsonl").contains(r#""scheduled":true"#));
}

fn files_in(folder: &Path) -> usize {
    fs::read_dir(folder).map_or(0, Iterator::count)
}

#[test]
fn a_printed_cron_line_ticks_from_a_bare_environment() {
    let repo = repo().with_env("GH_TOKEN", "made-up");
    let printed = schedule(&repo, &["--cron"]);
    let lines: Vec<&str> = text_of(&printed, 0).lines().collect();
    assert!(lines[1].starts_with("30 7 * * * cd ") && lines[2].starts_with("0 8 * * 0 cd "), "{lines:?}");
    assert!(!repo.home.join("crontab").exists() && !lines[0].contains("made-up"));

    let command = lines[0].strip_prefix("0 7 * * 1-5 ").unwrap();
    assert!(!command.replace(r"\%", "").contains('%') && !command.contains(r"\\"), "{command}");
    assert_ticks(&repo, &command.replace(r"\%", "%"));
}

#[test]
fn entries_carry_the_connection_and_name_the_credentials_that_they_leave_out() {
    let carried = [
        ("HTTPS_PROXY", "http://proxy.test:3128"),
        ("no_proxy", "localhost,.corp.test"),
        ("ANTHROPIC_BASE_URL", "https://gateway.test/v1"),
        ("CLAUDE_CODE_USE_BEDROCK", "1"),
        ("AWS_REGION", "eu-west-1"),
        ("NODE_EXTRA_CA_CERTS", "/opt/openssl@3/cert.pem"),
    ];
    let withheld = [
        ("HTTP_PROXY", "me:made-up@proxy.test:3128"),
        ("ANTHROPIC_BEDROCK_BASE_URL", "https://gateway.test/?k=made-up"),
        ("AWS_SECRET_ACCESS_KEY", "made-up"),
        ("ANTHROPIC_CUSTOM_HEADERS", "X-Team: made-up"),
        ("CLAUDE_CODE_CLIENT_KEY", "made-up\nkey"),
    ];
    let repo = carried.iter().chain(&withheld).fold(repo(), |repo, (name, value)| repo.with_env(name, value));
    for scheduler in ["--cron", "--systemd", "--launchd"] {
        let installed = schedule(&repo, &[scheduler, "--install"]);
        let entry = text_of(&installed, 0);
        assert!(carried.iter().all(|(name, value)| entry.contains(name) && entry.contains(value)), "{entry}");
        withheld.iter().for_each(|(name, _)| assert_says(&installed["warnings"][0], name));
        assert!(!(installed.to_string() + &repo.read(".git/hookbin/schedule.json")).contains("made-up"));
        schedule(&repo, &["--remove"]);
    }
    let warnings = &schedule(&repo, &["--github-actions", "--print"])["warnings"];
    assert_says(&warnings[1], "CLAUDE_CODE_USE_BEDROCK");
    assert_says(&warnings[2], "60 days");
}

#[test]
fn other_entries_of_a_crontab_keep_every_byte() {
    let mut repo = repo();
    let (file, theirs) = (repo.home.join("crontab"), b"MAILTO=me\r\n\n# caf\xe9 \n@daily hookbin loop tick\n");
    repo.write(&file, theirs);
    schedule(&repo, &["--cron", "--install"]);
    let first = fs::read(&file).unwrap();
    assert!(first.starts_with(theirs) && first.len() > theirs.len());

    let first_root = std::mem::replace(&mut repo.root, repo.bin.with_file_name("second"));
    fs::create_dir(&repo.root).unwrap();
    repo.git(&["init", "-q"]);
    schedule(&repo, &["--cron", "--install"]);
    let both = fs::read(&file).unwrap();

    repo.root = first_root;
    schedule(&repo, &["--install"]);
    assert_eq!(fs::read(&file).unwrap(), both);
    schedule(&repo, &["--remove"]);
    assert_eq!(fs::read(&file).unwrap(), [theirs, &both[first.len()..]].concat());
    assert_eq!(schedule(&repo, &["--cron", "--remove"])["entries"], json!([]));
    let journal = repo.read(".git/hookbin/loop.jsonl");
    assert_eq!(["\"scheduled\"", "\"unscheduled\""].map(|event| journal.matches(event).count()), [1, 1]);
}

#[test]
fn a_crontab_that_cannot_be_read_is_not_written() {
    let repo = repo().with_script("crontab", r#"[ "$1" = -l ] && { echo denied >&2; exit 1; }; : >"$HOME/crontab""#);
    for action in ["--install", "--remove"] {
        let (status, answer) = repo.run_loop(&["schedule", "--cron", action]);
        assert_says(&answer["error"], "denied");
        assert_eq!((status, repo.home.join("crontab").exists()), (4, false));
    }
}

#[test]
fn a_second_scheduler_is_refused() {
    let repo = repo();
    schedule(&repo, &["--cron", "--install"]);
    assert_says(&repo.run_loop(&["schedule", "--systemd", "--install"]).1["hint"], "--cron --remove");
    assert_eq!(repo.run_loop(&["schedule", "--cron", "--systemd"]).0, 64);
}

#[test]
fn a_long_path_keeps_the_folders_that_are_needed() {
    let repo = repo();
    let spare = (0..30).map(|number| repo.outside().join(format!("spare-{number}")));
    let path: Vec<_> = spare.inspect(|folder| fs::create_dir(folder).unwrap()).chain([repo.bin.clone()]).collect();
    let repo = repo.with_env("PATH", std::env::join_paths(path).unwrap());
    let printed = schedule(&repo, &["--launchd"]);
    assert_says(&printed["warnings"][0], "spare-29");
    assert!(text_of(&printed, 0).contains(&format!("{}:/usr/bin:/bin<", repo.bin.display())));
}

#[test]
fn systemd_timers_are_enabled_and_removed_alone() {
    let repo = repo();
    let units = repo.home.join(".config/systemd/user");
    repo.write(units.join("theirs.timer"), "");
    schedule(&repo, &["--systemd", "--install"]);
    let installed = schedule(&repo, &["--systemd", "--install"]);
    assert_eq!(files_in(&units), 7);
    assert!(text_of(&installed, 1).contains("OnCalendar=Mon..Fri *-*-* 07:00:00\n"));

    let line = text_of(&installed, 0).split_once("ExecStart=/bin/sh -c \"").unwrap().1.strip_suffix("\"\n").unwrap();
    let escapes = [(r"\\", "\0"), ("\\\"", "\""), ("%%", "%"), ("$$", "$")];
    assert!(
        !escapes.iter().fold(line.to_owned(), |line, (it, _)| line.replace(it, "")).contains(['\\', '"', '%', '$'])
    );
    assert_ticks(
        &repo,
        &escapes.iter().fold(line.to_owned(), |line, (it, by)| line.replace(it, by)).replace('\0', "\\"),
    );

    schedule(&repo, &["--remove"]);
    let calls = repo.read(repo.home.join("scheduler.log"));
    assert_eq!(["--user enable --now", "--user disable --now"].map(|call| calls.matches(call).count()), [6, 3]);
    assert_eq!(files_in(&units), 1);
}

#[test]
fn launch_agents_are_loaded_and_removed() {
    let repo = repo();
    let agents = repo.home.join("Library/LaunchAgents");
    let installed = schedule(&repo, &["--launchd", "--install"]);
    assert!(text_of(&installed, 0).contains(r#"한글 it's "100%" $HOME &amp; &lt;b&gt;\%\\</string>"#));
    assert_eq!([0, 1, 2].map(|job| text_of(&installed, job).matches("Weekday").count()), [5, 0, 1]);
    assert_eq!(
        (files_in(&agents), repo.read(repo.home.join("scheduler.log")).matches("bootstrap gui/").count()),
        (3, 3)
    );
    schedule(&repo, &["--remove"]);
    assert_eq!(files_in(&agents), 0);
}

#[test]
fn a_workflow_is_written_and_edits_to_it_are_kept() {
    const FILE: &str = ".github/workflows/hookbin-loop.yml";
    let repo = repo();
    assert_says(&schedule(&repo, &["--github-actions"])["warnings"][0], "state = \"remote\"");
    let workflow = repo.read(FILE);
    for line in [
        "persist-credentials: false",
        "pull-requests: read",
        "secrets.CLAUDE_CODE_OAUTH_TOKEN",
        "lfs: true",
        "submodules: recursive",
        "--allow-scripts=@anthropic-ai/claude-code",
        "cron: '23 7 * * 1-5'",
        "'23 7 * * 1-5') exec hookbin loop tick",
    ] {
        assert!(workflow.contains(line), "{line}");
    }
    repo.write(FILE, workflow + "# mine\n");
    for action in ["--install", "--remove"] {
        assert_eq!(repo.run_loop(&["schedule", "--github-actions", action]).0, 4);
    }

    repo.write("hookbin.toml", format!("{SETTINGS}state = 'remote'\npush = true\n[seats]\nbilling = 'api-key'\n"));
    repo.publish("Ship");
    let printed = schedule(&repo, &["--github-actions", "--print"]);
    assert!(["pull-requests: write", "secrets.ANTHROPIC_API_KEY"].iter().all(|it| text_of(&printed, 0).contains(it)));
    assert!(repo.read(FILE).ends_with("# mine\n"));
    schedule(&repo, &["--github-actions", "--remove"]);
    assert!(!repo.root.join(FILE).exists());
}

/// `health: detail` of each of the doctor's findings on `subject`.
fn doctor(repo: &Project, subject: &str) -> Value {
    let report = json_of(&repo.hookbin().args(["doctor", "--json"]).assert());
    let found = report["findings"].as_array().unwrap().iter().filter(|finding| finding["subject"] == subject);
    found.map(|it| format!("{}: {}\n", it["health"], it["detail"]).replace('"', "")).collect::<String>().into()
}

#[test]
fn the_doctor_sees_only_the_login_that_a_scheduler_would() {
    let claude = r#"[ "$3" = auth ] && [ -e "$HOME/login" -o -n "$IN_SHELL" ] && echo '{"loggedIn":true}'"#;
    let repo = repo().with_script("claude", claude).with_env("IN_SHELL", "1");
    assert_says(&doctor(&repo, "loop claude"), "problem: found, but");
    repo.write(repo.home.join("login"), "");
    assert_says(&doctor(&repo, "loop claude"), "ok: ");
    assert_eq!(doctor(&Project::repository(&[]).with_script("claude", claude), "loop claude"), "");
}

#[test]
fn the_doctor_goes_by_the_billing_that_waits_to_be_committed() {
    let repo = repo().with_env("ANTHROPIC_API_KEY", "made up");
    repo.write("hookbin.toml", format!("{SETTINGS}[seats]\nbilling = 'api-key'\n"));
    assert_says(&doctor(&repo, "loop claude"), "warning: the login is this shell's ANTHROPIC_API_KEY");
}

#[test]
fn the_doctor_names_what_would_stop_a_tick_or_leak() {
    let repo = repo();
    assert_says(&doctor(&repo, "loop git"), "ok: reaches origin");
    repo.write(repo.home.join(".aws/credentials"), "made up");
    repo.write("hookbin.toml", format!("{SETTINGS}[guard.rules]\n'git.psh' = 'deny'\n"));
    assert_says(&doctor(&repo, "loop"), "problem: hookbin.toml has changes");
    assert_says(&doctor(&repo, "settings"), "git.psh");
    repo.publish("A rule");
    assert_says(&doctor(&repo, "credentials"), "warning: the checks could read");
    repo.git(&["remote", "set-url", "origin", "../nowhere.git"]);
    assert_says(&doctor(&repo, "loop git"), "problem: ");
    assert_eq!(repo.calls("triage").len(), 0);
}

#[test]
fn uninstall_removes_every_repositorys_entries_and_lists_them() {
    let mut repo = repo();
    fs::remove_file(repo.bin.join("claude")).unwrap();
    let (units, agents) = (repo.home.join(".config/systemd/user"), repo.home.join("Library/LaunchAgents"));
    repo.write(repo.home.join("crontab"), "@daily backup # hookbin-mine\n");
    repo.write(units.join("hookbin-mine-tick.timer"), "");
    for (name, scheduler) in [("a", "--cron"), ("b", "--cron"), ("c", "--systemd"), ("d", "--launchd")] {
        repo.root = repo.outside().join(name);
        fs::create_dir(&repo.root).unwrap();
        repo.git(&["init", "-q"]);
        schedule(&repo, &[scheduler, "--install"]);
    }
    fs::remove_dir_all(repo.outside().join("a")).unwrap();

    let said =
        String::from_utf8(repo.hookbin().arg("uninstall").assert().success().get_output().stdout.clone()).unwrap();
    let listed = ["Removed from your crontab", ".timer", ".service", ".plist"].map(|kind| said.matches(kind).count());
    assert_eq!(listed, [6, 3, 3, 3], "{said}");
    assert_eq!(repo.read(repo.home.join("crontab")), "@daily backup # hookbin-mine\n");
    assert_eq!([files_in(&units), files_in(&agents)], [1, 0]);
    assert_eq!(repo.read(repo.home.join("scheduler.log")).matches("disable --now").count(), 3);
}

#[test]
fn uninstall_says_when_a_schedule_may_still_run() {
    let repo = repo();
    fs::remove_file(repo.bin.join("claude")).unwrap();
    schedule(&repo, &["--systemd", "--install"]);
    let repo = repo.with_script("crontab", "echo denied >&2; exit 1");
    let schedules = &json_of(&repo.hookbin().args(["uninstall", "--json"]).assert().code(4))["schedules"];
    assert_says(&schedules["faults"][0], "denied");
    assert_eq!(schedules["removed"].as_array().unwrap().len(), 6);
}
