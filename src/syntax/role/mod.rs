//! What a file is for, going by its path: its language, whether it holds tests, and how much proof a change needs.

mod place;

pub use self::place::{
    is_dependency_folder, is_generated, is_in_sample, is_in_test_folder, is_test_file, is_test_path, is_tool_folder,
};
pub use super::language::Language;
use crate::words::{WordSet, Words, extension, file_name, folders};

static PROSE: WordSet = WordSet::of("md mdx markdown rst txt adoc asciidoc org tex rtf csv tsv");
static ASSETS: WordSet = WordSet::of(
    "png jpg jpeg gif webp avif svg ico icns bmp tiff psd pdf doc docx xls xlsx ppt pptx odt woff woff2 \
     ttf otf eot mp3 mp4 wav ogg mov webm zip gz tgz xz 7z drawio excalidraw",
);
static SCRATCH: WordSet =
    WordSet::of("log out bak orig rej tmp swp pid patch diff pyc o a so dylib dll exe class tsbuildinfo profraw");
static INERT_NAMES: WordSet = WordSet::of(
    "license licence copying readme changelog changes notice authors contributors codeowners todo \
     .gitignore .gitattributes .git-blame-ignore-revs .gitkeep .editorconfig .mailmap .ds_store .coverage .eslintcache .env.example \
     .env.sample funding.yml citation.cff coverage.xml junit.xml lcov.info",
);
static BUILD_INPUTS: WordSet = WordSet::of(
    "*akefile *ustfile requirements*.txt constraints*.txt conftest.py tsconfig*.json jest.config.* vitest.config.* \
     vite.config.* webpack.config.* rollup.config.* next.config.* babel.config.* .babelrc .mocharc* bunfig.toml \
     pnpm-workspace.yaml phpunit.xml* build.rs",
);
static DOC_FOLDERS: WordSet = WordSet::of("doc docs documentation");
const BUILD_TEXTS: [&str; 3] = ["requirements", "constraints", "cmakelists"];
static SENSITIVE_WORDS: WordSet = WordSet::of(
    "auth authn authz authentication authorization oauth oauth2 oidc saml sso jwt login signin \
     password passwords permissions rbac payment payments billing stripe invoice invoices \
     refund refunds migration migrations migrate alembic deploy deployment deployments \
     terraform tf k8s kubernetes helm dockerfile",
);

/// Whether `path` is written in a programming language.
pub fn is_source(path: &str) -> bool {
    let extension = extension(path).to_ascii_lowercase();
    // Compilers write `.d` files too.
    extension != "d" && Language::of_extension(&extension).is_some()
}

/// Whether a change to `path` can change behaviour. Docs, assets and what tools leave behind cannot.
pub fn is_code(path: &str) -> bool {
    let (name, extension) = (file_name(path), extension(path));
    let is_tools = folders(path).any(is_tool_folder)
        || ["target/debug/", "target/release/", ".claude/settings", ".github/ISSUE_TEMPLATE/"]
            .iter()
            .any(|part| path.contains(part));
    if is_tools || INERT_NAMES.has_any_case(name) || SCRATCH.has_any_case(extension) || ASSETS.has_any_case(extension) {
        return false;
    }
    if PROSE.has_any_case(extension) {
        let lowercase = path.to_ascii_lowercase();
        let drives_a_build = extension == "txt" && BUILD_TEXTS.iter().any(|text| lowercase.contains(text));
        return drives_a_build || place::may_be_test_data(path) && !file_name(&lowercase).starts_with("readme");
    }
    !folders(path).any(|folder| DOC_FOLDERS.has_any_case(folder)) || is_source(path)
}

/// What a file of code is to the project's checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Program code, and its tests.
    Program,
    /// What every check of its package reads: a manifest, a lock file, a runner's settings, a test's data.
    BuildInput,
    /// Styles, CI files, other tools' settings and data. A check reads one only if it names it.
    Passive,
}

