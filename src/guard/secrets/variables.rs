//! Which variables hold secrets.

use crate::redact::holds_token;
use crate::words::Words;

const SECRET_WORDS: Words = Words(
    "*secret secrets *token *password *passwd passphrase pass credential credentials creds \
    apikey privatekey pat pw dsn jwt bearer",
);
const LOCAL_SECRETS: Words = Words(
    "*secret *_token *password *passwd *passphrase *apikey *api_key *secret_key *private_key \
    *access_key db_pass",
);
/// A name that ends in one of these says something about a secret without being one.
const DESCRIPTIONS: Words = Words(
    "file path dir name names id ids url uri endpoint ttl expiry expires expiration length len \
    count limit size type header prefix enabled required set arn ref version budget usage rate status helper store \
    provider policy seconds minutes hours days rounds algorithm",
);
const PLAIN_KEYS: Words = Words(
    "public pub publishable cache sort primary foreign partition object s3 config map row hash \
    idempotency issue project jira translation lookup",
);
const CONNECTIONS: Words = Words(
    "*database_url *database_uri db_url *_db_url db_uri postgres*_url mysql_url mongo*_ur* \
    redis_url amqp_url *connection_string *webhook_url mysql_pwd db_pwd",
);
/// Besides the secret words, what a search for secrets in the environment tends to ask for.
const SEARCH_TERMS: Words = Words(
    "*key* *secret* *token *tokens *pass* *cred* auth api aws azure gcp google gh github gitlab \
    npm openai anthropic claude stripe slack twilio sendgrid supabase database db pg postgres* mysql mongo* redis smtp \
    private access",
);

/// Ways to a credential, which are harmless to print but not to hand on. A workflow's later steps run what is written
/// to `GITHUB_ENV` and `GITHUB_PATH`.
const HANDLES: Words = Words(
    "SSH_AUTH_SOCK SSH_AGENT_PID SSH_ASKPASS GIT_ASKPASS SUDO_ASKPASS GPG_AGENT_INFO DBUS_SESSION_BUS_ADDRESS \
    GNOME_KEYRING_CONTROL KRB5CCNAME KUBECONFIG DOCKER_AUTH_CONFIG GOOGLE_APPLICATION_CREDENTIALS BW_SESSION \
    GITHUB_ENV GITHUB_PATH ANTHROPIC_* CLAUDE* AWS_ACCESS_* AWS_CONTAINER_* AWS_WEB_IDENTITY_* ACTIONS_ID_TOKEN_* \
    OP_SESSION_* VSCODE_GIT_*",
);

/// Whether a variable of the environment is a secret, or leads to one, and so is kept from a project's commands.
pub fn is_credential(name: &str, value: &str) -> bool {
    let name = name.to_uppercase();
    // Git refuses to run when one of a numbered set is missing.
    let is_git_setting = name.starts_with("GIT_CONFIG_KEY_");
    HANDLES.has(&name) || is_secret_variable(&name) && !is_git_setting || name != "PATH" && is_secret_value(value)
}

/// A token, a URL with a password in it, or an HTTP header.
pub fn is_secret_value(value: &str) -> bool {
    let hosts = value.split("://").skip(1).filter_map(|rest| rest.split(['/', ' ']).next());
    hosts.filter_map(|host| host.rsplit_once('@')).any(|(login, _)| login.contains(':'))
        || value.to_lowercase().contains("authorization:")
        || holds_token(value)
}

pub fn is_secret_variable(name: &str) -> bool {
    let lower = name.to_lowercase();
    let lower = lower.trim_start_matches("env:");
    let words: Vec<_> = lower.split('_').collect();
    match words.as_slice() {
        _ if CONNECTIONS.has(lower) => true,
        ["pass" | "pat"] | [.., "application", "credentials"] => false,
        // Lower-case names are a script's own, such as `token`, `next_key` or `first_pass`, and have to be plainer.
        _ if name == lower => LOCAL_SECRETS.has(lower),
        ["has" | "is" | "use" | "max" | "num" | "total", ..] => false,
        [.., last] if DESCRIPTIONS.has(last) => false,
        [.., kind, "key"] => !PLAIN_KEYS.has(kind) && !words.contains(&"public"),
        _ if Words("*api_key_* *access_key_* *private_key_*").has(lower) => true,
        _ => words.iter().any(|word| SECRET_WORDS.has(word)),
    }
}

/// Whether a search of the environment for `pattern` is likely to turn up a secret.
pub fn finds_secrets(pattern: &str) -> bool {
    pattern.split('|').any(|choice| {
        let name = choice.trim_matches(|char: char| !char.is_alphanumeric());
        let lower = name.to_lowercase();
        let mut words = lower.split(|char: char| !char.is_alphanumeric()).filter(|word| !word.is_empty());
        let is_search_term = |word: &str| SEARCH_TERMS.has(word);
        // A longer start of a name, such as `AWS_REGION`, is as narrow as its last word.
        let is_plain = lower.chars().all(|char| char.is_alphanumeric() || char == '_');
        words.clone().all(|word| word.len() < 2)
            || is_secret_variable(&name.to_uppercase())
            || lower == "url"
            || if is_plain { words.next_back().is_some_and(is_search_term) } else { words.any(is_search_term) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_told_by_its_name_or_its_value() {
        let token = ["gh", "p_", &"a1".repeat(18)].concat();
        let login = ["postgres://me", "made-up@db/app"].join(":");
        let removed =
            [("GH_TOKEN", "x"), ("npm_config__authToken", "x"), ("SSH_AUTH_SOCK", "/s"), ("A", &token), ("B", &login)];
        removed.iter().for_each(|(name, value)| assert!(is_credential(name, value), "{name}"));
        let kept =
            [("PWD", "/a"), ("HOME", "/h"), ("TOKENIZERS_PARALLELISM", "0"), ("HTTPS_PROXY", "http://proxy:3128/a@b")];
        kept.iter().for_each(|(name, value)| assert!(!is_credential(name, value), "{name}"));
    }
}
