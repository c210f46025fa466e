"""Bolometric luminosities and column densities of AGN from survey catalogues.

Every function takes the options of the command of its name as keywords, and an astropy Table, a
pandas or polars frame, an Arrow table, a dict of arrays or a file's path. It returns the same kind
of table, and an astropy Table for a path. The command's warnings arrive as Python warnings, and
its summaries go to the logger `agnometer`, at level INFO.
"""

from ._commands import (
    agn,
    convert,
    fit,
    inspect,
    l2kev,
    lbol,
    match,
    nh,
    nh_posterior,
    plot,
    population,
    read,
    reject_blends,
    run,
    sed,
    select,
    simulate,
    train,
    unique,
    write,
)
from ._errors import AgnometerError, DataError, FileError, MissingFileError, OptionError
from ._model import Model
from ._native import VERSION as __version__
from ._qsolbol import QSOLbol
from ._warnings import AgnometerWarning, FlaggedRowsWarning

__all__ = [
    "AgnometerError",
    "AgnometerWarning",
    "DataError",
    "FileError",
    "FlaggedRowsWarning",
    "MissingFileError",
    "Model",
    "OptionError",
    "QSOLbol",
    "__version__",
    "agn",
    "convert",
    "fit",
    "inspect",
    "l2kev",
    "lbol",
    "match",
    "nh",
    "nh_posterior",
    "plot",
    "population",
    "read",
    "reject_blends",
    "run",
    "sed",
    "select",
    "simulate",
    "train",
    "unique",
    "write",
]
