//! What `hookbin loop init` and `import` print.

use std::fmt;

use crate::cli::style;
use crate::config::Billing;
use crate::text;
use crate::upkeep::{ImportReport, ImportedFile, Initialised, UnreadLine};

impl fmt::Display for Initialised {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = self.written.iter().map(|path| [style::good("wrote"), path.clone()]);
        style::table(f, written.chain(self.kept.iter().map(|path| [style::dim("kept"), path.clone()])))?;
        let payer = match self.billing {
            Billing::Subscription => "your Claude Code login",
            Billing::ApiKey => "your API key",
        };
        writeln!(f, "\nModel calls are billed to {payer}.\n\n{}", style::strong("Next"))?;
        self.next.iter().zip(1..).try_for_each(|(step, number)| writeln!(f, "{number}. {step}"))
    }
}

impl fmt::Display for ImportReport {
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
            for UnreadLine { file, line, text, problem } in &self.unread {
                writeln!(f, "{file}:{line}: {problem}\n    {}", style::dim(text))?;
            }
            writeln!(f, "{} Correct them and import again. Nothing is counted twice.", style::dim("hint:"))?;
        }
        Ok(())
    }
}

fn row(&ImportedFile { file, imported, already }: &ImportedFile) -> [String; 3] {
    let before = if already > 0 { style::dim(format!("{already} imported before")) } else { String::new() };
    [file.to_owned(), format!("{} imported", text::count(imported, "row")), before]
}
