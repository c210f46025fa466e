"""Writes the made-up files beside it with astropy, in layouts that missions use."""

from pathlib import Path

import numpy as np
from astropy.io import fits

HERE = Path(__file__).parent


def table(name, columns, **keywords):
    columns = [fits.Column(name=n, format=f, array=a) for n, f, a in columns]
    hdu = fits.BinTableHDU.from_columns(columns, name=name)
    hdu.header.update(keywords)
    return hdu


def write(name, *hdus):
    fits.HDUList([fits.PrimaryHDU(), *hdus]).writeto(HERE / name, overwrite=True)


ENERGIES = [("ENERG_LO", "E", [0, 1, 2]), ("ENERG_HI", "E", [1, 2, 3])]
BOUNDS = [("E_MIN", "E", [0, 1, 2, 3]), ("E_MAX", "E", [1, 2, 3, 4])]
GROUPS = ("N_GRP", "I", [0, 2, 1])

# Channels from 0, padded arrays, and EBOUNDS first.
write(
    "padded.rmf.gz",
    table("EBOUNDS", [("CHANNEL", "E", [0, 1, 2, 3]), *BOUNDS]),
    table(
        "MATRIX",
        [
            *ENERGIES,
            GROUPS,
            ("F_CHAN", "3I", [[9, 9, 9], [0, 2, 9], [2, 9, 9]]),
            ("N_CHAN", "3I", [[9, 9, 9], [1, 1, 9], [2, 9, 9]]),
            ("MATRIX", "3E", [[9, 9, 9], [0.25, 0.75, 9], [0.5, 0.5, 9]]),
        ],
        TLMIN4=0,
        TELESCOP="XMM",
    ),
)
# The same matrix with channels from 1, variable-length arrays and no TLMIN.
write(
    "variable.rmf.gz",
    table(
        "MATRIX",
        [
            *ENERGIES,
            GROUPS,
            ("F_CHAN", "PI()", [[], [1, 3], [3]]),
            ("N_CHAN", "PI()", [[], [1, 1], [2]]),
            ("MATRIX", "PE()", [[], [0.25, 0.75], [0.5, 0.5]]),
        ],
    ),
    table("EBOUNDS", [("CHANNEL", "I", [1, 2, 3, 4]), *BOUNDS]),
)
# Poisson counts that deny it, and columns beside keywords of the same name.
counts = np.array([0, 4, 9, 1])
write(
    "counts.pi.gz",
    table(
        "SPECTRUM",
        [
            ("CHANNEL", "I", [1, 2, 3, 4]),
            ("COUNTS", "I", counts),
            ("STAT_ERR", "D", 1 + np.sqrt(counts + 0.75)),
            ("QUALITY", "I", [5, 0, 0, 2]),
            ("GROUPING", "I", [1, 1, -1, 1]),
            ("AREASCAL", "E", [1, 2, 2, 4]),
        ],
        EXPOSURE=100.0,
        POISSERR=False,
        QUALITY=0,
        GROUPING=0,
        BACKSCAL=0.5,
        BACKFILE="NONE",
        ANCRFILE="none",
        RESPFILE="variable.rmf.gz",
    ),
)
# Type II: two spectra of net rates, each with its own exposure.
write(
    "rates.pha.gz",
    table(
        "SPECTRUM",
        [
            ("CHANNEL", "4I", [[0, 1, 2, 3]] * 2),
            ("RATE", "4E", [[1, 1, 1, 1], [0.25, -0.125, 0.5, 1]]),
            ("STAT_ERR", "4E", [[1, 1, 1, 1], [0.25] * 4]),
            ("EXPOSURE", "D", [5, 10]),
            ("RESPFILE", "8A", ["a.rsp", "b.rsp"]),
        ],
        HDUCLAS2="NET",
        POISSERR=False,
    ),
)
# Type II of a grating: two orders, with background strips whose sizes are columns.
write(
    "grating.pha.gz",
    table(
        "SPECTRUM",
        [
            ("TG_M", "I", [-1, 2]),
            ("COUNTS", "4I", [[9, 9, 9, 9], [5, 6, 7, 8]]),
            ("BACKGROUND_UP", "4I", [[9, 9, 9, 9], [1, 2, 3, 4]]),
            ("BACKGROUND_DOWN", "4I", [[9, 9, 9, 9], [1, 0, 1, 0]]),
            ("BACKSCUP", "4E", [[9, 9, 9, 9], [1, 3, 7, 1]]),
            ("BACKSCDN", "E", [9, 1]),
        ],
        EXPOSURE=10.0,
    ),
)
# The matrix and two areas of type II, all in order of wavelength.
FALLING = [("ENERG_LO", [2, 1, 0]), ("ENERG_HI", [3, 2, 1])]
write(
    "falling.rsp.gz",
    table(
        "MATRIX",
        [
            *[(name, "E", edges) for name, edges in FALLING],
            ("N_GRP", "I", [1, 2, 0]),
            ("F_CHAN", "PI()", [[3], [1, 3], []]),
            ("N_CHAN", "PI()", [[2], [1, 1], []]),
            ("MATRIX", "PE()", [[0.5, 0.5], [0.25, 0.75], []]),
        ],
        ORDER=1,
    ),
    table("EBOUNDS", [("CHANNEL", "I", [1, 2, 3, 4]), *BOUNDS]),
    table(
        "SPECRESP",
        [
            *[(name, "3E", [edges] * 2) for name, edges in FALLING],
            ("SPECRESP", "3E", [[9, 9, 9], [10, 100, 5]]),
        ],
    ),
)
