//! Small things done to text that people and models wrote.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::error::{At, Error, Result};
use crate::redact::redact;

/// Reads a file that people edit, without its byte order mark and with `\n` line ends.
pub fn read(path: &Path) -> Result<String> {
    decode(&fs::read(path).at("read", path)?, path)
}

/// [`read`], for bytes that came from elsewhere. `path` names them in an error.
pub fn decode(bytes: &[u8], path: &Path) -> Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (.., true) => Err(Error::cannot(format!("{} is not UTF-8", path.display()), "Save it as UTF-8.")),
        _ => Ok(lossy(bytes)),
    }
}

/// [`decode`], where a stray byte becomes U+FFFD.
pub fn lossy(bytes: &[u8]) -> String {
    with_line_feeds(encoding_rs::UTF_8.decode(bytes).0.into_owned())
}

/// With `\n` for each line end.
pub fn with_line_feeds(text: String) -> String {
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").replace('\r', "\n"),
        None => text,
    }
}

/// The last few megabytes of a program's saved output, where its summary is.
pub fn end_of(path: &Path) -> Option<String> {
    const MOST: u64 = 2 << 20;
    let length = fs::metadata(path).ok().filter(|file| file.is_file())?.len();
    let (mut file, mut end) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(MOST))).ok()?;
    file.take(MOST).read_to_end(&mut end).ok()?;
    Some(String::from_utf8_lossy(&end).into_owned())
}

/// The pieces between line feeds. On long lines it is several times quicker than [`str::lines`].
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |start, end| text.get(std::mem::replace(start, end + 1)..end))
}

/// `text` without its middle, if it has more than `each` bytes at each end. What matters in a long text is there.
pub fn ends(text: &str, each: usize) -> Cow<'_, str> {
    if text.len() <= 2 * each {
        return text.into();
    }
    let (head, tail) = (text.floor_char_boundary(each), text.ceil_char_boundary(text.len() - each));
    // A word that is cut in two goes altogether, since it may be a secret.
    let in_word = |c: char| c.is_ascii_graphic();
    format!("{}…\n…{}", text[..head].trim_end_matches(in_word), text[tail..].trim_start_matches(in_word)).into()
}

/// At most `most` characters, with `…` where the rest was.
///
/// Text that is too long is redacted before the cut, since half of a secret would no longer be recognised.
pub fn clip(text: &str, most: usize) -> String {
    const LONGEST_SECRET: usize = 2000;
    if first(text, most) == text {
        return text.to_owned();
    }
    let window = first(text, most.saturating_add(LONGEST_SECRET));
    let redacted = redact(window);
    let was_cut = window != text;
    // Redacting shortens the text, which can bring the window's own cut into view.
    let is_ragged = was_cut && redacted.len() < window.len();
    let sound = if is_ragged { redacted.trim_end_matches(|c: char| c.is_ascii_graphic()) } else { &redacted };
    let kept = first(sound, most);
    if was_cut || kept != sound { format!("{}…", kept.trim_end()) } else { kept.to_owned() }
}

