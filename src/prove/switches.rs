//! Writes every breakage into the source at once, each behind a switch, so that one build serves them all.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::Path;

use super::compile_errors::{self, CompileError};
use super::copy::PrivateCopy;
use super::source::{self, Breakage, Piece, Syntax, Way};
use crate::error::Result;

/// Python has it from its start, unless that was told to pass over our path. A test may watch what is imported later.
const PYTHON: &str =
    "try: _hookbin\nexcept NameError: __import__('sys').path.append(\"@FOLDER@\"); import hookbin_prove as _hookbin\n";
const SCRIPT: &str = include_str!("runtime/switches.js");
const RUST: &str = include_str!("runtime/switches.rs");
const GO: &str = include_str!("runtime/switches.go");
/// The switches would fail a type check, but other files must still see the real types.
const UNCHECKED: &str = "// @ts-nocheck\n";
const TYPED_WRONG: &str = "function hookbinWrong<T>(id: number, value: T, isResult?: true): T;\nfunction hookbinWrong(";

/// A changed file.
#[derive(Debug)]
pub struct SourceFile {
    pub path: String,
    pub syntax: Syntax,
    pub text: String,
    pub pieces: Vec<Piece>,
}

#[derive(Debug)]
pub struct Switch<'a> {
    pub id: usize,
    pub file: &'a SourceFile,
    pub piece: &'a Piece,
    pub breakage: &'a Breakage,
    /// Where it was last written in its file.
    written: Range<usize>,
}

/// The switches that are not known to stop the build.
#[derive(Debug)]
pub struct Switches<'a> {
    files: &'a [SourceFile],
    all: Vec<Switch<'a>>,
}

impl<'a> Switches<'a> {
    pub fn of(files: &'a [SourceFile]) -> Self {
        let mut all = Vec::new();
        for (file, piece) in files.iter().flat_map(|file| file.pieces.iter().map(move |piece| (file, piece))) {
            for breakage in piece.mark.iter().chain(&piece.breakages).chain(&piece.undo) {
                all.push(Switch { id: all.len(), file, piece, breakage, written: 0..0 });
            }
        }
        Self { files, all }
    }

    pub fn of_piece(&self, piece: &'a Piece) -> impl Iterator<Item = &Switch<'a>> {
        self.all.iter().filter(move |switch| std::ptr::eq(switch.piece, piece))
    }

    pub fn install(&mut self, copy: &PrivateCopy) -> Result<()> {
        for file in self.files {
            let mut own: Vec<_> =
                self.all.iter_mut().filter(|it| it.file.path == file.path && !it.is_rewrite()).collect();
            let text = with_switches(file, &mut own);
            let text = with_runtime(file, text, copy)?;
            copy.write(&file.path, Some(&text))?;
        }
        Ok(())
    }

    /// Puts the files back as the user has them.
    pub fn remove(&self, copy: &PrivateCopy) -> Result<()> {
        for file in self.files {
            copy.write(&file.path, Some(&file.text))?;
            copy.write(&go_runtime_beside(&file.path), None)?;
        }
        Ok(())
    }

    /// Drops the switches that the compiler's `output` points into, and says whether there were any.
    pub fn drop_faulty(&mut self, output: &str, copy: &PrivateCopy) -> bool {
        let innermost =
            |error: &CompileError| self.around(error, copy).filter(|it| it.0 == 0).min_by_key(|it| it.1.written.len());
        let faulty: Vec<usize> =
            compile_errors::in_output(output).iter().filter_map(innermost).map(|it| it.1.id).collect();
        self.all.retain(|switch| !faulty.contains(&switch.id));
        !faulty.is_empty()
    }

    /// The same, for faults that a switch causes further on. Marks are the last to go.
    pub fn drop_nearest(&mut self, output: &str, copy: &PrivateCopy) -> bool {
        let nearest =
            |error: &CompileError| self.around(error, copy).min_by_key(|it| (it.1.breakage.way.is_mark(), it.0));
        let faulty: Vec<usize> =
            compile_errors::in_output(output).iter().filter_map(nearest).map(|it| it.1.id).collect();
        self.all.retain(|switch| !faulty.contains(&switch.id));
        !faulty.is_empty()
    }

    /// The switches in the file of `error`, each with its distance from it.
    fn around(&self, error: &CompileError, copy: &PrivateCopy) -> impl Iterator<Item = (usize, &Switch<'a>)> {
        let place = self.files.iter().find_map(|file| Some((&file.path, error.offset_in(&file.path, copy)?)));
        self.all.iter().filter(|it| !it.is_rewrite()).filter_map(move |switch| {
            let (_, at) = place.filter(|(path, _)| **path == switch.file.path)?;
            Some((switch.written.start.saturating_sub(at).max((at + 1).saturating_sub(switch.written.end)), switch))
        })
    }
}

impl Switch<'_> {
    pub fn is_rewrite(&self) -> bool {
        matches!(self.breakage.way, Way::Rewrite(_))
    }

