# shellcheck shell=bash
# Other people's readers, on the DXF and NRRD files that the command writes.

stage_readback() {
  build_checked
  PATH=${root:?}/build-test:$PATH "${venv:?}/bin/python" test/readback/readback_test.py
}
