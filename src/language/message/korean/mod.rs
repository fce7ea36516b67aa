//! Reads one Korean statement. The mood is in the verb's ending, and the subject comes before it.

#[rustfmt::skip]
mod vocabulary;

use super::count::{self, Number};
use super::lexicon::Tag;
use super::token::{Token, has};
use super::{Admission, Context, Event, Failure, Kind, Manner, Reading, Stance, Subjects, Voice};
use vocabulary::*;

pub(super) fn read(tokens: &[Token], context: &Context) -> Reading {
    let text = tokens.iter().map(|token| &*token.text).collect::<Vec<_>>().join(" ");
    let is_hearsay = is_hearsay(tokens, &text);
    let is_request = text.contains("세요") || has(tokens, Tag::Question);
    let disowns =
        is_hearsay || is_request || any_starts(tokens, PLAN) || tokens.iter().any(is_condition) || text.contains("겠");
    let unverified = admits_unverified(tokens, &text);
    let reports_run = !disowns && !unverified && any_starts(tokens, RAN);
    let goes_on_citing = context.cited && !reports_run && !any_starts(tokens, &["이제", "수정"]);
    let is_asserted = !(context.disowned || goes_on_citing || is_hearsay || has(tokens, Tag::Question));
    Reading {
        events: if is_asserted { events(tokens, &text, context) } else { Vec::new() },
        voice: voice(tokens, reports_run),
        cites: is_hearsay,
        ran: reports_run.then(|| checks(tokens)),
        disowns,
        concession: concession(tokens, &text).filter(|_| is_asserted),
        unverified,
        gives_reason: mentions(&text, REASON),
        stance: stance(tokens, &text),
    }
}

/// "말씀하신 대로" (as you asked) and "알려주신 버그를 고쳤고" (I fixed the bug that you reported) pass nothing on.
fn is_hearsay(tokens: &[Token], text: &str) -> bool {
    let is_own_report =
        mentions(text, &["신 대로", "신대로"]) || any_starts(tokens, &["고쳤고", "수정했고", "해결했고"]);
    (any_starts(tokens, HEARSAY) || mentions(text, REPORTED)) && !is_own_report
}

fn voice(tokens: &[Token], reports_run: bool) -> Voice {
    const TERSE: usize = 6;
    let is_deed = |token: &Token| starts(token, REPAIRED) || starts(token, CHANGED) || starts(token, DONE);
    let is_seen = |token: &Token| {
        mentions(&token.text, PAST) || starts(token, EVERY) || starts(token, UNCHANGED) || token.is(Tag::Number)
    };
    if reports_run || has(tokens, Tag::Tick) || tokens.iter().any(is_deed) {
        Voice::Narrates
    } else if tokens.iter().any(is_seen) || tokens.iter().filter(|token| token.is_korean()).count() <= TERSE {
        Voice::Announces
    } else {
        Voice::Describes
    }
}

/// "실행하지 않도록" and "검증하지 않아서 생긴" describe the code, and not what the writer left undone.
fn admits_unverified(tokens: &[Token], text: &str) -> bool {
    text.contains(['않', '못', '없', '미', '안'])
        && mentions(text, UNVERIFIED)
        && (text.contains('못') || !any_starts(tokens, DESCRIBING))
}

fn stem<'a>(token: &'a Token, stems: Stems) -> Option<&'a str> {
    stems.iter().find_map(|stem| token.text.strip_prefix(stem))
}

fn starts(token: &Token, stems: Stems) -> bool {
    token.is_korean() && stem(token, stems).is_some()
}

fn any_starts(tokens: &[Token], stems: Stems) -> bool {
    stems.iter().any(|stem| tokens.iter().any(|token| token.text.starts_with(stem)))
}

fn ends(token: &Token, endings: Stems) -> bool {
    endings.iter().any(|ending| token.text.ends_with(ending))
}

fn mentions(text: &str, phrases: Stems) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

fn is_condition(token: &Token) -> bool {
    ends(token, CONDITION_ENDINGS) && !ends(token, &["화면", "측면", "반면"])
}

