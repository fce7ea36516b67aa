//! Words as written to words as a program gets them: `~`, substitutions, splitting and globs.

use super::stream::Sink;
use super::{WORD_COST, Walker, brace};
use crate::shell::syntax::{BashNode, Segment, ShellToken, bare};
use crate::shell::{Output, Part, Word};

/// Holes are written as characters of this private-use plane.
const FIRST_HOLE: u32 = 0xF_0000;
const MAX_HOLES: usize = 0xFFF0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    /// Values are split at blanks, and globs are live.
    Unquoted,
    Quoted,
}

#[derive(Default)]
pub struct SplitWords {
    done: Vec<Word>,
    current: Option<Word>,
}

impl SplitWords {
    fn word(&mut self) -> &mut Word {
        self.current.get_or_insert_default()
    }

    pub fn split(&mut self) {
        self.done.extend(self.current.take());
    }

    pub fn push(&mut self, value: &Word, quoting: Quoting) {
        if quoting == Quoting::Quoted {
            return self.word().append(value);
        }
        for part in &value.parts {
            let Part::Text(text) = part else {
                self.word().push(part.clone());
                continue;
            };
            for (index, field) in text.split([' ', '\t', '\n']).enumerate() {
                if index > 0 {
                    self.split();
                }
                self.push_pattern(field);
            }
        }
    }

    fn push_pattern(&mut self, mut text: &str) {
        while let Some((before, glob, after)) = first_glob(text) {
            self.word().push_str(before);
            self.word().push(Part::Glob(glob.to_owned()));
            text = after;
        }
        if !text.is_empty() {
            self.word().push_str(text);
        }
    }

    fn finish(mut self) -> Vec<Word> {
        self.split();
        self.done
    }
}

/// Whether a bare word is sure to stay as it is written, which most do.
fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b'/' | b'='))
}

fn first_glob(text: &str) -> Option<(&str, &str, &str)> {
    const MAX_GROUP: usize = 256;
    let bytes = text.as_bytes();
    bytes.iter().enumerate().find_map(|(at, byte)| {
        let rest = &bytes[at..];
        let through = |close: u8| Some(rest.iter().take(MAX_GROUP).skip(2).position(|&byte| byte == close)? + 3);
        let length = match byte {
            b'*' | b'?' | b'+' | b'@' | b'!' if rest.get(1) == Some(&b'(') => through(b')')?,
            b'*' => rest.iter().take_while(|&&byte| byte == b'*').count(),
            b'?' => 1,
            b'[' => through(b']')?,
            _ => return None,
        };
        Some((text.get(..at)?, text.get(at..at + length)?, text.get(at + length..)?))
    })
}

