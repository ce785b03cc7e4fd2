"""What is taken as an array, what is refused, and arrays on the device."""

import gc
import json
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from shapes import assert_same, box, rays, shift

import kerf

VERTICES, TRIANGLES = box()
POINTS = np.random.default_rng(4).integers(-3, 6, (50, 3))


def in_records(array):
    """As in a binary STL file: each row starts at an odd address."""
    records = np.zeros(len(array), [("tag", "u1"), ("row", array.dtype, 3)])
    records["row"] = array
    return records["row"]


def read_only(array):
    copy = array.copy()
    copy.flags.writeable = False
    return copy


FORMS = {
    "list": np.ndarray.tolist,
    "tuples": lambda array: tuple(map(tuple, array)),
    "by columns": np.asfortranarray,
    "backwards": lambda array: array[::-1].copy()[::-1],
    "wider": lambda array: np.hstack([array, array])[:, 3:],
    "interleaved": lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    "records": in_records,
    "read-only": read_only,
    "memoryview": memoryview,
    "objects": lambda array: array.astype(object),
    "on the device": kerf.to_device,
    **{
        dtype: lambda array, dtype=dtype: array.astype(dtype)
        for dtype in ("f2", "f4", ">f4", ">f8", "longdouble", "i1", "i2", ">i4", "i8")
    },
}


@pytest.fixture(scope="module")
def mesh():
    return kerf.Mesh(VERTICES, TRIANGLES)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_type_and_layout_gives_the_same(mesh, form):
    built = kerf.Mesh(form(VERTICES), form(TRIANGLES))
    points = POINTS.astype(float)
    assert_same(built.closest_points(form(points)), mesh.closest_points(points))
    assert_same(
        built.closest_hits(form(points), form(1 - points)), mesh.closest_hits(points, 1 - points)
    )
    assert kerf.mass_properties(form(VERTICES), form(TRIANGLES)).volume == pytest.approx(8)
    np.testing.assert_array_equal(built.vertices[built.triangles], VERTICES[TRIANGLES])


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8"])
def test_unsigned_indices(mesh, dtype):
    built = kerf.Mesh(VERTICES.astype(dtype), TRIANGLES.astype(dtype))
    assert_same(built.closest_points(POINTS), mesh.closest_points(POINTS))


def test_fractions(mesh):
    assert mesh.closest_points([Fraction(-1, 4), 1, 1]).distance == [0.25]


def test_masked_integers_are_holes_on_the_device_too():
    heights = np.ma.masked_equal(np.int16([[1, 2], [3, -9999]]), -9999)
    assert kerf.HeightField(kerf.to_device(heights)).holes() == 1


def test_packed_and_strided_rows_are_not_copied(mesh):
    table = np.zeros((100_000, 8), np.float32)
    tracemalloc.start()
    mesh.inside(table[:, 2:5])
    mesh.any_hits(table)
    mesh.any_hits(table[:, :3], table[:, 3:6])
    kerf.PointSet(table[:, :3], keep=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(table)


def test_results_own_their_memory():
    mesh = kerf.Mesh(VERTICES, TRIANGLES, context=kerf.Context())
    origins, directions = rays(100_000)
    t = mesh.closest_hits(origins, directions).t
    expected = t.copy()
    mesh.closest_hits(origins, -directions).t[:] = 0
    mesh.context.trim()
    del mesh
    gc.collect()
    assert_same(t, expected)


def test_an_object_is_untouched_by_later_changes_of_its_input():
    vertices = VERTICES.copy()
    mesh = kerf.Mesh(vertices, TRIANGLES)
    vertices[:] = 0
    before = mesh.vertices
    mesh.update_vertices([[-1, -1, -1]], first=0)
    np.testing.assert_array_equal(before, VERTICES)
    with pytest.raises(ValueError, match="read-only"):
        mesh.vertices[0] = 1


@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "u4", ">i8", "f4", "f8"])
@pytest.mark.parametrize("shape", [(0,), (0, 3), (3, 0), (5,), (5, 1), (5, 3), (2, 4, 3)])
def test_an_array_comes_back_from_the_device(dtype, shape):
    array = np.arange(np.prod(shape)).reshape(shape).astype(dtype)
    there = kerf.to_device(array)
    assert (there.shape, len(there)) == (shape, shape[0])
    assert_same(np.asarray(there), array.astype(array.dtype.newbyteorder("=")))


def test_every_query_can_leave_its_results_on_the_device(mesh):
    assembly, points = kerf.Assembly(), kerf.PointSet(POINTS)
    assembly.add(assembly.add_part(VERTICES, TRIANGLES))
    image, grid = (POINTS.reshape(5, 10, 3), (0.1, 0.2, -1)), ((0, 0, 0), 0.7, (2, 3, 4))
    queries = [
        *(
            (query, arguments)
            for each in (mesh, assembly)
            for query, arguments in [
                (each.closest_hits, image),
                (each.any_hits, image),
                (each.all_hits, image),
                (each.closest_points, image[:1]),
                (each.inside, image[:1]),
                (each.inside_grid, grid),
                (each.surface_grid, grid),
                (each.distance_grid, grid),
                (each.section, ((0, 0, 1), [1, 2])),
            ]
        ),
        (mesh.thickness, ()),
        (mesh.least_walls, ()),
        (mesh.undercuts, [(0, 0, 1)]),
        (assembly.snap, image),
        (assembly.select, [(1, 0, 0, -9)]),
        (points.nearest, (None, 3)),
        (points.within, (None, 2)),
        (points.count_within, (None, 2)),
        (points.z_order, ()),
        (kerf.triangle_frames, (VERTICES, TRIANGLES)),
        (kerf.Topology(VERTICES, TRIANGLES).smooth_frames, ()),
        (kerf.intersections, (mesh, mesh)),
    ]
    for query, arguments in queries:
        there = query(*arguments, on_device=True)
        if isinstance(there, kerf.DeviceArray):
            assert_same(np.asarray(there), query(*arguments))
        else:
            assert isinstance(next(iter(vars(there).values())), kerf.DeviceArray)
            assert_same(there, query(*arguments))


