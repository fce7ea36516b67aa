//! Commands that try out a file which no test need reach: a parser on a data file, and a database on a SQL file.

use super::Kind;
use super::recognise::{Found, ProgramCall};
use super::run::ToolRun;
use super::tree::{self, ProjectTree};
use super::{effects, settings, tool};
use crate::shell::options::Options;
use crate::shell::{Command, Input, Output};
use crate::syntax::role::{self, Language};
use crate::words::{Words, extension, file_name};

pub const PARSER: &str = "parser";
pub const DATABASE: &str = "database";

/// Each format's extensions, the commands that only parse it, and the calls that do so in an inline program.
const FORMATS: &[(&str, &[&str], &str)] = &[
    ("json", &["jq .", "jq empty", "python -m json.tool", "jsonlint"], "json.load JSON.parse("),
    ("yaml yml", &["yq", "yq .", "yq e .", "yq eval .", "js-yaml"], "yaml.safe_load( yaml.load( YAML.load"),
    ("toml", &["taplo check", "taplo lint"], "tomllib.load tomli.load toml.load"),
    ("xml", &["xmllint"], "ET.parse( ElementTree.parse("),
];
const HARMLESS_FLAGS: Words = Words("-e -c -q -r --noout");
/// An inline program with one of these may write, or outlive a parser's error.
const DOUBTS: Words = Words("write dump( 'w \"w 'a' \"a\" r+ except catch rescue");

/// `line` holds all the commands of the line, one of which may feed this one.
pub fn recognise(tree: &ProjectTree, command: &Command, line: &[Command]) -> Option<Found> {
    match command.program.as_str() {
        "sqlite3" | "duckdb" | "psql" | "mysql" | "mariadb" => loaded(tree, command, input_of(tree, command, line)),
        program if Words("jq yq js-yaml jsonlint taplo xmllint python* node ruby").has(program) => {
            parsed(tree, command, input_of(tree, command, line))
        }
        _ => None,
    }
}

fn parsed(tree: &ProjectTree, command: &Command, input: Option<String>) -> Option<Found> {
    if !matches!(command.stdout, Output::Shown | Output::Discarded) {
        return None;
    }
    let call = ProgramCall::new(tree, command);
    let program = tool::without_version(&call.program);
    let args = call.args.iter().chain(&input).map(String::as_str).filter(|arg| !HARMLESS_FLAGS.has(arg));
    let words: Vec<&str> = [program].into_iter().chain(args).collect();
    let inline = match call.args.as_slice() {
        [flag, text] if Words("-c -e").has(flag) => Some(text),
        [] | [_] => call.heredoc.as_ref(),
        _ => None,
    };
    let inline = inline.filter(|text| !DOUBTS.iter().any(|doubt| text.contains(doubt)));
    let files = FORMATS.iter().flat_map(|(extensions, commands, calls)| {
        let by_command = commands.iter().filter_map(|start| words.strip_prefix(&*start.split(' ').collect::<Vec<_>>()));
        // A second file is where json.tool writes.
        let by_command = by_command.filter(|files| files.len() == 1 || program == "jq");
        let by_command = by_command.filter(|files| files.iter().all(|file| Words(extensions).has(extension(file))));
        let by_call = inline.filter(|text| Words(calls).iter().any(|call| text.contains(call)));
        let quoted = by_call.into_iter().flat_map(|text| text.split(['\'', '"']));
        by_command.flatten().copied().chain(quoted.filter(|file| Words(extensions).has(extension(file))))
    });
    let files = files.filter_map(|file| call.resolve(file)).filter(|path| is_plain_data(path));
    of_files(PARSER, Kind::Lint, files.collect()).map(Found::from)
}

/// A manifest, a tool's settings or a test's data can parse and still break the checks.
fn is_plain_data(path: &str) -> bool {
    let steers_checks = settings::steers_checks(path) && !role::is_workflow(path) || role::is_test_path(path);
    !steers_checks && !role::is_lock_file(path) && Language::of_manifest(file_name(path)).is_none()
}

fn loaded(tree: &ProjectTree, command: &Command, input: Option<String>) -> Option<Found> {
    let call = ProgramCall::new(tree, command);
    let options = Options::parse(&call.args, "-f --file -u -p -h -d -e");
    // Past an error such a client goes on and exits 0, so its run shows nothing.
    let swallows = match call.program.as_str() {
        "psql" => !effects::any_is(&command.args, "*ON_ERROR_STOP=1 *ON_ERROR_STOP=on"),
        "mysql" | "mariadb" => options.has("-f --force"),
        _ => false,
    };
    let read = call.args.iter().filter_map(|arg| arg.strip_prefix(".read "));
    let files = options.values("-f --file").chain(read).chain(input.as_deref());
    let files = files.filter(|file| extension(file) == "sql" && !swallows);
    of_files(DATABASE, Kind::Smoke, files.filter_map(|file| call.resolve(file)).collect()).map(Found::from)
}

/// The file in `program < FILE` or `cat FILE | program`.
fn input_of(tree: &ProjectTree, command: &Command, line: &[Command]) -> Option<String> {
    match &command.stdin {
        Input::File(file) => Some(file.text()),
        Input::Pipe(from) if from.len() == 1 => {
            let cat = line.get(*from.first()?).filter(|it| it.program == "cat" && it.args.len() == 1)?;
            // The pipe hides that `cat` found no such file.
            let is_there = |file: &String| tree::meant_by(cat, file).is_some_and(|path| tree.is_file(&path));
            Some(cat.args.first()?.text()).filter(is_there)
        }
        _ => None,
    }
}

/// A run that speaks for `files` and nothing else.
pub fn of_files(tool: &str, kind: Kind, files: Vec<String>) -> Option<ToolRun> {
    (!files.is_empty()).then(|| ToolRun { targets: files, ..ToolRun::new(tool, kind, Language::Other, Some("")) })
}
