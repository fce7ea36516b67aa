//! Tips for a command that was typed at the wrong level, which clap's look for a similar spelling misses.

use clap::Command;
use clap::error::{ContextKind, ContextValue};

/// `words` are the arguments that `cli` turned down with `error`.
pub fn add(mut error: clap::Error, cli: &Command, words: &[String]) -> clap::Error {
    let Some(ContextValue::String(typed)) = error.get(ContextKind::InvalidSubcommand) else { return error };
    let first = words.iter().find(|word| !word.starts_with('-'));
    let tip = if first == Some(typed) {
        meant_instead_of(typed, cli).map(|meant| format!("did you mean {meant}?"))
    } else {
        // A chat takes `/deo GOAL`, so people try the same here.
        let is_goal = first.is_some_and(|it| it == "deo") && error.get(ContextKind::SuggestedSubcommand).is_none();
        is_goal.then(|| "a goal goes after `run`: hookbin deo run \"GOAL\"".to_owned())
    };
    if let Some(tip) = tip {
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn meant_instead_of(typed: &str, cli: &Command) -> Option<String> {
    if typed == "version" {
        return Some("`hookbin --version`".to_owned());
    }
    let groups = cli.get_subcommands().filter(|group| group.find_subcommand(typed).is_some());
    groups.map(|group| format!("`hookbin {} {typed}`", group.get_name())).reduce(|one, other| one + " or " + &other)
}
