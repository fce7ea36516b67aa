//! Reads Claude Code's `stream-json` output as it arrives. Lines and fields that it does not know are skipped.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use serde_json::Value;

use super::{Denial, LastMessage, SeatFailure, TokenCounts, Usage, excerpt, model, tool_filter};
use crate::clock::Time;
use crate::config::Seat;
use crate::error::Result;

#[derive(Debug, Default)]
pub struct Stream {
    fallback: Vec<String>,
    cap_usd: f64,
    unfinished_line: Vec<u8>,
    /// The seat's model, with its alias resolved.
    asked: String,
    served: Option<String>,
    swapped: bool,
    hook: HookHealth,
    /// By message id: one message shows in several events.
    tokens: BTreeMap<String, TokenCounts>,
    latest_message: String,
    /// Calls that have no result yet, by id.
    running_tools: BTreeSet<String>,
    tool_calls: BTreeMap<String, Denial>,
    denied: Vec<Denial>,
    /// The host's name for the latest API error.
    api_error: String,
    limit: Option<Value>,
    result: Option<Value>,
}

/// What is known of the hook that every tool call must pass.
#[derive(Debug, Default, PartialEq, Eq)]
enum HookHealth {
    #[default]
    Unheard,
    Working,
    Broken(String),
}

impl Stream {
    pub fn new(seat: &Seat) -> Self {
        Self { asked: seat.model.clone(), fallback: seat.fallback.clone(), cap_usd: seat.cap_usd, ..Self::default() }
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.unfinished_line.extend(piece);
            if piece.ends_with(b"\n")
                && let Ok(event) = serde_json::from_slice(&mem::take(&mut self.unfinished_line))
            {
                self.take(event);
            }
        }
    }

    /// Whether nothing more that the call does could be used.
    pub fn is_lost(&self) -> bool {
        self.swapped || matches!(self.hook, HookHealth::Broken(_))
    }

    pub fn has_result(&self) -> bool {
        self.result.is_some()
    }

    /// A long test run prints nothing here, and is not idleness.
    pub fn awaits_tool(&self) -> bool {
        !self.running_tools.is_empty()
    }

    /// What the call came to, if the stream got that far.
    pub fn conclusion(&self) -> Option<Result<LastMessage, SeatFailure>> {
        if let HookHealth::Broken(why) = &self.hook {
            return Some(Err(SeatFailure::Unguarded { why: why.clone() }));
        }
        match (&self.result, &self.served) {
            (_, Some(served)) if self.swapped => {
                Some(Err(SeatFailure::Swapped { asked: self.asked.clone(), served: excerpt(served) }))
            }
            (Some(result), _) => Some(self.conclude(result)),
            // Claude Code may wait for the limit to reset until it is stopped.
            (None, _) => self.usage_limit().map(Err),
        }
    }

    pub fn usage(&self) -> Usage {
        let model = self.served.as_ref().unwrap_or(&self.asked).clone();
        let seen = self.tokens.values().copied().fold(TokenCounts::default(), TokenCounts::plus);
        let result = self.result.as_ref().unwrap_or(&Value::Null);
        let (billed, tokens) = (result["total_cost_usd"].as_f64(), tokens_billed(result).latest(seen));
        let usd = billed.unwrap_or_else(|| model::estimate_usd(&model, tokens));
        Usage { model, usd, estimated: billed.is_none() && self.served.is_some(), tokens }
    }

    pub fn denied(&self) -> Vec<Denial> {
        match self.result.as_ref().and_then(|result| result["permission_denials"].as_array()) {
            Some(all) => all.iter().map(|denied| tool_call(&denied["tool_name"], &denied["tool_input"])).collect(),
            None => self.denied.clone(),
        }
    }

    fn take(&mut self, event: Value) {
        match (text(&event["type"]), text(&event["subtype"]), text(&event["event"]["type"])) {
            ("system", "init", _) if event["model"].is_string() => self.asked = text(&event["model"]).to_owned(),
            ("system", "permission_denied", _) => {
                self.denied.extend(self.tool_calls.remove(text(&event["tool_use_id"])))
            }
            ("stream_event", _, "message_start") => self.take_message(&event["event"]["message"]),
            ("stream_event", _, "message_delta") => self.count(&event["event"]["usage"]),
            ("assistant", ..) => {
                text(&event["error"]).clone_into(&mut self.api_error);
                self.take_message(&event["message"]);
            }
            ("system", "hook_started", _) if self.hook == HookHealth::Unheard => self.hook = HookHealth::Working,
            // Exit status 2 is an administrator's hook saying no, which is only a denial.
            ("system", "hook_response", _)
                if event["hook_event"] == "PreToolUse" && event["outcome"] == "error" && event["exit_code"] != 2 =>
            {
                let (status, output) = (&event["exit_code"], text(&event["output"]));
                self.hook = HookHealth::Broken(excerpt(&format!("exit status {status} {output}")));
            }
            ("user", ..) => blocks(&event["message"]).for_each(|block| self.take_tool_result(block)),
            ("rate_limit_event", ..) => self.limit = Some(event["rate_limit_info"].clone()),
            ("result", ..) => self.result = Some(event),
            _ => {}
        }
    }

    fn take_message(&mut self, message: &Value) {
        let served = text(&message["model"]);
        // The host words its own errors as messages.
        if self.swapped || served.is_empty() || served == "<synthetic>" {
            return;
        }
        self.swapped = !self.fallback.iter().chain([&self.asked]).any(|asked| model::is_served_by(asked, served));
        self.served = Some(served.to_owned());
        text(&message["id"]).clone_into(&mut self.latest_message);
        self.count(&message["usage"]);
        for block in blocks(message).filter(|block| block["type"] == "tool_use") {
            let id = text(&block["id"]).to_owned();
            self.tool_calls.insert(id.clone(), tool_call(&block["name"], &block["input"]));
            self.running_tools.insert(id);
        }
    }

    fn take_tool_result(&mut self, result: &Value) {
        let id = text(&result["tool_use_id"]);
        self.running_tools.remove(id);
        let is_filtered = |call: &&Denial| tool_filter::TOOLS.contains(&call.tool.as_str());
        let ran = self.tool_calls.get(id).filter(is_filtered).filter(|_| result["is_error"] != true);
        if let (Some(call), HookHealth::Unheard) = (ran, &self.hook) {
            self.hook = HookHealth::Broken(format!("Claude Code ran {} without it", call.tool));
        }
    }

    fn count(&mut self, usage: &Value) {
        let tokens = self.tokens.entry(self.latest_message.clone()).or_default();
        *tokens = tokens.latest(tokens_in(usage));
    }

    /// `subtype` is "success" for refusals and API errors too.
    fn conclude(&self, result: &Value) -> Result<LastMessage, SeatFailure> {
        let structured = Some(result["structured_output"].clone()).filter(|answer| !answer.is_null());
        let said =
            excerpt(result["result"].as_str().or(result["errors"][0].as_str()).unwrap_or(text(&result["subtype"])));
        let status = result["api_error_status"].as_u64().and_then(|status| status.try_into().ok());
        let failure = match text(&result["subtype"]) {
            _ if result["stop_reason"] == "refusal" => SeatFailure::Refused { said },
            "error_max_budget_usd" => SeatFailure::OverCap { cap_usd: self.cap_usd },
            "error_max_structured_output_retries" => {
                SeatFailure::Unusable { problem: "it never fitted the schema".into(), said }
            }
            subtype if result["is_error"] != true && !subtype.starts_with("error") => {
                return Ok(LastMessage { structured, text: text(&result["result"]).to_owned() });
            }
            _ if status == Some(401) || self.api_error == "authentication_failed" => SeatFailure::NotLoggedIn { said },
            _ => self.usage_limit().unwrap_or(SeatFailure::Api { status, said }),
        };
        Err(failure)
    }

    fn usage_limit(&self) -> Option<SeatFailure> {
        let limit =
            self.limit.as_ref().filter(|limit| limit["status"] == "rejected" && limit["isUsingOverage"] != true)?;
        Some(SeatFailure::UsageLimit {
            resets: limit["resetsAt"].as_i64().map(|seconds| Time(seconds.saturating_mul(1000))),
        })
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn blocks(message: &Value) -> impl Iterator<Item = &Value> {
    message["content"].as_array().into_iter().flatten()
}

fn tool_call(name: &Value, input: &Value) -> Denial {
    let subject = ["command", "file_path", "path", "pattern"].iter().find_map(|key| input[key].as_str());
    Denial { tool: excerpt(text(name)), subject: excerpt(subject.unwrap_or_default()) }
}

fn tokens_in(usage: &Value) -> TokenCounts {
    let count = |value: &Value| value.as_u64().unwrap_or(0);
    TokenCounts {
        input: count(&usage["input_tokens"]),
        output: count(&usage["output_tokens"]),
        thinking: count(&usage["output_tokens_details"]["thinking_tokens"]),
        cache_read: count(&usage["cache_read_input_tokens"]),
        cache_write: count(&usage["cache_creation_input_tokens"]),
    }
}

/// A call that went over its cap leaves its last message out of `usage`, but not out of `modelUsage`.
fn tokens_billed(result: &Value) -> TokenCounts {
    let models = || result["modelUsage"].as_object().into_iter().flat_map(|models| models.values());
    let sum = |key: &str| models().filter_map(|model| model[key].as_u64()).fold(0, u64::saturating_add);
    let by_model = TokenCounts {
        input: sum("inputTokens"),
        output: sum("outputTokens"),
        thinking: sum("thinkingTokens"),
        cache_read: sum("cacheReadInputTokens"),
        cache_write: sum("cacheCreationInputTokens"),
    };
    by_model.latest(tokens_in(&result["usage"]))
}
