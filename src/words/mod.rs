//! Word lists, wildcards and the parts of a path: matching that needs nothing compiled.

mod filter;

use std::path::{Component, Path, PathBuf};

use memchr::memmem;

pub use self::filter::{Filter, WordSet};

/// A list such as `Words("pytest py.test *.spec")`. White space parts its entries, and each is a pattern for [`fits`].
#[derive(Clone, Copy, Debug)]
pub struct Words<'a>(pub &'a str);

impl<'a> Words<'a> {
    pub fn iter(self) -> impl Iterator<Item = &'a str> {
        self.0.split_ascii_whitespace()
    }

    pub fn has(self, word: &str) -> bool {
        let mut entries = self.0.as_bytes().split(|&byte| byte <= b' ');
        entries.any(|entry| !entry.is_empty() && fits_bytes(entry, word.as_bytes()))
    }

    /// [`Self::has`], for a list in lower case and a word in any.
    pub fn has_any_case(self, word: &str) -> bool {
        self.has(&word.to_ascii_lowercase())
    }
}

/// The rows of a table, with their names split once: a long line asks for a program's rows many thousand times.
/// It is a list and no map, since most lines ask for a handful and then it is the building that counts.
pub struct Index<Row>(Vec<(&'static str, Row)>);

impl<Row: Copy> Index<Row> {
    /// In the table's order.
    pub fn get(&self, name: &str) -> impl Iterator<Item = Row> {
        self.0.iter().filter(move |(own, _)| *own == name).map(|&(_, row)| row)
    }
}

/// From each row with its names, which are plain words and no patterns.
impl<Row: Copy, Names: IntoIterator<Item = &'static str>> FromIterator<(Names, Row)> for Index<Row> {
    fn from_iter<Rows: IntoIterator<Item = (Names, Row)>>(rows: Rows) -> Self {
        let mut index = Vec::new();
        for (names, row) in rows {
            index.extend(names.into_iter().map(|name| (name, row)));
        }
        debug_assert!(!index.iter().any(|(name, _)| name.contains('*')), "a pattern would never be found");
        Self(index)
    }
}

/// Whether `text` fits `pattern`, in which `*` stands for any run of characters.
pub fn fits(pattern: &str, text: &str) -> bool {
    fits_bytes(pattern.as_bytes(), text.as_bytes())
}

/// Nearly every comparison ends at the first or the last byte, so the ends are worn down before anything is searched.
#[inline]
pub fn fits_bytes(mut pattern: &[u8], mut text: &[u8]) -> bool {
    while let ([wanted, later @ ..], [found, rest @ ..]) = (pattern, text)
        && *wanted != b'*'
    {
        if wanted != found {
            return false;
        }
        (pattern, text) = (later, rest);
    }
    while let ([earlier @ .., wanted], [rest @ .., found]) = (pattern, text)
        && *wanted != b'*'
    {
        if wanted != found {
            return false;
        }
        (pattern, text) = (earlier, rest);
    }
    if pattern.is_empty() { text.is_empty() } else { has_in_order(text, pattern) }
}

fn has_in_order(text: &[u8], pattern: &[u8]) -> bool {
    let mut pieces = pattern.split(|&byte| byte == b'*').filter(|piece| !piece.is_empty());
    pieces.try_fold(text, |rest, piece| Some(&rest[memmem::find(rest, piece)? + piece.len()..])).is_some()
}

/// Whether `word` fits one of `choices`, such as `ns|namespace*`. This is for one place in a sequence of words.
pub fn is_choice(choices: &str, word: &str) -> bool {
    each_choice(choices).any(|choice| !choice.is_empty() && fits_bytes(choice, word.as_bytes()))
}

/// A lone `|` stands for itself.
fn each_choice(choices: &str) -> impl Iterator<Item = &[u8]> {
    choices.as_bytes().split(move |&byte| byte == b'|' && choices.len() > 1)
}

/// Whether `name` is in `text`, and not as a part of a longer name.
pub fn has_name(text: &str, name: &str) -> bool {
    let in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(in_name) && !text[at + name.len()..].starts_with(in_name))
}

/// The last component of a path in either platform's spelling.
pub fn file_name(path: &str) -> &str {
    let path = path.trim_end_matches(['/', '\\']);
    &path[memchr::memrchr2(b'/', b'\\', path.as_bytes()).map_or(0, |at| at + 1)..]
}

/// The file name up to its last dot.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// What follows the file name's last dot, or nothing.
pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// The names of the folders in a path written with `/`, innermost first.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit('/').skip(1)
}

/// Whether any folder of `path` has one of `names`.
pub fn is_in_folder(path: &str, names: Words) -> bool {
    folders(path).any(|folder| names.has(folder))
}

/// `path` with `.` and `..` removed by spelling alone.
pub fn tidy(path: &Path) -> PathBuf {
    retrace(path, |_| None)
}

/// Goes along `path`. After each name, `detour` may say where that really leads.
pub fn retrace(path: &Path, detour: impl Fn(&Path) -> Option<PathBuf>) -> PathBuf {
    let mut walked = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = walked.pop(),
            step => {
                walked.push(step);
                walked = detour(&walked).unwrap_or(walked);
            }
        }
    }
    walked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_run() {
        assert!(fits("*.egg-info", "한글.egg-info") && fits("a*b*c", "abc") && fits("*", ""));
        assert!(!fits("ab*ba", "aba") && !fits("a*b*c", "acb") && !fits("dist", "distro"));
    }

    #[test]
    fn a_list_has_whole_words() {
        let list = Words("go  cargo\n*.spec");
        assert!(list.has("cargo") && list.has("a.spec") && list.has_any_case("Go"));
        assert!(!list.has("car") && !list.has("Go") && !list.has("") && !list.has("go cargo"));
        assert!(is_choice("ns|namespace*", "namespaces") && !is_choice("ns|namespace*", "n"));
    }

    #[test]
    fn an_index_keeps_the_order_of_its_rows() {
        let index: Index<u8> = [(["a", "b"], 1), (["c", "a"], 2)].into_iter().collect();
        assert_eq!(["a", "c", "d"].map(|name| Vec::from_iter(index.get(name))), [vec![1, 2], vec![2], vec![]]);
    }

    #[test]
    fn a_path_has_parts() {
        let path = "web.app/src/a.test.ts";
        assert_eq!((file_name(path), stem(path), extension(path)), ("a.test.ts", "a.test", "ts"));
        assert!(folders(path).eq(["src", "web.app"]));
        assert_eq!((file_name(r"C:\work\dist\"), extension("web.app/Makefile")), ("dist", ""));
    }
}
