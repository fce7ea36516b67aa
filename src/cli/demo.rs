//! `hookbin demo`.

use std::fmt::{self, Display};

use super::output::Report;
use super::style;
use crate::error::Exit;
use crate::setup::Answer;
use crate::setup::demo::{Actor, Demo, DemoResult, Step};
use crate::setup::install;

impl Report for Demo {
    fn exit(&self) -> Exit {
        match self.outcome {
            DemoResult::Passed => Exit::Fine,
            DemoResult::Failed => Exit::Failed,
        }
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

fn rows(step: &Step) -> Vec<[String; 2]> {
    let actor = match step.actor {
        Actor::User => "user",
        Actor::Agent => "agent",
    };
    let (label, said) = match &step.answer {
        Answer::Nothing => (String::new(), ""),
        Answer::Context(text) => (style::dim("context"), text.as_str()),
        Answer::Blocked(text) => (style::bad("blocked"), text.as_str()),
        Answer::SentBack(text) => (style::caution("sent back"), text.as_str()),
        Answer::Notice(text) => (style::good("receipt"), text.as_str()),
    };
    let mut rows = labelled(style::strong(actor), &step.action);
    rows.extend(labelled(style::dim("output"), step.output.as_deref().unwrap_or_default()));
    rows.extend(labelled(label, said));
    rows.push(Default::default());
    rows
}

/// One row for each line of `text`, folded to fit a terminal, with `label` on the first.
fn labelled(mut label: String, text: &str) -> Vec<[String; 2]> {
    text.lines().flat_map(fold).map(|line| [std::mem::take(&mut label), line]).collect()
}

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
