"""Makes inputs of unusual shapes from a simulated one: odd_tables.py QUASARS.fits [REAL.fits]."""

import sys

import numpy as np
from astropy.io import fits
from astropy.table import Table

from timing import report


def main(simulated: str, real: str | None = None) -> None:
    """Writes patterns.fits, wide.fits and, with as many copies of its rows, real.fits."""
    random = np.random.default_rng(1)
    table = Table.read(simulated, mask_invalid=False, unit_parse_strict="silent")
    rows = len(table)
    patterns = table.copy()
    for name in patterns.colnames:
        if name.endswith("_mag"):
            patterns[name][random.random(rows) < 0.5] = np.nan
    patterns.write("patterns.fits", overwrite=True)
    for number in range(600):
        table[f"c{number}"] = random.random(rows, np.float32)
    table.write("wide.fits", overwrite=True)
    if real:
        with fits.open(real) as file:
            copies = np.resize(np.asarray(file[1].data), rows)
            fits.BinTableHDU(copies, file[1].header).writeto("real.fits", overwrite=True)
    report(0.0)


if __name__ == "__main__":
    main(*sys.argv[1:])
