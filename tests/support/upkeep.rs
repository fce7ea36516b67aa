//! A small project that is set up for the loop, with a remote, a stand-in for `gh`, and seats that make a draft.

use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::project::{Files, json_of};
use super::seats::{answers, writes};
use super::{HOOKBIN, Project};

/// It ends inside `[loop]`, so that a test can add keys.
pub const SETTINGS: &str = "[verify]\nchecks = ['sh check.sh']\n\n[loop]\n";
pub const SKILL: &str = "---\nname: tidy\n---\n\n## Steps\n1. Tidy.\n\n## Never\n- Change behaviour.\n";

pub const TIDY: Files = &[("calc.sh", "add() { echo $(($2 + $1)); }\n"), ("notes/new.txt", "a new file\n")];
pub const BROKEN: Files = &[("calc.sh", "add() { echo $(($1 - $2)); }\n")];

pub const CALC: Files = &[
    (".gitignore", "deps/\n"),
    ("README.md", "# calc\n"),
    ("calc.sh", "add() { echo $(($1 + $2)); }\n"),
    ("check.sh", ". ./calc.sh\n[ \"$(add 2 3)\" = 5 ]\n"),
];

/// Logs its calls in `~/gh.log`. It answers `gh issue list` with the file `~/gh/issue-list`, and so on, or else `[]`.
const GH: &str = r#"
echo "$@" >>"$HOME/gh.log"
case "$1 $2" in api*collaborators*) name=collaborators ;; api*) name=api ;; *) name="$1-$2" ;; esac
cat "$HOME/gh/$name" 2>/dev/null || echo '[]'
"#;

/// The conductor's answer that orders `item`.
pub fn order(item: &str) -> Value {
    json!({ "action": "execute", "skill": "tidy", "item": item, "spec": "Tidy add.", "done_when": ["add reads b + a"] })
}

impl Project {
    /// `files` are committed and pushed on top of the usual ones. It has no `claude` yet.
    pub fn with_loop(files: Files) -> Self {
        let own = [("hookbin.toml", SETTINGS), ("loop/skills/tidy/SKILL.md", SKILL)];
        let project = Self::repository(&[CALC, &own, files].concat()).with_script("gh", GH);
        project.git(&["init", "-q", "--bare", "../origin.git"]);
        project.git(&["remote", "add", "origin", &project.outside().join("origin.git").to_string_lossy()]);
        project.git(&["push", "-qu", "origin", "main"]);
        project.with_sandbox_off()
    }

    /// [`Self::with_loop`], with stand-in seats that order, do and pass one chore.
    pub fn with_staffed_loop(files: Files) -> Self {
        let repo = Self::with_loop(files).with_seats();
        repo.seat("triage", answers(json!({ "actionable": true, "findings": ["add is untidy"] })))
            .seat("conductor", answers(order("add-order")))
            .seat("worker", writes(TIDY))
            .seat("verifier", answers(json!({ "verdict": "pass", "reason": "Matches the order." })));
        repo
    }

    /// Sets what `gh` prints for a call such as `issue-list`, `label-list` or `collaborators`.
    pub fn gh_answers(&self, call: &str, answer: Value) {
        self.write(self.home.join("gh").join(call), answer.to_string());
    }

    /// Commits everything and pushes it.
    pub fn publish(&self, message: &str) {
        self.commit(message);
        self.git(&["push", "-q"]);
    }

    /// The exit status and the object of `hookbin loop ARGS --json`.
    pub fn run_loop(&self, args: &[&str]) -> (i32, Value) {
        let run = self.hookbin().arg("loop").args(args).arg("--json").assert();
        (run.get_output().status.code().unwrap(), json_of(&run))
    }

    /// Runs a tick, which must end with `outcome` and that outcome's exit status.
    #[track_caller]
    pub fn tick(&self, outcome: &str) -> Value {
        let wanted = match outcome {
            "failed" => 1,
            "rerouted" | "refused" => 2,
            "budget" => 3,
            "error" => 4,
            _ => 0,
        };
        let (status, ticked) = self.run_loop(&["tick"]);
        assert_eq!((status, &ticked["outcome"]), (wanted, &json!(outcome)), "{ticked:#}");
        ticked
    }

    pub fn start_tick(&self) -> Child {
        let mut command = self.std_command(HOOKBIN);
        command.args(["loop", "tick", "--json"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    }

    /// A skill's runs and passes.
    pub fn record_of(&self, skill: &str) -> (u64, u64) {
        let (_, trust) = self.run_loop(&["trust"]);
        let row = trust["skills"].as_array().unwrap().iter().find(|row| row["skill"] == skill);
        row.map_or((0, 0), |row| (row["runs"].as_u64().unwrap(), row["passes"].as_u64().unwrap()))
    }

    pub fn queue(&self) -> Vec<Value> {
        self.run_loop(&["queue"]).1["items"].as_array().unwrap().clone()
    }

    pub fn loop_branches(&self) -> Vec<String> {
        self.git(&["branch", "--list", "loop/*", "--format=%(refname:short)"]).lines().map(str::to_owned).collect()
    }

    /// Appends events to the loop's journal, dated long ago.
    pub fn journal(&self, events: impl IntoIterator<Item = Value>) {
        let path = self.root.join(".git/hookbin/loop.jsonl");
        let lines = events.into_iter().map(|event| format!("{{\"at\":0,\"event\":{event}}}\n"));
        self.write(&path, std::fs::read_to_string(&path).unwrap_or_default() + &lines.collect::<String>());
    }

    /// Gives `skill` a past of `passes` approved runs, under the first ids.
    pub fn earn(&self, skill: &str, passes: u32) {
        self.journal((1..=passes).flat_map(|id| {
            let order = json!({ "skill": skill, "item": format!("old-{id}"), "spec": "Old.", "done_when": [] });
            let run = json!({ "base": "", "work": { "labels": [] }, "ruling": "passed", "holds": [], "cost_usd": 0 });
            [
                json!({ "ordered": { "id": id, "order": order } }),
                json!({ "judged": { "id": id, "run": run } }),
                json!({ "drafted": { "id": id, "draft": { "labels": [] } } }),
                json!({ "approved": { "id": id } }),
            ]
        }));
    }
}
