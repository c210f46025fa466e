"""The kinds of table that users hold, to and from Arrow."""

import functools
import itertools
import sys
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ._arrays import each_to_numpy, to_arrow
from ._errors import DataError, OptionError


class Kind:
    """A dict of arrays. Subclasses do the same for other kinds of table."""

    def names(self, table: Any) -> list[Any]:
        return list(table)

    def rows(self, table: Any) -> int:
        if not isinstance(table, Mapping):
            return len(table)
        first = next(iter(table.values()), ())
        return len(first) if np.ndim(first) else 1

    def column(self, table: Any, index: int, name: Any) -> tuple[pa.Array, Any]:
        """A column and its unit, or None."""
        values = table[name]
        unit = None if type(values) is np.ndarray else getattr(values, "unit", None)
        return to_arrow(values), unit

    def export(self, table: Any, wanted: Sequence[bool] | None = None) -> pa.Table:
        """The table in Arrow. Columns that are not `wanted` keep only their names."""
        rows, arrays, units = self.rows(table), [], []
        names = self.names(table)
        for index, name in enumerate(names):
            use = wanted is None or wanted[index]
            array, unit = self.column(table, index, name) if use else (pa.nulls(rows), None)
            if len(array) != rows:
                raise DataError(f"column `{name}` has {len(array)} rows, but the first has {rows}")
            arrays.append(array)
            units.append(unit)
        labels, header = [str(name) for name in names], self.header(table)
        if all(unit is None for unit in units):
            return pa.Table.from_arrays(arrays, labels, metadata=header)
        fields = [
            pa.field(label, array.type, metadata=None if unit is None else {"unit": str(unit)})
            for label, array, unit in zip(labels, arrays, units, strict=True)
        ]
        return pa.Table.from_arrays(arrays, schema=pa.schema(fields, header))

    def header(self, table: Any) -> dict[str, str]:
        """The table's own notes, after which a step's record is numbered."""
        return {}

    def build(self, table: pa.Table) -> Any:
        """A table of this kind."""
        return dict(zip(table.schema.names, each_to_numpy(table), strict=True))

    def extend(self, table: Any, renamed: dict[Any, str], added: pa.Table) -> Any:
        """A new table that shares the columns of `table`, some `renamed`, and has `added` too."""
        return {renamed.get(name, name): values for name, values in table.items()} | self.build(
            added
        )


class Records(Kind):
    """A NumPy structured array or a FITS record array; results come as a dict of arrays."""

    def names(self, table: Any) -> list[Any]:
        return list(table.dtype.names)

    def column(self, table: Any, index: int, name: Any) -> tuple[pa.Array, Any]:
        described = getattr(table, "columns", None)
        return to_arrow(table[name]), described[index].unit if described else None

    def extend(self, table: Any, renamed: dict[Any, str], added: pa.Table) -> Any:
        return super().extend({name: table[name] for name in table.dtype.names}, renamed, added)


class Astropy(Kind):
    def names(self, table: Any) -> list[Any]:
        return list(table.colnames)

    def header(self, table: Any) -> dict[str, str]:
        return {
            key: text
            for key, text in table.meta.items()
            if isinstance(key, str) and isinstance(text, str)
        }

    def build(self, table: pa.Table) -> Any:
        from astropy.table import Table

        return Table(self._columns(table), meta=_notes(table.schema), copy=False)

    def extend(self, table: Any, renamed: dict[Any, str], added: pa.Table) -> Any:
        result = table.copy(copy_data=False)
        result.meta = type(table.meta)(table.meta)
        if renamed:
            result.rename_columns(list(renamed), list(renamed.values()))
        # A QTable would make magnitude-like quantities of logarithms, which do not subtract.
        plain = is_instance(table, "astropy.table", "QTable")
        result.add_columns(self._columns(added, with_units=not plain), copy=False)
        result.meta.update(_notes(added.schema))
        return result

    def _columns(self, table: pa.Table, with_units: bool = True) -> list[Any]:
        from astropy.table import Column, MaskedColumn

        columns = []
        for field, values in zip(
            table.schema, each_to_numpy(table, text_as_bytes=True), strict=True
        ):
            notes = _notes(field)
            make = MaskedColumn if np.ma.isMaskedArray(values) else Column
            unit = _astropy_unit(notes["unit"]) if with_units and "unit" in notes else None
            columns.append(
                make(
                    values, field.name, unit=unit, description=notes.get("description"), copy=False
                )
            )
        return columns


class Pandas(Kind):
    def names(self, table: Any) -> list[Any]:
        return list(table.columns)

    def column(self, table: Any, index: int, name: Any) -> tuple[pa.Array, Any]:
        series = table[name] if table.columns.is_unique else table.iloc[:, index]
        plain = isinstance(series.dtype, np.dtype)
        return to_arrow(series.to_numpy()) if plain else pa.array(series), None

    def build(self, table: pa.Table) -> Any:
        return table.to_pandas(
            types_mapper=_nullable_dtypes().get, ignore_metadata=True, split_blocks=True
        )

    def extend(self, table: Any, renamed: dict[Any, str], added: pa.Table) -> Any:
        import pandas as pd

        columns = self.build(added).set_axis(table.index)
        result = pd.concat([table.rename(columns=renamed) if renamed else table, columns], axis=1)
        result.attrs = table.attrs
        return result


class Polars(Kind):
    def names(self, table: Any) -> list[Any]:
        return list(table.columns)

    def export(self, table: Any, wanted: Sequence[bool] | None = None) -> pa.Table:
        if wanted is None:
            return table.to_arrow()
        read = table[list(itertools.compress(table.columns, wanted))].to_arrow()
        columns, unread = iter(read.columns), pa.nulls(len(table))
        arrays = [next(columns) if use else unread for use in wanted]
        return pa.Table.from_arrays(arrays, table.columns)

    def build(self, table: pa.Table) -> Any:
        import polars as pl

        return pl.from_arrow(table, rechunk=False)

    def extend(self, table: Any, renamed: dict[Any, str], added: pa.Table) -> Any:
        return (table.rename(renamed) if renamed else table).hstack(self.build(added))


class Arrow(Kind):
    def names(self, table: Any) -> list[Any]:
        return list(table.column_names)

    def column(self, table: Any, index: int, name: Any) -> tuple[pa.Array, Any]:
        return table.column(index), _notes(table.field(index)).get("unit")

    def export(self, table: Any, wanted: Sequence[bool] | None = None) -> pa.Table:
        return pa.table(table) if wanted is None else super().export(table, wanted)

    def header(self, table: Any) -> dict[str, str]:
        return _notes(table.schema)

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


def is_instance(value: Any, module: str, name: str) -> bool:
    """Tests a type without importing its library: one that is not loaded has no instances."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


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
    raise TypeError(
        f"a {type(table).__name__} is not a table; give an astropy Table, a pandas or polars "
        "DataFrame, an Arrow table, a dict of arrays or a path"
    )


def _notes(holder: Any) -> dict[str, str]:
    return {
        key.decode(): text.decode(errors="replace") for key, text in (holder.metadata or {}).items()
    }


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
