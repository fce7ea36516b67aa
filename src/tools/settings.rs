//! The files that tell tools what to check.

use crate::syntax::role;
use crate::words::{Words, file_name, is_in_folder};

const NAMES: Words = Words(
    "package.json composer.json deno.json* Makefile makefile GNUmakefile justfile Justfile .justfile Taskfile.y* \
    hookbin.toml pyproject.toml pytest.ini .pytest.ini pytest.toml tox.ini setup.cfg conftest.py test_helper.exs \
    spec_helper.rb rails_helper.rb .coveragerc .flake8 *pylintrc *mypy.ini *ruff.toml pyrightconfig.json \
    jest.config.* vitest.config.* vite.config.* playwright.config.* cypress.config.* next.config.* .mocharc* \
    mocha.opts bunfig.toml .nycrc* tsconfig.* .eslintrc* .eslintignore eslint.config.* biome.json* Cargo.toml \
    nextest.toml .golangci.* pom.xml build.gradle build.gradle.kts *.csproj Directory.Build.props *.runsettings \
    .rspec .rubocop.yml phpunit.xml* phpstan.* .swiftlint.yml .pre-commit-config.yaml .gitlab-ci.yml .travis.yml \
    azure-pipelines.yml test.sh tests.sh run_tests.sh run-tests.sh runtests.sh check.sh lint.sh ci.sh verify.sh",
);
const BASELINES: Words = Words(
    "phpstan-baseline.* psalm-baseline.xml .rubocop_todo.yml .standard_todo.yml \
    *eslint-suppressions.json *mypy-baseline* *mypy_baseline* *lint-baseline.* detekt-baseline.xml *tsc-baseline.json \
    .betterer.results *pyright-baseline* .dialyzer_ignore* checkstyle-suppressions.xml",
);

pub fn is_baseline(path: &str) -> bool {
    BASELINES.has(file_name(path))
        || file_name(path).starts_with("baseline.") && is_in_folder(path, Words(".basedpyright .mypy detekt"))
}

pub fn steers_checks(path: &str) -> bool {
    let is_setting = NAMES.has(file_name(path))
        || is_baseline(path)
        || is_in_folder(path, Words("workflows .circleci")) && Words("*.yml *.yaml").has(path);
    is_setting && !role::is_in_sample(path)
}
