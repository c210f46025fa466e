"""One call of the runner: Python's tables and models in, and tables of the same kind out."""

import itertools
import json
import logging
import os
from typing import Any, NamedTuple

import pyarrow as pa

from . import _native
from ._arrays import decoded
from ._cosmology import with_cosmology
from ._frames import KINDS, Kind, kind_of
from ._model import MODEL_OPTIONS, Model
from ._sky import is_marked
from ._warnings import warn_of

LOG = logging.getLogger("agnometer")

# From this many rows it pays to ask which columns a command reads before converting any.
MANY_ROWS = 200


def is_path(value: Any) -> bool:
    return isinstance(value, (str, os.PathLike))


def output_kind(table: Any) -> Kind:
    return KINDS["astropy"] if is_path(table) else kind_of(table)


def exported(table: Any) -> Any:
    """A table in Arrow. A path stays one."""
    is_ready = is_path(table) or isinstance(table, pa.Table)
    return table if is_ready else kind_of(table).export(table)


def tell(summaries: list[tuple[str, str]], *, doubts: bool = True) -> dict[str, str]:
    """Logs the summaries of steps and warns of their `doubts`. Returns the last one's facts."""
    facts = {}
    for text, record in summaries:
        LOG.info("%s", text)
        summary = json.loads(record)
        if doubts:
            warn_of(summary)
        facts = dict(summary["facts"])
    return facts


class Outcome(NamedTuple):
    """What a command made."""

    table: pa.Table | None
    summary: str
    facts: dict[str, str]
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
    A `trusted` table is a later part of one whose first part has been tested and warned of.
    """
    options, tables, models = with_cosmology(options), [], []
    for option, table in inputs.items():
        if is_path(table):
            options[option] = table
        else:
            options[option] = name = f"the {option} table"
            tables.append((name, exported(table)))
    for option in MODEL_OPTIONS:
        if isinstance(model := options.get(option), Model):
            options[option] = f"the given {option}"
            models.append((options[option], model._decoded))
    made, summaries = _native.run_command(
        command, options, tables, models, keep=keep, trusted=trusted, skip=skip
    )
    facts = tell(summaries, doubts=not trusted)
    _, skipped, table = made[0] if made else ("", [], None)
    return Outcome(table, summaries[0][0], facts, skipped)


def add_columns(
    command: str,
    table: Any,
    options: dict[str, Any],
    *,
    trusted: bool = False,
    kind: Kind | None = None,
) -> Any:
    """`table` with the columns that `command` adds. Its own columns are shared."""
    if is_path(table):
        made = call(command, {"input": table}, options, keep=options.get("output") is None).table
        return None if made is None else KINDS["astropy"].build(made)
    kind, options = kind or kind_of(table), with_cosmology(options)
    names, wanted = kind.names(table), None
    if (
        kind.rows(table) >= MANY_ROWS
        and options.get("output") is None
        and options.get("report") is None
    ):
        named = {key: value for key, value in options.items() if key not in MODEL_OPTIONS}
        wanted = _native.columns_used(command, named, [decoded(name) for name in names])
    given = kind.export(table, wanted)
    if options.get("output") is None:
        given = _without_structures(given)
    widths = [_width(type_) for type_ in given.schema.types]
    outcome = call(command, {"input": given}, options, trusted=trusted, skip=sum(widths))
    assert outcome.table is not None
    ends = itertools.accumulate(widths)
    kept = {
        name: outcome.skipped[end - 1]
        for name, width, end in zip(names, widths, ends, strict=True)
        if width == 1
    }
    renamed = {name: new for name, new in kept.items() if new.startswith(f"{name}_in")}
    return kind.extend(table, renamed, outcome.table)


def _width(type_: pa.DataType) -> int:
    """Over how many columns the runner spreads one of this type."""
    if type(type_) is pa.DataType:
        return 1
    type_ = getattr(type_, "storage_type", type_)
    if pa.types.is_dictionary(type_):
        return _width(type_.value_type)
    if not pa.types.is_nested(type_):
        return 1
    return sum(_width(type_.field(index).type) for index in range(type_.num_fields))


def _without_structures(table: pa.Table) -> pa.Table:
    """Of the structures, such as light curves, a command that adds columns reads only SkyCoords."""
    for index, type_ in enumerate(table.schema.types):
        if _width(type_) != 1 and not is_marked(table.field(index)):
            table = table.set_column(index, table.field(index).name, pa.nulls(len(table)))
    return table
