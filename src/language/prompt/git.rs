//! What a prompt says about git: "push it", "open a PR", "don't push", "stash this", and a yes to an offer.
//!
//! The verb must be an order, and its object something that git acts on. A miss costs the user one question.

use serde::{Deserialize, Serialize};

use super::act::{self, Act, CHANGE_VERBS, Clause, by_sentence, is_subject_of};
use super::typed;
use crate::language::clause::{Phrase, cursors};
use crate::language::sense::Sense::*;
use crate::language::sentence::Sentence;
use crate::language::spelling::words;
use crate::language::token::Token;
use crate::language::vocabulary::{Terms, each, lists};

const PUSHED: Terms = "change, changes, commit, commits, update, updates, fix, fixes, work, code, everything, \
    anything, new, latest, up, yet";
const PLACES: Terms =
    "origin*, upstream*, remote, branch, main, master, github, gitlab, pr, 브랜치*, 원격*, 리모트*, 깃허브*";
const OPENING: Terms = "create, open, raise, make, submit, file, put, ship, update";
const OFFERS: Terms = "shall i, should i, want me to, like me to, ready to";
/// What follows the noun, without spaces or particles.
const KOREAN_ORDERS: Terms = "해, 해줘*, 해주*, 해봐*, 해라*, 하자*, 하고*, 하세요*, 부탁*, 할까*, 해드릴까*";
const KOREAN_OPENING: Terms =
    "만들어*, 만들고*, 만들까*, 올려*, 올리고*, 올릴까*, 열어*, 생성해*, 생성하고*, 생성할까*";
const KOREAN_BANS: Terms = "하지마*, 하지말*, 하지는마*, 하면안*, 금지*, 말고*, 없이*";

const YES: Terms = "y, yes, yep, yeah, yup, sure, ok, okay, alright, go, proceed, do, approved, lgtm, good, 네, 넵, \
    예, 응, ㅇㅇ, ㅇㅋ, 그래, 좋아, 좋아요, 진행*, 해, 줘, 해줘, 해주세요, 부탁*";
const AROUND_YES: Terms = "please, pls, ahead, run, allow, for, it, that, so, lets, let, us, sounds, looks, \
    thanks, thank, you, 그렇게, 주세요";

const SHELVING: Terms =
    "*stash*, pop, shelve, unshelve, discard, undo, revert, restore, reset, abort, 스태시*, 되돌*, 버려*, 원복*";
/// What goes with that and writes no code.
const MOVING: Terms = "switch, checkout, pull, fetch, commit, push, branch, 브랜치*, 커밋*";
const MAKING: Terms = "add, implement, write, make, build, create, finish, 추가*, 구현*, 만들*";

/// The order is that of rank: a ban outranks a request, and a push outranks the pull request that follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Publishing {
    PullRequest,
    Push,
    Forbidden,
}

pub fn publishing(clauses: &[Clause]) -> Option<Publishing> {
    let in_sentence = |clauses: &[Clause]| {
        let text = &clauses[0].sentence.plain;
        if clauses.iter().any(Clause::is_verb_last) {
            let is_asked = text.ends_with('?') && !clauses.iter().any(|clause| clause.has(Please));
            return in_korean(text).filter(|it| !is_asked || *it == Publishing::Forbidden);
        }
        (0..clauses.len()).filter_map(|at| in_english(&clauses[at], clauses[..at].last())).max()
    };
    by_sentence(clauses).filter_map(in_sentence).chain(in_slash_command(&clauses.first()?.sentence.plain)).max()
}

/// What the question that closes an agent's answer offers to do.
pub fn offered(answer: &str) -> Option<Publishing> {
    let mut last = answer.contains(['?', '？']).then(|| typed(answer))?.pop()?;
    let question = last.plain.strip_suffix('?')?;
    let in_english = each(OFFERS).find_map(|opener| Some(question.split_once(opener)?.1));
    // "Yes" picks neither side of an "or".
    last.plain =
        in_english.or(question.ends_with("까요").then_some(question)).filter(|it| !it.contains(" or "))?.into();
    publishing(&act::clauses(&[last])).filter(|it| *it != Publishing::Forbidden)
}

/// Whether the prompt says yes and nothing else.
pub fn is_assent(sentences: &[Sentence]) -> bool {
    let text: String = sentences.iter().filter(|it| it.role.is_own()).flat_map(|it| [&it.plain, " "]).collect();
    !text.contains('?') && words(&text).all(|word| lists(YES, word) || lists(AROUND_YES, word)) && names(&text, YES)
}

