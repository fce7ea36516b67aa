//! Rules that users and projects write themselves.

use super::call::Call;
use crate::config::CustomRule;
use crate::shell::Word;
use crate::words::{file_name, fits};

pub fn matches(rule: &CustomRule, call: &Call) -> bool {
    let named = |program: &str| !program.is_empty() && fits(file_name(&rule.program), program);
    if !(named(call.program) || named(&call.command.program)) {
        return false;
    }
    let args: Vec<String> = call.command.args.iter().map(Word::text).collect();
    rule.args.iter().all(|wanted| args.contains(wanted) || any_fits(wanted, &args))
}

fn any_fits(glob: &str, args: &[String]) -> bool {
    glob.contains(['*', '?', '[', '{'])
        && globset::Glob::new(glob).is_ok_and(|glob| {
            let matcher = glob.compile_matcher();
            args.iter().any(|arg| matcher.is_match(arg))
        })
}
