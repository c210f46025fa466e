"""Write reference.json: scikit-learn's answers for the cases that tests.rs generates."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.impute import KNNImputer


def table(rows: int, features: int, gaps: float, state: int) -> NDArray[np.float64]:
    """Correlated rows with gaps, from the same generator as tests.rs."""

    def uniform() -> float:
        nonlocal state
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (state >> 11) / 2**53

    values = np.empty((rows, features))
    for row in values:
        level = 4 * uniform()
        for feature in range(features):
            value = level + uniform()
            row[feature] = np.nan if uniform() < gaps else value
    return values


cases = []
for donors, features, gaps, k in [
    (2000, 4, 0, 100),
    (1500, 4, 0.2, 7),
    (300, 11, 0.5, 5),
    (12, 3, 0.4, 20),
]:
    rows = table(60, features, 0.3, 2)
    filled = KNNImputer(n_neighbors=k).fit(table(donors, features, gaps, 1)).transform(rows)
    cases.append([donors, features, gaps, k, filled[np.isnan(rows)].round(12).tolist()])
Path(__file__).with_name("reference.json").write_text(
    json.dumps(cases, separators=(",", ":")) + "\n"
)
