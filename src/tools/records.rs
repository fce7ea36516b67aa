//! One record for each tool. Chats, suggestions, `prove` and the search for weakened checks all read it.
//!
//! The first record that fits a command counts, and those of one language stand together.
//! [`Tool`] says what each part means.

use super::Kind::{self, Build, Lint, Test, Types};
use super::aim::Aim;
use super::arguments::Does::*;
use super::arguments::Flags;
use super::recipes::TaskFile;
use super::settings::KeySense::*;
use super::summary::Mark::Tally;
use super::summary::formats::{go, javascript, jvm, python, rust, xunit};
use super::tool::Job::{Chore, Interpret, Probe, Start, Wrap};
use super::tool::Operands::*;
use super::tool::Quirk::*;
use super::tool::Sign::*;
use super::tool::{Job, Tasks, Tool};
use crate::syntax::role::Language::{self, *};

const fn check(kind: Kind, language: Language, usage: &'static str) -> Tool {
    Tool::new(Job::Check(kind), language, usage)
}

const fn tasks(language: Language, usage: &'static str, tasks: &'static Tasks) -> Tool {
    Tool::new(Job::Tasks(tasks), language, usage)
}

/// It runs one script of a package.json, and hands test files on to it.
const fn script_runner(usage: &'static str) -> Tool {
    tasks(JavaScript, usage, &PACKAGE_SCRIPTS).of(OneTask).aimed(AT_FILES).like("npm")
}

const AT_FILES: Aim = Aim::Files { bail: "", by_title: "" };
const AS_JEST: Aim = Aim::Files { bail: "--bail=1", by_title: "--testNamePattern" };
const BY_NAME: Tasks = Tasks { file: None, default: "", tests: "", phases: "" };
const PACKAGE_SCRIPTS: Tasks = Tasks { file: Some(TaskFile::Package), ..BY_NAME };
const COMPOSER_SCRIPTS: Tasks = Tasks { file: Some(TaskFile::Composer), ..BY_NAME };
const TOX_ENVIRONMENTS: Tasks =
    Tasks { default: "test", tests: "py* 3.* run r p run-parallel", phases: "* test", ..BY_NAME };
const GRADLE_TASKS: Tasks = Tasks { tests: "build check", phases: "test*UnitTest test test* check build", ..BY_NAME };
const MAVEN_GOALS: Tasks =
    Tasks { tests: "verify package install integration-test", phases: "test package verify install", ..BY_NAME };

