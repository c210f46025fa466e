"""One call of the runner: Python's tables and models in, and tables of the same kind out."""

import logging
import os
from typing import Any

import pyarrow as pa

from . import _native
from ._frames import KINDS, Kind, kind_of
from ._model import Model

LOG = logging.getLogger("agnometer")

# From this many rows it pays to ask which columns a command reads before converting any.
MANY_ROWS = 200


def is_path(value: Any) -> bool:
    return isinstance(value, (str, os.PathLike))


def output_kind(table: Any) -> Kind:
    return KINDS["astropy"] if is_path(table) else kind_of(table)


def call(
    command: str,
    inputs: dict[str, Any],
    options: dict[str, Any],
    *,
    keep: bool = True,
    trusted: bool = False,
) -> tuple[pa.Table | None, str]:
    """Runs `command` on `inputs`, which are tables or paths by option name.

    Returns its table, if it makes one and `keep` is set, and its summary.
    """
    options, tables, models = dict(options), [], []
    for option, table in inputs.items():
        if is_path(table):
            options[option] = table
        else:
            options[option] = name = f"the {option} table"
            tables.append(
                (name, table if isinstance(table, pa.Table) else kind_of(table).export(table))
            )
    if isinstance(model := options.get("model"), Model):
        options["model"] = "the given model"
        models.append((options["model"], model._decoded))
    made, (summary,) = _native.run_command(
        command, options, tables, models, keep=keep, trusted=trusted
    )
    LOG.info("%s", summary)
    return made[0][1] if made else None, summary


def add_columns(command: str, table: Any, options: dict[str, Any], *, trusted: bool = False) -> Any:
    """`table` with the columns that `command` adds. Its own columns are shared."""
    if is_path(table):
        made, _ = call(command, {"input": table}, options, keep=options.get("output") is None)
        return None if made is None else KINDS["astropy"].build(made)
    kind = kind_of(table)
    names, wanted = kind.names(table), None
    if (
        kind.rows(table) >= MANY_ROWS
        and options.get("output") is None
        and options.get("report") is None
    ):
        named = {key: value for key, value in options.items() if key != "model"}
        wanted = _native.columns_used(command, named, [str(name) for name in names])
    exported = kind.export(table, wanted)
    if options.get("output") is None:
        exported = _without_structures(exported)
    made, _ = call(command, {"input": exported}, options, trusted=trusted)
    assert made is not None
    own = len(names)
    renamed = {
        name: new
        for name, new in zip(names, made.schema.names, strict=False)
        if new != name and new.removeprefix(str(name)).startswith("_in")
    }
    return kind.extend(table, renamed, made.select(range(own, made.num_columns)))


def _without_structures(table: pa.Table) -> pa.Table:
    """The runner would spread a structure over several columns; no command reads one."""
    for index, kind in enumerate(table.schema.types):
        if kind.num_fields and (pa.types.is_struct(kind) or kind.field(0).type.num_fields):
            table = table.set_column(index, table.field(index).name, pa.nulls(len(table)))
    return table
