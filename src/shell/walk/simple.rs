//! A simple command: its assignments, its words, its redirections, and a call if it names a function.

use std::borrow::Cow;
use std::rc::Rc;

use super::parameter::ARGUMENTS;
use super::proof::{ExitFlow, ExitProof};
use super::state::ShellValue;
use super::{FunctionCall, Walker};
use crate::shell::syntax::{Parameter, Redirect, Segment, ShellToken, bare, is_name};
use crate::shell::{Cause, Input, MAX_DEPTH, Word, wrapper};
use crate::words::Words;

const DECLARATIONS: Words = Words("export local declare typeset readonly");
/// Builtins whose arguments may be exit statuses.
const STATUS_READERS: Words = Words("exit return test [ wait");

enum Assigning {
    Replace,
    Append,
    /// `name[i]=…`
    Element,
}

fn split_assignment(token: &[Segment]) -> Option<(&str, Assigning, &str)> {
    let Segment::Bare(text) = token.first()? else { return None };
    let (name, rest) = text.split_at_checked(text.find(['=', '+', '['])?).filter(|(name, _)| is_name(name))?;
    let closes =
        |segment: &Segment| matches!(segment, Segment::Bare(text) if text.contains("]=") || text.contains("]+="));
    match (rest.strip_prefix('='), rest.strip_prefix("+=")) {
        (Some(value), _) => Some((name, Assigning::Replace, value)),
        (_, Some(value)) => Some((name, Assigning::Append, value)),
        _ if rest.starts_with('[') && token.iter().any(closes) => {
            Some((name, Assigning::Element, rest.split_once('=').map_or("", |(_, value)| value)))
        }
        _ => None,
    }
}

pub fn is_assignment(token: &[Segment]) -> bool {
    split_assignment(token).is_some()
}

