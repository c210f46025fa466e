"""SkyCoord columns. The runner sees `coord` as the ICRS columns `coord.ra` and `coord.dec`."""

import re
from typing import Any

import pyarrow as pa

from ._arrays import is_instance, to_arrow

_MARK = b"sky_coord"


def is_sky(values: Any) -> bool:
    return is_instance(values, "astropy.coordinates", "SkyCoord")


def is_marked(field: pa.Field) -> bool:
    """Whether a column came from a SkyCoord."""
    return _MARK in (field.metadata or {})


def sky_to_arrow(name: str, coordinates: Any) -> tuple[pa.Field, pa.Array]:
    """A structure, which the runner spreads over two columns."""
    direction = coordinates.icrs.spherical
    axes = [to_arrow(direction.lon.deg), to_arrow(direction.lat.deg)]
    array = pa.StructArray.from_arrays(axes, ["ra", "dec"])
    # A name such as `b1950` would have the converted values converted again.
    label = f"{name}_icrs" if re.search(r"1[89]\d\d", name) else name
    return pa.field(label, array.type, metadata={"unit": "deg", "frame": "icrs", _MARK: "1"}), array


def with_sky_coords(schema: pa.Schema, columns: dict[str, Any]) -> dict[str, Any]:
    """`columns`, with one SkyCoord again for each pair that came from one."""
    marked = [field.name for field in schema if is_marked(field)]
    joined, spent = {}, set()
    for ra in marked:
        # A match may have given both columns a suffix.
        stem, found, suffix = ra.rpartition(".ra")
        dec, name = f"{stem}.dec{suffix}", stem + suffix
        if found and dec in marked and name not in columns:
            from astropy.coordinates import SkyCoord

            joined[ra] = name, SkyCoord(columns[ra], columns[dec], unit="deg")
            spent.add(dec)
    return dict(
        joined.get(name, (name, values)) for name, values in columns.items() if name not in spent
    )
