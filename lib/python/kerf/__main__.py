"""Starts the `kerf` command, which pip installs in this folder."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    """Replace this process with the command."""
    command = Path(__file__).with_name("kerf")
    if not command.exists():
        sys.exit(f"kerf: there is no {command}; only a package that pip installed has the command")

    # A conda environment has its own OpenCL loader, whose drivers need its own C++ runtime. Its
    # Python finds both by itself, and the command must be told.
    libraries = Path(sys.base_prefix, "lib")
    if (libraries / "libOpenCL.so.1").exists():
        folders = [os.environ.get("LD_LIBRARY_PATH"), str(libraries)]
        os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))

    # Python ignores these signals, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(command, [str(command), *sys.argv[1:]])


if __name__ == "__main__":
    main()
