//! The flags that matter for each tool, beyond those that mean the same everywhere.

use super::arguments::Flags;
use super::arguments::Role::*;

pub const PYTEST: Flags = &[
    (
        Idle,
        "--co --collect-only --collectonly --fixtures* --markers --setup-plan --setup-only --cache-show -f \
         --looponfail",
    ),
    (Swallows, "--suppress-tests-failed-exit-code"),
    (Filter, "-k="),
    (Limit, "-m= --lf --last-failed --deselect= --ignore-glob= --testmon --picked"),
    (Extra, "--doctest-modules --cov-fail-under= --runslow"),
    (
        Plain,
        "-n= -p= -c= -o= -W= -r= --tb= --maxfail= --durations= --cov= --cov-report= --junitxml= --junit-xml= \
         --rootdir= --basetemp= --ds= --html= -l",
    ),
];
pub const UNITTEST: Flags = &[
    (Filter, "-k="),
    (Target, "-s= --start-directory="),
    (Limit, "-p= --pattern= --exclude-tag="),
    (Plain, "-t= --settings= --parallel= --verbosity="),
];
pub const PYTHON_LINT: Flags = &[
    (Idle, "--show-files --show-settings --fix-only --generate* --createstub= --bug-report -w"),
    (Limit, "--select= --disable= --extend-ignore= --ignore-missing-imports -E --errors-only"),
    (
        Plain,
        "-c= --config-file= --rcfile= --output-format= --python-version= --line-length= --max-line-length= -p= -m=",
    ),
];
pub const TOX: Flags = &[
    (Idle, "-l -a --notest --showconfig --install-only --devenv="),
    (Task, "-e= -s= --session= --sessions="),
    (Plain, "-c= -p= -f="),
];
pub const JS_TEST: Flags = &[
    (Idle, "-v --showConfig --clearCache --ui --open"),
    (
        Filter,
        "-t= --testNamePattern= --testPathPattern= --testPathPatterns= -g= --test-name-pattern= --fgrep= --match=",
    ),
    (Target, "--spec= --dir="),
    (Fixes, "-u --update"),
    (
        Limit,
        "-o --onlyChanged --onlyFailures --changed --changedSince= --project= --selectProjects= \
         --testPathIgnorePatterns= --last-failed --test-only --grep-invert=",
    ),
    (Folder, "--root= --rootDir="),
    (
        Plain,
        "-c= -r= -R= --require= --import= --loader= --maxWorkers= --env= --environment= --test-reporter= --browser=",
    ),
];
pub const JS_LINT: Flags = &[
    (Idle, "-v --env-info --inspect-config"),
    (Fixes, "--apply"),
    (Extra, "--max-warnings="),
    (Plain, "-c= -f= --ext= --rule= --ignore-path= --cache-location="),
];
pub const TSC: Flags = &[
    (Idle, "-v -w --showConfig --clean --all --noCheck"),
    (Plain, "--listFiles --outDir= --module= --lib= --jsx= --moduleResolution= --pretty"),
    (Folder, "-p= --project="),
    (Workspace, "-b --build"),
];
pub const BUNDLER: Flags = &[(Idle, "-v -w"), (Plain, "-c= --mode=")];
pub const NPM: Flags = &[
    (Idle, "-v"),
    (Folder, "--prefix= -C="),
    (Member, "-w= --workspace= --filter="),
    (Workspace, "--workspaces -ws --ws"),
    (Plain, "--loglevel="),
];
pub const PNPM: Flags = &[
    (Idle, "-v"),
    (Folder, "-C= --dir= --prefix= --cwd="),
    (Member, "-F= --filter="),
    (Workspace, "-r --recursive -A --all"),
    (Plain, "--workspace-concurrency= --from= --include= -j="),
];
pub const MONOREPO: Flags = &[
    (Idle, "--graph"),
    (Member, "-F= --filter= --scope= -p= --projects="),
    (Task, "-t= --target= --targets="),
    (Limit, "--affected --since="),
    (Plain, "--concurrency= --base= --head= -c= --configuration="),
];
pub const CARGO: Flags = &[
    (BuildsOnly, "--no-run"),
    (Member, "-p= --package="),
    (Workspace, "--workspace --all"),
    (Folder, "--manifest-path= -C="),
    (Filter, "-E= --filterset="),
    (Limit, "--lib --bins --bin= --test= --doc --example= --bench= --ignored --partition= -A="),
    (Extra, "--all-features --features= -F= --no-default-features --include-ignored -D= --deny="),
    (Plain, "-j= -Z= -W= -P= --profile= --target-dir= --color= --message-format= --test-threads= --retries="),
];
pub const GO: Flags = &[
    (Idle, "-list= -n -explain="),
    (BuildsOnly, "-c -run=^$"),
    (Filter, "-run="),
    (Folder, "-C="),
    (Limit, "-short -skip="),
    (Extra, "-race -tags="),
    (Plain, "-o= -p= -count= -timeout= -bench= -fuzz= -fuzztime= -parallel= -coverprofile= -coverpkg= -ldflags= -cpu="),
];
pub const MAVEN: Flags = &[
    (Idle, "-v"),
    (Swallows, "-fn --fail-never"),
    (BuildsOnly, "-DskipTests -Dmaven.test.skip"),
    (Filter, "-Dtest= -Dit.test="),
    (Member, "-pl= --projects="),
    (Folder, "-f= --file="),
    (Limit, "-Dgroups= -DexcludedGroups= -DskipITs"),
    (Plain, "-V -P= -T= -s= -rf="),
];
pub const GRADLE: Flags = &[
    (Idle, "-v -m -t --continuous --status --stop --test-dry-run"),
    (BuildsOnly, "-x=test -x=check --exclude-task=test"),
    (Filter, "--tests="),
    (Folder, "-p= --project-dir="),
    (Limit, "-x= --exclude-task="),
    (Plain, "--console= --task= --warning-mode= --max-workers="),
];
pub const DOTNET: Flags = &[
    (Idle, "-t --info -t:Clean -t:Restore"),
    (Target, "--project= --solution="),
    (
        Plain,
        "-c= --configuration= -f= --framework= -l= --logger= -v= --verbosity= -o= -r= --collect= --results-directory=",
    ),
];
pub const CTEST: Flags = &[
    (Idle, "-N --show-only --print-labels"),
    (Filter, "-R= --tests-regex="),
    (Limit, "-E= -L= -LE= --rerun-failed --suite="),
    (Plain, "-V -C= -j= --test-dir= --preset="),
];
pub const CMAKE: Flags = &[
    (Idle, "--target=clean --target=help --target=install --target=format -t=clean -n"),
    (Plain, "--build= -j= --parallel= -t= --preset= -C="),
];
pub const COMPILER: Flags =
    &[(Idle, "-E -M -MM -dump* -print* --print* -vV"), (Plain, "-o= -I= -L= -d= -cp= -x= --edition=")];
