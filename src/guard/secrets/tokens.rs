//! Commands whose output is a credential.

use once_cell::sync::Lazy;

use crate::guard::call::Call;
use crate::guard::shape;
use crate::words::Index;

const PRINTERS: &[&str] = &[
    "gh|glab|fly|flyctl auth token",
    "gh|glab auth status -t|--show-token",
    "gh|glab config get oauth_token|token",
    "gcloud .. print-access-token|print-identity-token|print-refresh-token",
    "gcloud secrets versions access !--out-file",
    "az account get-access-token",
    "az keyvault secret show",
    "az .. keys list",
    "az .. show-connection-string",
    "az acr credential show",
    "aws configure get *secret*|*token*",
    "aws configure export-credentials",
    "aws ecr|ecr-public|codeartifact get-login-password|get-authorization-token",
    "aws secretsmanager get-secret-value|batch-get-secret-value",
    "aws ssm get-parameter* --with-decryption",
    "aws sts get-session-token|assume-role*|get-federation-token",
    "aws eks|iam|rds get-token|create-access-key|generate-db-auth-token",
    "kubectl|oc|k get secret|secrets|secret/*|secrets/* -o*|--output|--template \
     !name|wide|-oname|-owide|*=name|*metadata*",
    "kubectl|oc|k config view --raw|--flatten",
    "kubectl|oc|k create token",
    "oc whoami -t|--show-token",
    "heroku auth:token|config",
    "heroku config:get *KEY*|*SECRET*|*TOKEN*|*PASSWORD*|DATABASE_URL",
    "vault|bao kv get",
    "vault|bao read *secret*|*creds*",
    "vault|bao print token",
    "op read !-o|--out-file",
    "op item get --reveal",
    "bw get password|item|totp",
    "pass|gopass show !-c|--clip",
    "secret-tool lookup",
    "security find-generic-password|find-internet-password -w|-g",
    "security dump-keychain -d",
    "doppler secrets $ !--only-names",
    "doppler secrets get",
    "doppler secrets download --no-file",
    "infisical secrets|export $",
    "railway variables $ !--set",
    "sops -d|--decrypt !-i|--in-place|--output",
    "sops decrypt !-i|--in-place|--output",
    "ansible-vault view",
    "rails credentials:show",
    "git credential fill",
    "git config *.token|*.password $",
    "npm|pnpm|yarn config get *_auth*|*AuthToken",
    "npm token create",
    "gpg --export-secret-keys|--export-secret-subkeys !-o|--output",
    "pulumi --show-secrets",
    "terraform|tofu output *password*|*secret*|*token*|*private_key* -raw|-json",
];

pub fn prints_token(call: &Call) -> bool {
    static INDEX: Lazy<Index<&str>> = Lazy::new(|| PRINTERS.iter().map(|&it| (shape::programs(it), it)).collect());
    INDEX.get(call.program).any(|shape| shape::any_matches(&[shape], call))
}
