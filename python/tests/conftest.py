import os
import subprocess
import sys
from pathlib import Path

import pytest

import agnometer


@pytest.fixture(scope="session")
def quasars():
    return agnometer.simulate("quasars", 600, seed=3)


@pytest.fixture(scope="session")
def agn():
    return agnometer.simulate("agn", 400, seed=3)


@pytest.fixture(scope="session")
def data():
    """The folder of real catalogues that AGNOMETER_DATA names."""
    if "AGNOMETER_DATA" not in os.environ:
        pytest.skip("AGNOMETER_DATA is not set")
    return Path(os.environ["AGNOMETER_DATA"])


@pytest.fixture(scope="session")
def command():
    """Runs the command that the wheel installed."""
    program = Path(sys.executable).with_name("agnometer")
    return lambda *words: subprocess.run(
        [program, *map(str, words)], check=True, capture_output=True
    )
