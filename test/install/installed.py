"""Checks the kerf that pip installed for this Python, against the `kerf` on the PATH.

usage: installed.py PART.stl [FOLDER]

If a folder is given, OpenCL's loader and driver must come from there.
"""

import importlib.metadata
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

import kerf

part = sys.argv[1]
assert Path(kerf.__file__).is_relative_to(sys.prefix), kerf.__file__
assert kerf.__version__ == importlib.metadata.version("kerf")

files = importlib.metadata.files("kerf")
assert {"_core.pyi", "py.typed", "LICENSE", "LICENSE.font"} <= {file.name for file in files}
assert not [file for file in files if file.suffix in {".h", ".hpp", ".cpp", ".cmake", ".pc", ".a"}]

# From all round the part, at points in its box.
mesh = kerf.load(part)
vertices = kerf.read_mesh(part).vertices
low, high = vertices.min(axis=0), vertices.max(axis=0)
random = np.random.default_rng(1)
targets = random.uniform(low, high, (20_000, 3))
directions = random.normal(size=targets.shape) * np.linalg.norm(high - low)
rays = np.hstack([targets - directions, directions])
hits = mesh.closest_hits(rays[:, :3], rays[:, 3:])
assert 2_000 < np.count_nonzero(hits.triangle >= 0) < 20_000

np.save("rays.npy", rays)
for command in (["kerf"], [sys.executable, "-m", "kerf"]):
    subprocess.run([*command, "raycast", part, "--rays", "rays.npy", "-o", "hits.npy"], check=True)
    table = np.load("hits.npy")
    Path("hits.npy").unlink()
    found = [hits.triangle, hits.t, *hits.point.T]
    for name, values in zip(["triangle", "t", *"xyz"], found, strict=True):
        assert values.astype(float).tobytes() == table[name].astype(float).tobytes(), name

if len(sys.argv) > 2:
    maps = Path("/proc/self/maps").read_text().split()
    loaded = {word for word in maps if "libOpenCL" in word or "libpocl" in word}
    assert loaded
    assert all(Path(path).is_relative_to(sys.argv[2]) for path in loaded), loaded
    listed = subprocess.check_output(["kerf", "devices", "--json"], text=True)
    assert f'"{kerf.devices()[0].driver}"' in listed, listed

# With no driver, the import works and the first use says what to install.
Path("no drivers").mkdir(exist_ok=True)
use = f"""import kerf
try:
    kerf.load({part!r})
except kerf.Error as error:
    print(error)
"""
environment = {**os.environ, "OCL_ICD_VENDORS": "no drivers"}
said = subprocess.check_output([sys.executable, "-c", use], env=environment, text=True)
assert "apt install" in said, said
assert "conda install" in said, said
