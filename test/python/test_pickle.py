import copy
import json
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from shapes import assert_same, box, rays, shift, slivers

import kerf

ORIGINS, DIRECTIONS = rays(200)


@pytest.fixture
def receiver():
    """The default context, which the objects that a test sends are not in."""
    context, earlier = kerf.Context(trace=True), kerf.default_context()
    kerf.set_default_context(context)
    yield context
    kerf.set_default_context(earlier)


@pytest.fixture(scope="module")
def sender():
    return kerf.Context()


def sent(thing):
    return pickle.loads(pickle.dumps(thing))


def test_a_changed_mesh_arrives_with_the_same_bits(sender, receiver):
    far = np.array([4e6, -3e5, 10])
    mesh = kerf.Mesh(slivers(60) + far, context=sender)
    mesh.set_masks(np.arange(60) % 3)
    mesh.update_vertices(slivers(60, 5) * 1.1 + far + 0.3)
    mesh.update_vertices(slivers(5, 6) + far, first=30)
    arrived = sent(mesh)
    assert arrived.context is receiver
    assert_same(arrived.local_origin, mesh.local_origin)
    hits = mesh.all_hits(ORIGINS + far, DIRECTIONS, mask=1)
    assert len(hits.t) > 20
    assert_same(arrived.all_hits(ORIGINS + far, DIRECTIONS, mask=1), hits)

    for each in (mesh, arrived):
        each.assign(slivers(30) - far)
    assert_same(arrived.local_origin, mesh.local_origin)
    assert_same(
        sent(arrived).all_hits(ORIGINS - far, DIRECTIONS), mesh.all_hits(ORIGINS - far, DIRECTIONS)
    )


@pytest.mark.parametrize("types", ["fd", "df", "dfd"])
def test_a_mesh_keeps_what_it_knows_of_its_numbers_rounding(types):
    turn = np.linalg.qr([[1, 2, 3], [3, 1, 2], [2, 3, 1]])[0]
    vertices, triangles = box()
    mesh = kerf.Mesh((vertices @ turn + 1e4).astype(types[0]), triangles)
    for i, dtype in enumerate(types[1:]):
        mesh.update_vertices((vertices @ turn + 1e4 + i).astype(dtype))
    pull = turn[2] + 1e-4 * turn[0]  # The walls are parallel to this within floats' rounding.
    assert np.count_nonzero(mesh.undercuts(pull).draft) == 4
    assert_same(sent(mesh).undercuts(pull), mesh.undercuts(pull))


def test_a_refused_change_costs_no_build():
    mesh = kerf.Mesh(*box())
    launches = mesh.context.usage().launches
    with pytest.raises(ValueError, match="8 vertices"):
        mesh.update_vertices(np.eye(3))
    assert (mesh.vertex_count, mesh.context.usage().launches) == (8, launches)


def test_an_assembly_keeps_its_numbers(sender, receiver):
    assembly = kerf.Assembly(context=sender)
    gone, part, last = (assembly.add_part(slivers(40, seed)) for seed in range(3))
    assembly.add_many([gone, *[part] * 5], [shift(0.01 * i) for i in range(6)])
    assembly.remove([0, 2, 5])
    assembly.remove_part(gone)
    assembly.remove_part(last)
    assembly.hide(1)
    assembly.set_mask(3, 2**31)
    assembly.move(4, shift(y=0.2))
    arrived = sent(sent(assembly))
    assert repr(arrived) == repr(assembly) == "<kerf.Assembly of 1 parts and 3 instances>"
    for mask in (1, 2**31):
        assert_same(
            arrived.all_hits(ORIGINS, DIRECTIONS, mask=mask),
            assembly.all_hits(ORIGINS, DIRECTIONS, mask=mask),
        )
    assert (arrived.add(part), arrived.add_part(*box())) == (6, 3)
    assert sent(arrived).instance_numbers().tolist() == [1, 3, 4, 6]
    assert sent(kerf.Assembly()).instance_count == 0
    assert receiver.usage().bytes_in_use > 0


def test_height_fields_point_sets_and_topologies(sender, receiver):
    heights = np.random.default_rng(7).random((6, 5), np.float32)
    field = kerf.HeightField(kerf.to_device(heights, sender), 0.25, (0, -0.1), context=sender)
    field.update_heights([[0.1, 0.2]], at=(2, 1))
    assert_same(sent(field).all_hits(ORIGINS, DIRECTIONS), field.all_hits(ORIGINS, DIRECTIONS))
    points = kerf.PointSet(ORIGINS, context=sender)
    points.update_points(DIRECTIONS)
    assert_same(sent(points).nearest(k=3), points.nearest(k=3))
    vertices, triangles = box()
    topology = kerf.Topology(vertices, triangles, vertices[:, 1:], context=sender)
    assert_same(sent(topology).smooth_frames(), topology.smooth_frames())
    assert receiver.usage().launches > 0


