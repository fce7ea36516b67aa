//! One argument after quoting, braces, `~` and known variables are resolved.

/// An unknown value stays a part of its own: it is unknown, never empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Text(String),
    /// An unquoted `*`, `?` or `[…]`, as written.
    Glob(String),
    /// The value of a variable that the line did not set.
    Variable(String),
    /// What these commands print: `$( )`, or the items that `xargs`, `find -exec` and `read` hand on.
    Output(Vec<usize>),
    /// A file name that stands for what these commands print: `<( )`.
    Stream(Vec<usize>),
    /// Anything else that only running would tell, such as arithmetic or `${#name}`.
    Unknown,
}

impl Word {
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
}

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self { parts: vec![Part::Text(text.to_owned())] }
    }
}
