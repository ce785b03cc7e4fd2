"""The drop-in intersector, against trimesh's own.

Rays are "away from edges" by a test in NumPy that uses neither intersector: a ray is left out if
its line passes within a margin of any edge of the mesh, or starts within that margin of a face.
Points are left out if they are that near a face.
"""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from shapes import outside_file, step_assembly
from trimesh.ray import ray_triangle, ray_util

import kerf
from kerf.trimesh import RayMeshIntersector

FILES = [
    "angle_block.STL",
    "box_with_sliver.stl",
    "cup.obj",
    "manifold.obj",
    "plate_holes.STL",
    "round.stl",
    "stepped_face.obj",
]
TILT = trimesh.transformations.rotation_matrix(0.7, (1, 2, 3))
UP = [[0, 0, 1]]


def ring():
    return trimesh.creation.annulus(20, 30, 400, sections=24, transform=TILT)


def hollow():
    cavity = trimesh.creation.icosphere(1, radius=0.8)
    cavity.invert()
    return trimesh.creation.box((2, 2, 2)) + cavity


GENERATED = {
    "ring": ring,
    "far": lambda: ring().apply_translation((5e5, 4e6, 300)),
    "small": lambda: ring().apply_scale(1e-3),
    "hollow": hollow,
    "open": lambda: ring().submesh([np.arange(0, 192, 3)], append=True),
}


def part(name):
    if name in GENERATED:
        return GENERATED[name]()
    if name == "stepped_face.obj":  # trimesh cuts this concave face into overlapping triangles.
        data = kerf.read_mesh(outside_file(name))
        return trimesh.Trimesh(data.vertices, data.triangles)
    return trimesh.load_mesh(outside_file(name))


def with_kerf(mesh, **options):
    mesh.ray = RayMeshIntersector(mesh, **options)
    return mesh


def points_off_faces(mesh, count):
    low, high = mesh.bounds
    points = low + np.random.default_rng(1).uniform(-0.1, 1.1, (count, 3)) * (high - low)
    return points[trimesh.proximity.closest_point(mesh, points)[1] > 1e-4 * mesh.scale]


def rays_away_from_edges(mesh, count=150):
    origins = points_off_faces(mesh, count)
    random = np.random.default_rng(2)
    directions = trimesh.unitize(random.normal(size=origins.shape))
    clear = []
    for origin, direction in zip(origins, directions, strict=True):
        ends = mesh.vertices[mesh.edges_unique] - origin
        a, b = np.cross(ends, direction).transpose(1, 0, 2)  # Seen along the ray, which is zero.
        along = (-(a * (b - a)).sum(axis=1) / ((b - a) ** 2).sum(axis=1)).clip(0, 1)
        gaps = np.linalg.norm(a + along[:, None] * (b - a), axis=1)
        clear.append(gaps.min() > 2e-5 * mesh.scale)
    assert sum(clear) > 0.8 * count
    return origins[clear], (directions * random.uniform(0.1, 10, (len(clear), 1)))[clear]


def assert_agree(ours, theirs, origins, directions):
    reach = abs(ours.mesh.bounds).max()
    for multiple in (True, False):
        points, rays, faces = theirs.intersects_location(
            origins, directions, multiple_hits=multiple
        )
        assert len(rays) >= 10
        order = np.lexsort((np.linalg.norm(points - origins[rays], axis=1), rays))
        found = ours.intersects_location(origins, directions, multiple_hits=multiple)
        assert_allclose(found[0], points[order], rtol=0, atol=1e-11 * reach)
        for pair in (found[:0:-1], ours.intersects_id(origins, directions, multiple_hits=multiple)):
            assert_array_equal(pair[0], faces[order], strict=True)
            assert_array_equal(pair[1], rays[order], strict=True)
    first = theirs.intersects_first(origins, directions).astype(np.int64)
    assert_array_equal(ours.intersects_first(origins, directions), first, strict=True)
    hit = theirs.intersects_any(origins, directions)
    assert_array_equal(ours.intersects_any(origins, directions), hit, strict=True)


@pytest.mark.parametrize("name", [*GENERATED, *FILES])
def test_agrees_with_trimesh(name):
    mesh = part(name)
    theirs = ray_triangle.RayMeshIntersector(mesh)
    origins, directions = rays_away_from_edges(mesh)
    for precision in (None, "float32"):
        ours = RayMeshIntersector(mesh, precision=precision)
        assert_agree(ours, theirs, origins, directions)
        if name not in ("open", "stepped_face.obj"):
            inside = theirs.contains_points(origins)
            assert 0 < inside.sum() < len(inside)
            assert_array_equal(ours.contains_points(origins), inside, strict=True)