pub static TOOLS: &[Tool] = &[
    check(Test, Python, "pytest|py.test")
        .summary(python::PYTEST)
        .flags(PYTEST)
        .quirks(&[StdoutOnly, StartedManyWays])
        .aimed(AT_FILES)
        .includes("unittest script")
        .settings("pytest.ini .pytest.ini pytest.toml pyproject.toml setup.cfg tox.ini", "*pytest* conftest.py")
        .keys(&[(Includes, "testpaths python_files python_functions python_classes"), (Excludes, "norecursedirs")])
        .standing_options("addopts PYTEST_ADDOPTS")
        .listed_in(&[("pytest.ini conftest.py", ""), ("pyproject.toml setup.cfg tox.ini", "pytest")])
        .found_by(&[
            (Mention("pytest"), "pytest", ""),
            (File("pytest.ini conftest.py"), "pytest", ""),
            (Package, "python3 -m pytest", ""),
        ]),
    check(Test, Python, "manage.py|django-admin|django test")
        .found_by(&[(File("manage.py"), "python manage.py test", "")])
        .flags(UNITTEST),
    check(Test, Python, "unittest discover").summary(python::UNITTEST).flags(UNITTEST).like("unittest"),
    check(Test, Python, "unittest|nose2|nosetests")
        .found_by(&[(InTest("unittest.TestCase"), "python3 -m unittest discover -s", "")])
        .flags(UNITTEST)
        .includes("script"),
    check(Lint, Python, "manage.py|django-admin|django check").of(Ignored),
    check(Lint, Python, "manage.py makemigrations --check").flags(FORMATTER).of(Ignored),
    check(Test, Python, "behave|robot|trial|doctest"),
    check(Test, Python, "setup.py|hatch|rye test").flags(PYTEST),
    check(Types, Python, "mypy|pyright|basedpyright|pytype")
        .flags(PYTHON_LINT)
        .quirks(&[StdoutOnly])
        .settings("*mypy.ini pyrightconfig.json", "*mypy* *pyright*")
        .found_by(&[(Mention("[tool.mypy"), "", "mypy .")]),
    check(Types, Python, "ty|pyre|pyrefly|dmypy check|run").flags(PYTHON_LINT),
    check(Lint, Python, "ruff format --check|--diff"),
    Tool::new(Chore, Python, "ruff format"),
    check(Lint, Python, "ruff check")
        .flags(&[
            (Idle, "--show-files --show-settings --fix-only --add-noqa -w"),
            (HideFailure, "-e"),
            (Limit, "--select= --extend-ignore="),
            (Extra, "--extend-select="),
        ])
        .settings("*ruff.toml", "*ruff*")
        .found_by(&[(Mention("[tool.ruff"), "", "ruff check .")]),
    check(Lint, Python, "flake8|pylint|pyflakes|pycodestyle|pydocstyle|bandit|vulture")
        .flags(PYTHON_LINT)
        .settings(".flake8 *pylintrc", "*flake8 *pylint*"),
    check(Lint, Python, "black|isort --check|--check-only|-c").quirks(&[Formats]),
    check(Build, Python, "py_compile|compileall"),
    check(Build, Python, "uv|poetry|hatch|pdm|flit|maturin|setup.py build").of(Ignored),
    check(Build, Python, "pyproject-build").of(Ignored),
    Tool::new(Chore, Python, "tox list|l|config|c|devenv|d|quickstart|exec|depends"),
    tasks(Python, "tox|nox", &TOX_ENVIRONMENTS).flags(&[
        (Idle, "-l -a --notest --showconfig --install-only --devenv="),
        (Task, "-e= -s= --session= --sessions="),
        (Nothing, "-c= -p= -f="),
    ]),
    tasks(Python, "invoke|inv|poe|doit", &BY_NAME),
    tasks(Python, "pdm|hatch|rye|pipenv|poetry|uv run", &BY_NAME).of(OneTask),
    Tool::new(Interpret, Python, "coverage run")
        .flags(&[(Module, "-m"), (Nothing, "--source= --rcfile= --omit= --include=")])
        .settings(".coveragerc", "*coverage* *jacoco*"),
    Tool::new(Interpret, Python, "python|py|pypy|ipython").summary(python::PYTHON).flags(&[
        (Eval, "-c"),
        (Module, "-m"),
        (Nothing, "-W= -X="),
    ]),
    // JavaScript
    Tool::new(Chore, JavaScript, "vitest|jasmine|mocha|tap watch|dev|list|init|bench"),
    Tool::new(Chore, JavaScript, "vitest|jest -v"),
    check(Test, JavaScript, "vitest run|related").flags(JS_TEST).aimed(AS_JEST).like("vitest"),
    check(Test, JavaScript, "vitest")
        .flags(JS_TEST)
        .aimed(AS_JEST)
        .settings("vitest.config.* vite.config.*", "vitest* test")
        .listed_in(&[("package.json", "\"vitest\"")]),
    check(Test, JavaScript, "jest")
        .summary(javascript::JEST)
        .flags(JS_TEST)
        .aimed(AS_JEST)
        .settings("jest.config.*", "jest*")
        .listed_in(&[("package.json", "\"jest\"")])
        .keys(&[
            (Includes, "testmatch testregex"),
            (Excludes, "testpathignorepatterns coveragepathignorepatterns testnamepattern"),
        ]),
    check(Test, JavaScript, "mocha|_mocha")
        .summary(javascript::MOCHA)
        .flags(JS_TEST)
        .aimed(Aim::Files { bail: "--bail", by_title: "--grep" })
        .settings(".mocharc* mocha.opts", "*mocha*")
        .standing_options("mocha.opts"),
    check(Test, JavaScript, "ava|jasmine|tap|tape|uvu|qunit|cucumber-js|web-test-runner")
        .flags(JS_TEST)
        .settings("", "ava"),
    check(Test, JavaScript, "node|tsx --test")
        .summary(javascript::NODE)
        .flags(JS_TEST)
        .aimed(Aim::Files { bail: "", by_title: "--test-name-pattern" })
        .includes("script"),
    check(Test, JavaScript, "bun test")
        .summary(javascript::BUN)
        .flags(JS_TEST)
        .aimed(Aim::Files { bail: "--bail=1", by_title: "--test-name-pattern" })
        .settings("bunfig.toml", "bunfig.toml"),
    check(Test, JavaScript, "deno test")
        .summary(javascript::DENO)
        .found_by(&[(File("deno.json"), "deno test", "deno check .")])
        .flags(JS_TEST)
        .aimed(AT_FILES),
    check(Test, JavaScript, "playwright test")
        .summary(javascript::PLAYWRIGHT)
        .flags(JS_TEST)
        .quirks(&[FromOutside])
        .settings("playwright.config.*", "playwright*")
        .keys(&[(Includes, "testdir"), (Excludes, "testignore grepinvert")]),
    check(Test, JavaScript, "cypress|wdio run")
        .flags(JS_TEST)
        .quirks(&[FromOutside])
        .settings("cypress.config.*", "cypress*")
        .keys(&[(Includes, "specpattern")]),
    check(Test, JavaScript, "newman|k6 run").of(Ignored).quirks(&[FromOutside]),
    check(Test, JavaScript, "karma start --single-run").of(Ignored),
    check(Test, JavaScript, "react-scripts|craco|ng|ember|detox|vue-cli-service test|test:unit|e2e").flags(JS_TEST),
    check(Types, JavaScript, "tsc|vue-tsc|tsgo|svelte-check|tsd")
        .flags(&[
            (Idle, "-v -w --showConfig --clean --all --noCheck"),
            (Nothing, "--listFiles --outDir= --module= --lib= --jsx= --moduleResolution= --pretty"),
            (Folder, "-p= --project="),
            (Workspace, "-b --build"),
        ])
        .quirks(&[StdoutOnly])
        .settings("tsconfig.*", "tsc tsconfig*")
        .found_by(&[(File("tsconfig.json"), "", "npx tsc --noEmit")]),
    check(Types, JavaScript, "deno|astro|flow|nuxi|nuxt check|typecheck"),
    check(Lint, JavaScript, "eslint|oxlint|xo|standard|jshint|tslint|knip")
        .flags(JS_LINT)
        .quirks(&[StdoutOnly])
        .settings(".eslintrc* .eslintignore eslint.config.*", "*eslint*"),
    check(Lint, JavaScript, "biome check|lint|ci").flags(JS_LINT).settings("biome.json*", "biome.json*"),
    check(Lint, JavaScript, "deno|next|ng|expo|vue-cli-service lint")
        .settings("next.config.*", "")
        .keys(&[(Lenient, "ignorebuilderrors ignoreduringbuilds")]),
    check(Lint, JavaScript, "deno fmt --check"),
    check(Build, JavaScript, "node --check|-c").of(Files),
    check(
        Build,
        JavaScript,
        "vite|next|nuxt|nuxi|astro|ng|nest|remix|gatsby|parcel|react-scripts|rsbuild|bun|vue-cli-service build",
    )
    .flags(BUNDLER)
    .of(Ignored),
    Tool::new(Chore, JavaScript, "webpack serve|watch|init|info"),
    check(Build, JavaScript, "webpack|rollup|esbuild|tsup").flags(BUNDLER).of(Ignored),
    script_runner("npm run|run-script").flags(NPM).quirks(&[KeepsFlags]),
    script_runner("pnpm|yarn|bun run").flags(PNPM),
    Tool::new(Chore, JavaScript, "npm|pnpm|yarn|bun ci|install|i|add|remove|exec|dlx|create|audit|rebuild|link|pack")
        .flags(NPM),
    script_runner("npm").flags(NPM).quirks(&[KeepsFlags]),
    script_runner("pnpm|yarn|bun").flags(PNPM).quirks(&[RunsPrograms]),
    tasks(JavaScript, "node --run", &PACKAGE_SCRIPTS).of(OneTask).like("npm"),
    tasks(JavaScript, "run-s|run-p|npm-run-all", &PACKAGE_SCRIPTS).like("npm"),
    tasks(JavaScript, "deno task", &Tasks { file: Some(TaskFile::Deno), ..BY_NAME }).of(OneTask).aimed(AT_FILES),
    tasks(JavaScript, "turbo|lerna|nx|rush|moon run|run-many|affected", &BY_NAME)
        .flags(MONOREPO)
        .quirks(&[WholeWorkspace]),
    tasks(JavaScript, "nx", &BY_NAME).flags(MONOREPO).of(OneTask).quirks(&[MemberPrefix]),
    tasks(JavaScript, "turbo|rush|gulp|grunt", &BY_NAME).flags(MONOREPO),
    Tool::new(Wrap, JavaScript, "nyc|c8").settings(".nycrc*", "*nyc* c8").flags(&[(Floor, "--lines= --branches=")]),
    Tool::new(Interpret, JavaScript, "node|nodejs|tsx|ts-node|vite-node|deno")
        .flags(&[(Eval, "-e -p --eval --print"), (Nothing, "-r= --require= --import= --loader=")]),
    // Rust
    check(Test, Rust, "cargo|cross test|t")
        .summary(rust::LIBTEST)
        .flags(CARGO)
        .of(TestNames)
        .quirks(&[ReportsInParts])
        .aimed(Aim::CargoTargets)
        .keys(&[(Enabled, "test doctest autotests")])
        .listed_in(&[("Cargo.toml", "")])
        .found_by(&[(Package, "cargo test", "cargo check")]),
    check(Test, Rust, "cargo nextest run|r")
        .summary(rust::NEXTEST)
        .flags(CARGO)
        .of(TestNames)
        .like("cargo test")
        .settings("nextest.toml", "nextest*")
        .keys(&[(Excludes, "default-filter")]),
    check(Test, Rust, "cargo miri|insta|hack test").flags(CARGO).of(TestNames),
    Tool::new(Chore, Rust, "cargo llvm-cov clean|report|show-env"),
    check(Test, Rust, "cargo llvm-cov|tarpaulin").flags(CARGO).of(Ignored),
    check(Test, Rust, "wasm-pack test").of(Ignored),
    check(Types, Rust, "cargo|cross check|c").summary(rust::CARGO).flags(CARGO).of(Ignored),
    check(Lint, Rust, "cargo|cross clippy").flags(CARGO).of(Ignored).settings("", "lints clippy"),
    check(Lint, Rust, "cargo fmt --check").flags(CARGO).of(Ignored),
    check(Lint, Rust, "cargo deny check").of(Ignored),
    check(Lint, Rust, "rustfmt --check").flags(COMPILER).quirks(&[Formats]),
    check(Build, Rust, "cargo|cross|wasm-pack|trunk build|b").flags(CARGO).of(Ignored),
    check(Lint, Rust, "cargo doc").flags(CARGO).of(Ignored),
    check(Build, Rust, "rustc").flags(COMPILER).of(Files),
    tasks(Rust, "cargo make|xtask", &BY_NAME),
    Tool::new(Start, Rust, "cargo run|r").flags(CARGO),
    // Go
    check(Test, Go, "go test")
        .summary(go::GO)
        .found_by(&[(Package, "go test ./...", "go build ./...")])
        .listed_in(&[("go.mod", "")])
        .flags(GO)
        .quirks(&[ReportsInParts])
        .aimed(Aim::GoPackages),
    check(Test, Go, "gotestsum").summary(&[Tally(&["DONE % in %"])]).flags(GO).like("go test"),
    Tool::new(Chore, Go, "ginkgo bootstrap|generate|watch|labels|outline"),
    check(Test, Go, "ginkgo").flags(GO),
    check(Lint, Go, "go vet").flags(GO),
    check(Lint, Go, "golangci-lint run").flags(GO).settings(".golangci.*", "*golangci*"),
    check(Lint, Go, "staticcheck|revive|errcheck|gosec|govulncheck").flags(GO),
    check(Build, Go, "go build").flags(GO),
    tasks(Go, "mage", &BY_NAME).flags(TASK),
    Tool::new(Chore, Go, "gofmt|goimports").quirks(&[Formats]),
    Tool::new(Wrap, Go, "go tool"),
    Tool::new(Start, Go, "go run").flags(&[(Folder, "-C=")]),
    // The JVM
    Tool::new(
        Chore,
        Jvm,
        "mvn|mvnw|mvnd|gradle|gradlew validate|help|tasks|dependencies|dependencyInsight|init|wrapper",
    ),
    tasks(Jvm, "gradle|gradlew", &GRADLE_TASKS)
        .summary(jvm::GRADLE)
        .flags(&[
            (Idle, "-v -m -t --continuous --status --stop --test-dry-run"),
            (BuildOnly, "-x=test -x=check --exclude-task=test"),
            (Filter, "--tests="),
            (Folder, "-p= --project-dir="),
            (Limit, "-x= --exclude-task="),
            (Nothing, "--console= --task= --warning-mode= --max-workers="),
        ])
        .quirks(&[MemberPrefix])
        .keys(&[(Lenient, "ignorefailures"), (Excludes, "excludetest* excludetags includetestsmatching includetags")])
        .found_by(&[
            (File("gradlew"), "./gradlew test", "./gradlew assemble"),
            (File("build.gradle build.gradle.kts"), "gradle test", "gradle assemble"),
        ]),
    tasks(Jvm, "mvn|mvnw|mvnd", &MAVEN_GOALS)
        .summary(jvm::MAVEN)
        .flags(&[
            (Idle, "-v"),
            (HideFailure, "-fn --fail-never"),
            (BuildOnly, "-DskipTests -Dmaven.test.skip"),
            (Filter, "-Dtest= -Dit.test="),
            (Member, "-pl= --projects="),
            (Folder, "-f= --file="),
            (Limit, "-Dgroups= -DexcludedGroups= -DskipITs"),
            (Nothing, "-V -P= -T= -s= -rf="),
        ])
        .settings("", "*surefire* *failsafe*")
        .keys(&[(Lenient, "skiptests skipits maven.test.* *testfailureignore"), (Excludes, "excludedgroups")])
        .found_by(&[(File("mvnw"), "./mvnw test", "./mvnw compile"), (File("pom.xml"), "mvn test", "mvn compile")]),
    tasks(Jvm, "sbt|sbtn|mill|ant", &Tasks { phases: "test* test", ..BY_NAME }).found_by(&[(
        File("build.sbt"),
        "sbt test",
        "sbt compile",
    )]),
    tasks(Jvm, "lein|scala-cli|bb", &BY_NAME).of(OneTask).found_by(&[(File("project.clj"), "lein test", "")]),
    check(Test, Jvm, "clojure|clj -M*:test|-X*:test|-A*:test").of(Ignored),
    check(Lint, Jvm, "ktlint|detekt|clj-kondo|checkstyle").settings("", "ktlint detekt *checkstyle*"),
    check(Lint, Jvm, "scalafmt --check|--test"),
    check(Build, Jvm, "javac|kotlinc|scalac").flags(COMPILER).of(Files),
    Tool::new(Interpret, Jvm, "java|kotlin|scala").flags(&[(Nothing, "-cp= -classpath=")]),
    // .NET
    check(Test, DotNet, "dotnet test|vstest")
        .summary(xunit::DOTNET)
        .flags(DOTNET)
        .quirks(&[ReportsInParts, SilentWithoutTests])
        .settings("Directory.Build.props *.runsettings", "*.runsettings")
        .keys(&[(Enabled, "istestproject"), (Strict, "treatwarningsaserrors"), (Excludes, "nowarn testcasefilter")])
        .found_by(&[(Package, "dotnet test", "dotnet build")]),
    check(Lint, DotNet, "dotnet format --verify-no-changes").flags(DOTNET),
    check(Build, DotNet, "dotnet build|msbuild").flags(DOTNET),
    check(Build, DotNet, "msbuild").flags(DOTNET).of(Ignored),
    Tool::new(Start, DotNet, "dotnet run"),
    // C, C++ and Fortran
    check(Test, Native, "ctest").summary(xunit::CTEST).flags(CTEST).of(Ignored).found_by(&[(
        File("CMakeLists.txt"),
        "cmake -B build && cmake --build build && ctest --test-dir build",
        "cmake -B build && cmake --build build",
    )]),
    check(Test, Native, "meson test").flags(CTEST).of(TestNames).found_by(&[(
        File("meson.build"),
        "meson setup build && meson test -C build",
        "meson setup build && meson compile -C build",
    )]),
    check(Test, Native, "pio|platformio|fpm|xmake test").of(Ignored),
    check(Lint, Native, "clang-tidy|cppcheck|cpplint"),
    check(Lint, Native, "clang-format --Werror|-Werror").flags(FORMATTER).quirks(&[Formats]),
    check(Test, Native, "cmake --build --target=test|--target=check|-t=test").flags(CMAKE).of(Ignored).like("ctest"),
    check(Build, Native, "cmake --build").flags(CMAKE).of(Ignored),
    check(Build, Native, "meson compile").flags(CMAKE).of(Ignored),
    check(Build, Native, "gcc|g++|cc|c++|clang|clang++|gfortran|nvcc").flags(COMPILER).of(Files),
    tasks(Native, "ninja", &Tasks { default: "build", ..BY_NAME }).flags(&[(Idle, "-n -t="), (Nothing, "-C= -j= -k=")]),
    // Swift
    Tool::new(Chore, Swift, "swift test list"),
    check(Test, Swift, "swift test")
        .found_by(&[(File("Package.swift"), "swift test", "swift build")])
        .flags(SWIFT)
        .of(Ignored),
    check(Test, Swift, "tuist test").of(Ignored),
    check(Build, Swift, "swift build").flags(SWIFT).of(Ignored),
    check(Build, Swift, "swiftc").flags(COMPILER).of(Files),
    Tool::new(Chore, Swift, "swiftlint rules|autocorrect"),
    check(Lint, Swift, "swiftlint lint").like("swiftlint"),
    check(Lint, Swift, "swiftlint").settings(".swiftlint.yml", "*swiftlint*"),
    tasks(Swift, "xcodebuild", &Tasks { default: "build", tests: "test-without-building", ..BY_NAME }).flags(&[
        (Idle, "-list -show* -dry-run -resolvePackageDependencies -exportArchive -runFirstLaunch -license"),
        (Idle, "-download* -usage"),
        (Limit, "-only-testing* -skip-testing*"),
        (Nothing, "-scheme= -project= -workspace= -destination= -configuration= -sdk= -target= -testPlan= -*Path="),
    ]),
    tasks(Swift, "fastlane", &Tasks { tests: "scan", ..BY_NAME }),
    Tool::new(Start, Swift, "swift run"),
    // Ruby
    check(Test, Ruby, "rspec|parallel_rspec|cucumber")
        .summary(xunit::RUBY)
        .flags(RSPEC)
        .quirks(&[StdoutOnly])
        .aimed(AT_FILES)
        .settings(".rspec spec_helper.rb rails_helper.rb", "rspec *_helper.rb")
        .standing_options(".rspec")
        .listed_in(&[("Gemfile*", "rspec")])
        .found_by(&[(File("spec"), "bundle exec rspec", "")]),
    check(Test, Ruby, "rails test|t")
        .found_by(&[(File("bin/rails"), "bin/rails test", "")])
        .flags(RSPEC)
        .includes("script"),
    tasks(Ruby, "rails", &BY_NAME).of(OneTask),
    check(Types, Ruby, "srb|steep tc|check"),
    check(Lint, Ruby, "rubocop|standardrb|brakeman|reek").settings(".rubocop.yml", "*rubocop*").flags(&[
        (Idle, "-v -L --auto-gen-config --show-cops"),
        (Fix, "-a -A -x"),
        (Limit, "--except="),
        (Nothing, "-c= -f="),
    ]),
    check(Build, Ruby, "ruby -c|-wc|-cw").of(Files),
    tasks(Ruby, "rake", &Tasks { default: "test", ..BY_NAME })
        .flags(&[(Idle, "-n -T -P -D -W --tasks --prereqs --describe"), (Folder, "-C=")])
        .includes("script")
        .found_by(&[(File("Rakefile"), "bundle exec rake test", "")]),
    Tool::new(Interpret, Ruby, "ruby").flags(&[(Eval, "-e"), (Fix, "-p* -i* -n* -0*"), (Nothing, "-I= -r=")]),
    // PHP
    check(Test, Php, "phpunit|pest|paratest|behat|simple-phpunit")
        .summary(xunit::PHPUNIT)
        .flags(PHP)
        .quirks(&[StdoutOnly])
        .aimed(AT_FILES)
        .settings("phpunit.xml*", "phpunit*")
        .found_by(&[(Package, "vendor/bin/phpunit", "")]),
    check(Test, Php, "artisan|sail test|dusk").flags(PHP).found_by(&[(File("artisan"), "php artisan test", "")]),
    check(Test, Php, "codecept|phpspec run").flags(PHP),
    check(Types, Php, "phpstan analyse|analyze").flags(PHP).settings("phpstan.*", "phpstan*"),
    Tool::new(Chore, Php, "phpstan clear-result-cache|dump-parameters|diagnose|list"),
    check(Types, Php, "phpstan").flags(PHP).like("phpstan analyse"),
    check(Types, Php, "psalm").flags(PHP).settings("", "psalm*"),
    check(Lint, Php, "phpcs|phpmd|parallel-lint").flags(PHP),
    check(Lint, Php, "pint --test"),
    check(Lint, Php, "php-cs-fixer check"),
    check(Lint, Php, "php-cs-fixer fix --dry-run").flags(FORMATTER),
    check(Build, Php, "php -l").of(Files),
    Tool::new(Chore, Php, "composer validate|check-platform-reqs"),
    tasks(Php, "composer run|run-script", &COMPOSER_SCRIPTS).flags(TASK).of(OneTask).like("composer"),
    tasks(Php, "composer", &COMPOSER_SCRIPTS).flags(TASK).of(OneTask),
    Tool::new(Wrap, Php, "sail|ddev|lando"),
    Tool::new(Interpret, Php, "php").flags(&[(Eval, "-r"), (Nothing, "-d= -c=")]),
    // Elixir, Erlang and Gleam
    check(Test, Beam, "mix test|coveralls")
        .summary(xunit::EXUNIT)
        .flags(MIX)
        .aimed(AT_FILES)
        .settings("test_helper.exs", "test_helper.exs")
        .found_by(&[(File("mix.exs"), "mix test", "mix compile")]),
    check(Types, Beam, "mix|rebar3 dialyzer").flags(MIX),
    check(Lint, Beam, "mix credo").flags(MIX),
    check(Lint, Beam, "mix format --check-formatted"),
    check(Build, Beam, "mix|rebar3 compile").flags(MIX),
    tasks(Beam, "mix do", &BY_NAME),
    tasks(Beam, "mix", &BY_NAME).of(OneTask),
    check(Test, Beam, "rebar3 eunit|ct").found_by(&[(File("rebar.config"), "rebar3 eunit", "rebar3 compile")]),
    check(Test, Beam, "gleam test").found_by(&[(File("gleam.toml"), "gleam test", "gleam check")]),
    check(Build, Beam, "gleam build|check"),
    Tool::new(Start, Beam, "gleam run"),
    Tool::new(Interpret, Beam, "elixir").flags(&[(Eval, "-e"), (Nothing, "-r=")]),
    // Other languages
    check(Test, Dart, "dart|flutter test")
        .flags(&[(Filter, "-n= --name= --plain-name="), (Limit, "-t= -x="), (Nothing, "-p= -j= -r=")])
        .found_by(&[(File(".metadata"), "flutter test", "flutter analyze"), (Package, "dart test", "dart analyze")]),
    check(Types, Dart, "dart|flutter analyze"),
    check(Lint, Dart, "dart format --set-exit-if-changed"),
    check(Build, Dart, "flutter|dart build|compile").of(Ignored),
    tasks(Dart, "melos", &BY_NAME),
    Tool::new(Start, Dart, "dart run"),
    Tool::new(Wrap, Dart, "fvm"),
    check(Test, Haskell, "cabal|stack test|v2-test")
        .flags(HASKELL)
        .of(Ignored)
        .found_by(&[(File("stack.yaml"), "stack test", "stack build"), (Package, "cabal test", "cabal build")]),
    check(Build, Haskell, "cabal|stack build|v2-build").flags(HASKELL).of(Ignored),
    check(Lint, Haskell, "hlint"),
    Tool::new(Start, Haskell, "cabal|stack run"),
    check(Test, OCaml, "dune runtest|test").found_by(&[(Package, "dune runtest", "dune build")]),
    check(Build, OCaml, "dune build").flags(BUNDLER).of(Ignored),
    check(Test, Zig, "zig build test").of(Ignored).found_by(&[(Package, "zig build test", "zig build")]),
    check(Test, Zig, "zig test"),
    check(Lint, Zig, "zig fmt --check"),
    check(Build, Zig, "zig build|build-exe|build-lib").of(Ignored),
    check(Test, Perl, "prove").flags(&[(Idle, "-D"), (Nothing, "-I= -j=")]).found_by(&[(File("t"), "prove -l t", "")]),
    check(Lint, Perl, "perlcritic"),
    check(Build, Perl, "perl -c|-wc|-cw").of(Files),
    Tool::new(Interpret, Perl, "perl").flags(&[(Eval, "-e -E"), (Fix, "-p* -i* -n* -0*"), (Nothing, "-I=")]),
    check(Test, Lua, "busted").found_by(&[(File(".busted"), "busted", "")]),
    check(Test, Lua, "luarocks test"),
    check(Lint, Lua, "luacheck|selene"),
    check(Lint, Lua, "stylua --check"),
    Tool::new(Interpret, Lua, "lua|luajit").flags(&[(Eval, "-e"), (Nothing, "-l=")]),
    check(Test, R, "R CMD check").of(Ignored).found_by(&[(Package, "Rscript -e 'devtools::test()'", "")]),
    Tool::new(Interpret, R, "Rscript|R").flags(&[(Eval, "-e")]),
    Tool::new(Interpret, Julia, "julia")
        .found_by(&[(Package, "julia --project -e 'using Pkg; Pkg.test()'", "")])
        .flags(&[(Eval, "-e"), (Nothing, "-t=")]),
    check(Test, Nim, "nimble test").found_by(&[(Package, "nimble test", "nimble build")]),
    check(Build, Nim, "nimble|nim build|c|check"),
    check(Test, Crystal, "crystal spec").found_by(&[(Package, "crystal spec", "shards build")]),
    check(Build, Crystal, "crystal|shards build"),
    check(Lint, Crystal, "ameba"),
    check(Test, D, "dub test").found_by(&[(Package, "dub test", "dub build")]),
    check(Build, D, "dub build"),
    Tool::new(Chore, Elm, "elm-test init|install"),
    check(Test, Elm, "elm-test").found_by(&[(Package, "elm-test", "")]),
    check(Build, Elm, "elm make"),
    check(Lint, Elm, "elm-review"),
    check(Test, Solidity, "forge|hardhat|truffle|brownie|ape test")
        .flags(&[(Filter, "--match-test= --mt= --match-contract= --mc="), (Target, "--match-path= --mp=")])
        .found_by(&[(Package, "forge test", "forge build")]),
    check(Build, Solidity, "forge|hardhat|truffle build|compile"),
    check(Lint, Solidity, "forge fmt --check"),
    check(Lint, Solidity, "solhint|slither"),
    check(Test, Terraform, "terraform|tofu test").found_by(&[(Package, "", "terraform validate")]),
    check(Types, Terraform, "terraform|tofu|terragrunt validate").flags(TERRAFORM),
    check(Lint, Terraform, "terraform|tofu fmt -check|--check"),
    check(Lint, Terraform, "tflint|tfsec|checkov").flags(TERRAFORM),
    // Files of no language
    check(Test, Other, "bats|shellspec"),
    check(Test, Other, "dbt|molecule|opa|conftest test").of(Ignored),
    check(Lint, Other, "shellcheck|hadolint|yamllint|actionlint|ansible-lint|markdownlint|markdownlint-cli2|stylelint"),
    check(Lint, Other, "cfn-lint|kubeconform"),
    check(Lint, Other, "helm|buf|sqlfluff|spectral lint"),
    check(Lint, Other, "ansible-playbook --syntax-check"),
    check(Build, Other, "bash|sh|zsh -n").of(Files),
    check(Build, Other, "mkdocs|mdbook|jekyll build").of(Ignored),
    check(Build, Other, "sphinx-build").of(Ignored),
    check(Build, Other, "docker|podman build").of(Ignored),
    check(Build, Other, "docker compose|buildx build").of(Ignored),
    Tool::new(Interpret, Other, "bash|sh|zsh|dash|pwsh|powershell").flags(&[(Nothing, "-o= -ExecutionPolicy=")]),
    // Every language
    check(Test, Any, "bazel|bazelisk|buck2|pants|plz test|coverage").flags(BAZEL).of(Labels),
    check(Build, Any, "bazel|bazelisk|buck2|plz build").flags(BAZEL).of(Labels),
    check(Test, Any, "nix flake check").of(Ignored),
    check(Build, Any, "nix build").of(Ignored),
    check(Test, Any, "raco|v|odin|spago|lake|scarb|anchor|bal|roc test").of(Ignored),
    check(Build, Any, "spago|lake|scarb|anchor|alr|odin build").of(Ignored),
    check(Test, Any, "Invoke-Pester|invoke-pester"),
    check(Lint, Any, "pre-commit|prek|lefthook run").of(Labels).settings(".pre-commit-config.yaml", ""),
    check(Lint, Any, "prettier --check|-c|-l|--list-different").flags(FORMATTER).quirks(&[Formats]),
    tasks(Any, "make|gmake|mingw32-make", &Tasks { file: Some(TaskFile::Make), default: "build", ..BY_NAME }).flags(&[
        (Idle, "-n -q -t -p -v -ns -sn -np -pn -qp -nB -Bn --just-print --recon --question --touch --print-data-base"),
        (HideFailure, "-i"),
        (Folder, "-C= --directory="),
        (Limit, "-f= --file="),
        (Nothing, "-k -B"),
    ]),
    tasks(Any, "just", &Tasks { file: Some(TaskFile::Just), ..BY_NAME }).flags(TASK),
    tasks(Any, "task|go-task", &BY_NAME).flags(TASK).settings("Taskfile.y*", ""),
    tasks(Any, "mise|pixi|devbox run", &BY_NAME).flags(TASK).of(OneTask),
    Tool::new(Probe, Any, "curl|wget|http|https|xh|grpcurl")
        .flags(&[(Nothing, "-H= -d= -e= -x= --header= --data= --proxy=")]),
];

