//! A stop after a change to very many files and a narrow run of tests.

use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::hooks::{git_status, launcher, project_of};
use crate::measure::{median, milliseconds};

const FILES: usize = 20_000;
const CHANGED: usize = 2000;
const ROUNDS: usize = 9;

pub fn report() {
    let project = &project_of(FILES);
    let paths: Vec<String> = (0..CHANGED).map(|n| format!("pkg/m{}/f{n}.py", n / 100)).collect();
    let (mut baselines, mut stops) = (Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        let fire = |event: &str, mut payload: Value| {
            (payload["session_id"], payload["cwd"]) = (json!(format!("wide-{round}")), json!(project.root));
            milliseconds(launcher(project, event), &payload.to_string())
        };
        let call = |line: &str| json!({ "tool_name": "Bash", "tool_input": { "command": line }, "tool_use_id": line });
        let (edit, mut test) = (call("sed -i s/X/Y/ pkg/*/*.py"), call("pytest -q tests/test_calc.py"));
        project.git(&["checkout", "-q", "."]);
        fire("UserPromptSubmit", json!({ "prompt": "rename X" }));
        fire("PreToolUse", edit.clone());
        paths.iter().for_each(|path| project.write(path, format!("Y = '{path}'\n")));
        fire("PostToolUse", edit);
        // As long as a short run of tests takes.
        thread::sleep(Duration::from_secs(2));
        fire("PreToolUse", test.clone());
        test["tool_response"] = json!({ "stdout": "3 passed in 0.01s" });
        fire("PostToolUse", test);
        stops.push(fire("Stop", json!({ "last_assistant_message": "Done. All tests pass." })));

        let mut hash = project.std_command("git");
        hash.args(["hash-object", "--stdin-paths"]);
        baselines.push(milliseconds(git_status(project), "") + milliseconds(hash, &paths.join("\n")));
    }
    let (baseline, stop) = (median(baselines), median(stops));
    println!(
        "{CHANGED} of {FILES} files changed: Stop takes {stop:.0} ms, {:.1} × `git status` + hashing them ({baseline:.0} ms)\n",
        stop / baseline
    );
}
