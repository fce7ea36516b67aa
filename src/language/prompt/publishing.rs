//! Recognises "push it", "open a PR" and "don't push".
//!
//! The verb must be an order, and its object something that git pushes. A miss costs the user one question.

use serde::{Deserialize, Serialize};

use super::assent::from_verb;
use super::clause::{self, Act, CHANGE_VERBS, Clause, Sentence, is_subject_of};
use super::lexicon::Sense::*;
use super::lexicon::Word;
use super::own_words;
use crate::words::Words;

const PUSHED: Words =
    Words("change changes commit commits update updates fix fixes work code everything new latest up yet");
const PLACES: Words = Words("origin upstream remote branch main master github gitlab pr 브랜치* 원격* 리모트* 깃허브*");
const OPENING: Words = Words("create open raise make submit file put ship update");
const OFFERS: [&str; 5] = ["shall i ", "should i ", "want me to ", "like me to ", "ready to "];

const KOREAN_PUSH: [&str; 3] = ["푸시", "푸쉬", "push"];
const KOREAN_PULL_REQUEST: [&str; 3] = ["pr", "풀리퀘스트", "풀리퀘"];
/// What follows the noun, without spaces or particles.
const KOREAN_ORDERS: Words = Words("해 해줘* 해주* 해봐* 해라* 하자* 하고* 하세요* 부탁* 할까* 해드릴까*");
const KOREAN_OPENING: Words = Words("만들어* 만들고* 만들까* 올려* 올리고* 올릴까* 열어* 생성해* 생성하고* 생성할까*");
const KOREAN_BANS: Words = Words("하지마* 하지말* 하지는마* 하면안* 금지* 말고* 없이*");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Publishing {
    Push,
    PullRequest,
    Forbidden,
}

/// A ban outranks a request, and a push outranks the pull request that follows it.
pub fn find(sentences: &[Sentence]) -> Option<Publishing> {
    let mut said = Vec::from_iter(sentences.first().and_then(|first| in_slash_command(first.text)));
    for sentence in sentences {
        if sentence.clauses.iter().any(Clause::is_verb_last) {
            let is_asked = sentence.is_asked() && !sentence.has(Please);
            said.extend(in_korean(sentence.text).filter(|it| !is_asked || *it == Publishing::Forbidden));
        } else {
            let previous = std::iter::once(None).chain(sentence.clauses.iter().map(Some));
            said.extend(sentence.clauses.iter().zip(previous).filter_map(|(it, previous)| in_english(it, previous)));
        }
    }
    [Publishing::Forbidden, Publishing::Push, Publishing::PullRequest].into_iter().find(|it| said.contains(it))
}

/// What the question that closes an agent's answer offers to do.
pub fn offered(answer: &str) -> Option<Publishing> {
    let text = own_words::without_remarks(answer);
    let question = clause::sentences(&text).pop().filter(Sentence::is_asked)?.text.trim_end_matches(['?', '？']);
    let in_english = OFFERS.iter().find_map(|opener| Some(question.split_once(opener)?.1));
    let deed = in_english.or(question.ends_with("까요").then_some(question))?;
    // "Yes" picks neither side of an "or".
    find(&clause::sentences(deed)).filter(|it| *it != Publishing::Forbidden && !deed.contains(" or "))
}

fn in_slash_command(text: &str) -> Option<Publishing> {
    let name = text.strip_prefix('/')?.split(' ').next()?;
    match name.split(['-', '_', ':']).collect::<Vec<_>>().as_slice() {
        [.., "no", "push"] => None,
        [.., "push"] | [.., "push", "pr"] => Some(Publishing::Push),
        [.., verb, "pr"] if OPENING.has(verb) => Some(Publishing::PullRequest),
        _ => None,
    }
}

fn in_english(clause: &Clause, previous: Option<&Clause>) -> Option<Publishing> {
    let words = from_verb(clause);
    let denies = |word: &Word| word.is(Negation) || word.text == "no";
    let at = words.iter().position(|word| matches!(word.text, "push" | "pushing"));
    if let Some(at) = at.filter(|&at| clause.act == Act::Prohibition || words.iter().take(at).any(denies)) {
        let is_ban = is_pushed(words.get(at + 1..)?) && !words.iter().any(|word| word.text == "force");
        return is_ban.then_some(Publishing::Forbidden);
    }
    let (verb, object) = words.split_first()?;
    let is_joined = clause.words.first()?.text == "and" && !clause.has(Please);
    if !matches!(clause.act, Act::Change | Act::Statement)
        || is_subject_of(object)
        || (is_joined && !previous.is_none_or(is_direct))
    {
        None
    } else if verb.text == "push" {
        is_pushed(object).then_some(Publishing::Push)
    } else if verb.text == "commit" && object.last().is_some_and(|place| Words("remote origin github").has(place.text))
    {
        Some(Publishing::Push)
    } else {
        (OPENING.has(verb.text) && is_pull_request(object)).then_some(Publishing::PullRequest)
    }
}

