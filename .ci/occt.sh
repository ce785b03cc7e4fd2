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

stage_occt() {
  build_checked -DKERF_BUILD_OCCT_EXAMPLE=ON
  local parts=/usr/share/opencascade/data/step report=${scratch:?}/occt.txt name
  for name in screw linkrods; do
    build-test/step-picks "$parts/$name.step"
    run_occt_host "$parts/$name.step" "$report"
  done
  # The last file has two pairs of planes that are 2 apart, and one pair that is 1 apart.
  [[ $(grep -cE '^ +[0-9]+ +2\.0000 ' "$report") == 4 &&
    $(grep -cE '^ +[0-9]+ +1\.0000 ' "$report") == 2 ]] ||
    die "linkrods.step should have four faces with walls of 2, and two with walls of 1"

  local assembly=${root:?}/../shared/data/as1.step
  if [[ ! -f $assembly ]]; then
    echo "SKIPPED: the checks on an assembly of several bodies, since there is no $assembly"
    return
  fi
  run_occt_host "$assembly" "$report"
  expect_occt_lines "$report" 'Parts: 5, bodies: 18, faces: 160.'
  # On so fine a mesh no pick needs an excuse.
  build-test/step-picks "$assembly" 100000 | tee "$report"
  expect_occt_lines "$report" 'Same: 2000,' 'finds 160 of 160 faces' Passed
  build-test/step-clashes "$assembly" | tee "$report"
  expect_occt_lines "$report" 'Pairs: 153 of 153, of which Open CASCADE finds that 32 meet' \
    'Overlap: 0, touch: 32, near: 121, wrong: 0' Passed
}
