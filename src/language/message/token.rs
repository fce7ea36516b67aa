//! A statement as tokens, each tagged with what the lexicon knows of it.

use std::borrow::Cow;

use super::Kind;
use super::lexicon::{self, Entry, Tag};
use super::markdown::{Quoted, quotation};

const CONTRACTIONS: [(&str, &str); 7] =
    [("n't", "not"), ("'ll", "will"), ("'ve", "have"), ("'m", "am"), ("'re", "are"), ("'d", "would"), ("'s", "is")];

/// A word, a set phrase, a number, a mark, or a whole span of code or quotation.
pub struct Token<'a> {
    /// Lower case, with contractions spelt out.
    pub text: Cow<'a, str>,
    entry: Entry,
}

impl<'a> Token<'a> {
    fn new(text: impl Into<Cow<'a, str>>, entry: Entry) -> Self {
        Self { text: text.into(), entry }
    }

    pub fn is(&self, tag: Tag) -> bool {
        self.entry.has(tag)
    }

    pub fn is_any(&self, tags: &[Tag]) -> bool {
        tags.iter().any(|tag| self.is(*tag))
    }

    pub fn reads(&self, words: &[&str]) -> bool {
        words.contains(&&*self.text)
    }

    pub fn kind(&self) -> Option<Kind> {
        self.entry.kind
    }

    /// A word that the lexicon lacks, such as a name.
    pub fn is_unknown(&self) -> bool {
        !self.entry.is_known() && self.text != "`"
    }

    pub fn is_korean(&self) -> bool {
        self.text.starts_with(is_hangul)
    }
}

pub fn has(tokens: &[Token], tag: Tag) -> bool {
    tokens.iter().any(|token| token.is(tag))
}

pub fn has_any(tokens: &[Token], tags: &[Tag]) -> bool {
    tokens.iter().any(|token| token.is_any(tags))
}

pub fn says(tokens: &[Token], words: &[&str]) -> bool {
    tokens.iter().any(|token| token.reads(words))
}

pub fn next_is(tokens: &[Token], tags: &[Tag]) -> bool {
    tokens.first().is_some_and(|next| next.is_any(tags))
}

pub fn next_reads(tokens: &[Token], words: &[&str]) -> bool {
    tokens.first().is_some_and(|next| next.reads(words))
}

pub fn last_reads(tokens: &[Token], words: &[&str]) -> bool {
    tokens.last().is_some_and(|last| last.reads(words))
}

/// The tokens after the last one that has any of the tags.
pub fn since<'a>(tokens: &'a [Token<'a>], tags: &[Tag]) -> &'a [Token<'a>] {
    tokens.rsplit(|token| token.is_any(tags)).next().unwrap_or_default()
}

/// The tokens before the first one that has any of the tags.
pub fn until<'a>(tokens: &'a [Token<'a>], tags: &[Tag]) -> &'a [Token<'a>] {
    tokens.split(|token| token.is_any(tags)).next().unwrap_or_default()
}

pub fn tokens(statement: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = statement;
    while let Some(first) = rest.chars().next() {
        let after = rest.get(first.len_utf8()..).unwrap_or_default();
        rest = if let Some((span, after)) = quotation(rest) {
            push_span(&mut tokens, span);
            after
        } else if first.is_alphanumeric() {
            let (word, after) = rest.split_at(word_end(rest));
            push_word(&mut tokens, word);
            after
        } else if let Some(after) = rest.strip_prefix("[x]") {
            tokens.push(Token::new("✓", lexicon::entry("✓")));
            after
        } else {
            // A hyphen that starts a flag is no dash.
            let is_mark = !first.is_whitespace() && (first != '-' || after.starts_with(' '));
            let mark = rest.strip_suffix(after).filter(|_| is_mark).map(|mark| Token::new(mark, lexicon::entry(mark)));
            tokens.extend(mark.filter(|mark| mark.entry.is_known()));
            after
        };
    }
    join_phrases(tokens)
}

pub fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

/// `1,204`, `37/37`, `v1.2.3` and `src/a.rs:12` are each one word. A change of script starts another.
fn word_end(text: &str) -> usize {
    let korean = text.starts_with(is_hangul);
    let belongs = |c: char| c.is_alphanumeric() && is_hangul(c) == korean;
    let (mut chars, mut before) = (text.char_indices().peekable(), ' ');
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map_or(' ', |(_, next)| *next);
        let joins = match c {
            ',' => before.is_ascii_digit() && next.is_ascii_digit(),
            '.' | '/' | '-' | '_' | ':' | '\'' | '’' => !korean && belongs(next),
            '%' => !korean,
            _ => belongs(c),
        };
        if !joins {
            return at;
        }
        before = c;
    }
    text.len()
}

/// Quoted words are not the writer's own, so a span says nothing but the checks that it names.
fn push_span(tokens: &mut Vec<Token>, span: Quoted) {
    let commands = span.text.split("&&").filter(|_| span.is_code);
    let before = tokens.len();
    tokens.extend(commands.filter_map(lexicon::command).map(|entry| Token::new("`", entry)));
    if tokens.len() == before {
        tokens.push(Token::new("`", Entry::default()));
    }
}

fn push_word<'a>(tokens: &mut Vec<Token<'a>>, word: &'a str) {
    let mut push = |word: Cow<'a, str>| tokens.push(Token { entry: lexicon::word(&word), text: word });
    if !word.contains(|c: char| c.is_ascii_uppercase() || c == '\'' || c == '’') && word != "cannot" {
        return push(word.into());
    }
    let word = word.to_ascii_lowercase().replace('’', "'");
    let contraction = CONTRACTIONS.iter().find_map(|(short, long)| Some((word.strip_suffix(short)?, *long)));
    match contraction.or((word == "cannot").then_some(("can", "not"))) {
        Some(("ca", "not")) => ["can", "not"].into_iter().for_each(|word| push(word.into())),
        Some(("wo", "not")) => ["will", "not"].into_iter().for_each(|word| push(word.into())),
        Some((stem, long)) => [stem.to_owned().into(), long.into()].into_iter().for_each(push),
        None => push(word.into()),
    }
}

/// The longest phrase wins, which is how "let me know" escapes "let me".
fn join_phrases(words: Vec<Token>) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(words.len());
    let mut words = words.into_iter();
    while let Some(first) = words.next() {
        match longest_phrase(&first, words.as_slice()) {
            Some((last, phrase)) => {
                words.nth(last);
                tokens.push(phrase);
            }
            None => tokens.push(first),
        }
    }
    tokens
}

fn longest_phrase<'a>(first: &Token, rest: &[Token]) -> Option<(usize, Token<'a>)> {
    let mut phrase = first.entry.continues.then(|| first.text.to_string())?;
    let mut longest = None;
    for (at, word) in rest.iter().enumerate() {
        phrase.extend([" ", &word.text]);
        let entry = lexicon::entry(&phrase);
        if entry.is_known() {
            longest = Some((at, Token::new(phrase.clone(), entry)));
        }
        if !entry.continues {
            break;
        }
    }
    longest
}
