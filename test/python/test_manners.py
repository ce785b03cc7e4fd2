"""The GIL, signals, progress, logs and errors. Progress reports stand in for clocks."""

import copy
import gc
import io
import logging
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from shapes import assert_same, box, rays, slivers

import kerf

RAYS = np.hstack(rays(400_000))


@pytest.fixture(scope="module")
def mesh():
    """With so little memory a call has many batches, and with no budget each one reports."""
    return kerf.Mesh(slivers(100), context=kerf.Context(memory_limit=8 << 20, launch_budget=0))


def run(code):
    """Runs code in a process of its own, where a deadlock or a crash does no harm."""
    return subprocess.run(
        [sys.executable, "-c", f"from test_manners import *\n{code}"],
        cwd=Path(__file__).parent,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def small_mesh():
    return kerf.Mesh(*box(), context=kerf.Context(memory_limit=8 << 20, launch_budget=0))


def test_progress_rises_to_one(mesh):
    reports = []
    with kerf.progress(lambda *report: reports.append(report)):
        mesh.closest_hits(RAYS)
    operations, fractions = zip(*reports, strict=True)
    assert set(operations) == {"closest_hits"}
    assert list(fractions) == sorted(fractions)
    assert len(fractions) > 3
    assert fractions[-1] == 1 > fractions[-2]
    mesh.closest_hits(RAYS)
    assert len(reports) == len(fractions)


def test_progress_goes_to_tqdm(mesh):
    pytest.importorskip("tqdm")
    screen = io.StringIO()
    with kerf.progress_bars(file=screen):
        mesh.closest_hits(RAYS)
        mesh.any_hits(RAYS)
    assert "closest_hits: 100%" in screen.getvalue()
    assert "any_hits: 100%" in screen.getvalue()


@pytest.mark.parametrize("at_the_end", [False, True])
def test_what_a_report_raises_ends_the_call(mesh, at_the_end):
    def report(_, fraction):
        if fraction == 1 or not at_the_end:
            raise LookupError

    with pytest.raises(LookupError), kerf.progress(report):
        mesh.closest_hits(RAYS)
    with (
        pytest.raises(ValueError, match="cannot use kerf"),
        kerf.progress(lambda *_: mesh.is_closed()),
    ):
        mesh.closest_hits(RAYS)


def test_ctrl_c_ends_a_call_at_its_next_launch(mesh):
    usage = mesh.context.usage
    expected, start = mesh.closest_hits(RAYS), usage().launches
    mesh.closest_hits(RAYS)
    whole = usage().launches - start

    def press_ctrl_c_once_it_runs(launches):
        while usage().launches == launches:
            pass
        os.kill(os.getpid(), signal.SIGINT)

    # This thread runs only because the call has released the GIL.
    longer, start = np.tile(RAYS, (20, 1)), usage().launches
    thread = threading.Thread(target=press_ctrl_c_once_it_runs, args=[start])
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        mesh.closest_hits(longer)
    thread.join()
    assert usage().launches - start < 10 * whole
    assert_same(mesh.closest_hits(RAYS), expected)


@pytest.mark.parametrize("error", [KeyboardInterrupt, ValueError])
def test_an_interrupted_update_leaves_the_old_mesh(error):
    soup = slivers(300_000)
    mesh = kerf.Mesh(soup, context=kerf.Context(launch_budget=0))
    expected = mesh.closest_hits(RAYS[:50])

    def interrupt(*_):
        raise error

    with pytest.raises(error), kerf.progress(interrupt):
        mesh.update_vertices(soup[::-1].astype(float))
    assert_same(mesh.closest_hits(RAYS[:50]), expected)


@pytest.mark.parametrize("change", ["add_part", "add", "remove_part"])
def test_an_assembly_stays_whole_if_ctrl_c_comes_as_a_change_returns(change):
    assembly = kerf.Assembly()
    assembly.add_part(*box())
    core = assembly._built

    class Interrupted:
        def __getattr__(self, name):
            def call(*arguments):
                getattr(core, name)(*arguments)
                raise KeyboardInterrupt

            return call if name == change else getattr(core, name)

    assembly._built = Interrupted()
    with pytest.raises(KeyboardInterrupt):
        getattr(assembly, change)(*(box() if change == "add_part" else [0]))
    assembly._built = core
    twins = assembly, copy.copy(assembly)
    facts = [(a.part_count, a.instance_count, a.add(a.add_part(*box()))) for a in twins]
    assert (
        facts == [{"add_part": (2, 0, 0), "add": (1, 1, 1), "remove_part": (0, 0, 0)}[change]] * 2
    )


def test_threads_share_an_object(mesh):
    parts = np.split(RAYS[:40_000], 8)
    with ThreadPoolExecutor(4) as pool:
        for part, hits in zip(parts, pool.map(mesh.all_hits, parts), strict=True):
            assert_same(hits, mesh.all_hits(part))


def destroy_during_a_call():
    mesh = small_mesh()
    garbage = [kerf.Mesh(*box(), context=mesh.context), kerf.to_device(RAYS[:9], mesh.context)]
    garbage.append(garbage)
    others = [kerf.Mesh(*box(), context=mesh.context) for _ in range(3)]
    gc.disable()
    del garbage

    def report(*_):
        gc.collect()
        thread = threading.Thread(target=others.clear)
        thread.start()
        thread.join(0.01)

    with kerf.progress(report):
        mesh.closest_hits(RAYS)
    print(mesh.context.usage().bytes_in_use == mesh.device_bytes)


def test_objects_may_be_destroyed_during_a_call():
    ended = run("destroy_during_a_call()")
    assert (ended.returncode, ended.stdout) == (0, "True\n"), ended.stderr


def exit_during_a_call():
    mesh, running = small_mesh(), threading.Event()

    def cast_for_ever():
        with kerf.progress(lambda *_: running.set()):
            while True:
                mesh.closest_hits(RAYS)

    threading.Thread(target=cast_for_ever, daemon=True).start()
    running.wait()


def test_python_may_exit_while_a_daemon_thread_works():
    ended = run("logging.disable(); exit_during_a_call()")
    assert (ended.returncode, ended.stderr) == (0, "")


def test_messages_go_to_logging(caplog, capfd):
    vertices, triangles = box()
    with caplog.at_level(logging.INFO, "kerf"):
        context = kerf.Context(kerf.default_context().device.index)
        assert ("kerf", logging.INFO) in [(r.name, r.levelno) for r in caplog.records]
        assert context.device.name in caplog.text
        mixed = np.vstack([triangles[:1, ::-1], triangles[1:]])
        kerf.Mesh(vertices, mixed, context=context).inside([0.5, 1, 1])
    assert caplog.records[-1].levelno == logging.WARNING
    assert capfd.readouterr().err == ""


def test_errors_have_pythons_types():
    with pytest.raises(kerf.Error, match=kerf.devices()[0].name[:8]):
        kerf.Context("no such device")
    with pytest.raises(MemoryError, match="limit is 8388608"):
        kerf.to_device(np.zeros(2 << 20), kerf.Context(memory_limit=8 << 20))


def test_docstrings_come_from_the_headers():
    header = Path(__file__).parents[2] / "include" / "kerf" / "thickness.hpp"
    sentence = "The rays of a cone, from 1 to 1024."
    assert sentence in header.read_text("utf-8")
    assert f"rays: {sentence}" in kerf.Mesh.thickness.__doc__
    for name in kerf.__all__:
        public = getattr(kerf, name)
        assert public.__doc__, name
        for text in [
            public.__doc__,
            *(getattr(m, "__doc__", "") or "" for m in vars(public).values()),
        ]:
            assert "${" not in text
            assert "::" not in text
