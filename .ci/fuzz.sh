# shellcheck shell=bash
# The stage that fuzzes the file readers, for $KERF_FUZZ_SECONDS each.

stage_fuzz() {
  local seeds format log=${scratch:?}/fuzz.log
  quietly cmake -S test/fuzz -B build-fuzz -G Ninja -DCMAKE_CXX_COMPILER=clang++
  cmake --build build-fuzz --parallel "$(job_count)"
  for seeds in test/fuzz/seeds/*; do
    format=${seeds##*/}
    mkdir -p "build-fuzz/corpus/$format"
    # No input of this length has a reason to take much memory.
    TMPDIR=$scratch "build-fuzz/fuzz_$format" "build-fuzz/corpus/$format" "$seeds" -max_len=2048 \
      -malloc_limit_mb=64 -timeout=20 -max_total_time="${KERF_FUZZ_SECONDS:-5}" \
      -artifact_prefix="build-fuzz/$format-" 2>"$log" || die "$(tail -n 80 "$log")"
    echo "$format: $(tail -n 1 "$log")"
  done
}
