# shellcheck shell=bash
# Runs `kerf conform` on drivers that are kept apart from the system's.

# Unpacks Debian 13's Mesa into the folder $1, with every library that it needs, down to the C
# library. Debian 12's rusticl is unreliable, and its backport of Mesa 25 has none.
unpack_mesa() {
  local apt=$1/apt mirror package
  mkdir -p "$apt"/{lists,archives}/partial
  # shellcheck disable=SC2016  # A field of apt's.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [[ $mirror ]] || die "rusticl is taken from Debian, and apt knows no mirror of that"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$apt/sources.list"
  : >"$apt/status"
  local own=(-o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o Dir::State::Lists="$apt/lists" -o Dir::State::Status="$apt/status" -o Dir::Cache="$apt"
    -o Debug::NoLocking=1)
  quietly apt-get "${own[@]}" update
  quietly apt-get "${own[@]}" install --download-only --yes --no-install-recommends mesa-opencl-icd
  for package in "$apt"/archives/*.deb; do dpkg-deb --extract "$package" "$1"; done
}
