"""Times agnometer's own Python package: from_python.py JOB TABLE."""

import sys
import timeit
from functools import partial
from typing import Any

import numpy as np

import agnometer
from timing import best, report

KINDS: list[Any] = ["dict", "astropy", "pandas", "polars", "arrow"]


def main(job: str, path: str) -> None:
    function = getattr(agnometer, job)
    kinds, one = {}, {}
    for kind in KINDS:
        table = agnometer.read(path, kind=kind)
        seconds, result = best(partial(function, table))
        kinds[kind] = {"seconds": seconds, "sum": np.nansum(np.asarray(result[f"log_{job}"]))}
        first = {name: table[name][:1] for name in table} if kind == "dict" else table[:1]
        one[kind] = float(np.median(timeit.repeat(partial(function, first), number=1, repeat=500)))
    report(kinds["dict"]["seconds"], kinds=kinds, one=one)


if __name__ == "__main__":
    main(*sys.argv[1:])
