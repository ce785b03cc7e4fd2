"""A ray intersector for trimesh: `mesh.ray = kerf.trimesh.RayMeshIntersector(mesh)`."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import doubles, whole
from ._arrays import Array
from ._context import Context, context_or_default
from ._mesh import Mesh

__all__ = ["RayMeshIntersector"]

# Points that are this near, for the size of their coordinates, differ only by rounding.
_ROUNDING = 2.0**-46

# A mesh that lies further from its local origin, for its spread, needs a new one.
_MOST_REACH = 64


class _Built(NamedTuple):
    mesh: Mesh
    source_hash: int
    reach: float


class RayMeshIntersector:
    """Casts the rays of a trimesh.Trimesh with kerf, and follows the changes of that mesh.

    geometry: Another name for `mesh`, as in trimesh's intersector for Embree.
    scale_to_box: Has no effect, since kerf's answers do not depend on scale.
    precision: As for a kerf.Mesh. None: "float64" if the device has doubles.
    context: None for the default one, which a copy or a pickle of the intersector always uses.

    The methods ignore keywords that they do not know, as trimesh's own do.
    """

    def __init__(
        self,
        mesh: Any = None,
        scale_to_box: bool = True,
        *,
        geometry: Any = None,
        precision: Literal["float32", "float64"] | None = None,
        context: Context | None = None,
    ) -> None:
        self.mesh = geometry if mesh is None else mesh
        if not hasattr(self.mesh, "faces"):
            raise ValueError(f"mesh must be a trimesh.Trimesh, not {type(self.mesh).__name__}")
        self._precision = precision
        self._context = context
        self._built: _Built | None = None

    def intersects_id(
        self,
        ray_origins: ArrayLike,
        ray_directions: ArrayLike,
        multiple_hits: bool = True,
        max_hits: int | None = None,
        return_locations: bool = False,
        **kwargs: object,
    ) -> tuple[Array, ...]:
        """The face and the ray of each hit, and with `return_locations` its point.

        Hits are in the order of the rays, and along each ray. Faces that meet a ray at the same
        point are one hit.

        multiple_hits: False for only the first hit of each ray.
        max_hits: The most hits of one ray. None: no limit.
        """
        mesh, origins, directions, t_min = self._rays(ray_origins, ray_directions)
        in_doubles = mesh.precision == "float64"
        fields = ("t", "point") if return_locations and in_doubles else ("t",)
        if multiple_hits:
            lists = mesh.all_hits(origins, directions, t_min=t_min, fields=fields)
            found, rays = vars(lists), lists.query
        else:
            first = mesh.closest_hits(origins, directions, t_min=t_min, fields=fields)
            rays = np.flatnonzero(first.triangle >= 0)
            found = {name: field.take(rays, axis=0) for name, field in vars(first).items()}

        faces, t = found["triangle"].astype(np.int64), found["t"]
        if not in_doubles and (multiple_hits or return_locations):
            t, found["point"] = _on_planes(mesh, faces, origins[rays], directions[rays], t)
        columns = [faces, rays, found["point"]] if return_locations else [faces, rays]

        kept = np.ones(len(rays), bool)
        if multiple_hits:
            apart = abs(np.diff(t)) > -t_min[rays[1:]]
            kept[1:] = apart | (np.diff(rays) != 0)
        if max_hits is not None:
            before = np.cumsum(kept) - kept
            kept &= before - before[np.searchsorted(rays, rays)] < whole(max_hits, "max_hits")
        return tuple(columns if kept.all() else (column[kept] for column in columns))

    def intersects_location(
        self,
        ray_origins: ArrayLike,
        ray_directions: ArrayLike,
        multiple_hits: bool = True,
        max_hits: int | None = None,
        **kwargs: object,
    ) -> tuple[Array, Array, Array]:
        """The point, the ray and the face of each hit of intersects_id()."""
        faces, rays, points = self.intersects_id(
            ray_origins, ray_directions, multiple_hits, max_hits, return_locations=True
        )
        return points, rays, faces

    def intersects_first(
        self, ray_origins: ArrayLike, ray_directions: ArrayLike, **kwargs: object
    ) -> Array:
        """For each ray, the first face that it hits, or -1."""
        mesh, origins, directions, t_min = self._rays(ray_origins, ray_directions)
        first = mesh.closest_hits(origins, directions, t_min=t_min, fields=())
        return first.triangle.astype(np.int64)

    def intersects_any(
        self, ray_origins: ArrayLike, ray_directions: ArrayLike, **kwargs: object
    ) -> Array:
        """For each ray, whether it hits a face."""
        mesh, origins, directions, t_min = self._rays(ray_origins, ray_directions)
        return mesh.any_hits(origins, directions, t_min=t_min)

    def contains_points(self, points: ArrayLike) -> Array:
        """For each point, whether it is in the mesh or on it. See kerf.Mesh.inside()."""
        return self._current().mesh.inside(_rows(points, "points"))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_context": None, "_built": None}

    def _rays(self, starts: ArrayLike, ways: ArrayLike) -> tuple[Mesh, Array, Array, Array]:
        """Rays start a rounding early, so that one which starts on a face hits it."""
        origins, directions = _rows(starts, "ray_origins"), _rows(ways, "ray_directions")
        if len(origins) != len(directions):
            raise ValueError(f"there are {len(origins)} origins for {len(directions)} directions")
        built = self._current()
        with np.errstate(all="ignore"):
            t_min = -_ROUNDING * (built.reach + _lengths(origins)) / _lengths(directions)
        t_min[~np.isfinite(t_min)] = 0
        return built.mesh, origins, directions, t_min

    def _current(self) -> _Built:
        built, source_hash = self._built, hash(self.mesh)
        if built is not None and built.source_hash == source_hash:
            return built

        self._built = None  # An update may be interrupted.
        vertices, faces = np.asarray(self.mesh.vertices), np.asarray(self.mesh.faces)
        vertices, faces = vertices.reshape(-1, 3), faces.reshape(-1, 3)
        corners = vertices[faces[:: len(faces) // 256 + 1].ravel()]
        corners = corners[np.isfinite(corners).all(axis=1)]
        if built is not None and _can_refit(built.mesh, len(vertices), faces, corners):
            mesh = built.mesh
            mesh.update_vertices(vertices)
        else:
            context = context_or_default(self._context)
            precision = self._precision or ("float64" if context.device.has_double else "float32")
            mesh = Mesh(vertices, faces, precision=precision, context=context)
        self._built = built = _Built(mesh, source_hash, _reach(corners, 0))
        return built


def _rows(given: ArrayLike, name: str) -> Array:
    array = doubles(given, name)
    if array.size and array.shape[1:] != (3,):
        raise ValueError(f"{name} must be of shape (n, 3), not {array.shape}")
    return array.reshape(-1, 3)


def _dots(a: Array, b: Array) -> Array:
    products: Array = np.einsum("ij,ij->i", a, b)
    return products


def _lengths(vectors: Array) -> Array:
    return np.sqrt(_dots(vectors, vectors))


def _reach(points: Array, centre: ArrayLike) -> float:
    """The usual distance of points from a centre, which a few strays do not change."""
    return float(np.median(_lengths(points - centre))) if len(points) else 0


def _can_refit(mesh: Mesh, vertex_count: int, faces: Array, corners: Array) -> bool:
    if mesh.vertex_count != vertex_count or not np.array_equal(mesh.triangles, faces):
        return False
    spread = _reach(corners, np.median(corners, axis=0)) if len(corners) else 0
    return _reach(corners, mesh.local_origin) <= _MOST_REACH * spread


def _on_planes(
    mesh: Mesh, faces: Array, origins: Array, directions: Array, t: Array
) -> tuple[Array, Array]:
    """The t and the point of hits that were found in floats, in doubles."""
    a, b, c = mesh.vertices[mesh.triangles[faces].T]
    normals = np.cross(b - a, c - a)
    with np.errstate(all="ignore"):
        exact = _dots(a - origins, normals) / _dots(directions, normals)
        # Where a ray all but lies in the plane, it may meet that far from the face.
        moved = abs(exact - t) * _lengths(directions)
        t = np.where(moved <= (abs(b - a) + abs(c - a)).sum(axis=1), exact, t)
    return t, origins + t[:, None] * directions
