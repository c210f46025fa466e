"""Fits a table of spectra with Sherpa: absorbed power laws, W, and 90 % intervals.

Sherpa gets its fastest set-up: one process a core, each reading the response once, and
Levenberg-Marquardt from one start. Its build from PyPI has no XSPEC models, so the absorber
is Morrison & McCammon's polynomial, with the cross-sections computed once a spectrum.
"""

import csv
import logging
import multiprocessing
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sherpa.astro import io
from sherpa.astro.instrument import Response1D
from sherpa.estmethods import Confidence
from sherpa.fit import Fit
from sherpa.models import ArithmeticModel, Parameter, PowLaw1D
from sherpa.optmethods import LevMar
from sherpa.stats import WStat

from timing import best, report

# Upper energy in keV, then the coefficients of 1, E and E^2 (ApJ 270, 119, Table 2).
SEGMENTS = np.array(
    [
        [0.1, 17.3, 608.1, -2150],
        [0.284, 34.6, 267.9, -476.1],
        [0.4, 78.1, 18.8, 4.3],
        [0.532, 71.4, 66.8, -51.4],
        [0.707, 95.5, 145.8, -61.1],
        [0.867, 308.9, -380.6, 294],
        [1.303, 120.6, 169.3, -47.7],
        [1.84, 141.3, 146.8, -31.5],
        [2.471, 202.7, 104.7, -17],
        [3.21, 342.7, 18.7, 0],
        [4.038, 352.2, 18.7, 0],
        [7.111, 433.9, -2.4, 0.75],
        [8.331, 629, 30.9, 0],
        [10, 701.2, 25.2, 0],
    ]
)


def depth_per_1e22(energy: Any) -> Any:
    within = np.clip(energy, 0.03, 10)
    _, c0, c1, c2 = SEGMENTS[np.searchsorted(SEGMENTS[:-1, 0], within, "right")].T
    return 0.01 * (c0 + c1 * within + c2 * within**2) / energy**3


class Absorber(ArithmeticModel):  # type: ignore[misc]
    def __init__(self, redshift: float, nh_gal: float) -> None:
        self.nh = Parameter("absorber", "nh", 1, 0, 1e4)
        self._redshift, self._nh_gal = redshift, nh_gal / 1e22
        self._depths: dict[int, Any] = {}
        super().__init__("absorber", (self.nh,))

    def calc(self, values: Any, lo: Any, hi: Any, **_: Any) -> Any:
        if len(lo) not in self._depths:
            centre = (lo + hi) / 2
            own = depth_per_1e22(centre * (1 + self._redshift))
            self._depths[len(lo)] = own, self._nh_gal * depth_per_1e22(centre)
        own, galactic = self._depths[len(lo)]
        return np.exp(-values[0] * own - galactic)


def fit_one(row: dict[str, str]) -> list[float]:
    data = io.read_pha(row["spectrum"])
    data.set_analysis("channel")
    data.notice(51, 700)
    power_law = PowLaw1D()
    power_law.gamma.set(val=1.8, min=-2, max=6)
    absorber = Absorber(float(row["redshift"]), float(row["nh_gal"]))
    model = Response1D(data)(absorber * power_law)
    power_law.ampl = data.get_dep(True).sum() / data.eval_model_to_fit(model).sum()

    intervals = Confidence()
    intervals.config.update(sigma=1.645, parallel=False)
    fit = Fit(data, model, WStat(), LevMar(), intervals)
    statistic = fit.fit().statval
    errors = fit.est_errors()
    row_values = [statistic]
    # Sherpa follows a column below zero, where ours stops.
    for index, unit, floor in (0, 1e22, 0.0), (1, 1.0, -np.inf):
        value, below, above = errors.parvals[index], errors.parmins[index], errors.parmaxes[index]
        lo = floor if below is None else max(value + below, floor)
        hi = np.nan if above is None else value + above
        row_values += [unit * lo, unit * value, unit * hi]
    return row_values


def fit_all(rows: list[dict[str, str]]) -> list[list[float]]:
    processes = min(len(rows), len(os.sched_getaffinity(0)))
    with multiprocessing.get_context("fork").Pool(processes) as pool:
        return pool.map(fit_one, rows, chunksize=1)


def main() -> None:
    logging.getLogger("sherpa").setLevel(logging.ERROR)
    io.read_rmf, io.read_arf = cache(io.read_rmf), cache(io.read_arf)
    table, output = Path(sys.argv[1]), Path(sys.argv[2])
    with table.open() as lines:
        rows = list(csv.DictReader(lines))
    for row in rows:
        row["spectrum"] = str(table.parent / row["spectrum"])
    seconds, results = best(lambda: fit_all(rows))
    header = "statistic,nh_lo,nh,nh_hi,photon_index_lo,photon_index,photon_index_hi"
    np.savetxt(output, results, delimiter=",", header=header, comments="")
    report(seconds)


if __name__ == "__main__":
    main()
