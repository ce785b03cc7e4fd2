"""tools/bench/python_peers.py, at a tiny scale, with the libraries that are installed."""

import sys
from pathlib import Path

import pytest
import trimesh

import kerf

sys.path.append(str(Path(__file__).parents[2] / "tools" / "bench"))
import python_peers


@pytest.fixture
def arguments(monkeypatch):
    device = str(kerf.default_context().device.index)
    given = ["python_peers.py", "--scale", "0.002", "--seconds", "0", "--devices", device]
    monkeypatch.setattr(sys, "argv", given)
    return given


def test_prints_a_table_for_each_mesh(arguments, tmp_path, capsys):
    trimesh.creation.annulus(1, 2, 3).export(tmp_path / "ring.stl")
    arguments.insert(1, str(tmp_path / "ring.stl"))
    python_peers.main()
    printed = capsys.readouterr().out
    assert "ring.stl: 256 triangles, 2,000 queries" in printed
    assert printed.count("| SciPy |") == 2
    assert printed.count("% |") == 2 * 9


@pytest.mark.usefixtures("arguments")
def test_fails_if_answers_differ(monkeypatch):
    wrong = {"Inside": (lambda: None, lambda _: True)}
    monkeypatch.setattr(python_peers, "scipy_rows", lambda _: wrong)
    with pytest.raises(SystemExit, match="the answers differ"):
        python_peers.main()