/// Whether the prompt only asks for uncommitted work to be set aside, brought back or thrown away.
pub fn is_stash_request(sentences: &[Sentence]) -> bool {
    let may_be = sentences.iter().any(|it| names(&it.plain, SHELVING));
    let clauses = if may_be { act::clauses(sentences) } else { return false };
    let shelves = |clause: &Clause| match from_verb(clause) {
        _ if clause.is_verb_last() => clause.act == Act::Change && names(clause.text, SHELVING),
        [verb, rest @ ..] => clause.asks_for_work() && verb.reads(SHELVING) && !is_subject_of(rest),
        [] => false,
    };
    let asks_for_more = |clause: &Clause| {
        clause.has(Fix | Fault | Restructure)
            || names(clause.text, MAKING)
            || clause.act == Act::Change && !shelves(clause) && !names(clause.text, MOVING)
    };
    clauses.iter().any(shelves) && !clauses.iter().any(asks_for_more)
}

fn names(text: &str, terms: Terms) -> bool {
    words(text).any(|word| lists(terms, word))
}

/// "Yes, you can git push" gives "push".
fn from_verb<'c, 'a>(clause: &'c Clause<'a>) -> &'c [Token<'a>] {
    let leads_in = |word: &&Token| word.is(Filler | Please) || word.reads("yes, yep, yeah, sure, you, can, may, git");
    &clause.core()[clause.core().iter().take_while(leads_in).count()..]
}

fn in_slash_command(text: &str) -> Option<Publishing> {
    let name = text.strip_prefix('/')?.split(' ').next()?;
    match name.split(['-', '_', ':']).collect::<Vec<_>>().as_slice() {
        [.., "no", "push"] => None,
        [.., "push"] | [.., "push", "pr"] => Some(Publishing::Push),
        [.., verb, "pr"] if lists(OPENING, verb) => Some(Publishing::PullRequest),
        _ => None,
    }
}

fn in_english(clause: &Clause, previous: Option<&Clause>) -> Option<Publishing> {
    let push = cursors(clause).find(|it| it.word.reads("push, pushing"));
    if let Some(push) = push.filter(|push| clause.act == Act::Prohibition || push.is_denied()) {
        return (is_pushed(push.after) && !clause.says("force")).then_some(Publishing::Forbidden);
    }
    let (verb, object) = from_verb(clause).split_first()?;
    let is_joined = clause.first_is(And) && !clause.has(Please);
    match verb.text {
        _ if !clause.asks_for_work() || is_subject_of(object) || (is_joined && !previous.is_none_or(is_direct)) => None,
        "push" => is_pushed(object).then_some(Publishing::Push),
        "commit" => object.last_reads("remote, origin, github").then_some(Publishing::Push),
        _ => (verb.reads(OPENING) && is_pull_request(object)).then_some(Publishing::PullRequest),
    }
}

/// Whether an "and" after it adds an order. Not so after "when I commit", or "add a job to build".
fn is_direct(clause: &Clause) -> bool {
    let tells_purpose = cursors(clause).any(|to| to.word.text == "to" && to.after.first_is(CHANGE_VERBS));
    (clause.act == Act::Change || from_verb(clause).head(1).has_only(CHANGE_VERBS | Review)) && !tells_purpose
}

/// True of "", "your changes" and "this to the login branch", and not of "notifications" or "it to the list".
fn is_pushed(object: &[Token]) -> bool {
    let is_neutral = |word: &&Token| word.is(Article | Pronoun | Preposition | Filler | Please) || word.reads(PUSHED);
    let telling = object.until(If).iter().find(|word| !is_neutral(word));
    telling.is_none_or(|word| word.reads(PLACES)) || object.until(If).last_reads("branch")
}

/// True of "a draft PR against main", and not of "a PR template" or "PR 12".
fn is_pull_request(object: &[Token]) -> bool {
    let mut words = object.iter().skip_while(|word| word.reads("a, an, new, draft, up, it, as, the, pull, merge"));
    let is_named = |noun: &Token| noun.reads("pr, mr") || (noun.text == "request" && object.says("pull, merge"));
    words.next().is_some_and(is_named)
        && words.next().is_none_or(|next| next.is(Preposition | If | Filler) || next.reads("against, *ing"))
}

fn in_korean(sentence: &str) -> Option<Publishing> {
    let follows = |nouns, endings| {
        each(nouns).flat_map(|noun| sentence.match_indices(noun)).any(|(at, noun)| {
            let (before, after) = (&sentence[..at], String::from_iter(words(&sentence[at + noun.len()..])));
            let place = before.split_whitespace().next_back().and_then(|word| word.strip_suffix('에'));
            // "배열에 push 해줘" is about an array, and so is "items.push".
            place.is_none_or(|place| lists(PLACES, place.trim_matches('`')))
                && !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '.')
                && lists(endings, after.trim_start_matches(['을', '를', '은', '는', '도', '좀', '까', '지']))
        })
    };
    let readings = [
        (follows("푸시, 푸쉬, push", KOREAN_BANS), Publishing::Forbidden),
        (follows("푸시, 푸쉬, push", KOREAN_ORDERS), Publishing::Push),
        (follows("pr, 풀리퀘스트, 풀리퀘", KOREAN_OPENING), Publishing::PullRequest),
    ];
    readings.into_iter().find_map(|(applies, publishing)| applies.then_some(publishing))
}