impl Walker<'_> {
    pub(super) fn simple(&mut self, tokens: &[ShellToken], redirects: &[Redirect]) {
        let (assignments, tokens) = tokens.split_at(tokens.iter().take_while(|token| is_assignment(token)).count());
        let written = tokens.first().and_then(|token| bare(token)).unwrap_or_default();
        let statuses: Vec<_> = match tokens.split_first() {
            Some((_, args)) if STATUS_READERS.has(written) => args.iter().map(|arg| self.if_zero(arg)).collect(),
            _ => Vec::new(),
        };
        let words = if DECLARATIONS.has(written) { self.declare(written, tokens) } else { self.words(tokens) };
        if words.is_empty() {
            self.assign_only(assignments, redirects);
        } else if written == "exec" && words.len() == 1 {
            self.redirect(redirects);
            self.emit(written, &words[0], &[]);
        } else {
            self.scoped(|walker| {
                for token in assignments {
                    if let Some((name, value)) = walker.assignment(token) {
                        walker.scope.env.push((name.to_owned(), Rc::new(Word::join(&value.items, " "))));
                    }
                }
                walker.redirect(redirects);
                if !walker.call(&words) {
                    walker.run(&words, &statuses);
                }
            });
        }
        self.finish_command();
    }

    /// The status is that of the last substitution, if there is one.
    fn assign_only(&mut self, assignments: &[ShellToken], redirects: &[Redirect]) {
        let start = self.reading.commands.len();
        for token in assignments {
            if let Some((name, value)) = self.assignment(token) {
                self.state.set(name, value);
            }
        }
        if self.reading.commands.len() == start {
            self.succeed();
        }
        if !redirects.is_empty() && assignments.is_empty() {
            self.scoped(|walker| {
                walker.redirect(redirects);
                // `$(< file)` reads the file, and `> file` empties it.
                let reads = matches!(*walker.scope.streams.stdin, Input::File(_))
                    && redirects.iter().all(|redirect| redirect.operator == "<");
                let program = if reads { "cat" } else { ":" };
                walker.emit(program, &program.into(), &[]);
            });
        } else if !redirects.is_empty() {
            self.scoped(|walker| walker.redirect(redirects));
        }
    }

    fn assignment<'t>(&mut self, token: &'t [Segment]) -> Option<(&'t str, ShellValue)> {
        let (name, change, head) = split_assignment(token)?;
        let rest = token.get(1..)?;
        let written = match head {
            "" => Cow::Borrowed(rest),
            _ => Cow::Owned([&[Segment::Bare(head.to_owned())], rest].concat()),
        };
        let if_zero = self.if_zero(&written);
        let (mut items, is_array) = match &*written {
            [Segment::Array(tokens)] => (self.words(tokens), true),
            _ => (vec![self.word(&written)], false),
        };
        match change {
            Assigning::Replace => return Some((name, ShellValue { if_zero, ..items.into() })),
            Assigning::Append if is_array => items = [self.items(name), items].concat(),
            Assigning::Append => items = vec![Word::join(&[self.scalar(name), Word::join(&items, "")], "")],
            Assigning::Element => items = vec![Word::unknown()],
        }
        Some((name, items.into()))
    }

    /// Carries out `export`, `local` and their kin, and returns their words.
    fn declare(&mut self, builtin: &str, tokens: &[ShellToken]) -> Vec<Word> {
        let is_export = |flag: &str| flag == "export" || flag.starts_with('-') && flag.contains('x');
        let exported = tokens.iter().filter_map(|token| bare(token)).any(is_export);
        let is_local = Words("local declare typeset").has(builtin) && !self.process.calls.is_empty();
        let mut words = vec![Word::from(builtin)];
        for token in tokens.iter().skip(1) {
            let (name, value) = if let Some((name, value)) = self.assignment(token) {
                words.push(Word::join(&[name.into(), Word::join(&value.items, " ")], "="));
                (name.to_owned(), Some(value))
            } else {
                let word = self.word(token);
                words.push(word.clone());
                match wrapper::assignment(&word) {
                    Some((name, value)) => (name, Some(value.into())),
                    None if is_name(word.head()) && is_local => (word.text(), Some(Vec::new().into())),
                    None => (word.text(), self.state.get(word.head()).cloned()),
                }
            };
            if let Some(call) = self.process.calls.last_mut().filter(|_| is_local) {
                call.shadowed.push((name.clone(), self.state.variables.get(name.as_str()).cloned()));
            }
            if let Some(value) = value {
                self.spend_on(&value.items);
                self.state.set(&name, ShellValue { exported, ..value });
            }
        }
        words
    }

    /// Walks the function that `words` name, if there is one. The call is listed too, but never as proven.
    pub(super) fn call(&mut self, words: &[Word]) -> bool {
        let Some((path, args)) = words.split_first() else { return false };
        let Some((name, function)) = path.literal().and_then(|name| Some((name, self.functions.get_mut(name)?))) else {
            return false;
        };
        function.called = true;
        let (body, active) = (Rc::clone(&function.body), function.active);
        let entry = self.state.last;
        self.emit(name, path, args);
        self.state.last = entry;
        if active > 1 {
            self.state.last = ExitFlow::either(entry.reached());
        } else if self.depth >= MAX_DEPTH {
            self.unread(name, Cause::TooDeep);
        } else {
            let mut shadowed = vec![(ARGUMENTS.to_owned(), self.state.variables.get(ARGUMENTS).cloned())];
            self.state.set(ARGUMENTS, args.to_vec().into());
            for (name, value) in &self.scope.env {
                shadowed.push((name.clone(), self.state.variables.get(name.as_str()).cloned()));
                self.state.export(name, Word::clone(value));
            }
            self.process.calls.push(FunctionCall { returns: None, shadowed });
            self.set_active(name, active + 1);
            self.block(&body);
            self.set_active(name, active);
            if let Some(FunctionCall { returns, shadowed }) = self.process.calls.pop() {
                returns.into_iter().for_each(|state| self.state.join(state));
                shadowed.into_iter().rev().for_each(|(name, value)| self.state.restore(&name, value));
            }
        }
        true
    }

    fn set_active(&mut self, name: &str, active: usize) {
        if let Some(function) = self.functions.get_mut(name) {
            function.active = active;
        }
    }

    /// `[[ ]]` and `(( ))`, which are syntax and so no commands.
    pub(super) fn bracket_test(&mut self, tokens: &[ShellToken]) {
        let spelled = arithmetic_comparison(tokens);
        let operands = spelled.as_deref().unwrap_or(tokens);
        let statuses: Vec<ExitProof> = operands.iter().map(|token| self.if_zero(token)).collect();
        let words: Vec<_> = operands.iter().map(|token| self.word(token)).collect();
        self.state.last = ExitFlow::either(self.state.reached());
        self.compare(&words, &statuses);
        let file_tests = words.windows(2).filter(|pair| Words("-e -f -s -r").has(pair[0].head()));
        self.tested_files.extend(file_tests.map(|pair| pair[1].clone()));
        self.finish_command();
    }
}

/// `(( rc != 0 ))` as the three words of a test.
fn arithmetic_comparison(tokens: &[ShellToken]) -> Option<Vec<ShellToken>> {
    let [token] = tokens else { return None };
    let [Segment::Arithmetic(segments)] = token.as_slice() else { return None };
    let mut words = Vec::new();
    for segment in segments {
        match segment {
            Segment::Bare(text) => words.extend(text.split_whitespace().map(|word| match is_name(word) {
                true => vec![Segment::Parameter(Box::new(Parameter { name: word.to_owned(), ..Default::default() }))],
                false => vec![Segment::Bare(word.to_owned())],
            })),
            _ => words.push(vec![segment.clone()]),
        }
    }
    Some(words)
}
