//! Commands that run the project's own code: scripts, inline programs, `cargo run` and probes of a local service.

use super::arguments::{Arguments, Flags, Role};
use super::recognise::{self, Call, Recognition};
use super::run::Run;
use super::tree::{self, Tree};
use super::{flags, links, names, table};
use crate::syntax::role;
use crate::syntax::role::Language::{self, *};
use crate::syntax::token::{self, Class, Token};
use crate::tools::Kind;
use crate::words::{Words, file_name, stem};

/// Each interpreter with its language, the flags that take a program's text, and the others that take a value.
const INTERPRETERS: &[(&str, Language, &str, &str)] = &[
    ("python py pypy ipython", Python, "-c", "-W -X"),
    (
        "node nodejs tsx ts-node vite-node deno",
        JavaScript,
        "-e -p --eval --print eval",
        "-r --require --import --loader",
    ),
    ("ruby", Ruby, "-e", "-I -r"),
    ("php", Php, "-r", "-d -c"),
    ("perl", Perl, "-e -E", "-I"),
    ("lua luajit", Lua, "-e", "-l"),
    ("Rscript R", R, "-e", ""),
    ("julia", Julia, "-e", "-t"),
    ("elixir", Beam, "-e", "-r"),
    ("java kotlin scala", Jvm, "", "-cp -classpath"),
    ("bash sh zsh dash pwsh powershell", Other, "", "-o -ExecutionPolicy"),
];
/// Tools whose `run` builds the package and starts it.
const LAUNCHERS: &[(&str, Language)] = &[
    ("cargo", Rust),
    ("go", Go),
    ("dotnet", DotNet),
    ("swift", Swift),
    ("dart", Dart),
    ("mix gleam", Beam),
    ("cabal stack", Haskell),
];
/// Calls that run a package's tests, in languages that have no command for it.
const TEST_CALLS: &[&str] = &["Pkg.test(", "devtools::test(", "devtools::check(", "testthat::test_", "rcmdcheck("];
const WRITE_CALLS: &[&str] = &[
    "f.write(",
    "write_text(",
    "write_bytes(",
    "writeFile",
    "File.write",
    "file_put_contents",
    ", 'w')",
    ", \"w\")",
    ",'w')",
    ",\"w\")",
];
const MAX_IMPORTED: usize = 32;
const LOCAL_HOSTS: &str = "localhost 127.0.0.1 0.0.0.0 [::1]";
pub const SERVING: Words = Words("runserver serve server dev start watch --watch --reload");
const HOSTS: Flags = &[(Role::Plain, "-H= -d= -e= -x= --header= --data= --proxy=")];

pub fn recognise(tree: &Tree, call: &Call) -> Recognition {
    let family = call.program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let launcher = LAUNCHERS.iter().find(|(names, _)| Words(names).has(&call.program));
    if let Some((_, language, inline, valued)) = INTERPRETERS.iter().find(|(names, ..)| Words(names).has(family)) {
        interpreted(tree, call, *language, inline, valued)
    } else if let Some((_, language)) = launcher {
        launched(tree, call, *language)
    } else if Words("curl wget http https xh grpcurl").has(&call.program) {
        probe(call)
    } else if call.program == "coverage" && call.args.first().is_some_and(|first| first == "run") {
        interpreted(tree, call, Python, "", "--source --rcfile --omit --include")
    } else if Words("nyc c8 fvm sail ddev lando").has(&call.program) {
        let inner =
            call.args.iter().position(|arg| !arg.starts_with('-') && arg != "exec").and_then(|at| call.inner(at));
        inner
            .filter(|inner| inner.program != call.program)
            .map_or(Recognition::Chore, |inner| recognise::recognise(tree, &inner))
    } else if (call.path.contains(['/', '\\']) || Language::of(&call.path) != Other)
        && (table::rows(&call.program).next().is_none() || django_command(tree, call).is_some())
    {
        script(tree, call)
    } else {
        Recognition::Stranger
    }
}

fn interpreted(tree: &Tree, call: &Call, language: Language, inline: &str, valued: &str) -> Recognition {
    let mut args = call.args.iter().enumerate();
    while let Some((index, arg)) = args.next() {
        match arg.as_str() {
            "--version" | "-V" | "--help" | "-h" | "--watch" => return Recognition::Chore,
            "-m" if language == Python => {
                return call.inner(index + 1).map_or(Recognition::Chore, |inner| module(tree, &inner));
            }
            "-" => break,
            flag if Words(inline).has(flag) => {
                return inline_program(tree, call, language, args.next().map_or("", |(_, text)| text));
            }
            flag if Words(valued).has(flag) => _ = args.next(),
            // `perl -pi -e` and its like edit the files that follow.
            flag if matches!(language, Perl | Ruby)
                && ["-p", "-i", "-n", "-0"].iter().any(|start| flag.starts_with(start)) =>
            {
                break;
            }
            flag if flag.starts_with('-') || flag == "run" => {}
            _ => return call.inner(index).map_or(Recognition::Stranger, |inner| file(tree, &inner)),
        }
    }
    inline_program(tree, call, language, call.heredoc.as_deref().unwrap_or_default())
}

