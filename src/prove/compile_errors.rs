//! Where the compilers of Rust and Go say that source does not compile.

use super::copy::PrivateCopy;

#[derive(Debug, PartialEq, Eq)]
pub struct CompileError<'a> {
    /// From wherever the compiler ran.
    file: &'a str,
    line: usize,
    column: usize,
}

pub fn in_output(output: &str) -> Vec<CompileError<'_>> {
    let mut after_error = false;
    let mut errors = Vec::new();
    for line in output.lines() {
        // Of the places that rustc shows, only the first after the headline is the error's.
        let place = match line.trim_start().strip_prefix("--> ") {
            Some(place) => std::mem::take(&mut after_error).then_some(place),
            None => line.split_once(": ").map(|(place, _)| place).filter(|it| it.contains(".go:")),
        };
        after_error = line.starts_with("error") || after_error && line.starts_with(' ');
        errors.extend(place.and_then(CompileError::at));
    }
    errors
}

impl<'a> CompileError<'a> {
    fn at(place: &'a str) -> Option<Self> {
        let (rest, column) = place.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some(Self { file: file.trim_start_matches("./"), line: line.parse().ok()?, column: column.parse().ok()? })
    }

    /// Its offset in the copy's file at `path`, if that is the file that it names.
    pub fn offset_in(&self, path: &str, copy: &PrivateCopy) -> Option<usize> {
        let location = Some(copy.root.join(path)).filter(|location| location.ends_with(self.file))?;
        let text = std::fs::read_to_string(location).ok()?;
        let start: usize = text.split_inclusive('\n').take(self.line.checked_sub(1)?).map(str::len).sum();
        let before = self.column.saturating_sub(1);
        // Go counts bytes, and Rust characters.
        let within = if path.ends_with(".go") { before } else { text[start..].char_indices().nth(before)?.0 };
        Some(start + within)
    }
}

#[test]
fn a_warning_or_a_note_is_no_error() {
    let output = "warning: unused\n --> src/a.rs:1:1\nerror[E0277]: no\n  --> src/lib.rs:2:5\nnote: by\n --> src/lib.rs:90:1\n\
                  ./a.go:7:12: undefined: x\n    a_test.go:9: got 1\n";
    let error = |file, line, column| CompileError { file, line, column };
    assert_eq!(in_output(output), [error("src/lib.rs", 2, 5), error("a.go", 7, 12)]);
}
