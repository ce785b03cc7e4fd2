# shellcheck shell=bash
# Other people's readers, on the DXF and NRRD files that the command writes.

stage_readback() {
  local python=${scratch:?}/python script=test/readback/readback_test.py
  build_checked
  install_packages python3-ezdxf python3-numpy python3-venv
  /usr/bin/python3 -m venv --system-site-packages "$python"
  quietly "$python/bin/pip" install pynrrd mypy ruff
  "$python/bin/ruff" check --no-cache "$script"
  "$python/bin/ruff" format --no-cache --line-length 100 --diff "$script"
  "$python/bin/mypy" --strict --ignore-missing-imports --cache-dir /dev/null "$script"
  PATH=${root:?}/build-test:$PATH "$python/bin/python" "$script"
}
