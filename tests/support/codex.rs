//! The real Codex CLI, with no account. A `codex` on this machine's `PATH` is never used.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use super::Project;

/// Names the pinned Codex. `.ci/run` installs that and sets this.
const VARIABLE: &str = "HOOKBIN_TEST_CODEX";
/// In a subagent's task, so that the model can tell who asks.
pub const SUBAGENTS_TASK: &str = "You are the subagent.";

pub const SETTINGS: &str = r#"# The user's own settings.
model_provider = "scripted"
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }
features = { daemon_auto_start = false, daemon_updates = false }

[model_providers.scripted]
name = "scripted"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"#;

#[derive(Default)]
struct Script {
    /// The main agent's replies and a subagent's, each with the next one last.
    replies: [Vec<Value>; 2],
    requests: Vec<Value>,
}

/// A user of Codex, whose model is scripted on loopback.
pub struct Codex {
    pub project: Project,
    server: Arc<Server>,
    script: Arc<Mutex<Script>>,
    has_chatted: bool,
}

/// What happened in one turn.
pub struct CodexTurn {
    pub send_backs: Vec<String>,
    /// What the calls gave the model.
    pub results: String,
}

pub fn script(code: &str) -> Value {
    json!({ "type": "custom_tool_call", "name": "exec", "input": code })
}

/// The call returns after `wait` milliseconds at the latest.
pub fn start(command: &str, wait: u32) -> Value {
    script(&format!("text(await tools.exec_command({}));", json!({ "cmd": command, "yield_time_ms": wait })))
}

pub fn shell(command: &str) -> Value {
    start(command, 30_000)
}

pub fn patch(file: &str, old: &str, new: &str) -> Value {
    let diff = format!("*** Begin Patch\n*** Update File: {file}\n@@\n-{old}\n+{new}\n*** End Patch\n");
    script(&format!("text(await tools.apply_patch({}));", json!(diff)))
}

pub fn agent_call(name: &str, arguments: Value) -> Value {
    json!({ "type": "function_call", "namespace": "collaboration", "name": name, "arguments": arguments.to_string() })
}

