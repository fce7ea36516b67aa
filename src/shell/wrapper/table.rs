//! Every wrapper that is seen through.

use super::{Before, Form, Place, Status, Wrapper};

const PLAIN: Wrapper = Wrapper {
    programs: "",
    subcommands: &[],
    valued: "",
    inert: "--help --version",
    script: "",
    shell: "",
    chdir: "",
    package: "",
    env: "",
    detach: "",
    before: Before::Nothing,
    form: Form::Arguments,
    place: Place::Here,
    status: Status::Decides,
    roams: false,
    works: false,
};

const UV: &str = "-p -w --python --with --with-editable --with-requirements --from --extra --group --only-group \
    --no-group --project --env-file --index --index-url --default-index --extra-index-url --config-file --cache-dir";
const DOCKER: &str = "-v -w -p -u -m -l -h -a -c -H --volume --workdir --publish --user --memory --label --hostname \
    --name --network --net --mount --env-file --entrypoint --platform --cpus --gpus --add-host --cap-add --cap-drop \
    --device --dns --expose --link --pid --ipc --pull --restart --runtime --security-opt --shm-size --tmpfs --ulimit \
    --userns --volumes-from --group-add --log-driver --log-opt --health-cmd --context --host --config";
const COMPOSE: &str = "-f -p -u -v -w -l --file --project-name --project-directory --profile --env-file --user \
    --volume --workdir --label --name --entrypoint --publish --index --context --progress --pull";

const CONTAINER: Wrapper = Wrapper {
    programs: "docker podman nerdctl",
    valued: DOCKER,
    env: "-e --env",
    detach: "-d --detach",
    before: Before::Operand,
    place: Place::Container,
    ..PLAIN
};
const REMOTE: Wrapper = Wrapper { place: Place::Remote, ..PLAIN };
const GIT: Wrapper = Wrapper { programs: "git", valued: "-c", chdir: "-C", status: Status::Masked, ..PLAIN };

