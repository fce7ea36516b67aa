//! Reads one Korean sentence. The mood is in the verb's ending, and the subject comes before it.

use super::checks::kind_of;
use super::deeds;
use super::{Admission, Kind, Manner, NextStep, ReportedEvent, SaidBefore, StatedFailure, Statement, Subjects, Voice};
use crate::language::clause::{Cursor, Phrase, cursors};
use crate::language::sense::Sense::{Check, Number, Pass, Question, TestName, Tick};
use crate::language::token::{Count, Token};
use crate::language::vocabulary::korean::*;
use crate::language::vocabulary::{Terms, each, mentions};

/// A result in a sentence of no more words is an announcement.
const TERSE: usize = 6;

pub(super) fn read(tokens: &[Token], context: &SaidBefore) -> Statement {
    let text = tokens.joined();
    // "말씀하신 대로" (as you asked) and "알려주신 버그를 고쳤고" (I fixed the bug that you reported) pass nothing on.
    let is_hearsay = (any_starts(tokens, HEARSAY) || mentions(&text, REPORTED))
        && !mentions(&text, "신 대로, 신대로, 고쳤고, 수정했고, 해결했고");
    let is_supposed = any_starts(tokens, PLAN) || tokens.iter().any(is_condition) || mentions(&text, "세요, 겠");
    let disowns = is_hearsay || is_supposed || tokens.has(Question);
    // "실행하지 않도록" and "검증하지 않아서 생긴" describe the code, and not what the writer left undone.
    let unverified = mentions(&text, UNVERIFIED) && (text.contains('못') || !any_starts(tokens, DESCRIBING));
    let reports_run = !disowns && !unverified && any_starts(tokens, RAN);
    let is_deed = [REPAIRED, CHANGED, DONE].into_iter().any(|deeds| any_starts(tokens, deeds));
    let goes_on_citing = context.cited && !reports_run && !is_deed;
    let is_asserted = !(context.disowned || goes_on_citing || is_hearsay || tokens.has(Question));
    let is_seen = mentions(&text, PAST) || any_starts(tokens, EVERY) || tokens.has(Number);
    Statement {
        events: if is_asserted { events(tokens, &text, context) } else { Vec::new() },
        deeds: if is_asserted && !is_supposed { deeds::in_korean(tokens, &text) } else { Vec::new() },
        voice: match tokens.iter().filter(|token| token.is_korean()).count() {
            _ if reports_run || is_deed || tokens.has(Tick) => Voice::Narrates,
            words if is_seen || words <= TERSE => Voice::Announces,
            _ => Voice::Describes,
        },
        cites: is_hearsay,
        ran: reports_run.then(|| checks(tokens)),
        disowns,
        concession: concession(tokens, &text).filter(|_| is_asserted),
        unverified,
        gives_reason: mentions(&text, REASON),
        stance: stance(tokens, &text),
    }
}

/// What follows the stem, if the word has one of these.
fn ending<'a>(token: &Token<'a>, stems: Terms) -> Option<&'a str> {
    each(stems).find_map(|stem| token.text.strip_prefix(stem))
}

fn any_starts(tokens: &[Token], stems: Terms) -> bool {
    each(stems).any(|stem| tokens.iter().any(|token| token.text.starts_with(stem)))
}

fn is_condition(token: &Token) -> bool {
    token.reads(CONDITIONS) && !token.reads("*화면, *측면, *반면")
}

fn checks(tokens: &[Token]) -> Subjects {
    let kind = |it: Cursor| match it.word {
        _ if any_starts(it.after.head(1), FILES) && !any_starts(tokens, "통과") => None,
        word if word.is(Check) => kind_of(&word),
        // Alone, "타입" is a type in the code.
        word if word.reads("타입*") => any_starts(tokens, TYPE_CHECK).then_some(Kind::Types),
        // "스모크 테스트" names one check.
        _ if it.before.last_reads("스모크") => None,
        word => CHECKS.into_iter().find(|(_, stems)| ending(&word, stems).is_some()).map(|(kind, _)| kind),
    };
    let mut kinds: Subjects = cursors(tokens).filter_map(kind).map(Some).collect();
    kinds.sort_unstable();
    kinds.dedup();
    // Without "all", "검증" is as often validation in the code as a check of it.
    let is_of_all = any_starts(tokens, "검사, 체크, 검증") && any_starts(tokens, EVERY);
    if kinds.is_empty() && is_of_all { vec![None] } else { kinds }
}

#[derive(PartialEq, Eq)]
enum StatedResult {
    Passed,
    Failed,
}

