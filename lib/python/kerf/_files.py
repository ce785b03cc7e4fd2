"""Reading files."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import real, whole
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
    path: Path, *, weld: bool | float = False, deflection: SupportsFloat | None = None
) -> MeshData:
    """${read_mesh}

    It needs no device.

    weld: Closes cracks, by moving vertices of open edges together. A number is the furthest that
        one may move; True is a millionth of the longest side of the bounds.
    ${ReadOptions::*}
    """
    return MeshData(**_core.read_mesh(_existing(path), *_reading(deflection, weld)))


def load(
    path: Path,
    *,
    weld: bool | float = False,
    deflection: SupportsFloat | None = None,
    purpose: Literal["query", "update"] = "query",
    precision: Literal["float32", "float64"] = "float32",
    local_origin: ArrayLike | None = None,
    keep: bool = True,
    context: Context | None = None,
) -> Mesh:
    """The Mesh of what read_mesh() reads. The other options are those of Mesh."""
    data = read_mesh(path, weld=weld, deflection=deflection)
    return Mesh(
        data.vertices,
        data.triangles,
        purpose=purpose,
        precision=precision,
        local_origin=local_origin,
        keep=keep,
        context=context,
    )


def load_assembly(
    paths: Path | Iterable[Path],
    *,
    weld: bool | float = False,
    deflection: SupportsFloat | None = None,
    keep: bool = True,
    context: Context | None = None,
) -> Assembly:
    """The Assembly of any file that read_mesh() reads, with its names.

    Instances are the nodes of glTF, the items and components of 3MF, the objects of OBJ, the solids
    of a text STL and the placed parts of STEP. Of a list of files, each is one instance. `weld`
    mends each part by itself.
    """
    listed = [paths] if isinstance(paths, str | bytes | os.PathLike) else paths
    several = listed is paths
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
    path: Path,
    *,
    spacing: ArrayLike | None = None,
    origin: ArrayLike | None = None,
    height_scale: SupportsFloat = 1,
    no_data: SupportsFloat | None = None,
    local_origin: ArrayLike | None = None,
    keep: bool = True,
    context: Context | None = None,
) -> HeightField:
    """The HeightField of a .npy, .png, .asc or .tif file.

    The other options are those of HeightField, and `spacing` and `origin` override the file's.

    ${HeightMapOptions::*}
    ${HoleOptions::*}
    """
    mark = None if no_data is None else real(no_data, "no_data")
    data = _core.read_height_map(_existing(path), real(height_scale, "height_scale"), mark)
    return HeightField(
        data["heights"],
        data["spacing"] if spacing is None else spacing,
        data["origin"] if origin is None else origin,
        local_origin=local_origin,
        keep=keep,
        context=context,
    )


def read_points(path: Path, columns: Iterable[str | SupportsIndex] = ()) -> Array:
    """Rows of 2 or 3 numbers from text, a .npy or .las file, or the vertices of a .ply file.

    columns: Those to read, by their names in the file or by their indices from 0. If there are
        none, the file must leave no doubt.
    """
    points: Array = _core.read_table(_existing(path), False, _columns(columns))
    return points


def read_rays(path: Path, columns: Iterable[str | SupportsIndex] = ()) -> Array:
    """As read_points(), for rays of 6 or 8 numbers."""
    rays: Array = _core.read_table(_existing(path), True, _columns(columns))
    return rays


def _columns(given: Iterable[str | SupportsIndex]) -> list[str]:
    """The library numbers columns from 1."""
    listed = [given] if isinstance(given, str) else given
    return [name if isinstance(name, str) else str(whole(name, "a column") + 1) for name in listed]


def _existing(path: Path) -> bytes:
    os.stat(path)  # For FileNotFoundError and its like.
    return os.fsencode(path)


def _reading(
    deflection: SupportsFloat | None, weld: bool | float
) -> tuple[float | None, bool, float | None]:
    is_flag = isinstance(weld, bool | np.bool_)
    return (
        None if deflection is None else real(deflection, "deflection"),
        bool(weld) or not is_flag,
        None if is_flag else real(weld, "weld"),
    )
