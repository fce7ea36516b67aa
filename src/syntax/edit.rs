//! A file before and after, and where the two differ.

use std::iter::zip;

use memchr::{memchr, memchr_iter, memrchr, memrchr_iter};

/// One changed file. `None` is a file that does not exist.
#[derive(Clone, Debug)]
pub struct Edit {
    /// From the project's root, with `/`.
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Two versions of a text, less most of the lines that they share at each end. With it, a small edit to a large file is
/// quick to look at.
#[derive(Clone, Copy)]
pub struct Hunk<'a> {
    pub lost: &'a str,
    pub added: &'a str,
    /// The whole of the later version, and where `added` starts in it.
    after: &'a str,
    start: usize,
}

impl<'a> Hunk<'a> {
    pub fn between(before: &'a str, after: &'a str) -> Self {
        const STRIDE: usize = 64;
        let (old, new) = (before.as_bytes(), after.as_bytes());
        let leading = shared_length(old.chunks(STRIDE), new.chunks(STRIDE));
        let start = memrchr(b'\n', &new[..leading]).map_or(0, |end| end + 1);
        let trailing = shared_length(old[start..].rchunks(STRIDE), new[start..].rchunks(STRIDE));
        let below = memchr(b'\n', &new[new.len() - trailing..]).map_or(0, |end| trailing - end - 1);
        Self { lost: &before[start..old.len() - below], added: &after[start..new.len() - below], after, start }
    }

    /// `added`, with the rest of the top-level items that it is in. One starts at the margin, below an empty line.
    pub fn with_its_items(self) -> &'a str {
        let (text, end) = (self.after, self.start + self.added.len());
        let starts_item = |&at: &usize| {
            text[..at].ends_with("\n\n") && text[at..].starts_with(|it: char| !it.is_whitespace() && !")}".contains(it))
        };
        let above = memrchr_iter(b'\n', text[..self.start].trim_end().as_bytes()).map(|at| at + 1).find(starts_item);
        let below = memchr_iter(b'\n', &text.as_bytes()[end..]).map(|at| end + at + 1).find(starts_item);
        &text[above.unwrap_or(0)..below.unwrap_or(text.len())]
    }
}

fn shared_length<'a>(old: impl Iterator<Item = &'a [u8]>, new: impl Iterator<Item = &'a [u8]>) -> usize {
    zip(old, new).take_while(|(old, new)| old == new).map(|(chunk, _)| chunk.len()).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_edit_comes_with_the_item_that_it_is_in() {
        let item = |name: &str| format!("/// Adds.\nfn {name}() {{\n{}\n}}\n\n", "    add(1, 2);\n\n".repeat(20));
        let before = ["one", "two", "three"].map(item).concat();
        let edited = item("two").replacen("add(1, 2);", "a(1, 2);", 9).replacen("a(1, 2);", "add(1, 2);", 8);
        let after = [item("one"), edited.clone(), item("three")].concat();
        let hunk = Hunk::between(&before, &after);
        assert!(hunk.added.contains("a(1, 2)") && hunk.added.len() < 200);
        assert_eq!(hunk.with_its_items(), edited);
    }

    proptest! {
        #[test]
        fn a_hunk_holds_all_that_differs([head, old, new, tail] in prop::array::uniform4("[a가\n]{0,150}")) {
            let (before, after) = (format!("{head}{old}{tail}"), format!("{head}{new}{tail}"));
            let hunk = Hunk::between(&before, &after);
            let below = &after[hunk.start + hunk.added.len()..];
            prop_assert_eq!([&after[..hunk.start], hunk.lost, below].concat(), &*before);
            prop_assert!(hunk.with_its_items().contains(hunk.added));
        }
    }
}
