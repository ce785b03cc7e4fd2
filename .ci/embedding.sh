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

# Builds kerf.dll, and links the C program against it. Nothing is run.
stage_windows() {
  local tool=x86_64-w64-mingw32 sdk=${root:?}/build-windows/sdk folder objects
  # Only these headers of the build machine may be seen. spdlog and fmt are used header-only.
  mkdir -p "$sdk/include" "$sdk/lib"
  for folder in CL spdlog fmt nlohmann xxhash.h; do ln -sfn "/usr/include/$folder" "$sdk/include/"; done
  { echo EXPORTS && grep -oE '^cl[A-Z]\w+' /usr/include/CL/cl.h | sort -u; } >"$sdk/OpenCL.def"
  "$tool-dlltool" -d "$sdk/OpenCL.def" -D OpenCL.dll -l "$sdk/lib/libOpenCL.a"

  quietly cmake -B build-windows "${one_batch[@]}" -DKERF_WERROR=ON -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER="$tool-g++-posix" \
    -DCMAKE_CXX_FLAGS=-Wa,-mbig-obj -DCMAKE_PREFIX_PATH="$sdk" \
    -DOpenCL_INCLUDE_DIR="$sdk/include" -DOpenCL_LIBRARY="$sdk/lib/libOpenCL.a" \
    -Dspdlog_DIR="$root/.ci/mingw" -Dnlohmann_json_DIR="$root/.ci/mingw"
  cmake --build build-windows --target kerf_objects --parallel "$(job_count)"
  # GNU ld takes minutes over the batch's 50,000 sections, and Debian's MinGW cannot call lld.
  mapfile -t objects < <(find build-windows/lib -name '*.obj')
  clang++-15 --target="$tool" -fuse-ld=lld -shared -pthread "${objects[@]}" "$sdk/lib/libOpenCL.a" \
    -L"$(dirname "$("$tool-g++-posix" -print-libgcc-file-name)")" -o build-windows/kerf.dll \
    -Wl,--out-implib,build-windows/libkerf.dll.a
  "$tool-gcc-posix" -std=c99 -Wall -Wextra -Wpedantic -Werror -Iinclude test/install/plain.c \
    build-windows/libkerf.dll.a -o build-windows/plain.exe
}