impl Walker<'_> {
    pub(super) fn words(&mut self, tokens: &[ShellToken]) -> Vec<Word> {
        let mut fields = SplitWords::default();
        for token in tokens {
            if self.fuel == 0 {
                fields.push(&Word::unknown(), Quoting::Quoted);
                break;
            } else if let Some(text) = bare(token).filter(|text| is_plain(text)) {
                let word = Word::from(text);
                self.spend(1 + word.weight());
                fields.done.push(word);
            } else if !brace::applies(token) {
                self.expand(token, Quoting::Unquoted, &mut fields);
            } else if let Some(tokens) = self.braces(token) {
                for token in &tokens {
                    self.expand(token, Quoting::Unquoted, &mut fields);
                    fields.split();
                }
            } else {
                self.word(token);
                fields.push(&Word::unknown(), Quoting::Quoted);
            }
            fields.split();
        }
        fields.finish()
    }

    fn braces(&mut self, token: &ShellToken) -> Option<Vec<ShellToken>> {
        const COST_OF_GIVING_UP: usize = 4 << 20;
        let tokens = (self.fuel > 0).then(|| brace::expand(token)).flatten();
        self.spend(tokens.as_ref().map_or(COST_OF_GIVING_UP, |tokens| tokens.len() * WORD_COST));
        tokens
    }

    /// One word, neither split nor matched against files, as in an assignment.
    pub(super) fn word(&mut self, token: &[Segment]) -> Word {
        let mut fields = SplitWords::default();
        self.expand(token, Quoting::Quoted, &mut fields);
        Word::join(&fields.finish(), " ")
    }

    pub(super) fn expand(&mut self, token: &[Segment], quoting: Quoting, fields: &mut SplitWords) {
        let mut rest = token;
        if let [Segment::Bare(text), others @ ..] = token
            && let Some((folder, after)) = self.tilde(text, others.is_empty())
        {
            fields.push(&folder, Quoting::Quoted);
            fields.push(&self.restore(after), quoting);
            rest = others;
        }
        rest.iter().for_each(|segment| self.segment(segment, quoting, fields));
    }

    fn tilde<'t>(&mut self, text: &'t str, is_whole: bool) -> Option<(Word, &'t str)> {
        let rest = text.strip_prefix('~')?;
        let (user, after) = rest.split_at_checked(rest.find('/').or(is_whole.then_some(rest.len()))?)?;
        let folder = match user {
            "" => self.scalar("HOME"),
            "+" => self.scalar("PWD"),
            "-" => self.scalar("OLDPWD"),
            _ => Word::unknown(),
        };
        Some((folder, after))
    }

    fn segment(&mut self, segment: &Segment, quoting: Quoting, fields: &mut SplitWords) {
        if !self.spend(1) {
            return fields.push(&Word::unknown(), quoting);
        }
        let (value, quoting) = match segment {
            Segment::Bare(text) => (self.restore(text), quoting),
            Segment::Quoted(text) => (self.restore(text), Quoting::Quoted),
            Segment::Double(segments) if segments.is_empty() => (Word::default(), Quoting::Quoted),
            Segment::Double(segments) => {
                return segments.iter().for_each(|segment| self.segment(segment, Quoting::Quoted, fields));
            }
            Segment::Parameter(parameter) => return self.deeper(|walker| walker.parameter(parameter, quoting, fields)),
            Segment::Substitution(script) => (self.substitute(script), quoting),
            Segment::ProcessIn(script) => {
                let last = self.state.last;
                let sources = self.capture(script);
                self.state.last = last;
                (Part::Stream(sources).into(), quoting)
            }
            Segment::ProcessOut(script) => {
                self.aside(|walker| walker.block(script));
                (Part::Stream(Vec::new()).into(), quoting)
            }
            Segment::Arithmetic(token) => {
                self.word(token);
                (Word::unknown(), quoting)
            }
            Segment::Heredoc(body) => {
                return body.get().into_iter().for_each(|body| self.segment(body, quoting, fields));
            }
            Segment::Array(tokens) => (Word::join(&self.words(tokens), " "), Quoting::Quoted),
        };
        self.spend(value.weight());
        self.push_paid(&value, quoting, fields);
    }

    /// Adds `value` to `fields`, after paying for the words and globs that it may fall into.
    pub(super) fn push_paid(&mut self, value: &Word, quoting: Quoting, fields: &mut SplitWords) {
        let cuts = |part: &Part| match (part, quoting) {
            (Part::Text(text), Quoting::Unquoted) => text.bytes().filter(|byte| b" \t\n*?[".contains(byte)).count(),
            _ => 0,
        };
        match self.spend(value.parts.iter().map(cuts).sum::<usize>() * WORD_COST) {
            true => fields.push(value, quoting),
            false => fields.push(&Word::unknown(), quoting),
        }
    }

    fn substitute(&mut self, script: &BashNode) -> Word {
        let sources = self.capture(script);
        let Some(mut printed) = self.printed(&sources) else { return Part::Output(sources).into() };
        if let Some(Part::Text(text)) = printed.parts.last_mut() {
            text.truncate(text.trim_end_matches('\n').len());
        }
        printed.parts.retain(|part| !matches!(part, Part::Text(text) if text.is_empty()));
        printed
    }

    /// Walks a substitution, and returns the commands whose output it takes.
    fn capture(&mut self, script: &BashNode) -> Vec<usize> {
        let sink = self.new_sink();
        self.subshell(|walker| {
            walker.scope.streams.stdout = Sink::new(Output::Captured, Some(sink));
            walker.state.errexit = false;
            walker.block(script);
        });
        self.drain(sink)
    }

    /// The word as code for `eval`, `bash -c` and the like. Each unknown part becomes one character, a hole, which
    /// survives any quoting and which [`Walker::restore`] turns back.
    pub(super) fn embed(&mut self, word: &Word) -> String {
        let mut source = String::new();
        for part in &word.parts {
            match part {
                Part::Text(text) | Part::Glob(text) => source.push_str(text),
                _ => {
                    source.extend(char::from_u32(FIRST_HOLE + self.holes.len() as u32));
                    if self.holes.len() < MAX_HOLES {
                        self.holes.push(part.clone());
                    }
                }
            }
        }
        source
    }

    pub(super) fn restore(&self, text: &str) -> Word {
        let mut word = Word::default();
        let is_hole = |c: char| u32::from(c) >= FIRST_HOLE;
        if self.holes.is_empty() {
            word.push_str(text);
            return word;
        }
        for run in text.split_inclusive(is_hole) {
            word.push_str(run.trim_end_matches(is_hole));
            if let Some(hole) = run.chars().next_back().and_then(|c| u32::from(c).checked_sub(FIRST_HOLE)) {
                word.push(self.holes.get(hole as usize).cloned().unwrap_or(Part::Unknown));
            }
        }
        word
    }
}
