#!/bin/sh
# Sets up what is missing, and says so. With no argument it does the first two steps.
#   venv     .venv, with xgis and its development tools. Set PYTHON to choose the interpreter.
#   driver   the software Vulkan driver, on Debian and Ubuntu, if there is no Vulkan driver
#   windows  what the tests of real windows need, on Debian and Ubuntu. Without it they are skipped.
set -eu
cd "$(dirname "$0")/.."

say() { echo "setup: $*" >&2; }
fail() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null; }

apt_install() {
    has apt-get || return 1
    sudo=
    if [ "$(id -u)" != 0 ]; then
        has sudo || return 1
        sudo=sudo
    fi
    say "installing $* with ${sudo:+sudo }apt-get"
    $sudo apt-get update -qq || true # one broken source need not stop us
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

find_python() {
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then return; fi
    done
    fail "xgis needs Python 3.11 or newer. Install it, or name it in PYTHON."
}

venv() {
    stamp=.venv/installed-pyproject.toml
    if [ -x .venv/bin/python ] && cmp -s pyproject.toml $stamp; then return; fi
    if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
        find_python
        if ! "$python" -c 'import ensurepip, venv' 2>/dev/null; then
            package=$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')
            apt_install "$package" || fail "$python cannot make a virtual environment. Install $package as root."
        fi
        say "creating .venv"
        "$python" -m venv --clear .venv
    fi
    say "installing xgis and its development tools in .venv"
    .venv/bin/python -m pip install --quiet --disable-pip-version-check -e ".[dev]"
    cp pyproject.toml $stamp
}

has_driver() {
    /sbin/ldconfig -p | grep -q 'libvulkan\.so\.1' || return 1
    [ -z "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}" ] || return 0
    for manifest in /usr/share/vulkan/icd.d/*.json /usr/local/share/vulkan/icd.d/*.json /etc/vulkan/icd.d/*.json; do
        if [ -e "$manifest" ]; then return 0; fi
    done
    return 1
}

driver() {
    if ! has apt-get || has_driver; then return; fi
    say "there is no Vulkan driver"
    apt_install mesa-vulkan-drivers libvulkan1 ||
        say "going on without one. To add it, run as root: apt-get install mesa-vulkan-drivers libvulkan1"
}

windows() {
    has apt-get || return 0
    missing=
    for package in xvfb xdotool x11-xserver-utils libxcursor1 libxi6 libxinerama1 libxrandr2 \
        libdbus-1-3 libegl1 libfontconfig1 libgl1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 \
        libxcb-shape0 libxkbcommon-x11-0 fonts-dejavu-core; do
        dpkg -s "$package" 2>/dev/null | grep -q '^Status: .* installed' || missing="$missing $package"
    done
    # Qt needs GLib, whose package has two names. The distribution's own Python has Tk apart.
    /sbin/ldconfig -p | grep -q 'libglib-2\.0\.so' || missing="$missing libglib2.0-0"
    .venv/bin/python -c 'import tkinter' 2>/dev/null || missing="$missing python3-tk"
    # shellcheck disable=SC2086
    [ -z "$missing" ] || apt_install $missing ||
        say "tests of real windows will be skipped. For them, run as root: apt-get install$missing"
}

[ $# -gt 0 ] || set -- venv driver
for step; do
    case $step in
        venv | driver | windows) $step ;;
        *) fail "unknown step '$step': choose venv, driver or windows" ;;
    esac
done
