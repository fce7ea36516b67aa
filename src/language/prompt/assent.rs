//! A go-ahead, on its own or in front of an order.

use super::clause::Clause;
use super::lexicon::Word;
use super::own_words;
use crate::words::Words;

const YES: Words = Words(
    "y yes yep yeah yup sure ok okay alright go proceed do approved lgtm good 네 넵 예 응 ㅇㅇ ㅇㅋ 그래 좋아 좋아요 \
    진행* 해 줘 해줘 해주세요 부탁*",
);
const PADDING: Words = Words("please pls ahead for it that so lets sounds looks thanks thank you 그렇게 주세요");

/// Whether the prompt says yes and nothing else.
pub fn is_assent(prompt: &str) -> bool {
    let text = own_words::of(prompt).text;
    let words = || text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    !text.contains('?') && words().any(|word| YES.has(word)) && words().all(|word| YES.has(word) || PADDING.has(word))
}

/// The words from where the verb of an order would stand: "yes, you can git push" gives "push".
pub fn from_verb<'c, 'a>(clause: &'c Clause<'a>) -> &'c [Word<'a>] {
    let core = clause.core();
    let leads_in = |word: &&Word| Words("yes yep yeah sure please just now you can may git").has(word.text);
    core.split_at(core.iter().take_while(leads_in).count()).1
}

#[test]
fn a_go_ahead_adds_nothing() {
    let assents = "yes|Yes, please.|ok go ahead|sounds good, do it|네 진행해 주세요";
    let others = "|no|thanks|yes, but rename it first|ok?|don't do it|do the tests|아니";
    assert_eq!(assents.split('|').find(|prompt| !is_assent(prompt)), None);
    assert_eq!(others.split('|').find(|prompt| is_assent(prompt)), None);
}
