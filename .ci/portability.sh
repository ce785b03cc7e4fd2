# shellcheck shell=bash
# What can be said of macOS and MSVC without them: Clang reads the sources as for macOS, and
# searches find what MSVC would refuse or take differently.

# usage: refuse_in_sources REASON PATTERN [:!EXEMPT_FILE...]
# Each line is searched up to its first comment or string.
refuse_in_sources() {
  if git grep --untracked -nP "^(?:(?!//|\").)*(?:$2)" -- {include,lib,tools}/'*'.{cpp,hpp,h} \
    cl/{real,mesh/edge_set,solids/edges}.h cl/geometry/{closest_point,crossing,exact,vector}.h \
    ':!tools/bench/peers' ':!tools/bench/loading.cpp' "${@:3}"; then
    die "$1"
  fi
}

check_for_msvc() {
  refuse_in_sources "MSVC lacks these extensions" \
    '\b__(attribute__|int128|builtin_|restrict__|PRETTY_FUNCTION__|asm)|\bM_PI\b|\[\[gnu::' \
    ':!include/*/export.hpp' ':!tools/conform/plain_loop.cpp'
  refuse_in_sources "MSVC does not define __SSE2__" '__SSE2__(?!.*_M_X64)'
  # fseek() takes one.
  refuse_in_sources "a long has 32 bits on Windows" \
    '(?<!long )\blong\b(?! (long|double|Int64)\b)' ':!lib/runtime/trace/trace_file.cpp'
  if git grep --untracked -nE '[.>](generic_)?string\(\)' -- include lib tools ':!*/loading.cpp' ||
    git grep --untracked -nw getenv -- lib ':!*/environment.cpp'; then
    die "these go through the code page on Windows; use path_text() and environment()"
  fi
}

# On Windows, a path that is made from char goes through a code page. Literals are ASCII.
narrow_paths='match expr(
  unless(isExpansionInSystemHeader()),
  anyOf(
    cxxConstructExpr(hasType(cxxRecordDecl(hasName("::std::filesystem::path"))),
                     hasArgument(0, narrow)),
    callExpr(callee(cxxMethodDecl(ofClass(hasName("::std::filesystem::path")))),
             hasAnyArgument(narrow))))'
narrow_text='let narrow expr(
  unless(ignoringParenImpCasts(stringLiteral())),
  hasType(hasUnqualifiedDesugaredType(anyOf(
    pointerType(pointee(asString("const char"))), pointerType(pointee(asString("char"))),
    recordType(hasDeclaration(classTemplateSpecializationDecl(
      hasAnyName("basic_string", "basic_string_view"),
      hasTemplateArgument(0, refersToType(asString("char"))))))))))'

stage_portability() {
  local work=${scratch:?}/portability flags name sources output
  local zig=$work/zig/lib/zig
  check_for_msvc

  # Zig comes with the C headers of macOS, and with libc++.
  from_conda_forge "$work/zig" --no-deps zig_impl_linux-64=0.15
  gather_header_libraries "$work/sdk"
  cp -rL /usr/include/{benchmark,png*.h,pugi*.hpp,sodium*,uriparser,uv,uv.h,zip*.h,*/tiff*.h} \
    "$work/sdk/include"
  ln -s CL "$work/sdk/include/OpenCL" # Apple's name for the folder.
  flags=(--target=arm64-apple-macos13.3 -nostdlibinc -isystem"$zig/libcxx/include"
    -isystem"$zig/libcxxabi/include" -idirafter"$zig/libc/include/any-macos-any"
    -idirafter"$work/sdk/include" -D_LIBCPP_ABI_VERSION=1 -D_LIBCPP_ABI_NAMESPACE=__1
    -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE -D_LIBCPP_PSTL_BACKEND_SERIAL)
  # The last refuses what that version of macOS lacks.
  for name in THREADS MONOTONIC_CLOCK TERMINAL FILESYSTEM RANDOM_DEVICE LOCALIZATION UNICODE \
    WIDE_CHARACTERS VENDOR_AVAILABILITY_ANNOTATIONS; do
    flags+=("-D_LIBCPP_HAS_$name=1")
  done
  # As in MSVC's library, these iterators are then not pointers.
  flags+=(-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_{ARRAY,STRING_VIEW})

  configure_in "$work/build" -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_COMPILER_LAUNCHER= \
    -DCMAKE_BUILD_TYPE=None -DKERF_WERROR=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_PREFIX_PATH="$work/sdk" \
    -DKERF_WITH_STEP=OFF -Dspdlog_DIR="${root:?}/.ci/mingw"
  # All but the embedded kernels and font, which only a build writes.
  mapfile -t sources < <(jq -r 'unique_by(.file)[].file' "$work/build/compile_commands.json" |
    grep -vE '/(embedded_files|font_bytes)[.]cpp$')
  output=$(clang-query-19 -p "$work/build" "${flags[@]/#/--extra-arg=}" "${sources[@]}" \
    -c "${narrow_text//$'\n'/}" -c "${narrow_paths//$'\n'/}" 2>&1 |
    grep -v '^\[.*Processing') || true
  [[ $output == '0 matches.' ]] ||
    die "$output"$'\n'"the sources should compile for macOS, and make paths with path_from_text()"
}
