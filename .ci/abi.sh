# shellcheck shell=bash
# The stage that holds the promise to released programs: see docs/embedding/compatibility.md.

# The commit of 0.1.0, which test/released/*.abi describe.
released_commit=e822f7d

# The public data members in the description $1, as TYPE::MEMBER.
public_members() {
  awk -F "'" '/^<class-decl .*[^\/]>$/ { type[++depth] = $2 } /^<\/class-decl>/ { --depth }
    /^<data-member access=.public/ { getline; print type[depth] "::" $2 }' "$1" | LC_ALL=C sort -u
}

# usage: only_additions RELEASED TODAY
# Compares two descriptions, and prints what breaks released programs.
only_additions() {
  local known=${scratch:?}/known.abi status=0
  awk -f test/released/cut_growth.awk "$1" "$2" >"$known" || die "cannot read $1 or $2"
  abidiff --no-added-syms --no-default-suppression "$1" "$known" || status=$?
  # The two lowest bits are for errors of abidiff itself, which must not pass for a finding.
  ((status % 4 == 0)) || die "abidiff could not compare $1 with $2"
  ((status == 0))
}

# usage: no_member_renamed RELEASED TODAY
# abidiff passes a new name for a member, which breaks a program only when it is compiled again.
no_member_renamed() {
  ! LC_ALL=C comm -23 <(public_members "$1") <(public_members "$2") | grep .
}

# usage: expect_findings RELEASED TODAY TEXT...
expect_findings() {
  local text findings=${scratch:?}/findings.txt
  ! only_additions "$1" "$2" >"$findings" || die "abidiff missed every planted change in $2"
  for text in "${@:3}"; do
    grep -qF "$text" "$findings" || die "$(<"$findings")"$'\n'"abidiff should have said: $text"
  done
}

# usage: plant FILE SED_SCRIPT
plant() {
  local before
  before=$(<"$1")
  sed -i -E "$2" "$1"
  [[ $(<"$1") != "$before" ]] || die "cannot plant '$2' in $1"
}

# Edits a copy of the released headers, first as is allowed and then as is not.
check_planted_headers() {
  local folder=${scratch:?}/planted
  local headers=$folder/include/kerf
  mkdir "$folder"
  cp -r "$1/include" "$folder"

  plant "$headers/c/surface.h" 's/^\} kerf_ray_options;/uint64_t planted; &/'
  plant "$headers/c/results.h" 's/^  KERF_WALL_OPPOSITE /&, KERF_PLANTED /'
  plant "$headers/c/status.h" 's/^typedef int32_t kerf_status;/& enum { KERF_PLANTED_FIRST };/'
  plant "$headers/mesh.hpp" 's/^  update,/& planted,/; s/^ public:/& void planted();/'
  test/released/describe "$folder/include" "$folder"
  only_additions test/released/types.abi "$folder/types.abi" || die "additions should pass"

  # None of these changes the size of a type.
  plant "$headers/surface.hpp" 's/^  HitFields fields\{\};/& bool in_a_gap;/'
  plant "$headers/hits.hpp" 's/^  int side = 0;/  float side = 0;/'
  plant "$headers/tune.hpp" 's/optional<std::uint64_t> few_rays/optional<double> few_rays/'
  plant "$headers/io/table_writer.hpp" 's/\{ integer, real \}/{ real, integer }/'
  plant "$headers/c/surface.h" 's/uint64_t planted;/uint32_t in_the_padding; &/'
  plant "$headers/c/array.h" 's/KERF_MEMORY_HOST,/& KERF_PLANTED_BETWEEN,/'
  plant "$headers/thickness.hpp" 's/ double cone_angle / double renamed /'
  test/released/describe "$folder/include" "$folder"
  [[ $(no_member_renamed test/released/types.abi "$folder/types.abi") == ThicknessOptions::cone_angle ]] ||
    die "a renamed member should be found"
  expect_findings test/released/types.abi "$folder/types.abi" in_a_gap 'struct kerf::Hit' \
    'struct kerf::KernelChoice' ColumnType::real in_the_padding KERF_MEMORY_PINNED
}

# Makes the released library seem to have had another function, and a smaller struct.
check_planted_library() {
  local planted=${scratch:?}/planted.abi
  cp test/released/libkerf.abi "$planted"
  plant "$planted" "s/'kerf_thickness'/'kerf_planted'/g"
  plant "$planted" "s/(name='ThicknessOptions' size-in-bits=)'128'/\1'64'/"
  expect_findings "$planted" "$1/libkerf.abi" kerf_planted 'type size changed from 64 to 128'
}

