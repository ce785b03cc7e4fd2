import numpy as np
import pytest
from shapes import assert_same, box, crossings, rays, shift, slivers

import kerf

SOUP = slivers(200)
ORIGINS, DIRECTIONS = rays(300)


@pytest.fixture(scope="module", params=["mesh", "assembly"])
def subject(request):
    if request.param == "mesh":
        return kerf.Mesh(SOUP)
    assembly = kerf.Assembly()
    assembly.add(assembly.add_part(SOUP))
    return assembly


def test_closest_hits_match_a_plain_solve(subject):
    t, clear = crossings(SOUP, ORIGINS, DIRECTIONS)
    hit = np.isfinite(t.min(axis=1))
    assert 100 < (hit & clear).sum() < clear.sum()
    hits = subject.closest_hits(ORIGINS, DIRECTIONS)
    assert (hits.triangle == np.where(hit, t.argmin(axis=1), -1))[clear].all()
    np.testing.assert_allclose(hits.t[clear], t.min(axis=1)[clear], rtol=1e-4)
    assert np.isnan(hits.point[~hit & clear]).all()
    assert (subject.any_hits(ORIGINS, DIRECTIONS) == hit)[clear].all()

    found = hits[hits.triangle >= 0]
    a, b, c = np.moveaxis(SOUP[found.triangle], 1, 0)
    point = a + found.u[:, None] * (b - a) + found.v[:, None] * (c - a)
    np.testing.assert_allclose(found.point, point, atol=1e-4)
    facing = (np.cross(b - a, c - a) * DIRECTIONS[hits.triangle >= 0]).sum(axis=1)
    assert (found.side == -np.sign(facing)).all()


def test_lists_are_offsets_and_flat_arrays_that_can_be_indexed(subject):
    t, clear = crossings(SOUP, ORIGINS, DIRECTIONS)
    lists = subject.all_hits(ORIGINS, DIRECTIONS)
    assert len(lists) == len(list(lists)) == 300
    assert lists.offsets.dtype == np.int64
    assert lists.offsets[-1] == len(lists.t) == len(lists.query)
    for ray in np.flatnonzero(clear):
        expected = np.argsort(t[ray])[: np.isfinite(t[ray]).sum()]
        assert lists[ray].triangle.tolist() == expected.tolist()
        assert lists.triangle[lists.query == ray].tolist() == expected.tolist()
    assert_same(lists[-1], lists[299])
    with pytest.raises(IndexError):
        lists[300]


def test_a_range_for_all_rays_or_for_each(subject):
    t, clear = crossings(SOUP, ORIGINS, DIRECTIONS)
    ends = np.linspace(0.8, 1.3, 300)
    lists = subject.all_hits(ORIGINS, DIRECTIONS, t_min=0.75, t_max=ends)
    assert (lists.counts == ((t >= 0.75) & (t <= ends[:, None])).sum(axis=1))[clear].all()
    whole = np.hstack([ORIGINS, DIRECTIONS])
    assert_same(subject.all_hits(whole, t_min=0.75, t_max=ends), lists)
    eight = np.column_stack([whole, np.full(300, 0.75), ends]).astype(np.float32)
    assert_same(subject.all_hits(eight), lists)


def test_origins_and_directions_broadcast(subject):
    origin = [-1, 0.5, 0.25]
    each = subject.closest_hits(np.tile(np.float32(origin), (300, 1)), DIRECTIONS)
    assert_same(subject.closest_hits(origin, DIRECTIONS), each)
    assert_same(
        subject.closest_hits(np.broadcast_to(np.float32(origin), (300, 3)), DIRECTIONS), each
    )

    image = subject.closest_hits(ORIGINS[:4, None], DIRECTIONS[:5])
    flat = subject.closest_hits(np.repeat(ORIGINS[:4], 5, axis=0), np.tile(DIRECTIONS[:5], (4, 1)))
    assert image.point.shape == (4, 5, 3)
    assert_same(image[np.ones((4, 5), bool)], flat)
    assert_same(image[..., 2], flat[2::5])
    assert subject.any_hits(ORIGINS[:4, None], DIRECTIONS[:5]).shape == (4, 5)
    assert subject.closest_hits(origin, [1, 0, 0]).t.shape == (1,)
    assert subject.closest_hits(origin, []).point.shape == (0, 3)
    assert len(subject.all_hits([], [])) == 0


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("limit", [0, 8 << 20])
def test_many_rays_are_joined_as_numpy_would(dtype, limit):
    mesh = kerf.Mesh(*box(high=(0.5, 0.5, 0.5)), context=kerf.Context(memory_limit=limit))
    origins, directions = (part.astype(dtype) for part in rays(400_003))
    assert_same(
        mesh.closest_hits(origins, directions), mesh.closest_hits(np.hstack([origins, directions]))
    )


def test_one_origin_in_doubles_keeps_its_precision_among_floats():
    far = 5e6 + 0.1
    mesh = kerf.Mesh(*box((far, 0, 0), (far + 1, 1, 1)))
    hits = mesh.closest_hits([far - 0.3, 0.5, 0.25], np.float32([[1, 0, 0]]))
    assert hits.t == pytest.approx([0.3], abs=1e-6)


