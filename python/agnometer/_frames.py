"""The kinds of table that users hold, to and from Arrow."""

import functools
import itertools
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ._arrays import decoded, each_to_numpy, is_instance, to_arrow
from ._errors import DataError, OptionError
from ._sky import is_sky, sky_to_arrow, with_sky_coords

# What says that a column is a coordinate, and in which frame. It goes in an astropy column's meta.
_COORDINATE_NOTES = ("ucd", "frame")


class Kind:
    """A dict of arrays. Subclasses do the same for other kinds of table."""

    def names(self, table: Any) -> list[Any]:
        return list(table)

    def rows(self, table: Any) -> int:
        if not isinstance(table, Mapping):
            return len(table)
        first = next(iter(table.values()), ())
        return len(first) if isinstance(first, (list, tuple)) or np.ndim(first) else 1

    def column(self, table: Any, index: int, name: Any) -> tuple[Any, dict[str, Any]]:
        """A column, in Arrow or as a SkyCoord, and its unit and other notes."""
        values = table[name]
        if is_sky(values):
            return values, {}
        if type(values) is np.ndarray:
            return to_arrow(values), {}
        notes = {key: _meta_of(values).get(key) for key in _COORDINATE_NOTES}
        notes |= {
            "unit": getattr(values, "unit", None),
            "description": _info(values, "description"),
        }
        return to_arrow(values), notes

    def is_position(self, table: Any, index: int, name: Any) -> bool:
        """Whether a column may hold positions, whatever its name."""
        return is_sky(table[name]) or _is_position(_meta_of(table[name]))

    def export(self, table: Any, wanted: Sequence[bool] | None = None) -> pa.Table:
        """The table in Arrow. Columns that are not `wanted` keep only their names."""
        rows, fields, arrays = self.rows(table), [], []
        for index, name in enumerate(self.names(table)):
            use = wanted is None or wanted[index] or self.is_position(table, index, name)
            array, notes = self.column(table, index, name) if use else (pa.nulls(rows), {})
            if is_sky(array):
                field, array = sky_to_arrow(decoded(name), array)
            else:
                field = pa.field(
                    decoded(name), array.type, metadata=_texts(notes) if notes else None
                )
            if len(array) != rows:
                raise DataError(f"column `{name}` has {len(array)} rows, but the first has {rows}")
            fields.append(field)
            arrays.append(array)
        header = {key: text for key, text in self.header(table).items() if isinstance(text, str)}
        return pa.Table.from_arrays(arrays, schema=pa.schema(fields, _texts(header)))

    def header(self, table: Any) -> Mapping[Any, Any]:
        """The table's own notes, after which a step's record is numbered."""
        return {}

    def build(self, table: pa.Table) -> Any:
        """A table of this kind."""
        columns = dict(zip(table.schema.names, each_to_numpy(table), strict=True))
        return with_sky_coords(table.schema, columns)

    def extend(self, table: Any, renamed: dict[Any, str], added: pa.Table) -> Any:
        """A new table that shares the columns of `table`, some `renamed`, and has `added` too."""
        return {renamed.get(name, name): values for name, values in table.items()} | self.build(
            added
        )


class Records(Kind):
    """A NumPy structured array or a FITS record array; results come as a dict of arrays."""

    def names(self, table: Any) -> list[Any]:
        return list(table.dtype.names)

    def column(self, table: Any, index: int, name: Any) -> tuple[Any, dict[str, Any]]:
        described = getattr(table, "columns", None)
        return to_arrow(table[name]), {"unit": described[index].unit if described else None}

    def is_position(self, table: Any, index: int, name: Any) -> bool:
        return False

    def extend(self, table: Any, renamed: dict[Any, str], added: pa.Table) -> Any:
        return super().extend({name: table[name] for name in table.dtype.names}, renamed, added)


