//! Walks the code of other languages through its translation to bash.

use std::rc::Rc;

use super::Walker;
use super::launch::is_readable;
use crate::shell::foreign::inline::{self, Code};
use crate::shell::foreign::{cmd, powershell};
use crate::shell::{Dialect, Word};

impl Walker<'_> {
    pub(super) fn powershell_source(&mut self, source: &str) {
        if !self.spend(source.len() * 16) {
            return;
        }
        let (bash, unread) = powershell::translate(source);
        self.source(&bash, Dialect::Bash);
        if let Some((text, cause)) = unread {
            self.unread(text, cause);
        }
    }

    pub(super) fn powershell(&mut self, program: &str, args: &[Word]) -> bool {
        let script = powershell::script(args);
        let script = script.and_then(|script| if script.parts.is_empty() { self.input_text() } else { Some(script) });
        let Some(script) = script.filter(is_readable) else { return false };
        self.inside(program, |walker| walker.new_shell(&script, Dialect::PowerShell));
        true
    }

    pub(super) fn cmd(&mut self, args: &[Word]) -> bool {
        let is_run = |arg: &Word| matches!(arg.head(), "/c" | "/C" | "//c" | "//C" | "/k" | "/K");
        let Some(start) = args.iter().position(is_run) else { return false };
        let line = self.embed(&Word::join(&args[start + 1..], " "));
        self.inside("cmd", |walker| walker.new_shell(&cmd::translate(&line).into(), Dialect::Bash));
        true
    }

    /// The code may catch any failure, so nothing in it is ever proven.
    pub(super) fn inline_code(&mut self, program: &str, args: &[Word]) {
        let Some((language, code)) = inline::code(program, args) else { return };
        let code = match code {
            Code::Given(code) => Some(code),
            Code::OnInput => self.input_text(),
        };
        let Some(code) = code.filter(|code| self.spend(code.weight() * 16)) else { return };
        let source = self.embed(&code);
        self.beside(program, |walker| {
            walker.scope.streams.stdin = Rc::default();
            walker.start_shell();
            match inline::translate(&source, language) {
                Ok(bash) => walker.source(&bash, Dialect::Bash),
                Err(cause) => walker.unread(&source, cause),
            }
        });
    }
}
