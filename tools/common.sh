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