class Astropy(Kind):
    def names(self, table: Any) -> list[Any]:
        return list(table.colnames)

    def header(self, table: Any) -> Mapping[Any, Any]:
        return dict(table.meta)

    def build(self, table: pa.Table) -> Any:
        from astropy.table import Table

        columns = dict(zip(table.schema.names, self._columns(table), strict=True))
        return Table(
            with_sky_coords(table.schema, columns), meta=notes_of(table.schema), copy=False
        )

    def extend(self, table: Any, renamed: dict[Any, str], added: pa.Table) -> Any:
        result = table.copy(copy_data=False)
        result.meta = type(table.meta)(table.meta)
        if renamed:
            result.rename_columns(list(renamed), list(renamed.values()))
        # A QTable would make magnitude-like quantities of logarithms, which do not subtract.
        plain = is_instance(table, "astropy.table", "QTable")
        result.add_columns(self._columns(added, with_units=not plain), copy=False)
        result.meta.update(notes_of(added.schema))
        return result

    def _columns(self, table: pa.Table, with_units: bool = True) -> list[Any]:
        from astropy.table import Column, MaskedColumn

        columns = []
        for field, values in zip(
            table.schema, each_to_numpy(table, text_as_bytes=True), strict=True
        ):
            notes = notes_of(field)
            make = MaskedColumn if np.ma.isMaskedArray(values) else Column
            unit = _astropy_unit(notes["unit"]) if with_units and "unit" in notes else None
            meta = {key: notes[key] for key in _COORDINATE_NOTES if key in notes}
            described = {"unit": unit, "description": notes.get("description"), "meta": meta}
            columns.append(make(values, field.name, copy=False, **described))
        return columns


class Pandas(Kind):
    def names(self, table: Any) -> list[Any]:
        return list(table.columns)

    def column(self, table: Any, index: int, name: Any) -> tuple[Any, dict[str, Any]]:
        series = table[name] if table.columns.is_unique else table.iloc[:, index]
        if isinstance(series.dtype, np.dtype):
            return to_arrow(series.to_numpy()), {}
        try:
            return pa.array(series), {}
        except (pa.ArrowException, TypeError, ValueError):
            # Arrow has no such type: sparse numbers, for one, or categories of mixed types.
            return to_arrow(series.to_numpy(object, na_value=None)), {}

    def is_position(self, table: Any, index: int, name: Any) -> bool:
        return False

    def header(self, table: Any) -> Mapping[Any, Any]:
        return dict(table.attrs)

    def build(self, table: pa.Table) -> Any:
        frame = table.to_pandas(
            types_mapper=_nullable_dtypes().get, ignore_metadata=True, split_blocks=True
        )
        frame.attrs = notes_of(table.schema)
        return frame

    def extend(self, table: Any, renamed: dict[Any, str], added: pa.Table) -> Any:
        import pandas as pd

        columns = self.build(added).set_axis(table.index)
        result = pd.concat([table.rename(columns=renamed) if renamed else table, columns], axis=1)
        result.attrs = table.attrs | columns.attrs
        return result


class Partition(Pandas):
    """A part of a lazy frame. Its array columns are typed, or Dask could not save them."""

    def build(self, table: pa.Table) -> Any:
        import pandas as pd

        frame = super().build(table)
        for name, column in zip(table.column_names, table.columns, strict=True):
            if column.type.num_fields:
                frame[name] = pd.arrays.ArrowExtensionArray(column)
        return frame


class Polars(Kind):
    def names(self, table: Any) -> list[Any]:
        return list(table.columns)

    def export(self, table: Any, wanted: Sequence[bool] | None = None) -> pa.Table:
        if wanted is None:
            return self._to_arrow(table)
        read = self._to_arrow(table[list(itertools.compress(table.columns, wanted))])
        columns, unread = iter(read.columns), pa.nulls(len(table))
        arrays = [next(columns) if use else unread for use in wanted]
        return pa.Table.from_arrays(arrays, table.columns)

    def _to_arrow(self, table: Any) -> pa.Table:
        """Objects and whole numbers of 128 bits, which Arrow lacks, become text."""
        import polars as pl

        texts = [
            pl.Series(
                name, [cell if cell is None else decoded(cell) for cell in table[name]], pl.String
            )
            for name, dtype in zip(table.columns, table.dtypes, strict=True)
            if type(dtype).__name__ in ("Object", "Int128", "UInt128")
        ]
        return (table.with_columns(texts) if texts else table).to_arrow()

    def build(self, table: pa.Table) -> Any:
        import polars as pl

        return pl.from_arrow(table, rechunk=False)

    def extend(self, table: Any, renamed: dict[Any, str], added: pa.Table) -> Any:
        return (table.rename(renamed) if renamed else table).hstack(self.build(added))


