"""Dask and LSDB give what one process gives."""

import os
import signal

import dask.dataframe as dd
import lsdb
import pandas as pd
import pyarrow as pa
import pytest
from distributed import Client, LocalCluster, as_completed, futures_of
from numpy.testing import assert_array_equal

import agnometer
from agnometer._frames import Partition

# Set AGNOMETER_CLUSTER_ROWS to 5000000 for the full-size run.
ROWS = int(os.environ.get("AGNOMETER_CLUSTER_ROWS", 100_000))
PARTITIONS = 20


def test_a_cluster_gives_the_values_of_one_process_though_a_worker_dies(tmp_path):
    for part in range(PARTITIONS):
        agnometer.simulate(
            "quasars", ROWS // PARTITIONS, seed=part, output=tmp_path / f"part{part:02}.parquet"
        )
    columns = ["log_lbol", "log_lbol_lo", "log_lbol_hi", "lbol_status"]
    expected = agnometer.lbol(agnometer.read(tmp_path, kind="arrow")).select(columns).to_pandas()

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        workers = list(client.run(os.getpid).values())
        running = agnometer.lbol(dd.read_parquet(tmp_path))[columns].persist()
        next(as_completed(futures_of(running)))
        os.kill(workers[0], signal.SIGKILL)
        assert not all(future.done() for future in futures_of(running))
        result = running.compute()

    assert len(result) == ROWS
    for column in columns:
        assert_array_equal(result[column].to_numpy(), expected[column].to_numpy())


def test_the_result_is_lazy_but_mistakes_are_raised_at_once(agn):
    def explode(frame):
        raise RuntimeError("computed")

    frame = dd.from_pandas(agn.to_pandas(), npartitions=3)
    assert "log_nh" in agnometer.nh(frame.map_partitions(explode, meta=frame._meta)).columns
    with pytest.raises(agnometer.DataError, match="redshift"):
        agnometer.nh(frame.drop(columns="redshift"))
    assert_array_equal(agnometer.nh(frame).compute()["log_nh"], agnometer.nh(agn)["log_nh"])


def test_a_small_partition_of_bad_rows_is_only_flagged():
    frame = pd.DataFrame({"z": [1.0] * 4 + [19.0] * 2, "ebv": 0, "ps1_g_ab": 19, "ps1_r_ab": 19})
    statuses = agnometer.lbol(dd.from_pandas(frame, npartitions=3)).compute()["lbol_status"]
    assert list(statuses) == list(agnometer.lbol(frame)["lbol_status"])
    assert list(statuses[-2:]) == ["bad_redshift"] * 2


def test_l2kev_is_lazy_too_but_a_selection_is_not():
    frame = pd.DataFrame({"z": [0.5, 1, 2], "nh_gal": 1e20, "flux_0p5_2": 1e-14})
    lazy = agnometer.l2kev(dd.from_pandas(frame, npartitions=2))
    assert_array_equal(lazy.compute()["log_l2kev"], agnometer.l2kev(frame)["log_l2kev"])
    with pytest.raises(TypeError, match="compute"):
        agnometer.select(lazy, top=1)


def test_an_added_column_of_arrays_can_be_saved(tmp_path):
    def extend(frame):
        pairs = pa.array([[a, -a] for a in frame["a"]], pa.list_(pa.float64(), 2))
        return Partition().extend(frame, {}, pa.table({"pairs": pairs}))

    frame = dd.from_pandas(pd.DataFrame({"a": [1.0, 2.0]}), npartitions=2)
    frame.map_partitions(extend, meta=extend(frame._meta)).to_parquet(tmp_path)
    assert_array_equal(agnometer.read(tmp_path)["pairs"], [[1, -1], [2, -2]])


def test_an_lsdb_catalogue_stays_one(quasars):
    catalogue = lsdb.from_dataframe(
        quasars.to_pandas(), lowest_order=0, highest_order=1, margin_threshold=None
    )
    lazy = agnometer.lbol(catalogue)
    assert isinstance(lazy, lsdb.Catalog)
    result = lazy.compute().sort_values("id")
    assert_array_equal(
        result["log_lbol"].to_numpy(dtype=float), agnometer.lbol(quasars)["log_lbol"]
    )