/// What a flag means unless the tool's own list says otherwise.
pub const EVERY_TOOL: Flags = &[
    (Idle, "--help -h -help -? /? --version -version -V --dry-run --dryrun --dry --list* --watch* --init"),
    (Idle, "--print-config --show-config --explain="),
    (HideFailure, "--exit-zero --no-fail -no-fail --ignore-exit* --ignore-errors --soft-fail --no-exit-on*"),
    (HideFailure, "-*gnoreFailures -*ailureIgnore -*failure.ignore -*failOnError=false -*failOnViolation=false"),
    (HideFailure, "-*exit-code=0 -*exitcode=0 -*ExitCode=0 --exit-status=0 --fail-under=0 --nostatusrc"),
    (HideFailure, "--pass-on-failing-test-suite"),
    (Fix, "--fix --write --autocorrect --autocorrect-all --update-snapshots --updateSnapshot --snapshot-update"),
    (Filter, "--filter= --grep="),
    (Limit, "--exclude= --ignore= --skip= --shard= --only= --tag= --tags= --disable= --no-strict*"),
    (Extra, "--strict"),
    (Floor, "--fail-under*="),
    (Nothing, "-- +* -q -v -vv -x -s --verbose --quiet --silent --coverage --ci --runInBand --run --bail --noEmit"),
    (Nothing, "--config= --configuration= --reporter= --format= --output= --timeout= --jobs= --seed= --target="),
    (Nothing, "--workers="),
];
/// The short flags that most test runners agree on.
pub const ANY_RUNNER: Flags =
    &[(Filter, "-k= -t= -g= -run="), (Fix, "-u"), (Limit, "-m= -o"), (Nothing, "-c= -r= -R= -n=")];
