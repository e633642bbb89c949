# shellcheck shell=sh
# The toolchains that Debian lacks. They come from conda-forge, into the user's cache.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/mixdown

# install_toolchain NAME PACKAGE...: installs them in the cache unless they are there, and puts their programs last on the
# PATH.
install_toolchain() {
    folder=$cache/$1
    shift
    if [ "$(cat "$folder/mixdown-version" 2>/dev/null)" != "$*" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "To build this, mixdown needs $1, which it installs from conda-forge with micromamba." >&2
            echo "Put micromamba on the PATH, then try again. See https://mamba.readthedocs.io for its one file." >&2
            return 1
        fi
        echo "Installing $* in $folder" >&2
        rm -rf "${folder:?}"
        micromamba create --yes --quiet --prefix "$folder" --override-channels -c conda-forge "$@" >&2 || return 1
        echo "$*" >"$folder/mixdown-version"
    fi
    PATH=$PATH:$folder/bin
}

# Each compiler comes with a Highway as new as it needs.
install_emscripten() { install_toolchain emscripten emscripten=4.0.9 libhwy=1.4 cmake esbuild ninja; }
install_zig() { install_toolchain zig zig=0.15.2 libhwy=1.4; }
install_pip() { install_toolchain pip scikit-build-core python=3.10 pip numpy; }
