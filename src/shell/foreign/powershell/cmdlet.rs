//! Cmdlets and their aliases, as the POSIX commands that do the same.

use crate::shell::Part;
use crate::shell::foreign::text::{Text, command, print, windows_variable};
use crate::words::Words;
use CmdletArgument::{Block, Flag, Values};

/// Parameters that take a value. They may be shortened, so the order settles what a prefix means.
const VALUED: &str = "path literalpath lp pspath filepath pattern filter include exclude destination value name \
    itemtype type encoding erroraction ea errorvariable warningaction outfile uri method headers body first last tail \
    totalcount head skip depth foregroundcolor backgroundcolor context childpath argumentlist command \
    workingdirectory expandproperty property object inputobject";
const SWITCHES: &str = "recurse force whatif confirm file directory quiet raw list append verbose wait";
const PATH: &str = "path literalpath lp pspath filepath";

pub enum CmdletArgument {
    /// `-Name`, or `-Name:value`.
    Flag(String, Option<Vec<Text>>),
    Values(Vec<Text>),
    /// The bash for `{ … }`, and the first string in it.
    Block(String, Option<Text>),
}

pub struct CmdletCall<'a> {
    pub arguments: &'a [CmdletArgument],
    pub is_fed: bool,
    /// Its output may go to another command.
    pub is_piped: bool,
}

/// The arguments as a cmdlet takes them.
#[derive(Default)]
struct Bound<'a> {
    switches: Vec<String>,
    named: Vec<(&'static str, &'a [Text])>,
    positional: Vec<&'a [Text]>,
    blocks: Vec<(&'a str, Option<&'a Text>)>,
}

impl<'a> Bound<'a> {
    fn new(arguments: &'a [CmdletArgument]) -> Self {
        let mut bound = Self::default();
        let mut pending = None;
        for argument in arguments {
            match (argument, pending.take()) {
                (Flag(flag, value), _) => {
                    let written = flag.trim_start_matches('-').to_lowercase();
                    let complete =
                        |names: &'static str| names.split_whitespace().find(|name| name.starts_with(&written));
                    let is_off = value.iter().flatten().any(|value| value.head() == "false");
                    match (complete(SWITCHES), complete(VALUED), value) {
                        (None, Some(name), Some(value)) => bound.named.push((name, value)),
                        (None, Some(name), None) => pending = Some(name),
                        _ if is_off => {}
                        (switch, ..) => bound.switches.push(switch.map_or(written, str::to_owned)),
                    }
                }
                (Values(values), Some(name)) => bound.named.push((name, values)),
                (Values(values), None) => match values.first().map(|value| value.head().to_lowercase()) {
                    Some(switch) if Words("/s /q /f --recursive --force").has(&switch) => bound.switches.push(switch),
                    _ => bound.positional.push(values),
                },
                (Block(bash, first_string), _) => bound.blocks.push((bash, first_string.as_ref())),
            }
        }
        bound
    }

    fn has(&self, switches: &str) -> bool {
        self.switches.iter().any(|switch| Words(switches).has(switch))
    }

    fn named(&self, names: &str) -> Option<&'a [Text]> {
        self.named.iter().find(|(name, _)| Words(names).has(name)).map(|(_, values)| *values)
    }

    /// The parameter by one of its names, or else the next positional argument.
    fn take(&mut self, names: &str) -> &'a [Text] {
        self.named(names)
            .or_else(|| (!self.positional.is_empty()).then(|| self.positional.remove(0)))
            .unwrap_or_default()
    }

    fn paths(&mut self, names: &str) -> Vec<Text> {
        self.take(names).iter().map(path).collect()
    }

    fn transfer(&mut self, program: &str) -> String {
        command(program, [self.paths(PATH), self.paths("destination")].concat())
    }

    fn all_paths(&self) -> Vec<Text> {
        self.named(PATH).iter().chain(&self.positional).copied().flatten().map(path).collect()
    }
}

pub fn path(text: &Text) -> Text {
    text.clone().with_slashes().with_home().with_wildcards()
}

