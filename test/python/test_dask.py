"""The function of docs/examples/dask_rays.py, on two worker processes."""

import json
import os
import signal
import sys
from pathlib import Path

import dask
import numpy as np
import pytest
import trimesh
from distributed import Client, WorkerPlugin

import kerf

sys.path.append(str(Path(__file__).parents[2] / "docs" / "examples"))
import dask_rays

TASKS = 16


class Watch(WorkerPlugin):
    """Traces a worker's device, and counts the meshes that it unpickles."""

    name = "watch"

    def setup(self, worker):
        kerf.set_default_context(kerf.Context(trace=True))
        self.unpickled = 0
        unpickle = kerf.Mesh.__setstate__

        def counted(mesh, state):
            self.unpickled += 1
            unpickle(mesh, state)

        kerf.Mesh.__setstate__ = counted


class Kill(WorkerPlugin):
    """Kills each worker once, as it starts its second batch, and leaves a file to say so."""

    def __init__(self, folder):
        self.folder = folder

    def setup(self, worker):
        self.mark = self.folder / str(worker.name)
        self.started = 0

    def transition(self, key, start, finish, **details):
        self.started += finish == "executing" and key.startswith("cast")
        if self.started == 2 and not self.mark.exists():
            self.mark.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)


def launches(context, operation):
    events = json.loads(context.trace())["traceEvents"]
    return sum(e.get("cat") == "launch" and operation in e["args"]["operation"] for e in events)


def report(dask_worker):
    context = kerf.default_context()
    return {
        "pid": os.getpid(),
        "device": os.environ["KERF_DEVICE"],
        "unpickled": dask_worker.plugins["watch"].unpickled,
        "building": launches(context, "build_mesh"),
        "casting": launches(context, "closest_hits"),
    }


@pytest.fixture(scope="module")
def client():
    devices = [kerf.default_context().device.index] * 2
    # Each worker is handed two batches at the start, and then keeps them however slow it is.
    with (
        dask.config.set({"distributed.scheduler.work-stealing": False}),
        dask_rays.local_cluster(devices) as cluster,
        Client(cluster) as client,
    ):
        client.register_plugin(Watch())
        yield client


def run(client):
    """Checks a job, and returns what each worker did for it and the launches of one build."""
    ring = trimesh.creation.torus(3, 1)
    mesh = kerf.Mesh(ring.vertices, ring.faces, context=kerf.Context(trace=True))
    one_build = launches(mesh.context, "build_mesh")
    assert one_build > 0
    rays = np.random.default_rng(1).normal(size=(20_001, 6))
    expected = vars(mesh.closest_hits(rays))
    assert 0.1 < np.mean(expected["triangle"] >= 0) < 0.9

    found = dask_rays.closest_hits(client, mesh, rays, TASKS)
    assert found.keys() == expected.keys()
    for name, field in expected.items():
        assert (found[name].dtype, found[name].shape) == (field.dtype, field.shape)
        assert found[name].tobytes() == field.tobytes()
    client.wait_for_workers(2, timeout=120)
    return list(client.run(report).values()), one_build


def test_each_worker_receives_and_builds_the_mesh_once(client):
    workers, one_build = run(client)
    assert len({worker["pid"] for worker in workers} - {os.getpid()}) == 2
    for worker in workers:
        assert worker["device"] == str(kerf.default_context().device.index)
        assert worker["casting"] > 0
        assert (worker["unpickled"], worker["building"]) == (1, one_build)


def test_a_job_survives_the_death_of_every_worker(client, tmp_path):
    first_pids = set(client.run(os.getpid).values())
    client.register_plugin(Kill(tmp_path))
    workers, one_build = run(client)
    assert {int(mark.read_text()) for mark in tmp_path.iterdir()} == first_pids
    assert first_pids.isdisjoint(worker["pid"] for worker in workers)
    assert {worker["building"] for worker in workers if worker["casting"]} == {one_build}
