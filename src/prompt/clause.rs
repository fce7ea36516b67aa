//! Splits the user's words into clauses, and judges what each one does.

use super::lexicon::Sense::{self, *};
use super::lexicon::{Lexicon, Word, is_east_asian};

pub const CHANGE_VERBS: &[Sense] = &[Build, Fix, Operate, Restructure, Destroy];
pub const ANSWER_VERBS: &[Sense] = &[Explain, Review, Plan];
/// A mistyped verb still reads as a request for change, so only the words that ask for an answer need mending.
const OFTEN_MISTYPED: &[&str] =
    &["how", "why", "what", "whats", "where", "which", "does", "explain", "describe", "review", "summarize"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    /// "add a button"
    Change,
    /// "explain the cache"
    Inquiry,
    /// "is it cached?"
    Question,
    /// "don't touch the cache"
    Prohibition,
    /// "thanks"
    Chat,
    /// "the cache is stale"
    Statement,
}

#[derive(Debug)]
pub struct Clause<'a> {
    pub text: &'a str,
    pub words: Vec<Word<'a>>,
    pub act: Act,
}

#[derive(Debug)]
pub struct Sentence<'a> {
    pub text: &'a str,
    pub clauses: Vec<Clause<'a>>,
}

impl<'a> Clause<'a> {
    pub fn has(&self, sense: Sense) -> bool {
        self.has_any(&[sense])
    }

    pub fn has_any(&self, senses: &[Sense]) -> bool {
        self.words.iter().any(|word| word.is_any(senses))
    }

    /// The words from the first that carries meaning: "ok please just fix it" gives "fix it".
    pub fn core(&self) -> &[Word<'a>] {
        let is_lead_in = |word: &&Word| word.is_any(&[Filler, Please, And, Then]) || word.text.parse::<u8>().is_ok();
        self.words.split_at(self.words.iter().take_while(is_lead_in).count()).1
    }

    /// Korean and Japanese put the verb last, and Chinese is read the same way for want of spaces.
    pub fn is_verb_last(&self) -> bool {
        self.text.contains(is_east_asian)
    }

    pub fn verb(&self) -> Option<&Word<'a>> {
        let is_verb =
            |word: &&Word| word.is_any(CHANGE_VERBS) || word.is_any(ANSWER_VERBS) || word.is_any(&[Reveal, Publish]);
        if self.is_verb_last() { self.words.iter().rfind(is_verb) } else { self.core().first() }
    }

    fn follows(&self, sense: Sense) -> bool {
        self.words.first().is_some_and(|word| word.is(sense))
    }
}

impl Sentence<'_> {
    pub fn has(&self, sense: Sense) -> bool {
        self.clauses.iter().any(|clause| clause.has(sense))
    }

    pub fn is_asked(&self) -> bool {
        self.text.ends_with(['?', '？'])
    }
}

pub fn sentences(text: &str) -> Vec<Sentence<'_>> {
    let lexicon = Lexicon::for_text(text);
    split_sentences(text).map(|text| sentence(text, &lexicon.read(text))).collect()
}

fn split_sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let end = rest.char_indices().find_map(|(at, c)| {
            let end = at + c.len_utf8();
            let (before, after) = rest.split_at(end);
            let is_stop = matches!(c, '.' | '?' | '!') && after.starts_with(' ') && !before.ends_with("e.g.");
            (is_stop || matches!(c, '\n' | '。' | '？' | '！' | ';')).then_some(end)
        });
        let (sentence, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after;
        (!sentence.is_empty()).then(|| sentence.trim())
    })
    .filter(|sentence| !sentence.is_empty())
}

