//! A scripted Messages API on loopback, for the real Claude Code to talk to.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

/// One request that the model received.
#[derive(Clone, Debug)]
pub struct Request(pub Value);

impl Request {
    pub fn model(&self) -> &str {
        self.0["model"].as_str().unwrap_or_default()
    }

    pub fn effort(&self) -> Option<&str> {
        self.0["output_config"]["effort"].as_str()
    }

    pub fn tools(&self) -> Vec<&str> {
        items(&self.0["tools"]).iter().filter_map(|tool| tool["name"].as_str()).collect()
    }

    pub fn system(&self) -> String {
        text_of(&self.0["system"])
    }

    /// Everything that the model was told before it first spoke.
    pub fn opening(&self) -> String {
        joined(self.messages().split(is_reply).next().unwrap_or_default())
    }

    /// Everything that the model was told since it last spoke: tool results, hook feedback, a new prompt.
    pub fn latest(&self) -> String {
        joined(self.messages().rsplit(is_reply).next().unwrap_or_default())
    }

    /// How often the model has spoken in this conversation, which lets a script keep no state.
    pub fn step(&self) -> usize {
        self.messages().iter().filter(|message| is_reply(message)).count()
    }

    fn messages(&self) -> &[Value] {
        items(&self.0["messages"])
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn is_reply(message: &Value) -> bool {
    message["role"] == "assistant"
}

fn joined(parts: &[Value]) -> String {
    parts.iter().map(text_of).collect::<Vec<_>>().join("\n")
}

fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => joined(parts),
        Value::Object(part) => part.get("text").or(part.get("content")).map(text_of).unwrap_or_default(),
        _ => String::new(),
    }
}

/// One answer from the model.
#[derive(Clone, Debug)]
pub struct Reply {
    blocks: Vec<Block>,
    stop_reason: &'static str,
    served_by: Option<String>,
    status: u16,
    input_tokens: u64,
    output_tokens: u64,
}

#[derive(Clone, Debug)]
enum Block {
    Text(String),
    Tool { name: String, input: Value },
}

pub fn say(text: &str) -> Reply {
    Reply::of(Block::Text(text.to_owned()), "end_turn")
}

pub fn tool(name: &str, input: Value) -> Reply {
    Reply::of(Block::Tool { name: name.to_owned(), input }, "tool_use")
}

pub fn bash(command: &str) -> Reply {
    tool("Bash", json!({ "command": command }))
}

pub fn http_error(status: u16) -> Reply {
    Reply { status, ..say("") }
}

impl Reply {
    fn of(block: Block, stop_reason: &'static str) -> Self {
        Self { blocks: vec![block], stop_reason, served_by: None, status: 200, input_tokens: 1000, output_tokens: 100 }
    }

    /// Both in one message, as when a model calls two tools at once.
    pub fn and(mut self, other: Self) -> Self {
        self.blocks.extend(other.blocks);
        Self { stop_reason: other.stop_reason, ..self }
    }

    pub fn stop_reason(self, stop_reason: &'static str) -> Self {
        Self { stop_reason, ..self }
    }

    /// Answers as `model`, whichever was asked for.
    pub fn served_by(self, model: &str) -> Self {
        Self { served_by: Some(model.to_owned()), ..self }
    }

    pub fn tokens(self, input_tokens: u64, output_tokens: u64) -> Self {
        Self { input_tokens, output_tokens, ..self }
    }

    /// The content type and body that answer `request`.
    fn render(&self, request: &Request) -> (&'static str, String) {
        if self.status != 200 {
            let error = json!({ "type": "error", "error": { "type": "api_error", "message": "scripted" } });
            return (JSON, error.to_string());
        }
        let message = json!({
            "id": fresh_id("msg"),
            "type": "message",
            "role": "assistant",
            "model": self.served_by.as_deref().unwrap_or(request.model()),
            "content": self.blocks.iter().map(Block::render).collect::<Vec<_>>(),
            "stop_reason": self.stop_reason,
            "usage": { "input_tokens": self.input_tokens, "output_tokens": self.output_tokens },
        });
        if request.0["stream"] != true {
            return (JSON, message.to_string());
        }
        let frame = |event: &Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap());
        ("text/event-stream", events(message).iter().map(frame).collect())
    }
}

