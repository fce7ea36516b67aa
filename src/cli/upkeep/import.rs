//! `hookbin loop import`.

use std::fmt;

use crate::cli::output::Report;
use crate::cli::style;
use crate::error::Result;
use crate::text;
use crate::upkeep::import::{self, Import, Taken, Unread};
use crate::upkeep::log::Log;

pub fn run() -> Result<Import> {
    import::run(&Log::here()?)
}

impl Report for Import {}

impl fmt::Display for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.files.is_empty() {
            writeln!(f, "loop/memory holds no table to import.")?;
        }
        style::table(f, self.files.iter().map(row))?;
        if !self.notes.is_empty() {
            writeln!(f, "\n{}", self.notes.join("\n"))?;
        }
        if !self.unread.is_empty() {
            writeln!(f, "\n{}", style::caution(format!("Could not read {}:", text::count(self.unread.len(), "line"))))?;
            for Unread { file, line, text, problem } in &self.unread {
                writeln!(f, "{file}:{line}: {problem}\n    {}", style::dim(text))?;
            }
            writeln!(f, "{} Correct them and import again. Nothing is counted twice.", style::dim("hint:"))?;
        }
        Ok(())
    }
}

fn row(&Taken { file, imported, already }: &Taken) -> [String; 3] {
    let before = if already > 0 { style::dim(format!("{already} imported before")) } else { String::new() };
    [file.to_owned(), format!("{} imported", text::count(imported, "row")), before]
}