fn first(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

/// One line of at most `most` characters that cannot steer a terminal.
pub fn line(text: &str, most: usize) -> String {
    let text = in_order(&clip(text.trim(), most)).replace(char::is_control, " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// [`line`], redacted.
pub fn excerpt(text: &str, most: usize) -> String {
    line(&redact(text), most)
}

/// Whether `mark` makes the text after it show in another order than it is read in.
pub fn reorders(mark: char) -> bool {
    matches!(mark, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// `text` with a visible stand-in for each mark that [`reorders`].
pub fn in_order(text: &str) -> Cow<'_, str> {
    if text.contains(reorders) { text.replace(reorders, "\u{fffd}").into() } else { text.into() }
}

/// Text for a commit or a pull request: redacted, in order, and with no phrase that closes an issue on a merge.
///
/// A code span would not do, since a title and a commit's message are no Markdown.
pub fn publishable(text: &str) -> String {
    static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
        let verb = r"\b(?:clos|fix|resolv|implement)(?:e|s|es|ed|ing)?[*_]*:?[*_]*";
        let repository = r"(?:https?://[^/\s]+/)?([\w.-]+(?:/[\w.-]+)+?)?";
        let issue = r"(?:#|GH-|(?:/-)?/(?:issues|pull)/)(\d+)";
        Regex::new(&format!(r"(?i)({verb})\s*(?:issues?\s+)?{repository}{issue}")).expect("the pattern is sound")
    });
    let in_words = |found: &Captures| match found.get(2) {
        Some(repository) => format!("{} issue {} of {}", &found[1], &found[3], repository.as_str()),
        None => format!("{} issue {}", &found[1], &found[3]),
    };
    CLOSING.replace_all(&in_order(&redact(&text.replace('\0', ""))), in_words).into_owned()
}

/// A Markdown code span that `text` cannot break out of.
pub fn code(text: &str) -> String {
    let text = line(text, 200);
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a, b, c and 4 more`.
pub fn some(items: &[impl AsRef<str>], most: usize) -> String {
    let shown: Vec<String> = items.iter().take(most).map(|item| line(item.as_ref(), 200)).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// The candidate that `word` was most likely meant to be.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates.into_iter().min_by_key(|candidate| strsim::damerau_levenshtein(&word, &candidate.to_lowercase()))
}

/// Whether `word` is at most one slip away from `meant`, which is in lower case.
pub fn is_typo_of(word: &str, meant: &str) -> bool {
    strsim::damerau_levenshtein(&word.to_lowercase(), meant) <= 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let saved: [&[u8]; 4] = [b"a\nb", b"\xEF\xBB\xBFa\r\nb", b"\xFF\xFEa\0\r\0\n\0b\0", b"a\rb"];
        for bytes in saved {
            assert_eq!(decode(bytes, Path::new("f")).unwrap(), "a\nb");
        }
        assert_eq!(decode(b"caf\xE9", Path::new("f")).unwrap_err().to_string(), "f is not UTF-8");
    }

    #[test]
    fn no_cut_leaves_a_part_of_a_secret() {
        let text = format!("ghp_{} ", "Q7".repeat(100)).repeat(20);
        assert!((0..400).all(|most| !clip(&text, most).contains('Q')));
    }

    #[test]
    fn a_phrase_that_would_close_an_issue_is_put_in_words() {
        let cases = [
            ("Fixes #12", "Fixes issue 12"),
            ("Tidy, CLOSES: #1 and resolved\nGH-2", "Tidy, CLOSES: issue 1 and resolved issue 2"),
            ("`fix me/app#3`", "`fix issue 3 of me/app`"),
            ("**Fixed** https://example.com/me/app/issues/4.", "**Fixed** issue 4 of me/app."),
            ("Closing issue #5", "Closing issue 5"),
            ("See #6, prefix #7, and fix a/b.rs", "See #6, prefix #7, and fix a/b.rs"),
        ];
        cases.iter().for_each(|(text, wanted)| assert_eq!(publishable(text), *wanted));
    }

    #[test]
    fn text_shows_in_the_order_that_it_is_read_in() {
        assert_eq!(line("a\u{202E}b\u{2066}c שלום", 20), "a\u{fffd}b\u{fffd}c שלום");
        assert_eq!(publishable("a\n\u{202E}b"), "a\n\u{fffd}b");
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(line("a\n\x1b[31m  b", 20), "a [31m b");
        assert_eq!(clip("가나다라", 2), "가나…");
        assert_eq!(ends("a secret, a secret b", 5), "a …\n… b");
        assert_eq!(ends("가나다라", 4), "가…\n…라");
        assert_eq!(code("a `b`"), "`` a `b` ``");
        assert_eq!(some(&["a", "b", "c"], 2), "a, b and 1 more");
    }
}
