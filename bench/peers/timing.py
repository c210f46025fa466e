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
    times, repeats = [], int(os.environ.get("AGNOMETER_REPEATS", "3"))
    for run in range(1, 3 * repeats + 1):
        if output:
            Path(output).unlink(missing_ok=True)
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if times[0] > REPEAT_BELOW_SECONDS or (times[0] > QUICK_SECONDS and run == repeats):
            break
    return min(times), result


def report(seconds: float, **answers: object) -> None:
    """Prints the line that the benchmark reads."""
    print(json.dumps({"seconds": seconds, **answers}))
