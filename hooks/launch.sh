#!/bin/sh
# Finds hookbin and becomes it: sh launch.sh ARGUMENT...
#
# This runs around every tool call, so the way to each `exec` uses shell builtins only, and a hook reads it into the
# shell that the host has started anyway. A hook's `command` must be whole by itself, since some hosts drop `args`.

runnable() { [ -f "$1" ] && [ -x "$1" ]; }

runnable "$HOOKBIN_BIN" && exec "$HOOKBIN_BIN" "$@"

case $0 in
*/launch.sh) hooks=${0%/*} ;;
*\\launch.sh) hooks=${0%\\*} ;;
launch.sh) hooks=. ;;
*) hooks=$CLAUDE_PLUGIN_ROOT/hooks ;;
esac

# Not CLAUDE_PLUGIN_DATA: skills start this script from the Bash tool, which is not given that.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/fable-ish

# Installers have been known to drop the run bit.
bundled() { [ -f "$1" ] && { [ -x "$1" ] || chmod +x "$1" 2>/dev/null; }; }

# Asking uname costs more than a whole hook, so its answer is kept until the next session starts.
find_platform() {
    [ "$1" != SessionStart ] && [ -r "$cache/platform" ] && read -r platform <"$cache/platform" && return
    case $(uname -s) in
    Darwin) platform=macos ;;
    MINGW* | MSYS* | CYGWIN*) platform=windows ;;
    *) platform=$(uname -s | tr '[:upper:]' '[:lower:]') ;;
    esac
    case $(uname -m) in
    arm64) platform=$platform-aarch64 ;;
    amd64) platform=$platform-x86_64 ;;
    *) platform=$platform-$(uname -m) ;;
    esac
    { mkdir -p "$cache" && echo "$platform" >"$cache/platform"; } 2>/dev/null
}

find_version() {
    while IFS='"' read -r _ key _ version _; do
        [ "$key" = version ] && return
    done <"$hooks/../.claude-plugin/plugin.json"
}

bundled "$hooks/hookbin" && exec "$hooks/hookbin" "$@"
if [ -d "$hooks/bin" ]; then
    find_platform "$1"
    bundled "$hooks/bin/$platform/hookbin" && exec "$hooks/bin/$platform/hookbin" "$@"
fi

find_version
build=$cache/build/$version
runnable "$build/bin/hookbin" && exec "$build/bin/hookbin" "$@"

runnable "$hooks/../target/release/hookbin" && exec "$hooks/../target/release/hookbin" "$@"

command -v hookbin >/dev/null && exec hookbin "$@"
# A host started from the desktop has a shorter PATH than the user's terminal.
for folder in "${CARGO_HOME:-$HOME/.cargo}/bin" "$HOME/.local/bin"; do
    runnable "$folder/hookbin" && exec "$folder/hookbin" "$@"
done

exec /bin/sh "$hooks/missing.sh" "$hooks" "$build" "$1"
