# shellcheck shell=bash
# For bash and zsh. Has the shell write down a program's exit status, even where a pipe hides it.

# Stands in for the program $1, keeping the user's own function or alias of that name to put back.
_hookbin_watch() {
    local _hookbin_own _hookbin_alias
    # A trace would show the stand-in, and allexport would hand it to other shells.
    case $- in *[avx]*) return 0 ;; esac
    _hookbin_own=$(typeset -fp -- "$1" 2>/dev/null) || :
    _hookbin_alias=$(alias ${ZSH_VERSION:+-L} -- "$1" 2>/dev/null) || :
    # Other shells need an exported function, and some aliases are more than a command's first words.
    case $_hookbin_own in *"declare -f"[rx]*) return 0 ;; esac
    case $_hookbin_alias in *[\;\&\|]* | *" '") return 0 ;; esac
    [ -z "$_hookbin_alias" ] || unalias -- "$1"
    _hookbin_own=$(printf %q "$_hookbin_own"$'\n'"$_hookbin_alias")
    eval "function $1 { _hookbin_run $1 $_hookbin_own \"\$@\"; }"
}

# Steps aside while the program runs, so that it is looked up just as it would have been.
_hookbin_run() {
    local _hookbin_name=$1 _hookbin_status=0
    unset -f -- "$1"
    eval "$2"
    shift 2
    eval "$_hookbin_name \"\$@\"" || _hookbin_status=$?
    _hookbin_report "$_hookbin_status" "$_hookbin_name $*" 2>/dev/null || :
    _hookbin_watch "$_hookbin_name"
    return "$_hookbin_status"
}
