"""Measures what Python adds to a call, and to the row `scatter/host` of `kerf bench`."""

import argparse
import json
import statistics
import subprocess
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import kerf

Array = NDArray[Any]


def uniform(seed: int, count: int, k: int) -> Array:
    """The workloads' random numbers: the top 24 bits of SplitMix64."""
    x = np.arange(count, dtype=np.uint64) * np.uint64(8)
    x += np.uint64(((seed << 40) + k + 0x9E3779B97F4A7C15) % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        x = (x ^ (x >> np.uint64(shift))) * np.uint64(factor)
    numbers: Array = ((x ^ (x >> np.uint64(31))) >> np.uint64(40)) / 2**24
    return numbers


def torus(a: int, b: int) -> tuple[Array, Array]:
    i, j = np.divmod(np.arange(a * b), b)
    p, q = 2 * np.pi * i / a, 2 * np.pi * j / b
    r = 0.3 + 0.08 * np.sin(12 * p) * np.sin(8 * q) + 0.01 * np.sin(90 * p) * np.sin(40 * q)
    ring = 1 + r * np.cos(q)
    vertices = np.stack([ring * np.cos(p), ring * np.sin(p), r * np.sin(q)], axis=1)
    steps = ((0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1))
    corners = [(i + di) % a * b + (j + dj) % b for di, dj in steps]
    return vertices.astype(np.float32), np.stack(corners, axis=1).reshape(-1, 3)


def scattered_rays(count: int) -> tuple[Array, Array]:
    z, angle = 3 * (2 * uniform(1, count, 0) - 1), 2 * np.pi * uniform(1, count, 1)
    ring = np.sqrt(9 - z * z)
    origins = np.stack([ring * np.cos(angle), ring * np.sin(angle), z], axis=1)
    targets = (np.stack([uniform(2, count, k) for k in range(3)], axis=1) - 0.5) * (2.8, 2.8, 0.8)
    return origins.astype(np.float32), (targets - origins).astype(np.float32)


def seconds(call: Callable[[], object], number: int = 1, repeat: int = 7) -> float:
    call()
    return statistics.median(timeit.repeat(call, number=number, repeat=repeat)) / number


def time_small_calls(mesh: kerf.Mesh, origins: Array, directions: Array, number: int) -> None:
    """With no items the library launches nothing, so such a call bounds what Python adds."""
    assembly = kerf.Assembly()
    assembly.add(assembly.add_part(mesh.vertices, mesh.triangles))
    points = kerf.PointSet(mesh.vertices)
    calls: dict[str, Callable[[Array, Array], object]] = {
        "Mesh.closest_hits": mesh.closest_hits,
        "  from a list, with t_max": lambda _, ways: mesh.closest_hits([0, 0, 3], ways, t_max=9),
        "Mesh.all_hits": mesh.all_hits,
        "Mesh.closest_points": lambda starts, _: mesh.closest_points(starts),
        "Assembly.closest_hits": assembly.closest_hits,
        "PointSet.nearest": lambda starts, _: points.nearest(starts, 7),
    }
    print(f"{'A call, in µs':28}{'no items':>10}{'one item':>10}")
    for name, call in calls.items():
        times = [seconds(partial(call, origins[:n], directions[:n]), number) for n in (0, 1)]
        print(f"{name:28}{1e6 * times[0]:10.1f}{1e6 * times[1]:10.1f}")
    pose = np.eye(4)
    print(
        f"{'Assembly.move':28}{'':10}{1e6 * seconds(lambda: assembly.move(0, pose), number):10.1f}"
    )


def time_scatter(mesh: kerf.Mesh, origins: Array, directions: Array, options: Any) -> None:
    """The forms take turns with the command, since the host's memory is shared with others."""
    forms = {
        "whole rays, float32": (np.hstack([origins, directions]),),
        "two arrays, float32": (origins, directions),
        "two arrays, float64": (origins.astype(np.float64), directions.astype(np.float64)),
    }
    command = [options.command, "bench", "scatter/host", "--json", "--scale", str(options.scale)]
    rates: dict[str, list[float]] = {name: [] for name in ("kerf bench", *forms)}
    for _ in range(options.rounds):
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        rates["kerf bench"].append(report["rows"][0]["figure"])
        for name, rays in forms.items():
            rates[name].append(len(origins) / seconds(partial(mesh.closest_hits, *rays)) / 1e6)
    hits = np.count_nonzero(mesh.closest_hits(origins, directions).triangle >= 0)
    print(f"\nscatter/host, in Mrays/s: {hits} of {len(origins)} rays hit")
    for name, each in rates.items():
        print(f"{name:28}{statistics.median(each):10.1f}  ({min(each):.1f} to {max(each):.1f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="as for kerf bench")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--command", default="kerf", help="the kerf command")
    options = parser.parse_args()
    side = options.scale**0.5
    vertices, triangles = torus(max(round(2000 * side), 3), max(round(250 * side), 3))
    origins, directions = scattered_rays(max(round(2**24 * options.scale), 1))
    mesh = kerf.Mesh(vertices, triangles)
    print(mesh.context.device.name, end="\n\n")
    time_small_calls(mesh, origins, directions, max(round(1000 * options.scale), 1))
    time_scatter(mesh, origins, directions, options)
    print("\nMesh(), in ms")
    for keep in (True, False):
        build = partial(kerf.Mesh, vertices, triangles, keep=keep)
        print(f"{f'keep={keep}':28}{1e3 * seconds(build):10.1f}")


if __name__ == "__main__":
    main()
