# shellcheck shell=bash
# Builds static libraries against conda-forge's current spdlog and its fmt, and uses them.

stage_static() (
  local work=${scratch:?}/static plates=test/install/plates.obj flags
  local conda=$work/conda prefix="$work/moved prefix"
  from_conda_forge "$conda" spdlog
  # conda-forge's libraries need its own, newer C++ library.
  export LDFLAGS="-L$conda/lib -Wl,-rpath,$conda/lib"
  configure_in "$work/build" -DKERF_STATIC=ON -DKERF_WERROR=ON -DCMAKE_BUILD_TYPE=None \
    -DKERF_BUILD_TOOLS=OFF -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_PREFIX_PATH="$conda"
  grep -F "spdlog_DIR:PATH=$conda/" "$work/build/CMakeCache.txt" || die "it took another spdlog"
  cmake --build "$work/build" --parallel "$(job_count)"
  quietly cmake --install "$work/build" --prefix "$work/first prefix"
  mv "$work/first prefix" "$prefix"
  if find "$prefix" -name '*.so*' | grep .; then die "no shared library should be installed"; fi
  expect_distinct_names "$prefix"/lib/libkerf{,_io}.a

  quietly cmake -S test/install -B "$work/hosts" -G Ninja -DCMAKE_PREFIX_PATH="$prefix;$conda"
  quietly cmake --build "$work/hosts" --parallel "$(job_count)"
  "$work/hosts/outside" "$plates"
  "$work/hosts/plain"
  "$work/hosts/own_opencl"
  expect_every_operation "$work/hosts/operations"
  if nm --dynamic --defined-only "$work/hosts/libplugin.so" | grep -E ' (kerf_|_ZNK?4kerf)'; then
    die "a plug-in should not export its copy of kerf"
  fi

  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig:$conda/lib/pkgconfig
  # shellcheck disable=SC2162 # pkg-config escapes spaces with backslashes.
  read -a flags <<<"$(pkg-config --cflags --libs kerf-io) $LDFLAGS"
  g++ -std=c++17 test/install/outside.cpp "${flags[@]}" -o "$work/by-pc"
  "$work/by-pc" "$plates"
  gcc -std=c99 test/install/plain.c "${flags[@]}" -o "$work/by-pc"
  "$work/by-pc"
)

# The program $1 must list each operation that lib/operations registers.
expect_every_operation() {
  local name='Registration \w+\(\s*\{\.name = "\K\w+'
  diff <(grep -rhzoP "$name" lib/operations | tr '\0' '\n' | sort) \
    <("$1" | sed 's/.*the names are //; s/, few_rays$//; s/, /\n/g' | sort) ||
    die "the registered operations (<) should be those that a program gets (>)"
}

# The names in kerf::detail that the symbols of the archive $1 hold.
private_names_in() {
  nm --defined-only --demangle "$1" | grep -oP 'kerf::detail::\K\w+' | sort -u
}

# A linker takes one archive's inline function for the other's of the same name, and says nothing.
# So a name that both have must come from a header that both include.
expect_distinct_names() {
  local name
  for name in $(comm -12 <(private_names_in "$1") <(private_names_in "$2")); do
    grep -rhw "$name" include lib/runtime/{default_floats,path_text}.hpp | grep -v '^ *//' >/dev/null ||
      die "both libraries define kerf::detail::$name"
  done
}
