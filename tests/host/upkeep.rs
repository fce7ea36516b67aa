//! A tick with the real Claude Code in every seat.

use serde_json::json;

use crate::support::Project;
use crate::support::model::{Model, Reply, Request, bash, tool};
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
