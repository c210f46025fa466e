"""What the command warns of, Python warns of."""

import re
import subprocess
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from astropy.io import fits
from astropy.table import Table

import agnometer
from agnometer import AgnometerWarning, FlaggedRowsWarning

OVERFLOW = """<VOTABLE version="1.4"><RESOURCE><INFO name="QUERY_STATUS" value="OVERFLOW"/>
<TABLE><FIELD name="a" datatype="int"/><DATA><TABLEDATA><TR><TD>1</TD></TR></TABLEDATA></DATA>
</TABLE></RESOURCE></VOTABLE>"""
BRIGHT = {"ebv": 0, "ps1_g_ab": 19, "ps1_r_ab": 19}


def printed_warnings(finished):
    return re.findall(r"^ *WARN (.*)$", finished.stderr.decode(), re.MULTILINE)


def messages(caught):
    return [str(warning.message) for warning in caught if warning.category is AgnometerWarning]


@pytest.mark.parametrize(
    ("name", "content"),
    [("commas.tsv", "a\tb\n1,5\t2\n2,5\t3\n"), ("query.vot", OVERFLOW), ("cut.fits", None)],
)
def test_a_doubtful_file_gives_the_commands_warnings(name, content, command, tmp_path):
    path = tmp_path / name
    if content is None:
        Table({"a": [1, 2]}).write(path)
        path.write_bytes(path.read_bytes()[:-100])
    else:
        path.write_text(content)
    expected = printed_warnings(command("convert", path))
    assert expected
    with pytest.warns(AgnometerWarning) as caught:
        agnometer.read(path)
    assert messages(caught) == expected
    assert caught[0].filename == __file__


def test_tables_in_memory_outputs_and_spectra_warn_too(tmp_path):
    hours = {"ra": np.linspace(1, 23, 20), "dec": np.linspace(-60, 60, 20)}
    with pytest.warns(AgnometerWarning, match="never passes 24"):
        agnometer.match(hours, radius="1arcsec")

    old = Table({"ra": [10.0], "dec": [20.0]})
    old["ra"].meta["frame"] = "fk4 B1950"
    with pytest.warns(AgnometerWarning, match="cannot say that `ra` is in the frame fk4"):
        agnometer.write(old, tmp_path / "old.csv")

    spectra = [tmp_path / "a.pha", tmp_path / "b.pha"]
    for path in spectra:
        fits.PrimaryHDU().writeto(path)
    with pytest.warns(AgnometerWarning) as caught:
        agnometer.fit(spectra, redshift=0.1, nh_gal=1e20)
    assert [message[:6] for message in messages(caught)] == ["row 1:", "row 2:"]


def test_a_call_that_fails_still_warns(command, tmp_path):
    path = tmp_path / "query.vot"
    path.write_text(OVERFLOW)
    with pytest.raises(subprocess.CalledProcessError) as failure:
        command("lbol", path)
    with pytest.warns(AgnometerWarning) as caught, pytest.raises(agnometer.DataError):
        agnometer.lbol(path)
    assert messages(caught) == printed_warnings(failure.value)


def test_each_of_many_calls_at_once_gets_only_its_own_warning(tmp_path):
    def complaint(number):
        path = tmp_path / f"{number}.tsv"
        path.write_text(f"column_{number}\tb\n" + ("1,5\t2\n" if number % 2 else "1\t2\n") * 20_000)
        try:
            agnometer.read(path, kind="arrow")
        except AgnometerWarning as warning:
            return re.findall(r"column_(\d+)", str(warning))
        return []

    with warnings.catch_warnings(), ThreadPoolExecutor(12) as threads:
        warnings.simplefilter("error", AgnometerWarning)
        found = list(threads.map(complaint, range(24)))
    assert found == [[str(number)] * (number % 2) for number in range(24)]


def test_flagged_rows_are_counted_once(quasars):
    table = quasars.copy()
    table["redshift"][:3], table["redshift"][3:5] = np.nan, 19
    with pytest.warns(FlaggedRowsWarning) as caught:
        result = agnometer.lbol(table)
    (warning,) = caught
    text, statuses = str(warning.message), Counter(result["lbol_status"].tolist())
    assert text.startswith(f"lbol flagged {600 - statuses.pop('ok')} of 600 rows (")
    assert "({1} {0}".format(*statuses.most_common(1)[0]) in text
    assert f"; {np.isnan(result['log_lbol']).sum()} got no number; row 4: " in text

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        agnometer.lbol(quasars[result["lbol_status"] == "ok"])


def test_a_pipeline_counts_for_each_step(tmp_path):
    (tmp_path / "p.toml").write_text('[[steps]]\ncommand = "lbol"\nname = "x"\ninput = "mine"\n')
    mine = pd.DataFrame({"z": [np.nan]} | BRIGHT)
    with pytest.warns(FlaggedRowsWarning, match=r"lbol \(x\) flagged 1 of 1 rows \(1 no_redshift"):
        agnometer.run(tmp_path / "p.toml", tables={"mine": mine})


def test_only_the_first_partition_is_counted():
    frame = dd.from_pandas(pd.DataFrame({"z": [np.nan] * 6} | BRIGHT), npartitions=3)
    with pytest.warns(FlaggedRowsWarning, match="flagged 2 of 2 rows") as caught:
        agnometer.lbol(frame).compute()
    assert [warning.category for warning in caught].count(FlaggedRowsWarning) == 1


def test_what_a_summary_doubts_is_a_warning():
    with pytest.warns(AgnometerWarning, match="not used: W1"):
        agnometer.lbol({"z": 1, "W1": 15.0} | BRIGHT)
    with pytest.warns(AgnometerWarning) as caught:
        agnometer.match({"name": ["a b", None]}, {"name": ["AB"]}, on="name")
    assert [message.split(": ")[1] for message in messages(caught)] == ["skipped", "hint"]
