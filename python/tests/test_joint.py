"""`agn` and `population` give what their commands give."""

import dask.dataframe as dd
import numpy as np
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_array_equal

import agnometer


@pytest.fixture(scope="module")
def survey():
    return agnometer.simulate("agn", 300, bands="usual", measurements="xmm", max_redshift=1)


def test_agn_gives_its_commands_numbers_and_draws(survey, command, tmp_path):
    agnometer.write(survey, tmp_path / "in.parquet")
    command("agn", tmp_path / "in.parquet", "--samples=20", "-o", tmp_path / "out.parquet")
    expected, found = pq.read_table(tmp_path / "out.parquet"), agnometer.agn(survey, samples=20)
    assert_array_equal(found["log_kx"], expected["log_kx"].to_numpy())
    assert_array_equal(found["log_nh_samples"], np.stack(expected["log_nh_samples"].to_numpy()))


def test_agn_runs_on_dask_with_a_model_of_ones_own(survey, quasars, tmp_path):
    model = agnometer.train("lbol", quasars, output=tmp_path / "own.model")
    expected = agnometer.agn(survey, lbol_model=model, samples=5)
    assert not np.allclose(expected["log_lbol"], agnometer.agn(survey)["log_lbol"])
    frame = dd.from_pandas(survey.to_pandas(), npartitions=3)
    found = agnometer.agn(frame, lbol_model=tmp_path / "own.model", samples=5).compute()
    assert_array_equal(found["log_lbol"], expected["log_lbol"])
    assert_array_equal(np.stack(found["log_nh_samples"]), expected["log_nh_samples"])


def test_population_takes_an_area_from_memory(survey):
    bins = {"lx_bins": [42, 46], "z_bins": [0, 1]}
    area = {"xmm_flux_4p5_12": [1e-16, 1e-15], "area": [0.0, 1.0]}
    assert list(agnometer.population(survey, **bins)["shares_of"]) == ["detected"]
    assert list(agnometer.population(survey, area, **bins)["shares_of"]) == ["all"]
