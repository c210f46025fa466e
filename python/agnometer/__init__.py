"""Bolometric luminosities and column densities of AGN from survey catalogues.

Every function takes the options of the command of its name as keywords, and an astropy Table, a
pandas or polars frame, an Arrow table, a dict of arrays or a file's path. It returns the same kind
of table, and an astropy Table for a path. Summaries go to the logger `agnometer`, at level INFO.
"""

from ._commands import (
    fit,
    inspect,
    lbol,
    match,
    nh,
    nh_posterior,
    read,
    run,
    sed,
    simulate,
    train,
    write,
)
from ._errors import AgnometerError, DataError, FileError, MissingFileError, OptionError
from ._model import Model
from ._native import VERSION as __version__
from ._qsolbol import QSOLbol

__all__ = [
    "AgnometerError",
    "DataError",
    "FileError",
    "MissingFileError",
    "Model",
    "OptionError",
    "QSOLbol",
    "__version__",
    "fit",
    "inspect",
    "lbol",
    "match",
    "nh",
    "nh_posterior",
    "read",
    "run",
    "sed",
    "simulate",
    "train",
    "write",
]
