"""The whole job by the method of Chen et al. 2025, vectorised with astropy, NumPy and SciPy.

Usage: lbol_paper.py CATALOGUE.fits MODEL.json OUT.fits

The trained map and each band's tables of transmission and line flux are given, and loading them is
not timed. Unlike agnometer, this rejects no wild bands and gives no status.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from astropy.cosmology import FlatLambdaCDM
from astropy.io import fits
from astropy.table import Table
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from timing import best, report

Array = NDArray[Any]
Model = dict[str, Any]

LN_PER_MAG = 0.4 * np.log(10)
LOG_C = np.log10(2.99792458e18)
LOG_0P2_KEV_AA = np.log10(61.992)
STEFFEN_SLOPE = 0.721
CHUNK_ROWS = 20_000


def luminosities(table: Table, model: Model) -> Array:
    """Corrected log nu L_nu, bands by rows; NaN where a band is undetected or absorbed."""
    redshift = table["redshift"].astype(float)
    log_stretch = np.log10(1 + redshift)
    grid = np.geomspace(0.01, 9, 2000)
    distance = FlatLambdaCDM(70, 0.3).luminosity_distance(grid).to_value("cm")
    log_sphere = np.interp(redshift, grid, np.log10(4 * np.pi * distance**2))
    strength = np.clip(table["mgii_ew"] / 32.28, 0.1, 5) ** 0.68
    steps = log_stretch / model["step_dex"]
    node = steps.astype(int)
    along = steps - node
    rows = []
    for band in model["bands"]:
        flux = np.exp(-LN_PER_MAG * table[band["name"] + "_mag"])
        faint = band["softening"] ** 2 / flux
        error = LN_PER_MAG * (flux + faint) * table[band["name"] + "_err"]
        flux -= faint
        transmission, lines = (
            curve[node] + along * (curve[node + 1] - curve[node])
            for curve in (band["transmission"], band["lines"])
        )
        usable = (flux >= 2.95 * error) & (transmission >= 0.25)
        usable &= band["log_aa"] - log_stretch > np.log10(450)
        value = np.log10(np.where(usable, flux, np.nan) / (transmission + strength * lines))
        zero = band["log_zero_jy"] - 23 + LOG_C - band["log_aa"]
        rows.append(value + zero + log_sphere + 0.4 * band["extinction"] * table["ebv"])
    return np.array(rows)


def features(table: Table, model: Model) -> Array:
    """The map's 11 features, rows by features; NaN beyond the bands."""
    values = luminosities(table, model)
    log_aa = np.array([band["log_aa"] for band in model["bands"]])
    count, rows = len(log_aa), np.arange(values.shape[1])
    log_stretch = np.log10(1 + table["redshift"].astype(float))
    # For each gap between bands, the nearest detection on either side; `count` stands for none.
    index = np.arange(count, dtype=np.int8)[:, None]
    seen = np.isfinite(values)
    none = np.full((1, len(rows)), -1, np.int8)
    bluer = np.vstack([none, np.maximum.accumulate(np.where(seen, index, -1))])
    redder = np.minimum.accumulate(np.where(seen, index, count)[::-1])[::-1]
    redder = np.vstack([redder, none])
    values = np.vstack([values, np.full(len(rows), np.nan)])
    padded_aa = np.append(log_aa, np.nan)

    def at(rest_aa: float) -> Array:
        x = np.log10(rest_aa) + log_stretch
        gap = np.searchsorted(log_aa, x)
        blue, red = bluer[gap, rows], redder[gap, rows]
        along = (x - padded_aa[blue]) / (padded_aa[red] - padded_aa[blue])
        result: Array = values[blue, rows] * (1 - along) + values[red, rows] * along
        return result

    result = np.column_stack([at(aa) for aa in model["features_aa"][:10]] + [table["log_l2kev"]])
    # An SED that has shown its peak runs on in a straight line to the X-rays.
    bluest_x = padded_aa[redder[0]] - log_stretch
    bluest_y = values[redder[0], rows]
    steffen = STEFFEN_SLOPE * (at(2500) - LOG_C + np.log10(2500)) + 4.531 + 17.684484
    xrays = np.where(np.isnan(result[:, 10]), steffen, result[:, 10])
    peaked = (bluest_x <= np.log10(1250)) & np.isfinite(xrays)
    result[peaked, 10] = xrays[peaked]
    for feature in (8, 9):
        x = np.log10(model["features_aa"][feature])
        line = bluest_y + (xrays - bluest_y) * (x - bluest_x) / (LOG_0P2_KEV_AA - bluest_x)
        result[:, feature] = np.where(peaked & (x < bluest_x), line, result[:, feature])
    return result


def impute(rows: Array, donors: Array, trees: dict[int, cKDTree]) -> Array:
    """Fills gaps with the mean of the 100 nearest donors, from one tree for each pattern."""
    filled = rows.copy()
    patterns = np.isfinite(rows) @ (1 << np.arange(11))
    for pattern in np.unique(patterns):
        known = (pattern >> np.arange(11)) & 1 == 1
        if known.all() or not known.any():
            continue
        if pattern not in trees:
            trees[pattern] = cKDTree(donors[:, known], leafsize=32, balanced_tree=False)
        members = np.flatnonzero(patterns == pattern)
        # Queries in order of luminosity stay in the cache.
        members = members[np.argsort(rows[members][:, known].sum(axis=1))]
        for start in range(0, len(members), CHUNK_ROWS):
            chunk = members[start : start + CHUNK_ROWS]
            _, nearest = trees[pattern].query(rows[chunk][:, known], k=100, workers=-1)
            for feature in np.flatnonzero(~known):
                filled[chunk, feature] = donors[:, feature][nearest].mean(axis=1)
    return filled


def job(source: str, model: Model, destination: str) -> None:
    with fits.open(source) as file:
        table = Table(file[1].data)
    rows = features(table, model)
    donors = model["donors"]
    mean, deviation = donors.mean(axis=0), donors.std(axis=0)
    cells = cKDTree((model["weights"] - mean) / deviation)
    trees: dict[int, cKDTree] = {}
    log_lbol, log_scale = np.full(len(rows), np.nan), np.zeros(len(rows))
    error = log_lbol.copy()
    slopes = np.append(np.ones(10), STEFFEN_SLOPE)
    # Sources beyond the map's reliable range are scaled to its middle and looked up again.
    pending = np.flatnonzero(np.isfinite(rows[:, :10]).any(axis=1))
    for _ in range(4):
        filled = impute(rows[pending] + log_scale[pending, None] * slopes, donors, trees)
        _, cell = cells.query((filled - mean) / deviation, workers=-1)
        found = model["cell_log_lbol"][cell]
        log_lbol[pending], error[pending] = (
            found - log_scale[pending],
            model["cell_error"][cell],
        )
        outside = (found < 45.13) | (found > 46.74)
        pending = pending[outside]
        log_scale[pending] += 46.0 - found[outside]
    table["log_lbol"], table["log_lbol_err"] = log_lbol, error
    table.write(destination, overwrite=True)


def main() -> None:
    source, model_path, destination = sys.argv[1:]
    model = json.loads(Path(model_path).read_text())
    for name in ("donors", "weights"):
        model[name] = np.asfortranarray(np.reshape(model[name], (-1, 11)))
    for name in ("cell_log_lbol", "cell_error"):
        model[name] = np.array(model[name])
    for band in model["bands"]:
        for name in ("transmission", "lines"):
            band[name] = np.array(band[name])
    seconds, _ = best(lambda: job(source, model, destination), destination)
    report(seconds)


if __name__ == "__main__":
    main()
