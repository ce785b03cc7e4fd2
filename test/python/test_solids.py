"""Queries of a box of 1 by 2 by 4, whose answers follow from its size."""

import numpy as np
import pytest
from shapes import box, joined, shift

import kerf

SIZE = np.array([1, 2, 4])
GRID = (-0.3, -0.35, -0.4), (0.25, 0.5, 0.75), (7, 6, 8)


def signed_distance(points):
    beyond = abs(points - SIZE / 2) - SIZE / 2
    return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0)


def samples(first=(0, 0, 0)):
    return GRID[0] + (np.moveaxis(np.indices(GRID[2]), 0, -1) + first) * GRID[1]


@pytest.fixture(scope="module", params=["mesh", "assembly"])
def solid(request):
    """The box has mask 1, and one with mask 2 lies across it."""
    other = box((0.5, 1, 2), (9, 9, 9))
    if request.param == "mesh":
        mesh = kerf.Mesh(*joined(box(), other))
        mesh.set_masks(np.repeat([1, 2], 12))
        return mesh
    assembly = kerf.Assembly()
    assembly.set_mask(assembly.add(assembly.add_part(*box((-8, 0, 0), (-7, 2, 4))), shift(8)), 1)
    assembly.set_mask(assembly.add(assembly.add_part(*other)), 2)
    return assembly


def test_distances_and_inside(solid):
    points, expected = samples(), signed_distance(samples())
    found = solid.closest_points(points, with_sign=True, mask=1)
    np.testing.assert_allclose(found.distance, expected, atol=1e-5)
    np.testing.assert_allclose(
        np.linalg.norm(found.point - points, axis=-1), abs(expected), atol=1e-5
    )
    within = solid.closest_points(points, max_distance=0.17, mask=1, fields="distance")
    assert ((within.triangle >= 0) == (abs(expected) < 0.17)).all()
    assert "point" not in vars(within)
    inside = solid.inside(points, mask=1)
    np.testing.assert_array_equal(getattr(inside, "inside", inside), expected < 0, strict=True)


def test_grids(solid):
    first = (1, 0, 2)
    points = samples(first)
    expected = signed_distance(points)
    np.testing.assert_array_equal(
        solid.inside_grid(*GRID, first=first, mask=1), expected < 0, strict=True
    )
    band = solid.distance_grid(*GRID, first=first, with_sign=True, max_distance=0.33, mask=1)
    np.testing.assert_allclose(
        band, np.where(abs(expected) < 0.33, expected, np.copysign(np.inf, expected)), atol=1e-5
    )
    low, high = points - np.divide(GRID[1], 2), points + np.divide(GRID[1], 2)
    meets = ((low <= SIZE) & (high >= 0)).all(axis=-1) & ~((low > 0) & (high < SIZE)).all(axis=-1)
    np.testing.assert_array_equal(
        solid.surface_grid(*GRID, first=first, mask=1), meets, strict=True
    )


def test_a_mesh_of_doubles_gives_a_grid_of_doubles():
    distances = kerf.Mesh(*box(), precision="float64").distance_grid(*GRID)
    np.testing.assert_allclose(distances, abs(signed_distance(samples())), atol=1e-14)


def test_sections(solid):
    sections = solid.section([0, 2, 0], [5, 0.5, 1.5], mask=1)
    assert [len(loops) for loops in sections] == [0, 1, 1]
    (loop,) = sections[-1]
    assert (loop.closed, loop.outline, loop.instance) == (True, -1, 0)
    assert loop.area == pytest.approx(4)
    assert (loop.point[:, 1] == 1.5).all()
    assert set(loop.triangle) == {0, 1, 2, 3, 8, 9, 10, 11}
    assert len(solid.section([0, 0, 1], 1)) == 1


def test_mass(solid):
    for mass in (solid.mass_properties(mask=1), kerf.mass_properties(*box())):
        assert (mass.area, mass.volume, mass.solid) == (pytest.approx(28), pytest.approx(8), True)
        np.testing.assert_allclose(mass.centroid, SIZE / 2)
        np.testing.assert_allclose(mass.inertia, np.diag([20, 17, 5]) * 8 / 12, atol=1e-9)
    pair = kerf.mass_properties(*box(), poses=[shift(), shift(z=10)])
    np.testing.assert_allclose([pair.volume, *pair.centroid], [16, 0.5, 1, 7])