def test_an_assembly_has_trimeshs_hit_points_and_contains_what_its_bodies_do():
    assembly = step_assembly("as1.step")
    bodies = []
    for instance in map(assembly.instance, assembly.instance_numbers()):
        shape = assembly.part(instance.part)
        body = trimesh.Trimesh(shape.vertices, shape.triangles, use_embree=False)
        bodies.append(body.apply_transform(instance.pose))
    mesh = with_kerf(trimesh.util.concatenate(bodies))
    origins, directions = rays_away_from_edges(mesh)

    theirs = ray_triangle.RayMeshIntersector(mesh)
    points, rays, _ = theirs.intersects_location(origins, directions)
    order = np.lexsort((np.linalg.norm(points - origins[rays], axis=1), rays))
    assert_allclose(mesh.ray.intersects_location(origins, directions)[0], points[order], atol=1e-9)

    # trimesh counts crossings, which goes wrong where bodies touch, so it is asked body by body.
    inside = np.any([body.contains(origins) for body in bodies], axis=0)
    assert inside.sum() >= 10
    assert_array_equal(mesh.contains(origins), inside)


def test_agrees_with_trimesh_on_embree():
    embree = pytest.importorskip("trimesh.ray.ray_pyembree", exc_type=ImportError)
    mesh = ring()
    ours = RayMeshIntersector(geometry=mesh, scale_to_box=False)
    assert_agree(ours, embree.RayMeshIntersector(mesh), *rays_away_from_edges(mesh))


@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_trimeshs_functions_work_through_it(precision):
    ours, theirs = with_kerf(ring(), precision=precision), ring()
    theirs.ray = ray_triangle.RayMeshIntersector(theirs)
    origins, directions = rays_away_from_edges(theirs, 60)
    on_faces = theirs.triangles_center[::5]
    for measure in (
        lambda mesh: mesh.contains(origins),
        lambda mesh: ray_util.contains_points(mesh.ray, origins),
        lambda mesh: trimesh.proximity.signed_distance(mesh, origins),
        lambda mesh: trimesh.proximity.longest_ray(mesh, origins, directions),
        lambda mesh: trimesh.proximity.thickness(mesh, on_faces, method="ray"),
        lambda mesh: trimesh.proximity.thickness(mesh, on_faces, method="max_sphere"),
    ):
        assert_allclose(measure(ours), measure(theirs), rtol=1e-9)


@pytest.mark.parametrize("name", ["ring", "far", "small"])
@pytest.mark.parametrize("length", [1e-6, 1, 1e6])
def test_a_ray_hits_the_face_that_it_starts_on_but_not_one_that_it_has_left(name, length):
    mesh = with_kerf(part(name))
    centres, normals, faces = mesh.triangles_center, mesh.face_normals, np.arange(len(mesh.faces))
    for way in (length, -length):
        assert_array_equal(mesh.ray.intersects_first(centres, way * normals), faces)
    left = centres + 1e-12 * abs(mesh.bounds).max() * normals
    assert (mesh.ray.intersects_first(left, length * normals) != faces).all()


@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_faces_that_meet_a_ray_at_one_point_are_one_hit(precision):
    boxes = trimesh.creation.box((2, 2, 2)) + trimesh.creation.box(bounds=[(-1, -1, 1), (1, 1, 2)])
    ray = RayMeshIntersector(boxes, precision=precision)
    # Through the faces' diagonals, beside them, and through corners.
    origins = [[0, 0, -5], [0.3, 0.1, -5], [-3, -3, -3]]
    points, rays, _ = ray.intersects_location(origins, [*UP, *UP, [1, 1, 1]])
    assert rays.tolist() == [0, 0, 0, 1, 1, 1, 2, 2]
    assert_allclose(points[:, 2], [-1, 1, 2, -1, 1, 2, -1, 1])
    points, rays, _ = ray.intersects_location(origins[:2], UP * 2, max_hits=2)
    assert rays.tolist() == [0, 0, 1, 1]
    assert_allclose(points[:, 2], [-1, 1, -1, 1])


def test_stray_vertices_change_no_other_hit():
    mesh = ring()
    origins, directions = rays_away_from_edges(mesh)
    strays = [(1e20, 0, 0), (1e20, 1, 0), (1e20, 0, 1), (np.nan, 0, 0)]
    faces = [*mesh.faces, *(len(mesh.vertices) + np.array([(0, 1, 2), (1, 2, 3)]))]
    spoilt = with_kerf(trimesh.Trimesh([*mesh.vertices, *strays], faces, process=False))
    expected = with_kerf(mesh).ray.intersects_id(origins, directions)
    assert_array_equal(spoilt.ray.intersects_id(origins, directions), expected)


def test_there_is_no_cap_on_hits():
    sheets = [[(-1, -1, z), (2, -1, z), (-1, 2, z)] for z in range(1, 151)]
    mesh = with_kerf(trimesh.Trimesh(**trimesh.triangles.to_kwargs(sheets)))
    assert mesh.ray.intersects_id([[0, 0, 0]], UP)[0].tolist() == list(range(150))