impl CmdletCall<'_> {
    pub fn equivalent(&self, name: &Text) -> String {
        let mut bound = Bound::new(self.arguments);
        let written = name.literal().unwrap_or_default().to_lowercase();
        let qualified = written.split_once('\\').filter(|(module, _)| module.starts_with("microsoft.powershell."));
        let lowercase = qualified.map_or(written.as_str(), |(_, cmdlet)| cmdlet).to_owned();
        if bound.has("whatif") && (lowercase.contains('-') || Words("rm ri del erase rd rmdir").has(&lowercase)) {
            return ":".to_owned();
        }
        self.item_equivalent(&lowercase, &mut bound)
            .or_else(|| self.stream_equivalent(&lowercase, &mut bound))
            .unwrap_or_else(|| self.native(name, lowercase))
    }

    /// Cmdlets that work on files and folders.
    fn item_equivalent(&self, name: &str, bound: &mut Bound) -> Option<String> {
        Some(match name {
            "remove-item" | "ri" | "rm" | "del" | "erase" | "rd" | "rmdir" => self.remove(bound),
            "get-childitem" | "gci" | "ls" | "dir" => environment(bound).unwrap_or_else(|| self.list(bound)),
            "get-item" | "gi" | "resolve-path" => environment(bound).unwrap_or_else(|| print(&bound.all_paths())),
            "get-content" | "gc" | "cat" | "type" => {
                environment(bound).unwrap_or_else(|| self.on_paths("cat", &bound.all_paths()))
            }
            "set-location" | "cd" | "sl" | "chdir" => command("cd", bound.paths(PATH)),
            "push-location" | "pushd" => command("pushd", bound.paths(PATH)),
            "pop-location" | "popd" => "popd".to_owned(),
            "get-location" | "gl" | "pwd" => "pwd".to_owned(),
            "test-path" => command("test -e", bound.paths(PATH)),
            "new-temporaryfile" => "mktemp".to_owned(),
            "new-guid" | "get-random" => print(&[Text::variable("RANDOM")]),
            "join-path" => {
                let parts = [bound.paths(PATH), bound.paths("childpath"), bound.paths("")].concat();
                command("echo", parts.into_iter().reduce(Text::child))
            }
            "copy-item" | "copy" | "cp" | "cpi" => bound.transfer(if bound.has("recurse") { "cp -r" } else { "cp" }),
            "move-item" | "move" | "mv" | "mi" => bound.transfer("mv"),
            "new-item" | "ni" => {
                let kind = bound.named("itemtype type").and_then(<[Text]>::first);
                let is_folder = kind.is_some_and(|kind| kind.head().starts_with(['d', 'D']));
                command(if is_folder { "mkdir -p" } else { "touch" }, bound.paths(PATH))
            }
            "set-content" | "out-file" | "add-content" | "ac" | "clear-content" | "clc" => {
                let appends = name.starts_with('a') || bound.has("append");
                let files = bound.paths(PATH);
                let source = if self.is_fed { "cat".to_owned() } else { print(bound.take("value inputobject")) };
                files.iter().fold(source, |line, file| line + if appends { " >> " } else { " > " } + &file.bash())
            }
            _ => return None,
        })
    }

    /// Cmdlets that make, filter or run text.
    fn stream_equivalent(&self, name: &str, bound: &mut Bound) -> Option<String> {
        Some(match name {
            "write-output" | "write-host" | "write" | "echo" | "write-error" | "write-warning" => {
                let values = bound.named("object inputobject").into_iter().chain(bound.positional.iter().copied());
                let values: Vec<_> = values.flatten().cloned().collect();
                if values.is_empty() && self.is_fed { "cat".to_owned() } else { print(&values) }
            }
            "select-string" | "sls" => {
                let program = if bound.has("quiet") { "grep -q" } else { "grep" };
                let patterns = bound.take("pattern").iter();
                let program = patterns.fold(program.to_owned(), |line, pattern| line + " -e " + &pattern.bash());
                command(&program, bound.all_paths())
            }
            "select-object" | "select" => match (bound.named("first"), bound.named("last")) {
                (Some(count), _) => command("head -n", count),
                (_, Some(count)) => command("tail -n", count),
                _ => projection(bound.take("expandproperty property")),
            },
            "where-object" | "where" | "?" if self.is_fed => {
                let written = bound.blocks.first().and_then(|(_, string)| *string);
                let pattern = written.or_else(|| bound.positional.last()?.first());
                command("grep -e", [pattern.unwrap_or(&Text::unknown())])
            }
            "foreach-object" | "foreach" | "%" if bound.blocks.is_empty() => projection(bound.take("")),
            "foreach-object" | "foreach" | "%" => {
                let body: Vec<_> = bound.blocks.iter().map(|(bash, _)| *bash).collect();
                format!("while read _; do {}\ndone", body.join("\n"))
            }
            "out-null" => "cat >/dev/null".to_owned(),
            "out-string" | "out-host" | "format-table" | "ft" | "format-list" | "fl" | "convertto-json" => {
                "cat".to_owned()
            }
            "sort-object" | "sort" => "sort".to_owned(),
            "measure-object" | "measure" => "wc".to_owned(),
            "tee-object" | "tee" => command("tee", bound.paths(PATH)),
            "invoke-webrequest" | "iwr" | "invoke-restmethod" | "irm" => {
                let saved = bound.named("outfile").map_or_else(|| "curl".to_owned(), |file| command("curl -o", file));
                command(&saved, bound.take("uri"))
            }
            "invoke-expression" | "iex" => match bound.take("command").first() {
                None => "sh".to_owned(),
                Some(script) if script.head().is_empty() => command("sh -c", [script]),
                Some(script) => command("pwsh -Command", [script]),
            },
            "start-process" | "saps" | "start" => {
                let program = bound.paths(PATH);
                let words = bound.take("argumentlist").iter().flat_map(|list| match list.literal() {
                    Some(list) => list.split_whitespace().map(Text::from).collect(),
                    None => vec![list.clone()],
                });
                format!("{{ {} & }}", command(&command("", &program), words))
            }
            _ => return None,
        })
    }

    fn remove(&self, bound: &Bound) -> String {
        let paths = bound.all_paths();
        if paths.first().and_then(environment_name).is_some() {
            return ":".to_owned();
        }
        let recurses = bound.has("recurse rf fr /s --recursive");
        match bound.named("filter include") {
            Some(patterns) if !paths.is_empty() => find(&paths, recurses, Some(patterns)) + " -delete",
            _ => self.on_paths(if recurses { "rm -r" } else { "rm" }, &paths),
        }
    }

    fn list(&self, bound: &mut Bound) -> String {
        let mut paths = bound.paths(PATH);
        let patterns = Some(bound.take("filter include")).filter(|patterns| !patterns.is_empty());
        if !self.is_piped && !bound.has("recurse") {
            return command("ls", &paths);
        }
        if paths.is_empty() {
            paths.push(".".into());
        }
        let kind = [("file", " -type f"), ("directory", " -type d")].into_iter().find(|(switch, _)| bound.has(switch));
        find(&paths, bound.has("recurse"), patterns) + kind.map_or("", |(_, test)| test)
    }

    /// With no paths of its own, a cmdlet works on the items that it is fed.
    fn on_paths(&self, program: &str, paths: &[Text]) -> String {
        if paths.is_empty() && self.is_fed { format!("xargs {program}") } else { command(program, paths) }
    }

    fn native(&self, name: &Text, lowercase: String) -> String {
        let is_plain = !lowercase.is_empty() && !lowercase.contains(['/', '\\']);
        let mut line = if is_plain { Text::from(lowercase.as_str()) } else { name.clone().with_slashes() }.bash();
        let mut blocks = String::new();
        for argument in self.arguments {
            match argument {
                Flag(flag, None) => line.extend([" ", flag]),
                Flag(flag, Some(values)) => line.extend([" ", flag, ":", command("", values).trim_start()]),
                Values(values) => line += &command("", values.iter().map(native_argument)),
                Block(bash, _) => blocks.extend(["\n", bash]),
            }
        }
        if blocks.is_empty() { line } else { format!("{{ {line}{blocks}\n}}") }
    }
}

