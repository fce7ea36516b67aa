//! What the reader makes of whole lines. Nothing here is ever run.

use super::*;

pub fn context() -> Context {
    Context { cwd: "/repo".into(), home: Some("/home/me".into()), temp: "/tmp".into() }
}

pub fn bash(source: &str) -> Reading {
    read(source, Dialect::Bash, &context())
}

#[test]
fn hard_syntax_yields_the_right_programs() {
    #[derive(serde::Deserialize)]
    struct Case {
        name: String,
        source: String,
        commands: Vec<String>,
        argv: Option<Vec<String>>,
    }
    for line in include_str!("../../tests/cases/shell-syntax.jsonl").lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let reading = bash(&case.source);
        let written = reading.commands.iter().filter(|command| command.wrappers.is_empty());
        let mut programs: Vec<_> = written.map(|command| command.program.as_str()).collect();
        programs.extend(reading.unread.iter().map(|_| "ERR"));
        programs.sort_unstable();
        assert_eq!(programs, case.commands, "{}", case.name);
        let argv = |command: &Command| [&command.path].into_iter().chain(&command.args).map(Word::text).collect();
        let all: Vec<Vec<String>> = reading.commands.iter().map(argv).collect();
        assert!(case.argv.is_none_or(|argv| all.contains(&argv)), "{}: {all:?}", case.name);
    }
}