/// An interpreter's file may be a tool, as in `php artisan test` or `node node_modules/jest/bin/jest.js`.
fn file(tree: &Tree, call: &Call) -> Recognition {
    let program = if call.path.contains("node_modules") { stem(&call.path) } else { &call.program };
    match table::rows(program).next() {
        Some(_) => recognise::recognise(tree, &Call { program: program.to_owned(), ..call.clone() }),
        None => script(tree, call),
    }
}

pub fn module(tree: &Tree, call: &Call) -> Recognition {
    let program = if call.program == "build" { "pyproject-build" } else { &call.program };
    match recognise::recognise(tree, &Call { program: program.to_owned(), ..call.clone() }) {
        Recognition::Stranger => match python_module(tree, call, &call.path) {
            Some(path) if tree.is_folder(&path) => running(tree, call, tree::join(&path, "__main__.py")),
            Some(path) => running(tree, call, path),
            None => Recognition::Stranger,
        },
        known => known,
    }
}

/// The file or folder for the longest start of a dotted name that exists.
pub fn python_module(tree: &Tree, call: &Call, dotted: &str) -> Option<String> {
    let path = dotted.replace('.', "/");
    let is_plausible = |start: &&str| !start.is_empty() && !dotted.contains('/') && !dotted.ends_with(".py");
    let spellings =
        |start| [format!("{start}.py"), format!("src/{start}.py"), format!("{start}/"), format!("src/{start}/")];
    let candidates = tree::ancestors(&path).take(16).filter(is_plausible).flat_map(spellings);
    candidates.filter_map(|candidate| call.resolve(tree, &candidate)).find(|path| tree.exists(path))
}

/// A program that is named by its path.
pub fn script(tree: &Tree, call: &Call) -> Recognition {
    let path = call.path.rsplit_once(")/").map_or(call.path.trim_start_matches("$PWD/"), |(_, from_root)| from_root);
    let is_installed = |path: &String| path.split('/').any(role::is_dependency_folder);
    match call.resolve(tree, path) {
        Some(path) if is_installed(&path) => Recognition::Stranger,
        Some(path) => running(tree, call, path),
        // A scratch script elsewhere is an inline program that was saved first.
        None if Language::of(path) != Other => {
            inline_program(tree, call, Language::of(path), &tree.text(path).unwrap_or_default())
        }
        None => Recognition::Stranger,
    }
}

fn running(tree: &Tree, call: &Call, path: String) -> Recognition {
    let arguments = Arguments::parse(&call.args, &[]);
    let first = arguments.operands.first().map(|operand| operand.text);
    let language = Language::of(&path);
    let is_test_file = language != Other && role::is_test_file(&path) && !Words("test tests").has(stem(&path));
    let is_dispatcher = Words("run x do dev make tasks").has(stem(&path));
    let named = names::kind_of_script(&path).or_else(|| first.filter(|_| is_dispatcher).and_then(names::kind_of_task));
    let kind = named.or((is_test_file && role::is_in_test_folder(&path)).then_some(Kind::Test)).unwrap_or(Kind::Smoke);
    let serves = first.is_some_and(|first| SERVING.has(first)) && kind == Kind::Smoke;
    if serves || (kind != Kind::Smoke && arguments.has(Role::Idle)) || only_defines_tests(tree, &path) {
        return Recognition::Chore;
    }
    let is_library = || tree.text(&path).is_some_and(|text| text.contains("def ") && only_loads(&text, language));
    let only_shows_help = call.args.iter().any(|arg| Words("--help -h --version").has(arg));
    if kind == Kind::Smoke && (only_shows_help || language == Python && is_library()) {
        let mut run = Run { targets: vec![path.clone()], ..Run::new("script", Kind::Build, language, None) };
        recognise::settle(tree, &mut run, tree::parent(&path));
        return run.into();
    }
    let mut run = Run::new("script", kind, if language == Other { Any } else { language }, Some(""));
    if kind == Kind::Smoke || is_test_file {
        recognise::settle(tree, &mut run, tree::parent(&path));
        run.targets.extend(django_command(tree, call));
        run.targets.push(path);
    } else {
        (run.tool, run.language) = (path.clone(), Any);
        let paths =
            arguments.operands.iter().filter_map(|operand| call.resolve(tree, operand.text.split("::").next()?));
        run.targets = paths.filter(|it| kind == Kind::Test && role::is_test_file(it) && tree.exists(it)).collect();
        recognise::settle(tree, &mut run, tree::parent(&path));
    }
    if kind != Kind::Smoke {
        run.limits = call.args.iter().filter(|arg| !Words("-v -q --verbose --quiet").has(arg)).cloned().collect();
    }
    run.into()
}

