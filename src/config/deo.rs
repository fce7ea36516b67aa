//! The `[deo]` table.

use serde::Deserialize;
use smart_default::SmartDefault;

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Deo {
    /// Every agent of a run uses it.
    #[default = "fable"]
    pub model: String,
    /// How many tasks may be under way at once.
    #[default = 3]
    pub jobs: usize,
    /// What one run may spend, however often it is resumed.
    #[default = 50.0]
    pub budget_usd: f64,
    /// What one call may spend. A call reserves its whole cap, so three at once leave half of the budget free.
    #[default = 8.0]
    pub cap_usd: f64,
}
