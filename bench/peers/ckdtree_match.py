"""The nearest right row within a radius for each left row, with a tuned, presorted cKDTree.

Usage: ckdtree_match.py LEFT.fits RIGHT.fits RADIUS_ARCSEC

Timing starts from arrays of degrees in memory, as agnometer's does. Both tables are sorted by sky
cell, which makes the tree and the queries several times faster; `tree_seconds` leaves that and the
trigonometry out.
"""

import sys
from typing import Any

import numpy as np
from astropy.io import fits
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from timing import best, report

Array = NDArray[Any]


def read(path: str) -> tuple[Array, Array]:
    data = fits.getdata(path)
    return np.array(data["ra"], dtype=float), np.array(data["dec"], dtype=float)


def sorted_vectors(ra: Array, dec: Array) -> tuple[Array, Array]:
    """Unit vectors in order of a 16-bit sky cell, which NumPy sorts by radix, and that order."""
    cell = ((dec + 90) * (255 / 180)).astype(np.uint16) << 8 | (ra * (255 / 360)).astype(np.uint16)
    order = np.argsort(cell, kind="stable")
    longitude, latitude = np.radians(ra[order]), np.radians(dec[order])
    cosine = np.cos(latitude)
    axes = [cosine * np.cos(longitude), cosine * np.sin(longitude), np.sin(latitude)]
    return np.column_stack(axes), order


def main() -> None:
    left, right = read(sys.argv[1]), read(sys.argv[2])
    chord = 2 * np.sin(np.radians(float(sys.argv[3]) / 3600) / 2)
    sort_seconds, ((queries, _), (points, order)) = best(
        lambda: (sorted_vectors(*left), sorted_vectors(*right))
    )

    def search() -> Array:
        tree = cKDTree(points, leafsize=128, balanced_tree=False, compact_nodes=False)
        distance, nearest = tree.query(queries, distance_upper_bound=chord, workers=-1)
        return np.asarray(order[nearest[np.isfinite(distance)]])

    tree_seconds, rows = best(search)
    report(
        sort_seconds + tree_seconds,
        tree_seconds=tree_seconds,
        pairs=len(rows),
        row_sum=int(rows.sum()),
    )


if __name__ == "__main__":
    main()
