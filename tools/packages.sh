# shellcheck shell=bash
# Sourced by the scripts that need system packages. It installs them on Debian and Ubuntu, and
# names them elsewhere.

say() { printf '%s\n' "$*" >&2; }
die() { say "error: $*"; exit 1; }
have() { command -v "$1" >/dev/null; }
has_apt() { have apt-get && have dpkg-query; }
installed() { dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null; }
as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

boost_version_header() { cat /usr/include/boost/version.hpp 2>/dev/null; }
has_boost() {
  local version
  version=$(boost_version_header | sed -n 's/^#define BOOST_VERSION //p')
  ((${version:-0} >= 108100))
}

# The package that holds Boost 1.81 or later. Debian 12's plain libboost-dev is 1.74.
boost_package() {
  local version
  version=$(apt-cache show --no-all-versions libboost-dev 2>/dev/null | awk '/^Version:/ { print $2 }')
  if dpkg --compare-versions "${version:-0}" ge 1.81; then echo libboost-dev; else echo libboost1.81-dev; fi
}

# clang-tidy 22 does not search the system's headers, and so takes a third of the time of 19.
tidy_package() {
  if have clang-tidy-22 || { has_apt && apt-cache show clang-tidy-22 &>/dev/null; }; then
    echo clang-tidy-22
  else
    echo clang-tidy-19
  fi
}

confirm() {
  local answer
  read -r -p "$1 [y/N] " answer
  [[ $answer == [yY]* ]] || die "nothing was changed"
}

# need PACKAGE...: installs those that are missing. `boost` stands for a Boost that is new enough.
need() {
  if ! has_apt; then
    say "This needs the following, by their Debian names: ${*/#boost/libboost-dev (1.81 or later)}"
    return
  fi
  local package missing=()
  for package; do
    if [[ $package == boost ]]; then
      has_boost || missing+=(boost)
    else
      installed "$package" || missing+=("$package")
    fi
  done
  if ((${#missing[@]} > 0)); then install_packages "${missing[@]}"; fi
}

install_packages() {
  local plan removed terminal=false
  if [[ -t 0 && -t 2 ]]; then terminal=true; fi
  say "Missing packages: $*"
  ((EUID == 0)) || have sudo || die "there is no sudo: install them as root, and try again"
  if $terminal; then confirm "Install them with apt-get?"; else say "Installing them with apt-get."; fi

  as_root apt-get update -qq >&2 || say "apt-get update failed, so the lists may be out of date."
  set -- "${@/#boost/$(boost_package)}"
  plan=$(LC_ALL=C apt-get --simulate --no-install-recommends install "$@") ||
    die "this system cannot install $*. Debian 12, Ubuntu 24.04 and their successors can"
  removed=$(awk '$1 == "Remv" { printf " %s", $2 }' <<<"$plan")
  if [[ -n $removed ]]; then
    say "That would REMOVE:$removed"
    $terminal || die "nothing was changed. If you agree, run: apt-get install $*"
    confirm "Remove them?"
  fi
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" </dev/null >&2
}

# from_conda_forge FOLDER WHAT PACKAGE...: makes an environment there, unless it is there already.
from_conda_forge() {
  [[ ! -s $1/conda-meta/history ]] || return 0
  have micromamba || die "$2 from conda-forge, which takes micromamba: install that, and try again"
  say "Installing ${*:3} from conda-forge, in $1"
  micromamba create -y -q -p "$1" --override-channels -c conda-forge "${@:3}" >&2
}

# Puts emcmake and its Node on the PATH. SCENEFLOW_EMSCRIPTEN may name a folder that has emcmake.
need_emscripten() {
  local bin=${SCENEFLOW_EMSCRIPTEN:-} prefix
  if [[ -z $bin ]]; then
    prefix=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/build/emscripten
    from_conda_forge "$prefix" "Unless SCENEFLOW_EMSCRIPTEN names your own, Emscripten comes" \
      emscripten=4.0.9
    bin=$prefix/bin
  fi
  [[ -x $bin/emcmake ]] || die "there is no emcmake in $bin"
  PATH=$bin:$PATH
}
