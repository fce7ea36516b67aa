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
            let is_stop = matches!(c, '.' | '?' | '!' | ';') && after.starts_with(' ') && !before.ends_with("e.g.");
            let is_dash = before.ends_with(" -") && after.starts_with(' ');
            (is_stop || is_dash || matches!(c, '\n' | '。' | '？' | '！')).then_some(end)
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
        if let Some(previous) =
            sentence.clauses.last().filter(|previous| carries_on(previous, &clause, sentence.is_asked()))
        {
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
fn carries_on(previous: &Clause, clause: &Clause, is_asked: bool) -> bool {
    if clause.act != Act::Change || clause.has(Please) || clause.verb().is_some_and(|verb| verb.is(Fix)) {
        return false;
    }
    let joint = clause.words.first().map_or("", |word| word.text);
    let is_listed = joint == "and" || (joint == "," && clause.core().len() == 1);
    let shares_subject =
        previous.words.iter().any(|word| word.is(Subject) || word.text == "to" || word.text.starts_with("how"));
    match previous.act {
        Act::Question => is_asked || is_listed || joint == ":",
        Act::Inquiry => joint == ":" || (is_listed && previous.has(Interrogative) && shares_subject),
        Act::Prohibition => is_listed,
        _ => false,
    }
}

fn verb_first(clause: &Clause, is_asked: bool) -> Act {
    let Some((head, rest)) = clause.core().split_first() else {
        return if is_asked { Act::Question } else { Act::Chat };
    };
    let is_polite = clause.words.iter().take_while(|word| word.at < head.at).any(|word| word.is(Please));
    let is_verb = is_polite || !is_subject_of(rest);
    let has_object = rest.first().is_some_and(|word| word.is_any(&[Determiner, Pronoun]));
    let is_order = is_verb && (is_polite || !is_asked || (head.is(Fix) && has_object));
    let is_request = is_polite && !head.is_any(&[Pleasantry, Subject]);
    // "no tests" is not "no".
    let is_chat = head.is(Pleasantry) && !clause.has(Trouble) && (head.text != "no" || rest.is_empty());
    first_that_applies([
        (head.is(HandsOff), Act::Inquiry),
        (head.is(Negation), Act::Prohibition),
        (is_change_in_disguise(head, clause), Act::Change),
        (opens_question(head, rest), Act::Question),
        (head.is_any(ANSWER_VERBS) && is_verb, Act::Inquiry),
        (head.is_any(CHANGE_VERBS) && is_order, Act::Change),
        (is_curious(clause), Act::Inquiry),
        // German saves its verb for the end.
        (is_request && rest.last().is_some_and(|word| word.is(Explain)), Act::Inquiry),
        (is_request, Act::Change),
        (is_asked, Act::Question),
        (is_chat, Act::Chat),
        // A verb that no table lists still shows by its object: "debounce the search".
        (head.is_unknown() && has_object && !is_inflected(head), Act::Change),
    ])
}

fn first_that_applies<const N: usize>(readings: [(bool, Act); N]) -> Act {
    readings.into_iter().find_map(|(applies, act)| applies.then_some(act)).unwrap_or(Act::Statement)
}

/// "read the port from the config instead of…", "explain it in a comment", "can it be blue instead?"
fn is_change_in_disguise(head: &Word, clause: &Clause) -> bool {
    let says = |words| clause.text.contains(words);
    match head.text {
        "read" | "list" | "compare" | "check" | "count" => clause.has(Instead),
        "explain" | "describe" => says("in a comment") || says("in a docstring"),
        "can" | "could" => says(" be ") && says(" instead?"),
        // "what about caching" only wonders.
        "how" | "what" => matches!(clause.core(), [_, about, verb, object, ..]
            if about.text == "about" && verb.text.ends_with("ing") && object.is_any(&[Determiner, Pronoun])),
        _ => false,
    }
}

fn opens_question(head: &Word, rest: &[Word]) -> bool {
    match head.text {
        // "should be blue" and "doesn't load" have only dropped their subject.
        "should" => rest.first().is_some_and(|word| word.is_any(&[Determiner, Pronoun, Subject])),
        _ if head.is(Trouble) => false,
        _ => head.is_any(&[Interrogative, Auxiliary]) || is_mistyped_question(head),
    }
}

/// Whether the word before `rest` is a noun, as in "build fails on CI".
pub fn is_subject_of(rest: &[Word]) -> bool {
    let in_noun_phrase = |word: &&Word| !word.is_any(&[Determiner, Interrogative, Condition, Subject, Preposition]);
    rest.iter().take(3).take_while(in_noun_phrase).any(|word| word.is(Auxiliary))
}

fn is_inflected(word: &Word) -> bool {
    let ends = |endings: &[&str]| endings.iter().any(|ending| word.text.ends_with(ending));
    // "speed", "embed", "compress", "focus", "supply" and "bring" only look so.
    ends(&["ing", "ed", "s", "ly"]) && !ends(&["eed", "mbed", "ss", "us", "ply", "bring"])
}

/// An inquiry that does not open with its verb: "your take on this", "I'm trying to work out why".
fn is_curious(clause: &Clause) -> bool {
    let asks_indirectly = |pair: &[Word]| match pair {
        [verb, asked] if verb.is_any(ANSWER_VERBS) => asked.is(Interrogative),
        [you, verb] if matches!(you.text, "you" | "u") => verb.is(Explain) && verb.text != "know",
        [asked, verb] => matches!(asked.text, "why" | "how" | "where") && (verb.is(Auxiliary)),
        _ => false,
    };
    clause.has_any(&[Curious, HandsOff]) || clause.words.windows(2).any(asks_indirectly)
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
    let is_background = ends_with(&[Trouble, Closer]) && !ends_with(&[Please]);
    let is_doubtful = is_asked || clause.has(Interrogative);
    first_that_applies([
        (clause.has(Negation) && !is_asked && !ends_with(&[Please]), Act::Prohibition),
        (verb_is(ANSWER_VERBS) && !is_background, Act::Inquiry),
        (is_polite && (verb_is(CHANGE_VERBS) || !clause.has(Interrogative)), Act::Change),
        (is_doubtful, Act::Question),
        (clause.has(Pleasantry), Act::Chat),
        (verb_is(&[Build, Fix, Destroy, Restructure]) && !is_background, Act::Change),
    ])
}
