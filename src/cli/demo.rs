//! `hookbin demo`.

use std::fmt::{self, Display};

use super::output::Report;
use super::style;
use crate::error::Exit;
use crate::setup::HookReply;
use crate::setup::demo::{Demo, DemoResult, DemoStep};
use crate::setup::install;

impl Report for Demo {
    fn exit(&self) -> Exit {
        if self.outcome == DemoResult::Passed { Exit::Fine } else { Exit::Failed }
    }
}

impl Display for Demo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "A scripted agent in a temporary project. The hooks and the check are real.\n")?;
        style::table(f, self.steps.iter().flat_map(rows))?;
        let hookbin = install::own_command();
        match self.outcome {
            DemoResult::Passed => writeln!(f, "To have this in Claude Code, run `{hookbin} install`."),
            DemoResult::Failed => {
                writeln!(f, "{} Try `{hookbin} doctor`.", style::bad("The hooks did not answer as they should."))
            }
        }
    }
}

fn rows(step: &DemoStep) -> Vec<[String; 2]> {
    let (label, said) = match &step.answer {
        HookReply::Nothing => (String::new(), ""),
        HookReply::Context(text) => (style::dim("context"), text.as_str()),
        HookReply::Blocked(text) => (style::bad("blocked"), text.as_str()),
        HookReply::SentBack(text) => (style::caution("sent back"), text.as_str()),
        HookReply::Notice(text) => (style::good("receipt"), text.as_str()),
    };
    let output = step.output.as_deref().unwrap_or_default();
    let parts = [(style::strong(step.actor), step.action.as_str()), (style::dim("output"), output), (label, said)];
    let rows = parts.into_iter().flat_map(|(label, text)| style::labelled(label, text.lines().flat_map(fold)));
    rows.chain([Default::default()]).collect()
}

/// `line` in pieces that fit a terminal.
fn fold(line: &str) -> Vec<String> {
    const WIDTH: usize = 88;
    let mut lines: Vec<String> = Vec::new();
    for word in line.split_whitespace() {
        match lines.last_mut() {
            Some(last) if last.chars().count() + word.chars().count() < WIDTH => last.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