def test_only_the_named_fields_are_filled(subject):
    hits = subject.closest_hits(ORIGINS, DIRECTIONS, fields=["t", "v"])
    assert set(vars(hits)) - {"instance"} == {"triangle", "t", "v"}
    assert_same(hits.v, subject.closest_hits(ORIGINS, DIRECTIONS).v)
    with pytest.raises(AttributeError, match=r"no point; its fields: .*triangle, t, v"):
        _ = hits.point


def test_hits_are_true_if_any_is_no_miss(subject):
    hits = subject.closest_hits(ORIGINS, DIRECTIONS)
    assert [bool(hit) for hit in hits] == (hits.triangle >= 0).tolist()
    assert hits
    assert not hits[hits.triangle < 0]
    assert [bool(row) for row in subject.all_hits(ORIGINS, DIRECTIONS)] == [
        bool(hit) for hit in hits
    ]
    there = subject.closest_hits(ORIGINS, DIRECTIONS, on_device=True)
    assert_same(there.triangle == -1, hits.triangle == -1)
    assert_same(2 * there.t, 2 * hits.t)
    assert not subject.any_hits([9, 9, 9], [1, 0, 0], on_device=True)
    assert not subject.inside([9, 9, 9])


def test_a_mesh_ignores_and_masks_triangles():
    mesh = kerf.Mesh(*box())
    ray = [-1, 0.5, 3], [1, 0, 0]
    near, far = mesh.all_hits(*ray).triangle
    assert mesh.closest_hits(*ray, ignore=near).triangle == [far]
    assert mesh.closest_hits(*ray, ignore=[-1]).triangle == [near]
    mesh.set_masks([1, 1] + [2] * 10)
    assert mesh.closest_hits(*ray, mask=~1).triangle == [far]
    assert not mesh.any_hits(*ray, mask=4)
    mesh.set_masks(None)
    assert mesh.any_hits(*ray, mask=4)


def test_an_optimized_mesh_gives_the_same_hits():
    random = np.random.default_rng(1)
    mesh = kerf.Mesh(random.random((999, 3), np.float32))
    rays = random.random((200, 3)), random.normal(size=(200, 3))
    first = mesh.closest_hits(*rays).triangle
    mesh.optimize()
    assert (first >= 0).any()
    assert np.array_equal(mesh.closest_hits(*rays).triangle, first)


def test_merging_at_a_shared_edge_can_be_turned_off():
    mesh, through_diagonals = kerf.Mesh(*box()), ([-1, 1, 2], [1, 0, 0])
    assert mesh.all_hits(*through_diagonals).triangle.tolist() == [0, 2]
    assert mesh.all_hits(*through_diagonals, merge=False).triangle.tolist() == [0, 1, 2, 3]


def test_an_assembly_ignores_instances_and_gives_normals():
    assembly = kerf.Assembly()
    assembly.add_many(assembly.add_part(*box()), [shift(), shift(x=3)])
    ray = [-1, 0.5, 3], [1, 0, 0]
    first = assembly.closest_hits(*ray, fields="normal")
    assert first.normal.tolist() == [[-1, 0, 0]]
    assert assembly.closest_hits(*ray, ignore_instance=0).t == [4]
    assert assembly.closest_hits(*ray, ignore_instance=0, ignore_triangle=first.triangle).t == [2]
    assert (
        assembly.all_hits([-1, 1, 2], [1, 0, 0], merge=False).instance.tolist() == [0] * 4 + [1] * 4
    )


def test_a_mesh_of_doubles_gives_t_in_doubles():
    mesh = kerf.Mesh(*box((0.1, 0, 0), (1, 1, 1)), precision="float64")
    for found in (mesh.closest_hits, mesh.all_hits):
        assert found([0, 0.5, 0.25], [1, 0, 0]).t[0] == pytest.approx(0.1, abs=1e-16)


def test_a_height_field_has_rows_along_y_and_follows_updates():
    j, i = np.mgrid[:4, :6]
    field = kerf.HeightField(i + 10 * j, spacing=(2, 0.5), origin=(100, 200))

    def height(x, y):
        return field.closest_hits([x, y, 1000], [0, 0, -1]).point[0, 2]

    assert (field.shape, field.triangle_count) == ((4, 6), 30)
    assert height(103, 200.25) == 1.5 + 5
    field.update_heights([[7, 7, 7], [7, 7, 7]], at=(2, 3))
    assert (height(109, 201.25), height(103, 200.25)) == (7, 6.5)
    assert field.heights[2].tolist() == [20, 21, 22, 7, 7, 7]
    field.update_heights(np.ma.masked_equal(i, 5))
    assert field.holes() == 4
    assert height(103, 200.25) == 1.5
    assert np.isnan(height(109, 201.25))


def test_a_mesh_follows_updates():
    vertices, triangles = box()
    mesh = kerf.Mesh(vertices, triangles, purpose="update")
    ray = [-1, 0.5, 3], [1, 0, 0]
    mesh.update_vertices(vertices + np.array([1, 0, 0]))
    assert mesh.all_hits(*ray).t.tolist() == [2, 3]
    mesh.update_vertices(vertices[4:] + np.array([5, 0, 0]), first=4)
    assert mesh.all_hits(*ray).t.tolist() == [2, 7]
    assert mesh.vertices[:, 0].tolist() == [1] * 4 + [6] * 4
    mesh.assign(vertices[triangles[:2]])
    assert (mesh.all_hits(*ray).t.tolist(), mesh.triangle_count, mesh.vertex_count) == ([1], 2, 6)
    assert mesh.triangles.tolist() == [[0, 1, 2], [3, 4, 5]]
