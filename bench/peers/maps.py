"""Peers of the self-organising map and of nearest-neighbour imputation, each on every core."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

# Threads over cache-sized chunks beat a threaded BLAS, as they share out the argmin too.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from timing import best, report

Array = NDArray[np.floating]

FEATURES = 11
SIDE = 45
EPOCHS = 20
NEIGHBOURS = 100
CHUNK = 256
CORES = len(os.sched_getaffinity(0))


def load(name: str) -> Array:
    """Rows that the benchmark wrote."""
    return np.fromfile(f"{name}.f64").reshape(-1, FEATURES)


TRAINING = load("training")
MEAN, STD = TRAINING.mean(axis=0), TRAINING.std(axis=0)


def scaled(rows: Array) -> Array:
    """Z-scores in single precision."""
    return ((rows - MEAN) / STD).astype(np.float32)


def nearest(rows: Array, weights: Array) -> NDArray[np.intp]:
    """Best cells by one matrix product a chunk, with the norms folded in."""
    right = np.ascontiguousarray(np.c_[-2 * weights, (weights**2).sum(axis=1)].T)

    def part(block: Array) -> NDArray[np.intp]:
        left = np.c_[block, np.ones(len(block), np.float32)]
        starts = range(0, len(left), CHUNK)
        return np.concatenate([(left[at : at + CHUNK] @ right).argmin(axis=1) for at in starts])

    with ThreadPoolExecutor(CORES) as pool:
        return np.concatenate(list(pool.map(part, np.array_split(rows, min(CORES, len(rows))))))


def batch() -> Array:
    """Batch training from the principal plane, with a separable Gaussian neighbourhood."""
    rows = scaled(TRAINING)
    variances, axes = np.linalg.eigh(np.cov(rows.T))
    offsets = 2 * ((2 * np.arange(SIDE) + 1) / SIDE - 1)
    first, second = (axes[:, k] * np.sqrt(variances[k]) for k in (-1, -2))
    plane = offsets[:, None, None] * first + offsets[None, :, None] * second
    weights = plane.reshape(-1, FEATURES).astype(np.float32)
    steps = np.subtract.outer(np.arange(SIDE), np.arange(SIDE))
    columns = np.vstack([rows.T, np.ones(len(rows))])
    for radius in np.geomspace(SIDE / 6, 0.4, EPOCHS):
        cells = nearest(rows, weights)
        totals = np.stack([np.bincount(cells, column, SIDE**2) for column in columns])
        kernel = np.exp(-0.5 * (steps / radius) ** 2)
        blurred = (kernel @ totals.reshape(-1, SIDE, SIDE) @ kernel).reshape(-1, SIDE**2)
        reached = blurred[-1] > 0
        weights[reached] = (blurred[:-1, reached] / blurred[-1, reached]).T
    return weights


def somoclu() -> Array:
    """Somoclu's own batch training, with its default schedule."""
    from somoclu import Somoclu

    trained = Somoclu(SIDE, SIDE)
    trained.train(scaled(TRAINING), epochs=EPOCHS)
    return np.asarray(trained.codebook).reshape(-1, FEATURES)


def impute(rows: Array) -> Array:
    """One tree for each pattern of gaps."""
    filled, missing = rows.copy(), np.isnan(rows)
    patterns = missing @ (1 << np.arange(FEATURES))
    for pattern in np.unique(patterns):
        chosen = np.flatnonzero(patterns == pattern)
        gaps = missing[chosen[0]]
        tree = cKDTree(TRAINING[:, ~gaps], leafsize=64, balanced_tree=False)
        # Similar rows in succession keep the tree in the cache.
        chosen = chosen[np.argsort(rows[chosen][:, ~gaps].sum(axis=1))]
        _, donors = tree.query(rows[chosen][:, ~gaps], NEIGHBOURS, workers=CORES)
        for feature in np.flatnonzero(gaps):
            filled[chosen, feature] = np.ascontiguousarray(TRAINING[:, feature])[donors].mean(
                axis=1
            )
    return filled


def main(task: str) -> None:
    """Times one task. Answers too large to print go to answer.f64."""
    if task in ("batch", "somoclu"):
        seconds, weights = best(batch if task == "batch" else somoclu)
        report(seconds, error=float(cKDTree(weights).query(scaled(TRAINING))[0].mean()))
        return
    rows, weights = load("queries"), scaled(load("weights"))
    work = {
        "blas": lambda: nearest(scaled(rows), weights),
        "tree": lambda: cKDTree(weights).query(scaled(rows), workers=CORES)[1],
        "impute": lambda: impute(rows),
    }
    seconds, answer = best(work[task])
    np.asarray(answer, np.float64).tofile("answer.f64")
    report(seconds)


if __name__ == "__main__":
    main(sys.argv[1])
