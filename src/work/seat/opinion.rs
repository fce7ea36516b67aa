//! What a verifier answers.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Answer, prompt};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opinion {
    pub verdict: Vote,
    #[serde(default)]
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Vote {
    Pass,
    Fail,
}

impl Answer for Opinion {
    fn schema() -> Value {
        prompt::schema(json!({
            "verdict": { "type": "string", "enum": ["pass", "fail"] },
            "reason": { "type": "string" },
        }))
    }
}