fn sentence<'a>(text: &'a str, words: &[Word<'a>]) -> Sentence<'a> {
    let mut sentence = Sentence { text, clauses: Vec::new() };
    let mut groups = words.chunk_by(|left, right| !is_boundary(left, right)).peekable();
    while let Some(words) = groups.next() {
        let start = words.first().map_or(0, |word| word.at);
        let end = groups.peek().and_then(|next| next.first()).map_or(text.len(), |word| word.at);
        let text = text.get(start..end).unwrap_or_default().trim_matches([' ', ',', '.', ':']);
        let mut clause = Clause { text, words: words.to_vec(), act: Act::Statement };
        let is_asked = sentence.is_asked() && groups.peek().is_none();
        clause.act = if clause.is_verb_last() { verb_last(&clause, is_asked) } else { verb_first(&clause, is_asked) };
        if let Some(previous) = sentence.clauses.last().filter(|previous| carries_on(previous, &clause)) {
            clause.act = previous.act;
        }
        sentence.clauses.push(clause);
    }
    sentence
}

fn is_boundary(left: &Word, right: &Word) -> bool {
    // Korean "하고" ends the verb before it, where "and" starts the clause after it.
    let is_suffix = |word: &Word| word.is(And) && word.text.starts_with(is_east_asian);
    let is_joint = right.is_any(&[And, Then]) && !is_suffix(right);
    let is_opener = right.is(Opener) && !left.is_any(&[And, Then, Please, Filler, Subject, Tests]);
    is_joint || is_opener || left.is(Closer) || is_suffix(left)
}

/// In "how do I build and deploy it", "deploy it" is more of the question. In "why is it slow, fix it" it is not.
fn carries_on(previous: &Clause, clause: &Clause) -> bool {
    let is_open = match previous.act {
        Act::Question => true,
        Act::Inquiry => previous.has(Interrogative) || clause.words.first().is_some_and(|word| word.text == ":"),
        Act::Prohibition => return clause.words.first().is_some_and(|word| word.text == "and") && !clause.has(Fix),
        _ => false,
    };
    let is_fresh = clause.has(Please) || clause.verb().is_some_and(|verb| verb.is(Fix));
    let is_comma_order = clause.words.first().is_some_and(|word| word.text == ",") && !clause.text.ends_with('?');
    is_open && clause.act == Act::Change && clause.follows(And) && !is_fresh && !is_comma_order
}

fn verb_first(clause: &Clause, is_asked: bool) -> Act {
    let is_polite = clause.words.iter().take(clause.words.len() - clause.core().len()).any(|word| word.is(Please));
    let Some((head, rest)) = clause.core().split_first() else {
        return if is_asked { Act::Question } else { Act::Chat };
    };
    let next_is = |senses: &[Sense]| rest.first().is_some_and(|word| word.is_any(senses));
    // "build fails on CI" opens with a noun.
    let is_noun = !is_polite && (next_is(&[Auxiliary]) || (next_is(&[Trouble]) && head.is_any(&[Operate, Tests])));
    let wants_answer = || rest.iter().take(4).any(|word| word.is_any(ANSWER_VERBS));
    match head {
        _ if head.is(HandsOff) => Act::Inquiry,
        _ if head.is(Negation) => Act::Prohibition,
        _ if head.is(Interrogative) || is_mistyped_question(head) => Act::Question,
        // "should be blue" and "doesn't load" have only dropped their subject.
        _ if head.is(Auxiliary) && (is_asked || !(head.text.ends_with("nt") || is_wish(head, rest))) => Act::Question,
        _ if head.is_any(ANSWER_VERBS) && !is_noun => Act::Inquiry,
        _ if head.is_any(CHANGE_VERBS) && !is_noun && (is_polite || !is_asked || head.is(Fix)) => Act::Change,
        _ if is_asked && is_polite && head.text == "we" => Act::Question,
        _ if is_polite && !head.is_any(&[Pleasantry, Subject]) => {
            if wants_answer() {
                Act::Inquiry
            } else {
                Act::Change
            }
        }
        _ if is_asked => Act::Question,
        _ if head.is(Pleasantry) && !clause.has(Trouble) && (head.text != "no" || rest.is_empty()) => Act::Chat,
        _ if head.is_any(&[Determiner, Subject])
            && head.text != "the"
            && wants_answer()
            && !clause.has(Trouble)
            && head.text == "a" =>
        {
            Act::Inquiry
        }
        _ if head.is_unknown() && next_is(&[Determiner, Pronoun]) && !head.text.ends_with(['g', 'd', 's']) => {
            Act::Change
        }
        _ if head.text == "do" && wants_answer() => Act::Inquiry,
        _ if is_bare_inquiry(clause) => Act::Inquiry,
        _ => Act::Statement,
    }
}

fn is_wish(head: &Word, rest: &[Word]) -> bool {
    head.text == "should" && !rest.first().is_some_and(|word| word.is_any(&[Subject, Determiner]))
}

/// "second pair of eyes on this", "I'd like your take": an inquiry with a noun for its verb.
fn is_bare_inquiry(clause: &Clause) -> bool {
    const NOUNS: &[&str] = &[
        "pair of eyes",
        "your take",
        "opinion",
        "second opinion",
        "thoughts",
        "overview",
        "code review",
        "advice",
        "explanation",
        "rundown",
        "pros and cons",
        "wondering",
        "curious",
        "difference between",
    ];
    clause.words.iter().any(|word| word.is(HandsOff) || NOUNS.contains(&word.text))
}

fn is_mistyped_question(word: &Word) -> bool {
    let is_near = |meant: &&str| {
        let is_reordered = meant.len() == word.text.len() && meant.chars().all(|c| word.text.contains(c));
        (is_reordered || meant.len() > 6) && strsim::osa_distance(meant, word.text) == 1
    };
    word.is_unknown() && word.text.len() <= 10 && OFTEN_MISTYPED.iter().any(is_near)
}

fn verb_last(clause: &Clause, is_asked: bool) -> Act {
    let verb_is = |senses: &[Sense]| clause.verb().is_some_and(|verb| verb.is_any(senses));
    let ends_with = |senses: &[Sense]| clause.words.last().is_some_and(|word| word.is_any(senses));
    let is_polite = clause.words.iter().any(|word| word.is(Please) && word.text != "좀") || ends_with(&[Please]);
    let is_doubtful = is_asked || clause.has(Interrogative);
    match () {
        () if clause.has(Negation) && !is_asked && !ends_with(&[Please]) => Act::Prohibition,
        () if verb_is(ANSWER_VERBS) && !ends_with(&[Trouble, Closer]) => Act::Inquiry,
        () if is_polite && (verb_is(CHANGE_VERBS) || !clause.has(Interrogative)) => Act::Change,
        () if is_doubtful => Act::Question,
        () if clause.has(Pleasantry) => Act::Chat,
        () if verb_is(&[Build, Fix, Destroy, Restructure]) && !ends_with(&[Closer, Trouble]) => Act::Change,
        () => Act::Statement,
    }
}