def test_walls():
    mesh, walls = kerf.Mesh(*box()), np.repeat(SIZE, 4)
    found = mesh.thickness()
    np.testing.assert_allclose(found.thickness, walls, rtol=1e-6)
    assert (found.opposite // 2 == (np.arange(12) // 2) ^ 1).all()
    assert (mesh.thickness(cone_angle=60, rays=32).thickness[8:] < 1).all()
    least = mesh.least_walls(max_thickness=3)
    np.testing.assert_allclose(least.thickness, np.where(walls < 3, walls, np.inf), rtol=1e-6)
    np.testing.assert_allclose(
        np.linalg.norm(least.end - least.start, axis=1)[:8], walls[:8], rtol=1e-6
    )
    assert list(vars(mesh.least_walls(with_ends=False))) == ["thickness", "opposite"]
    assert mesh.least_walls(angle=50).thickness.min() == pytest.approx(0, abs=1e-6)


def test_walls_of_a_part_and_of_its_scaled_instance():
    assembly, walls = kerf.Assembly(), np.repeat(SIZE, 4)
    assembly.add(assembly.add_part(*box()), np.diag([3, 3, 3, 1]))
    for measure in (assembly.thickness, assembly.least_walls):
        np.testing.assert_allclose(measure(part=0).thickness, walls, rtol=1e-6)
        np.testing.assert_allclose(measure(instance=0).thickness, 3 * walls, rtol=1e-6)


def test_undercuts():
    stacked = joined(box(), box((0, 0, 5), (1, 2, 6)))
    assembly = kerf.Assembly()
    assembly.add(assembly.add_part(*stacked))
    for found in (
        kerf.Mesh(*stacked).undercuts([0, 0, 3]),
        assembly.undercuts([0, 0, 3], instance=0),
    ):
        assert found.draft.tolist() == ([0] * 8 + [-90, -90, 90, 90]) * 2
        assert np.flatnonzero(found.undercut).tolist() == [10, 11, 20, 21]
        assert found.area == pytest.approx(4)


def test_facts_of_a_mesh():
    vertices, triangles = box()
    mesh = kerf.Mesh(vertices, triangles, local_origin=(1, 2, 3))
    assert (mesh.is_closed(), mesh.is_solid(), mesh.non_finite_triangles()) == (True, True, 0)
    assert mesh.local_origin.tolist() == [1, 2, 3]
    assert 0 < mesh.device_bytes <= mesh.context.usage().bytes_in_use
    flipped = kerf.Mesh(vertices, np.vstack([triangles[:1, ::-1], triangles[1:]]))
    assert (flipped.is_closed(), flipped.is_solid()) == (False, True)
    vertices[1] = np.nan
    assert kerf.Mesh(vertices, triangles).non_finite_triangles() == (triangles == 1).sum()


def test_two_meshes():
    mesh = kerf.Mesh(*box())
    mesh.set_masks(np.repeat(1 << np.arange(6), 2))
    apart = {"pose_a": shift(x=-1), "pose_b": shift(x=2)[:3]}
    gap = kerf.clearance(mesh, mesh, **apart)
    assert (gap.distance, gap.point_a[0], gap.point_b[0]) == (2, 0, 2)
    assert gap
    assert kerf.clearance(mesh, mesh, mask_a=1, **apart).distance == 3
    none = kerf.clearance(mesh, mesh, max_distance=1, **apart)
    assert (bool(none), none.triangle_a, none.distance) == (False, -1, np.inf)
    assert not kerf.intersects(mesh, mesh, **apart)

    # The face +x of one crosses the face -y of the other.
    crossing = {"pose_b": shift(0.5, 0.5, 0.25), "mask_a": 2, "mask_b": 4}
    pairs = kerf.intersections(mesh, mesh, **crossing)
    assert (set(pairs.a), set(pairs.b)) == ({2, 3}, {4, 5})
    assert kerf.intersects(mesh, mesh, **crossing)


def test_a_mesh_against_itself():
    mesh = kerf.Mesh(*joined(box(), box((0.5, 0.5, 0.25), (3, 3, 5))))
    pairs = kerf.self_intersections(mesh)
    assert len(pairs) > 0
    assert ((pairs.a < 12) & (pairs.b >= 12)).all()
    assert kerf.intersects_itself(mesh)
    mesh.set_masks(np.repeat([1, 2], 12))
    assert not kerf.intersects_itself(mesh, mask=2)
    assert len(kerf.self_intersections(mesh, mask=2)) == 0
