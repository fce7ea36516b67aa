//! One settings file, and what to tell its author when it is wrong.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::Settings;
use crate::error::{Error, Result};
use crate::text;

#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { text: text::read(path)?, path: path.to_owned() })
    }

    pub fn new(path: PathBuf, bytes: &[u8]) -> Result<Self> {
        Ok(Self { text: text::decode(bytes, &path)?, path })
    }

    /// The keys that are sound, and the first fault. One typo must not switch the user's other rules off.
    pub(super) fn parse(&self) -> (Table, Option<Error>) {
        let table: Table = self.text.parse().unwrap_or_default();
        match toml::from_str::<Settings>(&self.text) {
            Ok(_) => (table, None),
            Err(error) => (sound_part(table), Some(self.fault(&error))),
        }
    }

    fn fault(&self, error: &toml::de::Error) -> Error {
        let before = error.span().and_then(|span| self.text.get(..span.start));
        let line = before.map(|before| before.matches('\n').count() + 1);
        let problem = suggestion(error.message())
            .or_else(|| look_alike(self.text.lines().nth(line? - 1)?))
            .unwrap_or_else(|| text::line(&in_plain_words(error.message()), 300));
        Error::Settings { path: self.path.clone(), line, problem }
    }
}

/// Rewords serde's "unknown field `x`, expected one of `a`, `b`".
fn suggestion(message: &str) -> Option<String> {
    let nouns = [("unknown field", "key"), ("unknown variant", "value")];
    let (_, noun) = nouns.iter().find(|(start, _)| message.starts_with(start))?;
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = quoted.next()?;
    Some(format!("unknown {noun} `{}`; did you mean `{}`?", text::line(unknown, 80), text::nearest(unknown, quoted)?))
}

/// serde names the type that it expected as Rust does.
fn in_plain_words(message: &str) -> String {
    let types = [("f64", "a number"), ("u64", "a whole number"), ("usize", "a whole number"), ("a sequence", "a list")];
    let reword = |(rust, plain): &(&str, &str)| Some(format!("{}{plain}", message.strip_suffix(rust)?));
    types.iter().find_map(reword).unwrap_or_else(|| message.to_owned())
}

/// Pages and word processors put these in, and the parser's own message would point at what seems to be right.
fn look_alike(line: &str) -> Option<String> {
    line.chars().take_while(|mark| !['"', '\'', '#'].contains(mark)).find_map(|mark| {
        let kind = match mark {
            '“' | '”' | '‘' | '’' => "quote",
            _ if mark.is_whitespace() && !mark.is_ascii() => "space",
            _ => return None,
        };
        Some(format!("U+{:04X} looks like a {kind}; type a plain one in its place", u32::from(mark)))
    })
}

fn sound_part(mut table: Table) -> Table {
    let alone = |key: &str, value: Value| Table::from_iter([(key.to_owned(), value)]);
    let fits = |table: Table| table.try_into::<Settings>().is_ok();
    table.retain(|name, section| {
        if let Value::Table(keys) = section {
            keys.retain(|key, value| fits(alone(name, alone(key, value.clone()).into())));
        }
        fits(alone(name, section.clone()))
    });
    table
}