def test_arrays_stay_on_the_device_between_calls():
    context = kerf.Context(trace=True)
    mesh = kerf.Mesh(VERTICES, TRIANGLES, context=context)
    origins, directions = (part.reshape(100, 1000, 3) for part in rays(100_000))
    there = kerf.to_device(origins, context), kerf.to_device(directions, context)

    def two_casts(rays, **options):
        first = mesh.closest_hits(*rays, fields="t", **options)
        return mesh.closest_hits(*rays, ignore=first.triangle, fields="t", **options)

    def moved():
        events = json.loads(context.trace())["traceEvents"]
        return sum(e["args"]["bytes"] for e in events if e["name"] in ("upload", "download"))

    before = moved()
    second = two_casts(there, on_device=True)
    assert moved() - before < 1000
    assert_same(second, two_casts((origins, directions)))
    assert moved() - before >= 800_000


BAD_CALLS = {
    r"vertices need 3 numbers each, but their shape is \(3, 8\)": lambda _: kerf.Mesh(VERTICES.T),
    r"triangles need 3 .* \(1, 4\)": lambda _: kerf.Mesh(VERTICES, [[0, 1, 2, 3]]),
    "triangles must be whole": lambda _: kerf.Mesh(VERTICES, [[0, 1, 2.5]]),
    "triangle 0": lambda _: kerf.Mesh(VERTICES, [[0, 1, -2]]),
    "triangle 1": lambda _: kerf.Mesh(VERTICES, [[0, 1, 2], [0, 1, 2**32 + 2]]),
    "rows of equal length": lambda _: kerf.Mesh([[0, 0, 0], [1, 1]]),
    "precision must be one of": lambda _: kerf.Mesh(VERTICES, TRIANGLES, precision="half"),
    "context must be": lambda _: kerf.Mesh(VERTICES, TRIANGLES, context="gpu"),
    "heights must be rows and columns": lambda _: kerf.HeightField([1, 2, 3]),
    r"shape \(2, 3\), but": lambda _: kerf.HeightField(np.eye(2, 3)).update_heights(np.eye(3, 2)),
    "not complex128": lambda mesh: mesh.inside([[1j, 0, 0]]),
    "points must be real": lambda mesh: mesh.inside([[None, 0, 0]]),
    "not <U1": lambda mesh: mesh.inside([["1", "2", "3"]]),
    "rays without directions need 6 or 8": lambda mesh: mesh.closest_hits(POINTS),
    r"origins \(50,\), directions \(8,\)": lambda mesh: mesh.closest_hits(POINTS, VERTICES),
    "their own t_min": lambda mesh: mesh.closest_hits(np.ones(8), t_max=1),
    "ignore has shape": lambda mesh: mesh.closest_hits(POINTS, POINTS, ignore=[1, 2]),
    "masked items": lambda mesh: mesh.set_masks(np.ma.masked_equal(np.arange(12), 3)),
    "read-only": lambda _: np.negative(1, out=kerf.to_device([1])),
    "a field must be one of": lambda mesh: mesh.closest_hits(np.ones(6), fields="normal"),
    "mask must be from": lambda mesh: mesh.inside(POINTS, mask=2**32),
    "a mask must be from": lambda mesh: mesh.set_masks([2**32] * 12),
    "masks has shape": lambda mesh: mesh.set_masks([1, 2]),
    "max_distance must be a number": lambda mesh: mesh.closest_points(POINTS, max_distance=None),
    "rays must be an integer": lambda mesh: mesh.thickness(rays=2.5),
    "normal must be 3 numbers": lambda mesh: mesh.section([0, 1], 0),
    "shape must be 3 integers": lambda mesh: mesh.inside_grid((0, 0, 0), 1, 5),
    "each of shape must be from 0": lambda mesh: mesh.inside_grid((0, 0, 0), 1, (1, -1, 1)),
    "transpose it": lambda mesh: kerf.intersects(mesh, mesh, pose_a=shift(1).T),
    "kerf.Mesh is needed": lambda mesh: kerf.clearance(mesh, VERTICES),
    "another context": lambda mesh: mesh.inside(kerf.to_device(VERTICES, kerf.Context())),
    "k must be from 1": lambda _: kerf.PointSet(POINTS).nearest(k=0),
    "needs a radius": lambda _: kerf.PointSet(POINTS).within(),
    "needs uvs": lambda _: kerf.triangle_frames(VERTICES, TRIANGLES, fields="tangent"),
    "either a part or an instance": lambda _: kerf.Assembly().thickness(),
    "instances must be whole": lambda _: kerf.Assembly().hide([True]),
    "use add_many": lambda _: kerf.Assembly().add(0, [shift(), shift()]),
    "an instance of first": lambda _: kerf.Assembly().clashes(first=-1),
}


@pytest.mark.parametrize(("message", "call"), BAD_CALLS.items(), ids=range(len(BAD_CALLS)))
def test_a_bad_argument_is_named(mesh, message, call):
    with pytest.raises(ValueError, match=message):
        call(mesh)
