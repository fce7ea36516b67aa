//! A tick with the real Claude Code in every seat.

use serde_json::json;

use crate::support::Project;
use crate::support::model::{Model, Reply, Request, bash, tool};
use crate::support::project::json_of;
use crate::support::upkeep::{SETTINGS, order};

/// A repo whose worker takes `steps`, and whose other seats order and pass the work.
fn repo(steps: Vec<Reply>) -> (Project, Model) {
    let model = Model::new(move |request| {
        let answer = match seat_of(request) {
            "triage" => json!({ "actionable": true, "findings": ["notes are missing"] }),
            "conductor" => order("notes"),
            "verifier" => json!({ "verdict": "pass", "reason": "Matches the order." }),
            _ => match steps.get(request.step()) {
                Some(step) => return step.clone(),
                None => json!({ "blocked": false, "notes": "" }),
            },
        };
        tool("StructuredOutput", answer)
    });
    let settings = format!("{SETTINGS}[seats]\nbilling = 'api-key'\n");
    let repo = Project::with_loop(&[("hookbin.toml", &settings), ("CLAUDE.md", "Use tabs.")]);
    (repo.with_claude().with_model(&model).with_sandbox(), model)
}

fn seat_of(request: &Request) -> &'static str {
    let tools = request.0["tools"].as_array().into_iter().flatten();
    let fields =
        tools.filter(|tool| tool["name"] == "StructuredOutput").map(|tool| &tool["input_schema"]["properties"]);
    let seats = [("actionable", "triage"), ("action", "conductor"), ("verdict", "verifier")];
    let found = seats.into_iter().find(|(field, _)| fields.clone().any(|fields| fields.get(field).is_some()));
    found.map_or("worker", |(_, seat)| seat)
}

fn write_notes() -> Reply {
    tool("Write", json!({ "file_path": "notes.txt", "content": "Notes.\n" }))
}

#[test]
#[ignore = "needs Claude Code"]
fn a_tick_ends_in_a_draft_that_only_the_worker_could_write() {
    let (repo, model) = repo(vec![write_notes(), bash("sh check.sh"), bash("touch unlisted")]);
    let ticked = repo.tick("draft");
    assert_eq!(repo.git(&["diff", "--name-only", "main", "loop/1-notes"]), "notes.txt");
    assert!(ticked["warnings"].to_string().contains("touch unlisted") && ticked["cost_usd"].as_f64() > Some(0.0));
    for request in model.requests() {
        assert_eq!(request.tools().contains(&"Write"), seat_of(&request) == "worker");
        assert!(request.system().contains("Use tabs."));
    }
}

#[test]
#[ignore = "needs Claude Code"]
fn a_swapped_worker_ends_the_tick_and_costs_no_trust() {
    let (repo, _model) = repo(vec![write_notes().served_by("claude-haiku-4-5-20251001")]);
    repo.tick("rerouted");
    assert_eq!((repo.record_of("tidy"), repo.loop_branches().len()), ((0, 0), 0));
}

#[test]
#[ignore = "needs Claude Code"]
fn a_key_helper_pays_for_every_seat_and_the_doctor_agrees() {
    let (repo, model) = repo(vec![write_notes()]);
    let repo = repo.with_env("ANTHROPIC_API_KEY", "");
    repo.write(repo.home.join(".claude/key"), "made-up-key");
    repo.write(repo.home.join(".claude/settings.json"), json!({ "apiKeyHelper": "cat key" }).to_string());
    let doctor = || {
        let report = json_of(&repo.hookbin().args(["doctor", "--json"]).assert());
        report["findings"].as_array().unwrap().iter().find(|it| it["subject"] == "loop claude").unwrap().clone()
    };
    assert_eq!(doctor()["health"], "ok");
    repo.tick("draft");
    assert!(model.requests().len() >= 4);

    std::fs::remove_file(repo.home.join(".claude/key")).unwrap();
    assert!(doctor()["hint"].to_string().contains("apiKeyHelper"));
    repo.write("hookbin.toml", SETTINGS);
    repo.publish("Bill the subscription");
    assert!(doctor()["health"] == "problem" && doctor()["hint"].to_string().contains("api-key"), "{}", doctor());
}
