//! A one-line notation for commands that are known by their subcommand and flags.
//!
//! In `"kubectl|oc delete ns|namespace* --all !--dry-run"` the first word names the programs. Plain words are the
//! leading operands, in order; `..` skips any operands and `$` ends them. A flag must be present anywhere, and a
//! word behind `!` must be absent. `|` separates choices and `*` is a wildcard.

use super::call::Call;
use crate::words::is_choice;

pub fn programs(shape: &str) -> impl Iterator<Item = &str> {
    shape.split(' ').next().unwrap_or_default().split('|')
}

/// Whether `call` has one of `shapes`, and is no rehearsal.
pub fn any_matches(shapes: &[&str], call: &Call) -> bool {
    let is_for_program = |shape: &str| shape.contains(call.program) && programs(shape).any(|it| it == call.program);
    shapes.iter().any(|shape| is_for_program(shape) && matches(shape, call.args)) && !call.is_rehearsal()
}

fn matches(shape: &str, args: &[String]) -> bool {
    let present = |choices| args.iter().any(|arg| is_choice(choices, arg) || is_choice(choices, flag_name(arg)));
    let mut path = Vec::new();
    for word in shape.split_ascii_whitespace().skip(1) {
        match word.strip_prefix('!') {
            Some(absent) if present(absent) => return false,
            None if word.starts_with('-') && !present(word) => return false,
            None if !word.starts_with('-') => path.push(word),
            _ => {}
        }
    }
    follows(&path, args)
}

/// `--all=true` is `--all`, and `--all=false` is not.
fn flag_name(arg: &str) -> &str {
    match arg.split_once('=') {
        Some((name, value)) if name.starts_with('-') && value != "false" => name,
        _ => arg,
    }
}

/// Any word behind a flag may be its value, so both readings are followed.
/// Bit `n` of a set of states means that `n` steps of `path` are matched.
fn follows(path: &[&str], args: &[String]) -> bool {
    let done = 1_u32 << path.len();
    let steps = |states: u32| path.iter().enumerate().filter(move |(step, _)| states & (1 << step) != 0);
    let skipping = |states: u32, mark: &str| {
        steps(states).filter(|(_, word)| **word == mark).fold(states, |states, (step, _)| states | (2 << step))
    };
    let (mut states, mut behind_flag) = (skipping(1, ".."), false);
    for arg in args {
        if !arg.starts_with('-') {
            let kept = if behind_flag { states } else { states & done };
            let moved = steps(states).fold(kept, |next, (step, word)| match *word {
                ".." => next | (1 << step),
                choices if is_choice(choices, arg) => next | (2 << step),
                _ => next,
            });
            states = skipping(moved, "..");
        }
        behind_flag = arg.starts_with('-') && !arg.contains('=');
    }
    skipping(states, "$") & done != 0
}