pub fn say(text: &str) -> Value {
    json!({ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": text }] })
}

impl Codex {
    pub fn new(project: Project) -> Self {
        let binary = env::var_os(VARIABLE).unwrap_or_else(|| panic!("{VARIABLE} is not set: use `.ci/run host`"));
        let project = project.with_link("codex", Path::new(&binary)).with_env("SHELL", "/bin/bash");
        let (server, script) = (Arc::new(Server::http("127.0.0.1:0").unwrap()), Arc::<Mutex<Script>>::default());
        // Whatever Codex would fetch at its start ends at the scripted model, which refuses it.
        let project = project.with_env("HTTPS_PROXY", format!("http://{}", server.server_addr()));
        let codex = Self { project, server: server.clone(), script: script.clone(), has_chatted: false };
        fs::create_dir(codex.home()).unwrap();
        let settings = format!("{SETTINGS}base_url = \"http://{}/v1\"\n", server.server_addr());
        fs::write(codex.home().join("config.toml"), settings).unwrap();
        thread::spawn(move || server.incoming_requests().for_each(|call| answer(call, &script)));
        codex
    }

    /// With the plugin installed from the binary, and trusted.
    pub fn gated(project: Project) -> Self {
        let codex = Self::new(project);
        codex.project.hookbin().args(["install", "--host", "codex"]).assert().success();
        codex.trust_all();
        codex
    }

    pub fn home(&self) -> PathBuf {
        self.project.home.join(".codex")
    }

    pub fn command(&self) -> assert_cmd::Command {
        let mut codex = self.project.command(self.project.bin.join("codex"));
        codex.timeout(Duration::from_secs(240));
        codex
    }

    pub fn hooks(&self) -> Vec<Value> {
        self.ask("hooks/list", json!({ "cwds": [self.project.root] }))["data"][0]["hooks"].as_array().unwrap().clone()
    }

    /// As the user does under /hooks.
    pub fn trust_all(&self) {
        let trust =
            |hook: &Value| (hook["key"].as_str().unwrap().to_owned(), json!({ "trusted_hash": hook["currentHash"] }));
        let value: Value = self.hooks().iter().map(trust).collect();
        self.ask(
            "config/batchWrite",
            json!({ "edits": [{ "keyPath": "hooks.state", "mergeStrategy": "upsert", "value": value }] }),
        );
    }

    fn ask(&self, method: &str, params: Value) -> Value {
        let mut server = self.project.std_command(self.project.bin.join("codex"));
        let mut server = server
            .arg("app-server")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let hello =
            json!({ "id": 0, "method": "initialize", "params": { "clientInfo": { "name": "test", "version": "1" } } });
        writeln!(server.stdin.as_ref().unwrap(), "{hello}\n{}", json!({ "id": 1, "method": method, "params": params }))
            .unwrap();
        let mut lines = BufReader::new(server.stdout.as_mut().unwrap()).lines();
        let answer = lines
            .find_map(|line| serde_json::from_str::<Value>(&line.unwrap()).ok().filter(|it| it["id"] == 1))
            .unwrap();
        server.wait().unwrap();
        answer.get("result").unwrap_or_else(|| panic!("{answer}")).clone()
    }

    pub fn subagent_does(&self, steps: &[Value]) {
        self.script.lock().unwrap().replies[1] =
            [say("Finished.")].into_iter().chain(steps.iter().rev().cloned()).collect();
    }

    /// Plays a turn of the chat. Whenever it is sent back, the agent only says `closing` again.
    pub fn turn(&mut self, prompt: &str, steps: &[Value], closing: &str) -> CodexTurn {
        self.script.lock().unwrap().replies[0] =
            vec![say(closing); 5].into_iter().chain(steps.iter().rev().cloned()).collect();
        let mut codex = self.command();
        codex.args(["exec", "--sandbox", "workspace-write"]);
        codex
            .args(std::mem::replace(&mut self.has_chatted, true).then_some(["resume", "--last"]).into_iter().flatten());
        let run = codex.arg("-").write_stdin(prompt).assert().success();
        let log = String::from_utf8_lossy(&run.get_output().stderr);
        assert!(!log.lines().any(|line| line.starts_with("hook: ") && line.ends_with(" Failed")), "{log}");
        let last = self.script.lock().unwrap().requests.pop().unwrap();
        let items = last["input"].as_array().unwrap();
        let own = items.rsplit(|item| item["content"][0]["text"] == prompt).next().unwrap();
        let texts = own.iter().filter_map(|item| item["content"][0]["text"].as_str());
        CodexTurn {
            send_backs: texts.filter(|text| text.starts_with("<hook_prompt")).map(str::to_owned).collect(),
            results: own.iter().filter_map(|item| item.get("output")).map(Value::to_string).collect(),
        }
    }
}

impl Drop for Codex {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(mut call: tiny_http::Request, script: &Mutex<Script>) {
    let is_model = call.url().ends_with("/responses");
    let request: Option<Value> = is_model.then(|| serde_json::from_reader(call.as_reader()).unwrap());
    let reply = request.and_then(|request| {
        let mut script = script.lock().unwrap();
        let is_task = |item: &Value| item["type"] != "function_call" && item.to_string().contains(SUBAGENTS_TASK);
        let is_subagent = request["input"].as_array()?.iter().any(is_task);
        let mut item = script.replies[usize::from(is_subagent)].pop()?;
        let id = format!("{}_{}", request["input"].as_array()?.len(), u8::from(is_subagent));
        (item["id"], item["call_id"]) = (json!(format!("item_{id}")), json!(format!("call_{id}")));
        script.requests.extend((!is_subagent).then_some(request));
        Some([
            json!({ "type": "response.output_item.done", "item": item }),
            json!({ "type": "response.completed", "response": { "id": id } }),
        ])
    });
    let frame = |event: &Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap());
    let response = Response::from_string(reply.iter().flatten().map(frame).collect::<String>());
    let response = response.with_status_code(if reply.is_some() { 200 } else { 400 });
    let _ = call.respond(response.with_header(Header::from_bytes("content-type", "text/event-stream").unwrap()));
}
