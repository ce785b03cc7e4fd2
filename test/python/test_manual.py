"""Runs the manual's Python: the blocks of each page as one script, and the examples."""

import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import trimesh

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^( *)```python\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
OPENING = re.compile(r"(?:```|~~~) *py", re.IGNORECASE)


def read(path):
    return path.read_text(encoding="utf-8")


def script_of(text):
    """The blocks of a page, on the lines that they have there."""
    blocks = list(BLOCK.finditer(text))
    assert len(blocks) == len(OPENING.findall(text)), "write each block as ```python ... ```"
    script = ""
    for block in blocks:
        script += "\n" * (text.count("\n", 0, block.start(2)) - script.count("\n"))
        script += textwrap.dedent(block[2])
    return script


PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if OPENING.search(read(page))
]
TESTS = "".join(read(test) for test in Path(__file__).parent.glob("*.py"))
EXAMPLES = [path for path in sorted(ROOT.glob("docs/examples/*.py")) if path.name not in TESTS]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """A folder with the files that the manual reads. Zero lies in the material of both."""
    folder = tmp_path_factory.mktemp("inputs")
    cup = [(0, -2), (20, -2), (20, 30), (17, 30), (17, 2), (0, 2)]
    trimesh.creation.revolve(cup, sections=48).export(folder / "part.stl")

    # The gears overlap each other and their shafts, which stand on the base.
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.creation.box((80, 50, 4)), node_name="base", geom_name="base")
    scene.geometry["shaft"] = trimesh.creation.cylinder(4, 30, sections=24)
    scene.geometry["gear"] = trimesh.creation.annulus(3.9, 16, 6, sections=24)
    for side, x in (("input", -15), ("output", 15)):
        pose = trimesh.transformations.translation_matrix((x, 0, 17))
        for part in ("shaft", "gear"):
            scene.graph.update(f"{side} {part}", matrix=pose, geometry=part)
    scene.export(folder / "gearbox.glb")
    return folder


def test_the_manual_has_python():
    assert PAGES


def test_blocks_keep_their_lines():
    page = "a\n```python\nx = 1\n```\n- b\n  ```python\n  y = 2\n  ```\n```c\nz\n```\n"
    assert script_of(page) == "\n\nx = 1\n\n\n\ny = 2\n"


@pytest.mark.parametrize("path", PAGES + EXAMPLES, ids=lambda path: str(path.relative_to(ROOT)))
def test_runs(path, inputs, tmp_path):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    if path.suffix == ".md":
        # Not under the page's own name, which may be that of a package that it imports.
        script = tmp_path / "page.py"
        script.write_text(script_of(read(path)), encoding="utf-8")
    else:
        script = path
    done = subprocess.run(
        [sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
