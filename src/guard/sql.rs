//! Finds destructive statements in database scripts. Strings and comments are data.

use crate::words::Words;

pub fn destroys(script: &str) -> bool {
    let code = code(script, "--").to_lowercase();
    // A client's own commands, such as `\c shop` or `.mode csv`, end with their line.
    let lines: Vec<_> =
        code.lines().map(|line| if line.trim_start().starts_with(['\\', '.']) { ";" } else { line }).collect();
    lines.join("\n").split(';').any(|statement| is_destructive(&statement.split_whitespace().collect::<Vec<_>>()))
}

fn is_destructive(words: &[&str]) -> bool {
    const HARMLESS_TO_DROP: Words = Words("constraint default* not index key foreign primary check");
    let drops_data = |pair: &[&str]| matches!(pair, ["drop", what] if !HARMLESS_TO_DROP.has(what));
    let opens_block = |word: &&str| Words("begin then loop go").has(word);
    words.split(opens_block).any(|words| match words {
        ["drop", "temporary" | "temp", ..] => false,
        ["drop" | "truncate", object, ..] => !object.starts_with('('),
        ["delete", "from", rest @ ..] => !rest.iter().any(|word| Words("where* limit").has(word)),
        ["alter", "table", rest @ ..] => rest.windows(2).any(drops_data),
        _ => false,
    })
}

/// The same for the JavaScript of MongoDB's shells.
pub fn destroys_documents(script: &str) -> bool {
    const CALLS: [&str; 6] =
        [".dropDatabase(", ".drop(", ".deleteMany({})", ".deleteMany()", ".remove({})", "{dropDatabase:"];
    let code: String = code(script, "//").split_whitespace().collect();
    CALLS.iter().any(|call| code.contains(call))
}

/// `script` without its comments, and with `?` for each quoted string or name.
fn code(script: &str, line_comment: &str) -> String {
    let mut code = String::new();
    let mut chars = script.chars();
    loop {
        let rest = chars.as_str();
        let Some(char) = chars.next() else { return code };
        let (closer, stand_in) = match char {
            '\'' => ("'", " ? "),
            '"' => ("\"", " ? "),
            '`' => ("`", " ? "),
            '/' if rest.starts_with("/*") => ("*/", " "),
            _ if rest.starts_with(line_comment) || rest.starts_with("# ") => ("\n", "\n"),
            _ => {
                code.push(char);
                continue;
            }
        };
        let (inside, after) = split_at_closer(chars.as_str(), closer);
        // `EXECUTE 'DROP …'` runs its string.
        let is_executed = char == '\'' && ["EXECUTE ", "execute "].iter().any(|verb| code.ends_with(verb));
        code.extend(if is_executed { [";", inside, " ? "] } else { ["", stand_in, ""] });
        chars = after.chars();
    }
}

fn split_at_closer<'a>(text: &'a str, closer: &str) -> (&'a str, &'a str) {
    // Dialects differ on `\'`. It is taken for an escape only inside a word, as in `don\'t`.
    let is_escaped = |inside: &str, after: &str| inside.ends_with('\\') && after.starts_with(char::is_alphabetic);
    let mut splits =
        text.match_indices(closer).filter_map(|(at, _)| Some((text.get(..at)?, text.get(at + closer.len()..)?)));
    splits.find(|(inside, after)| closer != "'" || !is_escaped(inside, after)).unwrap_or((text, ""))
}
