# shellcheck shell=bash
# Runs `kerf conform` on PoCL and on Oclgrind, and shows that it reaches every kernel and that
# Oclgrind would find a race.

# The kernels in cl/, one to a line. No macro may name one, so that a search finds its definition.
kernels_in_sources() {
  grep -rhoP '^(kernel|TILE_KERNEL) void \K\w+' cl | sort -u
}

# usage: conform_on_oclgrind LOG PRELOAD ARGUMENT...
# See under_oclgrind for the options. Oclgrind sets LD_PRELOAD, and a shim must come before that.
# Its search for races clears a record for every byte of memory after each launch. On a device of
# 1 MiB, kerf leaves little room to spare in its lists, and the checks take a fraction of the time.
conform_on_oclgrind() {
  # shellcheck disable=SC2016
  KERF_CACHE_DIR=$1.cache oclgrind --data-races --check-api --global-mem-size 1048576 --log "$1" \
    --build-options '-cl-opt-disable -Dalways_inline=' \
    bash -c 'LD_PRELOAD="$0 $LD_PRELOAD" exec "$@"' "$2" \
    "${conform_build:?}/kerf" conform "${@:3}" --small --device Oclgrind
}

stage_conform() {
  build_checked
  conform_build=build-test check_conformance
}

check_conformance() {
  local reports=${conform_build:?}/conform log=${scratch:?}/conform.log simulated passed=true
  # Each keeps about one core busy.
  conform_on_oclgrind "$log" '' -o "$reports-oclgrind.json" --junit "$reports-oclgrind.xml" &
  simulated=$!
  "$conform_build/kerf" conform --device 'Portable Computing Language' -o "$reports-pocl.json" \
    --junit "$reports-pocl.xml" || passed=false
  wait "$simulated" || passed=false
  "$passed" || die "kerf conform failed"
  [[ ! -s $log ]] || die "Oclgrind's findings:"$'\n'"$(head -n 200 "$log")"

  diff <(kernels_in_sources) <(jq -r '.devices[0].kernels[]' "$reports-pocl.json" | sort) ||
    die "the kernels in cl/ (<) should be those that kerf conform launches (>)"

  # The barrier that frees a scan's scratch. Its loss changes an answer only with unlucky timing.
  log=$scratch/planted.log
  KERF_TEST_FILE=primitives/scan.cl KERF_TEST_PUT='return sum - value;' \
    KERF_TEST_FIND=$'barrier(CLK_LOCAL_MEM_FENCE);\n  return sum - value;' \
    conform_on_oclgrind "$log" "$conform_build/test/shims/plant_fault.so" frames/topology \
    >"$log.out" 2>&1 || true
  grep -q 'planted the fault' "$log.out" || die "$(<"$log.out")"$'\n'"no fault was planted"
  grep -q 'data race' "$log" || die "Oclgrind should find the race of a dropped barrier"
}