    pub fn is_undo(&self) -> bool {
        self.piece.undo.as_ref().is_some_and(|undo| std::ptr::eq(undo, self.breakage))
    }

    /// Whether it is in the trace whenever its piece has run.
    pub fn always_traces(&self) -> bool {
        let needs_another_value = matches!(self.file.syntax, Syntax::Rust | Syntax::Go)
            && matches!(self.breakage.way, Way::WrongValue { .. } | Way::WrongField);
        !needs_another_value && !self.is_rewrite() && self.breakage.way != Way::WrongResult
    }

    /// Its file, broken for good.
    pub fn rewritten(&self) -> String {
        let mut text = self.file.text.clone();
        if let Way::Rewrite(other) = &self.breakage.way {
            text.replace_range(self.breakage.range.clone(), other);
        }
        text
    }

    /// What goes before and after the source that it breaks.
    fn brackets(&self) -> [String; 2] {
        use Syntax::{Go, Python, Rust};
        let (id, syntax) = (self.id, self.file.syntax);
        let module = format!("{}hookbin_prove::", "super::".repeat(self.piece.modules));
        let [on, wrong] = match syntax {
            Python => ["_hookbin.on", "_hookbin.wrong"].map(String::from),
            Rust => ["on", "wrong"].map(|name| format!("{module}{name}")),
            _ => ["hookbinOn", "hookbinWrong"].map(String::from),
        };
        let on = format!("{on}({id})");
        let instead = |other: &str| match syntax {
            Python => (format!("(({other}) if {on} else ("), "))"),
            Rust => (format!("(if {on} {{ {other} }} else {{ "), " })"),
            _ => (format!("({on} ? ({other}) : ("), "))"),
        };
        let (before, after) = match (&self.breakage.way, syntax) {
            (Way::Mark, _) => (format!("{on}; "), ""),
            (Way::MarkValue, _) => (format!("({{ {on}; "), " })"),
            (Way::Reverse, Python) => (format!(" ({on} == (not ("), ")))"),
            (Way::Reverse, Rust | Go) => (format!("({on} != ("), "))"),
            (Way::Reverse, _) => (format!("{on} === !("), ")"),
            (Way::WrongValue { of_type: Some(name) }, _) => (format!(" {wrong}[{name}]({id}, ("), "))"),
            (Way::WrongValue { of_type: None }, _) => (format!(" {wrong}({id}, ("), "))"),
            (Way::WrongField, _) => {
                (format!("{}: {wrong}({id}, (", &self.file.text[self.breakage.range.clone()]), "))")
            }
            (Way::WrongResult, Rust) => (format!(" {wrong}_inside({id}, ("), "))"),
            (Way::WrongResult, _) => (format!(" {wrong}({id}, ("), "), true)"),
            (Way::Omit, Python) => (format!("if not {on}: "), ""),
            (Way::Omit, Rust | Go) => (format!("if !{on} {{ "), "; }"),
            (Way::Omit, _) => (format!("{{ if (!{on}) {{ "), " } }"),
            (Way::EmptyLoop, Rust) => {
                ("IntoIterator::into_iter(".into(), &*format!(").take(if {on} {{ 0 }} else {{ !0 }})"))
            }
            (Way::EmptyLoop, _) => instead("[]"),
            (Way::Replace(other) | Way::Rewrite(other), _) => instead(other),
        };
        [before, after.to_owned()]
    }
}

