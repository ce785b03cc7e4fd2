# shellcheck shell=bash
# Stages that check the library as a part of someone else's program.

# Sources are compiled in one batch, which parses the heavy headers once.
one_batch=(-G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DKERF_BUILD_TOOLS=OFF)

stage_threads() {
  quietly cmake -B build-threads "${one_batch[@]}" -DKERF_BUILD_TESTS=ON \
    -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_CXX_FLAGS='-g1 -fsanitize=thread'
  cmake --build build-threads --target kerf_host_tests --parallel "$(job_count)"
  TSAN_OPTIONS="halt_on_error=1 suppressions='${root:?}/.ci/unseen-ordering.supp'" \
    build-threads/test/host/kerf_host_tests
}
