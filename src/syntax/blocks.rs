//! Source as blocks that indentation marks off, so that one test or fixture can be taken out of its file.

use std::ops::Range;

pub struct Block<'a> {
    /// Its first line, with the decorators or attributes above it.
    pub head: &'a str,
    pub span: Range<usize>,
}

/// The blocks whose first line `opens` one. A block holds the lines that are indented further, and closing brackets.
pub fn find(text: &str, opens: impl Fn(&str) -> bool) -> Vec<Block<'_>> {
    let (mut blocks, mut at) = (Vec::<Block>::new(), 0);
    // The indent of the block that is open, and the start and indent of the decorators that wait for one.
    let (mut open, mut marks) = (None, None);
    for line in text.split_inclusive('\n') {
        let (start, bare) = (at, line.trim());
        at += line.len();
        let indent = line.len() - line.trim_start().len();
        let continues =
            |outer: usize| bare.is_empty() || indent > outer || bare.starts_with([')', ']', '}']) && indent == outer;
        if let Some(block) = blocks.last_mut().filter(|_| open.is_some_and(continues)) {
            block.span.end = at;
            continue;
        }
        open = None;
        if bare.starts_with('@') || bare.starts_with("#[") {
            marks = marks.or(Some((start, indent)));
        } else if opens(bare) {
            let start = marks.take().map_or(start, |(first, _)| first);
            blocks.push(Block { head: &text[start..at], span: start..at });
            open = Some(indent);
        } else {
            marks = marks.filter(|&(_, outer)| continues(outer));
        }
    }
    blocks
}

/// `text` less `blocks`, which are in order.
pub fn without<'a>(text: &str, blocks: impl IntoIterator<Item = &'a Block<'a>>) -> String {
    let (mut kept, mut at) = (String::new(), 0);
    for Block { span, .. } in blocks {
        kept.push_str(&text[at..span.start]);
        at = span.end;
    }
    kept + &text[at..]
}

#[test]
fn a_block_runs_from_its_decorators_to_its_last_indented_line() {
    let text = "import a\n\n@mark(\n  1,\n)\ndef one(\n  b,\n):\n  a.go()\n\ndef two():\n  pass\nX = 1\n";
    let blocks = find(text, |line| line.starts_with("def "));
    assert_eq!(
        blocks.iter().map(|block| block.head).collect::<Vec<_>>(),
        ["@mark(\n  1,\n)\ndef one(\n", "def two():\n"]
    );
    assert_eq!(without(text, &blocks), "import a\n\nX = 1\n");
}
