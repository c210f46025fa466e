"""Times agnometer's own Python package: from_python.py JOB TABLE."""

import sys
import timeit
from functools import partial
from typing import Any

import numpy as np

import agnometer
from timing import best_in_turn, report

KINDS: list[Any] = ["dict", "astropy", "pandas", "polars", "arrow"]


def main(job: str, path: str) -> None:
    function = partial(getattr(agnometer, job), method="posterior")
    tables = [agnometer.read(path, kind=kind) for kind in KINDS]
    timed = best_in_turn([partial(function, table) for table in tables])
    kinds, one = {}, {}
    for kind, table, (seconds, result) in zip(KINDS, tables, timed, strict=True):
        kinds[kind] = {"seconds": seconds, "sum": np.nansum(np.asarray(result[f"log_{job}"]))}
        first = {name: table[name][:1] for name in table} if kind == "dict" else table[:1]
        one[kind] = float(np.median(timeit.repeat(partial(function, first), number=1, repeat=500)))
    report(kinds["dict"]["seconds"], kinds=kinds, one=one)


if __name__ == "__main__":
    main(*sys.argv[1:])
