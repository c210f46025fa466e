"""The regression of Silver et al. (2023) with scikit-learn: KNOWN.fits NEW.fits OUT.fits."""

import sys
from itertools import combinations

import numpy as np
from astropy.table import Table
from numpy.typing import NDArray
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from timing import best, report

W3_VEGA_MJY = 31674.0


def features(table: Table) -> NDArray[np.float64]:
    """The paper's 18 features, one row for each source."""
    wise = [np.asarray(table[f"wise_w{band}_vega"]) for band in range(1, 5)]
    names = [n for n in table.colnames if n.startswith("bat_rate") and not n.endswith("_err")]
    rates = [np.asarray(table[name]) for name in names]
    ratio = np.log10(W3_VEGA_MJY / np.asarray(table["flux_2_10"])) - 0.4 * wise[2]
    colours = [blue - red for blue, red in combinations(wise, 2)]
    hardness = [np.asarray(table["xrt_hr1"]), np.asarray(table["xrt_hr2"])]
    return np.column_stack([*colours, ratio, *hardness, *rates, sum(rates)])


def main(known_path: str, new_path: str, out_path: str) -> None:
    """Fits once, and times reading, predicting and writing."""
    known = Table.read(known_path, unit_parse_strict="silent")
    # Unscaled, the count rates fall below the solver's cut on singular values.
    model = make_pipeline(StandardScaler(), LinearRegression())
    model.fit(features(known), np.asarray(known["true_log_nh"]))

    def work() -> None:
        table = Table.read(new_path, mask_invalid=False, unit_parse_strict="silent")
        rows = features(table)
        complete = np.isfinite(rows).all(axis=1)
        log_nh = np.full(len(table), np.nan)
        log_nh[complete] = model.predict(rows[complete])
        table["log_nh"] = log_nh
        table.write(out_path, overwrite=True)

    report(best(work, out_path)[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
