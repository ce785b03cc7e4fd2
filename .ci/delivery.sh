# shellcheck shell=bash
# Stages that use kerf as another project would, through the programs in test/install.

plates=test/install/plates.obj

# Checks the copy of kerf under the prefix $1: the command, find_package, pkg-config and exports.
check_prefix() (
  local prefix=$1 work flags libdir
  work=$(mktemp -d -p "${scratch:?}")
  unset LD_LIBRARY_PATH

  "$prefix/bin/kerf" info "$plates"
  [[ $(ldd "$prefix/bin/kerf" | grep -cF "=> $prefix/") == 2 ]] ||
    die "the installed command should load both libraries from $prefix"

  quietly cmake -S test/install -B "$work" -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
  grep -qF "kerf_DIR:PATH=$prefix/" "$work/CMakeCache.txt" || die "find_package took another kerf"
  quietly cmake --build "$work"
  "$work/outside" "$plates"
  "$work/plain"
  "$work/own_opencl"
  "$work/plugin_host" "$work/libplugin.so"
  tools/exports "$prefix" >/dev/null

  libdir=$(dirname "$(find "$prefix" -name libkerf.so)")
  # shellcheck disable=SC2162 # pkg-config escapes spaces with backslashes.
  read -a flags < <(PKG_CONFIG_LIBDIR=$libdir/pkgconfig pkg-config --cflags --libs kerf-io)
  g++ -std=c++17 test/install/outside.cpp "${flags[@]}" -Wl,-rpath,"$libdir" -o "$work/by-pc"
  "$work/by-pc" "$plates"
)

stage_install() {
  build_in build
  step "Installed, and then moved"
  quietly cmake --install build --prefix "$scratch/first prefix"
  mv "$scratch/first prefix" "$scratch/moved prefix"
  check_prefix "$scratch/moved prefix"
  check_tutorial "$scratch/moved prefix"
  expect_step "$scratch/moved prefix/bin/kerf"

  quietly cpack --config build/CPackConfig.cmake -B "$scratch/packages"
  step "From the archive"
  mkdir "$scratch/archive"
  tar -xf "$scratch"/packages/*.tar.gz -C "$scratch/archive" --strip-components 1
  check_prefix "$scratch/archive"

  step "From the Debian package"
  dpkg-deb --field "$scratch"/packages/kerf_*.deb Depends | grep opencl | grep libzip |
    grep uriparser | grep libsodium | grep libpng | grep libtiff | grep -v occt
  dpkg-deb --extract "$scratch"/packages/kerf_*.deb "$scratch/deb"
  check_prefix "$scratch/deb/usr"
  expect_no_step "$scratch/deb/usr/bin/kerf"
  dpkg-deb --field "$scratch"/packages/kerf-step_*.deb Depends | grep occt | grep 'kerf (='
  dpkg-deb --extract "$scratch"/packages/kerf-step_*.deb "$scratch/deb"
  expect_step "$scratch/deb/usr/bin/kerf"
}

# Builds the outside program with a clone of the last commit.
stage_fetch() {
  local fetched=$scratch/fetched kernel output
  quietly cmake -S test/install -B "$fetched" -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DKERF_GIT_URL="file://${root:?}" \
    -DKERF_GIT_TAG="$(git rev-parse HEAD)" -DFETCHCONTENT_UPDATES_DISCONNECTED=ON
  quietly cmake --build "$fetched" --parallel "$(job_count)"
  "$fetched/outside" "$plates"

  step "An edit must reach the device's compiler, past the build system and the cache of binaries"
  while IFS= read -r -d '' kernel; do
    echo '#error this kernel was edited' >>"$kernel"
  done < <(find "$fetched/_deps/kerf-src/cl" -name '*.cl' -print0)
  quietly cmake --build "$fetched" --parallel "$(job_count)"
  if output=$("$fetched/outside" "$plates" 2>&1) || [[ $output != *'kernel was edited'* ]]; then
    die "an edited kernel was not rebuilt; the program said: $output"
  fi
}
