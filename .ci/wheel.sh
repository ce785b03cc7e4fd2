# shellcheck shell=bash
# Installs kerf with pip as a user would: from a git URL, and from a wheel that is made of the sdist.

# usage: check_installed ENVIRONMENT REQUIREMENT [OPENCL_FOLDER]
check_installed() {
  quietly "$1/bin/python" -m pip install --no-cache-dir "$2"
  PATH=$1/bin:$PATH "$1/bin/python" "${root:?}/test/install/installed.py" \
    /usr/share/opencascade/data/stl/bearing.stl "${@:3}"
}

# The binaries of the wheel in the environment $1 may need only the runtimes of C and C++ and zlib
# from outside it, and must read every format but STEP.
expect_self_contained() {
  local binaries=("$1"/lib/*/site-packages/kerf/{kerf,*.so*}) needs name
  needs=$(ldd "${binaries[@]}" | grep '=>')
  if grep -vF "=> $1/" <<<"$needs" | grep -vE '^\slib(c|m|dl|pthread|gcc_s|stdc\+\+|z)\.so'; then
    die "the wheel needs the libraries above, and should hold them"
  fi
  for name in png16 tiff uriparser zip; do
    grep -q "kerf.libs/lib$name-" <<<"$needs" || die "the wheel should hold lib$name"
  done
}

# A build that lacks a library must name every package to install. pip brings CMake and Ninja.
expect_packages_named() {
  local said package
  local without=cmake.define.CMAKE_DISABLE_FIND_PACKAGE_spdlog=ON
  if said=$("$1/bin/pip" install "$2" --config-settings "$without" 2>&1); then
    die "a build without spdlog should fail"
  fi
  for package in "${build_packages[@]:?}"; do
    [[ $package =~ cmake|ninja || $said == *" $package"* ]] || die "$said"$'\n'"should name $package"
  done
}

stage_wheel() (
  local work=${scratch:?}/wheel url
  url=git+file://${root// /%20}@$(git rev-parse HEAD)
  mkdir "$work"
  cd "$work" || exit
  # With CMake's name for the compiler, and the build folder in the copy of the sources, ccache takes
  # the objects of build-test.
  export CXX=${CXX:-c++} TMPDIR=$work CCACHE_BASEDIR=$work SKBUILD_BUILD_DIR=build-pip
  CMAKE_BUILD_PARALLEL_LEVEL=$(job_count)
  export CMAKE_BUILD_PARALLEL_LEVEL

  step "From a git URL"
  python3 -m venv from-git
  expect_packages_named from-git "$url"
  check_installed "$work/from-git" "$url"
  expect_step from-git/lib/*/site-packages/kerf/kerf

  step "From the wheel"
  "$root/tools/wheel" dist
  python3 -m venv from-wheel
  check_installed "$work/from-wheel" dist/*.whl
  expect_self_contained "$work/from-wheel"
  expect_no_step from-wheel/bin/kerf

  step "In a conda environment, on its own driver"
  from_conda_forge "$work/conda" pip pocl "$(python3 -V | sed -E 's/Python (3\.[0-9]+).*/python=\1/')"
  check_installed "$work/conda" dist/*.whl "$work/conda"
)
