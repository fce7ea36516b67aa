use std::process::Stdio;
use std::time::{Duration, Instant};

use super::*;

fn wait_for(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "{what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_kill_leaves_the_checkout_alone_and_nothing_running() {
    let project = Project::repository(python::SHOP);
    let (source, note) = ("def net(gross):\n    return -1 + gross  # unreached\n", project.outside().join("pid"));
    project.write("shop.py", source);
    let check = format!("rm shop.py; echo $$ >'{}'; sleep 600", note.display());
    let mut running =
        project.std_command(support::HOOKBIN).args(["prove", "--", &check]).stderr(Stdio::null()).spawn().unwrap();
    wait_for("the check never started", || std::fs::read(&note).is_ok_and(|pid| pid.ends_with(b"\n")));
    running.kill().and_then(|()| running.wait()).unwrap();
    let state =
        || project.command("ps").args(["-o", "stat=", "-p", project.read(&note).trim()]).output().unwrap().stdout;
    wait_for("the check goes on", || matches!(state().trim_ascii(), [] | [b'Z', ..]));
    assert_eq!(project.read("shop.py"), source);
    prove(&project, &[("shop.py", source)], &["--", "true"]);
}

#[test]
fn a_mistyped_check_could_not_run() {
    let project = Project::repository(python::SHOP);
    project.write("shop.py", "def net(gross):\n    return -1 + gross\n");
    let run = project.hookbin().args(["prove", "--", "pytst"]).assert().code(4);
    run.stderr(predicates::str::contains("`pytst` could not run"));
}

#[test]
fn another_language_is_never_proven() {
    let project = Project::repository(&[("Calc.java", "class Calc {}\n")]);
    let answer = prove(&project, &[("Calc.java", "class Calc { int one = 1; } // untried\n")], &[]);
    assert!(answer["changes"][0]["detail"].as_str().unwrap().contains("Python, JavaScript, TypeScript, Rust and Go"));
}

#[test]
fn with_no_change_nothing_runs_and_outside_git_it_says_so() {
    prove(&Project::repository(python::SHOP), &[("README.md", "# Shop\n")], &["--", "false"]);
    Project::folder(python::SHOP)
        .hookbin()
        .arg("prove")
        .assert()
        .code(4)
        .stderr(predicates::str::contains("not a git repository"));
}

#[test]
fn too_large_a_change_is_refused() {
    let project = Project::repository(python::SHOP);
    project.write("table.py", format!("ROWS = [\n{}]\n", "    1,\n".repeat(5001)));
    project.hookbin().arg("prove").assert().code(4).stderr(predicates::str::contains("more than 5000 pieces"));
}
