"""render() against the PNG files of the command."""

import io
import logging
import os
import pickle
import signal
import subprocess
import threading

import numpy as np
import pytest
import shapes
import trimesh
from PIL import Image

import kerf

SIZE = (160, 120)
CUBE, FACES = shapes.box(high=(1, 1, 1))


def box(size=(3, 2, 1), **options):
    return kerf.Mesh(CUBE * size, FACES, **options)


def pixels_of(png):
    return np.asarray(Image.open(png))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("render")
    cup = trimesh.creation.revolve([(0, 0), (9, 0), (7, 12), (6, 12), (7, 3), (0, 3)], sections=12)
    cup.export(folder / "cup.stl")
    scene = trimesh.Scene({"cup": cup})
    scene.graph.update("other", matrix=np.diag([1, -0.5, -1, 1]), geometry="cup")
    scene.export(folder / "cups.glb")
    heights = np.sin(np.arange(20)[:, None] / 3) * np.cos(np.arange(30) / 4) * 3
    heights[5, 7] = np.nan
    np.save(folder / "ground.npy", heights)
    return folder


LOADERS = {"cup.stl": kerf.load, "cups.glb": kerf.load_assembly}
LOADERS["ground.npy"] = kerf.load_height_field


@pytest.mark.parametrize(
    ("name", "color", "flags", "options"),
    [
        ("cup.stl", "shading", "", {}),
        ("cup.stl", "normals", "--view 20,-40 --up y", {"view": (20, -40), "up": "y"}),
        ("cup.stl", "thickness", "--cone 30 --cone-rays 3", {"cone_angle": 30, "rays": 3}),
        ("cup.stl", "draft", "--direction 0,1,9", {"direction": (0, 1, 9)}),
        ("cups.glb", "instance", "", {}),
        ("cups.glb", "thickness", "--range 1,4", {"range": (1, 4)}),
        ("ground.npy", "depth", "--view -90,90", {"view": (-90, 90)}),
        ("ground.npy", "occlusion", "", {}),
    ],
)
def test_has_the_pixels_of_the_command(files, name, color, flags, options):
    command = f"kerf render {name} --size 160,120 --color {color} {flags} -o out.png"
    subprocess.run(command.split(), cwd=files, check=True)
    picture = LOADERS[name](files / name).render(color, size=SIZE, **options)
    assert (type(picture), picture.shape, picture.dtype) == (kerf.Picture, (120, 160, 3), np.uint8)
    assert picture._repr_png_() == (files / "out.png").read_bytes()
    assert np.array_equal(picture, pixels_of(files / "out.png"))


def test_takes_any_form_of_a_mesh_and_follows_its_changes():
    wanted = box().render(size=SIZE)
    corners = CUBE * (3, 2, 1)
    moved = box((1, 1, 1))
    moved.update_vertices(corners[1:], first=1)
    masked = kerf.Mesh(np.concatenate([corners[FACES], corners[FACES] + 9]))
    masked.set_masks(np.repeat([4, 0], 12))
    on_device = kerf.Mesh(kerf.to_device(corners), kerf.to_device(FACES.astype(np.uint32)))
    by_columns = kerf.Mesh(np.asfortranarray(corners), np.asfortranarray(FACES, np.int16))
    for mesh in (moved, masked, on_device, by_columns, pickle.loads(pickle.dumps(moved))):
        assert np.array_equal(mesh.render(size=SIZE), wanted)


def test_leaves_out_instances_and_keeps_the_colours_of_the_rest():
    def middles(assembly):
        """The colours that fill much of the picture, without the legend."""
        picture = assembly.render("instance", size=(400, 300), view=(-90, 90))[:, :300]
        colours, counts = np.unique(picture.reshape(-1, 3), axis=0, return_counts=True)
        found = [tuple(colour) for colour in colours[counts > 500] if colour.min() < 255]
        return sorted(found, key=lambda colour: (picture == colour).all(2).nonzero()[1].mean())

    assembly = kerf.Assembly()
    assembly.remove_part(assembly.add_part(CUBE, FACES))
    assembly.add_many(assembly.add_part(CUBE, FACES), [shapes.shift(1.5 * i) for i in range(5)])
    every = middles(assembly)
    assert len(every) == 5
    assembly.remove(0)
    assembly.hide(2)
    assembly.set_mask(3, 0)
    assert middles(assembly) == [every[1], every[4]]
    assert middles(pickle.loads(pickle.dumps(assembly))) == [every[1], every[4]]


