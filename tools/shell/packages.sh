# shellcheck shell=sh
# The Debian packages that the project needs, and how the scripts get them.
# shellcheck disable=SC2034 # The lists are for the scripts that read this file.

compilers="g++ cmake ninja-build pkgconf"
libraries="libcli11-dev libfast-float-dev libflac-dev libfmt-dev libhwy-dev libogg-dev
    libsndfile1-dev libssl-dev libutfcpp-dev nlohmann-json3-dev"
test_libraries="catch2 libebur128-dev"

to_build="$compilers $libraries librtaudio-dev"
to_test="$to_build $test_libraries espeak-ng ffmpeg jq libxml2-utils locales make mypy parallel pulseaudio
    pulseaudio-utils sox time python3-mutagen python3-numpy python3-pytest python3-scipy python3-soundfile"
to_package="$to_build dpkg-dev file"
for_npm="git node-typescript nodejs"
for_windows="g++-mingw-w64-x86-64-posix zip"
to_test_packages="ffmpeg python3-numpy python3-pytest python3-soundfile"
for_wine="wine wine64"
to_lint="clang-format clang-tidy-22 eslint flake8 git mypy node-typescript shellcheck"
for_browser="chromium firefox-esr"
for_clang="clang libclang-rt-dev"
for_aarch64="g++-aarch64-linux-gnu qemu-user"

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# on_offer LIST: without those libraries that apt does not know. An older release lacks some, and the build then compiles
# its own.
on_offer() {
    for package in $1; do
        if ! echo "$libraries" | grep -qwF -- "$package" || [ -n "$(apt-cache show "$package" 2>/dev/null)" ]; then
            echo "$package"
        fi
    done
}

# install_missing LIST...: installs those packages of the lists that are missing, and fails rather than remove one.
# Without apt it leaves that to the user.
install_missing() {
    command -v apt-get >/dev/null || return 0
    missing=
    # shellcheck disable=SC2048 # Each argument is a list of words.
    for package in $*; do
        if is_installed "$package"; then continue; fi
        case $package in
        pulseaudio)
            # It would take a PipeWire desktop's sound over.
            if is_installed pipewire-pulse || is_installed pipewire-audio; then continue; fi
            ;;
        librtaudio-dev)
            # Left to itself, apt picks the headers of JACK 1, whose library conflicts with JACK 2's.
            if is_installed jackd2 || is_installed libjack-jackd2-0; then missing="$missing libjack-jackd2-dev"; fi
            ;;
        esac
        missing="$missing $package"
    done
    [ -n "$(on_offer "$missing")" ] || return 0

    echo "Installing$missing" >&2
    as_root=
    if [ "$(id -u)" != 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo. Run this as root, then try again: apt-get update && apt-get install --no-remove$missing" >&2
            return 1
        fi
        as_root=sudo
    fi
    # A third party's repository may be out of reach; only the installation has to succeed.
    $as_root apt-get -qq update </dev/null >&2 || true
    # shellcheck disable=SC2046 # A list of words.
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Acquire::Retries=3 \
        install --no-remove --no-install-recommends $(on_offer "$missing") </dev/null >&2
}
