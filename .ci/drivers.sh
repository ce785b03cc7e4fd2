# shellcheck shell=bash
# Runs `kerf conform` on drivers that are kept apart from the system's.

# Unpacks Debian 13's Mesa into the folder $1, with every library that it needs, down to the C
# library. Debian 12's rusticl is unreliable, and its backport of Mesa 25 has none.
unpack_mesa() {
  local apt=$1/apt mirror package
  mkdir -p "$apt"/{lists,archives}/partial
  # shellcheck disable=SC2016  # A field of apt's.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [[ $mirror ]] || die "rusticl is taken from Debian, and apt knows no mirror of that"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$apt/sources.list"
  : >"$apt/status"
  local own=(-o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o Dir::State::Lists="$apt/lists" -o Dir::State::Status="$apt/status" -o Dir::Cache="$apt"
    -o Debug::NoLocking=1)
  quietly apt-get "${own[@]}" update
  quietly apt-get "${own[@]}" install --download-only --yes --no-install-recommends mesa-opencl-icd
  for package in "$apt"/archives/*.deb; do dpkg-deb --extract "$package" "$1"; done
}

# usage: on_rusticl FOLDER ARGUMENT...
# Runs kerf on llvmpipe, which poses as a GPU so as to get a Radeon's kernels. Narrow vectors and no
# optimising make it compile in a fraction of the time.
on_rusticl() (
  cd "$1" || return
  RUSTICL_ENABLE=llvmpipe RUSTICL_DEVICE_TYPE=gpu RUSTICL_FEATURES=fp64 \
    GALLIVM_PERF=nopt LP_NATIVE_VECTOR_WIDTH=128 \
    MESA_SHADER_CACHE_DIR=$1/cache OCL_ICD_VENDORS=$1/etc/OpenCL/vendors \
    LD_LIBRARY_PATH=$1/usr/lib/x86_64-linux-gnu ./kerf "${@:2}"
)

# $KERF_RUSTICL_CHECKS replaces the arguments of `kerf conform`. Empty gives the standard size.
stage_rusticl() {
  build_checked
  local mesa=${scratch:?}/mesa libraries=usr/lib/x86_64-linux-gnu checks
  unpack_mesa "$mesa"
  # It has the path of libclc built in. This one is as long, and relative.
  sed -i --follow-symlinks 's|/usr/lib/clc/|usr/lib/clc//|g' "$mesa/$libraries/libRusticlOpenCL.so.1"
  patchelf --set-interpreter "$mesa/$libraries/ld-linux-x86-64.so.2" --output "$mesa/kerf" build-test/kerf
  read -ra checks <<<"${KERF_RUSTICL_CHECKS---small}"
  on_rusticl "$mesa" conform "${checks[@]}" --no-doubles --device rusticl \
    -o "${root:?}/build-test/conform-rusticl.json"
  on_rusticl "$mesa" devices --json | grep '"has_double": *false' >/dev/null ||
    die "llvmpipe's doubles should be declined: their fma rounds twice"
}

# Ubuntu 24.04's PoCL. Its compiler crashes on some loops with barriers that Debian's accepts. These
# checks reach the builds and the dives, where most such loops are.
stage_pocl_5() {
  build_checked
  local pocl=${scratch:?}/pocl-5
  from_conda_forge "$pocl" pocl-cpu=5.0
  PATH=$pocl/bin:$PATH OCL_ICD_VENDORS=$pocl/etc/OpenCL/vendors \
    build-test/kerf conform --small rays/large-mesh heights/updates clashes/boxes --device 'Portable Computing Language'
}

# With the kernels that vote, on real sub-groups. Intel's runtime is proprietary, so this stage runs only
# when it is named.
stage_sub_groups() {
  build_checked
  local intel=${scratch:?}/intel wave
  from_conda_forge "$intel" intel-opencl-rt
  for wave in 32 64; do
    (
      cd build-test/test/shims || return # LD_PRELOAD takes no spaces.
      KERF_TEST_WAVE=$wave KERF_CACHE_DIR=$intel/cache-$wave OCL_ICD_VENDORS=$intel/etc/OpenCL/vendors \
        LD_LIBRARY_PATH=$intel/lib LD_PRELOAD=./pose_with_waves.so ../../kerf conform --device Intel
    )
  done
}