pub fn part_of(path: &str) -> Part {
    let name = file_name(path);
    let is_hidden = path.split('/').any(|part| part.starts_with('.'));
    let is_script = extension(path).is_empty() && folders(path).any(|folder| Words("bin script scripts").has(folder));
    let is_settings = name.contains(".config.") || name == "conf.py" && folders(path).any(|it| DOC_FOLDERS.has(it));
    let is_test_data = is_test_path(path) && !is_source(path);
    if Language::of_manifest(name).is_some() && !Words("manage.py main.tf").has(name)
        || is_lock_file(path)
        || BUILD_INPUTS.has(name)
        || is_test_data
    {
        Part::BuildInput
    } else if (is_source(path) || is_script) && !is_hidden && !is_settings {
        Part::Program
    } else {
        Part::Passive
    }
}

/// Whether `path` is a page that program code fills in.
pub fn is_template(path: &str) -> bool {
    folders(path).any(|folder| Words("templates views").has(folder))
        && Words("html jinja jinja2 j2 erb ejs hbs twig tmpl njk").has(extension(path))
}

/// Whether a tool may write `path` as it runs: a lock file, or anything new that is not source.
pub fn may_be_by_product(path: &str, is_new: bool) -> bool {
    is_lock_file(path) || is_new && !is_source(path)
}

pub fn is_lock_file(path: &str) -> bool {
    let name = file_name(path);
    name.ends_with(".lock")
        || name.ends_with(".lockb")
        || name.contains("-lock.") && !is_source(name)
        || name == "go.sum"
}

/// Whether only a CI service runs `path`.
pub fn is_workflow(path: &str) -> bool {
    Words(".github/*.yml .github/*.yaml .circleci/* .gitlab-ci.yml azure-pipelines.yml Jenkinsfile").has(path)
}

/// Whether a change to this code is deep work, whatever the prompt says.
pub fn is_sensitive(path: &str) -> bool {
    words(path).any(|word| SENSITIVE_WORDS.has_any_case(word))
}

/// `src/LoginForm.tsx` is `src`, `Login`, `Form` and `tsx`.
pub fn words(path: &str) -> impl Iterator<Item = &str> {
    path.split(|c: char| !c.is_alphanumeric())
        .flat_map(|run| run.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase())))
        .filter_map(|word| str::from_utf8(word).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_what_can_change_behaviour() {
        let code = "calc.py Makefile docs/conf.py requirements-dev.txt CMakeLists.txt tests/golden/out.txt site.css \
                    Cargo.lock config/app.yml src/license.rs";
        let not_code = "README.md LICENSE docs/site.html logo.PNG notes.txt run.log .gitignore tests/README.md \
                        web/node_modules/a/index.js target/debug/build/x.rs .claude/settings.local.json";
        assert!(code.split_whitespace().all(is_code));
        assert_eq!(not_code.split_whitespace().find(|path| is_code(path)), None);
    }

    #[test]
    fn program_code_is_told_from_what_builds_it_and_from_the_rest() {
        let parts = [
            (Part::Program, "calc.py tests/test_a.py schema.sql bin/deploy src/config.ts"),
            (Part::BuildInput, "package.json uv.lock Makefile vitest.config.ts tests/golden/out.txt"),
            (Part::Passive, "site.css .github/workflows/ci.yml .golangci.yml docs/conf.py eslint.config.js Dockerfile"),
        ];
        for (part, paths) in parts {
            assert_eq!(paths.split(' ').find(|path| part_of(path) != part), None);
        }
    }

    #[test]
    fn sensitive_words_count_only_when_whole() {
        for path in ["auth/login.py", "src/PaymentService.java", "db/migrate/001_users.rb", "infra/main.tf"] {
            assert!(is_sensitive(path), "{path}");
        }
        for path in ["src/author.rs", "src/logging.py", "lib/utf8.c"] {
            assert!(!is_sensitive(path), "{path}");
        }
    }
}
