//! How every command answers: text for people, or one JSON object.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Serializer, json};

use super::style;
use crate::error::{Error, Exit, Result};
use crate::redact::{self, redact};
use crate::text;

/// A command's answer. `Display` gives the text, in whole lines, and `Serialize` the JSON object.
pub trait Report: Serialize + Display {
    fn exit(&self) -> Exit {
        Exit::Fine
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

impl Format {
    pub fn new(json: bool) -> Self {
        if json { Self::Json } else { Self::Text }
    }

    /// Prints a command's answer, or its error.
    pub fn answer(self, result: Result<impl Report>) -> Exit {
        let report = match result {
            Ok(report) => report,
            Err(error) => return self.fail(&error),
        };
        let printed = match self {
            Self::Text => print_text(&report.to_string()),
            Self::Json => print_json(&report),
        };
        match printed {
            Err(source) if source.kind() != io::ErrorKind::BrokenPipe => {
                Self::Text.fail(&Error::Io { action: "write to", path: "stdout".into(), source })
            }
            _ => report.exit(),
        }
    }

    /// Answers arguments that clap turned down, which includes `--help`.
    pub fn refuse(self, error: &clap::Error) -> Exit {
        if self == Self::Json && error.use_stderr() {
            let message = error.to_string();
            let problem = message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            return self.fail(&Error::usage(problem, "See `hookbin --help`."));
        }
        let _ = error.print();
        if error.use_stderr() { Exit::Usage } else { Exit::Fine }
    }

    fn fail(self, error: &Error) -> Exit {
        let cause = redact(&error.to_string()).into_owned();
        // There is nowhere left to report a failure to print.
        let _ = match self {
            Self::Json => print_json(&json!({ "outcome": "error", "error": cause, "hint": error.hint() })),
            Self::Text => {
                let hint = error.hint().map(|hint| format!("{} {hint}\n", style::dim("hint:"))).unwrap_or_default();
                write!(anstream::stderr(), "{} {}", style::bad("error:"), text::in_order(&format!("{cause}\n{hint}")))
            }
        };
        error.exit()
    }
}

/// Schedulers and CI keep what is printed, and a token can hide in any name. So none passes here.
fn print_text(text: &str) -> io::Result<()> {
    write!(anstream::stdout(), "{}", text::in_order(text).split_inclusive('\n').map(redact::tokens).collect::<String>())
}

fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut json = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut json, WithoutTokens))?;
    json.push(b'\n');
    io::stdout().write_all(&json)
}

struct WithoutTokens;

impl Formatter for WithoutTokens {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        // Escaped, a mark keeps its value and cannot turn a terminal's line round.
        redact::tokens(fragment).chars().try_for_each(|mark| match mark {
            _ if text::reorders(mark) => write!(writer, "\\u{:04x}", u32::from(mark)),
            _ => write!(writer, "{mark}"),
        })
    }
}
