# shellcheck shell=bash
# Fetches libraries in other versions than Debian's, or for other systems.

# usage: from_conda_forge PREFIX [OPTION...] PACKAGE...
from_conda_forge() {
  command -v micromamba >/dev/null || die "this stage needs micromamba"
  quietly micromamba create --yes --override-channels --channel conda-forge --prefix "$@"
}

# Fills the prefix $1 with the libraries that can be used as headers alone, and so on any system.
# Those of conda-forge are its current versions.
gather_header_libraries() {
  local work
  work=$(mktemp -d -p "${scratch:?}")
  # Asked for together, one of spdlog and fmt is held back until the other has been rebuilt for it.
  from_conda_forge "$work/spdlog" spdlog
  from_conda_forge "$work/others" fmt fast_float cli11 nlohmann_json
  mkdir -p "$1/include" "$1/share"
  cp -rp "$work/spdlog/include/spdlog" "$work"/others/include/{fmt,fast_float,CLI,nlohmann} \
    /usr/include/{CL,stb,xxhash.h} "$1/include"
  cp -rp "$work/others/share/cmake" "$1/share"
  grep -hE '^#define (FMT_VERSION|SPDLOG_VER_M\w+) ' -r "$1"/include/{fmt,spdlog}
}
