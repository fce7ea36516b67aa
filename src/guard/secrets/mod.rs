//! Secrets that would end up in the chat, or be lost. `files` and `variables` are the only lists of their names.

mod files;
mod flow;
mod loss;
mod tokens;
mod variables;
mod viewers;

use super::Action;
use super::call::{Call, GuardedLine};
use super::rule::Rule;
use super::rule::Trigger::{Always, Files};
use crate::config::Decision::{Ask, Deny};
pub use files::{holds_login, is_secret_file, is_secret_file_name, is_secret_path};
pub use flow::Leaks;
pub use variables::{is_credential, is_secret_variable};

pub const RULES: &[Rule] = &[
    Rule {
        id: "secret.file",
        decision: Deny,
        harm: "This shows a file of secrets, which then stay in the transcript.",
        safer: "Read its template, list its names with `cut -d= -f1`, or test for one with `grep -q`.",
        stops: &["cat .env", "grep KEY .env | head -1", "base64 < ~/.ssh/id_rsa", "Read(.env)", "Grep(~/.aws)"],
        passes: &["cat .env.example", "grep -q KEY .env", "cut -d= -f1 .env", "source .env", "Read(src/token.rs)"],
        triggers: &[Always(|call| prints(call, Secret::File)), Files(shows_file)],
    },
    Rule {
        id: "secret.file-write",
        decision: Ask,
        harm: "This changes or deletes a file of secrets, which git usually cannot restore.",
        safer: "Append with `>>`, or change its template and tell the user which value to set.",
        stops: &["Write(.env)", "Write(~/.ssh/id_ed25519)", "echo DEBUG=1 > .env", "cp .env.example .env", "rm .env"],
        passes: &[
            "Write(.env.example)",
            "echo DEBUG=1 >> .env",
            "cp .env.example .env.local",
            "[ -f .env ] || cp .env.example .env",
        ],
        triggers: &[
            Always(loss::destroys_secret),
            Files(|action, line| matches!(action, Action::Write(path) if files::is_secret_path(path, line))),
        ],
    },
    Rule {
        id: "secret.variable",
        decision: Deny,
        harm: "This prints a secret variable, which then stays in the transcript.",
        safer: "Test it without printing it: `[ -n \"$NAME\" ] && echo set`.",
        stops: &["echo \"$OPENAI_API_KEY\"", "printenv DB_PASSWORD"],
        passes: &["echo \"$NPM_TOKEN\" | docker login --password-stdin", "echo ${#API_KEY}", "echo $MAX_TOKENS"],
        triggers: &[Always(|call| prints(call, Secret::Variable))],
    },
    Rule {
        id: "secret.environment",
        decision: Deny,
        harm: "This prints the environment, with every secret in it.",
        safer: "Print one variable with `printenv NAME`, or the names alone with `env | cut -d= -f1`.",
        stops: &["env", "export -p", "printenv | grep -i token"],
        passes: &["env CI=1 npm test", "printenv PATH", "env | grep ^LANG", "env | wc -l"],
        triggers: &[Always(|call| prints(call, Secret::Environment))],
    },
    Rule {
        id: "secret.token",
        decision: Deny,
        harm: "This prints a live credential, which then stays in the transcript.",
        safer: "Hand it straight to what needs it, as in `GH_TOKEN=$(gh auth token) COMMAND`.",
        stops: &["gh auth token", "gcloud auth print-access-token", "kubectl get secret db -o yaml"],
        passes: &[
            "gh auth status",
            "aws ecr get-login-password | docker login --password-stdin",
            "kubectl get secrets",
        ],
        triggers: &[Always(|call| prints(call, Secret::Token))],
    },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Secret {
    File,
    Variable,
    Environment,
    Token,
}

/// Whether `call` brings forth a secret of this kind that reaches the tool's result.
fn prints(call: &Call, secret: Secret) -> bool {
    call.line.known.leaks.get_or_init(|| flow::trace(call.line)).contains(&(call.index, secret))
}

fn shows_file(action: Action, line: &GuardedLine) -> bool {
    match action {
        Action::Read(path) => files::is_secret_path(path, line),
        Action::Search { path, glob } => {
            files::is_secret_path(path, line) || glob.is_some_and(|glob| files::picks_secrets(glob, path, line))
        }
        Action::Run(_) | Action::Write(_) => false,
    }
}
