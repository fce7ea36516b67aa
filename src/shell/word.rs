//! One argument after quoting, braces, `~` and known variables are resolved.

use std::fmt;

/// What a part takes beside its content, with the allocator's overhead.
const PART_WEIGHT: usize = 72;

/// An unknown value stays a part of its own: it is unknown, never empty.
///
/// `Source` names the commands behind a substitution. In a reading, it is their indices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word<Source = Vec<usize>> {
    pub parts: Vec<Part<Source>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part<Source = Vec<usize>> {
    Text(String),
    /// An unquoted `*`, `?` or `[…]`, as written.
    Glob(String),
    /// The value of a variable that the line did not set.
    Variable(String),
    /// What these commands print: `$( )`, or the items that `xargs`, `find -exec` and `read` hand on.
    Output(Source),
    /// A file name that stands for what these commands print: `<( )`.
    Stream(Source),
    /// Anything else that only running would tell, such as arithmetic or `${#name}`.
    Unknown,
}

impl<Source: Clone + Default> Word<Source> {
    pub fn unknown() -> Self {
        Part::Unknown.into()
    }

    /// The whole word, when all of it is plain text.
    pub fn literal(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [] => Some(""),
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// The word with globs as written, variables as `$NAME` and other unknowns as `$(…)`.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for part in &self.parts {
            match part {
                Part::Text(piece) | Part::Glob(piece) => text.push_str(piece),
                Part::Variable(name) => text.extend(["$", name]),
                Part::Output(_) | Part::Stream(_) | Part::Unknown => text.push_str("$(…)"),
            }
        }
        text
    }

    /// Appends a part, joining text to text so that [`Word::literal`] sees one piece.
    pub fn push(&mut self, part: Part<Source>) {
        match (self.parts.last_mut(), part) {
            (Some(Part::Text(text)), Part::Text(more)) => text.push_str(&more),
            (_, Part::Text(text)) if text.is_empty() => {}
            // Most words have one part, and a first push would make room for four.
            (None, part) => self.parts = vec![part],
            (_, part) => self.parts.push(part),
        }
    }

    pub fn push_str(&mut self, text: &str) {
        match self.parts.last_mut() {
            Some(Part::Text(last)) => last.push_str(text),
            _ => self.push(Part::Text(text.to_owned())),
        }
    }

    pub fn append(&mut self, other: &Self) {
        other.parts.iter().for_each(|part| self.push(part.clone()));
    }

    /// The plain text that the word starts with.
    pub fn head(&self) -> &str {
        match self.parts.first() {
            Some(Part::Text(text)) => text,
            _ => "",
        }
    }

    pub fn strip_prefix(&self, prefix: &str) -> Option<Self> {
        let mut rest = Self::default();
        rest.push_str(self.head().strip_prefix(prefix)?);
        rest.parts.extend(self.parts.iter().skip(usize::from(!self.head().is_empty())).cloned());
        Some(rest)
    }

    pub fn join(words: &[Self], separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, word) in words.iter().enumerate() {
            joined.push_str(if index == 0 { "" } else { separator });
            joined.append(word);
        }
        joined
    }

    /// The word with `value` in place of every `marker`.
    pub(super) fn replace(&self, marker: &str, value: &Self) -> Self {
        let mut replaced = Self::default();
        for part in &self.parts {
            match part {
                Part::Text(text) if !marker.is_empty() => {
                    for (index, piece) in text.split(marker).enumerate() {
                        if index > 0 {
                            replaced.append(value);
                        }
                        replaced.push_str(piece);
                    }
                }
                _ => replaced.push(part.clone()),
            }
        }
        replaced
    }
}

impl Word {
    /// Roughly the memory that a copy takes.
    pub(super) fn weight(&self) -> usize {
        let weigh = |part: &Part| match part {
            Part::Text(text) | Part::Glob(text) | Part::Variable(text) => text.len(),
            Part::Output(sources) | Part::Stream(sources) => sources.len() * size_of::<usize>(),
            Part::Unknown => 0,
        };
        size_of::<Self>() + self.parts.iter().map(|part| PART_WEIGHT + weigh(part)).sum::<usize>()
    }
}

/// Quotes one word for a POSIX shell, leaving it bare when that is safe.
pub fn quote(text: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "_-./:,+@%=".contains(c);
    let is_assignment = text.split_once('=').is_some_and(|(name, _)| !name.starts_with('-'));
    if !text.is_empty() && text.chars().all(is_safe) && !is_assignment {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.parts.is_empty() {
            return f.write_str("''");
        }
        self.parts.iter().try_for_each(|part| match part {
            Part::Text(text) => f.write_str(&quote(text)),
            Part::Glob(glob) => f.write_str(glob),
            Part::Variable(name) => write!(f, "${name}"),
            Part::Stream(_) => f.write_str("<(…)"),
            Part::Output(_) | Part::Unknown => f.write_str("$(…)"),
        })
    }
}

impl<Source> From<Part<Source>> for Word<Source> {
    fn from(part: Part<Source>) -> Self {
        Self { parts: vec![part] }
    }
}

impl<Source> From<&str> for Word<Source> {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<Source> From<String> for Word<Source> {
    fn from(text: String) -> Self {
        Part::Text(text).into()
    }
}