pub const WRAPPERS: &[Wrapper] = &[
    // The system
    Wrapper {
        programs: "sudo doas run0 pkexec gsudo",
        valued: "-u -g -h -p -C -R -r -t -T -U --user --group --host --prompt --role --type",
        inert: "-l -v -e -V --list --edit",
        chdir: "-D --chdir",
        detach: "-b --background",
        before: Before::Assignments,
        ..PLAIN
    },
    Wrapper {
        programs: "env",
        valued: "-u --unset -P -a --argv0",
        script: "-S --split-string",
        chdir: "-C --chdir",
        before: Before::Assignments,
        ..PLAIN
    },
    Wrapper { programs: "timeout gtimeout", valued: "-s -k --signal --kill-after", before: Before::Operand, ..PLAIN },
    Wrapper { programs: "time gtime", valued: "-f -o --format --output", before: Before::Assignments, ..PLAIN },
    Wrapper { programs: "nice ionice", valued: "-n -c --adjustment --class --classdata", inert: "-p", ..PLAIN },
    Wrapper {
        programs: "nohup builtin busybox toybox unbuffer chronic noglob nocorrect winpty shx fakeroot eatmydata \
            torsocks proxychains proxychains4 valgrind corepack dbus-run-session tini dumb-init arch unshare",
        ..PLAIN
    },
    Wrapper { programs: "setsid", detach: "-f --fork", ..PLAIN },
    Wrapper { programs: "coproc", status: Status::Detached, ..PLAIN },
    Wrapper { programs: "stdbuf", valued: "-i -o -e --input --output --error", ..PLAIN },
    Wrapper { programs: "command", inert: "-v -V", ..PLAIN },
    Wrapper { programs: "exec", valued: "-a", ..PLAIN },
    Wrapper { programs: "caffeinate", valued: "-t -w", ..PLAIN },
    Wrapper { programs: "taskset chrt gosu su-exec faketime", inert: "-p", before: Before::Operand, ..PLAIN },
    Wrapper { programs: "strace ltrace", valued: "-o -e -p -s -u -E", ..PLAIN },
    Wrapper { programs: "watch", valued: "-n --interval", form: Form::Joined, status: Status::Masked, ..PLAIN },
    Wrapper {
        programs: "flock",
        valued: "-w -E --wait --timeout --conflict-exit-code",
        script: "-c --command",
        before: Before::Operand,
        ..PLAIN
    },
    Wrapper {
        programs: "xvfb-run",
        valued: "-n -s -f -e -p -w --server-num --server-args --auth-file --error-file",
        ..PLAIN
    },
    Wrapper { programs: "runuser", valued: "-u -g --user --group", before: Before::Marker("--"), ..PLAIN },
    Wrapper {
        programs: "su runuser sg script",
        valued: "-s -g --shell --group",
        script: "-c --command",
        before: Before::Operand,
        form: Form::FlagOnly,
        ..PLAIN
    },
    Wrapper { programs: "entr", shell: "-s", status: Status::Masked, ..PLAIN },
    Wrapper { programs: "systemd-run", valued: "-u -p -E --unit --property", status: Status::Masked, ..PLAIN },
    Wrapper {
        programs: "tmux",
        subcommands: &["new new-session neww new-window splitw split-window"],
        valued: "-s -n -t -x -y -l -F -L -S -f",
        chdir: "-c",
        env: "-e",
        form: Form::Either,
        status: Status::Detached,
        ..PLAIN
    },
    Wrapper {
        programs: "screen",
        valued: "-S -c -t -T -h -p -Logfile",
        inert: "-r -R -x -X -Q",
        status: Status::Detached,
        ..PLAIN
    },
    // Environments and secrets
    Wrapper { programs: "cross-env", before: Before::Assignments, ..PLAIN },
    Wrapper { programs: "cross-env-shell", before: Before::Assignments, form: Form::Joined, ..PLAIN },
    Wrapper {
        programs: "dotenv dotenvx infisical",
        subcommands: &["run"],
        valued: "-f -e --file --env --env-file --path --projectId",
        ..PLAIN
    },
    Wrapper { programs: "dotenv dotenv-cli env-cmd", before: Before::Marker("--"), ..PLAIN },
    Wrapper {
        programs: "dotenv dotenv-cli env-cmd",
        valued: "-e -f -v -c --file --environments",
        inert: "-p",
        ..PLAIN
    },
    Wrapper { programs: "railway", subcommands: &["run"], valued: "-s -e --service --environment", ..PLAIN },
    Wrapper { programs: "direnv", subcommands: &["exec"], before: Before::Operand, ..PLAIN },
    Wrapper { programs: "mise rtx", subcommands: &["exec x"], before: Before::Marker("--"), ..PLAIN },
    Wrapper { programs: "aws-vault chamber", subcommands: &["exec"], before: Before::Marker("--"), ..PLAIN },
    Wrapper {
        programs: "asdf rbenv pyenv nodenv goenv jenv fnm opam stack cabal",
        subcommands: &["exec"],
        valued: "--using --switch",
        ..PLAIN
    },
    Wrapper { programs: "volta devbox", subcommands: &["run"], before: Before::Marker("--"), ..PLAIN },
    Wrapper { programs: "nvm", subcommands: &["exec"], before: Before::Operand, ..PLAIN },
    Wrapper { programs: "rustup", subcommands: &["run"], before: Before::Operand, ..PLAIN },
    Wrapper {
        programs: "op doppler",
        subcommands: &["run"],
        valued: "-p -c --project --config --env-file --account --token",
        script: "--command",
        ..PLAIN
    },
    Wrapper { programs: "nix", subcommands: &["develop shell"], before: Before::Marker("-c --command"), ..PLAIN },
    Wrapper { programs: "nix-shell", before: Before::Marker("--run --command"), form: Form::Joined, ..PLAIN },
    // Package runners
    Wrapper {
        programs: "npx pnpx bunx",
        valued: "-p --package --registry --cache",
        script: "-c --call",
        package: "-w --workspace",
        ..PLAIN
    },
    Wrapper {
        programs: "npm",
        subcommands: &["exec x"],
        valued: "-p --package --registry --prefix",
        script: "-c --call",
        package: "-w --workspace",
        ..PLAIN
    },
    Wrapper {
        programs: "pnpm",
        subcommands: &["exec dlx"],
        valued: "--package --reporter --workspace-concurrency",
        shell: "-c --shell-mode",
        chdir: "-C --dir",
        package: "-F --filter",
        ..PLAIN
    },
    Wrapper {
        programs: "yarn",
        subcommands: &["exec dlx"],
        valued: "-p --package",
        chdir: "--cwd",
        form: Form::Either,
        ..PLAIN
    },
    Wrapper { programs: "yarn", subcommands: &["workspace"], before: Before::Workspace, ..PLAIN },
    Wrapper {
        programs: "yarn",
        subcommands: &["workspaces", "foreach", "exec"],
        valued: "-j --include --exclude --from",
        ..PLAIN
    },
    Wrapper {
        programs: "lerna",
        subcommands: &["exec"],
        valued: "--ignore --concurrency",
        package: "--scope",
        form: Form::Either,
        ..PLAIN
    },
    Wrapper { programs: "bun", subcommands: &["x"], valued: "-p --package", ..PLAIN },
    Wrapper {
        programs: "uv",
        subcommands: &["run"],
        valued: UV,
        inert: "-m --module",
        chdir: "--directory",
        package: "--package",
        ..PLAIN
    },
    Wrapper { programs: "uv", subcommands: &["tool", "run"], valued: UV, chdir: "--directory", ..PLAIN },
    Wrapper { programs: "uvx", valued: UV, chdir: "--directory", ..PLAIN },
    Wrapper { programs: "poetry", subcommands: &["run"], valued: "-P --project", chdir: "-C --directory", ..PLAIN },
    Wrapper {
        programs: "pipenv pdm hatch rye pixi",
        subcommands: &["run"],
        valued: "-e -p --env --environment --project --venv --manifest-path",
        ..PLAIN
    },
    Wrapper {
        programs: "conda mamba micromamba",
        subcommands: &["run"],
        valued: "-n -p --name --prefix",
        chdir: "--cwd",
        ..PLAIN
    },
    Wrapper { programs: "pipx", subcommands: &["run"], valued: "--spec --python --pip-args --index-url", ..PLAIN },
    Wrapper { programs: "bundle bundler", subcommands: &["exec"], valued: "--gemfile", form: Form::Either, ..PLAIN },
    Wrapper { programs: "composer", subcommands: &["exec"], chdir: "-d --working-dir", form: Form::Either, ..PLAIN },
    Wrapper { programs: "xcrun", valued: "-sdk --sdk --toolchain", inert: "-f --find", ..PLAIN },
    // Git and build tools
    Wrapper { subcommands: &["submodule", "foreach"], form: Form::Either, roams: true, ..GIT },
    Wrapper { subcommands: &["bisect", "run"], works: true, ..GIT },
    Wrapper {
        subcommands: &["rebase"],
        script: "-x --exec",
        before: Before::Operand,
        form: Form::FlagOnly,
        works: true,
        ..GIT
    },
    Wrapper { programs: "cmake", before: Before::Marker("-E"), ..PLAIN },
    Wrapper {
        programs: "concurrently",
        valued: "-n -c -p -m -s --names --prefix-colors --prefix --max-processes --success",
        form: Form::Each,
        status: Status::Masked,
        works: true,
        ..PLAIN
    },
    Wrapper {
        programs: "hyperfine",
        valued: "-w -r -m -M -n --warmup --runs --export-json --export-markdown",
        script: "-p -s -c --prepare --setup --cleanup",
        form: Form::Each,
        status: Status::Masked,
        works: true,
        ..PLAIN
    },
    // Containers
    Wrapper { subcommands: &["run exec"], ..CONTAINER },
    Wrapper { subcommands: &["container", "run exec"], ..CONTAINER },
    Wrapper { subcommands: &["compose", "run exec"], valued: COMPOSE, ..CONTAINER },
    Wrapper { programs: "docker-compose podman-compose", subcommands: &["run exec"], valued: COMPOSE, ..CONTAINER },
    Wrapper {
        programs: "devcontainer",
        subcommands: &["exec"],
        valued: "--workspace-folder --config --container-id --remote-env",
        place: Place::Container,
        ..PLAIN
    },
    Wrapper {
        programs: "lxc incus",
        subcommands: &["exec"],
        before: Before::Marker("--"),
        place: Place::Container,
        ..PLAIN
    },
    Wrapper {
        programs: "ddev",
        subcommands: &["exec"],
        valued: "-s -d --service --dir",
        form: Form::Either,
        place: Place::Container,
        ..PLAIN
    },
    Wrapper { programs: "nsenter", valued: "-t --target", place: Place::Container, ..PLAIN },
    Wrapper { programs: "chroot", before: Before::Operand, place: Place::Container, ..PLAIN },
    Wrapper {
        programs: "wsl",
        valued: "-d -u --distribution --user --cd",
        inert: "-l -t -s --list --install --unregister --terminate --export --import --set-default --set-version",
        ..PLAIN
    },
    // Other machines
    Wrapper {
        programs: "kubectl oc",
        subcommands: &["exec"],
        valued: "-n -c --namespace --container --context --kubeconfig --cluster",
        before: Before::Operand,
        ..REMOTE
    },
    Wrapper {
        programs: "kubectl oc",
        subcommands: &["run debug"],
        valued: "-n --namespace --context --kubeconfig",
        before: Before::Marker("--"),
        ..REMOTE
    },
    Wrapper {
        programs: "ssh",
        valued: "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w",
        detach: "-f",
        before: Before::Operand,
        form: Form::Joined,
        ..REMOTE
    },
    Wrapper { programs: "mosh", before: Before::Operand, ..REMOTE },
    Wrapper { programs: "adb", subcommands: &["shell"], valued: "-s", form: Form::Joined, ..REMOTE },
    Wrapper {
        programs: "ansible",
        valued: "-m -i -u -e -l",
        script: "-a --args",
        before: Before::Operand,
        form: Form::FlagOnly,
        ..REMOTE
    },
    Wrapper { programs: "sshpass", valued: "-p -f -d -P", ..PLAIN },
    Wrapper {
        programs: "vagrant",
        subcommands: &["ssh"],
        script: "-c --command",
        before: Before::Operand,
        form: Form::FlagOnly,
        ..REMOTE
    },
    Wrapper {
        programs: "fly flyctl",
        subcommands: &["ssh", "console"],
        valued: "-a --app",
        script: "-C --command",
        form: Form::FlagOnly,
        ..REMOTE
    },
    Wrapper {
        programs: "gcloud",
        subcommands: &["compute", "ssh"],
        valued: "--zone --project",
        script: "--command",
        before: Before::Operand,
        form: Form::FlagOnly,
        ..REMOTE
    },
    Wrapper { programs: "heroku", subcommands: &["run"], valued: "-a -r --app --remote", form: Form::Joined, ..REMOTE },
];