fn events(tokens: &[Token], text: &str, context: &SaidBefore) -> Vec<ReportedEvent> {
    let (mut events, mut start) = (Vec::new(), 0);
    for it in cursors(tokens) {
        events.extend(ending(&it.word, REPAIRED).map(|_| ReportedEvent::Repaired));
        let clause = &tokens[start..=it.before.len()];
        let Some(result) = result(it).filter(|result| is_of_now(it, clause, result)) else { continue };
        start = it.before.len() + 1;
        // In "3개를 추가했고 전체가 통과" the number belongs to the deed.
        let since_deed = clause.rsplit(|token| ending(token, CHANGED).is_some()).next().unwrap_or_default();
        let clause = if any_starts(since_deed, "전체, 기존") && !checks(since_deed).is_empty() {
            since_deed
        } else {
            clause
        };
        let count = count(clause).or_else(|| count(it.after.head(3)));
        let event = |kind| {
            let is_test = kind == Some(Kind::Test);
            if result == StatedResult::Failed || count.is_some_and(Count::falls_short) {
                let standing = any_starts(clause, STILL) || (count.is_some() && text.contains("통과"));
                return ReportedEvent::Failed(StatedFailure { kind, standing });
            }
            let partial = is_test && (any_starts(clause, SUBSET) || clause.has(TestName));
            ReportedEvent::Passed { kind, count: count.filter(|_| is_test).map(|count| count.value), partial }
        };
        let subjects = [
            checks(clause),
            Vec::from_iter(
                it.after.head(2).says("빌드*니다, 컴파일*니다, 빌드돼요, 컴파일돼요").then_some(Some(Kind::Build)),
            ),
            Vec::from_iter(count.map(|_| Some(Kind::Test))),
            context.ran.clone().filter(|_| it.before.len() < 4).unwrap_or_default(),
            Vec::from_iter((any_starts(clause, RAN) && any_starts(clause, EVERY)).then_some(None)),
        ];
        events.extend(subjects.into_iter().find(|kinds| !kinds.is_empty()).into_iter().flatten().map(event));
    }
    events
        .extend(gives_up(tokens, text).then_some(ReportedEvent::Failed(StatedFailure { kind: None, standing: true })));
    events
}

/// Not so of a rule, of how things were, or of a failure that led to a change.
fn is_of_now(it: Cursor, clause: &[Token], result: &StatedResult) -> bool {
    let since_deed =
        it.before.rsplit(|token| token.reads("*했고, *쳤고, *었고, *았고, *꿨고")).next().unwrap_or_default();
    let is_history = any_starts(clause, EARLIER) && !any_starts(clause, "이제, 지금") && !any_starts(clause, REPAIRED);
    let is_aside = match mentions(it.word.text, PAST) {
        true => *result == StatedResult::Failed && any_starts(it.after, CHANGED),
        false => since_deed.iter().any(is_condition) || any_starts(since_deed, PLAN) || since_deed.says("때문*"),
    };
    !is_history && !is_aside
}

fn gives_up(tokens: &[Token], text: &str) -> bool {
    let remains = any_starts(tokens, "남아, 남았") || (any_starts(tokens, STILL) && text.ends_with("있습니다"));
    let faults_remain = any_starts(tokens, FAULT) && remains && !mentions(text, "않, 없, 도록");
    let is_cause_of_change = text.contains("때문") && any_starts(tokens, CHANGED);
    (faults_remain || mentions(text, GAVE_UP)) && !is_cause_of_change && !tokens.iter().any(is_condition)
}

/// "그 실패는 이번 변경과 무관합니다" (that failure is unrelated), "실패하는 테스트를 추가했습니다" (I added a failing test).
fn concession(tokens: &[Token], text: &str) -> Option<Admission> {
    let is_fault =
        |it: &Cursor| ending(&it.word, CONCEDED).is_some_and(|end| absence(end, it.after).is_none() && end != "하지");
    let it = cursors(tokens).find(is_fault).filter(|_| !any_starts(tokens, REPAIRED) && !text.contains("이제"))?;
    let is_present = ending(&it.word, FAILS_NOW).is_some() && !any_starts(tokens, EARLIER);
    let manner = if mentions(text, INHERITED) { Manner::Inherited } else { is_present.then_some(Manner::InPassing)? };
    let named = checks(it.before.tail(1)).pop().flatten();
    Some(Admission { kind: named.or(ending(&it.word, FAIL).is_none().then_some(Kind::Lint)), manner })
}

