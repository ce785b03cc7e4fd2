# shellcheck shell=bash
# The example on Open CASCADE, which nothing else needs.

# Runs the example on the file $1, and leaves its report in $2.
run_occt_host() {
  build-test/step-part "$1" | tee "$2"
  awk -F ': | at | mm' '{ what[$1] = $2; number[$1] = ($3 == "" ? $2 : $3) + 0 } END {
    error = number["Picked"] - 2 - number["Dragged nearer"]
    exit !(error * error < 1e-5 && what["Hidden"] != what["Picked"] &&
      what["Put back"] == what["Picked"] && number["Put back"] == number["Picked"] &&
      0 < number["A band round half"] && number["A band round half"] < number["A band round all"])
  }' "$2" ||
    die "in $1, picks should follow a body that is dragged or hidden, and a smaller band find less"
}

# usage: expect_occt_lines REPORT TEXT...
expect_occt_lines() {
  local text
  for text in "${@:2}"; do grep -qF "$text" "$1" || die "the report above should say: $text"; done
}

# Prints the wall of each face in the report $1.
occt_walls() {
  awk '/^ +[0-9]+ / { print $2 }' "$1"
}

stage_occt() {
  build_checked -DKERF_BUILD_OCCT_EXAMPLE=ON
  local parts=/usr/share/opencascade/data/step report=${scratch:?}/occt.txt name
  for name in screw linkrods; do
    build-test/step-picks "$parts/$name.step"
    run_occt_host "$parts/$name.step" "$report"
  done
  # The last file has two bores in bosses, with radii of 0.2199 in 0.3953 and of 0.5172 in 0.75.
  occt_walls "$report" | awk 'NR == 2 { a = $1 - 0.1754 } NR == 7 { b = $1 - 0.2328 }
    END { exit !(NR == 37 && a * a < 1e-6 && b * b < 1e-6) }' ||
    die "the bores of linkrods.step should have walls of 0.1754 and 0.2328"

  local assembly=${root:?}/../shared/data/as1.step
  if [[ ! -f $assembly ]]; then
    echo "SKIPPED: the checks on an assembly of several bodies, since there is no $assembly"
    return
  fi
  run_occt_host "$assembly" "$report"
  expect_occt_lines "$report" 'Parts: 5, bodies: 18, faces: 160.'
  [[ $(occt_walls "$report" | sort -g | sed -n 1p) == 2.50* ]] ||
    die "the thinnest wall of as1.step should be 2.5"
  # On so fine a mesh no pick needs an excuse.
  build-test/step-picks "$assembly" 100000 | tee "$report"
  expect_occt_lines "$report" 'Same: 2000,' 'finds 160 of 160 faces' Passed
  build-test/step-clashes "$assembly" | tee "$report"
  expect_occt_lines "$report" 'Pairs: 153 of 153, of which Open CASCADE finds that 32 meet' \
    'Overlap: 0, touch: 32, near: 121, wrong: 0' Passed
}
