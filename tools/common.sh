# shellcheck shell=bash
# Helpers of the project's scripts.

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

step() {
  printf '\n== %s (at %d s)\n' "$*" "$SECONDS" >&2
}

# Prints the comment at the top of the running script and exits, if $1 asks for that.
show_help_if_asked() {
  if [[ ${1-} == -h || ${1-} == --help ]]; then
    sed -nE '1d; /^#/!q; s/^# ?//p' "$0"
    exit 0
  fi
}

# Runs a command, and shows its output only if it fails, which ends the script.
quietly() {
  local output
  output=$("$@" 2>&1) || die "$output"$'\n'"failed: $*"
}

# How many compilers to run at once: one a core, as far as there are 2 GiB of memory for each.
job_count() {
  local cores fit
  cores=$(nproc)
  fit=$(awk '/^MemTotal:/ { print int($2 / 2097152 + 0.5) }' /proc/meminfo)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((fit < 1 ? 1 : fit < cores ? fit : cores))}"
}

# Configures the project in the folder $1 with the options $2... A folder that exists keeps its
# generator.
configure_in() {
  quietly env CMAKE_GENERATOR=Ninja cmake -S "${root:?}" -B "$@"
}

# The same, and builds it.
build_in() {
  configure_in "$@"
  cmake --build "$1" --parallel "$(job_count)"
}

# Gives build-venv/ the Python packages that pyproject.toml lists for working on kerf, and sets $venv
# to that folder. While the file is unchanged, it needs no network.
make_venv() {
  venv=${root:?}/build-venv
  if cmp --silent "$root/pyproject.toml" "$venv/pyproject.toml"; then return; fi
  step "Installing Python packages in $venv"
  quietly python3 -m venv "$venv"
  quietly "$venv/bin/python" -m pip install 'pip>=25.1'
  quietly "$venv/bin/python" -m pip install --group "$root/pyproject.toml:dev"
  cp "$root/pyproject.toml" "$venv"
}

# Configures every target in the folder $1, with warnings as errors and the options $2...
configure_checked() {
  make_venv
  configure_in "$1" -DKERF_BUILD_TESTS=ON -DKERF_BUILD_PEERS=ON -DKERF_WERROR=ON \
    -DKERF_BUILD_PYTHON=ON -DPython_EXECUTABLE="$venv/bin/python" "${@:2}"
}

# Builds them in build-test/. Takes further options.
# shellcheck disable=SC2120  # Few callers give any.
build_checked() {
  configure_checked "$root/build-test" "$@"
  cmake --build "$root/build-test" --parallel "$(job_count)"
}

# usage: run_tests_in FOLDER [CTEST_OPTION...]
run_tests_in() {
  ctest --output-on-failure --no-tests=error --parallel 2 --test-dir "$@"
}
