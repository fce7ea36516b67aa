//! Programs that print what they read, and the ways of calling them that leave the values out.

use crate::guard::call::Call;
use crate::shell::options::Options;
use crate::words::Words;

const PLAIN: &str = "cat tac nl bat batcat less more most view head tail sort uniq rev paste column fold fmt pr expand \
    strings xxd od hexdump hd base64 base32 sdiff colordiff comm join zcat iconv envsubst pv shuf";
const SED_SCRIPT: &str = "-e -f --expression --file";
const SEARCHERS: &str = "grep egrep fgrep zgrep rg ag ack findstr";
const SEARCH_VALUED: &str = "-e -f -m -A -B -C -g -t --regexp --file --max-count --include --exclude --exclude-dir \
    --glob --iglob --type --context --after-context --before-context --max-depth --type-not -T";

/// What a call shows of its input.
#[derive(Default)]
pub struct ShownInput<'a> {
    /// The arguments that it reads as files, by their place.
    pub files: Vec<usize>,
    /// Files that it reads, or filters for them, that are only a piece of an argument.
    pub named: Vec<&'a str>,
    /// It shows only the lines that match one of these.
    pub patterns: Option<Vec<&'a str>>,
}

/// `None` if the call consumes its input, or prints only names, counts or digests.
pub fn view<'a>(call: &'a Call) -> Option<ShownInput<'a>> {
    match call.program {
        "sed" | "gsed" => scripted(call.options(SED_SCRIPT), SED_SCRIPT, sed_shows),
        "awk" | "gawk" | "mawk" => scripted(call.options("-F -v -f"), "-f", awk_shows),
        "jq" | "yq" => query(call),
        "perl" | "ruby" => {
            let options = call.options("-e -E");
            (options.has("-p -n") && !options.has("-i")).then(|| files(&options, 0))
        }
        "cut" => {
            let options = call.options("-d -f -c -b --delimiter --fields");
            let is_names = options.value("-f --fields") == Some("1") && options.has("-d --delimiter");
            (!is_names).then(|| files(&options, 0))
        }
        "tee" | "tr" => Some(ShownInput::default()),
        "dd" => (!call.has_arg("of=*")).then(|| naming(call.args.iter().filter_map(|arg| arg.strip_prefix("if=")))),
        "python" | "python3" => call.has_arg("json.tool").then(|| files(&call.options("-m"), 0)),
        "openssl" => {
            let prints_key = call.args.first().is_some_and(|verb| Words("rsa ec pkey pkcs8 pkcs12 base64").has(verb))
                && !call.has_arg("-out -pubout -pubin -nokeys")
                && (call.has_arg("-text") || !call.has_arg("-noout"));
            prints_key.then(|| naming(call.args.iter().map(String::as_str)))
        }
        "git" => git(call),
        "cp" => call.args.last().filter(|last| is_terminal(last)).map(|_| files(&call.options(""), 0)),
        "diff" => {
            let options = call.options("-x -I --exclude");
            (!options.has("-q --brief")).then(|| files(&options, 0))
        }
        "sort" if call.options("-k -t").has("-o -c -C") => None,
        _ if call.is(SEARCHERS) => search(call),
        _ => call.is(PLAIN).then(|| files(&call.options(""), 0)),
    }
}

pub fn is_terminal(path: &str) -> bool {
    Words("/dev/stdout /dev/stderr /dev/tty /dev/fd/1 /dev/fd/2").has(path)
}

fn files<'a>(options: &Options, skipped: usize) -> ShownInput<'a> {
    let files = options.operands.iter().skip(skipped).map(|operand| operand.place).collect();
    ShownInput { files, ..ShownInput::default() }
}

fn naming<'a>(named: impl Iterator<Item = &'a str>) -> ShownInput<'a> {
    ShownInput { named: named.collect(), ..ShownInput::default() }
}

/// The script or pattern is the value of one of `flags`, or else the first operand.
fn scripts<'a>(options: &Options<'a>, flags: &str) -> (Vec<&'a str>, ShownInput<'a>) {
    match options.has(flags) {
        true => (options.values(flags).collect(), files(options, 0)),
        false => (Vec::from_iter(options.first()), files(options, 1)),
    }
}

fn scripted<'a>(options: Options<'a>, flags: &str, shows: fn(&Options, &str) -> bool) -> Option<ShownInput<'a>> {
    let (scripts, view) = scripts(&options, flags);
    shows(&options, &scripts.join(";")).then_some(view)
}

