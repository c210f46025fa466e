"""A column that no command reads stops none, whatever it holds."""

import datetime
import decimal
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from astropy.io import fits
from astropy.table import MaskedColumn, Table
from astropy.time import Time
from numpy.testing import assert_array_equal

import agnometer

PLAIN = {"ra": [30.0, 40.0], "dec": [0.0, 0.0], "z": [1.0, 2.0], "ps1_g_ab": [20.0, 20.0]}
PLAIN |= {"ps1_i_ab": [19.0, 19.0]}
RAGGED = np.array([np.ones(1, ">f4"), np.ones(2, ">f4")], dtype=object)
PAIRS = np.zeros(2, dtype=[("a", ">i4"), ("b", "f8")])

ODD = {
    "latin-1": (Table, np.array([b"caf\xe9", b"\x80"])),
    "masked bytes": (Table, MaskedColumn([b"\xff", b"\xfe"], mask=[True, False])),
    "vector of bytes": (Table, np.array([[b"\xff", b"a"], [b"b", b"c"]])),
    "surrogates": (Table, np.array(["caf\udce9", "\ud800"])),
    "complex": (Table, np.array([1j, 2])),
    "long double": (Table, np.ones(2, np.longdouble)),
    "half": (Table, np.ones(2, np.float16)),
    "minutes": (Table, np.array([1, 2], "datetime64[m]")),
    "times": (Table, Time(["2020-01-01", "2021-01-01"])),
    "records": (Table, PAIRS),
    "masked records": (Table, MaskedColumn(PAIRS, mask=[(True, False), (False, False)])),
    "raw bytes": (Table, np.array([b"\xff\x00", b"ab"], "V2")),
    "ragged": (Table, RAGGED),
    "no elements": (Table, np.zeros((2, 0))),
    "ragged list": (dict, [[1], [2, 3]]),
    "huge": (dict, [10**30, 1]),
    "byte objects": (pd.DataFrame, pd.Series([b"\xff", np.nan])),
    "surrogate objects": (pd.DataFrame, pd.Series(["\udcff", None], dtype=object)),
    "dicts": (pd.DataFrame, [{"a": 1, "b": 2}, {"a": 3, "b": 4}]),
    "empty dicts": (pd.DataFrame, [{}, {}]),
    "decimals": (pd.DataFrame, [decimal.Decimal("1.5"), None]),
    "mixed categories": (pd.DataFrame, pd.Categorical([1, "a"])),
    "sparse": (pd.DataFrame, pd.arrays.SparseArray([0.0, np.nan])),
    "intervals": (pd.DataFrame, pd.cut([1, 2], 2)),
    "periods": (pd.DataFrame, pd.period_range("2020", periods=2, freq="M")),
    "zoned": (pd.DataFrame, pd.date_range("2020", periods=2, tz="UTC")),
    "polars bytes": (pl.DataFrame, [b"\xff", None]),
    "polars objects": (pl.DataFrame, pl.Series([object(), object()], dtype=pl.Object)),
    "polars 128 bits": (pl.DataFrame, pl.Series([10**30, 1], dtype=pl.Int128)),
    "polars categories": (pl.DataFrame, pl.Series(["a", "b"], dtype=pl.Categorical)),
    "arrow dates": (pa.table, [datetime.date(2020, 1, 1), None]),
    "arrow maps": (pa.table, pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int8()))),
}


def use_everywhere(table, folder, expected):
    assert "for lbol" in agnometer.inspect(table)
    assert len(agnometer.sed(table)["bands"]["band"])
    assert "group_id" in agnometer.inspect(agnometer.match(table, radius="1arcsec"))
    agnometer.write(table, folder / "all.fits")
    assert len(agnometer.read(folder / "all.fits")) == len(expected)
    for options in ({}, {"report": folder / "a.html"}, {"output": folder / "a.parquet"}):
        result = agnometer.lbol(table, **options)
        assert_array_equal(np.asarray(result["log_lbol"]), expected)
        yield result


@pytest.mark.parametrize("name", ODD)
def test_an_odd_column_stops_nothing(name, tmp_path):
    make, column = ODD[name]
    expected = agnometer.lbol(PLAIN)
    for result in use_everywhere(make({"odd": column} | PLAIN), tmp_path, expected["log_lbol"]):
        names = getattr(result, "column_names", None) or list(getattr(result, "columns", result))
        assert names == ["odd", *expected]


@pytest.mark.filterwarnings("ignore:.*not used")
def test_stripe_82x_as_astropy_reads_it(data, tmp_path):
    path = data / "quasars/s82x_ananna17_z_lt_1.fits"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        table = Table.read(path)
    assert len(list(use_everywhere(table, tmp_path, agnometer.lbol(path)["log_lbol"]))) == 3


def test_text_is_read_as_the_command_reads_a_fits_file(tmp_path):
    table = Table({"name": np.array([b"caf\xe9 ", "café".encode(), b"a\0\xff"])})
    for given in (table, table.as_array(), {"name": np.array(table["name"]).astype(object)}):
        assert list(agnometer.select(given)["name"]) == ["café", "café", "a"]


def test_names_and_notes_need_not_be_valid_text():
    table = Table({"caf\udce9": [1]}, meta={"NOTE": "caf\udce9"})
    table.columns[0].description = "\ud800"
    result = agnometer.select(table)
    assert (result.colnames, result.meta["NOTE"]) == (["café"], "café")


def test_arrays_of_varying_length_stay_numbers(tmp_path):
    fits.BinTableHDU.from_columns([fits.Column("v", "PE()", array=RAGGED)]).writeto(tmp_path / "v")
    agnometer.write(Table.read(tmp_path / "v", format="fits"), tmp_path / "v.parquet")
    assert agnometer.read(tmp_path / "v.parquet", kind="arrow")["v"].to_pylist() == [[1], [1, 1]]
