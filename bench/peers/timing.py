"""What every peer's script shares: timing its work, and reporting to `cargo xtask bench`."""

import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

# As in the harness that times agnometer.
REPEAT_BELOW_SECONDS = 20.0
QUICK_SECONDS = 2.0


def best(work: Callable[[], T], output: str | None = None) -> tuple[float, T]:
    """The shortest time of a few runs of `work` (one, if it is slow), and its result.

    The file `output` is removed before each run, as agnometer's is.
    """
    return best_in_turn([work], output)[0]


def best_in_turn(works: list[Callable[[], T]], output: str | None = None) -> list[tuple[float, T]]:
    """The same for several, which take turns so that a slow spell hits them alike."""
    repeats = int(os.environ.get("AGNOMETER_REPEATS", "3"))
    times: list[list[float]] = [[] for _ in works]
    results: dict[int, T] = {}
    for run in range(1, 3 * repeats + 1):
        for index, work in enumerate(works):
            if output:
                Path(output).unlink(missing_ok=True)
            # Freeing the last result is not part of the work.
            results.pop(index, None)
            start = time.perf_counter()
            results[index] = work()
            times[index].append(time.perf_counter() - start)
        first = times[0][0]
        if first > REPEAT_BELOW_SECONDS or (first > QUICK_SECONDS and run == repeats):
            break
    return [(min(seconds), results[index]) for index, seconds in enumerate(times)]


def report(seconds: float, **answers: object) -> None:
    """Prints the line that the benchmark reads."""
    print(json.dumps({"seconds": seconds, **answers}))