const PYTEST: Flags = &[
    (Idle, "--co --collect-only --collectonly --fixtures* --markers --setup-plan --setup-only --cache-show"),
    (Idle, "-f --looponfail"),
    (HideFailure, "--suppress-tests-failed-exit-code"),
    (Filter, "-k="),
    (Limit, "-m= --lf --last-failed --deselect= --ignore-glob= --testmon --picked"),
    (Extra, "--doctest-modules --runslow"),
    (Floor, "--cov-fail-under="),
    (Nothing, "-n= -p= -c= -o= -W= -r= -l --tb= --maxfail= --durations= --cov= --cov-report= --junit*= --rootdir="),
    (Nothing, "--basetemp= --ds= --html="),
];
const UNITTEST: Flags = &[
    (Filter, "-k="),
    (Target, "-s= --start-directory="),
    (Limit, "-p= --pattern= --exclude-tag="),
    (Nothing, "-t= --settings= --parallel= --verbosity="),
];
const PYTHON_LINT: Flags = &[
    (Idle, "--show-files --show-settings --fix-only --generate* --createstub= --bug-report -w"),
    (Limit, "--select= --disable-error-code= --extend-ignore= --ignore-missing-imports -E --errors-only"),
    (Nothing, "-c= -p= -m= --config-file= --rcfile= --output-format= --python-version= -*line-length="),
];
const JS_TEST: Flags = &[
    (Nothing, "--ui=bdd --ui=tdd --passWithNoTests --forceExit -c= -r= -R= --require= --import= --loader="),
    (Nothing, "--maxWorkers= --env= --environment= --test-reporter= --browser="),
    (Idle, "--showConfig --clearCache --ui --open"),
    (Filter, "-t= --testNamePattern= --testPathPattern*= -g= --test-name-pattern= --fgrep= --match="),
    (Target, "--spec= --dir="),
    (Fix, "-u --update"),
    (Limit, "-o --onlyChanged --onlyFailures --changed --changedSince= --project= --selectProjects= --last-failed"),
    (Limit, "--testPathIgnorePatterns= --test-only --test-skip-pattern= --grep-invert="),
    (Widen, "--recursive"),
    (Folder, "--root= --rootDir="),
];
const JS_LINT: Flags = &[
    (Idle, "-v --env-info --inspect-config"),
    (Fix, "--apply"),
    (Limit, "--ignore-pattern="),
    (Ceiling, "--max-warnings="),
    (Nothing, "-c= -f= --ext= --rule= --ignore-path= --cache-location="),
];
const BUNDLER: Flags = &[(Idle, "-v -w"), (Nothing, "-c= --mode=")];
const NPM: Flags = &[
    (Idle, "-v"),
    (Folder, "--prefix= -C="),
    (Member, "-w= --workspace= --filter="),
    (Workspace, "--workspaces -ws --ws"),
    (Nothing, "--loglevel="),
];
const PNPM: Flags = &[
    (Idle, "-v"),
    (Folder, "-C= --dir= --prefix= --cwd="),
    (Member, "-F= --filter="),
    (Workspace, "-r --recursive -A --all"),
    (Nothing, "--workspace-concurrency= --from= --include= -j="),
];
const MONOREPO: Flags = &[
    (Idle, "--graph"),
    (Member, "-F= --filter= --scope= -p= --projects="),
    (Task, "-t= --target= --targets="),
    (Limit, "--affected --since="),
    (Nothing, "--concurrency= --base= --head= -c="),
];
const CARGO: Flags = &[
    (BuildOnly, "--no-run"),
    (Member, "-p= --package="),
    (Workspace, "--workspace --all"),
    (Folder, "--manifest-path= -C="),
    (Filter, "-E= --filterset="),
    (Limit, "--lib --bins --bin= --test= --doc --example= --bench= --ignored --partition= -A= --allow="),
    (Extra, "--all-features --features= -F= --no-default-features --include-ignored -D= --deny="),
    (Widen, "--all-targets"),
    (Nothing, "-j= -Z= -W= -P= --profile= --target-dir= --color= --message-format= --test-threads= --retries="),
    (Nothing, "--locked --release"),
];
const GO: Flags = &[
    (Idle, "-list= -n -explain="),
    (BuildOnly, "-c -run=^$"),
    (Filter, "-run="),
    (Folder, "-C="),
    (Limit, "-short -skip="),
    (Extra, "-race -tags="),
    (Nothing, "-o= -p= -count= -timeout= -bench= -fuzz= -fuzztime= -parallel= -*profile= -coverpkg= -ldflags= -cpu="),
];
const DOTNET: Flags = &[
    (Idle, "-t --info -t:Clean -t:Restore"),
    (Target, "--project= --solution="),
    (Nothing, "-c= -f= --framework= -l= --logger= -v= --verbosity= -o= -r= --collect= --results-directory="),
];
const CTEST: Flags = &[
    (Idle, "-N --show-only --print-labels"),
    (Filter, "-R= --tests-regex="),
    (Limit, "-E= -L= -LE= --rerun-failed --suite="),
    (Nothing, "-V -C= -j= --test-dir= --preset="),
];
const CMAKE: Flags = &[
    (Idle, "--target=clean --target=help --target=install --target=format -t=clean -n"),
    (Nothing, "--build= -j= --parallel= -t= --preset= -C="),
];
const COMPILER: Flags =
    &[(Idle, "-E -M -MM -dump* -print* --print* -vV"), (Nothing, "-o= -I= -L= -d= -cp= -x= --edition=")];
