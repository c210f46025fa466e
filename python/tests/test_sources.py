"""Single sources, as arrays and as plots."""

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import agnometer

matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize(
    "sources", [[4, 1], (4, "2"), range(4, 0, -3), np.array([b"5", b"2"]), pd.Series([4, 1])]
)
def test_a_list_of_sources_gives_a_list_in_its_order(sources, agn, quasars):
    thick = agnometer.nh(agn[:5])["p_compton_thick"][[4, 1]]
    posteriors = agnometer.nh_posterior(agn, sources)
    found = [cells["posterior"][cells["log_nh"] > 24].sum() for cells in posteriors]
    assert_allclose(found, thick, atol=1e-5)
    assert_array_equal(
        agnometer.sed(quasars, sources)[1]["curve"]["log_luminosity"],
        agnometer.sed(quasars[1:2])["curve"]["log_luminosity"],
    )


@pytest.mark.parametrize("source", [-1, 1.5, None, True, [[0]], np.array([True, False])])
def test_what_is_no_source_is_refused(source, agn):
    with pytest.raises(agnometer.OptionError, match="`source`"):
        agnometer.nh_posterior(agn, source)


def test_the_source_of_a_list_that_has_no_answer_is_named(agn):
    table = agn[:3].copy()
    table["redshift"][2] = np.nan
    with pytest.raises(agnometer.DataError, match="^source 2: .*no posterior"):
        agnometer.nh_posterior(table, [0, 2])


def test_a_source_of_a_file_can_be_saved_too(quasars, tmp_path):
    agnometer.write(quasars[:2], tmp_path / "in.fits")
    sed = agnometer.sed(tmp_path / "in.fits", 1, output=tmp_path / "sed.csv")
    assert len(agnometer.read(tmp_path / "sed.csv")) == sum(len(sed[part]["use"]) for part in sed)


@pytest.mark.parametrize("method", ["decompose", "posterior", "integrate", "som", "bc"])
def test_an_sed_is_plotted_at_the_catalogues_values(method, tmp_path):
    source = {"name": r"$\bad$", "z": 1, "ebv": 0, "ps1_g_ab": 20, "ps1_i_ab": 20}
    axes = agnometer.plot("lbol", source, r"$\bad$", method=method)
    (observed,) = (line for line in axes.lines if line.get_label() == "Observed")
    # AB 20 at z = 1 is 44.97668 at rest 3000 A.
    assert len(observed.get_xdata()) == 2
    assert_allclose(
        observed.get_ydata(), 44.97668 + np.log10(3000 / observed.get_xdata()), atol=1e-3
    )
    assert f"{agnometer.lbol(source, method=method)['log_lbol'][0]:.3f}" in axes.get_title("right")
    axes.figure.savefig(tmp_path / "sed.png", dpi=30)


def test_a_posterior_is_plotted_as_a_density_on_the_given_axes(agn):
    _, given = plt.subplots()
    assert agnometer.plot("nh", agn, 7, ax=given) is given
    heights, edges, _ = given.patches[0].get_data()
    areas = heights * np.diff(edges)
    expected = [1, agnometer.nh(agn[7:8])["p_compton_thick"][0]]
    assert_allclose([areas.sum(), areas[edges[:-1] >= 24].sum()], expected, atol=1e-5)


def test_a_mistaken_plot_leaves_no_figure(agn):
    for arguments in [(agn, 0), ("nh", agn, [0, 1]), ("nh", agn, "nobody")]:
        with pytest.raises(agnometer.AgnometerError):
            agnometer.plot(*arguments)
    assert not plt.get_fignums()
