//! Commands that are known by their subcommands and flags.

use super::call::Call;
use crate::words::Words;

/// Each list holds choices, of which any one will do.
#[derive(Clone, Copy, Debug)]
pub struct CommandShape {
    pub programs: Words<'static>,
    /// The leading operands, in order. The first `length` are in use.
    operands: [Words<'static>; 4],
    length: usize,
    /// Bit `n` says that other operands may follow the first `n`.
    gaps: u8,
    needed: Option<Words<'static>>,
    excuses: Option<Words<'static>>,
}

pub const fn shape(programs: &'static str) -> CommandShape {
    CommandShape {
        programs: Words(programs),
        operands: [Words(""); 4],
        length: 0,
        gaps: 1,
        needed: None,
        excuses: None,
    }
}

impl CommandShape {
    /// The next operand.
    pub const fn then(self, choices: &'static str) -> Self {
        self.and_no_more().later(choices)
    }

    /// An operand that may come behind others.
    pub const fn later(mut self, choices: &'static str) -> Self {
        self.operands[self.length] = Words(choices);
        self.length += 1;
        self.gaps |= 1 << self.length;
        self
    }

    pub const fn and_no_more(self) -> Self {
        Self { gaps: self.gaps & !(1 << self.length), ..self }
    }

    /// A flag that has to be given, anywhere.
    pub const fn with(self, flags: &'static str) -> Self {
        Self { needed: Some(Words(flags)), ..self }
    }

    /// An argument that makes the command harmless.
    pub const fn unless(self, args: &'static str) -> Self {
        Self { excuses: Some(Words(args)), ..self }
    }

    pub fn matches(&self, call: &Call) -> bool {
        let is_given = |choices: Words| call.args.iter().any(|arg| choices.has(arg) || choices.has(flag_name(arg)));
        self.programs.has(call.program)
            && self.has_operands(call.args)
            && self.needed.is_none_or(is_given)
            && !self.excuses.is_some_and(is_given)
            && !call.is_dry_run()
    }

    /// Any word behind a flag may be its value, so both readings are followed.
    fn has_operands(&self, args: &[String]) -> bool {
        // Bit `n` says that some reading has found the first `n` operands.
        let (mut found, mut behind_flag) = (1_u8, false);
        for arg in args {
            if !arg.starts_with('-') {
                let is_next = |&step: &usize| found & (1 << step) != 0 && self.operands[step].has(arg);
                let skipped = if behind_flag { found } else { found & self.gaps };
                found = (0..self.length).filter(is_next).fold(skipped, |found, step| found | (2 << step));
            }
            behind_flag = arg.starts_with('-') && !arg.contains('=');
        }
        found & (1 << self.length) != 0
    }
}

/// `--all=true` is `--all`, and `--all=false` is not.
fn flag_name(arg: &str) -> &str {
    match arg.split_once('=') {
        Some((name, value)) if name.starts_with('-') && value != "false" => name,
        _ => arg,
    }
}