# Builds the programs of the release in the folder $1 with its headers, and runs them with today's
# libraries. Their sources must also compile with today's headers, and give no warning.
run_released_programs() (
  local libraries=${root:?}/build-test/lib source
  local strict=(-Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers -Werror)
  local linked=(-L"$libraries" -L"$libraries/io" -lkerf_io -lkerf -lOpenCL -pthread)
  export LD_LIBRARY_PATH=$libraries:$libraries/io
  cd "$1" || exit

  for source in docs/examples/*.cpp test/install/*.cpp; do
    g++ -std=c++20 -Iinclude "$source" "${linked[@]}" -o "$(basename "$source" .cpp)"
    g++ -std=c++20 -I"$root/include" "${strict[@]}" -fsyntax-only "$source"
  done
  gcc -std=c99 -Iinclude test/install/plain.c "${linked[@]}" -o plain
  gcc -std=c99 -Iinclude -DPLUGIN -shared -fPIC test/install/plain.c -L"$libraries" -lkerf -o plugin.so
  gcc -std=c99 -I"$root/include" "${strict[@]}" -fsyntax-only test/install/plain.c
  gcc test/install/plugin_host.c -ldl -o plugin_host

  for source in docs/examples/*.cpp; do quietly "./$(basename "$source" .cpp)"; done
  ./outside test/install/plates.obj
  ./own_opencl
  ./plain
  ./plugin_host ./plugin.so
)

# Builds a small library twice, before and after its options and results grow by the project's
# rule. A program that was built with the first must run with the second.
check_growth() {
  local folder=${scratch:?}/growth sources=test/released/growth release
  local compile=(g++ -std=c++17 -g -femit-struct-debug-detailed=gen:none -Iinclude -Wall -Wextra
    -Werror -fsanitize=address)
  for release in 1 2; do
    mkdir -p "$folder/$release"
    "${compile[@]}" -DRELEASE=$release -shared -fPIC -fvisibility=hidden "$sources/sample.cpp" \
      -Wl,--version-script=tools/cmake/exports.map -Lbuild-abi/lib -lkerf \
      -o "$folder/$release/libsample.so"
    "${compile[@]}" -DRELEASE=$release "$sources/program.cpp" -L"$folder/$release" -lsample \
      -Lbuild-abi/lib -lkerf -o "$folder/$release/program"
    LD_LIBRARY_PATH=$folder/$release:build-abi/lib "$folder/$release/program"
  done
  LD_LIBRARY_PATH=$folder/2:build-abi/lib "$folder/1/program"
  abidiff --no-added-syms --fail-no-debug-info "$folder"/{1,2}/libsample.so
}

stage_abi() {
  git cat-file -e "$released_commit" || die "this stage needs the history: git fetch --unshallow"
  install_packages abigail-tools
  local released=${scratch:?}/released today=$scratch/today name

  # Unoptimised, where every inline function is emitted, and in one batch, which parses the heavy
  # headers once. test/released/describe explains the last flag.
  build_in build-abi -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DKERF_BUILD_TOOLS=OFF -DKERF_WITH_STEP=OFF \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-g -femit-struct-debug-detailed=gen:none'
  tools/exports build-abi >/dev/null
  for name in libkerf io/libkerf_io; do
    readelf --dynamic "build-abi/lib/$name.so" | grep -F "soname: [${name#*/}.so.0]" ||
      die "released programs load ${name#*/}.so.0"
  done

  step "Against the description of the release"
  test/released/describe include "$today" build-abi
  for name in libkerf libkerf_io types; do
    only_additions "test/released/$name.abi" "$today/$name.abi" ||
      die "the changes above break released programs: see docs/embedding/compatibility.md"
  done
  no_member_renamed test/released/types.abi "$today/types.abi" || die "the members above are gone"

  step "Planted changes"
  mkdir "$released"
  git archive "$released_commit" include docs/examples test/install | tar -xC "$released"
  check_planted_headers "$released"
  check_planted_library "$today"

  step "Growth, and the compilers' warnings"
  check_growth
  test/headers/run

  step "The released programs"
  build_checked
  diff <(tools/exports build-abi) <(tools/exports build-test) ||
    die "the optimised libraries (>) should export what was compared with the release (<)"
  run_released_programs "$released"
}
