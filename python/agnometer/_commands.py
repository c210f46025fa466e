"""The commands as functions. Libraries load on first use, so that the command starts at once."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar, overload

from . import _native
from ._errors import OptionError
from ._model import Model

Table = TypeVar("Table")
Path = str | os.PathLike[str]
Source = int | str
KindName = Literal["astropy", "pandas", "polars", "arrow", "dict"]


def _add_columns(command: str, table: Any, options: dict[str, Any]) -> Any:
    from ._calls import add_columns
    from ._frames import is_partitioned
    from ._partitioned import add_columns_lazily

    return (add_columns_lazily if is_partitioned(table) else add_columns)(command, table, options)


def _make(
    command: str, inputs: dict[str, Any], options: dict[str, Any], kind: KindName | None = None
) -> Any:
    """The table that `command` makes: of `kind`, or else of the kind of its first input.

    An input that is None is not given.
    """
    from ._calls import call, is_path, output_kind
    from ._frames import kind_named

    result = output_kind(next(iter(inputs.values()))) if kind is None else kind_named(kind)
    inputs = {option: table for option, table in inputs.items() if table is not None}
    to_file = options.get("output") is not None and all(map(is_path, inputs.values()))
    made = call(command, inputs, options, keep=not to_file).table
    return None if made is None else result.build(made)


@overload
def agn(table: Path, **options: Any) -> Any: ...
@overload
def agn(table: Table, **options: Any) -> Table: ...
def agn(table: Any, **options: Any) -> Any:
    """Adds each AGN's luminosities, dust, column density and mass, from one joint posterior.

    The options are those of `agnometer agn`: `samples=100`, `likelihood=True`, `prior="flat"` and
    so on. Tables are taken and returned as by `lbol`.
    """
    return _add_columns("agn", table, options)


def population(table: Any, area: Any = None, **options: Any) -> Any:
    """The obscured fraction and the shares of the classes, one row for each bin.

    The options are those of `agnometer population`, such as `lx_bins=[42, 43, 44]` and
    `z_bins=[0, 1, 2]`. `area` is a table of the survey's area against flux.
    """
    return _make("population", {"input": table, "area": area}, options)


@overload
def lbol(table: Path, **options: Any) -> Any: ...
@overload
def lbol(table: Table, **options: Any) -> Table: ...
def lbol(table: Any, **options: Any) -> Any:
    """Adds each AGN's bolometric luminosity, its 68 % interval and a status.

    The options are those of `agnometer lbol`: `method="som"`, `range="1um:10keV"`,
    `already_corrected=["extinction"]`, `column={"redshift": "Z_BEST"}`, `model=...` and so on.
    `cosmology=` takes an astropy cosmology.
    A Dask frame or an LSDB catalogue gives a lazy one. A path with `output=` is streamed from file
    to file, and gives None.
    """
    return _add_columns("lbol", table, options)


@overload
def nh(table: Path, **options: Any) -> Any: ...
@overload
def nh(table: Table, **options: Any) -> Table: ...
def nh(table: Any, **options: Any) -> Any:
    """Adds each AGN's column density, its 90 % interval, class probabilities and a status.

    The options are those of `agnometer nh`. Tables are taken and returned as by `lbol`.
    """
    return _add_columns("nh", table, options)


@overload
def l2kev(table: Path, **options: Any) -> Any: ...
@overload
def l2kev(table: Table, **options: Any) -> Table: ...
def l2kev(table: Any, **options: Any) -> Any:
    """Adds each quasar's rest 2 keV luminosity from its X-ray fluxes, for `lbol` to use.

    The options are those of `agnometer l2kev`. Tables are taken and returned as by `lbol`.
    """
    return _add_columns("l2kev", table, options)


def sed(table: Any, source: Source | Iterable[Source] = 0, **options: Any) -> Any:
    """The SED behind one source's luminosity, as a dict of arrays for plotting.

    `source` is a row, counted from 0, or the source's `id` or `name` as text. A list of sources
    gives a list of results. The options are those of `lbol`. Under "bands" are `band`, `use`,
    `wavelength` (rest Angstrom), `log_observed`, `log_luminosity` (corrected log nu L_nu) and
    `error`; under "curve" are `wavelength`, `log_luminosity`, `error`, `log_host`, `log_nucleus`,
    `log_nucleus_seen` and `use` (observed or predicted).
    """
    from ._sources import show

    return show("sed", table, source, options)


def nh_posterior(table: Any, source: Source | Iterable[Source] = 0, **options: Any) -> Any:
    """One source's posterior over cells of N_H, as a dict of arrays for plotting.

    They are `log_nh`, each cell's `posterior` and `prior` probability, and `likelihood_<name>` for
    each measurement. The arguments are as for `sed`, with the options of `nh`.
    """
    from ._sources import show

    return show("posterior", table, source, options)


def plot(
    what: Literal["lbol", "nh"], table: Any, source: Source = 0, *, ax: Any = None, **options: Any
) -> Any:
    """Draws the SED behind one source's `lbol`, or the posterior behind its `nh`.

    The source and the options are as for `sed` and `nh_posterior`. It draws on the matplotlib axes
    `ax`, or else on a new figure, and returns the axes.
    """
    import matplotlib.pyplot as plt

    from ._arrays import decoded
    from ._plots import draw_posterior, draw_sed
    from ._sources import is_several

    if not isinstance(what, str) or what not in ("lbol", "nh"):
        raise OptionError('say first what to plot: plot("lbol", table) or plot("nh", table)')
    if is_several(source):
        raise OptionError("a plot shows one source; call it once for each, with its own `ax`")
    find, draw = (sed, draw_sed) if what == "lbol" else (nh_posterior, draw_posterior)
    arrays = find(table, source, **options)
    axes = plt.subplots(layout="constrained")[1] if ax is None else ax
    draw(axes, arrays)
    name = decoded(source) if isinstance(source, (str, bytes)) else f"row {source}"
    axes.set_title(name, loc="left", fontsize="medium", parse_math=False, usetex=False)
    return axes


def match(left: Any, right: Any = None, **options: Any) -> Any:
    """Joins two tables by position or by name, and returns the kind of `left`.

    The options are those of `agnometer match`: `radius="1arcsec"` (or an astropy angle),
    `find="best1"`, `join="left"` and so on. Without `right` it finds the duplicates in `left`.
    """
    return _make("match", {"left": left, "right": right}, options)


def select(table: Any, **options: Any) -> Any:
    """Keeps the rows that pass some rules, sorts them, and chooses or computes columns.

    The options are those of `agnometer select`: `where=["redshift < 2"]`, `sort="log_lbol desc"`,
    `top=10`, `compute={"colour": "sdss_g_ab - sdss_r_ab"}`, `keep=[...]` and so on.
    """
    return _make("select", {"input": table}, options)


def unique(table: Any, **options: Any) -> Any:
    """Keeps one row of each set that is equal in the columns `by`, as `agnometer unique` does."""
    return _make("unique", {"input": table}, options)


def reject_blends(table: Any, neighbours: Any, **options: Any) -> Any:
    """Drops the rows that have a bright neighbour within `radius` in the table `neighbours`.

    The options are those of `agnometer reject-blends`.
    """
    return _make("reject-blends", {"input": table, "neighbours": neighbours}, options)


def train(what: Literal["lbol", "nh"], table: Any, **options: Any) -> Model:
    """Fits a model to your sample, with the options of `agnometer train`.

    Its held-out scores are in `Model.header`. `output=` saves it too.
    """
    from ._calls import call

    with tempfile.TemporaryDirectory() as folder:
        path = options.get("output") or os.path.join(folder, "trained.model")
        call(f"train {what}", {"input": table}, options | {"output": path})
        return Model.load(path)


def fit(spectra: Any, *, kind: KindName | None = None, **options: Any) -> Any:
    """Fits X-ray spectra, and returns one row for each, with the options of `agnometer fit`.

    `spectra` is a spectrum's path, a list of them, or a table that lists them.
    """
    from ._calls import is_path

    if is_path(spectra) or isinstance(spectra, Sequence):
        return _make("fit", {}, options | {"input": spectra}, kind or "astropy")
    return _make("fit", {"input": spectra}, options, kind)


def read(path: Path, *, table: int | None = None, kind: KindName = "astropy") -> Any:
    """Reads a table in any format that agnometer knows. `table` counts a file's tables from 1."""
    return _make("convert", {"input": path}, {"table": table}, kind)