def test_a_picture_is_an_array():
    picture = box().render(size=SIZE)
    plain = np.array(picture)
    for make in (lambda p: p[::-2, 30:90], lambda p: 255 - p, lambda p: p.transpose(1, 0, 2)):
        assert np.array_equal(pixels_of(io.BytesIO(make(picture)._repr_png_())), make(plain))
    for other in (picture[0], picture[..., 0], picture[:0], picture.astype(float)):
        assert other._repr_png_() is None
    for make in (np.mean, np.max, lambda p: p / 255, lambda p: p > 9, lambda p: p.sum(2)):
        assert type(make(picture)) is type(make(plain))
        assert np.array_equal(make(picture), make(plain))
    assert pickle.loads(pickle.dumps(picture))._repr_png_() == picture._repr_png_()
    same = picture
    picture //= 2
    assert picture is same
    assert np.array_equal(picture, plain // 2)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"color": "red"}, "color must be one of"),
        ({"size": (31, 40)}, "size must be from 32 to 16384"),
        ({"size": 100}, "size must be 2 integers"),
        ({"view": (0, np.nan)}, "view must be finite"),
        ({"up": "w"}, "up must be one of"),
        ({"range": (0, 1)}, "takes no range"),
        ({"color": "depth", "range": (1, 1)}, "to a higher one"),
        ({"color": "depth", "range": (-1e308, 1e308)}, "to a higher one"),
        ({"color": "draft"}, "needs a direction"),
        ({"direction": (0, 0, 1)}, "no other color"),
        ({"color": "draft", "direction": (0, 0, 0)}, "cannot be zero"),
        ({"cone_angle": 10}, "is for color='thickness'"),
        ({"color": "thickness", "cone_angle": 90}, "below 90"),
        ({"color": "thickness", "rays": 0}, "rays must be from 1 to 1024"),
    ],
)
def test_refuses_bad_options(options, words):
    with pytest.raises(ValueError, match=words):
        box().render(**options)


def test_refuses_what_it_cannot_draw():
    for empty in (kerf.Assembly(), kerf.Mesh(np.zeros((0, 3))), kerf.HeightField([[1], [2]])):
        with pytest.raises(ValueError, match="nothing to draw"):
            empty.render()
    with pytest.raises(ValueError, match="needs a mesh"):
        kerf.HeightField(np.eye(3)).render("thickness")
    with pytest.raises(ValueError, match="keep=False"):
        box(keep=False).render()


def test_logs_remarks(caplog, capfd):
    mesh = kerf.Mesh(np.concatenate([CUBE[FACES], np.full((1, 3, 3), np.nan)]))
    with caplog.at_level(logging.WARNING, "kerf"):
        mesh.render(size=SIZE)
    assert "the mesh: ignoring 1 triangle with a NaN or infinite vertex" in caplog.messages
    assert capfd.readouterr() == ("", "")


def test_reports_progress_as_one_call():
    reports = []
    with kerf.progress(lambda *report: reports.append(report)):
        box().render(size=(800, 800))
    operations, fractions = zip(*reports, strict=True)
    assert set(operations) == {"render"}
    assert list(fractions) == sorted(fractions)
    assert fractions.index(1) == len(fractions) - 1


def test_another_thread_runs_and_can_interrupt():
    mesh = box()
    started = threading.Event()
    fractions = []

    def report(_, fraction):
        fractions.append(fraction)
        started.set()

    sender = threading.Thread(
        target=lambda: started.wait(60) and os.kill(os.getpid(), signal.SIGINT)
    )
    sender.start()
    with pytest.raises(KeyboardInterrupt), kerf.progress(report):
        mesh.render("occlusion", size=(4000, 4000))
    sender.join()
    assert fractions[-1] < 1
    assert np.array_equal(mesh.render(size=SIZE), box().render(size=SIZE))
