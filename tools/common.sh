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

# Every target, in build-test/, with warnings as errors. Takes further options.
# shellcheck disable=SC2120  # Few callers give any.
build_checked() {
  build_in "$root/build-test" -DKERF_BUILD_TESTS=ON -DKERF_BUILD_PEERS=ON -DKERF_WERROR=ON "$@"
}

# usage: run_tests_in FOLDER [CTEST_OPTION...]
run_tests_in() {
  ctest --output-on-failure --no-tests=error --parallel 2 --test-dir "$@"
}