def test_results_and_errors():
    mesh = kerf.Mesh(slivers(60))
    lists = mesh.all_hits(ORIGINS, DIRECTIONS, on_device=True)
    assert type(sent(lists).t) is np.ndarray
    assert_same(sent(lists), lists)
    assert type(sent(kerf.Error("lost"))) is kerf.Error
    assert b"kerf._" not in pickle.dumps([mesh, lists, kerf.Error()])


def test_an_object_is_built_once_however_often_it_arrives(sender, receiver):
    def work_to_build(message):
        before = len(json.loads(receiver.trace())["traceEvents"])
        assert pickle.loads(message).vertex_count == 8
        return len(json.loads(receiver.trace())["traceEvents"]) - before

    mesh = kerf.Mesh(*box(), context=sender)
    assert work_to_build(pickle.dumps(mesh)) > 0
    assert work_to_build(pickle.dumps(mesh)) == 0
    mesh.update_vertices(2 * mesh.vertices)
    assert work_to_build(pickle.dumps(mesh)) > 0
    assert receiver.usage().bytes_in_use > 0
    receiver.trim()
    assert receiver.usage().bytes_in_use == 0


@pytest.mark.parametrize("duplicate", [sent, copy.copy, copy.deepcopy])
def test_copies_change_apart(duplicate):
    mesh = kerf.Mesh(*box())
    mesh.labels = ["lid"]
    one, other = duplicate(mesh), duplicate(mesh)
    assert (one.labels, one.labels is mesh.labels) == (["lid"], duplicate is copy.copy)

    def volumes():
        return [each.mass_properties().volume for each in (mesh, one, other, sent(other))]

    assert volumes() == pytest.approx([8, 8, 8, 8])
    one.update_vertices(box(high=(2, 2, 4))[0][4:], first=4)
    mesh.update_vertices(box(high=(3, 2, 4))[0][4:], first=4)
    assert volumes() == pytest.approx([24, 16, 8, 8])
    assert other.vertices.max(axis=0).tolist() == [1, 2, 4]


def test_an_object_passes_through_a_process_with_no_device():
    code = "import pickle, sys; pickle.dump(pickle.load(sys.stdin.buffer), sys.stdout.buffer)"
    passed = subprocess.run(
        [sys.executable, "-c", code],
        input=pickle.dumps(kerf.Mesh(*box())),
        env=os.environ | {"KERF_DEVICE": "no such device"},
        stdout=subprocess.PIPE,
        check=True,
    )
    assert pickle.loads(passed.stdout).mass_properties().volume == pytest.approx(8)


def test_what_cannot_be_pickled_says_why():
    mesh = kerf.Mesh(*box(), keep=False)
    mesh.update_vertices([[-1, 0, 0]], first=0)
    assert mesh.inside([-0.1, 0.1, 0.1])
    for use in (pickle.dumps, lambda mesh: mesh.vertices):
        with pytest.raises(ValueError, match="keep=False"):
            use(mesh)
    with pytest.raises(TypeError, match="stays in its process"):
        pickle.dumps(mesh.context)
    with pytest.raises(ValueError, match="later release"):
        kerf.Mesh.__new__(kerf.Mesh).__setstate__({"version": 2})


def test_format_1_opens():
    def opened(kind, **state):
        thing = kind.__new__(kind)
        thing.__setstate__(
            {"version": 1, "token": f"format 1 of {kind}", "state": state, "attributes": {}}
        )
        return thing

    vertices, triangles = box()
    zero, down = [0.0, 0.0, 0.0], ([0.5, 0.25, 9], [0, 0, -1])
    shape = {"vertices": vertices, "triangles": triangles}
    options = {"purpose": "query", "precision": "float64", "local_origin": None, "had_floats": True}
    masks = np.uint32([1] * 10 + [2] * 2)
    mesh = opened(
        kerf.Mesh, **shape, **options, masks=masks, updated=vertices + 0.125, triangle_count=12
    )
    assert (mesh.closest_hits(*down, mask=1).t, mesh.triangle_count) == ([8.875], 12)

    grid = {"shape": (2, 2), "spacing": [1.0, 1.0], "origin": [0.0, 0.0], "local_origin": zero}
    assert opened(kerf.HeightField, heights=np.ones((2, 2)), updated=None, **grid).closest_hits(
        *down
    ).t == [8]
    points = opened(kerf.PointSet, points=vertices, updated=None, shape=(8, 3), local_origin=zero)
    assert points.nearest([9, 9, 9]).point == [7]
    arrays = {"positions": vertices, "triangles": triangles, "uvs": None, "uv_triangles": None}
    assert opened(kerf.Topology, **arrays, weld=False).triangle_count == 12

    columns = {"number": 1, "part": 1, "pose": shift(z=1)[:3].ravel(), "mask": -1, "hidden": False}
    assembly = opened(
        kerf.Assembly,
        parts=[None, shape | {"name": "block", "faces": None}],
        instances={name: np.array([value]) for name, value in columns.items()},
        added=3,
        names=[("gone", ()), ("left", ("frame",))],
        unit="inch",
    )
    assert (assembly.closest_hits(*down).t, assembly.add(1), assembly.unit) == ([4], 3, "inch")
    assert (assembly.instance(1).groups, assembly.part(1).name) == (("frame",), "block")
