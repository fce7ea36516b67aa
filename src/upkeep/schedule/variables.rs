//! Which of this shell's variables a schedule carries. An entry is in the open, so it never holds a credential.

use std::collections::BTreeMap;
use std::env;

use crate::redact::redact;
use crate::words::Words;

/// Where things are.
const PLACES: Words = Words(
    "CLAUDE_CONFIG_DIR GH_CONFIG_DIR HOOKBIN_HOME XDG_CONFIG_HOME XDG_CACHE_HOME CARGO_HOME RUSTUP_HOME JAVA_HOME LANG",
);
/// How to get out, and which certificates to trust.
const NETWORK: Words = Words(
    "HTTPS_PROXY HTTP_PROXY ALL_PROXY NO_PROXY https_proxy http_proxy all_proxy no_proxy GH_HOST NODE_EXTRA_CA_CERTS \
    NODE_USE_SYSTEM_CA SSL_CERT_FILE SSL_CERT_DIR GIT_SSL_CAINFO CURL_CA_BUNDLE REQUESTS_CA_BUNDLE CLAUDE_CODE_CERT_STORE \
    CLAUDE_CODE_CLIENT_CERT CLAUDE_CODE_CLIENT_KEY",
);
/// Who serves the models.
const PROVIDER: Words = Words(
    "ANTHROPIC_*_URL ANTHROPIC_*MODEL ANTHROPIC_*_REGION ANTHROPIC_*_PROJECT_ID ANTHROPIC_*_RESOURCE CLAUDE_CODE_USE_* \
    CLAUDE_CODE_SKIP_*_AUTH",
);
const CREDENTIALS: Words = Words(
    "ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_*_API_KEY CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_CLIENT_KEY_PASSPHRASE",
);
/// The account at a cloud, which matters only where that serves the models.
const CLOUD: Words = Words(
    "AWS_REGION AWS_DEFAULT_REGION AWS_PROFILE AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE AWS_CA_BUNDLE CLOUD_ML_REGION \
    VERTEX_REGION_* GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CLOUD_PROJECT GCLOUD_PROJECT",
);
const CLOUD_CREDENTIALS: Words =
    Words("AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_BEARER_TOKEN_BEDROCK AZURE_CLIENT_SECRET");

#[derive(Debug, Default)]
pub(super) struct ShellVariables {
    pub carried: BTreeMap<String, String>,
    /// The names of those that a tick would use, and that are or may hold a credential.
    pub withheld: Vec<String>,
}

impl ShellVariables {
    pub fn read() -> Self {
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((name.into_string().ok().filter(|_| !value.is_empty())?, value.to_string_lossy().into_owned()))
        };
        // A name is written into a shell line as it is.
        let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let all: BTreeMap<String, String> = env::vars_os().filter_map(text).filter(|(name, _)| is_name(name)).collect();
        let uses_cloud = all.keys().any(|name| name.starts_with("CLAUDE_CODE_USE_"));
        let mut sorted = Self::default();
        for (name, value) in all {
            let connects = NETWORK.has(&name) || PROVIDER.has(&name) || uses_cloud && CLOUD.has(&name);
            if PLACES.has(&name) || connects && !may_hold_credential(&name, &value) {
                sorted.carried.insert(name, value);
            } else if connects || CREDENTIALS.has(&name) || uses_cloud && CLOUD_CREDENTIALS.has(&name) {
                sorted.withheld.push(name);
            }
        }
        sorted
    }

    /// The names of those that choose who serves the models.
    pub fn of_provider(&self) -> Vec<&String> {
        self.carried.keys().chain(&self.withheld).filter(|name| PROVIDER.has(name)).collect()
    }
}

/// A login or a query in an address, a key in place of its file's name, or a token.
fn may_hold_credential(name: &str, value: &str) -> bool {
    let is_address = Words("*_PROXY *_URL").has(&name.to_ascii_uppercase());
    is_address && value.contains(['@', '?', '#']) || value.contains(['{', '\n']) || redact(value) != value
}
