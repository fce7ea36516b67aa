//! The `[deo]` table.

use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Deo {
    /// Every agent of a run uses it.
    pub model: String,
    /// How many tasks may be under way at once.
    pub jobs: usize,
    /// What one run may spend, however often it is resumed.
    pub budget_usd: f64,
    /// What one call may spend.
    pub cap_usd: f64,
}

impl Default for Deo {
    fn default() -> Self {
        // A call reserves its whole cap, so three at once leave half of the budget free.
        Self { model: "fable".to_owned(), jobs: 3, budget_usd: 50.0, cap_usd: 8.0 }
    }
}
