//! The line that `cmd /c` runs.

use super::text::{Text, command, windows_variable};
use crate::shell::scanner::Scanner;

pub fn translate(line: &str) -> String {
    let (mut scanner, mut bash) = (Scanner { rest: line, depth: 0, state: Cmd }, String::new());
    loop {
        bash += &equivalent(std::iter::from_fn(|| scanner.word()).filter(|word| !word.parts.is_empty()).collect());
        match scanner.eat_any(&["&&", "||", "&", "|", "\n"]) {
            Some(link) => bash += if link == "&" { ";" } else { link },
            None => return bash,
        }
    }
}

struct Cmd;

impl Scanner<'_, Cmd> {
    /// `None` at the end of a command.
    fn word(&mut self) -> Option<Text> {
        self.take_while(|c| " \t\r".contains(c));
        let (start, mut word, mut is_quoted) = (self.rest, Text::default(), false);
        while let Some(c) = self.peek() {
            let is_duplication = c == '&' && word.head().ends_with('>');
            if " \t\r\n&|".contains(c) && !is_quoted && !is_duplication {
                break;
            }
            self.next_char();
            match c {
                '"' => is_quoted = !is_quoted,
                '%' if self.rest.split_once('%').is_some_and(|(name, _)| !name.contains(' ')) => {
                    word = word.then(windows_variable(self.through("%").ok()?));
                }
                _ => word.push_char(c),
            }
        }
        (self.rest.len() < start.len()).then_some(word)
    }
}

fn equivalent(mut words: Vec<Text>) -> String {
    let is = |word: Option<&Text>, keyword: &str| word.is_some_and(|word| word.head().eq_ignore_ascii_case(keyword));
    let redirection = words.iter().position(|word| word.head().trim_start_matches(['1', '2']).starts_with('>'));
    let hides = redirection.is_some_and(|at| !words.split_off(at)[0].head().starts_with('2'));
    let conditional = is(words.first(), "if");
    let skipped = if conditional { 3 + usize::from(is(words.get(1), "not")) } else { 0 };
    let Some((program, args)) = words.get(skipped..).and_then(<[Text]>::split_first) else { return ":".to_owned() };

    let is_switch = |arg: &&Text| arg.head().starts_with('/') && arg.head().split('/').all(|letter| letter.len() < 2);
    let recurses = args.iter().filter(is_switch).any(|switch| switch.head().contains(['s', 'S']));
    let paths = args.iter().filter(|arg| !is_switch(arg) || arg.head() == "/");
    let paths: Vec<_> = paths.map(|path| path.clone().with_slashes().with_wildcards()).collect();
    let line = match (program.head().trim_start_matches('@').to_lowercase().as_str(), recurses) {
        ("rd" | "rmdir" | "del" | "erase", true) => command("rm -r", &paths),
        ("rd" | "rmdir", false) => command("rmdir", &paths),
        ("del" | "erase", false) => command("rm", &paths),
        ("type", _) => command("cat", &paths),
        ("dir", _) => command("ls", &paths),
        ("cd" | "chdir", _) => command("cd", &paths),
        ("set", _) if args.is_empty() => "env".to_owned(),
        ("set", _) => command("export", args),
        ("call", _) => command("", args),
        _ => command(&program.clone().with_slashes().bash(), args),
    };
    format!(" {}{line}{} ", if conditional { "[[ _ ]] && " } else { "" }, if hides { " >/dev/null" } else { "" })
}
