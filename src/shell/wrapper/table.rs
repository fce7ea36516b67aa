//! Every wrapper that is seen through.

use super::spec::Form::{Each, Either, FlagOnly, Joined};
use super::spec::Preamble::{Assignments, Marker, Operand, Workspace};
use super::spec::{Wrapper, wrapper};
use crate::shell::Place::{Container, Remote};
use crate::shell::Status::{Detached, Masked};

const UV: &str = "-p -w --python --with --with-editable --with-requirements --from --extra --group --only-group \
    --no-group --project --env-file --index --index-url --default-index --extra-index-url --config-file --cache-dir";
const DOCKER: &str = "-v -w -p -u -m -l -h -a -c -H --volume --workdir --publish --user --memory --label --hostname \
    --name --network --net --mount --env-file --entrypoint --platform --cpus --gpus --add-host --cap-add --cap-drop \
    --device --dns --expose --link --pid --ipc --pull --restart --runtime --security-opt --shm-size --tmpfs --ulimit \
    --userns --volumes-from --group-add --log-driver --log-opt --health-cmd --context --host --config";
const COMPOSE: &str = "-f -p -u -v -w -l --file --project-name --project-directory --profile --env-file --user \
    --volume --workdir --label --name --entrypoint --publish --index --context --progress --pull";

const ENGINES: &str = "docker podman nerdctl";
const GIT: Wrapper = wrapper("git").valued("-c").chdir("-C").status(Masked);

const fn container(programs: &'static str) -> Wrapper {
    wrapper(programs).valued(DOCKER).env("-e --env").detach("-d --detach").before(Operand).place(Container)
}

const fn remote(programs: &'static str) -> Wrapper {
    wrapper(programs).place(Remote)
}

