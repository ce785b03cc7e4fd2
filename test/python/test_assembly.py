import numpy as np
import pytest
from shapes import box, shift

import kerf


@pytest.fixture
def row():
    """Boxes along x: the second overlaps the first, the third touches it, and the last is near."""
    assembly = kerf.Assembly()
    assembly.add_many(assembly.add_part(*box()), [shift(x) for x in (0, 0.75, 1.75, 3.25)])
    return assembly


def seen(assembly, **options):
    return sorted(set(assembly.all_hits([-9, 0.5, 3], [1, 0, 0], **options).instance))


def pairs(clashes):
    return [(clash.a, clash.b, clash.kind) for clash in clashes]


def test_instances_change(row):
    row.hide([0, 1])
    row.show(1)
    row.set_mask(2, 4)
    assert (seen(row), seen(row, mask=3)) == ([1, 2, 3], [1, 3])
    row.move(np.array([1, 3]), shift(y=7))
    row.remove(0)
    assert seen(row) == [2]
    assert (row.instance_numbers().tolist(), row.instance_count) == ([1, 2, 3], 3)
    assert row.add(0) == 4
    moved = row.instance(3)
    assert (moved.part, moved.hidden, moved.mask, moved.name) == (0, False, 2**32 - 1, "")
    np.testing.assert_array_equal(moved.pose, shift(y=7))


def test_parts(row):
    vertices, triangles = box()
    sheet = row.add_part(vertices[triangles[:2]] + 1e6)
    assert (sheet, row.part_count, row.triangle_count(sheet)) == (1, 2, 2)
    assert (row.is_solid(0), row.is_solid(sheet), row.non_finite_triangles(0)) == (True, False, 0)
    np.testing.assert_allclose(row.local_origin(sheet), 1e6, rtol=1e-4)
    np.testing.assert_array_equal(row.part(0).triangles, triangles)
    row.remove_part(sheet)
    with pytest.raises(ValueError, match="part 1"):
        row.part(sheet)


def test_a_pose_may_have_rounding_in_its_last_row(row):
    pose = shift(y=7)
    pose[3] = 1e-17, 0, 0, 1 + 2e-16
    row.move(0, pose)
    assert seen(row) == [1, 2, 3]


def test_clashes(row):
    found = row.clashes(clearance=0.6)
    assert pairs(found) == [(0, 1, "overlap"), (1, 2, "touch"), (2, 3, "near")]
    assert found.distance.tolist() == [0, 0, 0.5]
    assert 0.9 * 0.25 <= found.depth[0] <= 0.2501
    assert found.decided.all()
    assert 0.75 < found.point[0, 0] < 1
    assert pairs(row.clashes(tolerance=0.3)) == [(0, 1, "touch"), (1, 2, "touch")]
    assert pairs(row.clashes(first=2)) == pairs(row.clashes(excluded=[(1, 0)])) == [(1, 2, "touch")]
    assert pairs(row.clashes(first=[1], second=[0, 3])) == [(0, 1, "overlap")]
    assert pairs(row.clashes(first=[])) == pairs(row.clashes(mask=0)) == []
    assert "depth" not in vars(row.clashes(with_depth=False))


def test_points_name_their_instances(row):
    points = [[0.9, 1, 1], [1.5, 1, 1], [3.1, 1, 1]]
    assert row.inside(points).instance.tolist() == [0, 1, -1]
    assert row.closest_points(points[2]).instance == [3]


def test_selection(row):
    region = kerf.box_region((-1, -1, -1), (1, 9, 9), shift(x=0.9))
    assert row.select(region).instance.tolist() == [0, 1, 2]
    assert row.select(region, wholly_within=True).instance.tolist() == [0, 1]
    beyond = row.select([-1, 0, 0, 4], triangles=True, wholly_within=True)
    assert (beyond.instance.tolist(), beyond.triangle.tolist()) == ([3, 3], [2, 3])
    band = np.array([(3, 0, 0), (5, 0, 0), (5, 2, 0), (3, 2, 0)])
    frustum = kerf.frustum_region([*[(4, 1, 20)] * 4, *band])
    assert row.select(frustum).instance.tolist() == [3]


def test_snapping(row):
    ray = [4.3, -5, 3.9], [0, 1, 0]
    vertex = row.snap(*ray, to="vertex", cone_angle=0, radius=0.2)
    assert (vertex.instance, vertex.point.tolist(), vertex.t) == ([3], [[4.25, 0, 4]], [5])
    assert vertex.offset == pytest.approx([np.hypot(0.05, 0.1) / 0.2], rel=1e-4)
    np.testing.assert_allclose(row.snap(*ray, cone_angle=0, radius=0.2).offset, 0.25, rtol=1e-2)
    assert row.snap(*ray, cone_angle=0.01).instance == [-1]
