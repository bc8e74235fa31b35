# What the scripts share. They source it from the checkout's root.

# Outside a desktop, Mesa complains once for every device without it.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"

# install WHAT PACKAGE...: installs Debian's packages, and says why.
install() {
    what=$1
    shift
    echo "This machine has no $what, so this installs: $*" >&2
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here. Those are Debian's names: install your system's packages for them, and run this again." >&2
        exit 1
    fi
    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

has_library() {
    PATH="$PATH:/sbin:/usr/sbin" ldconfig -p | grep -q "$1"
}

has_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ]
}

# use_target TARGET: puts a toolchain that builds for it on the PATH. Where rustup cannot add the
# target, that is conda-forge's Rust, in target/toolchain.
use_target() {
    has_target "$1" && return
    rustup target add "$1" 2>/dev/null && return
    toolchain=$PWD/target/toolchain
    if [ ! -x "$toolchain/bin/rustc" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "Rust's target $1 is missing. Run 'rustup target add $1', or install micromamba for this script to use." >&2
            exit 1
        fi
        echo "rustup cannot add $1, so this installs conda-forge's Rust in $toolchain" >&2
        micromamba create -y -q -p "$toolchain" -c conda-forge rust=1.96 rust-src=1.96 \
            rust-std-wasm32-unknown-unknown rust-std-aarch64-unknown-linux-gnu >&2
    fi
    export PATH="$toolchain/bin:$PATH"
    # Two compilers in one folder would keep replacing each other's work.
    export CARGO_TARGET_DIR="$PWD/target/cross"
    # conda-forge has no bare-metal targets, so cargo builds `core` from its source.
    has_target "$1" || export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=core
}