/// The text of `file` with `switches` in it. Each learns where it was written.
fn with_switches(file: &SourceFile, switches: &mut [&mut Switch]) -> String {
    switches.sort_by_key(|it| (it.breakage.range.start, Reverse(it.breakage.range.end), it.id));
    let (mut text, mut at) = (String::new(), 0);
    let mut open: Vec<(usize, String)> = Vec::new();
    for next in 0..=switches.len() {
        let start = switches.get(next).map_or(file.text.len(), |it| it.breakage.range.start);
        while let Some((inner, after)) = open.pop_if(|(inner, _)| switches[*inner].breakage.range.end <= start) {
            let end = switches[inner].breakage.range.end;
            text.extend([&file.text[at..end], &after]);
            (at, switches[inner].written.end) = (end, text.len());
        }
        text.push_str(&file.text[at..start]);
        at = start;
        if let Some(switch) = switches.get_mut(next) {
            let [before, after] = switch.brackets();
            switch.written.start = text.len();
            text.push_str(&before);
            open.push((next, after));
        }
    }
    text
}

/// `text`, with what its switches call. Nothing moves in a language whose compiler may point into them.
fn with_runtime(file: &SourceFile, mut text: String, copy: &PrivateCopy) -> Result<String> {
    match file.syntax {
        Syntax::Python => {
            text.insert_str(source::python_preamble(&text), &copy.filled_in(PYTHON));
        }
        Syntax::Rust => text.push_str(&format!("\nmod hookbin_prove {{\n{}}}\n", copy.filled_in(RUST))),
        Syntax::Go => {
            let package = text.lines().find(|line| line.starts_with("package ")).unwrap_or_default();
            let runtime = copy.filled_in(GO).replace("package switches", package);
            copy.write(&go_runtime_beside(&file.path), Some(&runtime))?;
        }
        syntax => {
            let after_shebang = if text.starts_with("#!") { text.find('\n').map_or(0, |at| at + 1) } else { 0 };
            text.insert_str(after_shebang, UNCHECKED);
            let signature = if syntax == Syntax::JavaScript { "function hookbinWrong(" } else { TYPED_WRONG };
            text.extend(["\n;\n", &copy.filled_in(SCRIPT).replace("function hookbinWrong(", signature)]);
        }
    }
    Ok(text)
}

fn go_runtime_beside(path: &str) -> String {
    format!("{}hookbin_prove.go", path.trim_end_matches(|letter| letter != '/'))
}

/// The flags that let a module from before Go 1.18 compile the switches, which are generic.
pub fn go_flags(files: &[SourceFile], root: &Path) -> String {
    let of_file = |file: &SourceFile| {
        let mut folders = Path::new(&file.path).ancestors();
        let manifest = folders.find_map(|folder| fs::read_to_string(root.join(folder).join("go.mod")).ok())?;
        let value = |key: &str| manifest.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next());
        let minor = value("go ").and_then(|version| version.split('.').nth(1)?.parse::<u32>().ok());
        (minor < Some(18)).then_some(format!(" -gcflags={}/...=-lang=go1.18", value("module ")?.trim_matches('"')))
    };
    let flags: BTreeSet<String> = files.iter().filter(|file| file.syntax == Syntax::Go).filter_map(of_file).collect();
    String::from_iter(flags)
}
