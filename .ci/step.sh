# shellcheck shell=bash
# The module that reads STEP. Other stages would pass without it, since it is optional.

screw=/usr/share/opencascade/data/step/screw.step

# The command $1 must read STEP, and yet not need Open CASCADE to start.
expect_step() {
  if ldd "$1" | grep libTK; then die "only the module should link Open CASCADE"; fi
  "$1" info "$screw" --json | jq -e '.closed and .unit == "millimeter"' >/dev/null ||
    die "$1 should read $screw"
}

# The command $1 must refuse STEP, and say what to install.
expect_no_step() {
  local said
  if said=$("$1" info "$screw" 2>&1) || [[ $said != *libocct-data-exchange-dev* ]]; then
    die "without the module, $1 should say what to install, but said: $said"
  fi
}

stage_step() {
  build_checked
  run_tests_in build-test -R '^step$'
  expect_step build-test/kerf
  cp "$screw" "${scratch:?}/a screw.STP"
  tools/demo "$scratch/a screw.STP"
  expect_demo_hits
}
