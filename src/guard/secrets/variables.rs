//! Which variables hold secrets, by their names.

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
