"""Shapes whose answers are known, and references that share no code with kerf."""

from pathlib import Path

import numpy as np
import pytest

import kerf

BOX_TRIANGLES = np.array(
    [[0, 1, 3], [0, 3, 2], [4, 6, 7], [4, 7, 5], [0, 4, 5], [0, 5, 1],
     [2, 3, 7], [2, 7, 6], [0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3]]
)  # fmt: skip


def box(low=(0, 0, 0), high=(1, 2, 4)):
    """Two triangles for each of the faces -x, +x, -y, +y, -z and +z, facing out."""
    return np.array(
        [np.where(bits, high, low) for bits in np.ndindex(2, 2, 2)], float
    ), BOX_TRIANGLES


def joined(*meshes):
    firsts = np.cumsum([0] + [len(vertices) for vertices, _ in meshes])
    triangles = [numbers + first for (_, numbers), first in zip(meshes, firsts, strict=False)]
    return np.vstack([vertices for vertices, _ in meshes]), np.vstack(triangles)


def shift(x=0, y=0, z=0):
    pose = np.eye(4)
    pose[:3, 3] = x, y, z
    return pose


def slivers(count, seed=1):
    """A soup of long, tilted triangles in the unit cube."""
    random = np.random.default_rng(seed)
    soup = random.random((count, 3, 3))
    soup[:, 2] = soup[:, 1] + 0.05 * random.normal(size=(count, 3))
    return soup.astype(np.float32)


def rays(count, seed=2):
    """Rays through the unit cube."""
    random = np.random.default_rng(seed)
    origins = random.normal(size=(count, 3))
    return origins.astype(np.float32), (random.random((count, 3)) - origins).astype(np.float32)


def crossings(soup, origins, directions):
    """For each ray and triangle, t or infinity; and whether each ray keeps clear of all edges."""
    a, b, c = np.moveaxis(np.asarray(soup, float), 1, 0)
    columns = np.broadcast_arrays(-np.asarray(directions, float)[:, None], b - a, c - a)
    right = (np.asarray(origins, float)[:, None] - a)[..., None]
    t, u, v = np.moveaxis(np.linalg.solve(np.stack(columns, axis=-1), right)[..., 0], -1, 0)
    margin = np.minimum.reduce([t, u, v, 1 - u - v])
    return np.where(margin >= 0, t, np.inf), (abs(margin) > 1e-6).all(axis=1)


def assert_same(result, other):
    """The same fields, with the same types and bits."""
    assert type(result) is type(other)
    mine, theirs = (
        vars(x.to_host()) if hasattr(x, "to_host") else {"": x} for x in (result, other)
    )
    assert mine.keys() == theirs.keys()
    for name, value in mine.items():
        np.testing.assert_array_equal(value, theirs[name], name, strict=True)


def outside_file(name):
    path = Path(__file__).parents[3] / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"there is no {path}")
    return path


def step_assembly(name):
    try:
        return kerf.load_assembly(outside_file(name))
    except OSError as error:
        if "Open CASCADE" not in str(error):
            raise
        pytest.skip("kerf was built without the module that reads STEP")