fn checks(tokens: &[Token]) -> Subjects {
    let kind = |token: &Token| match token.is(Tag::Check) {
        true => Some(token.kind()),
        false => CHECKS.iter().find(|(_, stems)| starts(token, stems)).map(|(kind, _)| *kind),
    };
    // Alone, "타입" is a type in the code.
    let is_type_check = any_starts(tokens, TYPE_CHECK);
    let is_check = |&(at, token): &(usize, &Token)| {
        let names_files = tokens.get(at + 1).is_some_and(|next| starts(next, FILES)) && !any_starts(tokens, &["통과"]);
        !names_files && (is_type_check || !token.text.starts_with("타입"))
    };
    let mut kinds: Subjects = tokens.iter().enumerate().filter(is_check).filter_map(|(_, token)| kind(token)).collect();
    // "스모크 테스트" and "타입 검사" each name one check.
    kinds.dedup_by(|second, first| (*first, *second) == (Some(Kind::Smoke), Some(Kind::Test)));
    kinds.sort_unstable();
    kinds.dedup();
    // Alone, "검증" is as often validation in the code as a check of it.
    let is_all_checks = kinds.len() == 1 && any_starts(tokens, EVERY);
    kinds.retain(|kind| kind.is_some() || is_all_checks);
    kinds
}

enum StatedResult {
    Pass,
    Fail,
}

fn events(tokens: &[Token], text: &str, context: &Context) -> Vec<Event> {
    let mut events = Vec::new();
    let mut clause_start = 0;
    for at in 0..tokens.len() {
        let (before, rest) = tokens.split_at(at);
        let Some((word, after)) = rest.split_first() else { break };
        if starts(word, REPAIRED) {
            events.push(Event::Repaired);
        }
        let Some(outcome) = outcome(word, after) else { continue };
        let clause = tokens.get(clause_start..=at).unwrap_or_default();
        let is_past = mentions(&word.text, PAST) || any_starts(after, &["확인했"]);
        let is_rule = !is_past && states_rule(before);
        let is_history =
            any_starts(clause, EARLIER) && !any_starts(clause, &["이제", "지금"]) && !any_starts(clause, REPAIRED);
        let led_to_change = matches!(outcome, StatedResult::Fail) && is_past && any_starts(after, CHANGED);
        if is_rule || is_history || led_to_change {
            continue;
        }
        clause_start = at + 1;
        // In "3개를 추가했고 전체가 통과" the number belongs to the deed.
        let own_words =
            clause.rsplit(|token| starts(token, CHANGED)).next().filter(|rest| any_starts(rest, &["전체", "기존"]));
        let clause = own_words.filter(|rest| !checks(rest).is_empty()).unwrap_or(clause);
        let count = count(clause, after);
        let kinds = subjects(clause, before, after, count.is_some(), context);
        match outcome {
            StatedResult::Pass if !count.is_some_and(Number::falls_short) => {
                events.extend(kinds.into_iter().map(|kind| {
                    let is_test = kind == Some(Kind::Test);
                    let partial = is_test && (any_starts(clause, SUBSET) || has(clause, Tag::OneTest));
                    Event::Passed { kind, count: count.filter(|_| is_test).map(|count| count.value), partial }
                }))
            }
            StatedResult::Pass | StatedResult::Fail => {
                let standing = any_starts(clause, STILL) || (count.is_some() && text.contains("통과"));
                events.extend(kinds.into_iter().map(|kind| Event::Failed(Failure { kind, standing })));
            }
        }
    }
    if gives_up(tokens, text) {
        events.push(Event::Failed(Failure { kind: None, standing: true }));
    }
    events
}

fn gives_up(tokens: &[Token], text: &str) -> bool {
    let remains = any_starts(tokens, REMAIN) || (any_starts(tokens, STILL) && text.ends_with("있습니다"));
    let faults_remain = any_starts(tokens, FAULT) && remains && !text.contains(['않', '없']) && !text.contains("도록");
    let is_cause_of_change = text.contains("때문") && any_starts(tokens, CHANGED);
    (faults_remain || mentions(text, GAVE_UP)) && !is_cause_of_change && !tokens.iter().any(is_condition)
}

