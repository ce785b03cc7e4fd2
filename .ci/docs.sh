# shellcheck shell=bash
# The manual: its reference, its links and its tutorial.

# Prints the anchor that GitHub gives each heading of the Markdown file $1.
anchors_of() {
  cmark-gfm --extension table "$1" |
    sed -nE '/^<h[1-6]>/ { s/<[^>]*>|&[a-z]+;//g; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p }' |
    awk '{ print seen[$0]++ ? $0 "-" seen[$0] - 1 : $0 }'
}

# Prints the target of each link and image in the Markdown file $1, except those with a scheme.
relative_links_of() {
  cmark-gfm --extension table --to xml "$1" |
    sed -nE '/ destination="[a-z]+:/d; s/^ *<(link|image) destination="([^"]*)".*/\2/p'
}

# Prints each link of the Markdown files $@ whose file or heading does not exist.
broken_links_in() {
  local page links link path target
  for page in "$@"; do
    links=$(relative_links_of "$page") || die "cannot read the links of $page"
    for link in $links; do
      path=${link%%#*}
      target=$page
      [[ -z $path ]] || target=$(dirname "$page")/$path
      if [[ ! -e $target ]]; then
        echo "$page: $link: no such file"
      elif [[ $link == *'#'* ]] && ! grep -qxF -- "${link#*#}" <(anchors_of "$target"); then
        echo "$page: $link: no such heading"
      fi
    done
  done
}

stage_docs() {
  local pages broken
  install_packages cmark-gfm
  tools/reference
  grep -qE 'id="projectnumber">.*[0-9]+\.[0-9]+\.[0-9]+' build-reference/index.html ||
    die "the reference should name kerf's version"
  mapfile -t pages < <(find README.md docs -name '*.md')
  broken=$(broken_links_in "${pages[@]}")
  [[ -z $broken ]] || die "the manual has broken links:"$'\n'"$broken"
}

# Prints the tutorial's blocks of code that are marked as the language $1.
tutorial_block() {
  awk -v opening="\`\`\`$1" '/^```/ { inside = $0 == opening; next } inside' docs/start/tutorial.md
}

# Builds the tutorial's project with the copy of kerf under the prefix $1. The page must show the
# project's files as they are, and what the program prints.
check_tutorial() (
  local prefix=$1 project=docs/examples/tutorial work
  work=$(mktemp -d -p "${scratch:?}")
  unset LD_LIBRARY_PATH

  tutorial_block cmake | diff - "$project/CMakeLists.txt" || die "the tutorial shows another project"
  tutorial_block cpp | diff - "$project/probe.cpp" || die "the tutorial shows another program"
  quietly cmake -S "$project" -B "$work" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror"
  grep -qF "kerf_DIR:PATH=$prefix/" "$work/CMakeCache.txt" || die "find_package took another kerf"
  quietly cmake --build "$work"
  "$work/probe" /usr/share/opencascade/data/stl/sh1.stl >"$work/printed"
  tutorial_block text | diff - "$work/printed" || die "the tutorial shows other hits"
)
