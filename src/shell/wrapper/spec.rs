//! What has to be known about a wrapper.

use crate::shell::{Place, Status};

/// Lists of names are separated by spaces.
pub struct Wrapper {
    pub programs: &'static str,
    /// One list of accepted names for each level of subcommand.
    pub verbs: &'static [&'static str],
    pub valued: &'static str,
    /// Flags with which nothing is run.
    pub inert: &'static str,
    /// Flags whose value is a script.
    pub script: &'static str,
    /// Flags that make the operands a script.
    pub shell: &'static str,
    pub chdir: &'static str,
    pub package: &'static str,
    pub env: &'static str,
    pub detach: &'static str,
    pub before: Preamble,
    pub form: Form,
    pub place: Place,
    pub status: Status,
    /// It picks the folder itself.
    pub roams: bool,
    /// It does work of its own, so it is listed beside the command.
    pub works: bool,
}

/// What stands between the options and the command.
#[derive(Clone, Copy)]
pub enum Preamble {
    Nothing,
    Assignments,
    /// A duration, a lock file or a host, which more options may follow.
    Operand,
    /// A workspace member, and then `exec`.
    Workspace,
    /// Anything up to this marker.
    Marker(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Arguments,
    /// The operands are joined and given to a shell.
    Joined,
    /// A lone operand is given to a shell.
    Either,
    /// Each operand, and the value of each script flag, is given to a shell of its own.
    Each,
    /// Only a script flag runs anything.
    FlagOnly,
}

/// One that runs its operands, here and as they are.
pub const fn wrapper(programs: &'static str) -> Wrapper {
    Wrapper {
        programs,
        verbs: &[],
        valued: "",
        inert: "--help --version",
        script: "",
        shell: "",
        chdir: "",
        package: "",
        env: "",
        detach: "",
        before: Preamble::Nothing,
        form: Form::Arguments,
        place: Place::Here,
        status: Status::Decides,
        roams: false,
        works: false,
    }
}

impl Wrapper {
    pub const fn verbs(self, verbs: &'static [&'static str]) -> Self {
        Self { verbs, ..self }
    }

    pub const fn valued(self, valued: &'static str) -> Self {
        Self { valued, ..self }
    }

    pub const fn inert(self, inert: &'static str) -> Self {
        Self { inert, ..self }
    }

    pub const fn script(self, script: &'static str) -> Self {
        Self { script, ..self }
    }

    pub const fn shell(self, shell: &'static str) -> Self {
        Self { shell, ..self }
    }

    pub const fn chdir(self, chdir: &'static str) -> Self {
        Self { chdir, ..self }
    }

    pub const fn package(self, package: &'static str) -> Self {
        Self { package, ..self }
    }

    pub const fn env(self, env: &'static str) -> Self {
        Self { env, ..self }
    }

    pub const fn detach(self, detach: &'static str) -> Self {
        Self { detach, ..self }
    }

    pub const fn before(self, before: Preamble) -> Self {
        Self { before, ..self }
    }

    pub const fn form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    pub const fn place(self, place: Place) -> Self {
        Self { place, ..self }
    }

    pub const fn status(self, status: Status) -> Self {
        Self { status, ..self }
    }

    pub const fn roams(self) -> Self {
        Self { roams: true, ..self }
    }

    pub const fn works(self) -> Self {
        Self { works: true, ..self }
    }
}
