"""Reads columns of a table into memory: `read_table.py FILE COLUMN...`, FITS or CSV."""

import sys
from typing import Any

import numpy as np
import polars
from astropy.io import fits

from timing import best, report


def with_astropy(path: str, names: list[str]) -> list[Any]:
    """The fastest way: map the file, and copy each column once, into native byte order."""
    with fits.open(path, memmap=True) as file:
        rows = file[1].data
        return [rows[name].astype(rows[name].dtype.newbyteorder("=")) for name in names]


def with_polars(path: str, names: list[str]) -> list[Any]:
    return list(polars.read_csv(path, columns=names))


def main() -> None:
    path, *names = sys.argv[1:]
    read = with_astropy if path.endswith(".fits") else with_polars
    seconds, columns = best(lambda: read(path, names))
    report(seconds, last_sum=float(np.nansum(np.asarray(columns[-1], dtype=float))))


if __name__ == "__main__":
    main()
