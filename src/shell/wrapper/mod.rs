//! Programs that only run another program, and how to find that program among their arguments.

mod spec;
mod table;

use once_cell::sync::Lazy;

use super::options::{FlagGrammar, Options, Takes};
use super::syntax::is_name;
use super::{Place, Status, Word};
use crate::words::{Index, Words};
use spec::{Form, Preamble, Wrapper};

pub enum Inner {
    Arguments(Vec<Word>),
    Script(Word),
}

pub struct Unwrapped {
    pub inner: Inner,
    pub env: Vec<(String, Word)>,
    pub chdir: Option<Word>,
    pub package: Option<String>,
    pub place: Place,
    /// The best that the wrapper's exit status can say about the inner command.
    pub status: Status,
    pub works: bool,
}

pub fn unwrap(program: &str, args: &[Word]) -> Option<Unwrapped> {
    static INDEX: Lazy<Index<&Wrapper>> =
        Lazy::new(|| table::WRAPPERS.iter().map(|wrapper| (Words(wrapper.programs).iter(), wrapper)).collect());
    INDEX.get(program).find_map(|wrapper| wrapper.unwrap(args))
}

impl FlagGrammar for &Wrapper {
    fn takes(&self, name: &str, value: Option<&str>) -> Takes {
        let has_role = [self.script, self.chdir, self.package, self.env].iter().any(|flags| Words(flags).has(name));
        if has_role { Takes::Value } else { self.valued.takes(name, value) }
    }
}

impl Wrapper {
    fn unwrap(&self, args: &[Word]) -> Option<Unwrapped> {
        let mut options = Options::leading(args, self);
        for names in self.verbs {
            options.rest.first()?.literal().filter(|name| Words(names).has(name))?;
            options.skip_operand(self);
        }
        let mut env = Vec::new();
        let mut package = options.word(self.package).map(|name| name.text());
        match self.before {
            Preamble::Nothing => {}
            Preamble::Assignments => {
                while let Some(pair) = options.rest.first().and_then(assignment) {
                    env.push(pair);
                    options.skip_operand(self);
                }
            }
            Preamble::Operand => options.skip_operand(self),
            Preamble::Workspace => {
                let [member, verb, command @ ..] = options.rest else { return None };
                package = Some(member.text());
                options.rest = (verb.head() == "exec").then_some(command)?;
            }
            Preamble::Marker(markers) => {
                let marker = args.iter().position(|word| Words(markers).has(word.head()))?;
                options.rest = args.get(marker + 1..)?;
            }
        }
        if options.has(self.inert) {
            return None;
        }
        env.extend(options.words(self.env).filter_map(|pair| assignment(&pair)));
        Some(Unwrapped {
            inner: self.inner(&options)?,
            env,
            chdir: if self.roams { Some(Word::unknown()) } else { options.word(self.chdir) },
            package,
            place: self.place,
            status: if options.has(self.detach) { Status::Detached } else { self.status },
            works: self.works,
        })
    }

    fn inner(&self, options: &Options<Word>) -> Option<Inner> {
        let operands = options.rest;
        if self.form == Form::Each {
            let scripts: Vec<_> = options.words(self.script).chain(operands.iter().cloned()).collect();
            let line = Word::join(&["( ".into(), Word::join(&scripts, "\n) && ( "), "\n)".into()], "");
            return (!scripts.is_empty()).then_some(Inner::Script(line));
        }
        if let Some(mut script) = options.word(self.script) {
            if self.form != Form::FlagOnly {
                operands.iter().for_each(|operand| script.push_str(&format!(" {operand}")));
            }
            return Some(Inner::Script(script));
        }
        if operands.is_empty() || self.form == Form::FlagOnly {
            return None;
        }
        let is_lone_line = self.form == Form::Either && matches!(operands, [only] if only.head().contains(' '));
        Some(if self.form == Form::Joined || is_lone_line || options.has(self.shell) {
            Inner::Script(Word::join(operands, " "))
        } else {
            let entry = options.word("--entrypoint").filter(|entry| !entry.parts.is_empty());
            Inner::Arguments(entry.into_iter().chain(operands.iter().cloned()).collect())
        })
    }
}

pub fn assignment(word: &Word) -> Option<(String, Word)> {
    let (name, _) = word.head().split_once('=').filter(|(name, _)| is_name(name))?;
    Some((name.to_owned(), word.strip_prefix(&format!("{name}="))?))
}
