//! Commands that run the project's own code: scripts, inline programs, `cargo run` and probes of a local service.

use super::arguments::{Arguments, Does};
use super::recognise::{ProgramCall, Recognition};
use super::run::{SCRIPT, ToolRun};
use super::tool::{self, Tool};
use super::tree::{self, ProjectTree};
use super::{Kind, links, names, targets};
use crate::syntax::role;
use crate::syntax::role::Language::{self, *};
use crate::syntax::token::{Token, Tokens};
use crate::words::{Words, file_name, stem};

/// Calls that run a package's tests, in languages that have no command for it.
const TEST_CALLS: &[&str] = &["Pkg.test(", "devtools::test(", "devtools::check(", "testthat::test_", "rcmdcheck("];
/// With its spaces taken out, a program that holds one of these writes a file.
const WRITE_CALLS: Words =
    Words(r#"f.write( write_text( write_bytes( writeFile File.write file_put_contents ,'w') ,"w")"#);
const MAX_IMPORTED: usize = 32;
const LOCAL_HOSTS: Words = Words("localhost 127.0.0.1 0.0.0.0 [::1]");
pub const PROBE: &str = "probe";
pub const SERVING: Words = Words("runserver serve server dev start watch --watch --reload");

/// A program that has no record for this use may be a script of the project's.
pub fn unlisted(call: &ProgramCall) -> Recognition {
    let is_file = call.path.contains(['/', '\\']) || Language::of(&call.path) != Other;
    let is_own = || !tool::is_known(&call.program) || django_command(call).is_some();
    if is_file && is_own() { script(call) } else { Recognition::Stranger }
}

pub fn interpreted(call: &ProgramCall, tool: &Tool, arguments: &Arguments) -> Recognition {
    let first = arguments.operands.iter().find(|it| tool.language == Python || !Words("run eval").has(it.text));
    // What follows the first operand is the program's to read.
    let own = Arguments::parse(&call.args[..first.map_or(call.args.len(), |first| first.place)], tool.flags);
    let is_text = own.has(Does::Eval) || own.texts().any(|word| word == "eval");
    match first.filter(|first| first.text != "-").and_then(|first| call.inner(first.place)) {
        _ if own.has(Does::Idle) => Recognition::Chore,
        _ if own.has(Does::Fix) => Recognition::Stranger,
        Some(inner) if is_text => inline_program(call, tool.language, &inner.path),
        Some(inner) if own.has(Does::Module) => module(&inner),
        Some(inner) => file(&inner),
        None => inline_program(call, tool.language, call.heredoc.as_deref().unwrap_or_default()),
    }
}

/// An interpreter's file may be a tool, as in `php artisan test` or `node node_modules/jest/bin/jest.js`.
fn file(call: &ProgramCall) -> Recognition {
    let program = if call.path.contains("node_modules") { stem(&call.path) } else { &call.program };
    if tool::is_known(program) { call.recognise_as(program) } else { script(call) }
}

pub fn module(call: &ProgramCall) -> Recognition {
    let program = if call.program == "build" { "pyproject-build" } else { &call.program };
    match call.recognise_as(program) {
        Recognition::Stranger => match python_module(call, &call.path) {
            Some(path) if call.tree.is_folder(&path) => running(call, tree::join(&path, "__main__.py")),
            Some(path) => running(call, path),
            None => Recognition::Stranger,
        },
        known => known,
    }
}

/// The file or folder for the longest start of a dotted name that exists.
pub fn python_module(call: &ProgramCall, dotted: &str) -> Option<String> {
    let path = dotted.replace('.', "/");
    let is_plausible = |start: &&str| !start.is_empty() && !dotted.contains('/') && !dotted.ends_with(".py");
    let spellings =
        |start| [format!("{start}.py"), format!("src/{start}.py"), format!("{start}/"), format!("src/{start}/")];
    let candidates = tree::ancestors(&path).take(16).filter(is_plausible).flat_map(spellings);
    candidates.filter_map(|candidate| call.resolve(&candidate)).find(|path| call.tree.exists(path))
}

/// A program that is named by its path.
pub fn script(call: &ProgramCall) -> Recognition {
    let path = call.path.rsplit_once(")/").map_or(call.path.trim_start_matches("$PWD/"), |(_, from_root)| from_root);
    let is_installed = |path: &String| path.split('/').any(role::is_dependency_folder);
    match call.resolve(path) {
        Some(path) if is_installed(&path) => Recognition::Stranger,
        Some(path) => running(call, path),
        // A scratch script elsewhere is an inline program that was saved first.
        None if Language::of(path) != Other => {
            inline_program(call, Language::of(path), &call.tree.text(path).unwrap_or_default())
        }
        None => Recognition::Stranger,
    }
}

fn running(call: &ProgramCall, path: String) -> Recognition {
    let arguments = Arguments::parse(&call.args, &[]);
    let (first, language) = (arguments.texts().next(), Language::of(&path));
    let is_test_file = language != Other && role::is_test_file(&path) && !Words("test tests").has(stem(&path));
    let is_dispatcher = Words("run x do dev make tasks").has(stem(&path));
    let named = names::kind_of_script(&path).or_else(|| first.filter(|_| is_dispatcher).and_then(names::kind_of_task));
    let named = named.or((is_test_file && role::is_in_test_folder(&path)).then_some(Kind::Test));
    let is_idle = if named.is_some() { arguments.has(Does::Idle) } else { first.is_some_and(|it| SERVING.has(it)) };
    if is_idle || only_defines_tests(call.tree, &path) {
        return Recognition::Chore;
    }
    let is_library = || call.tree.text(&path).is_some_and(|text| text.contains("def ") && only_loads(&text, language));
    let only_shows_help = call.args.iter().any(|arg| Words("--help -h --version").has(arg));
    let mut run = match named {
        None if only_shows_help || language == Python && is_library() => {
            ToolRun::new(SCRIPT, Kind::Build, language, None)
        }
        None => ToolRun::new(SCRIPT, Kind::Smoke, if language == Other { Any } else { language }, None),
        Some(kind) if is_test_file => ToolRun::new(SCRIPT, kind, language, None),
        Some(kind) => ToolRun::new(&path, kind, Any, None),
    };
    targets::settle(call.tree, &mut run, tree::parent(&path));
    if named.is_some() {
        run.limits = call.args.iter().filter(|arg| !Words("-v -q --verbose --quiet").has(arg)).cloned().collect();
    }
    if named.is_none() || is_test_file {
        run.targets = django_command(call).into_iter().chain([path]).collect();
    } else if named == Some(Kind::Test) {
        let paths = arguments.texts().filter_map(|text| call.resolve(text.split("::").next()?));
        run.targets = paths.filter(|path| role::is_test_file(path) && call.tree.exists(path)).collect();
    }
    run.into()
}

/// The project's own file for `manage.py NAME`.
fn django_command(call: &ProgramCall) -> Option<String> {
    let name = call.args.first().filter(|_| call.program == "manage.py")?;
    let end = format!("/management/commands/{name}.py");
    call.tree.files().iter().find(|file| file.ends_with(&end)).cloned()
}

/// `python test_calc.py` exits 0 without running a single pytest function.
fn only_defines_tests(tree: &ProjectTree, path: &str) -> bool {
    let starts_them = |line: &str| line.contains("__main__") || line.contains(".main(") || line.starts_with("test_");
    let is_python_test = path.ends_with(".py") && role::is_test_file(path);
    is_python_test && tree.text(path).is_some_and(|text| text.contains("def test") && !text.lines().any(starts_them))
}

fn inline_program(call: &ProgramCall, language: Language, text: &str) -> Recognition {
    if TEST_CALLS.iter().any(|test| text.contains(test)) {
        return call.start(&call.program, Kind::Test, language, &Arguments::default()).into();
    }
    let packed = text.replace(' ', "");
    if text.is_empty() || call.folder.is_none() || WRITE_CALLS.iter().any(|write| packed.contains(write)) {
        return Recognition::Stranger;
    }
    let kind = if only_loads(text, language) { Kind::Build } else { Kind::Smoke };
    let mut run = call.start(SCRIPT, kind, language, &Arguments::default());
    let as_file = tree::join(call.folder.as_deref().unwrap_or_default(), &format!("-.{}", language.extension()));
    run.targets = links::used_by(call.tree, &as_file, text);
    run.targets.truncate(MAX_IMPORTED);
    if run.targets.is_empty() { Recognition::Stranger } else { run.into() }
}

/// Whether a program calls nothing outside its own functions. Running it then shows no more than that it loads.
fn only_loads(text: &str, language: Language) -> bool {
    const HARMLESS: &str = "print|log|require|import|then|catch|repr|str|dir|type|len|keys|def|class|if|in|getLogger";
    let tokens = Tokens::read(text, language);
    let mut is_inside = false;
    let acts = |token: Token| {
        if language == Python && token.opens_line() && token.is_outermost() && token.indent == 0 {
            is_inside = token.is("def|class|async|@");
        }
        !is_inside && token.is_word() && !token.is(HARMLESS) && token.is_before("(")
    };
    matches!(language, Python | JavaScript) && !tokens.all().iter().any(acts)
}

/// `cargo run` and its like.
pub fn started(call: &ProgramCall, tool: &Tool, arguments: &Arguments) -> Recognition {
    let first = arguments.operands.first().filter(|first| !first.text.starts_with('.'));
    // `go run example.com/cmd/staticcheck@latest` runs a tool, and none of the project.
    if let Some(inner) = first.filter(|_| tool.language == Go).and_then(|first| call.inner(first.place)) {
        let program = file_name(&inner.path).split('@').next().unwrap_or_default();
        if program != "go" && tool::records(program).any(|tool| tool.language == Go) {
            return inner.recognise_as(program);
        } else if inner.path.contains('@') {
            return Recognition::Stranger;
        }
    }
    let own = Arguments::parse(call.args.split(|arg| arg == "--").next().unwrap_or_default(), tool.flags);
    let name = format!("{} run", call.program);
    let start = |call: &ProgramCall| call.start(&name, Kind::Smoke, tool.language, &Arguments::default()).into();
    call.placed(&own).iter().take(1).map(start).collect()
}

pub fn probe(call: &ProgramCall, arguments: &Arguments) -> Recognition {
    let is_local = |url: &str| {
        let address = url.split_once("://").map_or(url, |(_, rest)| rest);
        let is_whole = |rest: &str| rest.is_empty() || rest.starts_with([':', '/']);
        LOCAL_HOSTS.iter().filter_map(|host| address.strip_prefix(host)).any(is_whole)
    };
    if !arguments.texts().any(is_local) {
        return Recognition::Stranger;
    }
    // Which package listens on the port cannot be known, so the probe speaks for everything below its folder.
    ToolRun { members: true, ..ToolRun::new(PROBE, Kind::Smoke, Any, call.folder.as_deref()) }.into()
}