impl Block {
    fn render(&self) -> Value {
        match self {
            Self::Text(text) => json!({ "type": "text", "text": text }),
            Self::Tool { name, input } => {
                json!({ "type": "tool_use", "id": fresh_id("toolu"), "name": name, "input": input })
            }
        }
    }
}

const JSON: &str = "application/json";

/// Unique across models, since a resumed chat meets a new one.
fn fresh_id(prefix: &str) -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    format!("{prefix}_{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// Takes a whole message apart into the events that stream it.
fn events(mut message: Value) -> Vec<Value> {
    let blocks = std::mem::replace(&mut message["content"], json!([]));
    let output_tokens = std::mem::replace(&mut message["usage"]["output_tokens"], json!(0));
    let stop_reason = message["stop_reason"].take();

    let mut events = vec![json!({ "type": "message_start", "message": message })];
    for (index, mut block) in items(&blocks).iter().cloned().enumerate() {
        let delta = if block["type"] == "text" {
            json!({ "type": "text_delta", "text": std::mem::replace(&mut block["text"], json!("")) })
        } else {
            let input = std::mem::replace(&mut block["input"], json!({}));
            json!({ "type": "input_json_delta", "partial_json": input.to_string() })
        };
        events.extend([
            json!({ "type": "content_block_start", "index": index, "content_block": block }),
            json!({ "type": "content_block_delta", "index": index, "delta": delta }),
            json!({ "type": "content_block_stop", "index": index }),
        ]);
    }
    events.extend([
        json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": { "output_tokens": output_tokens } }),
        json!({ "type": "message_stop" }),
    ]);
    events
}

/// The server. It stops when dropped.
pub struct Model {
    server: Arc<Server>,
    script: Arc<Script>,
}

struct Script {
    respond: Box<dyn Fn(&Request) -> Reply + Send + Sync>,
    requests: Mutex<Vec<Request>>,
}

impl Model {
    /// Each request is answered on a thread of its own, so `respond` may wait for another request.
    pub fn new(respond: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let script = Arc::new(Script { respond: Box::new(respond), requests: Mutex::default() });
        let model = Self { server: Arc::clone(&server), script: Arc::clone(&script) };
        thread::spawn(move || {
            for call in server.incoming_requests() {
                let script = Arc::clone(&script);
                thread::spawn(move || script.answer(call));
            }
        });
        model
    }

    pub fn in_order(replies: impl Into<Vec<Reply>>) -> Self {
        Self::new(in_order(replies.into()))
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    /// What has been asked so far, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.script.requests.lock().unwrap().clone()
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Script {
    fn answer(&self, mut call: tiny_http::Request) {
        let (status, (kind, body)) = match serde_json::from_reader(call.as_reader()).map(Request) {
            Err(_) => (404, (JSON, "{}".to_owned())),
            Ok(_) if call.url().contains("count_tokens") => (200, (JSON, json!({ "input_tokens": 100 }).to_string())),
            Ok(request) => {
                self.requests.lock().unwrap().push(request.clone());
                let reply = (self.respond)(&request);
                (reply.status, reply.render(&request))
            }
        };
        let kind = Header::from_bytes("content-type", kind).unwrap();
        // Some tests kill the client while it waits.
        let _ = call.respond(Response::from_string(body).with_status_code(status).with_header(kind));
    }
}

/// A script that gives each reply once, then repeats the last.
pub fn in_order(replies: Vec<Reply>) -> impl Fn(&Request) -> Reply + Send + Sync {
    let next = AtomicUsize::new(0);
    move |_| replies[next.fetch_add(1, Ordering::Relaxed).min(replies.len() - 1)].clone()
}
