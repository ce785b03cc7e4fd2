"""Reads the DXF and NRRD files of the `kerf` on the PATH with ezdxf and pynrrd."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import nrrd
import numpy as np
from ezdxf import units
from ezdxf.entities.polyline import Polyline
from ezdxf.filemanagement import readfile
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray

DATA = Path("/usr/share/opencascade/data")
SOLID = DATA / "stl/sh1.stl"
OPEN = DATA / "stl/bearing.stl"
IN_MILLIMETERS = DATA / "step/screw.step"


def distinct(points: NDArray[np.float64], closed: bool) -> NDArray[np.float64]:
    """Drops each point that equals the next."""
    moves = (points != np.roll(points, -1, axis=0)).any(axis=1)
    moves[-1] |= not closed
    kept: NDArray[np.float64] = points[moves]
    return kept


class ReadBack(unittest.TestCase):
    def write(self, name: str, command: str, mesh: Path, flags: str) -> str:
        path = f"{self.enterContext(tempfile.TemporaryDirectory())}/{name}"
        line = ["kerf", command, str(mesh), *flags.split(), "-o", path]
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return path

    def check_dxf(self, mesh: Path, flags: str, unit: int = 0) -> set[bool]:
        """Compares the polylines with the table, and returns whether they were closed."""
        table = np.load(self.write("a.npy", "section", mesh, flags))
        drawing = readfile(self.write("a.dxf", "section", mesh, flags))
        audit = drawing.audit()
        self.assertEqual(audit.errors + audit.fixes, [])
        self.assertEqual(drawing.header["$INSUNITS"], unit)
        lines = iter(drawing.modelspace())
        kinds = set()
        for rows in np.split(table, np.flatnonzero(np.diff(table["loop"])) + 1):
            closed = bool(rows["closed"][0])
            points = distinct(np.column_stack([rows[k] for k in "xyz"]), closed)
            if len(points) < 2:
                continue
            line = next(lines)
            assert isinstance(line, Polyline)
            self.assertTrue(line.is_2d_polyline)
            self.assertEqual(line.is_closed, closed)
            self.assertEqual(line.dxf.layer, f"PLANE_{rows['plane'][0]}")
            self.assertIn(line.dxf.layer, drawing.layers)
            height = line.dxf.elevation.z
            placed = [tuple(line.ocs().to_wcs((x, y, height))) for x, y, _ in line.points()]
            assert_allclose(placed, points, rtol=0, atol=1e-6 * np.abs(points).max())
            kinds.add(closed)
        self.assertIsNone(next(lines, None))
        return kinds

    def test_dxf_has_the_loops_in_their_places(self) -> None:
        # DXF chooses other axes for a normal within 1/64 of z.
        for normal in ("0,0,1", "0,0,-1", "0,1,0", "1,-2,3", "0.01,0.01,1", "0.02,0,1"):
            with self.subTest(normal=normal):
                self.assertEqual(self.check_dxf(SOLID, f"--normal {normal} --step 9"), {True})

    def test_dxf_drops_segments_of_no_length(self) -> None:
        self.assertEqual(self.check_dxf(SOLID, "--normal 0,0,1 --at -150"), {True})

    def test_dxf_has_open_chains(self) -> None:
        self.assertIn(False, self.check_dxf(OPEN, "--normal 1,0,0 --step 9"))

    def test_dxf_has_the_unit(self) -> None:
        self.check_dxf(IN_MILLIMETERS, "--normal 0,0,1 --step 5", units.MM)

    def test_nrrd_has_the_array_in_its_place(self) -> None:
        grid = "--origin 140.1,-40,-155 --spacing 7,6,9.5 --shape 11,13,10 --values"
        for values, kind in (("distance", "f4"), ("inside", "u1"), ("surface", "u1")):
            with self.subTest(values=values):
                array = np.load(self.write("a.npy", "grid", SOLID, f"{grid} {values}"))
                image, header = nrrd.read(self.write("a.nrrd", "grid", SOLID, f"{grid} {values}"))
                self.assertEqual((array.shape, array.dtype), ((11, 13, 10), np.dtype(kind)))
                self.assertLess(array.min(), array.max())
                assert_array_equal(image, array, strict=True)
                assert_array_equal(header["space origin"], [140.1, -40, -155])
                assert_array_equal(header["space directions"], np.diag([7, 6, 9.5]))


if __name__ == "__main__":
    unittest.main()
