# shellcheck shell=bash
# Stages that run the tests on limited devices, and under checkers of memory and races.

stage_sanitizers() {
  local flags=(-Og -g1 -fno-omit-frame-pointer -fsanitize=address -fsanitize=undefined
    -fsanitize=float-cast-overflow -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  # Warnings are left to the ordinary build: with sanitizers, GCC gives false ones.
  build_in build-sanitize -DKERF_BUILD_TESTS=ON -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_CXX_FLAGS="${flags[*]}"
  # The exit status is one that no test expects of the kerf command. GCC 12's sanitizer guesses
  # the bounds of a driver's thread-local storage, and its leak check crashes when it guesses wrong.
  local -x ASAN_OPTIONS=exitcode=99:intercept_tls_get_addr=0
  local -x UBSAN_OPTIONS=print_stacktrace=1:exitcode=99
  local -x LSAN_OPTIONS="suppressions='${root:?}/.ci/driver-leaks.supp':print_suppressions=0"
  # The tests of the command run `kerf conform`, so its checks need not run here once more.
  GTEST_FILTER='-*Large.*:Each/Conformance.*' run_tests_in build-sanitize

  # The suppressions also hide an OpenCL object that kerf fails to release. The driver leaks only
  # when it compiles, so a second run, from the caches, needs none of them.
  local bench=(build-sanitize/kerf bench --scale 0.0005 --seconds 0)
  quietly "${bench[@]}"
  LSAN_OPTIONS='' quietly "${bench[@]}"
}

# usage: under_oclgrind FILTER OPTION...
under_oclgrind() {
  local filter=$1 log=${scratch:?}/oclgrind.log program=build-test/test/kerf_core_tests
  shift
  "$program" --gtest_list_tests --gtest_filter="$filter" | grep 'Small\.' >/dev/null ||
    die "no test matches $filter"
  rm -f "$log"
  # Naming the device makes sure that the tests do not run on another one. Oclgrind 21.10 cannot run
  # some of what LLVM's optimiser and inliner produce.
  KERF_DEVICE=Oclgrind oclgrind "$@" --check-api --log "$log" \
    --build-options '-cl-opt-disable -Dalways_inline=' "$program" --gtest_filter="$filter"
  # Oclgrind exits with 0 whatever it finds.
  [[ ! -s $log ]] || die "Oclgrind's findings:"$'\n'"$(head -n 200 "$log")"
}

stage_oclgrind() {
  build_checked
  under_oclgrind '*Small.*' --data-races
  # Its check for uninitialised values crashes on the kernels of the layers above these.
  under_oclgrind 'CopySmall.*:LauncherSmall.*:ScanSmall.*:SortSmall.*' --uninitialized
}

# A device with small groups, and one with small buffers. The first gets the suites that launch
# every kernel and those of the tile kernels; only a Large suite or a test of memory can tell the
# second from any other. Each run keeps about one core busy.
stage_small_devices() {
  build_checked
  local tests=(build-test/test/kerf_core_tests --gtest_brief=1) groups
  KERF_DEVICE=cpu POCL_MAX_WORK_GROUP_SIZE=64 "${tests[@]}" \
    --gtest_filter='*Small.*:*Conformance.*:Launcher.*:Scan.*:Sort.*:SpatialOrder.*:Tree.*:*Group*' &
  groups=$!
  KERF_DEVICE=cpu POCL_MEMORY_LIMIT=1 "${tests[@]}" --gtest_filter='*Large.*:Arrays.*:Copy.*:Pieces.*:Pool.*:Stream.*'
  wait "$groups"
}
