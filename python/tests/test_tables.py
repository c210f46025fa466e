"""Every kind of table gives the command's values, and comes back as the same kind."""

import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from astropy import units
from astropy.io import fits
from astropy.table import MaskedColumn, QTable, Table
from numpy.testing import assert_allclose, assert_array_equal

import agnometer

RAW = {"already_corrected": "extinction,igm,lines,host", "method": "integrate"}
LOG_L3000_AB20 = 44.97668  # AB 20 at z = 1, from D_L = 6607.658 Mpc


def as_dict(table):
    return {name: np.asarray(table[name]) for name in table.colnames}


KINDS = {
    "astropy": lambda table: table,
    "qtable": lambda table: QTable(as_dict(table)),
    "pandas": lambda table: pd.DataFrame(as_dict(table), index=np.arange(len(table))[::-1] // 2),
    "pandas-arrow": lambda table: pa.table(as_dict(table)).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": lambda table: pl.DataFrame(as_dict(table)),
    "arrow": lambda table: pa.table(as_dict(table)),
    "dict": as_dict,
}


@pytest.mark.parametrize("rows", [0, 1, 400])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("job", ["lbol", "nh"])
def test_each_kind_gives_the_commands_values(job, kind, rows, quasars, agn, command, tmp_path):
    sources = (quasars if job == "lbol" else agn)[:rows]
    agnometer.write(sources, tmp_path / "in.parquet")
    command(job, tmp_path / "in.parquet", "-o", tmp_path / "out.parquet")
    expected = pq.read_table(tmp_path / "out.parquet")

    given = KINDS[kind](sources)
    result = getattr(agnometer, job)(given)
    assert type(result) is type(given)
    assert_array_equal(np.asarray(result[f"log_{job}"]), expected[f"log_{job}"].to_numpy())
    assert (
        list(np.asarray(result[f"{job}_status"]).astype(str))
        == expected[f"{job}_status"].to_pylist()
    )
    if kind == "pandas":
        assert result.index.equals(given.index)


@pytest.mark.parametrize(
    ("job", "name"),
    [
        ("lbol", "quasars/chen2025_750.csv"),
        ("lbol", "quasars/dr16q_13rows.fits"),
        ("lbol", "quasars/dr14q_25rows.fits"),
        ("lbol", "quasars/s82x_ananna17_z_lt_1.fits"),
        ("nh", "quasars/s82x_ananna17_z_lt_1.fits"),
        ("nh", "agn/bat_agn.csv"),
    ],
)
def test_real_files_read_by_astropy_give_the_commands_values(job, name, data, command, tmp_path):
    command(job, data / name, "-o", tmp_path / "out.parquet")
    expected = pq.read_table(tmp_path / "out.parquet")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tables = [Table.read(data / name), data / name]
    if name.endswith(".fits"):
        tables.append(fits.getdata(data / name, 1))
    for table in tables:
        result = getattr(agnometer, job)(table)
        for column in (f"log_{job}", f"log_{job}_lo", f"log_{job}_hi"):
            assert_array_equal(np.asarray(result[column]), expected[column].to_numpy())


def test_units_masks_and_byte_order_are_honoured():
    table = Table({"redshift": np.ones(2, dtype=">f8")})
    table["ps1_g_jy"] = [0.03630781] * 2 * units.mJy
    table["ps1_i"] = [20, 20] * units.ABmag
    table["ps1_r_ab"] = MaskedColumn(np.array([20, 5], dtype=">f4"), mask=[False, True])
    for given in (table, QTable(table)):
        result = agnometer.lbol(given, **RAW)
        assert_allclose(result["log_l3000"], LOG_L3000_AB20, atol=2e-5)
        assert list(result["lbol_bands_used"]) == [3, 2]
    assert agnometer.lbol(table, **RAW)["log_lbol"].unit == units.dex(units.erg / units.s)


@pytest.mark.parametrize("rows", [2, 400])
def test_other_columns_come_back_untouched_and_the_input_is_not_changed(rows):
    frame = pd.DataFrame({"z": [1.0, "n/a"], "ps1_g_ab": 20, "ps1_i_ab": 20, "log_lbol": 1.5})
    frame["when"] = pd.to_datetime(["2020-01-01", None])
    frame["anything"] = [{"a": 1, "b": 2}, {"a": 3, "b": 4}]
    frame[7] = [object(), None]
    frame = pd.concat([frame] * (rows // 2))
    before = frame.copy()
    result = agnometer.lbol(frame, **RAW)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(
        result.iloc[:, :7], before.rename(columns={"log_lbol": "log_lbol_in"})
    )
    assert list(result["lbol_status"][:2]) == ["limited_coverage", "no_redshift"]


def test_one_source_may_be_given_as_scalars():
    result = agnometer.lbol({"redshift": 1, "ps1_g_ab": 20, "ps1_i_ab": 20}, **RAW)
    assert_allclose(result["log_l3000"], [LOG_L3000_AB20], atol=2e-5)


@pytest.mark.parametrize("make", [Table, pd.DataFrame, pl.DataFrame, pa.table, dict])
def test_a_left_join_keeps_large_ids_exact(make):
    ids = [1237653651835781245, 1237653651835781244]
    left = make({"ra": [10.0, 20.0, 30.0], "dec": [0.0, 0.0, 0.0]})
    right = {"ra": [10.0, 20.0], "dec": [0.0001, 0.0], "objid": ids}
    joined = agnometer.match(left, right, radius=1 * units.arcsec, join="left")
    assert type(joined) is type(left)
    found = joined["objid"]
    found = (
        found.to_pylist()
        if hasattr(found, "to_pylist")
        else found.to_list()
        if hasattr(found, "to_list")
        else found.tolist()
    )
    assert found[:2] == ids
    assert found[2] is None or found[2] is pd.NA


def test_write_and_read_keep_vectors_text_and_nulls(tmp_path):
    table = Table({"name": ["a", "bé"], "flux": [[1.0, 2.0], [3.0, 4.0]] * units.mJy})
    table["count"] = MaskedColumn([1, 2], mask=[True, False])
    agnometer.write(table, tmp_path / "t.vot")
    back = agnometer.read(tmp_path / "t.vot")
    assert list(back["name"]) == ["a", "bé"]
    assert back["count"].tolist() == [None, 2]
    assert_array_equal(back["flux"].quantity, table["flux"].quantity)
