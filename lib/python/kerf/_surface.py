"""The queries of rays that meshes and height fields share."""

from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import ALL_BITS, FieldChoice, FieldNames, bits
from ._arrays import Array
from ._rays import given_rays, ignored
from ._resident import Resident
from ._results import HitLists, Hits
from ._tables import R, result, returned

SurfaceCore = TypeVar("SurfaceCore", bound=_core.Surface)

HIT_FIELDS = FieldChoice("t", "u v", "side", "point", always="triangle")


class Surface(Resident[SurfaceCore]):
    """${Surface}"""

    def closest_hits(
        self,
        origins: ArrayLike,
        directions: ArrayLike | None = None,
        *,
        t_min: ArrayLike | None = None,
        t_max: ArrayLike | None = None,
        ignore: ArrayLike | None = None,
        mask: SupportsIndex = ALL_BITS,
        fields: FieldNames = None,
        on_device: bool = False,
    ) -> Hits:
        """${Surface::closest_hits}

        A ray is the points `origin + t * direction` with t from `t_min` (0) to `t_max` (infinity).
        Those four broadcast against each other. Without `directions`, `origins` holds whole rays:
        the origin, the direction, and perhaps t_min and t_max.

        ${RayOptions::*}
        fields: The fields to fill besides `triangle`. None: all.
        on_device: Leaves the results on the device, as DeviceArrays.
        """
        rays, shape = given_rays(self.context, origins, directions, t_min, t_max)
        flags, without = HIT_FIELDS(fields)
        options = flags, ignored(ignore, "ignore", shape), bits(mask)
        found = self._core.closest_hits(self._place(on_device), rays, options)
        return self._hits(Hits, found, on_device, shape, without)

    def any_hits(
        self,
        origins: ArrayLike,
        directions: ArrayLike | None = None,
        *,
        t_min: ArrayLike | None = None,
        t_max: ArrayLike | None = None,
        ignore: ArrayLike | None = None,
        mask: SupportsIndex = ALL_BITS,
        on_device: bool = False,
    ) -> Array:
        """${Surface::any_hits}

        The arguments are those of closest_hits().
        """
        rays, shape = given_rays(self.context, origins, directions, t_min, t_max)
        options = HIT_FIELDS(None)[0], ignored(ignore, "ignore", shape), bits(mask)
        found = self._core.any_hits(self._place(on_device), rays, options)
        return returned(found, self.context, shape)

    def all_hits(
        self,
        origins: ArrayLike,
        directions: ArrayLike | None = None,
        *,
        t_min: ArrayLike | None = None,
        t_max: ArrayLike | None = None,
        ignore: ArrayLike | None = None,
        mask: SupportsIndex = ALL_BITS,
        fields: FieldNames = None,
        merge: bool = True,
        on_device: bool = False,
    ) -> HitLists:
        """${Surface::all_hits}

        With `merge=False`, every triangle at such an edge or vertex is listed. The other arguments
        are those of closest_hits().
        """
        rays, shape = given_rays(self.context, origins, directions, t_min, t_max)
        flags, without = HIT_FIELDS(fields)
        options = flags, ignored(ignore, "ignore", shape), bits(mask)
        query = self._core.all_hits if merge else self._core.touched_hits
        found = query(self._place(on_device), rays, options)
        return self._hits(HitLists, found, on_device, None, without)

    def _hits(
        self,
        kind: type[R],
        found: dict[str, Any],
        on_device: bool,
        shape: tuple[int, ...] | None,
        without: list[str],
    ) -> R:
        t_double = found.pop("t_double")
        if self._state.get("precision") == "float64":
            found["t"] = t_double
        return result(kind, found, self._device(on_device), shape, without)

    @property
    def triangle_count(self) -> int:
        return self._core.triangle_count()

    @property
    def local_origin(self) -> Array:
        """${Surface::local_origin}"""
        return np.array(self._core.local_origin())

    @property
    def device_bytes(self) -> int:
        """${Surface::device_bytes}"""
        return self._core.device_bytes()
