//! The rules of a run, below the binary.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::brief::{EXECUTOR, PLANNER, VERIFIER};
use super::claim;
use super::effort;
use crate::clock::Time;
use crate::deo::DeoRun;
use crate::deo::DueStep;
use crate::deo::EffortLevel;
use crate::deo::Plan;
use crate::deo::{AgentJob, EffortScope, RunBaseline, RunEvent, RunTerms, Setback};
use crate::journal::Record;

fn shipped(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap().replace("\r\n", "\n")
}

fn plan(tasks: Value) -> Plan {
    serde_json::from_value(json!({ "tasks": tasks })).unwrap()
}

/// A run on a branch, with `tasks` planned and then `events`.
fn run(tasks: Value, events: impl IntoIterator<Item = RunEvent>) -> DeoRun {
    let start = [
        RunEvent::Started(RunTerms { base: Some("base".into()), ..RunTerms::default() }),
        RunEvent::Planned { tasks: plan(tasks).tasks },
        RunEvent::Prepared(RunBaseline::default()),
    ];
    DeoRun::of(start.into_iter().chain(events).map(|event| Record { at: Time(0), event }))
}

fn failed_try(id: &str) -> [RunEvent; 2] {
    [
        RunEvent::Dispatched { job: AgentJob::Execute(id.into()), level: EffortLevel::Low, from: None },
        RunEvent::Rejected { task: id.into(), setback: Setback::default() },
    ]
}

fn levels(run: &DeoRun) -> Vec<EffortLevel> {
    run.tasks.iter().map(|tracked| run.next_level(tracked)).collect()
}

#[test]
fn the_skill_the_agents_and_the_manual_agree_with_the_effort_table() {
    for page in ["skills/deo/SKILL.md", "docs/deo.md"] {
        assert!(shipped(page).contains(&EffortLevel::table()), "{page} needs:\n{}", EffortLevel::table());
    }
    for (agent, level) in [(PLANNER, effort::PLANNER), (VERIFIER, effort::VERIFIER)] {
        assert!(shipped(&format!("agents/{}.md", agent.name)).contains(&format!("\neffort: {level}\n")));
    }
    for agent in [PLANNER, EXECUTOR, VERIFIER] {
        assert!(agent.instructions().starts_with("You ") && agent.instructions().contains("without asking"));
    }
}

#[test]
fn no_prompt_counts_down_or_pins_a_model() {
    let forbidden = regex::Regex::new(
        r"(?i)\btokens?\b|budget|\$\d|dollars|\busd\b|remaining|context window|claude-\w+-\d|claude-\d|(opus|sonnet|haiku)[ -]\d",
    );
    let files = ["agents/deo-planner.md", "agents/deo-executor.md", "agents/deo-verifier.md", "skills/deo/SKILL.md"];
    let pages = files.into_iter().chain(["examples/CLAUDE.deo.md", "src/deo/brief.rs"]).map(shipped);
    let rows = EffortLevel::ALL.map(|level| [level.row().steering, level.row().self_check].concat());
    for prompt in pages.chain(rows) {
        assert_eq!(forbidden.as_ref().unwrap().find(&prompt), None);
    }
}

#[test]
fn the_manuals_plan_is_sound() {
    let page = shipped("docs/deo.md");
    let plan: Plan = crate::work::seat::from_text(page.split("```json").nth(1).unwrap()).unwrap();
    assert_eq!((plan.tasks.len(), plan.faults(Path::new("/project"))), (2, Vec::new()));
}

#[test]
fn files_overlap_through_folders_and_globs() {
    let cases = [
        ("a.py", "./A.py", true),
        ("src", "src/a/b.rs", true),
        ("src/", "src2/a.rs", false),
        ("src\\a.rs", "lib/../src/a.rs", true),
        ("src/*.rs", "src/a.rs", true),
        ("src/*.rs", "src/a.md", false),
        ("src/*.rs", "src/*.md", false),
        ("src/a*", "src/*.md", true),
        ("src/**/*.rs", "src/a/b/c.rs", true),
        ("src/**", "docs/**", false),
        ("{src/a,b}/c", "b/c", true),
        ("m{1,2}.py", "m3.py", false),
        ("app/[id].tsx", "app/[id].tsx", true),
        (".", "회의/1.md", true),
    ];
    for (a, b, expected) in cases {
        let (a, b) = ([a.to_owned()], [b.to_owned()]);
        assert_eq!([claim::overlap(&a, &b), claim::overlap(&b, &a)], [expected; 2], "{a:?} and {b:?}");
    }
    assert!(claim::overlap(&[], &["a".into()]));
    assert!(claim::cover(&["docs/".into()], "docs/a/b.md") && !claim::cover(&["**/*.md".into()], "src/a.py"));
}