fn query<'a>(call: &'a Call) -> Option<ShownInput<'a>> {
    let mut options = call.options("-f -o -I --indent --arg --argjson");
    // `--arg` takes two words, and yq's filter may follow a verb.
    let is_binding = |place: usize| place >= 2 && Words("--arg --argjson").has(&call.args[place - 2]);
    options.operands.retain(|operand| !is_binding(operand.place) && !Words("e ea eval eval-all").has(operand.text));
    scripted(options, "-f", |options, filter| {
        !options.has("-i") && !Words("*keys *keys[] *keys_unsorted *length has(* *|*has(* empty").has(filter.trim())
    })
}

fn sed_shows(options: &Options, script: &str) -> bool {
    let masks_values = |command: &str| {
        let mut chars = command.trim_start().strip_prefix('s')?.chars();
        let delimiter = chars.next()?;
        let mut fields = chars.as_str().split(delimiter);
        let (pattern, replacement) = (fields.next()?.replace('\\', ""), fields.next()?);
        let (name, value) = pattern.rsplit_once(['=', ':'])?;
        let is_any_name = !name.split('[').next()?.contains(char::is_alphabetic);
        let groups = name.matches('(').count();
        let kept = format!("\\{}", groups + 1);
        let takes_value = value.contains(".*") || value.contains(".+");
        Some(is_any_name && takes_value && !replacement.contains('&') && !replacement.contains(&kept))
    };
    !options.has("-i --in-place") && !script.split(';').any(|command| masks_values(command) == Some(true))
}

fn awk_shows(options: &Options, script: &str) -> bool {
    let Some((_, action)) = script.split_once('{') else { return true };
    let printed: Vec<_> = action.split("print").skip(1).filter_map(|rest| rest.split([';', '}']).next()).collect();
    let splits_names =
        options.value("-F").is_some_and(|separator| separator.contains(['=', ':'])) || script.contains("FS");
    let shows_value = |what: &&str| {
        let what = what.replace("length($2)", "").replace("$2 ?", "").replace("$2==", "").replace("$2 ==", "");
        what.trim().is_empty() || what.split('$').skip(1).any(|field| !(splits_names && field.starts_with('1')))
    };
    printed.iter().any(shows_value) || script.trim_end().ends_with('1')
}

fn search<'a>(call: &'a Call) -> Option<ShownInput<'a>> {
    let options = call.options(SEARCH_VALUED);
    let is_quiet = options.has("-q -c -l --quiet --silent --count --files-with-matches --files-without-match")
        || (options.has("-L") && !call.is("rg"));
    let (patterns, view) = scripts(&options, "-e -f --regexp --file");
    if is_quiet || (options.has("-o --only-matching") && patterns.iter().all(|pattern| stops_at_name(pattern))) {
        return None;
    }
    let shows_others = options.has("-v -A -B -C -f --invert-match --after-context --before-context --context --file");
    let patterns = (!shows_others).then_some(patterns);
    Some(ShownInput { named: options.values("--include -g --glob --iglob").collect(), patterns, ..view })
}

/// Whether `pattern` can match no further than the `=` of `NAME=value`.
fn stops_at_name(pattern: &str) -> bool {
    let pattern = pattern.replace("[^=]", "N").replace("[^#=]", "N").replace("[^=#]", "N").replace("(?==)", "");
    let is_anchored = pattern.starts_with('^') || pattern.ends_with('=') || !pattern.contains(['[', '\\']);
    let pattern = pattern.trim_end_matches('=');
    is_anchored && !pattern.contains(['=', '.']) && !pattern.contains("[^") && !pattern.contains("\\S")
}

fn git<'a>(call: &'a Call) -> Option<ShownInput<'a>> {
    let options = call.options("-C -c -S -G -e --grep");
    let shows_content = match options.first()? {
        "show" | "diff" | "cat-file" | "blame" => !call.has_arg("--stat --name-* --numstat --quiet -e -s -t"),
        "log" => call.has_arg("-p --patch"),
        "grep" => options.separator.is_some() && !options.has("-l -c -q --name-only"),
        _ => false,
    };
    let skipped = if options.first() == Some("grep") { options.separator? } else { 1 };
    let paths = options.texts().skip(skipped).filter(|path| !Words(":!* :^* :(*").has(path));
    shows_content.then(|| naming(paths.map(|path| path.rsplit(':').next().unwrap_or(path))))
}