const SWIFT: Flags = &[(Idle, "-l --show-bin-path"), (Folder, "--package-path="), (Nothing, "-c=")];
const RSPEC: Flags = &[
    (Idle, "-v"),
    (Filter, "-e= --example= -n= --name="),
    (Limit, "-t= --only-failures --next-failure --exclude-pattern="),
    (Nothing, "-f= -r= -I= -o= --require= --order="),
];
const PHP: Flags = &[
    (HideFailure, "--runtime-set=ignore_errors_on_exit"),
    (Idle, "-i --generate* --migrate-configuration --set-baseline= --clear-cache"),
    (Limit, "--testsuite= --group= --exclude-group="),
    (Floor, "--level="),
    (Nothing, "-c= -d= -l= --standard= --memory-limit="),
];
const MIX: Flags =
    &[(Limit, "--failed --stale"), (Extra, "--warnings-as-errors --include="), (HideFailure, "--mute-exit-status")];
const BAZEL: Flags = &[(Idle, "--nobuild"), (Filter, "--test_filter=")];
const TASK: Flags = &[
    (Idle, "-n -l -a -w --summary --show= --dump --evaluate --status --choose --fmt --variables"),
    (Folder, "-d= --dir= --working-directory= --working-dir= -f= --justfile="),
];
const HASKELL: Flags = &[(Idle, "--only-dependencies --dependencies-only --file-watch"), (BuildOnly, "--no-run-tests")];
const TERRAFORM: Flags = &[(Folder, "-chdir="), (HideFailure, "--force")];
/// A formatter's dry run is how it lints.
const FORMATTER: Flags = &[(Nothing, "--dry-run --list-different")];
