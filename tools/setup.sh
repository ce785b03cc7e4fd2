# shellcheck shell=bash
# Installs what the project needs on Debian and Ubuntu. Source common.sh first.

build_packages=(g++ cmake ninja-build ocl-icd-opencl-dev opencl-clhpp-headers libspdlog-dev
  nlohmann-json3-dev libcli11-dev libbenchmark-dev libpng-dev libpugixml-dev libuv1-dev
  libxxhash-dev pkg-config libzip-dev liburiparser-dev libsodium-dev libtiff-dev libstb-dev
  libfast-float-dev fonts-dejavu-core)
test_packages=(pocl-opencl-icd libgtest-dev libgmock-dev libgmp-dev libembree-dev libtbb-dev
  libnanoflann-dev libfcl-dev libeigen3-dev libtinygltf-dev occt-misc assimp-testmodels locales
  clang-tidy shellcheck python3-dev python3-venv)

is_installed() {
  dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null |
    grep -x installed >/dev/null
}

# apt-get, as root and asking no questions.
apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120 -qq "$@")
  if ((EUID == 0)); then "${command[@]}"; else sudo "${command[@]}"; fi
}

# Installs those of the packages that are missing. With none missing, it needs no root or network.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "${0##*/}: this is not Debian or Ubuntu; assuming the equivalents of: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  step "Installing ${missing[*]}"
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    die "there is no sudo; run this as root first: apt-get install ${missing[*]}"
  fi
  # One broken source of packages need not stop the others.
  apt_get update || echo "${0##*/}: going on with the package lists as they are" >&2
  apt_get install --yes --no-install-recommends "${missing[@]}"
}

install_build_packages() {
  install_packages "${build_packages[@]}"
}

install_test_packages() {
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  # Versions of clang-format differ in details, and the sources follow version 14.
  if apt-cache show clang-format-14 2>/dev/null | grep '^Version' >/dev/null; then
    install_packages clang-format-14
  else
    install_packages clang-format
  fi
}

# usage: from_debian_sources FOLDER PACKAGE...
# Unpacks each source package as FOLDER/PACKAGE, with dpkg-source's $unpack_option if that is set.
# The system's own list of sources stays as it is.
from_debian_sources() (
  local folder=$1 package work
  work=$(mktemp -d -p "${scratch:?}")
  local apt=(apt-get -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work")
  mkdir -p "$folder" "$work/lists/partial"
  cd "$work" || exit
  # shellcheck disable=SC2016
  local list=(apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)'
    'Created-By: Packages' "Codename: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)")
  [[ $("${list[@]}") ]] || apt_get update
  "${list[@]}" | sort -u >sources.list
  quietly "${apt[@]}" update
  quietly "${apt[@]}" source --download-only "${@:2}"
  for package in "${@:2}"; do
    quietly dpkg-source --extract ${unpack_option:+"$unpack_option"} "$package"_*.dsc "$folder/$package"
  done
)
