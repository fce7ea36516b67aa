//! A line can hide a check's status and then print it: `tsc | tail; echo ${PIPESTATUS[0]}`, `tsc && echo ok || echo failed`.

use serde::{Deserialize, Serialize};

use super::View;
use super::effects::can_fail;
use crate::shell::{Command, Output, Part, Status, Word};
use crate::words::Words;

const GOOD_NEWS: Words = Words("ok pass passed passing success succeeded green clean good");
const BAD_NEWS: Words = Words("fail failed failing failure failures error errors red broken bad");
/// How many commands after a check are searched for its status.
const REACH: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Echo {
    /// The text on each side of the status.
    Status {
        before: String,
        after: String,
        /// A failing status may be another command's, or that of a pipe which closed early.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        shared: bool,
    },
    Either {
        passed: String,
        failed: String,
    },
}

impl Echo {
    /// What later commands print about check number `index`, whose own output is seen through `view`.
    pub(super) fn after(commands: &[Command], index: usize, view: View) -> Option<Self> {
        let check = commands.get(index).filter(|check| check.status == Status::Masked)?;
        let is_piped = check.stdout == Output::Piped;
        let may_be_cut_off = is_piped && !matches!(view, View::Whole | View::Tail { .. });
        let mut later = commands.iter().skip(index + 1).take(REACH).filter_map(printed);
        let status = later.find_map(|line| {
            let (before, owners, after) = around_status(&line, index)?;
            let is_rival = |&at: &usize| at != index && commands.get(at).is_some_and(can_fail);
            Some(Self::Status { before, after, shared: may_be_cut_off || owners.iter().any(is_rival) })
        });
        status.or_else(|| Self::either(commands.get(index + 1..).filter(|_| !is_piped)?))
    }

    fn either(later: &[Command]) -> Option<Self> {
        let text_at = |at: usize| Some(printed(later.get(at)?)?.literal()?.trim().to_owned());
        let (passed, failed) = (text_at(0)?, text_at(1)?);
        let says = |text: &str, news: Words| text.split(|c: char| !c.is_alphabetic()).any(|it| news.has_any_case(it));
        let tells_apart = says(&passed, GOOD_NEWS) && !says(&passed, BAD_NEWS) && says(&failed, BAD_NEWS);
        tells_apart.then_some(Self::Either { passed, failed })
    }

    /// The check's exit status, if `output` gives exactly one.
    pub fn status_in(&self, output: &str) -> Option<i32> {
        let mut statuses = output.lines().map(str::trim).filter_map(|line| match self {
            Self::Status { before, after, .. } => {
                let rest = line.strip_prefix(before)?;
                let (status, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
                without_digits(rest).eq(without_digits(after)).then_some(status)?.parse().ok()
            }
            Self::Either { passed, failed } => (line == passed || line == failed).then_some(i32::from(line == failed)),
        });
        let first = statuses.next()?;
        let is_its_own = first == 0 || !matches!(self, Self::Status { shared: true, .. });
        (is_its_own && statuses.all(|status| status == first)).then_some(first)
    }
}

/// The line that an `echo` shows.
fn printed(command: &Command) -> Option<Word> {
    (command.program == "echo" && command.stdout == Output::Shown).then(|| Word::join(&command.args, " "))
}

/// The text before the status of command `index`, the commands that share that status, and the text after it.
fn around_status(line: &Word, index: usize) -> Option<(String, &[usize], String)> {
    let (before, owners, rest) = match line.parts.as_slice() {
        [Part::Status(owners), rest @ ..] => ("", owners, rest),
        [Part::Text(before), Part::Status(owners), rest @ ..] => (before.as_str(), owners, rest),
        _ => return None,
    };
    let after = rest.iter().map(|part| match part {
        Part::Text(text) => Some(text.as_str()),
        Part::Status(_) => Some("0"),
        _ => None,
    });
    let after: String = after.collect::<Option<_>>()?;
    owners.contains(&index).then(|| (before.trim_start().to_owned(), owners.as_slice(), after.trim_end().to_owned()))
}

/// What follows a status may hold others, as with `${PIPESTATUS[@]}`.
fn without_digits(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_ascii_digit())
}
