//! `loop import`, on both dialects and on tables that people have edited.

use serde_json::{Value, json};

use crate::assert_says;
use crate::support::Project;
use crate::support::project::Files;
use crate::support::seats::writes;
use crate::support::upkeep::BROKEN;

const TRUST: &str = "loop/memory/trust.tsv";
const LOG: &str = "loop/memory/usage.log";
const USAGE: &str = "loop/memory/usage.tsv";
const LEDGER: &str = "loop/memory/goal-ledger.tsv";
const DISPATCH: &str = "loop/memory/dispatch.tsv";
const JOURNAL: &str = ".git/hookbin/loop.jsonl";
const HEADER: &str = "date\tstage\tmodel\tinput\toutput\tthinking\tcache_read\tcost_usd\n";

fn old_repo(files: Files) -> Project {
    Project::with_staffed_loop(files).with_env("TZ", "UTC").with_env("HOOKBIN_NOW", "2026-03-02T12:00")
}

fn import(repo: &Project) -> Value {
    let (status, report) = repo.run_loop(&["import"]);
    assert_eq!(status, 0, "{report}");
    report
}

fn unread(report: &Value) -> Vec<String> {
    let place = |line: &Value| format!("{}:{}", line["file"].as_str().unwrap(), line["line"]);
    report["unread"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn the_template_is_imported_with_its_spend_as_estimates() {
    let repo = old_repo(&[
        (TRUST, "tidy\t12\t11\n"),
        (LOG, "2026-03-02T07:00:00+0000\ttriage\t0.25\n2026-03-01T07:00:00+00:00\tworker\t.50\n"),
        (LEDGER, "2026-03-02T07:30:00+0000\tAdds\tFAIL\t12ms\n2026-03-01T07:30:00+0000\tadds\tpass\t9ms\n"),
        (DISPATCH, "monday: tidied\n"),
        ("loop/memory/STATE.md", "queued: something\n"),
        ("loop/goals/adds.md", "predicate: true\n"),
    ]);
    let report = import(&repo);
    assert_eq!(unread(&report), [format!("{DISPATCH}:1")]);
    assert_says(&report["notes"][0], "STATE.md was left as it is");

    let (_, status) = repo.run_loop(&["status"]);
    assert_eq!(status["skills"], json!([{ "skill": "tidy", "runs": 12, "passes": 11, "tier": "watch" }]));
    assert_eq!([&status["today_usd"], &status["week_usd"]], [0.25, 0.75]);
    assert_eq!(status["seats"][0]["estimated"], true);
    assert_eq!(status["goals"][0]["status"], "violated");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn the_port_is_imported_by_its_headers_and_its_tiers_are_not_believed() {
    let repo = old_repo(&[
        (TRUST, "skill\truns\tpasses\ttier\ntidy\t3\t3\twatch\n"),
        (USAGE, &format!("{HEADER}2026-03-02\tworker\tsonnet\t1200\t30\t4\t500\t0.5\n")),
        (LEDGER, "date\tgoal\tresult\n2026-03-02\tadds\tVIOLATED\n"),
        (DISPATCH, "date\tskill\taction\n2026-03-02\ttidy\texecute\n"),
    ]);
    let report = import(&repo);
    let counts: Vec<&Value> = report["files"].as_array().unwrap().iter().map(|file| &file["imported"]).collect();
    assert!(counts == [1; 4] && unread(&report).is_empty(), "{report}");
    assert_eq!(repo.run_loop(&["trust"]).1["skills"][0]["tier"], "queue");
    let seat = &repo.run_loop(&["audit"]).1["seats"][0];
    assert_eq!((&seat["model"], &seat["usd"]), (&json!("sonnet"), &json!(0.5)));
    assert_ne!(seat["estimated"], true);
}

#[test]
fn every_spelling_of_a_table_is_the_same_table() {
    let repo = old_repo(&[(TRUST, "tidy\t12\t11"), (USAGE, "2026-03-02T07:00:00Z\tworker\tm\t1200\t2\t3\t4\t0.5")]);
    import(&repo);
    let spellings = [
        (TRUST, "\u{feff}# Skill\tRuns\tPasses\r\n\r\n Tidy \t 12\t11 \t\r\n"),
        (TRUST, "#passes\tnote\tSKILL\truns\n11\t\ttidy\t12\n\t\t\t\n"),
        (TRUST, "# how many runs and passes each skill has had so far\ntidy\t\t12\t11\tgood, mostly\n# old\t1\t1"),
        (TRUST, "\u{1b}[32mtidy\u{1b}[0m\t12\t11\n"),
        (TRUST, "skill   runs  passes\n-----\ntidy    12\t11\n"),
        (TRUST, "\"skill\";\"runs\";\"passes\"\r\"tidy\";12.0;11\r"),
        (USAGE, "Cost (USD),Stage,Date,Input\n\"$0.50\",Worker,2026/03/02 07:00,\"1,200\"\n"),
        (USAGE, &format!("{HEADER}2026-03-02 07:00:00 +0000\tworker\t\t-\t\t\t\t0,50\tmine\n{HEADER}")),
        (USAGE, "2026-03-02 07:00:00  worker  m  1200  2  3  4  0.500\n"),
    ];
    let journal = repo.read(JOURNAL);
    for (file, text) in spellings {
        repo.write(file, text);
        let report = import(&repo);
        assert!(report["files"].as_array().unwrap().iter().all(|file| file["already"] == 1), "{text}: {report}");
        assert_eq!((unread(&report), &repo.read(JOURNAL)), (vec![], &journal), "{text}");
    }
}

#[test]
fn every_line_that_cannot_be_read_is_named_and_the_rest_are_kept() {
    let repo = old_repo(&[(LOG, "01/02/2026\ta\t1\n2026-03-02\ta\t-1\n2026-03-02\ta\t1,234\n2026-03-02\ta\tNaN\n")]);
    repo.write(TRUST, b"a 2 1\tmany\t1\n\nb\t2\t3\ntidy\t5\t4\tcaf\xE9\nTIDY\t9\t9\nTotal\t4\t4\n");
    let places = [(TRUST, [1, 3, 5, 6]), (LOG, [1, 2, 3, 4])];
    let places = places.map(|(file, lines)| lines.map(|line| format!("{file}:{line}"))).concat();
    assert_eq!(unread(&import(&repo)), places);
    assert_eq!(repo.record_of("tidy"), (5, 4));
}

#[test]
fn a_second_import_changes_nothing_even_after_ticks() {
    let row = "2026-03-02\ttriage\t0.25\n";
    let repo = old_repo(&[(TRUST, "tidy\t5\t5\n"), (LOG, &row.repeat(2))]);
    import(&repo);
    repo.tick("draft");
    let (journal, repo) = (repo.read(JOURNAL), repo.with_env("TZ", "XXX-9"));
    import(&repo);
    assert_eq!((repo.read(JOURNAL), repo.record_of("tidy")), (journal, (6, 6)));

    repo.write(TRUST, "tidy\t7\t6\n");
    repo.write(LOG, row.repeat(3));
    assert_eq!(import(&repo)["files"][1], json!({ "file": LOG, "imported": 1, "already": 2 }));
    assert_eq!(repo.record_of("tidy"), (8, 7));
}

#[test]
fn a_row_is_the_same_under_another_offset_and_in_another_zone() {
    let hourly = |hours: [u8; 3], offset: &str| {
        hours.map(|hour| format!("2026-03-02T{hour:02}:00:00{offset}\ttriage\t0.25\n")).concat()
    };
    let goal = |date: &str| format!("{date}\tadds\tpass\n");
    let repo = old_repo(&[(LOG, &hourly([7, 8, 9], "+0000")), (LEDGER, &goal("2026-03-01T20:00:00Z"))]);
    import(&repo);
    let (journal, repo) = (repo.read(JOURNAL), repo.with_env("TZ", "XXX-1"));
    repo.write(LEDGER, goal("2026-03-02 05:00:00 +09:00"));
    for rows in
        [hourly([16, 17, 18], "+09:00"), hourly([8, 9, 10], "+0100"), hourly([7, 8, 9], ""), hourly([8, 9, 10], "")]
    {
        repo.write(LOG, &rows);
        import(&repo);
        assert_eq!(repo.read(JOURNAL), journal, "{rows}");
    }
    repo.write(LOG, hourly([16, 17, 18], "+09:00") + &hourly([7, 8, 9], "Z"));
    assert_eq!(import(&repo)["files"][0], json!({ "file": LOG, "imported": 3, "already": 3 }));
}

#[test]
fn an_import_that_was_cut_short_is_finished_by_the_next() {
    let repo = old_repo(&[(LOG, "2026-03-02\ttriage\t0.25\n2026-03-02\tworker\t0.5\n")]);
    import(&repo);
    repo.write(JOURNAL, repo.read(JOURNAL).split("worker").next().unwrap());
    assert_eq!(import(&repo)["files"][0], json!({ "file": LOG, "imported": 1, "already": 1 }));
    assert_eq!(import(&repo)["files"][0]["imported"], 0);
    assert_eq!(repo.run_loop(&["audit"]).1["today_usd"], 0.75);
}

#[test]
fn a_long_record_keeps_its_rate_and_gains_no_tier() {
    let repo = old_repo(&[(TRUST, "a\t100\t95\nb\t1000\t949\nc\t40\t20\nd\t21\t21\ne\t0\t0\n")]);
    import(&repo);
    let records = ["a", "b", "c", "d", "e"].map(|skill| repo.record_of(skill));
    assert_eq!(records, [(20, 19), (20, 18), (20, 10), (20, 20), (0, 0)]);
}

#[test]
fn the_old_gate_becomes_the_check() {
    let repo = old_repo(&[("hookbin.toml", ""), ("loop/guardrails/verify.sh", "set -e\nsh check.sh\n")]);
    assert_says(&import(&repo)["notes"][0], "verify.sh is the check");
    repo.seat_once("worker", writes(BROKEN));
    assert_says(&repo.tick("failed")["reason"], "verify.sh");
    repo.tick("draft");

    repo.write("hookbin.toml", "[verify]\nchecks = ['true']\n");
    assert_says(&import(&repo)["notes"][0], "names other checks");
}