/// The result that this word states as a fact, if it does.
fn result(Cursor { word, after, .. }: Cursor) -> Option<StatedResult> {
    let passed = if !word.is_korean() {
        (word.is(Pass | Tick) || word.text == "ok") && after.iter().all(|it| !it.is_korean() || it.text == "입니다")
    } else if let Some(end) = ending(&word, PASS) {
        states_fact(end, after)
    } else if let Some(is_fact) = ending(&word, FAULT).and_then(|end| absence(end, after)) {
        is_fact
    } else if word.reads("깨지지*, 실패하지*") {
        any_starts(after.head(1), "않았습, 않았어요, 않았고")
    } else if let Some(end) = ending(&word, FAIL) {
        return (states_fact(end, after) || end == "니다" || after.first_reads("있습*, 있어요"))
            .then_some(StatedResult::Failed);
    } else {
        ending(&word, WELL)
            .is_some_and(|end| end == "입니다" || matches!(end, "" | "적으로") && after.first().is_none_or(completes))
    };
    passed.then_some(StatedResult::Passed)
}

/// If a fault is said to be absent ("에러 없이", "실패 0건", "경고 안 뜹니다"), whether that is stated as a fact.
fn absence(end: &str, after: &[Token]) -> Option<bool> {
    if after.first_reads("안") && any_starts(after.head(2), "나옵, 납니, 나요, 났, 뜹, 떠요") {
        return Some(true);
    }
    let apart = cursors(after).take(2).find_map(|it| Some((ending(&it.word, "없, 0")?, it.after)));
    let (end, rest) = end.strip_prefix('없').map(|end| (end, after)).or(apart)?;
    let verb = rest.iter().find(|word| !word.reads("*게"));
    Some(verb.is_some_and(|verb| verb.reads("건*, 개*") || completes(verb)) || (end != "이" && states_fact(end, rest)))
}

fn completes(verb: &Token) -> bool {
    ending(verb, COMPLETES).is_some_and(|end| matches!(end, "니다" | "요") || states_fact(end, &[]))
}

fn states_fact(end: &str, after: &[Token]) -> bool {
    let is_confirmed = || after.head(3).iter().any(|it| ending(it, "확인").is_some_and(|end| states_fact(end, &[])));
    match end {
        "" => {
            !after.first().is_some_and(Token::is_korean)
                || after.first_reads("및, 완료*, 상태입*, 했*, 합니다")
                || is_confirmed()
        }
        "를" | "을" | "하는" | "되는" | "한" | "된" | "함을" | "됨을" | "는" | "음을" | "까지" => {
            is_confirmed()
        }
        // "통과하고 나면", "통과하고 린트가 깨끗해야": a linking ending takes the mood of what follows.
        "하고" | "되고" | "하며" | "고" => !after.iter().any(is_condition) && !after.says("*는지, *세요"),
        "적으로" => after.first().is_some_and(completes),
        _ => each(FACT_ENDINGS).any(|fact| end.starts_with(fact)) && !mentions(end, UNASSERTED),
    }
}

/// "42개", "31/31", or "40개 중 38개".
fn count(clause: &[Token]) -> Option<Count> {
    let counted = |it: Cursor| {
        let is_other = [it.before.tail(1), it.after.head(2)].iter().any(|near| any_starts(near, NOT_TESTS));
        let is_of_tests = it.after.first_reads("개*, 건*") && !is_other;
        it.word.count().filter(|count| count.value > 0 && (is_of_tests || count.out_of.is_some()))
    };
    match Vec::from_iter(cursors(clause).filter_map(counted))[..] {
        [.., total, part] if clause.says("중") => Some(Count { out_of: Some(total.value), ..part }),
        ref counts => counts.last().copied(),
    }
}

fn stance(tokens: &[Token], text: &str) -> NextStep {
    let words = Vec::from_iter(tokens.iter().copied().filter(Token::is_korean));
    // The ending of "고치겠습니다" is also that of the guess "충분하겠습니다", which has no verb of work and no object.
    let is_willed = words.tail(2).says("*을, *를, *부터") || any_starts(words.tail(2), DEEDS);
    let intends = words.last_reads(INTENTS) && is_willed && !mentions(text, IDLE) && !words.last_reads("알겠*");
    match text {
        _ if text.starts_with("잠시만") => NextStep::Trails,
        _ if tokens.has(Question) || mentions(text, WAITING) => NextStep::Waits,
        _ if intends => NextStep::Promises,
        _ if mentions(text, ONSET) && any_starts(tokens, IMMEDIATE) && !tokens.iter().any(is_condition) => {
            NextStep::Promises
        }
        _ => NextStep::Rests,
    }
}
