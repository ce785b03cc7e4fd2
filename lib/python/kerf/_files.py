"""Reading files."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._arguments import real
from ._arrays import Array
from ._assembly import Assembly
from ._context import Context
from ._height_field import HeightField
from ._mesh import Mesh

Path = str | os.PathLike[str]

_NO_GROUP = 0xFFFFFFFF


@dataclass(frozen=True, eq=False)
class MeshData:
    """${MeshData}

    triangles: None for a soup, in which vertices 3i, 3i + 1 and 3i + 2 are triangle i.
    uvs, uv_triangles: Texture coordinates, and for each triangle the numbers of its corners' ones,
        or -1. None if no corner has any.
    ${MeshData::unit}
    """

    vertices: Array
    unit: str
    triangles: Array | None = None
    uvs: Array | None = None
    uv_triangles: Array | None = None


def read_mesh(
    path: Path, *, weld: bool | float = False, deflection: float | None = None
) -> MeshData:
    """${read_mesh}

    It needs no device.

    weld: Closes cracks, by moving vertices of open edges together. A number is the furthest that
        one may move; True is a millionth of the longest side of the bounds.
    ${ReadOptions::*}
    """
    return MeshData(**_core.read_mesh(_existing(path), *_reading(deflection, weld)))


def load(
    path: Path, *, weld: bool | float = False, deflection: float | None = None, **options: Any
) -> Mesh:
    """The Mesh of what read_mesh() reads. The other options are those of Mesh."""
    data = read_mesh(path, weld=weld, deflection=deflection)
    return Mesh(data.vertices, data.triangles, **options)


def load_assembly(
    paths: Path | Iterable[Path],
    *,
    weld: bool | float = False,
    deflection: float | None = None,
    keep: bool = True,
    context: Context | None = None,
) -> Assembly:
    """The Assembly of any file that read_mesh() reads, with its names.

    Instances are the nodes of glTF, the items and components of 3MF, the objects of OBJ, the solids
    of a text STL and the placed parts of STEP. Of a list of files, each is one instance. `weld`
    mends each part by itself.
    """
    several = not isinstance(paths, str | bytes | os.PathLike)
    listed = [paths] if isinstance(paths, str | bytes | os.PathLike) else paths
    data = _core.read_assembly(list(map(_existing, listed)), several, *_reading(deflection, weld))
    assembly = Assembly(keep=keep, context=context)
    for part in data["parts"]:
        assembly._add_part(part["vertices"], part.get("triangles"), part["name"], part.get("faces"))

    above: dict[int, tuple[str, ...]] = {_NO_GROUP: ()}
    for number, (name, parent) in enumerate(data["groups"]):
        above[number] = (*above[parent], name)
    if data["instances"]:
        parts, poses, names, groups = zip(*data["instances"], strict=True)
        assembly.add_many(parts, np.array(poses))
        assembly._store(names=[(name, above[i]) for name, i in zip(names, groups, strict=True)])
    assembly._store(unit=data["unit"])
    return assembly


def load_height_field(
    path: Path, *, height_scale: float = 1, no_data: float | None = None, **options: Any
) -> HeightField:
    """The HeightField of a .npy, .png, .asc or .tif file.

    The other options are those of HeightField, and `spacing` and `origin` override the file's.

    ${HeightMapOptions::*}
    ${HoleOptions::*}
    """
    mark = None if no_data is None else real(no_data, "no_data")
    data = _core.read_height_map(_existing(path), real(height_scale, "height_scale"), mark)
    return HeightField(**(data | options))


def read_points(path: Path, columns: Iterable[str | int] = ()) -> Array:
    """Rows of 2 or 3 numbers from text, a .npy or .las file, or the vertices of a .ply file.

    columns: Those to read, by their names in the file or by their numbers from 1. If there are
        none, the file must leave no doubt.
    """
    points: Array = _core.read_table(_existing(path), False, list(map(str, columns)))
    return points


def read_rays(path: Path, columns: Iterable[str | int] = ()) -> Array:
    """As read_points(), for rays of 6 or 8 numbers."""
    rays: Array = _core.read_table(_existing(path), True, list(map(str, columns)))
    return rays


def _existing(path: Path) -> bytes:
    os.stat(path)  # For FileNotFoundError and its like.
    return os.fsencode(path)


def _reading(
    deflection: float | None, weld: bool | float
) -> tuple[float | None, bool, float | None]:
    is_flag = isinstance(weld, bool | np.bool_)
    return (
        None if deflection is None else real(deflection, "deflection"),
        bool(weld) or not is_flag,
        None if is_flag else real(weld, "weld"),
    )
