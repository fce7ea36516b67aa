//! `hookbin report`: a chat's receipt, as Markdown fit for a pull request.

use std::fmt;

use serde::Serialize;

use super::output::Report;
use super::status::{self, Status};
use crate::error::{Error, Result};

#[derive(Debug, Serialize)]
pub struct Receipt {
    #[serde(flatten)]
    status: Status,
    markdown: String,
}

pub fn run(args: status::Args) -> Result<Receipt> {
    let status = status::run(args)?;
    let no_chat =
        || Error::cannot("no chat has been recorded in this project", "`hookbin verify` runs the checks itself.");
    Ok(Receipt { markdown: status.verdict.as_ref().ok_or_else(no_chat)?.markdown(), status })
}

impl Report for Receipt {}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.markdown)
    }
}
