"""Every command is a function, and gives the command's table."""

import re
import typing

import pyarrow.parquet as pq
import pytest
from astropy.io import fits
from astropy.table import Table
from numpy.testing import assert_array_equal

import agnometer

OTHER_NAMES = {"show sed": "sed", "show posterior": "nh_posterior"}


def test_every_command_is_a_function(command):
    def listed(*words):
        _, _, rest = command(*words, "--help").stdout.decode().partition("\nCommands:\n")
        names = re.findall(r"^  (\S+)", rest.partition("\n\n")[0], re.MULTILINE)
        return [name for name in names if name != "help"]

    commands = [(first, second) for first in listed() for second in listed(first) or [None]]
    assert {("lbol", None), ("train", "nh"), ("run", None)} < set(commands)
    for first, second in commands:
        other_name = OTHER_NAMES.get(f"{first} {second}")
        name = other_name or first.replace("-", "_")
        assert name in agnometer.__all__
        if second and not other_name:
            choices = typing.get_type_hints(getattr(agnometer, name))["what"]
            assert second in typing.get_args(choices)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("l2kev", {"photon_index": 1.9}),
        ("select", {"where": "redshift > 1", "sort": "redshift desc", "top": 7}),
        ("unique", {"by": "group", "highest": "redshift"}),
        ("match", {"radius": "3deg"}),
    ],
)
def test_a_function_gives_its_commands_table(name, options, quasars, command, tmp_path):
    table = quasars.copy()
    table["group"], table["flux_0p5_2"] = table["id"] % 50, 1e-14
    agnometer.write(table, tmp_path / "in.parquet")
    flags = [f"--{option.replace('_', '-')}={value}" for option, value in options.items()]
    command(name, tmp_path / "in.parquet", *flags, "-o", tmp_path / "out.parquet")
    expected = pq.read_table(tmp_path / "out.parquet")
    result = getattr(agnometer, name)(table, **options)
    assert result.colnames == expected.column_names
    for column in result.itercols():
        if column.dtype.kind == "f":
            assert_array_equal(column, expected[column.name].to_numpy())


def test_blends_are_rejected():
    sources = {"id": [1, 2], "ra": [30.0, 40.0], "dec": [0.0, 0.0]}
    neighbours = {"ra": [30.0], "dec": [2 / 3600]}
    assert list(agnometer.reject_blends(sources, neighbours, radius="3arcsec")["id"]) == [2]


def test_files_are_converted_and_surveys_simulated(tmp_path):
    assert agnometer.simulate("surveys", 100, paper="silver2023", output=tmp_path / "s") is None
    assert len(list((tmp_path / "s").iterdir())) > 1
    (tmp_path / "a.csv").write_text("a\n1.5\n")
    agnometer.convert(tmp_path / "a.csv", tmp_path / "a.dat", format="fits")
    assert list(Table.read(tmp_path / "a.dat", format="fits")["a"]) == [1.5]


@pytest.mark.parametrize("kind", ["astropy", "pandas", "arrow"])
def test_results_record_every_step(kind):
    def record(table):
        if kind == "arrow":
            return {key.decode(): text.decode() for key, text in table.schema.metadata.items()}
        return table.meta if kind == "astropy" else table.attrs

    simulated = agnometer.simulate("quasars", 300, seed=7, kind=kind)
    result = agnometer.lbol(agnometer.select(simulated, where="redshift < 4"), h0=67.5)
    steps = [record(result)[f"STEP{number}"] for number in (1, 2, 3)]
    assert all(step.startswith(f"agnometer {agnometer.__version__} ") for step in steps)
    assert "seed = 7" in steps[0] and "redshift < 4" in steps[1] and "h0 = 67.5" in steps[2]
    assert "checksum" in record(result)["MODEL3"]
    assert "STEP2" not in record(simulated)


def test_the_record_survives_a_file(quasars, tmp_path):
    result = agnometer.lbol(quasars[:3])
    agnometer.write(result, tmp_path / "a.fits")
    assert fits.getheader(tmp_path / "a.fits", 1)["STEP2"] == result.meta["STEP2"]
