//! The line that `cmd /c` runs.

use super::text::{Text, command, windows_variable};

pub fn translate(line: &str) -> String {
    let mut bash = String::new();
    let (mut words, mut word) = (Vec::new(), None::<Text>);
    let (mut rest, mut quoted) = (line, false);
    let mut link = "";
    while let Some(c) = rest.chars().next() {
        let separator = ["&&", "||", "&", "|", "\n"].into_iter().find(|separator| rest.starts_with(separator));
        let is_duplication = word.as_ref().is_some_and(|word| word.head().ends_with('>'));
        if let Some(separator) = separator.filter(|_| !quoted && !is_duplication) {
            words.extend(word.take());
            bash.extend([link, &twin(std::mem::take(&mut words))]);
            link = if separator == "&" { ";" } else { separator };
            rest = &rest[separator.len()..];
            continue;
        }
        rest = &rest[c.len_utf8()..];
        match c {
            '"' => quoted = !quoted,
            ' ' | '\t' | '\r' if !quoted => words.extend(word.take()),
            '%' => match rest.split_once('%').filter(|(name, _)| !name.contains(' ')) {
                Some((name, after)) => {
                    word.get_or_insert_default().append(windows_variable(name));
                    rest = after;
                }
                None => word.get_or_insert_default().push(c),
            },
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    bash + link + &twin(words)
}

fn twin(mut words: Vec<Text>) -> String {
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
