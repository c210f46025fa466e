"""The warnings: the command's own, and the doubts in a step's summary."""

import inspect
import os
import warnings
from collections.abc import Mapping
from typing import Any

# The lines of a summary that say that something in the table was doubted or passed over.
_DOUBTS = ("hint", "left out", "not used", "skipped", "trusted", "unchecked")
_MOST_STATUSES = 4


class AgnometerWarning(UserWarning):
    """The call went on, but something about its input or output deserves a look."""


class FlaggedRowsWarning(AgnometerWarning):
    """Some rows of a result have a status other than `ok`."""


def warn(message: str, category: type[Warning] = AgnometerWarning) -> None:
    """Warns, and blames the nearest line outside this package."""
    package, frame, level = os.path.dirname(__file__), inspect.currentframe(), 1
    while frame is not None and os.path.dirname(frame.f_code.co_filename) == package:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def count_flagged(rows: Mapping[str, int]) -> str:
    """The commonest of the statuses that have these numbers of `rows`, without `ok`."""
    flagged = sorted((status for status in rows if status != "ok"), key=lambda name: -rows[name])
    counts = [f"{rows[status]} {status}" for status in flagged[:_MOST_STATUSES]]
    if others := sum(rows[status] for status in flagged[_MOST_STATUSES:]):
        counts.append(f"{others} other")
    return ", ".join(counts)


def warn_of(summary: Mapping[str, Any]) -> None:
    """Gives the doubts of a step's summary, and one count of its flagged rows."""
    step, facts, statuses = summary["step"], summary["facts"], summary["statuses"]
    for label, fact in facts:
        if label in _DOUBTS:
            warn(f"{step}: {label}: {fact}")
    rows = {count["status"]: count["rows"] for count in statuses}
    total = sum(rows.values())
    if flagged := total - rows.get("ok", 0):
        parts = [f"{step} flagged {flagged} of {total} rows ({count_flagged(rows)})"]
        if empty := sum(count["rows"] for count in statuses if not count["answered"]):
            parts.append(f"{empty} got no number")
        parts += [fact for label, fact in facts if label == "bad cell"][:1]
        warn("; ".join(parts), FlaggedRowsWarning)
