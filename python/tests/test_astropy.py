"""SkyCoord columns and cosmologies."""

import dask.dataframe as dd
import numpy as np
import pytest
from astropy import units
from astropy.coordinates import SkyCoord
from astropy.cosmology import WMAP9, FlatLambdaCDM, FlatwCDM, LambdaCDM, Planck18
from astropy.table import QTable, Table
from numpy.testing import assert_allclose, assert_array_equal

import agnometer


@pytest.mark.parametrize("rows", [3, 300])
@pytest.mark.parametrize("make", [Table, QTable, dict])
@pytest.mark.parametrize(
    ("name", "frame"), [("coord", "icrs"), ("where", "galactic"), ("b1950", "fk4")]
)
def test_a_sky_coord_gives_the_extinction_of_its_position(name, frame, make, rows, quasars):
    plain = quasars[:rows].copy()
    del plain["ebv"]
    sky = SkyCoord(plain["ra"].value, plain["dec"].value, unit="deg").transform_to(frame)
    columns = {key: plain[key].value for key in plain.colnames if key not in ("ra", "dec")}
    given = make({"log_lbol": np.zeros(rows), name: sky} | columns)
    result, expected = (agnometer.lbol(table, method="integrate") for table in (given, plain))
    assert_allclose(result["log_lbol"], expected["log_lbol"], atol=1e-6)
    assert list(result.keys())[:2] == ["log_lbol_in", name]
    assert len(result.keys()) == len(expected.keys())
    assert result[name].frame.name == frame


def test_sky_coords_are_matched_and_come_back(tmp_path):
    here = SkyCoord([30, 40], [-5, 60], unit="deg")
    near = here[:1].directional_offset_by(1 * units.rad, 0.7 * units.arcsec)
    left, right = Table({"coord": here}), Table({"coord": near.galactic})
    joined = agnometer.match(left, right, radius="1arcsec", join="left")
    assert_allclose(joined["separation_arcsec"], [0.7, np.nan], atol=1e-6)
    assert_allclose(joined["coord"].separation(joined["coord_right"]).arcsec[0], 0.7, atol=1e-6)

    assert agnometer.select(left, where="dec > 0")["coord"].ra.deg == [40]
    agnometer.write(left, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().splitlines()[0] == "coord.ra,coord.dec"


def test_a_second_sky_coord_can_be_chosen():
    left = {"a": SkyCoord([30], [0], unit="deg"), "b": SkyCoord([50], [0], unit="deg")}
    right = {"ra": [50.0], "dec": [0.0]}
    assert len(agnometer.match(left, right, radius="1arcsec")["a"]) == 0
    assert len(agnometer.match(left, right, radius="1arcsec", left_position="b.ra,b.dec")["a"]) == 1


@pytest.mark.parametrize("kind", ["astropy", "arrow"])
def test_a_table_that_was_read_keeps_its_frame(kind, quasars, tmp_path):
    plain = quasars[:300].copy()
    del plain["ebv"]
    old = plain.copy()
    old["coord"] = SkyCoord(plain["ra"], plain["dec"]).fk4
    del old["ra", "dec"]
    old.write(tmp_path / "old.ecsv")
    result = agnometer.lbol(agnometer.read(tmp_path / "old.ecsv", kind=kind), method="integrate")
    expected = agnometer.lbol(plain, method="integrate")
    assert_allclose(np.asarray(result["log_lbol"]), expected["log_lbol"], atol=1e-4)


@pytest.mark.parametrize("cosmology", [Planck18, WMAP9, FlatLambdaCDM(50, 1.0)])
def test_luminosities_follow_an_astropy_cosmology(cosmology):
    z = np.array([0.05, 1, 6] * 100)
    table = {"z": z, "flux_0p5_2": np.full(300, 1e-14)}
    usual, own = (agnometer.l2kev(table, nh_gal=1e20, cosmology=c) for c in (None, cosmology))
    ratio = cosmology.luminosity_distance(z) / FlatLambdaCDM(70, 0.3).luminosity_distance(z)
    assert_allclose(own["log_l2kev"] - usual["log_l2kev"], 2 * np.log10(ratio.value), atol=1e-3)


def test_a_cosmology_reaches_every_kind_of_call(quasars):
    options = {"cosmology": FlatLambdaCDM(60, 0.25), "method": "integrate"}
    expected = agnometer.lbol(quasars, h0=60, omega_m=0.25, method="integrate")["log_lbol"]
    lazy = agnometer.lbol(dd.from_pandas(quasars.to_pandas(), npartitions=2), **options)
    assert_array_equal(lazy.compute()["log_lbol"], expected)
    assert "h0 = 60.0, omega_m = 0.25" in agnometer.sed(quasars, **options).meta["STEP1"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cosmology": LambdaCDM(70, 0.3, 0.6)}, "distances differ"),
        ({"cosmology": FlatwCDM(70, 0.3, w0=-0.9)}, "distances differ"),
        ({"cosmology": Planck18, "h0": 70}, "not both"),
        ({"cosmology": "Planck18"}, "give an astropy cosmology"),
    ],
)
def test_a_cosmology_that_cannot_be_followed_is_refused(options, message, quasars):
    with pytest.raises(agnometer.OptionError, match=message):
        agnometer.lbol(quasars, **options)
