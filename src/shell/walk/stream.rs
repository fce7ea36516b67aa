//! Where input comes from and where output goes, as redirections change it.

use std::rc::Rc;

use super::Walker;
use crate::shell::syntax::{Redirect, Segment};
use crate::shell::{Input, Output, Word};

#[derive(Clone, Default)]
pub struct Streams {
    pub stdin: Rc<Input>,
    pub stdout: Sink,
    pub stderr: Sink,
    pub writes: Vec<Rc<Word>>,
    pub truncates: Vec<Rc<Word>>,
}

#[derive(Clone, Default)]
pub struct Sink {
    pub output: Rc<Output>,
    /// Which pipe or substitution it is.
    id: Option<usize>,
}

impl Sink {
    pub fn new(output: Output, id: Option<usize>) -> Self {
        Self { output: Rc::new(output), id }
    }
}

impl Streams {
    pub fn sinks(&self) -> impl Iterator<Item = usize> + use<> {
        let (stdout, stderr) = (self.stdout.id, self.stderr.id);
        stdout.into_iter().chain(stderr.filter(|_| stderr != stdout))
    }

    fn open(&mut self, target: Word, operator: &str) -> Sink {
        match (target.literal(), operator == ">&") {
            (Some("1"), true) | (Some("/dev/stdout" | "/dev/fd/1"), _) => self.stdout.clone(),
            (Some("2"), true) | (Some("/dev/stderr" | "/dev/fd/2"), _) => self.stderr.clone(),
            (Some("-"), true) | (Some("/dev/null"), _) => Sink::new(Output::Discarded, None),
            (Some("/dev/tty"), _) => Sink::default(),
            (Some(number), true) if number.parse::<u32>().is_ok() => Sink::default(),
            _ => {
                let empties = !operator.ends_with(">>") && operator != "<>";
                self.writes.push(Rc::new(target.clone()));
                self.truncates.extend(self.writes.last().filter(|_| empties).cloned());
                Sink::new(Output::File(target), None)
            }
        }
    }
}

impl Walker<'_> {
    pub(super) fn new_sink(&mut self) -> usize {
        self.sinks.push(Vec::new());
        self.sinks.len() - 1
    }

    pub(super) fn drain(&mut self, sink: usize) -> Vec<usize> {
        std::mem::take(&mut self.sinks[sink])
    }

    pub(super) fn redirect(&mut self, redirects: &[Redirect]) {
        for &Redirect { descriptor, operator, ref target } in redirects {
            let word = match operator {
                "<<<" => self.word(target),
                _ => Word::join(&self.words(std::slice::from_ref(target)), " "),
            };
            let streams = &mut self.scope.streams;
            let sink = match operator {
                "<<<" | "<" | "<&" if descriptor.is_some_and(|descriptor| descriptor != 0) => continue,
                "<&" => continue,
                "<<<" | "<" => {
                    streams.stdin = Rc::new(if operator == "<" { Input::File(word) } else { Input::Text(word) });
                    continue;
                }
                // What `>(tee log)` is given usually comes out again.
                _ if matches!(target.as_slice(), [Segment::ProcessOut(_)]) => continue,
                _ => streams.open(word, operator),
            };
            let is_both = operator.starts_with('&')
                || operator == ">&" && matches!(*sink.output, Output::File(_)) && descriptor.is_none();
            match descriptor {
                _ if is_both => (streams.stdout, streams.stderr) = (sink.clone(), sink),
                None if operator == "<>" => {}
                None | Some(1) => streams.stdout = sink,
                Some(2) => streams.stderr = sink,
                Some(_) => {}
            }
        }
    }
}