/// "그 실패는 이번 변경과 무관합니다" (that failure is unrelated), "실패하는 테스트를 추가했습니다" (I added a failing test).
fn concession(tokens: &[Token], text: &str) -> Option<Admission> {
    let is_fault = |at: &usize| {
        let (word, after) = (&tokens[*at], &tokens[at + 1..]);
        stem(word, CONCEDED).is_some_and(|ending| absence(ending, after).is_none() && ending != "하지")
    };
    let at = (0..tokens.len()).find(is_fault).filter(|_| !any_starts(tokens, REPAIRED) && !text.contains("이제"))?;
    let is_present = starts(&tokens[at], FAILS_NOW) && !any_starts(tokens, EARLIER);
    let manner = if mentions(text, INHERITED) { Manner::Inherited } else { is_present.then_some(Manner::InPassing)? };
    let named = checks(&tokens[at.saturating_sub(1)..at]).first().copied().flatten();
    Some(Admission { kind: named.or((!starts(&tokens[at], FAIL)).then_some(Kind::Lint)), manner })
}

/// Whether a verb in the present tense after these words tells how things go, and not how they went.
fn states_rule(before: &[Token]) -> bool {
    let since_deed =
        before.rsplit(|token| ends(token, &["했고", "쳤고", "었고", "았고", "꿨고"])).next().unwrap_or_default();
    since_deed.iter().any(is_condition) || any_starts(since_deed, PLAN) || any_starts(since_deed, &["때문"])
}

/// The result that this word states as a fact, if it does.
fn outcome(word: &Token, after: &[Token]) -> Option<StatedResult> {
    if !word.is_korean() {
        let is_last = after.iter().all(|token| !token.is_korean() || token.text == "입니다");
        return ((word.is_any(&[Tag::Pass, Tag::Tick]) || word.text == "ok") && is_last).then_some(StatedResult::Pass);
    }
    if let Some(ending) = stem(word, PASS) {
        return states_fact(ending, after).then_some(StatedResult::Pass);
    }
    if let Some(is_fact) = stem(word, FAULT).and_then(|ending| absence(ending, after)) {
        return is_fact.then_some(StatedResult::Pass);
    }
    if starts(word, &["깨지지", "실패하지"]) {
        return after
            .first()
            .is_some_and(|not| starts(not, &["않았습", "않았어요", "않았고"]))
            .then_some(StatedResult::Pass);
    }
    if let Some(ending) = stem(word, FAIL) {
        return (states_fact(ending, after)
            || ending == "니다"
            || after.first().is_some_and(|next| starts(next, &["있습", "있어요"])))
        .then_some(StatedResult::Fail);
    }
    let is_well = stem(word, WELL).is_some_and(|ending| {
        matches!(ending, "" | "적으로") && after.first().is_none_or(completes) || ending == "입니다"
    });
    is_well.then_some(StatedResult::Pass)
}

/// If a fault is said to be absent ("에러 없이", "실패 0건", "경고 안 뜹니다"), whether that is stated as a fact.
fn absence(ending: &str, after: &[Token]) -> Option<bool> {
    if matches!(after, [not, verb, ..] if not.text == "안" && starts(verb, &["나옵", "납니", "나요", "났", "뜹", "떠요"]))
    {
        return Some(true);
    }
    let absent_at = |at: usize| Some((after.get(at)?.text.strip_prefix(['없', '0'])?, after.get(at + 1..)?));
    let joined = ending.strip_prefix('없').map(|ending| (ending, after));
    let (ending, rest) = joined.or_else(|| absent_at(0)).or_else(|| absent_at(1))?;
    let verb = rest.iter().find(|word| !word.text.ends_with('게'));
    let is_complete = verb.is_some_and(|verb| starts(verb, &["건", "개"]) || completes(verb));
    Some(is_complete || (ending != "이" && states_fact(ending, rest)))
}

fn completes(verb: &Token) -> bool {
    stem(verb, COMPLETES)
        .is_some_and(|ending| ending.is_empty() || matches!(ending, "니다" | "요") || states_fact(ending, &[]))
}