pub const XCODE: Flags = &[
    (
        Idle,
        "-list -show* -dry-run -resolvePackageDependencies -exportArchive -runFirstLaunch -license -download* -usage",
    ),
    (Limit, "-only-testing* -skip-testing*"),
    (
        Plain,
        "-scheme= -project= -workspace= -destination= -configuration= -sdk= -target= -derivedDataPath= -testPlan= \
         -resultBundlePath=",
    ),
];
pub const SWIFT: Flags = &[(Idle, "-l --show-bin-path"), (Folder, "--package-path="), (Plain, "-c=")];
pub const RSPEC: Flags = &[
    (Idle, "-v"),
    (Filter, "-e= --example= -n= --name="),
    (Limit, "-t= --only-failures --next-failure"),
    (Plain, "-f= -r= -I= -o= --require= --order="),
];
pub const RUBOCOP: Flags = &[(Idle, "-v -L --auto-gen-config --show-cops"), (Fixes, "-a -A -x"), (Plain, "-c= -f=")];
pub const PHP: Flags = &[
    (Swallows, "--runtime-set=ignore_errors_on_exit"),
    (Idle, "-i --generate* --migrate-configuration --set-baseline= --clear-cache"),
    (Limit, "--testsuite= --group= --exclude-group="),
    (Plain, "-c= -d= -l= --configuration= --level= --standard= --memory-limit="),
];
pub const MIX: Flags =
    &[(Limit, "--failed --stale"), (Extra, "--warnings-as-errors --include="), (Swallows, "--mute-exit-status")];
pub const DART: Flags = &[(Filter, "-n= --name= --plain-name="), (Limit, "-t= -x="), (Plain, "-p= -j= -r=")];
pub const FORGE: Flags = &[(Filter, "--match-test= --mt= --match-contract= --mc="), (Target, "--match-path= --mp=")];
pub const PROVE: Flags = &[(Idle, "-D"), (Plain, "-I= -j=")];
pub const BAZEL: Flags = &[(Idle, "--nobuild"), (Filter, "--test_filter=")];
pub const MAKE: Flags = &[
    (Idle, "-n -q -t -p -v -ns -sn -np -pn -qp -nB -Bn --just-print --recon --question --touch --print-data-base"),
    (Swallows, "-i -ik -ki -si -is"),
    (Folder, "-C= --directory="),
    (Limit, "-f= --file="),
];
pub const NINJA: Flags = &[(Idle, "-n -t="), (Plain, "-C= -j= -k=")];
pub const TASK: Flags = &[
    (Idle, "-n -l -a -w --summary --show= --dump --evaluate --status --choose --fmt --variables"),
    (Folder, "-d= --dir= --working-directory= --working-dir= -f= --justfile="),
];
pub const RAKE: Flags = &[(Idle, "-n -T -P -D -W --tasks --prereqs --describe"), (Folder, "-C=")];
pub const HASKELL: Flags =
    &[(Idle, "--only-dependencies --dependencies-only --file-watch"), (BuildsOnly, "--no-run-tests")];
pub const TERRAFORM: Flags = &[(Folder, "-chdir="), (Swallows, "--force")];
/// A formatter's dry run is how it lints.
pub const FORMATTER: Flags = &[(Plain, "--dry-run --list-different")];
pub const RUFF: Flags = &[
    (Idle, "--show-files --show-settings --fix-only --add-noqa -w"),
    (Swallows, "-e"),
    (Limit, "--select= --extend-ignore="),
    (Extra, "--extend-select="),
];
