import os

import numpy as np
import pytest
from shapes import box, step_assembly

import kerf


def obj_text(vertices, triangles, first=1):
    lines = [f"v {x} {y} {z}" for x, y, z in vertices]
    return "\n".join(lines + [f"f {a} {b} {c}" for a, b, c in triangles + first]) + "\n"


def test_a_mesh_keeps_its_numbers_and_uvs(tmp_path):
    path = tmp_path / "Gehäuse 1.OBJ"
    path.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0.1\nvt 0 0\nvt 1 0.5\nf 1/1 2/2 3/1\nf 3 2 1\n")
    data = kerf.read_mesh(path)
    assert data.vertices.tolist() == [[0, 0, 0], [1, 0, 0], [0, 1, 0.1]]
    assert data.triangles.tolist() == [[0, 1, 2], [2, 1, 0]]
    assert data.uvs.tolist() == [[0, 0], [1, 0.5]]
    assert data.uv_triangles.tolist() == [[0, 1, 0], [-1, -1, -1]]
    mesh = kerf.load(str(path), precision="float64")
    assert (mesh.triangle_count, mesh.precision) == (2, "float64")


def test_welding(tmp_path):
    vertices, triangles = box()
    soup = vertices[triangles].reshape(-1, 3)
    soup[-1] += 1e-3
    path = tmp_path / "cracked.obj"
    path.write_text(obj_text(soup, np.arange(36).reshape(-1, 3)))
    closed = [kerf.load(path, weld=weld).is_closed() for weld in (False, True, 0.01)]
    assert closed == [False, False, True]
    assert kerf.load_assembly(path, weld=0.01).is_solid(0)


def test_an_assembly_has_its_files_names(tmp_path):
    one, two = tmp_path / "one.obj", tmp_path / "two.obj"
    one.write_text(
        f"o lid\n{obj_text(*box())}o böx\n{obj_text(*box((5, 0, 0), (6, 1, 1)), 9)}", "utf-8"
    )
    two.write_text(obj_text(*box((9, 0, 0), (10, 1, 1))))
    objects = kerf.load_assembly(one)
    assert objects.instance(objects.inside([5.5, 0.5, 0.5]).instance[0]).name == "böx"
    files = kerf.load_assembly([one, str(two)])
    assert [files.instance(i).name for i in files.instance_numbers()] == ["one.obj", "two.obj"]
    assert files.instance(files.add(0)).name == ""


def test_a_step_file_keeps_its_tree_and_faces():
    assembly = step_assembly("as1.step")
    assert (assembly.part_count, assembly.instance_count, assembly.unit) == (5, 18, "millimeter")
    bolt = assembly.instance(3)
    assert (bolt.name, bolt.groups) == (
        "bolt_1",
        ("as1", "l-bracket-assembly_1", "nut-bolt-assembly_1"),
    )
    part = assembly.part(bolt.part)
    assert (part.name, len(part.faces)) == ("bolt", len(part.triangles))


def test_a_height_map(tmp_path):
    path = tmp_path / "ground.asc"
    path.write_text("ncols 3\nnrows 2\nxllcenter 100\nyllcenter 200\ncellsize 10\n1 2 7\n4 5 6\n")
    field = kerf.load_height_field(path, height_scale=2, no_data=7)
    np.testing.assert_array_equal(field.heights, [[8, 10, 12], [2, 4, np.nan]])
    assert (field.origin, field.spacing) == ((100, 200), (10, 10))
    assert kerf.load_height_field(path, spacing=3).spacing == (3, 3)


def test_tables(tmp_path):
    path = tmp_path / "scan.csv"
    path.write_text("\ufeffid;north;east\r\n7;1.5;2\r\n", "utf-8", newline="")
    assert kerf.read_points(path, ["east", "north"]).tolist() == [[2, 1.5]]
    assert kerf.read_points(path, [2, 1]).tolist() == [[2, 1.5]]
    np.save(tmp_path / "rays.npy", np.eye(2, 6, dtype=np.float32))
    np.testing.assert_array_equal(kerf.read_rays(tmp_path / "rays.npy"), np.eye(2, 6))


def test_a_file_that_cannot_be_read_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.stl"):
        kerf.load(tmp_path / "absent.stl")
    path = tmp_path / os.fsdecode(b"latin-\xe4.obj")
    path.write_text("v 0 0 0\nf 1 2 3\n")
    with pytest.raises(OSError, match=r"latin-.*\.obj.*line 2"):
        kerf.load(path)
