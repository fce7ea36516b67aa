//! Commands whose output is a credential.

use once_cell::sync::Lazy;

use crate::guard::call::Call;
use crate::guard::shape::{CommandShape, shape};
use crate::words::Index;

const PRINTERS: &[CommandShape] = &[
    shape("gh glab fly flyctl").then("auth").then("token"),
    shape("gh glab").then("auth").then("status").with("-t --show-token"),
    shape("gh glab").then("config").then("get").then("oauth_token token"),
    shape("gcloud").later("print-access-token print-identity-token print-refresh-token"),
    shape("gcloud").then("secrets").then("versions").then("access").unless("--out-file"),
    shape("az").then("account").then("get-access-token"),
    shape("az").then("keyvault").then("secret").then("show"),
    shape("az").later("keys").then("list"),
    shape("az").later("show-connection-string"),
    shape("az").then("acr").then("credential").then("show"),
    shape("aws").then("configure").then("get").then("*secret* *token*"),
    shape("aws").then("configure").then("export-credentials"),
    shape("aws").then("ecr ecr-public codeartifact").then("get-login-password get-authorization-token"),
    shape("aws").then("secretsmanager").then("get-secret-value batch-get-secret-value"),
    shape("aws").then("ssm").then("get-parameter*").with("--with-decryption"),
    shape("aws").then("sts").then("get-session-token assume-role* get-federation-token"),
    shape("aws").then("eks iam rds").then("get-token create-access-key generate-db-auth-token"),
    shape("kubectl oc k")
        .then("get")
        .then("secret secrets secret/* secrets/*")
        .with("-o* --output --template")
        .unless("name wide -oname -owide *=name *metadata*"),
    shape("kubectl oc k").then("config").then("view").with("--raw --flatten"),
    shape("kubectl oc k").then("create").then("token"),
    shape("oc").then("whoami").with("-t --show-token"),
    shape("heroku").then("auth:token config"),
    shape("heroku").then("config:get").then("*KEY* *SECRET* *TOKEN* *PASSWORD* DATABASE_URL"),
    shape("vault bao").then("kv").then("get"),
    shape("vault bao").then("read").then("*secret* *creds*"),
    shape("vault bao").then("print").then("token"),
    shape("op").then("read").unless("-o --out-file"),
    shape("op").then("item").then("get").with("--reveal"),
    shape("bw").then("get").then("password item totp"),
    shape("pass gopass").then("show").unless("-c --clip"),
    shape("secret-tool").then("lookup"),
    shape("security").then("find-generic-password find-internet-password").with("-w -g"),
    shape("security").then("dump-keychain").with("-d"),
    shape("doppler").then("secrets").and_no_more().unless("--only-names"),
    shape("doppler").then("secrets").then("get"),
    shape("doppler").then("secrets").then("download").with("--no-file"),
    shape("infisical").then("secrets export").and_no_more(),
    shape("railway").then("variables").and_no_more().unless("--set"),
    shape("sops").with("-d --decrypt").unless("-i --in-place --output"),
    shape("sops").then("decrypt").unless("-i --in-place --output"),
    shape("ansible-vault").then("view"),
    shape("rails").then("credentials:show"),
    shape("git").then("credential").then("fill"),
    shape("git").then("config").then("*.token *.password").and_no_more(),
    shape("npm pnpm yarn").then("config").then("get").then("*_auth* *AuthToken"),
    shape("npm").then("token").then("create"),
    shape("gpg").with("--export-secret-keys --export-secret-subkeys").unless("-o --output"),
    shape("pulumi").with("--show-secrets"),
    shape("terraform tofu").then("output").then("*password* *secret* *token* *private_key*").with("-raw -json"),
];

pub fn prints_token(call: &Call) -> bool {
    static INDEX: Lazy<Index<&CommandShape>> =
        Lazy::new(|| PRINTERS.iter().map(|it| (it.programs.iter(), it)).collect());
    INDEX.get(call.program).any(|shape| shape.matches(call))
}