pub const WRAPPERS: &[Wrapper] = &[
    // It runs the check in a copy, and tells the chat of the result itself.
    remote("hookbin").verbs(&["prove"]).before(Marker("--")).form(Either).status(Masked),
    // The system
    wrapper("sudo doas run0 pkexec gsudo")
        .valued("-u -g -h -p -C -R -r -t -T -U --user --group --host --prompt --role --type")
        .inert("-l -v -e -V --list --edit")
        .chdir("-D --chdir")
        .detach("-b --background")
        .before(Assignments),
    wrapper("env")
        .valued("-u --unset -P -a --argv0")
        .script("-S --split-string")
        .chdir("-C --chdir")
        .before(Assignments),
    wrapper("timeout gtimeout").valued("-s -k --signal --kill-after").before(Operand),
    wrapper("time gtime").valued("-f -o --format --output").before(Assignments),
    wrapper("nice ionice").valued("-n -c --adjustment --class --classdata").inert("-p"),
    wrapper(
        "nohup builtin busybox toybox unbuffer chronic noglob nocorrect winpty shx fakeroot eatmydata \
            torsocks proxychains proxychains4 valgrind corepack dbus-run-session tini dumb-init arch unshare",
    ),
    wrapper("setsid").detach("-f --fork"),
    wrapper("coproc").status(Detached),
    wrapper("stdbuf").valued("-i -o -e --input --output --error"),
    wrapper("command").inert("-v -V"),
    wrapper("exec").valued("-a"),
    wrapper("caffeinate").valued("-t -w"),
    wrapper("taskset chrt gosu su-exec faketime").inert("-p").before(Operand),
    wrapper("strace ltrace").valued("-o -e -p -s -u -E"),
    wrapper("watch").valued("-n --interval").form(Joined).status(Masked),
    wrapper("flock").valued("-w -E --wait --timeout --conflict-exit-code").script("-c --command").before(Operand),
    wrapper("xvfb-run").valued("-n -s -f -e -p -w --server-num --server-args --auth-file --error-file"),
    wrapper("runuser").valued("-u -g --user --group").before(Marker("--")),
    wrapper("su runuser sg script")
        .valued("-s -g --shell --group")
        .script("-c --command")
        .before(Operand)
        .form(FlagOnly),
    wrapper("entr").shell("-s").status(Masked),
    wrapper("systemd-run").valued("-u -p -E --unit --property").status(Masked),
    wrapper("tmux")
        .verbs(&["new new-session neww new-window splitw split-window"])
        .valued("-s -n -t -x -y -l -F -L -S -f")
        .chdir("-c")
        .env("-e")
        .form(Either)
        .status(Detached),
    wrapper("screen").valued("-S -c -t -T -h -p -Logfile").inert("-r -R -x -X -Q").status(Detached),
    // Environments and secrets
    wrapper("cross-env").before(Assignments),
    wrapper("cross-env-shell").before(Assignments).form(Joined),
    wrapper("dotenv dotenvx infisical").verbs(&["run"]).valued("-f -e --file --env --env-file --path --projectId"),
    wrapper("dotenv dotenv-cli env-cmd").before(Marker("--")),
    wrapper("dotenv dotenv-cli env-cmd").valued("-e -f -v -c --file --environments").inert("-p"),
    wrapper("railway").verbs(&["run"]).valued("-s -e --service --environment"),
    wrapper("direnv").verbs(&["exec"]).before(Operand),
    wrapper("mise rtx").verbs(&["exec x"]).before(Marker("--")),
    wrapper("aws-vault chamber").verbs(&["exec"]).before(Marker("--")),
    wrapper("asdf rbenv pyenv nodenv goenv jenv fnm opam stack cabal").verbs(&["exec"]).valued("--using --switch"),
    wrapper("volta devbox").verbs(&["run"]).before(Marker("--")),
    wrapper("nvm").verbs(&["exec"]).before(Operand),
    wrapper("rustup").verbs(&["run"]).before(Operand),
    wrapper("op doppler")
        .verbs(&["run"])
        .valued("-p -c --project --config --env-file --account --token")
        .script("--command"),
    wrapper("nix").verbs(&["develop shell"]).before(Marker("-c --command")),
    wrapper("nix-shell").before(Marker("--run --command")).form(Joined),
    // Package runners
    wrapper("npx pnpx bunx").valued("-p --package --registry --cache").script("-c --call").package("-w --workspace"),
    wrapper("npm")
        .verbs(&["exec x"])
        .valued("-p --package --registry --prefix")
        .script("-c --call")
        .package("-w --workspace"),
    wrapper("pnpm")
        .verbs(&["exec dlx"])
        .valued("--package --reporter --workspace-concurrency")
        .shell("-c --shell-mode")
        .chdir("-C --dir")
        .package("-F --filter"),
    wrapper("yarn").verbs(&["exec dlx"]).valued("-p --package").chdir("--cwd").form(Either),
    wrapper("yarn").verbs(&["workspace"]).before(Workspace),
    wrapper("yarn").verbs(&["workspaces", "foreach", "exec"]).valued("-j --include --exclude --from"),
    wrapper("lerna").verbs(&["exec"]).valued("--ignore --concurrency").package("--scope").form(Either),
    wrapper("bun").verbs(&["x"]).valued("-p --package"),
    wrapper("uv").verbs(&["run"]).valued(UV).inert("-m --module").chdir("--directory").package("--package"),
    wrapper("uv").verbs(&["tool", "run"]).valued(UV).chdir("--directory"),
    wrapper("uvx").valued(UV).chdir("--directory"),
    wrapper("poetry").verbs(&["run"]).valued("-P --project").chdir("-C --directory"),
    wrapper("pipenv pdm hatch rye pixi")
        .verbs(&["run"])
        .valued("-e -p --env --environment --project --venv --manifest-path"),
    wrapper("conda mamba micromamba").verbs(&["run"]).valued("-n -p --name --prefix").chdir("--cwd"),
    wrapper("pipx").verbs(&["run"]).valued("--spec --python --pip-args --index-url"),
    wrapper("bundle bundler").verbs(&["exec"]).valued("--gemfile").form(Either),
    wrapper("composer").verbs(&["exec"]).chdir("-d --working-dir").form(Either),
    wrapper("xcrun").valued("-sdk --sdk --toolchain").inert("-f --find"),
    // Git and build tools
    GIT.verbs(&["submodule", "foreach"]).form(Either).roams(),
    GIT.verbs(&["bisect", "run"]).works(),
    GIT.verbs(&["rebase"]).script("-x --exec").before(Operand).form(FlagOnly).works(),
    wrapper("cmake").before(Marker("-E")),
    wrapper("concurrently")
        .valued("-n -c -p -m -s --names --prefix-colors --prefix --max-processes --success")
        .form(Each)
        .status(Masked)
        .works(),
    wrapper("hyperfine")
        .valued("-w -r -m -M -n --warmup --runs --export-json --export-markdown")
        .script("-p -s -c --prepare --setup --cleanup")
        .form(Each)
        .status(Masked)
        .works(),
    // Containers
    container(ENGINES).verbs(&["run exec"]),
    container(ENGINES).verbs(&["container", "run exec"]),
    container(ENGINES).verbs(&["compose", "run exec"]).valued(COMPOSE),
    container("docker-compose podman-compose").verbs(&["run exec"]).valued(COMPOSE),
    wrapper("devcontainer")
        .verbs(&["exec"])
        .valued("--workspace-folder --config --container-id --remote-env")
        .place(Container),
    wrapper("lxc incus").verbs(&["exec"]).before(Marker("--")).place(Container),
    wrapper("ddev").verbs(&["exec"]).valued("-s -d --service --dir").form(Either).place(Container),
    wrapper("nsenter").valued("-t --target").place(Container),
    wrapper("chroot").before(Operand).place(Container),
    wrapper("wsl")
        .valued("-d -u --distribution --user --cd")
        .inert("-l -t -s --list --install --unregister --terminate --export --import --set-default --set-version"),
    // Other machines
    remote("kubectl oc")
        .verbs(&["exec"])
        .valued("-n -c --namespace --container --context --kubeconfig --cluster")
        .before(Operand),
    remote("kubectl oc").verbs(&["run debug"]).valued("-n --namespace --context --kubeconfig").before(Marker("--")),
    remote("ssh")
        .valued("-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w")
        .detach("-f")
        .before(Operand)
        .form(Joined),
    remote("mosh").before(Operand),
    remote("adb").verbs(&["shell"]).valued("-s").form(Joined),
    remote("ansible").valued("-m -i -u -e -l").script("-a --args").before(Operand).form(FlagOnly),
    wrapper("sshpass").valued("-p -f -d -P"),
    remote("vagrant").verbs(&["ssh"]).script("-c --command").before(Operand).form(FlagOnly),
    remote("fly flyctl").verbs(&["ssh", "console"]).valued("-a --app").script("-C --command").form(FlagOnly),
    remote("gcloud")
        .verbs(&["compute", "ssh"])
        .valued("--zone --project")
        .script("--command")
        .before(Operand)
        .form(FlagOnly),
    remote("heroku").verbs(&["run"]).valued("-a -r --app --remote").form(Joined),
];
