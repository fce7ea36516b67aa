//! `hookbin loop init`.

use std::fmt;

use crate::cli::style;
use crate::config::Billing;
use crate::upkeep::Initialised;

impl fmt::Display for Initialised {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = self.written.iter().map(|path| [style::good("wrote"), path.clone()]);
        style::table(f, written.chain(self.kept.iter().map(|path| [style::dim("kept"), path.clone()])))?;
        let payer = match self.billing {
            Billing::Subscription => "your Claude Code login",
            Billing::ApiKey => "ANTHROPIC_API_KEY",
        };
        writeln!(f, "\nModel calls are billed to {payer}.\n\n{}", style::strong("Next"))?;
        self.next.iter().zip(1..).try_for_each(|(step, number)| writeln!(f, "{number}. {step}"))
    }
}