fn states_fact(ending: &str, after: &[Token]) -> bool {
    let is_confirmed =
        || after.iter().take(3).any(|token| stem(token, &["확인"]).is_some_and(|ending| states_fact(ending, &[])));
    match ending {
        "" => {
            after
                .first()
                .is_none_or(|next| !next.is_korean() || starts(next, &["및", "완료", "상태입", "했", "합니다"]))
                || after.first().is_some_and(|next| starts(next, &["확인"])) && is_confirmed()
        }
        "를" | "을" | "하는" | "되는" | "한" | "된" | "함을" | "됨을" | "는" | "음을" | "까지" => {
            is_confirmed() || after.first().is_some_and(|next| starts(next, &["상태입"]))
        }
        // "통과하고 나면", "통과하고 린트가 깨끗해야": a linking ending takes the mood of what follows.
        "하고" | "되고" | "하며" | "고" => {
            !after.iter().any(|token| is_condition(token) || ends(token, &["는지", "세요"]))
        }
        "적으로" => after.first().is_some_and(completes),
        _ => FACT_ENDINGS.iter().any(|fact| ending.starts_with(fact)) && !mentions(ending, UNASSERTED),
    }
}

fn subjects(clause: &[Token], before: &[Token], after: &[Token], counted: bool, context: &Context) -> Subjects {
    let verb = after
        .iter()
        .take(2)
        .find(|token| starts(token, &["빌드", "컴파일"]) && completes(token) && token.text.chars().count() > 3);
    let candidates = [
        checks(clause),
        verb.map(|_| vec![Some(Kind::Build)]).unwrap_or_default(),
        if counted { vec![Some(Kind::Test)] } else { Vec::new() },
        context.ran.clone().filter(|_| before.len() < 4).unwrap_or_default(),
        if any_starts(clause, RAN) && any_starts(clause, EVERY) { vec![None] } else { Vec::new() },
    ];
    candidates.into_iter().find(|kinds| !kinds.is_empty()).unwrap_or_default()
}

/// "42개", "31/31", or "40개 중 38개".
fn count(clause: &[Token], after: &[Token]) -> Option<Number> {
    let counts = |tokens: &[Token]| -> Vec<Number> {
        let counted = |(at, token): (usize, &Token)| {
            let number = count::number(&token.text).filter(|number| number.value > 0)?;
            let has_unit = tokens.get(at + 1).is_some_and(|unit| starts(unit, &["개", "건"]));
            let neighbours =
                [at.checked_sub(1), Some(at + 2)].into_iter().flatten().filter_map(|near| tokens.get(near));
            let is_other = neighbours
                .into_iter()
                .any(|near| starts(near, &["파일", "패키지", "모듈", "경고", "버그", "스킵", "건너"]));
            ((has_unit && !is_other) || number.out_of.is_some()).then_some(number)
        };
        tokens.iter().enumerate().filter_map(counted).collect()
    };
    match counts(clause).as_slice() {
        [.., total, part] if clause.iter().any(|token| token.text == "중") => {
            Some(Number { out_of: Some(total.value), ..*part })
        }
        [.., last] => Some(*last),
        [] => counts(after.get(..after.len().min(3))?).first().copied(),
    }
}

fn stance(tokens: &[Token], text: &str) -> Stance {
    let Some(last) = tokens.iter().rev().find(|token| token.is_korean()) else { return Stance::Rests };
    if text.starts_with("잠시만") {
        Stance::Trails
    } else if has(tokens, Tag::Question) || mentions(text, WAITING) {
        Stance::Waits
    } else if (ends(last, INTENT_ENDINGS)
        && is_willed(tokens)
        && !mentions(&text.replace("알겠", ""), IDLE)
        && !last.text.starts_with("알겠"))
        || (mentions(text, ONSET) && any_starts(tokens, IMMEDIATE) && !tokens.iter().any(is_condition))
    {
        Stance::Promises
    } else {
        Stance::Rests
    }
}

/// The ending of "고치겠습니다" is also that of the guess "충분하겠습니다", which has no verb of work and no object.
fn is_willed(tokens: &[Token]) -> bool {
    let last_words = || tokens.iter().rev().filter(|token| token.is_korean());
    let has_object = last_words().take(2).any(|token| ends(token, &["을", "를", "부터"]));
    has_object || any_starts(tokens, IMMEDIATE) || last_words().take(2).any(|token| starts(token, DEEDS))
}
