//! `hookbin init`: set a project up for a team.

use std::fmt;

use super::output::Report;
use super::style;
use crate::error::{Error, Result};
use crate::setup::team::{self, TeamFiles};
use crate::text;

#[derive(Debug, clap::Args)]
pub struct InitArgs {
    /// Where clones get the plugin: a GitHub repository or a git address, with an optional `#TAG` [default: where you got it]
    #[arg(long, value_name = "OWNER/REPO")]
    source: Option<String>,
}

pub fn run(args: InitArgs) -> Result<TeamFiles> {
    // Not by clap, whose message would repeat a password.
    let unusable =
        |why| Error::usage(format!("--source cannot be used: {why}"), "Give it as `--source acme/fable-ish`.");
    team::init(args.source.map(|source| source.parse()).transpose().map_err(unusable)?)
}

impl Report for TeamFiles {}

impl fmt::Display for TeamFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = self.written.iter().map(|&path| [style::good("wrote"), path.to_owned()]);
        let kept = self.kept.iter().map(|&path| [style::dim("kept"), path.to_owned()]);
        let checks = style::labelled(style::dim("checks"), self.checks.iter().map(|line| text::line(line, 200)));
        style::table(f, written.chain(kept).chain(checks))?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "{} {warning}", style::caution("warning:")))?;
        if self.written.is_empty() {
            return Ok(());
        }
        writeln!(
            f,
            "{} try the checks with `hookbin verify`, and commit {}",
            style::dim("next:"),
            self.written.join(" and ")
        )
    }
}