def test_overlapping_bodies_contain_their_union_and_a_hole_does_not_leak():
    both = with_kerf(trimesh.creation.box((2, 2, 2)) + trimesh.creation.box((1, 1, 4)))
    assert both.contains([[0, 0, 0], [0, 0, 1.5], [0.8, 0, 1.5]]).tolist() == [True, True, False]
    buried = with_kerf(trimesh.creation.box((2, 2, 2)) + trimesh.creation.box((1, 1, 1)))
    assert buried.contains([[0, 0, 0], [0.2, 0.1, 1]]).all()
    ball = with_kerf(trimesh.creation.icosphere(2))
    ball.update_faces(ball.triangles_center[:, 2] < 0.9)
    assert ball.contains([[0, 0, 0.5], [0, 0, 1.5]]).tolist() == [True, False]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("precision", ["float64", "float32"])
@pytest.mark.parametrize(
    ("mesh", "origins", "directions"),
    [
        (trimesh.Trimesh(), [[9, 9, 9]], UP),
        (trimesh.Trimesh(np.eye(3), process=False), [[9, 9, 9]], UP),
        (ring(), [], []),
        (ring(), np.empty((0, 3)), np.empty((0, 3))),
        (ring(), [[0, 0, 900]], UP),
        (ring(), [[0, 0, 0]] * 2 + [[np.nan, 0, 0]], [[0, 0, 0], [np.nan, 0, 0], [1, 0, 0]]),
    ],
)
def test_no_hits(mesh, origins, directions, precision):
    ray = RayMeshIntersector(mesh, precision=precision)
    none, no = np.empty(0, np.int64), np.zeros(len(origins), bool)
    for multiple in (True, False):
        found = ray.intersects_location(origins, directions, multiple, max_hits=3)
        for column, expected in zip(found, (np.empty((0, 3)), none, none), strict=True):
            assert_array_equal(column, expected, strict=True)
    assert_array_equal(ray.intersects_first(origins, directions), no - 1, strict=True)
    assert_array_equal(ray.intersects_any(origins, directions, unknown=1), no, strict=True)
    assert_array_equal(ray.contains_points(origins), no, strict=True)


def test_bad_arguments_are_named():
    ray = RayMeshIntersector(ring())
    with pytest.raises(ValueError, match="2 origins for 1 directions"):
        ray.intersects_id(UP * 2, UP)
    with pytest.raises(ValueError, match=r"ray_directions must be of shape \(n, 3\)"):
        ray.intersects_any(UP, [[0, 1]])
    with pytest.raises(ValueError, match="not Scene"):
        RayMeshIntersector(trimesh.Scene())


def stretch(mesh):
    mesh.vertices[:, 0] *= 2


CHANGES = {
    "in place": (stretch, "refit"),
    "replaced": (lambda mesh: setattr(mesh, "vertices", mesh.vertices[:, ::-1] + 9), "refit"),
    "turned": (lambda mesh: mesh.apply_transform(TILT), "refit"),
    "moved far": (lambda mesh: mesh.apply_translation((3e7, 0, 0)), "build"),
    "faces": (lambda mesh: setattr(mesh, "faces", mesh.faces[::-1]), "build"),
    "fewer faces": (lambda mesh: mesh.update_faces(np.arange(192) % 3 > 0), "build"),
    "unmerged": (lambda mesh: mesh.unmerge_vertices(), "build"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_follows_changes_with_the_least_work(name, monkeypatch):
    mesh = with_kerf(ring(), precision="float32")
    mesh.contains(UP)
    work = []
    for label, method in (("build", "__init__"), ("refit", "update_vertices")):

        def spy(*arguments, label=label, method=getattr(kerf.Mesh, method), **options):  # noqa: B008
            work.append(label)
            method(*arguments, **options)

        monkeypatch.setattr(kerf.Mesh, method, spy)

    change, expected = CHANGES[name]
    change(mesh)
    assert_agree(mesh.ray, ray_triangle.RayMeshIntersector(mesh), *rays_away_from_edges(mesh))
    assert work == [expected]


def test_follows_a_primitive():
    ball = with_kerf(trimesh.primitives.Sphere(radius=0.5))
    assert not ball.contains(UP)[0]
    ball.primitive.radius = 2
    assert ball.contains(UP)[0]


def test_copies_and_pickles():
    mesh = with_kerf(trimesh.creation.box((4, 4, 4)), context=kerf.default_context())
    assert mesh.contains(UP)[0]
    received = pickle.loads(pickle.dumps(mesh))
    assert isinstance(received.ray, RayMeshIntersector)
    assert copy.copy(mesh.ray).mesh is mesh
    for ray in (received.ray, mesh.copy().ray, copy.deepcopy(mesh).ray, copy.deepcopy(mesh.ray)):
        assert ray.contains_points(UP)[0]
        ray.mesh.apply_translation((5, 0, 0))
        assert not ray.contains_points(UP)[0]
        assert mesh.contains(UP)[0]


def test_importing_kerf_does_not_import_trimesh():
    code = "import sys, kerf; kerf.trimesh.RayMeshIntersector; assert 'trimesh' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