#[test]
fn each_fault_of_a_plan_is_named() {
    let task = |id: &str, more: Value| {
        let mut task = json!({ "id": id, "spec": "Do it." });
        task.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        task
    };
    let after = |id, other: &str| task(id, json!({ "depends_on": [other] }));
    let mut cases = vec![
        (json!([]), "no tasks"),
        (json!([after("A", "B"), after("B", "C"), after("C", "B")]), "cycle: B → C → B"),
        (json!([after("A", "A")]), "cycle: A → A"),
        (json!([after("A", "Z")]), "unknown id `Z`"),
        (json!([task("A", json!({})), task("a", json!({}))]), "`a` is repeated"),
        (json!([task("../A", json!({}))]), "is no id"),
        (json!([task("All", json!({}))]), "means every task"),
        (json!([task("A", json!({ "spec": " " }))]), "has no `spec`"),
        (json!([task("A", json!({ "depend_on": ["B"] }))]), "did you mean `depends_on`?"),
    ];
    let outside = ["/etc/hosts", "../a", "a/../../b", "~/a", "C:\\a", "..\\a", ".git/config"];
    cases.extend(outside.map(|path| (json!([task("A", json!({ "files": [path] }))]), "outside the project")));
    for (tasks, words) in cases {
        let faults = plan(tasks).faults(Path::new("/project"));
        assert!(matches!(&faults[..], [fault] if fault.contains(words)), "{words}: {faults:?}");
    }
}

#[test]
fn a_retry_rises_to_high_and_no_further() {
    let tasks = json!([{ "id": "A", "effort": "low" }, { "id": "B" }, { "id": "C", "effort": "xhigh" }]);
    let once = run(tasks.clone(), ["A", "B", "C"].into_iter().flat_map(failed_try));
    assert_eq!(levels(&once), [EffortLevel::Medium, EffortLevel::High, EffortLevel::Xhigh]);
    assert_eq!(levels(&run(tasks, ["A", "A"].into_iter().flat_map(failed_try)))[0], EffortLevel::High);
}

#[test]
fn a_task_beats_its_swarm_which_beats_all_in_whatever_order() {
    let tasks = json!([{ "id": "A", "swarm": "s" }, { "id": "B", "swarm": "s" }, { "id": "C" }]);
    let set = |scope, level| RunEvent::EffortSet { scope, level };
    let overrides = [
        set(EffortScope::Task("A".into()), EffortLevel::Xhigh),
        set(EffortScope::Swarm(" S".into()), EffortLevel::Medium),
        set(EffortScope::All, EffortLevel::Low),
    ];
    let events = || failed_try("C").into_iter().chain(overrides.clone());
    assert_eq!(levels(&run(tasks.clone(), events())), [EffortLevel::Xhigh, EffortLevel::Medium, EffortLevel::Low]);
    assert_eq!(levels(&run(tasks, events().chain(failed_try("C"))))[2], EffortLevel::Medium);
}

#[test]
fn only_ready_tasks_with_files_of_their_own_start_and_a_failure_frees_its_place() {
    let tasks = json!([
        { "id": "A", "files": ["src"] },
        { "id": "B", "files": ["src/b.rs"] },
        { "id": "C", "files": ["c"], "depends_on": ["A"] },
        { "id": "D", "files": ["d"] },
        { "id": "E", "files": ["e"] },
    ]);
    let executing = |ids: [&str; 2]| ids.map(|id| DueStep::Agent(AgentJob::Execute(id.into())));
    assert_eq!(run(tasks.clone(), []).due(2), executing(["A", "D"]));
    assert_eq!(run(tasks, ["A"; 3].into_iter().flat_map(failed_try)).due(2), executing(["B", "D"]));
}
