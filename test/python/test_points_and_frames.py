import numpy as np
import pytest
from shapes import assert_same, box

import kerf


@pytest.fixture(scope="module", params=[2, 3])
def cloud(request):
    """Points, queries and their squared distances, which floats hold exactly."""
    points, queries = np.split(
        np.random.default_rng(3).integers(0, 60, (500, request.param)), [400]
    )
    return kerf.PointSet(points), queries, ((queries[:, None] - points) ** 2).sum(axis=-1)


def test_nearest(cloud):
    points, queries, squares = cloud
    found = points.nearest(queries, 5).padded(5)
    np.testing.assert_array_equal(found.point, np.argsort(squares, kind="stable")[:, :5])
    np.testing.assert_allclose(found.distance, np.sqrt(np.sort(squares)[:, :5]), rtol=1e-6)

    limited = points.nearest(queries, 3, radius=5, fields="squared_distance").padded(4)
    expected = np.sort(np.where(squares <= 25, squares, np.inf))[:, :4]
    expected[:, 3] = np.inf
    np.testing.assert_array_equal(limited.squared_distance, expected)
    np.testing.assert_array_equal(limited.point == -1, np.isinf(expected))
    np.testing.assert_array_equal(points.nearest(queries, 5).padded(2).point, found.point[:, :2])


def test_within_a_radius_for_each(cloud):
    points, queries, squares = cloud
    radii = np.arange(len(queries)) % 12
    lists = points.within(queries, radii)
    for row, radius, found in zip(squares, radii, lists, strict=True):
        assert sorted(found.point) == np.flatnonzero(row <= radius**2).tolist()
    np.testing.assert_array_equal(points.count_within(queries, radii), lists.counts)


def test_a_sets_own_points_are_not_their_own_neighbours(cloud):
    points = cloud[0]
    squares = ((points.points[:, None] - points.points) ** 2).sum(axis=-1)
    np.fill_diagonal(squares, np.inf)
    np.testing.assert_array_equal(points.nearest().point, squares.argmin(axis=1))
    np.testing.assert_array_equal(
        points.nearest(in_z_order=True).point, squares.argmin(axis=1)[points.z_order()]
    )
    np.testing.assert_array_equal(points.count_within(radius=6), (squares <= 36).sum(axis=1))


@pytest.mark.parametrize("k", [None, 4])
def test_batches_are_the_users_to_keep_and_may_use_kerf(cloud, k):
    points, queries, _ = cloud
    batches = []

    def take(first, lists):
        assert len(points.nearest(queries[first])) == 1
        batches.append((first, lists))

    points.search_in_batches(take, queries, k=k, radius=15, batch_size=100)
    assert len(batches) > 2
    whole = points.within(queries, 15) if k is None else points.nearest(queries, k, radius=15)
    assert sum(len(lists) for _, lists in batches) == len(whole)
    for first, lists in batches:
        for i, found in enumerate(lists):
            assert_same(found, whole[first + i])
    with pytest.raises(ZeroDivisionError):
        points.search_in_batches(lambda first, _: 1 / first, queries, k=k, radius=15)


def test_points_move():
    points = kerf.PointSet([[0, 0], [5, 5], [9, 9]])
    points.update_points([[9, 9], [np.nan, 0], [0, 1]])
    assert (len(points), points.dimensions, points.non_finite_points()) == (3, 2, 1)
    assert points.nearest([0, 0], 9).point.tolist() == [2, 0]


def test_triangle_frames():
    square, triangles = [[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0]], [[0, 1, 2], [0, 2, 3]]
    mirrored = [[0, 0], [0, 1], [1, 1], [1, 0]]
    frames = kerf.triangle_frames(square, triangles, mirrored)
    assert frames.normal.tolist() == [[0, 0, 1]] * 2
    assert frames.tangent.tolist() == [[0, 1, 0]] * 2
    assert frames.bitangent.tolist() == [[1, 0, 0]] * 2
    assert frames.sign.tolist() == [-1, -1]
    apart = kerf.triangle_frames(square, triangles, mirrored, [[0, 3, 2], [-1, -1, -1]])
    assert (apart.tangent[0].tolist(), apart.degenerate.tolist()) == ([1, 0, 0], [0, 2])
    assert list(vars(kerf.triangle_frames(square[:3]))) == ["normal", "degenerate"]


def test_smooth_frames():
    vertices, triangles = box()
    topology = kerf.Topology(vertices, triangles)
    outwards = np.sign(vertices - 0.1) / np.sqrt(3)
    np.testing.assert_allclose(topology.smooth_frames().normal, outwards, atol=1e-6)
    np.testing.assert_allclose(topology.smooth_frames(-vertices).normal, outwards, atol=1e-6)

    flat = np.cross(*np.moveaxis(np.diff(vertices[triangles], axis=1), 1, 0))
    units = flat / np.linalg.norm(flat, axis=1, keepdims=True)
    for weighting, normals in (("area", flat), ("equal", units)):
        total = normals[(triangles == 1).any(axis=1)].sum(axis=0)
        found = topology.smooth_frames(weighting=weighting).normal[1]
        np.testing.assert_allclose(found, total / np.linalg.norm(total), atol=1e-6)
    sharp = topology.smooth_frames(per="corner", crease_degrees=30)
    np.testing.assert_allclose(sharp.normal, np.repeat(units, 3, axis=0), atol=1e-6)
    for given in ({"vertex_normals": [[0, 0, 2]] * 8}, {"corner_normals": [[0, 0, 2]] * 36}):
        assert topology.smooth_frames(**given).normal.tolist() == [[0, 0, 1]] * 8


def test_topology():
    vertices, triangles = box()
    soup = vertices[triangles[:2]].reshape(-1, 3)
    welded = kerf.Topology(soup, [[0, 1, 2], [3, 4, 5]], weld=True)
    assert (welded.triangle_count, welded.vertex_count) == (2, 6)
    assert welded.welded_vertices().tolist() == [0, 1, 2, 0, 2, 3]
    assert welded.adjacent_triangles().tolist() == [[-1, -1, 1], [0, -1, -1]]
