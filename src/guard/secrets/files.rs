//! Which files hold secrets.

use std::path::Path;

use super::variables::is_secret_value;
use crate::guard::call::GuardedLine;
use crate::guard::paths;
use crate::words::{WordSet, Words, file_name, fits, tidy};

static NAMES: WordSet = WordSet::of(
    ".env .env.* .env-* .env_* *.env .envrc .dev.vars .netrc _netrc .pgpass .my.cnf .git-credentials \
    .pypirc .htpasswd .vault-token .s3cfg .boto .dockercfg .terraformrc .secrets .credentials.json id_rsa* id_dsa* \
    id_ecdsa* id_ed25519* *_rsa *_ed25519 ssh_host_*_key *.key *.p12 *.pfx *.p8 *.ppk *.jks *.keystore *.kdbx \
    *.tfstate *.tfstate.backup kubeconfig *.kubeconfig credentials.json credentials.toml credentials.yml \
    credentials.yaml credentials.csv credentials.tfrc.json *_credentials.json *-credentials.json secrets.json \
    secrets.yml secrets.yaml secrets.toml secret*.tfvars client_secret*.json service-account*.json \
    service_account*.json serviceaccount*.json *-service-account.json *-key.json *firebase-adminsdk*.json key.json \
    token.json .token .*_token *.secret token.txt api_key.txt api-key.txt secret.txt secrets.txt password.txt \
    passwords.txt *_password.txt credentials.txt",
);
/// Ends of paths, in lower case.
static PLACES: WordSet = WordSet::of(
    "*/.ssh */.ssh/* */.aws */.aws/credentials */.aws/sso/cache/* */.aws/cli/cache/* */.gnupg \
    */.gnupg/* */.kube/config */.docker/config.json */gh/hosts.yml */.config/hub */glab-cli/config.yml \
    */.cargo/credentials */.gem/credentials */git/credentials */gcloud/*.db */gcloud/legacy_credentials/* \
    */.azure/*token* */rclone/rclone.conf */containers/auth.json */composer/auth.json */.composer/auth.json \
    */.codex/auth.json */huggingface/token */.password-store/* */age/keys.txt /etc/shadow /etc/gshadow \
    /etc/ssl/private/* /run/secrets/* /var/run/secrets/*/token /proc/*/environ */.secrets/* */.m2/settings.xml \
    */.config/stripe/config.toml */doctl/config.yaml */.fly/config.yml */.config/netlify/config.json \
    /etc/kubernetes/*.conf /etc/rancher/k3s/k3s.yaml /etc/rancher/rke2/rke2.yaml /var/lib/rancher/*token *.keytab \
    */.config/environment.d/* */.claude.json */.local/share/keyrings/* */library/keychains/*",
);
/// Words in a name that mark a stand-in, or the public half.
const PUBLIC_WORDS: Words =
    Words("example examples sample template tmpl tpl dist defaults schema pub public pubkey publickey enc");
const PUBLIC_NAMES: Words = Words(
    "known_hosts* authorized_keys* allowed_signers *.md *.ts *.js *.mjs *.cjs *.py *.rs *.go \
    *.rb *.sh *.crt *.cer *.csr *.default process.env import.meta.env",
);
/// Settings and public keys that lie beside secret ones, and folders whose files only talk of secrets.
const PUBLIC_PLACES: Words = Words(
    "*/.ssh/config */.ssh/config.d/* */.ssh/*.conf */.gnupg/*.conf */.gnupg/pubring.* */.gnupg/trustdb.gpg \
    */.gnupg/sshcontrol */.github/workflows/* */locales/* */i18n/*",
);
const CERTIFICATES: Words = Words("*cert* *chain* ca.* ca-* *-ca.* *bundle* *csr* *crt* dhparam*");
/// Settings files that hold a token in the home folder, and in a project only sometimes.
const MIXED: Words = Words(".npmrc .yarnrc.yml");
const PEEK_BYTES: u64 = 16 << 10;

/// Whether the path or glob `text`, as a command in `cwd` spells it, names a file of secrets.
pub fn is_secret_file(text: &str, cwd: Option<&Path>, line: &GuardedLine) -> bool {
    if !line.affords(1) {
        return false;
    }
    let path = paths::absolute(text, cwd).unwrap_or_else(|| Path::new("/…").join(text));
    if !paths::is_wild(text) {
        return is_secret_path(&path, line);
    }
    is_secret_name(Path::new(path.to_string_lossy().trim_end_matches('*')), line)
        || line.disk.expand(&path).unwrap_or_default().iter().any(|path| is_secret_name(path, line))
}

