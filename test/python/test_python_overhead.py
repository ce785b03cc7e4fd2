import re
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "tools" / "bench" / "python_overhead.py"


def test_casts_the_rays_of_the_commands_row():
    scale = ["--scale", "0.0016"]
    said = subprocess.check_output([sys.executable, SCRIPT, "--rounds", "1", *scale], text=True)
    row = subprocess.check_output(
        ["kerf", "bench", "scatter/host", "--seconds=0", *scale], text=True
    )
    assert re.search(r"(\d+) of \d+ rays hit", said)[1] == re.search(r"hit (\d+)", row)[1]