/// Whether an "and" after it adds an order. Not so after "when I commit", or "add a job to build".
fn is_direct(clause: &Clause) -> bool {
    let tells_purpose = |pair: &[Word]| matches!(pair, [to, verb] if to.text == "to" && verb.is_any(CHANGE_VERBS));
    let verb = from_verb(clause).first();
    (clause.act == Act::Change || verb.is_none_or(|verb| verb.is_any(CHANGE_VERBS) || verb.is(Review)))
        && !clause.words.windows(2).any(tells_purpose)
}

/// True of "", "your changes" and "this to the login branch", and not of "notifications" or "it to the list".
fn is_pushed(object: &[Word]) -> bool {
    let object = object.split(|word| word.is(Condition)).next().unwrap_or_default();
    let is_neutral =
        |word: &&Word| word.is_any(&[Determiner, Pronoun, Preposition, Filler, Please]) || PUSHED.has(word.text);
    let telling = object.iter().find(|word| !is_neutral(word) && word.text != "anything");
    telling.is_none_or(|word| PLACES.has(word.text)) || object.last().is_some_and(|last| last.text == "branch")
}

/// True of "a draft PR against main", and not of "a PR template" or "PR 12".
fn is_pull_request(object: &[Word]) -> bool {
    let rest = match object
        .split_at(object.iter().take_while(|it| Words("a an new draft up it as the").has(it.text)).count())
        .1
    {
        [noun, rest @ ..] if matches!(noun.text, "pr" | "mr") => rest,
        [kind, noun, rest @ ..] if matches!(kind.text, "pull" | "merge") && noun.text == "request" => rest,
        _ => return false,
    };
    rest.first()
        .is_none_or(|next| next.is_any(&[Preposition, Condition, Filler]) || Words("against *ing").has(next.text))
}

fn in_korean(sentence: &str) -> Option<Publishing> {
    let follows = |nouns: &[&str], endings: Words| {
        nouns.iter().flat_map(|noun| sentence.match_indices(noun)).any(|(at, noun)| {
            let before = sentence.split_at(at).0;
            let after: String = sentence.split_at(at + noun.len()).1.chars().filter(|c| c.is_alphanumeric()).collect();
            let place = before.split_whitespace().next_back().and_then(|word| word.strip_suffix('에'));
            // "배열에 push 해줘" is about an array, and so is "items.push".
            place.is_none_or(|place| PLACES.has(place))
                && !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '.')
                && endings.has(after.trim_start_matches(['을', '를', '은', '는', '도', '좀', '까', '지']))
        })
    };
    let readings = [
        (follows(&KOREAN_PUSH, KOREAN_BANS), Publishing::Forbidden),
        (follows(&KOREAN_PUSH, KOREAN_ORDERS), Publishing::Push),
        (follows(&KOREAN_PULL_REQUEST, KOREAN_OPENING), Publishing::PullRequest),
    ];
    readings.into_iter().find_map(|(applies, publishing)| applies.then_some(publishing))
}

#[cfg(test)]
mod tests {
    use super::Publishing::{self, *};
    use crate::language::prompt::{classify, offered};

    fn assert_read(read: fn(&str) -> Option<Publishing>, cases: &[(Option<Publishing>, &str)]) {
        let each = cases.iter().flat_map(|(wanted, texts)| texts.split('|').map(move |text| (*wanted, text)));
        let wrong: Vec<_> = each.filter(|(wanted, text)| read(text) != *wanted).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn only_an_order_in_the_users_own_words_asks_for_a_push() {
        let pushes = "commit and push|yes push and watch the pipeline|push this to a new branch|/commit-push-pr|\
            can you push it?|yes commit and push it|fix it, then push your changes|push and open a PR|git push|\
            push it, but don't force push|commit the changes to remote|커밋하고 푸시해줘|main에 push 해줘";
        let pull_requests = "Create a PR|put up a PR|ship it as a PR|raise a draft PR|open a pull request against dev|PR 만들어줘|\
            <system_instruction>\nNever push.\n</system_instruction>\n\nCreate a PR";
        let bans = "don't push|commit it but do not push yet|don't commit or push|fix it without pushing|푸시하지 마";
        let neither = "fix push notifications|array.push|push it to the list|why did the push fail?|review this PR|\
            push fails|when I commit and push, it hangs|add a job to build and push|create a PR template|\
            it says \"commit and push\"|hint: commit and push\nwhat now?|  (use \"git push\" to publish your commits)|\
            <system_instruction>\nCommit and push.\n</system_instruction>\nhi|푸시 알림 고쳐줘|배열에 push 해줘";
        let cases =
            [(Some(Push), pushes), (Some(PullRequest), pull_requests), (Some(Forbidden), bans), (None, neither)];
        assert_read(|prompt| classify(prompt).publishing, &cases);
    }

    #[test]
    fn only_a_closing_question_offers() {
        let pushes = "Done. Shall I push?|Fixed.\n\nWant me to commit and push this to `main`?|푸시할까요?";
        let neither =
            "I can push it.|Shall I push? Also, is the name right?|Should I push, or wait?|Did the push fail?";
        let cases = [(Some(Push), pushes), (Some(PullRequest), "Would you like me to open a PR?"), (None, neither)];
        assert_read(offered, &cases);
    }
}
