"""Casts rays at a mesh on a Dask cluster that has a worker for each GPU.

python dask_rays.py part.stl
"""

import argparse
import logging
from collections.abc import Iterable
from typing import Any

import numpy as np
from distributed import Client, Nanny, Scheduler, SpecCluster
from numpy.typing import NDArray

import kerf

Array = NDArray[Any]


def local_cluster(devices: Iterable[int]) -> SpecCluster:
    """A worker process for each device. One that dies is started again, on the same device."""
    private = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    worker = {**private, "nthreads": 1, "silence_logs": logging.WARNING}
    workers = {
        number: {"cls": Nanny, "options": {**worker, "env": {"KERF_DEVICE": str(device)}}}
        for number, device in enumerate(devices)
    }
    scheduler = {"cls": Scheduler, "options": {**private, "port": 0}}
    return SpecCluster(workers, scheduler, silence_logs=logging.WARNING)


def cast(rays: Array, mesh: kerf.Mesh) -> kerf.Hits:
    return mesh.closest_hits(rays)


def closest_hits(client: Client, mesh: kerf.Mesh, rays: Array, tasks: int) -> dict[str, Array]:
    """The fields of `mesh.closest_hits(rays)`, from that many tasks."""
    # The scheduler keeps the arguments of a task, so it can make this result again if every worker
    # that holds it dies. What client.scatter() sends would be lost.
    shared = client.submit(lambda mesh: mesh, mesh, pure=False)
    batches = np.array_split(rays, tasks)
    found = client.gather(client.map(cast, batches, [shared] * tasks, pure=False))
    return {name: np.concatenate([vars(hits)[name] for hits in found]) for name in vars(found[0])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", nargs="?", default="part.stl")
    mesh = kerf.load(parser.parse_args().mesh)

    directions = np.random.default_rng(1).normal(size=(100_000, 3))
    centre = np.broadcast_to(mesh.vertices.mean(axis=0), directions.shape)
    rays = np.hstack([centre, directions])

    gpus = [device.index for device in kerf.devices() if device.kind == "gpu"]
    devices = gpus or [mesh.context.device.index]
    with local_cluster(devices) as cluster, Client(cluster) as client:
        hits = closest_hits(client, mesh, rays, tasks=8 * len(devices))
    print(f"{np.count_nonzero(hits['triangle'] >= 0)} of {len(rays)} rays hit")


if __name__ == "__main__":
    main()
