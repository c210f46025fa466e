"""The interface of the paper's code."""

import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM
from numpy.testing import assert_allclose, assert_array_equal

import agnometer
from agnometer import QSOLbol

WAVE = np.array([1530.0, 2300, 3590, 4700, 6180, 7500, 8900, 12500, 22000, 33700, 46200, 120000])
MAGS = np.array([20.4, 19.6, 19.2, 19.1, 18.9, 18.9, 18.8, 18.7, 18.3, 17.6, 17.1, 16.2])
Z = np.array([1.0, 1.3])
ERRORS = np.full((2, len(WAVE)), 0.05)


def by_lbol(**columns):
    table = {f"b{n}x_ab": [mag] * 2 for n, mag in enumerate(MAGS)}
    table |= {f"b{n}x_err": [0.05] * 2 for n in range(len(MAGS))} | {"redshift": Z} | columns
    bands = {f"b{n}x": f"{wave}A" for n, wave in enumerate(WAVE)}
    return agnometer.lbol(
        table, band=bands, method="som", no_rescale=True, already_corrected="extinction,igm,lines"
    )


def test_it_is_the_som_method_for_either_shape_of_wave_and_z():
    expected = by_lbol()
    for wave, z in [(WAVE, Z), ([WAVE, WAVE], Z[:, None])]:
        log_lbol, error = QSOLbol().calculate(wave, [MAGS, MAGS], ERRORS, z)
        assert_array_equal(log_lbol, expected["log_lbol"])
        assert_allclose(error, expected["log_lbol_hi"] - expected["log_lbol"])


def test_a_point_at_rest_2_kev_is_the_xray_measurement():
    log_l2kev = 45.3
    wave = 6.19921 * (1 + Z)
    area = 4 * np.pi * FlatLambdaCDM(70, 0.3).luminosity_distance(Z).to_value("cm") ** 2
    mag = -2.5 * np.log10(10**log_l2kev / area / (2.99792458e18 / wave)) - 48.6
    log_lbol, _ = QSOLbol().calculate(
        np.c_[[WAVE] * 2, wave], np.c_[[MAGS] * 2, mag], np.c_[ERRORS, [0.1] * 2], Z
    )
    assert_array_equal(log_lbol, by_lbol(log_l2kev=[log_l2kev] * 2)["log_lbol"])
    assert (log_lbol != by_lbol()["log_lbol"]).all()


def test_isotropy_and_range():
    def calculate(**options):
        return QSOLbol().calculate(WAVE, [MAGS, MAGS], ERRORS, Z, **options)[0]

    assert_allclose(calculate(f_isotropy=True) - calculate(), np.log10(0.75))
    # Table 1 of the paper: BC3000 is 2.86 from 1 um and 3.72 from 4 um.
    assert_allclose(
        calculate(wave_range=(3e14, 2.418e18)) - calculate(), np.log10(2.86 / 3.72), atol=0.05
    )
    with pytest.raises(ValueError, match="wave_range"):
        calculate(wave_range=(1000, 2000))


def test_a_row_without_data_is_nan_and_is_announced():
    calculator = QSOLbol()
    with pytest.warns(UserWarning, match="too_few_bands"):
        log_lbol, _ = calculator.calculate(WAVE, [MAGS, MAGS * np.nan], ERRORS, Z)
    assert np.isfinite(log_lbol).tolist() == [True, False]
    assert calculator.status == ["ok", "too_few_bands"]
    with pytest.raises(ValueError, match="shape"):
        calculator.calculate(WAVE, np.transpose([MAGS, MAGS]), ERRORS, Z)
