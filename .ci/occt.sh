# shellcheck shell=bash
# The example on Open CASCADE, which nothing else needs.

stage_occt() {
  build_checked -DKERF_BUILD_OCCT_EXAMPLE=ON
  local parts=/usr/share/opencascade/data/step report=${scratch:?}/linkrods.txt
  build-test/step-part "$parts/screw.step"
  build-test/step-part "$parts/linkrods.step" | tee "$report"
  # The file has two pairs of planes that are 2 apart, and one pair that is 1 apart.
  [[ $(grep -cE '^ +[0-9]+ +2\.0000 ' "$report") == 4 &&
    $(grep -cE '^ +[0-9]+ +1\.0000 ' "$report") == 2 ]] ||
    die "linkrods.step should have four faces with walls of 2, and two with walls of 1"
}