/// The project's own file for `manage.py NAME`.
fn django_command(tree: &Tree, call: &Call) -> Option<String> {
    let name = call.args.first().filter(|_| call.program == "manage.py")?;
    let end = format!("/management/commands/{name}.py");
    tree.files().iter().find(|file| file.ends_with(&end)).cloned()
}

/// `python test_calc.py` exits 0 without running a single pytest function.
fn only_defines_tests(tree: &Tree, path: &str) -> bool {
    let starts_them = |line: &str| line.contains("__main__") || line.contains(".main(") || line.starts_with("test_");
    let is_python_test = path.ends_with(".py") && role::is_test_file(path);
    is_python_test && tree.text(path).is_some_and(|text| text.contains("def test") && !text.lines().any(starts_them))
}

fn inline_program(tree: &Tree, call: &Call, language: Language, text: &str) -> Recognition {
    if TEST_CALLS.iter().any(|test| text.contains(test)) {
        return recognise::start(tree, call, &call.program, Kind::Test, language, &Arguments::default()).into();
    }
    if text.is_empty() || call.folder.is_none() || WRITE_CALLS.iter().any(|write| text.contains(write)) {
        return Recognition::Stranger;
    }
    let kind = if only_loads(text, language) { Kind::Build } else { Kind::Smoke };
    let mut run = recognise::start(tree, call, "script", kind, language, &Arguments::default());
    let as_file = tree::join(call.folder.as_deref().unwrap_or_default(), &format!("-.{}", language.extension()));
    run.targets = links::used_by(tree, &as_file, text);
    run.targets.truncate(MAX_IMPORTED);
    if run.targets.is_empty() { Recognition::Stranger } else { run.into() }
}

/// Whether a program calls nothing outside its own functions. Running it then shows no more than that it loads.
fn only_loads(text: &str, language: Language) -> bool {
    const HARMLESS: &str = "print|log|require|import|then|catch|repr|str|dir|type|len|keys|def|class|if|in|getLogger";
    let tokens = token::read(text, language);
    let mut is_inside = false;
    let mut acts = |(at, token): (usize, &Token)| {
        if language == Python && token.line == at && token.within.is_none() && token.indent == 0 {
            is_inside = token.is("def|class|async|@");
        }
        !is_inside && token.class == Class::Word && !token.is(HARMLESS) && token::follows(&tokens, at + 1, "(")
    };
    matches!(language, Python | JavaScript) && !tokens.iter().enumerate().any(&mut acts)
}

fn launched(tree: &Tree, call: &Call, language: Language) -> Recognition {
    let own = call.args.split(|arg| arg == "--").next().unwrap_or_default();
    let arguments = Arguments::parse(own, flags::CARGO);
    if let Some(tool) = go_tool(call, &arguments) {
        return recognise::recognise(tree, &tool);
    }
    let mut operands = arguments.operands.iter().map(|operand| operand.text);
    let starts_it = operands.next().is_some_and(|first| Words("run r").has(first));
    let is_download = operands.next().is_some_and(|program| program.contains('@'));
    let Some(call) = call.placed(tree, &arguments).into_iter().next().filter(|_| starts_it && !is_download) else {
        return Recognition::Stranger;
    };
    recognise::start(tree, &call, &format!("{} run", call.program), Kind::Smoke, language, &Arguments::default()).into()
}

/// The known tool behind `go tool staticcheck` or `go run example.com/cmd/staticcheck@latest`.
fn go_tool(call: &Call, arguments: &Arguments) -> Option<Call> {
    let [verb, tool, ..] = arguments.operands.as_slice() else { return None };
    let program = file_name(tool.text).split('@').next()?;
    let is_tool = call.program == "go" && Words("tool run").has(verb.text) && !tool.text.starts_with('.');
    table::rows(program).find(|(language, _)| is_tool && *language == Go && program != "go")?;
    Some(Call { program: program.to_owned(), ..call.inner(tool.index)? })
}

fn probe(call: &Call) -> Recognition {
    let is_local = |url: &str| {
        let address = url.split_once("://").map_or(url, |(_, rest)| rest);
        LOCAL_HOSTS
            .split(' ')
            .filter_map(|host| address.strip_prefix(host))
            .any(|rest| rest.is_empty() || rest.starts_with([':', '/']))
    };
    if !Arguments::parse(&call.args, HOSTS).operands.iter().any(|operand| is_local(operand.text)) {
        return Recognition::Stranger;
    }
    // Which package listens on the port cannot be known, so the probe speaks for everything below its folder.
    Run { members: true, ..Run::new("probe", Kind::Smoke, Any, call.folder.as_deref()) }.into()
}