def write(table: Any, path: Path, *, overwrite: bool = False, format: str | None = None) -> None:
    """Writes a table, whole or not at all, in `format` or else in that of the extension."""
    convert(table, path, overwrite=overwrite, format=format)


def convert(input: Any, output: Path, **options: Any) -> None:
    """Streams a file into another format, with the options of `agnometer convert`."""
    from ._calls import call

    call("convert", {"input": input}, options | {"output": output}, keep=False)


def inspect(table: Any, **options: Any) -> str:
    """Says what each column is taken to be, and what is missing for `lbol` and `nh`."""
    from ._calls import call

    return call("inspect", {"input": table}, options).summary


def simulate(
    what: Literal["quasars", "agn", "surveys"],
    n: int = 1000,
    *,
    kind: KindName = "astropy",
    **options: Any,
) -> Any:
    """A simulated catalogue with known answers, with the options of `agnometer simulate`.

    "surveys" writes the files of a `paper` into the folder `output`, and gives None.
    """
    return _make(f"simulate {what}", {}, options | {"n": n}, kind)


def run(
    pipeline: Path,
    *,
    set: Mapping[str, Any] | None = None,
    tables: Mapping[str, Any] | None = None,
    kind: KindName | None = "astropy",
) -> dict[str, Any]:
    """Runs a pipeline file, and returns each step's table under its name or else its number.

    `set` replaces variables and options as `--set` does. Steps can read `tables` by name. With
    `kind=None` nothing is returned, and tables stream from file to file in little memory.
    """
    from ._calls import tell
    from ._frames import kind_named, kind_of

    result = kind_named(kind or "arrow")
    texts = [
        (key, os.fspath(value) if isinstance(value, (str, os.PathLike)) else json.dumps(value))
        for key, value in (set or {}).items()
    ]
    given = [(name, kind_of(table).export(table)) for name, table in (tables or {}).items()]
    made, summaries = _native.run_pipeline(pipeline, texts, given, kind is not None)
    tell(summaries)
    return {name: result.build(table) for name, _, table in made}
