//! Streams, cut down from what Claude Code 2.1.358 prints, and the fold over spend.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::*;
use crate::clock::Time;
use crate::config::{SeatRole, Seats};
use crate::journal::{Journal, JournalEvent};
use crate::process::ProcessMark;
use crate::work::seat::Stream;

const SONNET: &str = "claude-sonnet-5-6";

fn worker() -> Seat {
    Seats::default().seat(SeatRole::Worker)
}

fn read(seat: &Seat, events: &[Value]) -> Stream {
    let init = json!({ "type": "system", "subtype": "init", "model": SONNET });
    let lines: String = [init].iter().chain(events).map(|event| format!("{event}\nnot JSON\n")).collect();
    let mut stream = Stream::new(seat);
    lines.as_bytes().chunks(7).for_each(|chunk| stream.feed(chunk));
    stream
}

fn message(model: &str, content: Value) -> Value {
    let usage = json!({ "input_tokens": 1000, "cache_read_input_tokens": 500 });
    json!({ "type": "assistant", "message": { "id": "m1", "model": model, "content": content, "usage": usage } })
}

fn result(mut fields: Value) -> Value {
    let usual = json!({ "type": "result", "subtype": "success", "result": "말", "total_cost_usd": 0.4 });
    for (key, value) in usual.as_object().unwrap() {
        fields.as_object_mut().unwrap().entry(key).or_insert(value.clone());
    }
    fields
}

#[test]
fn each_failure_is_told_apart_and_has_its_cost() {
    let synthetic =
        json!({ "type": "assistant", "message": { "model": "<synthetic>" }, "error": "authentication_failed" });
    let limit = json!({ "type": "rate_limit_event", "rate_limit_info": { "status": "rejected", "resetsAt": 7 } });
    let cases = [
        (json!({}), json!({ "is_error": true, "stop_reason": "refusal" }), "Refused"),
        (json!({}), json!({ "is_error": true, "api_error_status": 429 }), "Api { status: Some(429)"),
        (json!({}), json!({ "is_error": true, "api_error_status": 401 }), "NotLoggedIn"),
        (json!({}), json!({ "subtype": "error_max_budget_usd" }), "OverCap"),
        (json!({}), json!({ "subtype": "error_max_structured_output_retries" }), "Unusable"),
        (synthetic, json!({ "is_error": true }), "NotLoggedIn"),
        (limit, json!({ "is_error": true, "api_error_status": 429 }), "UsageLimit { resets: Some(Time(7000))"),
        (message("claude-haiku-4-5", json!([])), json!({}), "Swapped"),
    ];
    for (before, fields, expected) in cases {
        let stream = read(&worker(), &[before, result(fields)]);
        let failure = format!("{:?}", stream.conclusion().unwrap().unwrap_err());
        assert!(failure.starts_with(expected), "{failure}");
        assert_eq!((stream.usage().usd, stream.usage().estimated), (0.4, false));
    }
}

#[test]
fn the_reply_that_broke_the_cap_is_counted() {
    let fields = json!({ "usage": { "output_tokens": 0 }, "modelUsage": { SONNET: { "outputTokens": 900_000 } } });
    assert_eq!(read(&worker(), &[result(fields)]).usage().tokens.output, 900_000);
}

#[test]
fn a_listed_fallback_is_no_swap() {
    let seat = Seat { fallback: vec!["haiku".into()], ..worker() };
    let stream = read(&seat, &[message("claude-haiku-4-5", json!([])), result(json!({}))]);
    assert_eq!(stream.conclusion().unwrap().unwrap().text, "말");
    assert_eq!(stream.usage().model, "claude-haiku-4-5");
}

#[test]
fn a_call_cut_short_keeps_what_was_seen() {
    let call =
        message(SONNET, json!([{ "type": "tool_use", "id": "t1", "name": "Write", "input": { "file_path": "/a" } }]));
    let usage = json!({ "output_tokens": 100, "output_tokens_details": { "thinking_tokens": 40 } });
    let delta = json!({ "type": "stream_event", "event": { "type": "message_delta", "usage": usage } });
    let denial = json!({ "type": "system", "subtype": "permission_denied", "tool_use_id": "t1" });
    let stream = read(&worker(), &[call.clone(), call, delta, denial]);
    let usage = stream.usage();
    assert_eq!(usage.tokens, TokenCounts { input: 1000, output: 100, thinking: 40, cache_read: 500, cache_write: 0 });
    assert!(usage.estimated && usage.usd > 0.0);
    assert_eq!(stream.denied(), [Denial { tool: "Write".into(), subject: "/a".into() }]);
    assert!(stream.conclusion().is_none() && stream.awaits_tool());
}