/// Only what is plainly a path loses its backslashes.
fn native_argument(value: &Text) -> Text {
    let is_path = [".\\", "..\\", "~\\"].iter().any(|start| value.head().starts_with(start))
        || matches!(value.parts.as_slice(), [Part::Variable(_), Part::Text(rest)] if rest.starts_with('\\'));
    if is_path { path(value) } else { value.clone() }
}

fn find(paths: &[Text], recurses: bool, patterns: Option<&[Text]>) -> String {
    let names: Vec<_> = patterns.into_iter().flatten().map(|pattern| command("-name", [pattern])).collect();
    let names = match names.as_slice() {
        [] | [_] => names.concat(),
        _ => format!("'(' {} ')'", names.join(" -o ")),
    };
    format!("{} -mindepth 1{} {names}", command("find", paths), if recurses { "" } else { " -maxdepth 1" })
}

/// Keeping only the names of items drops their values.
fn projection(properties: &[Text]) -> String {
    let is_name = matches!(properties, [only] if Words("name key").has(&only.head().to_lowercase()));
    if is_name { "cut -d= -f1" } else { "cat" }.to_owned()
}

fn environment_name(path: &Text) -> Option<&str> {
    let (Part::Text(text) | Part::Glob(text)) = path.parts.first()? else { return None };
    let (drive, name) = text.split_once(':')?;
    drive.eq_ignore_ascii_case("env").then(|| name.trim_start_matches('/'))
}

/// Reading the `Env:` drive.
fn environment(bound: &Bound) -> Option<String> {
    Some(match environment_name(bound.all_paths().first()?)? {
        "" | "*" => "env".to_owned(),
        pattern if pattern.contains('*') => command("env | grep -i", [Text::from(pattern.replace('*', ""))]),
        name => print(&[windows_variable(name)]),
    })
}
