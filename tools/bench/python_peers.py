"""Times kerf beside trimesh with Embree, Open3D and SciPy, from NumPy arrays to NumPy arrays.

It prints a table of milliseconds, without the libraries that are not installed. It fails if a
library's answers differ from kerf's for more than one query in a hundred.
"""

import argparse
import importlib
import importlib.util
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from numpy.typing import NDArray

import kerf

Array = NDArray[Any]

# For each row: the call to time, and what makes its result a number for each query. A build ends
# with one query, since some libraries put it off until then.
Rows = dict[str, tuple[Callable[[], Any], Callable[[Any], Any]]]

K = 8
LEAST_AGREEMENT = 0.99


@dataclass
class Scene:
    """Floats, which each library converts to its best type before it is timed."""

    vertices: Array
    faces: Array
    rays: Array
    points: Array  # The rays' origins.
    cloud: Array
    queries: Array
    radius: float


def make_scene(mesh: trimesh.Trimesh, count: int) -> Scene:
    random = np.random.default_rng(1)
    points = random.uniform(mesh.bounds[0], mesh.bounds[1], (count, 3)).astype(np.float32)
    directions = random.normal(size=(count, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    samples = trimesh.sample.sample_surface(mesh, 2 * count, seed=1)[0]
    cloud, queries = np.split(np.array(samples, np.float32), 2)
    return Scene(
        np.array(mesh.vertices, np.float32),
        np.array(mesh.faces, np.uint32),
        np.hstack([points, directions], dtype=np.float32),
        points,
        cloud,
        queries,
        radius=float(np.sqrt(16 * mesh.area / (np.pi * count))),
    )


def rods(side: int) -> trimesh.Trimesh:
    """A tilted bundle of rods that are 50 times as long as thick, cut as CAD programs cut them."""
    rod = trimesh.creation.cylinder(radius=1, height=100, sections=32)
    places = [(4 * x, 4 * y, 0) for x in range(side) for y in range(side)]
    turn, _ = np.linalg.qr([[1, 2, 3], [3, 1, 2], [2, 3, 1]])
    vertices = np.concatenate([rod.vertices + place for place in places]) @ turn
    faces = np.concatenate([rod.faces + i * len(rod.vertices) for i in range(len(places))])
    return trimesh.Trimesh(vertices, faces)


def kerf_rows(context: kerf.Context, s: Scene) -> Rows:
    new_mesh = partial(kerf.Mesh, s.vertices, s.faces, keep=False, context=context)
    new_set = partial(kerf.PointSet, s.cloud, keep=False, context=context)
    mesh, cloud, fields = new_mesh(), new_set(), ("t", "u", "v")
    return {
        "Build a mesh": (lambda: new_mesh().closest_hits(s.rays[:1]), lambda r: r.triangle),
        "Closest hits": (lambda: mesh.closest_hits(s.rays, fields=fields), lambda r: r.triangle),
        "All hits": (lambda: mesh.all_hits(s.rays, fields=fields), lambda r: r.counts),
        "Closest points": (lambda: mesh.closest_points(s.points), lambda r: r.distance),
        "Inside": (lambda: mesh.inside(s.points), np.asarray),
        "Build a point set": (lambda: new_set().nearest(s.queries[:1]), lambda r: r.distance),
        "Nearest": (lambda: cloud.nearest(s.queries, K), lambda r: r.distance[K - 1 :: K]),
        "Within a radius": (lambda: cloud.within(s.queries, s.radius), lambda r: r.counts),
        "Count within": (lambda: cloud.count_within(s.queries, s.radius), np.asarray),
    }


def trimesh_rows(intersector: Callable[[trimesh.Trimesh], Any], s: Scene) -> Rows:
    vertices, faces = s.vertices.astype(float), s.faces.astype(np.int64)
    origins, directions = s.points.astype(float), s.rays[:, 3:].astype(float)

    def build() -> Any:
        return intersector(trimesh.Trimesh(vertices, faces, process=False))

    ray = build()
    return {
        "Build a mesh": (lambda: build().intersects_first(origins[:1], directions[:1]), np.asarray),
        "Closest hits": (lambda: ray.intersects_first(origins, directions), np.asarray),
        "All hits": (
            lambda: ray.intersects_location(origins, directions),
            lambda r: np.bincount(r[1], minlength=len(origins)),
        ),
        "Inside": (lambda: ray.contains_points(origins), np.asarray),
    }


def embree_rows(s: Scene) -> Rows:
    return trimesh_rows(importlib.import_module("trimesh.ray.ray_pyembree").RayMeshIntersector, s)


def open3d_rows(s: Scene) -> Rows:
    open3d = importlib.import_module("open3d")
    arrays = s.vertices, s.faces, s.rays, s.points, s.cloud, s.queries
    vertices, faces, rays, points, cloud, queries = map(open3d.core.Tensor.from_numpy, arrays)

    def new_mesh() -> Any:
        mesh = open3d.t.geometry.RaycastingScene()
        mesh.add_triangles(vertices, faces)
        return mesh

    def new_set() -> Any:
        search = open3d.core.nns.NearestNeighborSearch(cloud, open3d.core.int32)
        search.knn_index()
        return search

    def triangles(found: Any) -> Any:
        return found["primitive_ids"].numpy().view(np.int32)

    mesh, search = new_mesh(), new_set()
    search.fixed_radius_index(s.radius)
    return {
        "Build a mesh": (lambda: new_mesh().cast_rays(rays[:1]), triangles),
        "Closest hits": (lambda: mesh.cast_rays(rays), triangles),
        "All hits": (
            lambda: mesh.list_intersections(rays),
            lambda r: np.diff(r["ray_splits"].numpy()),
        ),
        "Closest points": (
            lambda: mesh.compute_closest_points(points),
            lambda r: np.linalg.norm(r["points"].numpy() - s.points, axis=1),
        ),
        "Inside": (lambda: mesh.compute_occupancy(points), lambda r: r.numpy()),
        "Build a point set": (
            lambda: new_set().knn_search(queries[:1], 1),
            lambda r: np.sqrt(r[1].numpy()[0]),
        ),
        "Nearest": (lambda: search.knn_search(queries, K), lambda r: np.sqrt(r[1].numpy()[:, -1])),
        "Within a radius": (
            lambda: search.fixed_radius_search(queries, s.radius, sort=False),
            lambda r: np.diff(r[2].numpy()),
        ),
    }


def scipy_rows(s: Scene) -> Rows:
    cloud, queries = s.cloud.astype(float), s.queries.astype(float)
    spatial = importlib.import_module("scipy.spatial")
    new_set = partial(spatial.cKDTree, cloud, balanced_tree=False)
    tree = new_set()
    within = partial(tree.query_ball_point, queries, s.radius, workers=-1, return_sorted=False)
    return {
        "Build a point set": (lambda: new_set().query(queries[:1]), lambda r: r[0]),
        "Nearest": (lambda: tree.query(queries, K, workers=-1), lambda r: r[0][:, -1]),
        "Within a radius": (within, lambda r: [len(found) for found in r]),
        "Count within": (lambda: within(return_length=True), np.asarray),
    }


def libraries(devices: list[str]) -> dict[str, Callable[[Scene], Rows]]:
    found: dict[str, Callable[[Scene], Rows]] = {}
    for device in devices:
        context = kerf.Context(device)
        print(f"kerf {kerf.__version__}, {device}: {context.device.name}, {context.device.driver}")
        drop_in = partial(kerf.trimesh.RayMeshIntersector, context=context)
        found[f"kerf, {device}"] = partial(kerf_rows, context)
        found[f"trimesh with kerf, {device}"] = partial(trimesh_rows, drop_in)
    peers = [
        ("trimesh with Embree", "embreex", embree_rows),
        ("Open3D", "open3d", open3d_rows),
        ("SciPy", "scipy", scipy_rows),
    ]
    return found | {name: rows for name, module, rows in peers if importlib.util.find_spec(module)}


def milliseconds(call: Callable[[], Any], seconds: float) -> float:
    """The median of as many calls as begin in that time."""
    times: list[float] = []
    while not times or sum(times) < seconds:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def compare(scene: Scene, columns: dict[str, Callable[[Scene], Rows]], seconds: float) -> bool:
    """Prints a table, and returns whether the answers agree with those of its first column."""
    tables = [make(scene) for make in columns.values()]
    rounding = 1e-6 * abs(scene.vertices).max()
    print("| ms |", " | ".join(columns), "| Least agreement |")
    print("|---" * (len(columns) + 2) + "|")
    agree = True
    for row in tables[0]:
        cells, answers = [], []
        for table in tables:
            if row not in table:
                cells.append("")
                continue
            call, answer = table[row]
            answers.append(np.array(answer(call())))  # This call also warms up.
            cells.append(f"{milliseconds(call, seconds):.1f}")
        tolerance = rounding if answers[0].dtype.kind == "f" else 0
        least = min(np.isclose(a, answers[0], rtol=0, atol=tolerance).mean() for a in answers)
        print(f"| {row} |", " | ".join(cells), f"| {least:.3%} |", flush=True)
        agree &= bool(least >= LEAST_AGREEMENT)
    return agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="closed meshes, besides the rods")
    parser.add_argument("--scale", type=float, default=1, help="of the queries and the rods")
    parser.add_argument("--seconds", type=float, default=1, help="for which to repeat each call")
    parser.add_argument("--devices", nargs="+", default=["cpu"], help="kerf's; by default cpu")
    options = parser.parse_args()
    if options.scale < 0.001:
        parser.error("--scale must be at least 0.001")

    # The rods get fewer queries, since some libraries take long over them.
    meshes = [("Rods", rods(max(1, round(10 * options.scale**0.5))), 100_000)]
    for path in options.files:
        data = kerf.read_mesh(path)
        faces = data.triangles
        if faces is None:
            faces = np.arange(len(data.vertices)).reshape(-1, 3)
        meshes.append((path.name, trimesh.Trimesh(data.vertices, faces), 1_000_000))

    columns = libraries(options.devices)
    agree = True
    for name, mesh, queries in meshes:
        count = round(queries * options.scale)
        print(f"\n{name}: {len(mesh.faces):,} triangles, {count:,} queries\n")
        agree &= compare(make_scene(mesh, count), columns, options.seconds)
    if not agree:
        sys.exit("the answers differ")


if __name__ == "__main__":
    main()
