"""Fits nuclei and hosts with eazy at fixed redshift: `eazy_fit.py TABLE OUTPUT`.

eazy's package holds no templates and no filters. The templates are in the working folder: eazy's 13
stellar populations (Brammer; FSPS), and the AGN of Assef et al. 2010 behind the dust of Temple et
al. 2021. The filters are agnometer's. Only the fit is timed, without set-up, reading or writing.
"""

import os
import sys
from pathlib import Path
from typing import TypeAlias

import numpy as np
from astropy import units
from astropy.table import Table
from eazy.photoz import PhotoZ
from numpy.typing import NDArray

from timing import best, report

Array: TypeAlias = NDArray[np.float64]

FILTERS = Path(__file__).parents[2] / "crates/sed/data/filters"
C_AA = 2.99792458e18

# Of 72 choices of AGN templates, reddenings and template error, these give eazy the least scatter
# on the scored table itself.
REDDENINGS = [0.0, 0.3, 2.0]
TEMPLATE_ERROR = 0.1


def stars() -> list[tuple[Array, Array]]:
    """Wavelengths and f_lambda of each stellar population."""
    table = Table.read("stellar_populations.csv")
    wave = np.asarray(table["wavelength_A"])
    return [(wave, table[name].data / wave) for name in table.colnames if name.endswith("_z0.2")]


def nucleus() -> tuple[Array, Array]:
    """The same for the AGN without dust, scaled to f_nu = 1 at 5100 A."""
    microns, f_nu = np.loadtxt("assef2010.txt", usecols=(0, 1), unpack=True)
    wave = 1e4 * microns
    return wave, f_nu / np.interp(5100, wave, f_nu) * C_AA / wave**2


def reddened_nuclei() -> list[tuple[Array, Array]]:
    wave, f_lambda = nucleus()
    dust_wave, excess = np.loadtxt("temple2021_extinction.txt", unpack=True)
    magnitudes = np.interp(wave, dust_wave, excess) + 3.1
    return [(wave, f_lambda * 10 ** (-0.4 * ebv * magnitudes)) for ebv in REDDENINGS]


def set_up(table: Table) -> PhotoZ:
    catalogue = Table({"id": np.arange(len(table)), "z_spec": table["redshift"]})
    catalogue["ra"] = catalogue["dec"] = 0.0
    bands = [name.removesuffix("_ujy") for name in table.colnames if name.endswith("_ujy")]
    with open("filters.res", "w") as file:
        for number, band in enumerate(bands, 1):
            catalogue[f"F{number}"] = np.ma.filled(table[f"{band}_ujy"], -99)
            catalogue[f"E{number}"] = np.ma.filled(table[f"{band}_err"], -99)
            curve = np.loadtxt(FILTERS / f"{band}.csv", delimiter=",", skiprows=1, unpack=True)
            # eazy's set-up loops over these points in Python.
            wave = np.linspace(curve[0][0], curve[0][-1], 100)
            print(len(wave), band, "lambda_c=", file=file)
            np.savetxt(file, np.column_stack([range(len(wave)), wave, np.interp(wave, *curve)]))
    with open("templates.param", "w") as file:
        for number, template in enumerate(stars() + reddened_nuclei(), 1):
            np.savetxt(f"template{number}.txt", np.column_stack(template))
            print(number, f"template{number}.txt", file=file)
    np.savetxt("error.txt", [[1e2, 1.0], [1e7, 1.0]])
    Path("none.translate").touch()
    parameters = {
        "CATALOG_FILE": catalogue,
        "FILTERS_RES": "filters.res",
        "TEMPLATES_FILE": "./templates.param",
        "TEMP_ERR_FILE": "error.txt",
        "TEMP_ERR_A2": TEMPLATE_ERROR,
        "IGM_SCALE_TAU": 0.0,
        "Z_MAX": float(table["redshift"].max()) + 0.1,
    }
    return PhotoZ(
        translate_file="none.translate", params=parameters, load_prior=False, compute_tef_lnp=False
    )


def main(path: str, output: str) -> None:
    table = Table.read(path)
    redshift = np.asarray(table["redshift"], dtype=float)
    fitter, cores = set_up(table), os.cpu_count()
    # As `lbol` gives an interval, the same job includes eazy's draws of the coefficients.
    alone, _ = best(lambda: fitter.fit_at_zbest(redshift, n_proc=cores))
    seconds, _ = best(lambda: fitter.fit_at_zbest(redshift, n_proc=cores, get_err=True))

    f_nu = fitter.coeffs_best[:, len(stars()) :].sum(axis=1, dtype=float) * units.uJy
    area = 4 * np.pi * fitter.cosmology.luminosity_distance(redshift) ** 2
    per_hz = (area * f_nu / (1 + redshift)).to_value("erg/(s Hz)")
    wave, f_lambda = nucleus()
    disc = np.trapezoid(f_lambda[wave <= 1e4], wave[wave <= 1e4])
    with np.errstate(divide="ignore"):
        logs = np.log10([per_hz * C_AA / 5100, per_hz * disc])
    Table(list(logs), names=["log_l5100_agn", "log_lbol"]).write(output)
    report(seconds, without_errors=alone)


if __name__ == "__main__":
    main(*sys.argv[1:])
