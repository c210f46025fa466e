"""One call of the runner: Python's tables and models in, and tables of the same kind out."""

import logging
import os
from typing import Any, NamedTuple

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


class Outcome(NamedTuple):
    """What a command made."""

    table: pa.Table | None
    summary: str
    skipped: list[str]


def call(
    command: str,
    inputs: dict[str, Any],
    options: dict[str, Any],
    *,
    keep: bool = True,
    trusted: bool = False,
    skip: int = 0,
) -> Outcome:
    """Runs `command` on `inputs`, which are tables or paths by option name.

    Its table comes back if `keep` is set, with only the names of the first `skip` columns.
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
        command, options, tables, models, keep=keep, trusted=trusted, skip=skip
    )
    LOG.info("%s", summary)
    _, skipped, table = made[0] if made else ("", [], None)
    return Outcome(table, summary, skipped)


def add_columns(command: str, table: Any, options: dict[str, Any], *, trusted: bool = False) -> Any:
    """`table` with the columns that `command` adds. Its own columns are shared."""
    if is_path(table):
        made = call(command, {"input": table}, options, keep=options.get("output") is None).table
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
    made, _, kept = call(command, {"input": exported}, options, trusted=trusted, skip=len(names))
    assert made is not None
    renamed = {
        name: new
        for name, new in zip(names, kept, strict=False)
        if new != name and new.removeprefix(str(name)).startswith("_in")
    }
    return kind.extend(table, renamed, made)


def _without_structures(table: pa.Table) -> pa.Table:
    """The runner would spread a structure over several columns; no command reads one."""
    for index, kind in enumerate(table.schema.types):
        if kind.num_fields and (pa.types.is_struct(kind) or kind.field(0).type.num_fields):
            table = table.set_column(index, table.field(index).name, pa.nulls(len(table)))
    return table