pub fn is_secret_path(path: &Path, line: &GuardedLine) -> bool {
    let path = match (path.strip_prefix("~"), &line.scene.shell.home) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => line.scene.shell.cwd.join(path),
    };
    let real = line.disk.real(&path);
    is_secret_name(&real, line) || real != path && is_secret_name(&path, line)
}

/// Whether a search's file filter, such as `.env*` or `*.{pem,key}`, singles out secrets.
pub fn picks_secrets(glob: &str, folder: &Path, line: &GuardedLine) -> bool {
    let (start, rest) = glob.split_once('{').unwrap_or((glob, "}"));
    let (choices, end) = rest.split_once('}').unwrap_or((rest, ""));
    let picks = |glob: String| is_secret_name(&folder.join(glob.trim_end_matches('*')), line);
    glob.len() <= paths::MAX_PATH_BYTES
        && !glob.starts_with('!')
        && choices.split(',').any(|choice| picks(format!("{start}{choice}{end}")))
}

fn is_secret_name(path: &Path, line: &GuardedLine) -> bool {
    let path = tidy(path);
    let spelled = path.to_string_lossy().to_lowercase().replace('\\', "/");
    let name = file_name(&spelled);
    if line.scene.settings.secret_paths.iter().any(|glob| is_listed_by_user(glob, &path, line)) {
        return true;
    }
    let is_secret = if MIXED.has(name) {
        (!path.starts_with(line.scene.project) || line.disk.start_of(&path, PEEK_BYTES).lines().any(sets_token))
            && !is_public(&spelled)
    } else {
        is_secret_file_name(&spelled)
    };
    // A virtual environment is often a folder named `.env`.
    is_secret && !(name == ".env" && line.disk.is_folder(&path))
}

/// Whether a file at `path` holds secrets, going by its name alone.
pub fn is_secret_file_name(path: &str) -> bool {
    let path = format!("{}{}", if path.starts_with('/') { "" } else { "./" }, path.to_lowercase());
    let name = file_name(&path);
    let is_secret = match name.ends_with(".pem") {
        true => name.contains("key") || !CERTIFICATES.has(name) && !path.contains("/ssl/certs/"),
        false => NAMES.has(name) || PLACES.has(&path),
    };
    is_secret && !is_public(&path)
}

fn is_public(path: &str) -> bool {
    let name = file_name(path);
    PUBLIC_NAMES.has(name) || name.split(['.', '-', '_']).any(|word| PUBLIC_WORDS.has(word)) || PUBLIC_PLACES.has(path)
}

/// Whether the text of a tool's settings may hold a login. In doubt it does.
pub fn holds_login(settings: &str) -> bool {
    const CUES: [&str; 6] = ["_auth", "token", "password", "passphrase", "secret", "apikey"];
    let lower = settings.to_lowercase();
    is_secret_value(settings) || CUES.iter().any(|cue| lower.contains(cue))
}

fn sets_token(line: &str) -> bool {
    ["_auth", "_password", "AuthToken"].iter().any(|key| line.contains(key)) && !line.contains("${")
}

/// A glob matches at any depth unless it starts at `/` or `~`, and a folder covers what is in it.
fn is_listed_by_user(glob: &str, path: &Path, line: &GuardedLine) -> bool {
    let glob = glob.trim_start_matches("./").trim_end_matches('/');
    let longest_literal =
        glob.split(['{', '[']).next().unwrap_or_default().split(['*', '?', '~', '/']).max_by_key(|text| text.len());
    if !fits(&format!("*{}*", longest_literal.unwrap_or_default()), &path.to_string_lossy()) {
        return false;
    }
    let rooted = match (glob.strip_prefix("~/"), &line.scene.shell.home) {
        (Some(rest), Some(home)) => format!("{}/{rest}", globset::escape(&home.to_string_lossy())),
        _ if Path::new(glob).has_root() => glob.to_owned(),
        _ => format!("**/{glob}"),
    };
    globset::GlobBuilder::new(&rooted).literal_separator(true).build().is_ok_and(|glob| {
        let matcher = glob.compile_matcher();
        path.ancestors().any(|path| matcher.is_match(path))
    })
}
