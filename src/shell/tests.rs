//! What the reader makes of whole lines. Nothing here is ever run.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

fn context() -> Context {
    Context::blind("/repo", Some("/home/me".into()))
}

fn bash(source: &str) -> Reading {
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

fn describe(command: &Command) -> String {
    match &command.cwd {
        Some(cwd) if **cwd == *Path::new("/repo") => command.to_string(),
        Some(cwd) => format!("{command} @{}", cwd.display()),
        None => format!("{command} @?"),
    }
}

#[test]
fn lines_are_read_as_labelled() {
    let mut lines = include_str!("../../tests/cases/shell-reading.txt").lines();
    let mut wrong = Vec::new();
    while let Some(line) = lines.find(|line| !line.is_empty() && !line.starts_with('#')) {
        let (kind, source) = line.split_once(' ').unwrap();
        let dialect = if kind == ">" { Dialect::PowerShell } else { Dialect::Bash };
        let reading = read(&source.replace('⏎', "\n"), dialect, &context());
        let listed = reading.commands.iter().filter(|command| match kind {
            "?" => command.status == Status::Decides,
            "!" => !command.wrappers.is_empty() && command.status == Status::Masked,
            _ => true,
        });
        let unread = reading.unread.iter().map(|unread| format!("unread: {:?}", unread.cause));
        let found = listed.map(describe).chain(unread).collect::<Vec<_>>().join(" ¦ ");
        if Some(found.as_str()) != lines.next() {
            wrong.push(format!("{line}\n{found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn streams_follow_redirections_in_order() {
    let commands = bash("{ a 2>&1 | b; c 2>&1 >/dev/null; } >>log; d <(e) <<<x; f &").commands;
    let log = || Output::File("log".into());
    let streams: Vec<_> = commands.iter().map(|command| (command.stdout.clone(), command.stderr.clone())).collect();
    assert_eq!(streams[..3], [(Output::Piped, Output::Piped), (log(), Output::Shown), (Output::Discarded, log())]);
    assert_eq!((&commands[1].stdin, &commands[1].writes), (&Input::Pipe(vec![0]), &vec!["log".into()]));
    assert_eq!((&commands[3].stdout, &commands[4].args), (&Output::Captured, &vec![Part::Stream(vec![3]).into()]));
    assert_eq!((&commands[4].stdin, commands[5].status), (&Input::Text("x".into()), Status::Detached));
}

#[test]
fn wrappers_leave_their_facts_on_the_command() {
    let commands = bash("A=1 env B=2 pnpm -F api exec jest@29; ssh h sudo x; a | xargs b").commands;
    assert_eq!((commands[0].program.as_str(), commands[0].package.as_deref()), ("jest", Some("api")));
    assert_eq!(commands[0].env, [("A".to_owned(), "1".into()), ("B".to_owned(), "2".into())]);
    assert_eq!((commands[1].place, commands[1].wrappers.join(" ")), (Place::Remote, "ssh sudo".to_owned()));
    assert_eq!(commands[3].args, [Part::Output(vec![2]).into()]);
}

#[test]
fn long_flat_input_is_read_to_its_end() {
    let heredoc = format!("cat <<E\n{}E\n", "한글 'text' \"more\"\n".repeat(80_000));
    let flat = ["a\n", "a;", "a&&", "a|", "x=1;"].map(|item| item.repeat(30_000));
    for start in flat.into_iter().chain([heredoc]) {
        let reading = bash(&format!("{start} last"));
        assert_eq!((reading.commands.last().unwrap().program.as_str(), reading.unread.len()), ("last", 0));
    }
}

#[test]
fn a_long_line_is_cut_only_between_statements() {
    let long = "a; ".repeat(200);
    let last = |source: String| bash(&source).commands.pop().unwrap();
    assert_eq!(last(format!("cat <<E; {long}b\ntext\nE")).program, "b");
    assert_eq!(last(format!("x=1; {long}b $x")).to_string(), "b 1");
    assert_eq!(last(format!("echo $({long}b;) && c")).program, "c");
    assert_eq!(last(format!("{{ {long}b; }} >/dev/null")).stdout, Output::Discarded);
    assert_eq!(last(format!("{long}b &")).status, Status::Detached);
    assert!(bash(&"f() { a; }; ".repeat(5000)).unread.is_empty());
}

#[test]
fn a_command_with_stray_parentheses_is_no_function() {
    assert_eq!(bash("git push --force f() x").unread[0].cause, Cause::Syntax);
}

#[test]
fn deep_nesting_is_reported() {
    for opener in ["$(", "( ", "{ ", "${x:-", "\"$(", "if ", "! ", "eval ", "sudo ", "<(", "a=(", "f() "] {
        let reading = bash(&format!("{} x", opener.repeat(5000)));
        assert_eq!(reading.unread.first().map(|unread| unread.cause), Some(Cause::TooDeep), "{opener}");
    }
    for opener in ["(", "\"$(", "& {", "if (a) {", "$a = ", "@{"] {
        let reading = read(&opener.repeat(5000), Dialect::PowerShell, &context());
        assert!(!reading.unread.is_empty(), "{opener}");
    }
    assert_eq!(bash(&"a".repeat(MAX_BYTES + 1)).unread[0].cause, Cause::TooLong);
}

#[test]
fn expansion_is_bounded() {
    let doubling = format!("x=ab; {} echo $x", "x=$x$x;".repeat(64));
    let calls: String = (0..25).map(|level| format!("f{level}() {{ f{0}; f{0}; f{0}; }};", level + 1)).collect();
    for source in [doubling, calls + "f0"] {
        assert_eq!(bash(&source).unread.last().map(|unread| unread.cause), Some(Cause::TooCostly));
    }
    assert_eq!(bash(&format!("a {}", "{a,b}".repeat(64))).commands[0].args, [Part::Unknown.into()]);
    assert!(bash(&format!("{} a {}", "for x in {1..9}; do ".repeat(20), ";done".repeat(20))).commands.len() < 10_000);
    assert!(bash("f() { f | f & }; f").unread.is_empty());
}

const FRAGMENTS: &str = "a| |\n|;|&|&&|(|)|{|}|[|]|'|\"|`|\\|$|$(|${|$((|))|<<|<<E\n|\nE\n|>|2>&1|<(|if |then |fi|for |in |\
    do |done|case |esac|;;|[[ | ]]|!|#|=|x=|$x|$@|,|..|*|~|한|\u{f0000}|eval |sh -c |f()|xargs |find -exec |cd |exit |-|@|.|\
    ::|%|+|/|:|python -c |node -e |perl -e |cmd /c |pwsh -c |print(|rmtree(|system|f'|os.environ|with |as |foreach |rm ";

fn soup() -> impl Strategy<Value = String> {
    let fragments: Vec<_> = FRAGMENTS.split('|').chain(["|", "||"]).collect();
    prop::collection::vec(select(fragments), 0..24).prop_map(|fragments| fragments.concat())
}

/// `@` stands for a line, and `%` for the same line quoted.
const WRAPPINGS: &[&str] = &[
    "( @ )",
    "{ @; }",
    "x && @",
    "if x; then @; fi",
    "echo \"$( @ )\"",
    "for i in 1; do @; done",
    "bash -c %",
    "eval %",
    "sudo sh -ec %",
    "ssh host %",
    "echo % | sh",
    "sh <<< %",
    "timeout 5 env A=1 zsh -c %",
    "trap % EXIT",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_and_its_indices_hold(text in soup(), interpreter in select(vec!["python -c", "node -e", "perl -e", "ruby -e", "cmd /c"])) {
        let inline = format!("{interpreter} {}", quote(&text));
        for reading in [bash(&text), bash(&inline), read(&text, Dialect::PowerShell, &context())] {
            for (index, command) in reading.commands.iter().enumerate() {
                if let Input::Pipe(sources) = &command.stdin {
                    prop_assert!(sources.iter().all(|&source| source < index));
                }
            }
        }
    }

    #[test]
    fn a_wrapped_command_is_still_found(
        spelling in select(vec!["rm -r src", "'rm' \"-r\" s\\rc", "\\rm $'-r' s''rc", "r\\\nm -r {src,}"]),
        wrappings in prop::collection::vec(select(WRAPPINGS), 0..5),
    ) {
        let wrap = |line: String, wrapping: &&str| {
            if wrapping.contains('@') { wrapping.replace('@', &line) } else { wrapping.replace('%', &quote(&line)) }
        };
        let line = wrappings.iter().fold(spelling.to_owned(), wrap);
        prop_assert!(bash(&line).commands.iter().any(|command| command.to_string() == "rm -r src"), "{line}");
    }

    #[test]
    fn quoted_text_is_only_data(text in soup()) {
        let reading = bash(&format!("echo {} <<'END'\n{text}\nEND", quote(&text)));
        prop_assert!(reading.unread.is_empty() && reading.commands.len() == 1);
        prop_assert_eq!(reading.commands[0].args[0].literal(), Some(text.as_str()));
    }
}
