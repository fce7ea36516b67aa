#!/bin/sh
# Makes a release's files: the plugin with every binary in it, each binary alone, and SHA256SUMS.
#
# usage: sh .ci/pack.sh BINARIES OUT
#
# BINARIES holds a folder for each platform, such as linux-x86_64/hookbin or windows-aarch64/hookbin.exe.
# One of them must run here, to write the completions. OUT is made, and must not exist.
set -eu

fail() {
    printf 'error: %s\n' "$1" >&2
    exit 1
}

[ $# = 2 ] || fail "usage: sh .ci/pack.sh BINARIES OUT"
binaries=$1 out=$2
[ ! -e "$out" ] || fail "$out exists; name a new folder"
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
version=$(sed -n 's/^ *"version": *"\([^"]*\)".*/\1/p' "$root/.claude-plugin/plugin.json")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
# No version in the folder's name: Claude Code remembers its path, so an upgrade takes the same place.
plugin=$scratch/fable-ish files=$scratch/files
umask 022
mkdir "$plugin" "$files"

# Only what git tracks, so that nothing lying about in the checkout is shipped.
add_plugin() {
    git -C "$root" ls-files .claude-plugin .codex-plugin agents docs examples hooks skills CHANGELOG.md LICENSE README.md >"$scratch/list"
    while IFS= read -r file; do
        mkdir -p "$plugin/$(dirname "$file")"
        cp "$root/$file" "$plugin/$file"
    done <"$scratch/list"
}

add_binaries() {
    for folder in "$binaries"/*; do
        platform=${folder##*/}
        case $platform in
        linux-x86_64 | linux-aarch64 | macos-x86_64 | macos-aarch64) suffix= ;;
        windows-x86_64 | windows-aarch64) suffix=.exe ;;
        *) fail "$folder is not named for a platform, as linux-x86_64 is" ;;
        esac
        [ -s "$folder/hookbin$suffix" ] || fail "$folder has no hookbin$suffix"
        mkdir -p "$plugin/hooks/bin/$platform"
        for copy in "$plugin/hooks/bin/$platform/hookbin$suffix" "$files/hookbin-$platform$suffix"; do
            cp "$folder/hookbin$suffix" "$copy"
            chmod 755 "$copy"
        done
    done
}

# Through the packed launcher, and out of reach of any hookbin that is installed here.
hookbin() { env -i HOME="$scratch" PATH=/usr/bin:/bin sh "$plugin/hooks/launch.sh" "$@"; }

check_version() {
    built=$(hookbin --version 2>/dev/null) || fail "no binary in $binaries runs on this machine"
    [ "$built" = "hookbin $version" ] || fail "the plugin is $version, but the binary is $built"
}

add_completions() {
    mkdir "$plugin/completions"
    for pair in bash:hookbin.bash zsh:_hookbin fish:hookbin.fish powershell:hookbin.ps1 elvish:hookbin.elv; do
        hookbin completions "${pair%:*}" >"$plugin/completions/${pair#*:}"
    done
}

sha256() { if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi; }

add_plugin
add_binaries
check_version
add_completions
# COPYFILE_DISABLE keeps macOS's tar from adding `._` files.
(cd "$scratch" && COPYFILE_DISABLE=1 tar -czf "$files/fable-ish-$version.tar.gz" fable-ish)
(cd "$files" && sha256 fable-ish-* hookbin-* >SHA256SUMS)
mkdir -p "$(dirname -- "$out")"
mv "$files" "$out"
cat "$out/SHA256SUMS"
