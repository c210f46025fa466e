"""What lies behind single sources' answers, as arrays."""

import operator
from collections.abc import Iterable
from typing import Any

import numpy as np

from ._arrays import decoded
from ._calls import call, exported
from ._errors import DataError, OptionError
from ._frames import KINDS, notes_of


class Arrays(dict[str, Any]):
    """Arrays by name. `meta` says how they were made, and `facts` holds the command's summary."""

    meta: dict[str, str]
    facts: dict[str, str]


def show(what: str, table: Any, sources: Any, options: dict[str, Any]) -> Any:
    """The `Arrays` of `show WHAT` for one source, or a list of them for several."""
    if not is_several(sources):
        return _show_one(what, table, options | _choice(sources))
    if options.get("output") is not None:
        raise OptionError("option `output`: several sources cannot share one file")
    table, shown = exported(table), []
    for source in sources:
        try:
            shown.append(_show_one(what, table, options | _choice(source)))
        except DataError as error:
            raise DataError(f"source {decoded(source)}: {error}") from None
    return shown


def is_several(sources: Any) -> bool:
    is_scalar = isinstance(sources, (str, bytes)) or getattr(sources, "ndim", 1) == 0
    return isinstance(sources, Iterable) and not is_scalar


def _show_one(what: str, table: Any, options: dict[str, Any]) -> Arrays:
    outcome = call(f"show {what}", {"input": table}, options)
    assert outcome.table is not None
    columns = KINDS["dict"].build(outcome.table)
    arrays = Arrays(_bands_and_curve(columns) if what == "sed" else columns)
    arrays.meta, arrays.facts = notes_of(outcome.table.schema), outcome.facts
    return arrays


def _bands_and_curve(points: dict[str, Any]) -> dict[str, Any]:
    on_curve = points.pop("part") == "curve"
    return {
        "bands": {name: values[~on_curve] for name, values in points.items() if name != "log_host"},
        "curve": {
            name: values[on_curve]
            for name, values in points.items()
            if name not in ("band", "log_observed")
        },
    }


def _choice(source: Any) -> dict[str, Any]:
    if isinstance(source, (str, bytes)):
        return {"source": decoded(source)}
    if isinstance(source, (bool, np.bool_)):
        raise OptionError("`source` cannot be true or false; numpy.flatnonzero gives a mask's rows")
    try:
        row = operator.index(source)
    except TypeError:
        row = -1
    if row < 0:
        raise OptionError(
            f"`source` is a row counted from 0, or an id or name as text, but not {source!r}"
        )
    return {"row": row + 1}