class Arrow(Kind):
    def names(self, table: Any) -> list[Any]:
        return list(table.column_names)

    def column(self, table: Any, index: int, name: Any) -> tuple[Any, dict[str, Any]]:
        return table.column(index), dict(notes_of(table.field(index)))

    def is_position(self, table: Any, index: int, name: Any) -> bool:
        return _is_position(notes_of(table.field(index)))

    def export(self, table: Any, wanted: Sequence[bool] | None = None) -> pa.Table:
        return pa.table(table) if wanted is None else super().export(table, wanted)

    def header(self, table: Any) -> Mapping[Any, Any]:
        return notes_of(table.schema)

    def build(self, table: pa.Table) -> Any:
        return table

    def extend(self, table: Any, renamed: dict[Any, str], added: pa.Table) -> Any:
        kept = list(table.schema)
        if renamed:
            kept = [field.with_name(renamed.get(field.name, field.name)) for field in kept]
        schema = pa.schema([*kept, *added.schema], added.schema.metadata)
        return pa.Table.from_arrays([*table.columns, *added.columns], schema=schema)


KINDS = {
    "astropy": Astropy(),
    "pandas": Pandas(),
    "polars": Polars(),
    "arrow": Arrow(),
    "dict": Kind(),
}

_CLASSES = [
    ("astropy.table", "Table", "astropy"),
    ("pandas", "DataFrame", "pandas"),
    ("polars", "DataFrame", "polars"),
    ("pyarrow", "Table", "arrow"),
    ("pyarrow", "RecordBatch", "arrow"),
]


def is_partitioned(table: Any) -> bool:
    return is_instance(table, "lsdb", "Catalog") or is_instance(
        table, "dask.dataframe", "DataFrame"
    )


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise OptionError(f"kind `{name}` is not one of {', '.join(KINDS)}")
    return KINDS[name]


def kind_of(table: Any) -> Kind:
    if isinstance(table, Mapping):
        return KINDS["dict"]
    if isinstance(table, np.ndarray) and table.dtype.names:
        return Records()
    for module, name, kind in _CLASSES:
        if is_instance(table, module, name):
            return KINDS[kind]
    if is_partitioned(table):
        raise TypeError("this function needs the whole table at once; call its compute() first")
    raise TypeError(
        f"a {type(table).__name__} is not a table; give an astropy Table, a pandas or polars "
        "DataFrame, an Arrow table, a dict of arrays or a path"
    )


def notes_of(holder: Any) -> dict[str, str]:
    """The metadata of an Arrow field or schema."""
    return {decoded(key): decoded(text) for key, text in (holder.metadata or {}).items()}


def _texts(notes: Mapping[Any, Any]) -> dict[str, str]:
    return {decoded(key): decoded(note) for key, note in notes.items() if note is not None}


def _info(values: Any, name: str) -> Any:
    """An attribute of an astropy column. A Quantity keeps them in its `info`."""
    holder = (
        values if is_instance(values, "astropy.table", "Column") else getattr(values, "info", 0)
    )
    return getattr(holder, name, None)


def _meta_of(values: Any) -> Mapping[str, Any]:
    return _info(values, "meta") or {}


def _is_position(notes: Mapping[str, Any]) -> bool:
    return "frame" in notes or str(notes.get("ucd")).lower().startswith("pos")


@functools.cache
def _astropy_unit(text: str) -> Any:
    from astropy.units import Unit, UnrecognizedUnit

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        spellings = [(text.replace("log(", "dex("), "generic"), (text, "cds"), (text, "vounit")]
        units = (
            Unit(spelling, format=style, parse_strict="silent") for spelling, style in spellings
        )
        return next(
            (unit for unit in units if not isinstance(unit, UnrecognizedUnit)),
            UnrecognizedUnit(text),
        )


@functools.cache
def _nullable_dtypes() -> dict[pa.DataType, Any]:
    """Types that keep a column the same, ids exact, whether or not values are missing."""
    import pandas as pd

    whole = {
        getattr(pa, name.lower())(): pd.api.types.pandas_dtype(name)
        for sign in ("Int", "UInt")
        for name in (f"{sign}{bits}" for bits in (8, 16, 32, 64))
    }
    return whole | {pa.bool_(): pd.BooleanDtype(), pa.string(): pd.StringDtype("pyarrow")}