#[test]
fn a_call_is_lost_when_its_hook_fails_or_is_passed_over() {
    let call = |tool: &str| message(SONNET, json!([{ "type": "tool_use", "id": "t1", "name": tool }]));
    let ends = |is_error: bool| json!({ "type": "user", "message": { "content": [{ "tool_use_id": "t1", "is_error": is_error }] } });
    let started = || json!({ "type": "system", "subtype": "hook_started" });
    let exits = |code: u8| json!({ "type": "system", "subtype": "hook_response", "hook_event": "PreToolUse", "outcome": "error", "exit_code": code });
    let cases = [
        (vec![call("Write"), started(), ends(false)], false),
        (vec![call("Write"), started(), exits(2), ends(true)], false),
        (vec![call("Write"), ends(true)], false),
        (vec![call("StructuredOutput"), ends(false)], false),
        (vec![call("Write"), started(), exits(1), started()], true),
        (vec![call("Read"), ends(false)], true),
    ];
    for (mut events, is_lost) in cases {
        events.push(result(json!({})));
        let stream = read(&worker(), &events);
        let is_unguarded = matches!(stream.conclusion(), Some(Err(SeatFailure::Unguarded { .. })));
        assert_eq!([stream.is_lost(), is_unguarded], [is_lost; 2], "{events:?}");
    }
}

#[derive(Serialize, Deserialize)]
enum SpendOnly {
    Spend(Spend),
}

impl JournalEvent for SpendOnly {
    const JOURNAL: &str = "test";
    const VERSION: u32 = 1;
    const DURABLE: bool = false;
}

impl Metered for SpendOnly {
    fn of_spend(spend: Spend) -> Self {
        Self::Spend(spend)
    }

    fn spend(&self) -> Option<&Spend> {
        let Self::Spend(spend) = self;
        Some(spend)
    }
}

fn reserved(call: &ProcessMark, usd: f64) -> Spend {
    Spend::Reserved { call: call.clone(), seat: "worker".into(), model: "sonnet".into(), usd }
}

#[test]
fn a_call_is_charged_to_the_day_it_started() {
    let (call, first, second) = (ProcessMark::fresh(), Time(0), Time(200_000_000));
    let usage = Usage { usd: 0.5, ..Usage::default() };
    let mut spending = Spending::default();
    spending.apply(first, &reserved(&call, 2.0));
    spending.apply(second, &Spend::Settled { call: Some(call), seat: "worker".into(), usage, denied: Vec::new() });
    assert_eq!((spending.usd_on(first.day()), spending.usd_on(second.day())), (0.5, 0.0));
    assert_eq!((spending.open.len(), total_usd(&spending.charges)), (0, 0.5));
}

#[test]
fn a_dead_runs_reservation_is_charged_once_and_can_spend_the_budget() {
    let folder = tempfile::tempdir().unwrap();
    let journal = Journal::<SpendOnly>::new(folder.path().join("journal"));
    journal.append(SpendOnly::Spend(reserved(&ProcessMark::fresh(), 2.0))).unwrap();
    let budget = Budget::new(&journal, 5.0, Period::Ever);
    assert!(budget.recover().unwrap()[0].usage.estimated);
    assert!(budget.recover().unwrap().is_empty());
    assert_eq!(budget.left().unwrap(), 3.0);

    let call = SeatCall::new(worker(), String::new(), String::new()).reading(&folder.path().join("absent"));
    let reply = Budget::new(&journal, 2.0, Period::Ever).call::<crate::work::Opinion>(&call);
    assert!(matches!(reply.outcome, Err(SeatFailure::BudgetSpent { .. })));
    assert_eq!(journal.read().unwrap().len(), 2);
}
