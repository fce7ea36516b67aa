//! A login in Claude Code's own settings, such as `apiKeyHelper`. Seats load no settings, so it is handed to them.

use std::env;
use std::process::Command;
use std::time::Duration;

use serde_json::{Map, Value};

use crate::error::Result;
use crate::process::{self, Finished};
use crate::words::Words;
use crate::{folders, shell, text};

/// Asks `claude` about the login that a seat would have.
pub const STATUS_ARGUMENTS: [&str; 4] = ["--setting-sources", "", "auth", "status"];

pub(super) const API_KEYS: Words = Words("ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN");
const PROVIDERS: Words = Words("CLAUDE_CODE_USE_*");
const KEY_HELPER: &str = "apiKeyHelper";
/// Settings that are commands which yield a credential.
const HELPERS: [&str; 4] = [KEY_HELPER, "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"];
/// Of the settings' `env`, those that say where to connect and as whom. A gateway's key must go to that gateway.
const CONNECTION: Words = Words(
    "ANTHROPIC_* AWS_* VERTEX_* CLOUD_ML_REGION GOOGLE_APPLICATION_CREDENTIALS *_PROXY *_proxy NODE_EXTRA_CA_CERTS \
    CLAUDE_CODE_USE_* CLAUDE_CODE_SKIP_* CLAUDE_CODE_CLIENT_* CLAUDE_CODE_API_KEY_*",
);

#[derive(Debug, Default)]
pub struct StoredLogin {
    pub(super) helpers: Map<String, Value>,
    pub(super) variables: Vec<(String, String)>,
}

impl StoredLogin {
    /// From the user's own file, and never a project's. `None` unless it pays for calls.
    pub fn read() -> Option<Self> {
        let folder = folders::claude()?;
        let settings = serde_json::from_str(&text::read(&folder.join("settings.json")).ok()?).ok()?;
        Self::of(&settings, &folder.to_string_lossy())
    }

    fn of(settings: &Value, folder: &str) -> Option<Self> {
        // A helper runs outside the sandbox, so it must not start among a worker's files.
        let away = if process::IS_WINDOWS { String::new() } else { format!("cd {} || exit\n", shell::quote(folder)) };
        let set = |value: &Value| value.as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned);
        let helper = |name: &str| Some((name.to_owned(), Value::from(away.clone() + &set(&settings[name])?)));
        let variables = settings["env"].as_object().into_iter().flatten().filter(|(name, _)| CONNECTION.has(name));
        let variables = variables.filter_map(|(name, value)| Some((name.clone(), set(value)?)));
        let login = Self { helpers: HELPERS.into_iter().filter_map(helper).collect(), variables: variables.collect() };
        (login.key_helper().is_some() || login.variables.iter().any(|(name, _)| pays(name))).then_some(login)
    }

    /// The shell line that prints the key.
    pub fn key_helper(&self) -> Option<&str> {
        self.helpers.get(KEY_HELPER)?.as_str()
    }
}

/// Whether this process's own environment holds a key, or names a cloud provider.
pub fn is_in_environment() -> bool {
    env::vars_os().any(|(name, value)| !value.is_empty() && pays(&name.to_string_lossy()))
}

/// Whether seats have a login that needs no key.
pub fn has_subscription() -> bool {
    let ask = || -> Result<Finished> {
        let mut command = Command::new(super::program()?);
        API_KEYS.iter().for_each(|name| _ = command.env_remove(name));
        process::run(command.args(STATUS_ARGUMENTS), b"", Duration::from_secs(20))
    };
    ask().is_ok_and(|status| is_logged_in(&status))
}

/// Reads the answer to [`STATUS_ARGUMENTS`].
pub fn is_logged_in(status: &Finished) -> bool {
    serde_json::from_slice::<Value>(&status.stdout).is_ok_and(|status| status["loggedIn"] == true)
}

fn pays(variable: &str) -> bool {
    API_KEYS.has(variable) || PROVIDERS.has(variable)
}

#[cfg(all(test, unix))]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_login_is_taken_from_the_settings() {
        let env = json!({ "ANTHROPIC_BASE_URL": "https://gateway.example", "NODE_OPTIONS": "--inspect" });
        let login = StoredLogin::of(&json!({ "apiKeyHelper": "./key", "env": env, "hooks": {} }), "/my home").unwrap();
        assert_eq!((login.key_helper(), login.helpers.len()), (Some("cd '/my home' || exit\n./key"), 1));
        assert_eq!(login.variables, [("ANTHROPIC_BASE_URL".into(), "https://gateway.example".into())]);

        assert!(StoredLogin::of(&json!({ "apiKeyHelper": " ", "env": env }), "/").is_none());
        assert!(StoredLogin::of(&json!({ "env": { "CLAUDE_CODE_USE_BEDROCK": "1" } }), "/").is_some());
    }
}
