# shellcheck shell=sh
# The toolchains that Debian lacks. They come from conda-forge, each with a Highway as new as its compiler needs.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/mixdown

# install_toolchain NAME VERSION: installs it in the cache unless it is there, and puts its programs last on the PATH.
install_toolchain() {
    if [ "$(cat "$cache/$1/mixdown-version" 2>/dev/null)" != "$2" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "This package needs $1 $2 from conda-forge. Put micromamba on the PATH, then try again." >&2
            return 1
        fi
        echo "Installing $1 $2 in $cache/$1" >&2
        rm -rf "${cache:?}/$1"
        micromamba create --yes --quiet --prefix "$cache/$1" --override-channels -c conda-forge "$1=$2" libhwy=1.4 >&2
        echo "$2" >"$cache/$1/mixdown-version"
    fi
    PATH=$PATH:$cache/$1/bin
}
