//! One settings file, and what to tell its author when it is wrong.

use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::{Settings, guard, salvage};
use crate::error::{At, Error};
use crate::text;

const CONFLICT: &str = "a merge conflict is not yet resolved";

#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
    /// Why `text` is not all of the file.
    unread: Option<Error>,
}

impl Source {
    pub fn read(path: &Path) -> Self {
        match fs::read(path).at("read", path) {
            Ok(bytes) => Self::new(path.to_owned(), &bytes),
            Err(error) => Self { path: path.to_owned(), text: String::new(), unread: Some(error) },
        }
    }

    pub fn new(path: PathBuf, bytes: &[u8]) -> Self {
        Self { text: text::lossy(bytes), unread: text::decode(bytes, &path).err(), path }
    }

    /// The keys that are sound, and the first fault. One typo must not switch the user's other rules off.
    pub(super) fn parse(self) -> (Table, Option<Error>) {
        let mut table: Table = self.text.parse().unwrap_or_else(|_| salvage::read(&self.text));
        let Err(error) = toml::from_str::<Settings>(&self.text) else { return (table, self.unread) };
        if let Some(Value::Table(guard)) = table.get_mut("guard") {
            guard::reshape(guard);
        }
        keep_sound(&mut table, &|alone| alone.try_into::<Settings>().is_ok());
        let fault = self.fault(&error);
        (table, self.unread.or(Some(fault)))
    }

    fn fault(&self, error: &toml::de::Error) -> Error {
        let before = error.span().and_then(|span| self.text.get(..span.start));
        let line = before.map(|before| before.matches('\n').count() + 1);
        let written = line.and_then(|line| self.text.lines().nth(line - 1)).unwrap_or_default();
        let problem = suggestion(error.message(), written)
            .or_else(|| written.starts_with("<<<<<<<").then(|| CONFLICT.to_owned()))
            .or_else(|| look_alike(written))
            .unwrap_or_else(|| text::line(&in_plain_words(error.message()), 300));
        Error::Settings { path: self.path.clone(), line, problem }
    }
}

/// Rewords serde's "unknown field `x`, expected one of `a`, `b`" for the line that was `written`.
fn suggestion(message: &str, written: &str) -> Option<String> {
    let nouns = [("unknown field", "key"), ("unknown variant", "value")];
    let (_, noun) = *nouns.iter().find(|(start, _)| message.starts_with(start))?;
    let mut quoted = message.split('`').skip(1).step_by(2);
    let (unknown, known): (_, Vec<_>) = (quoted.next()?, quoted.collect());
    let (shown, meant) = (text::line(unknown, 80), text::nearest(unknown, known.iter().copied())?);
    let key = written.split('=').next()?.trim();
    Some(match noun {
        "value" if key.ends_with(&format!(".{unknown}")) => {
            let id = text::line(key.trim_start_matches("guard.").trim_start_matches("rules."), 80);
            format!("a rule's id needs quotes: `\"{id}\"`")
        }
        // The nearest value may be the opposite one.
        "value" if !text::is_typo_of(unknown, meant) => {
            format!("unknown value `{shown}`; it can be `{}`", known.join("`, `"))
        }
        _ => format!("unknown {noun} `{shown}`; did you mean `{meant}`?"),
    })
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

/// Leaves out each key and each item of a list that does not fit. `fits` judges a table in this one's place.
fn keep_sound(table: &mut Table, fits: &dyn Fn(Table) -> bool) {
    table.retain(|key, value| {
        let fits_here = |value: Value| fits(Table::from_iter([(key.to_owned(), value)]));
        match value {
            Value::Table(inner) => keep_sound(inner, &|inner| fits_here(inner.into())),
            Value::Array(items) => {
                let had_items = !items.is_empty();
                items.retain(|item| fits_here(Value::Array(vec![item.clone()])));
                // An empty list would replace a default.
                if had_items && items.is_empty() {
                    return false;
                }
            }
            _ => {}
        }
        fits_here(value.clone())
    });
}
