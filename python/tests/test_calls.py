"""Errors, models, interrupts and threads."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import agnometer


def test_mistakes_raise_real_exceptions(quasars, tmp_path):
    with pytest.raises(agnometer.OptionError, match="did you mean `method`"):
        agnometer.lbol(quasars, methd="som")
    with pytest.raises(ValueError, match="redshift"):
        agnometer.lbol({"sdss_g_mag": [19.0]})
    with pytest.raises(agnometer.DataError, match="has 1 rows"):
        agnometer.lbol({"redshift": [1, 2], "sdss_g_mag": [19.0]})
    with pytest.raises(FileNotFoundError):
        agnometer.read(tmp_path / "none.fits")
    with pytest.raises(TypeError, match="not a table"):
        agnometer.lbol([1, 2, 3])
    with pytest.raises(agnometer.DataError):
        agnometer.Model(b"not a model")


def test_a_trained_model_pickles_and_saves(agn, command, tmp_path):
    model = agnometer.train("nh", agn, target="true_log_nh", folds=2)
    assert model.header["kind"] == "nh"
    expected = agnometer.nh(agn, model=model)["log_nh"]
    assert not np.array_equal(expected, agnometer.nh(agn)["log_nh"])
    assert_array_equal(
        agnometer.nh(agn, model=pickle.loads(pickle.dumps(model)))["log_nh"], expected
    )

    model.save(tmp_path / "m.model")
    with pytest.raises(OSError, match="exists"):
        model.save(tmp_path / "m.model")
    assert_array_equal(agnometer.nh(agn, model=tmp_path / "m.model")["log_nh"], expected)
    with pytest.raises(agnometer.DataError, match="model for `nh`"):
        agnometer.lbol(agn, model=model)


def test_an_sed_integrates_to_its_luminosity(quasars):
    options = {"already_corrected": "host", "method": "integrate"}
    curve = agnometer.sed(quasars, 5, **options)["curve"]
    power, log_wavelength = 10 ** curve["log_luminosity"], np.log(curve["wavelength"])
    integral = abs(np.sum((power[1:] + power[:-1]) / 2 * np.diff(log_wavelength)))
    assert_allclose(
        np.log10(integral), agnometer.lbol(quasars, **options)["log_lbol"][5], atol=0.005
    )
    by_id = agnometer.sed(quasars, str(quasars["id"][5]), **options)["curve"]
    assert_array_equal(by_id["log_luminosity"], curve["log_luminosity"])


def test_a_pipeline_returns_its_tables(tmp_path):
    quickstart = Path(__file__).parents[2] / "config/quickstart.toml"
    tables = agnometer.run(quickstart, set={"out": tmp_path, "quasars.n": 50}, kind="pandas")
    assert len(tables["luminosities"]) == 50
    assert_array_equal(
        agnometer.read(tmp_path / "luminosities.csv")["log_lbol"],
        tables["luminosities"]["log_lbol"],
    )


def test_ctrl_c_stops_a_long_run_and_leaves_no_output(tmp_path):
    # The timer is a Python thread, so it can fire only if the GIL is free.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        agnometer.simulate("quasars", 10**9, output=tmp_path / "huge.fits")
    assert not list(tmp_path.iterdir())


def first_luminosity(table):
    return agnometer.lbol(table)["log_lbol"][0]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_work_after_its_parent_has(quasars):
    expected = first_luminosity(quasars)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(first_luminosity, (quasars,)).get(timeout=120) == expected


def test_the_command_loads_no_table_library():
    check = "import sys, agnometer.__main__; assert not {'numpy', 'pyarrow'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
