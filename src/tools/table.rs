//! The one table of commands that are checks, or that run tasks which may be.

use once_cell::sync::Lazy;

use self::Operands::{Files, Ignored, Labels, TestNames};
use super::arguments::Flags;
use super::flags::*;
use super::recipes::Book;
use crate::syntax::role::Language::{self, *};
use crate::tools::Kind::{self, Build, Lint, Test, Types};
use crate::words::{Index, is_choice};

#[derive(Debug)]
pub struct Tool {
    /// The program, then subcommands and flags that must be there. `|` parts the spellings of one word.
    pub pattern: &'static str,
    pub job: Job,
    pub flags: Flags,
    pub operands: Operands,
    /// The tool whose work this does under another name.
    pub twin: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub enum Job {
    Check(Kind),
    Tasks(Tasks),
    /// A subcommand that is no check, although a later row would take it for one.
    Chore,
}

#[derive(Clone, Copy, Debug)]
pub struct Tasks {
    pub book: Option<Book>,
    /// What runs when no task is named.
    pub default: &'static str,
    /// Tasks that run this tool's tests, whatever their names suggest.
    pub tests: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    Paths,
    /// Paths, of which there must be one.
    Files,
    TestNames,
    /// Labels that only the tool can resolve.
    Labels,
    Ignored,
    Tasks,
    /// One task, and then its arguments.
    Task,
}

const fn row(pattern: &'static str, job: Job, operands: Operands) -> Tool {
    Tool { pattern, job, flags: &[], operands, twin: None }
}

const fn check(kind: Kind, pattern: &'static str) -> Tool {
    row(pattern, Job::Check(kind), Operands::Paths)
}

const fn chore(pattern: &'static str) -> Tool {
    row(pattern, Job::Chore, Operands::Ignored)
}

const fn tasks(pattern: &'static str, default: &'static str, tests: &'static str) -> Tool {
    row(pattern, Job::Tasks(Tasks { book: None, default, tests }), Operands::Tasks)
}

const fn recipes(pattern: &'static str, book: Book, default: &'static str) -> Tool {
    row(pattern, Job::Tasks(Tasks { book: Some(book), default, tests: "" }), Operands::Task)
}

impl Tool {
    const fn with(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    const fn of(self, operands: Operands) -> Self {
        Self { operands, ..self }
    }

    const fn like(self, twin: &'static str) -> Self {
        Self { twin: Some(twin), ..self }
    }

    pub fn name(&self) -> String {
        let first_spellings = || self.pattern.split(' ').filter_map(|word| word.split('|').next()).collect::<Vec<_>>();
        self.twin.map_or_else(|| first_spellings().join(" "), str::to_owned)
    }
}

/// The rows for `program`, in the order in which they are tried.
pub fn rows(program: &str) -> impl Iterator<Item = (Language, &'static Tool)> {
    static INDEX: Lazy<Index<(Language, &Tool)>> = Lazy::new(|| {
        let all = TOOLS.iter().flat_map(|(language, tools)| tools.iter().map(|tool| (*language, tool)));
        all.map(|row| (row.1.pattern.split(' ').next().unwrap_or_default().split('|'), row)).collect()
    });
    INDEX.get(program)
}

/// The check that a script's `words` start with: its name, its kind, and the place of its last subcommand.
/// A row that hangs on a flag is left out, since the words have not been parsed.
pub fn check_named_by(words: &[&str]) -> Option<(String, Kind, usize)> {
    rows(words.first()?).find_map(|(_, tool)| {
        let Job::Check(kind) = tool.job else { return None };
        let mut operands = words.iter().enumerate().skip(1).filter(|(_, word)| !word.starts_with(['-', '+']));
        let last =
            tool.pattern.split(' ').skip(1).try_fold(0, |_, choices| {
                operands.next().filter(|(_, word)| is_choice(choices, word)).map(|(at, _)| at)
            })?;
        Some((tool.name(), kind, last))
    })
}

#[rustfmt::skip]
pub const TOOLS: &[(Language, &[Tool])] = &[
    (Python, &[
        check(Test, "pytest|py.test").with(PYTEST),
        check(Test, "unittest discover").with(UNITTEST).like("unittest"),
        check(Test, "unittest|nose2|nosetests").with(UNITTEST),
        check(Test, "manage.py|django-admin|django test").with(UNITTEST),
        check(Lint, "manage.py|django-admin|django check").of(Ignored),
        check(Lint, "manage.py makemigrations --check").with(FORMATTER).of(Ignored),
        check(Test, "behave|robot|trial|doctest"),
        check(Test, "setup.py|hatch|rye test").with(PYTEST),
        check(Types, "mypy|pyright|basedpyright|pytype").with(PYTHON_LINT),
        check(Types, "ty|pyre|pyrefly|dmypy check|run").with(PYTHON_LINT),
        check(Lint, "ruff format --check|--diff"),
        check(Lint, "ruff check").with(RUFF),
        check(Lint, "flake8|pylint|pyflakes|pycodestyle|pydocstyle|bandit|vulture").with(PYTHON_LINT),
        check(Lint, "black|isort --check|--check-only|-c"),
        check(Build, "py_compile|compileall"),
        check(Build, "uv|poetry|hatch|pdm|flit|maturin|setup.py build").of(Ignored),
        check(Build, "pyproject-build").of(Ignored),
        chore("tox list|l|config|c|devenv|d|quickstart|exec|depends"),
        tasks("tox|nox", "test", "py* 3.* run r p run-parallel").with(TOX),
        tasks("invoke|inv|poe|doit", "", ""),
        tasks("pdm|hatch|rye|pipenv|poetry|uv run", "", "").of(Operands::Task),
    ]),
    (JavaScript, &[
        chore("vitest|jasmine|mocha|tap watch|dev|list|init|bench"),
        check(Test, "vitest run|related").with(JS_TEST).like("vitest"),
        check(Test, "vitest|jest|mocha|_mocha|ava|jasmine|tap|tape|uvu|qunit|cucumber-js|web-test-runner").with(JS_TEST),
        check(Test, "node|tsx --test").with(JS_TEST),
        check(Test, "bun test").with(JS_TEST),
        check(Test, "deno test").with(JS_TEST),
        check(Test, "playwright test").with(JS_TEST),
        check(Test, "cypress|wdio run").with(JS_TEST),
        check(Test, "newman|k6 run").of(Ignored),
        check(Test, "karma start --single-run").of(Ignored),
        check(Test, "react-scripts|craco|ng|ember|detox|vue-cli-service test|test:unit|e2e").with(JS_TEST),
        check(Types, "tsc|vue-tsc|tsgo|svelte-check|tsd").with(TSC),
        check(Types, "deno|astro|flow|nuxi|nuxt check|typecheck"),
        check(Lint, "eslint|oxlint|xo|standard|jshint|tslint|knip").with(JS_LINT),
        check(Lint, "biome check|lint|ci").with(JS_LINT),
        check(Lint, "deno|next|ng|expo|vue-cli-service lint"),
        check(Lint, "deno fmt --check"),
        check(Build, "node --check|-c").of(Files),
        check(Build, "vite|next|nuxt|nuxi|astro|ng|nest|remix|gatsby|parcel|react-scripts|rsbuild|bun|vue-cli-service build").with(BUNDLER).of(Ignored),
        chore("webpack serve|watch|init|info"),
        check(Build, "webpack|rollup|esbuild|tsup").with(BUNDLER).of(Ignored),
        recipes("npm run|run-script", Book::Package, "").with(NPM).like("npm"),
        recipes("npm", Book::Package, "").with(NPM),
        recipes("pnpm|yarn|bun run", Book::Package, "").with(PNPM).like("npm"),
        recipes("pnpm|yarn|bun", Book::Package, "").with(PNPM).like("npm"),
        recipes("node --run", Book::Package, "").like("npm"),
        recipes("run-s|run-p|npm-run-all", Book::Package, "").of(Operands::Tasks).like("npm"),
        recipes("deno task", Book::Deno, ""),
        tasks("turbo|lerna|nx|rush|moon run|run-many|affected", "", "").with(MONOREPO),
        tasks("nx", "", "").with(MONOREPO).of(Operands::Task),
        tasks("turbo|rush|gulp|grunt", "", "").with(MONOREPO),
    ]),
    (Rust, &[
        check(Test, "cargo|cross test|t").with(CARGO).of(TestNames),
        check(Test, "cargo nextest run|r").with(CARGO).of(TestNames).like("cargo test"),
        check(Test, "cargo miri|insta|hack test").with(CARGO).of(TestNames),
        chore("cargo llvm-cov clean|report|show-env"),
        check(Test, "cargo llvm-cov|tarpaulin").with(CARGO).of(Ignored),
        check(Test, "wasm-pack test").of(Ignored),
        check(Types, "cargo|cross check|c").with(CARGO).of(Ignored),
        check(Lint, "cargo|cross clippy").with(CARGO).of(Ignored),
        check(Lint, "cargo fmt --check").with(CARGO).of(Ignored),
        check(Lint, "cargo deny check").of(Ignored),
        check(Lint, "rustfmt --check").with(COMPILER),
        check(Build, "cargo|cross|wasm-pack|trunk build|b").with(CARGO).of(Ignored),
        check(Lint, "cargo doc").with(CARGO).of(Ignored),
        check(Build, "rustc").with(COMPILER).of(Files),
        tasks("cargo make|xtask", "", ""),
    ]),
    (Go, &[
        check(Test, "go test").with(GO),
        check(Test, "gotestsum").with(GO).like("go test"),
        chore("ginkgo bootstrap|generate|watch|labels|outline"),
        check(Test, "ginkgo").with(GO),
        check(Lint, "go vet").with(GO),
        check(Lint, "golangci-lint run").with(GO),
        check(Lint, "staticcheck|revive|errcheck|gosec|govulncheck").with(GO),
        check(Build, "go build").with(GO),
        tasks("mage", "", "").with(TASK),
    ]),
    (Jvm, &[
        chore("mvn|mvnw|mvnd|gradle|gradlew validate|help|tasks|dependencies|dependencyInsight|init|wrapper"),
        tasks("mvn|mvnw|mvnd", "", "verify package install integration-test").with(MAVEN),
        tasks("gradle|gradlew", "", "build check").with(GRADLE),
        tasks("sbt|sbtn|mill|ant", "", ""),
        tasks("lein|scala-cli|bb", "", "").of(Operands::Task),
        check(Test, "clojure|clj -M*:test|-X*:test|-A*:test").of(Ignored),
        check(Lint, "ktlint|detekt|clj-kondo"),
        check(Lint, "scalafmt --check|--test"),
        check(Build, "javac|kotlinc|scalac").with(COMPILER).of(Files),
    ]),
    (DotNet, &[
        check(Test, "dotnet test|vstest").with(DOTNET),
        check(Lint, "dotnet format --verify-no-changes").with(DOTNET),
        check(Build, "dotnet build|msbuild").with(DOTNET),
        check(Build, "msbuild").with(DOTNET).of(Ignored),
    ]),
    (Native, &[
        check(Test, "ctest").with(CTEST).of(Ignored),
        check(Test, "meson test").with(CTEST).of(TestNames),
        check(Test, "pio|platformio|fpm|xmake test").of(Ignored),
        check(Lint, "clang-tidy|cppcheck|cpplint"),
        check(Lint, "clang-format --Werror|-Werror").with(FORMATTER),
        check(Test, "cmake --build --target=test|--target=check|-t=test").with(CMAKE).of(Ignored).like("ctest"),
        check(Build, "cmake --build").with(CMAKE).of(Ignored),
        check(Build, "meson compile").with(CMAKE).of(Ignored),
        check(Build, "gcc|g++|cc|c++|clang|clang++|gfortran|nvcc").with(COMPILER).of(Files),
        tasks("ninja", "build", "").with(NINJA),
    ]),
    (Swift, &[
        chore("swift test list"),
        check(Test, "swift test").with(SWIFT).of(Ignored),
        check(Test, "tuist test").of(Ignored),
        check(Build, "swift build").with(SWIFT).of(Ignored),
        check(Build, "swiftc").with(COMPILER).of(Files),
        chore("swiftlint rules|autocorrect"),
        check(Lint, "swiftlint lint").like("swiftlint"),
        check(Lint, "swiftlint"),
        tasks("xcodebuild", "build", "test-without-building").with(XCODE),
        tasks("fastlane", "", "scan"),
    ]),
    (Ruby, &[
        check(Test, "rspec|parallel_rspec|cucumber").with(RSPEC),
        check(Test, "rails test|t").with(RSPEC),
        tasks("rails", "", "").of(Operands::Task),
        check(Types, "srb|steep tc|check"),
        check(Lint, "rubocop|standardrb|brakeman|reek").with(RUBOCOP),
        check(Build, "ruby -c|-wc|-cw").of(Files),
        tasks("rake", "test", "").with(RAKE),
    ]),
    (Php, &[
        check(Test, "phpunit|pest|paratest|behat|simple-phpunit").with(PHP),
        check(Test, "artisan|sail test|dusk").with(PHP),
        check(Test, "codecept|phpspec run").with(PHP),
        check(Types, "phpstan analyse|analyze").with(PHP),
        chore("phpstan clear-result-cache|dump-parameters|diagnose|list"),
        check(Types, "phpstan").with(PHP).like("phpstan analyse"),
        check(Types, "psalm").with(PHP),
        check(Lint, "phpcs|phpmd|parallel-lint").with(PHP),
        check(Lint, "pint --test"),
        check(Lint, "php-cs-fixer check"),
        check(Lint, "php-cs-fixer fix --dry-run").with(FORMATTER),
        check(Build, "php -l").of(Files),
        chore("composer validate|check-platform-reqs"),
        recipes("composer run|run-script", Book::Composer, "").with(TASK).like("composer"),
        recipes("composer", Book::Composer, "").with(TASK),
    ]),
    (Beam, &[
        check(Test, "mix test|coveralls").with(MIX),
        check(Types, "mix|rebar3 dialyzer").with(MIX),
        check(Lint, "mix credo").with(MIX),
        check(Lint, "mix format --check-formatted"),
        check(Build, "mix|rebar3 compile").with(MIX),
        tasks("mix do", "", ""),
        tasks("mix", "", "").of(Operands::Task),
        check(Test, "rebar3 eunit|ct"),
        check(Test, "gleam test"),
        check(Build, "gleam build|check"),
    ]),
    (Dart, &[
        check(Test, "dart|flutter test").with(DART),
        check(Types, "dart|flutter analyze"),
        check(Lint, "dart format --set-exit-if-changed"),
        check(Build, "flutter|dart build|compile").of(Ignored),
        tasks("melos", "", ""),
    ]),
    (Haskell, &[
        check(Test, "cabal|stack test|v2-test").with(HASKELL).of(Ignored),
        check(Build, "cabal|stack build|v2-build").with(HASKELL).of(Ignored),
        check(Lint, "hlint"),
    ]),
    (OCaml, &[check(Test, "dune runtest|test"), check(Build, "dune build").with(BUNDLER).of(Ignored)]),
    (Zig, &[
        check(Test, "zig build test").of(Ignored),
        check(Test, "zig test"),
        check(Lint, "zig fmt --check"),
        check(Build, "zig build|build-exe|build-lib").of(Ignored),
    ]),
    (Perl, &[check(Test, "prove").with(PROVE), check(Lint, "perlcritic"), check(Build, "perl -c|-wc|-cw").of(Files)]),
    (Lua, &[check(Test, "busted"), check(Test, "luarocks test"), check(Lint, "luacheck|selene"), check(Lint, "stylua --check")]),
    (R, &[check(Test, "R CMD check").of(Ignored)]),
    (Nim, &[check(Test, "nimble test"), check(Build, "nimble|nim build|c|check")]),
    (Crystal, &[check(Test, "crystal spec"), check(Build, "crystal|shards build"), check(Lint, "ameba")]),
    (D, &[check(Test, "dub test"), check(Build, "dub build")]),
    (Elm, &[chore("elm-test init|install"), check(Test, "elm-test"), check(Build, "elm make"), check(Lint, "elm-review")]),
    (Solidity, &[
        check(Test, "forge|hardhat|truffle|brownie|ape test").with(FORGE),
        check(Build, "forge|hardhat|truffle build|compile"),
        check(Lint, "forge fmt --check"),
        check(Lint, "solhint|slither"),
    ]),
    (Terraform, &[
        check(Test, "terraform|tofu test"),
        check(Types, "terraform|tofu|terragrunt validate").with(TERRAFORM),
        check(Lint, "terraform|tofu fmt -check|--check"),
        check(Lint, "tflint|tfsec|checkov").with(TERRAFORM),
    ]),
    (Other, &[
        check(Test, "bats|shellspec"),
        check(Test, "dbt|molecule|opa|conftest test").of(Ignored),
        check(Lint, "shellcheck|hadolint|yamllint|actionlint|ansible-lint|markdownlint|markdownlint-cli2|stylelint|cfn-lint|kubeconform"),
        check(Lint, "helm|buf|sqlfluff|spectral lint"),
        check(Lint, "ansible-playbook --syntax-check"),
        check(Build, "bash|sh|zsh -n").of(Files),
        check(Build, "mkdocs|mdbook|jekyll build").of(Ignored),
        check(Build, "sphinx-build").of(Ignored),
        check(Build, "docker|podman build").of(Ignored),
        check(Build, "docker compose|buildx build").of(Ignored),
    ]),
    (Any, &[
        check(Test, "bazel|bazelisk|buck2|pants|plz test|coverage").with(BAZEL).of(Labels),
        check(Build, "bazel|bazelisk|buck2|plz build").with(BAZEL).of(Labels),
        check(Test, "nix flake check").of(Ignored),
        check(Build, "nix build").of(Ignored),
        check(Test, "raco|v|odin|spago|lake|scarb|anchor|bal|roc test").of(Ignored),
        check(Build, "spago|lake|scarb|anchor|alr|odin build").of(Ignored),
        check(Test, "Invoke-Pester|invoke-pester"),
        check(Lint, "pre-commit|prek|lefthook run").of(Labels),
        check(Lint, "prettier --check|-c|-l|--list-different").with(FORMATTER),
        recipes("make|gmake|mingw32-make", Book::Make, "build").with(MAKE).of(Operands::Tasks),
        recipes("just", Book::Just, "").with(TASK).of(Operands::Tasks),
        tasks("task|go-task", "", "").with(TASK),
        tasks("mise|pixi|devbox run", "", "").with(TASK).of(Operands::Task),
    ]),
];
