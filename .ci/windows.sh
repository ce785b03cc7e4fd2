# shellcheck shell=bash
# Builds the libraries and the command for Windows with MinGW, and runs them under Wine, which hands
# their OpenCL calls to PoCL.

# Configures the project in the folder $1 for Windows, with the options $2...
configure_for_windows() {
  PKG_CONFIG_LIBDIR=$sdk/lib/pkgconfig quietly cmake -G Ninja -DCMAKE_BUILD_TYPE=None \
    --toolchain "${root:?}/.ci/mingw/toolchain.cmake" -DCMAKE_FIND_ROOT_PATH="$sdk" \
    -DCMAKE_PREFIX_PATH=/ -S "$@"
}

# Puts the libraries that kerf needs under $sdk. Those of glTF and 3MF are left out.
make_windows_sdk() {
  local work=${scratch:?}/windows-sdk name
  gather_header_libraries "$sdk"
  from_conda_forge "$work/conda" --platform win-64 libpng libsodium libtiff zlib
  cp -rp "$work"/conda/Library/{bin,include} "$sdk"
  mkdir -p "$sdk/lib"
  cp -p "$work"/conda/Library/lib/{libpng16,libsodium,tiff,zlib}.lib "$sdk/lib"

  # Debian's patches are for Linux.
  unpack_option=--skip-patches from_debian_sources "$work" libuv1 pugixml benchmark
  for name in libuv1 pugixml benchmark; do
    configure_for_windows "$work/$name" -B "$work/$name/built" -DCMAKE_INSTALL_PREFIX="$sdk" \
      -DBUILD_TESTING=OFF -DBENCHMARK_ENABLE_TESTING=OFF
    quietly cmake --build "$work/$name/built" --target install --parallel "$(job_count)"
  done
}

# Runs a Windows program whose user has no cache but that in LOCALAPPDATA.
on_windows() {
  env -u KERF_CACHE_DIR -u XDG_CACHE_HOME LC_ALL=C.UTF-8 wine "$@"
}

check_windows_command() {
  local kerf=$root/build-windows/kerf.exe rays=(raycast 零件/平板.obj --from '1,1,0' --count 100)
  mkdir 零件
  cp "$root/test/install/plates.obj" 零件/平板.obj

  step "Chinese names"
  on_windows "$kerf" "${rays[@]}" -o 零件/结果.csv
  [[ $(wc -l <零件/结果.csv) == 101 ]] || die "the table should have a line for each ray"
  on_windows "$kerf" "${rays[@]}" | cmp - 零件/结果.csv
  on_windows "$kerf" render 零件/平板.obj -o 零件/图.png
  file 零件/图.png | grep 'PNG image'
  on_windows "$kerf" clash 零件/平板.obj 零件/平板.obj -o 零件/报告.html
  grep -F 平板 零件/报告.html
  grep -qF 'data:image/png;base64,iVBOR' 零件/报告.html || die "the page should hold a picture"
  (on_windows "$kerf" info 没有.stl 2>&1 || true) | grep -F 'kerf: 没有.stl: cannot read'

  step "The cache of a user with a Chinese name"
  # Wine sets this variable itself, so it must be changed from within.
  local cached=(on_windows cmd /c "set LOCALAPPDATA=C:\\用户&& $(on_windows winepath -w "$kerf")"
    "${rays[@]}" --verbose -o hits.csv)
  "${cached[@]}" 2>cold.log
  "${cached[@]}" 2>warm.log
  ls "$WINEPREFIX"/drive_c/用户/kerf/programs/*.bin
  grep -q compiling cold.log || die "the first run should compile: $(<cold.log)"
  if grep compiling warm.log; then die "the second run should find its programs in the cache"; fi

  # At full size, whose kernels the conform stage leaves in the cache of PoCL.
  step "Conformance"
  on_windows "$kerf" conform --device 'Portable Computing Language'
}

# The programs of test/install, against an installed copy.
check_windows_hosts() {
  local prefix=$PWD/prefix
  quietly cmake --install "$root/build-windows" --prefix "$prefix"
  configure_for_windows "$root/test/install" -B hosts -Dkerf_DIR="$prefix/lib/cmake/kerf"
  quietly cmake --build hosts --parallel "$(job_count)" --target plain outside code_page
  cp "$root/test/install/plates.obj" .
  local -x WINEPATH="$prefix/bin;$WINEPATH"
  on_windows hosts/plain.exe
  on_windows hosts/outside.exe plates.obj
  on_windows hosts/code_page.exe plates.obj
}

stage_windows() (
  local sdk=${root:?}/build-windows/sdk compiler=x86_64-w64-mingw32-g++-posix library
  make_windows_sdk
  configure_for_windows "$root" -B build-windows -DKERF_WERROR=ON \
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -Dspdlog_DIR="$root/.ci/mingw"
  cmake --build build-windows --target kerf_cli --parallel "$(job_count)"

  # Wine would otherwise offer to download .NET and a browser.
  export WINEPREFIX=${scratch:?}/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
  export WINEPATH=$sdk/bin
  for library in libstdc++-6.dll libwinpthread-1.dll; do
    WINEPATH+=";$(dirname "$("$compiler" -print-file-name="$library")")"
  done
  cd "$(mktemp -d -p "$scratch")" || exit
  trap 'wineserver --kill || true' EXIT
  quietly on_windows wineboot --init
  check_windows_command
  step "In other programs"
  check_windows_hosts
)
