//! A line can hide a check's status and then print it: `tsc; echo $?`, `tsc && echo ok || echo failed`.

use serde::{Deserialize, Serialize};

use crate::shell::{Command, Output, Part, Status, Word};
use crate::words::Words;

const GOOD_NEWS: &str = "ok pass passed passing success succeeded green clean good";
const BAD_NEWS: &str = "fail failed failing failure failures error errors red broken bad";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Echo {
    /// The text on each side of `$?`.
    Status {
        before: String,
        after: String,
    },
    Either {
        passed: String,
        failed: String,
    },
}

impl Echo {
    /// What the commands right after check number `index` print about it.
    pub(super) fn after(commands: &[Command], index: usize) -> Option<Self> {
        commands.get(index).filter(|check| check.status == Status::Masked && check.stdout != Output::Piped)?;
        let text_at = |at: usize| {
            let echo = commands.get(at).filter(|echo| echo.program == "echo" && echo.stdout == Output::Shown)?;
            let is_status = |arg: &Word| arg.parts.contains(&Part::Unknown);
            let is_readable = echo.args.iter().all(|arg| arg.literal().is_some() || is_status(arg));
            is_readable.then(|| echo.args.iter().map(Word::text).collect::<Vec<_>>().join(" ").trim().to_owned())
        };
        let first = text_at(index + 1)?;
        if let Some((before, after)) = first.split_once(&Word::from(Part::Unknown).text()) {
            return Some(Self::Status { before: before.to_owned(), after: after.to_owned() });
        }
        let second = text_at(index + 2)?;
        let says =
            |text: &str, news| text.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|it| Words(news).has(it));
        let tells_apart = |passed, failed| says(passed, GOOD_NEWS) && !says(passed, BAD_NEWS) && says(failed, BAD_NEWS);
        tells_apart(&first, &second).then(|| Self::Either { passed: first.clone(), failed: second.clone() })
    }

    /// The check's exit status, if `output` gives exactly one.
    pub fn status_in(&self, output: &str) -> Option<i32> {
        let mut statuses = output.lines().map(str::trim).filter_map(|line| match self {
            Self::Status { before, after } => line.strip_prefix(before)?.strip_suffix(after)?.parse().ok(),
            Self::Either { passed, failed } => (line == passed || line == failed).then_some(i32::from(line == failed)),
        });
        let first = statuses.next()?;
        statuses.all(|status| status == first).then_some(first)
    }
}
