"""Write reference.json: seeded inputs with NumPy's and SciPy's answers."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Array = NDArray[np.float64]
rng = np.random.default_rng(1)


def fit(x: Array, weighted: bool, intercept: bool) -> dict[str, Any]:
    """One least-squares case, solved with the intercept as a column of ones."""
    rows = len(x)
    y = (x @ rng.normal(size=x.shape[1]) + rng.normal(3, 0.3, rows)).round(3)
    sigma = rng.uniform(0.1, 1, rows).round(2) if weighted else np.ones(rows)
    design = (np.c_[np.ones(rows), x] if intercept else x) / sigma[:, None]
    solution, _, rank, _ = np.linalg.lstsq(design, y / sigma, rcond=1e-10)
    errors = np.linalg.norm(np.linalg.pinv(design, rcond=1e-10), axis=1)
    if not weighted:
        errors *= np.linalg.norm(design @ solution - y) / np.sqrt(rows - rank)
    first = [] if intercept else [0.0]
    return {
        "x": x.tolist(),
        "y": y.tolist(),
        "sigma": sigma.tolist() if weighted else None,
        "intercept": intercept,
        "solution": first + solution.tolist(),
        "errors": first + errors.tolist(),
        "rank": int(rank) - intercept,
    }


def pair(m: int, n: int, shift: float, digits: int) -> dict[str, Any]:
    """Two samples with their statistics; few digits give ties."""
    a = rng.normal(size=m).round(digits)
    b = (np.resize(a, n) + rng.normal(shift, 0.4, n)).round(digits)
    test = stats.ks_2samp(a, b)
    size = min(m, n)
    residual = b[:size] - a[:size]
    low, middle, high = np.percentile(10**residual - 1, [16, 50, 84])
    return {
        "a": a.tolist(),
        "b": b.tolist(),
        "expected": [
            test.statistic,
            test.pvalue,
            stats.spearmanr(a[:size], b[:size]).statistic,
            stats.pearsonr(a[:size], b[:size]).statistic,
            residual.mean(),
            np.sqrt(np.mean(residual**2)),
            stats.median_abs_deviation(residual, scale="normal"),
            np.mean(np.abs(residual) >= 2 * residual.std()),
            middle,
            (high - low) / 2,
        ],
    }


bands = rng.integers(-64, 64, (24, 4)) / 16
colours = np.stack([bands[:, i] - bands[:, j] for i in range(4) for j in range(i)], 1)
designs = [bands, bands + 45, colours, np.c_[bands, 8 * bands[:, 0]]]
reference = {
    "fits": [
        fit(x, w, i) for x in designs for w, i in [(False, True), (True, True), (False, False)]
    ],
    "pairs": [
        pair(40, 40, 0.1, 0),
        pair(31, 57, 0.5, 3),
        pair(90, 70, 2.5, 1),
        pair(7, 5, 0, 2),
    ],
}
Path(__file__).with_name("reference.json").write_text(
    json.dumps(reference, separators=(",", ":")) + "\n"
)
