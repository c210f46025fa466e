"""An astropy cosmology as the options `h0` and `omega_m`."""

from typing import Any

import numpy as np

from ._arrays import is_instance
from ._errors import OptionError

# Distances must agree to this share, which is under 0.001 dex in luminosity, at these redshifts.
_TOLERANCE = 1e-3
_REDSHIFTS = (0.1, 0.5, 1, 2, 4, 8, 15)


def with_cosmology(options: dict[str, Any]) -> dict[str, Any]:
    """`options` with the flat Lambda-CDM universe that stands for its `cosmology`."""
    options = dict(options)
    given = options.pop("cosmology", None)
    if given is None:
        return options
    if not is_instance(given, "astropy.cosmology", "FLRW"):
        raise OptionError(
            "option `cosmology`: give an astropy cosmology, such as astropy.cosmology.Planck18"
        )
    if options.get("h0") is not None or options.get("omega_m") is not None:
        raise OptionError("option `cosmology`: give it or `h0` and `omega_m`, not both")
    from astropy.cosmology import FlatLambdaCDM

    # Where it matters for distances, massive neutrinos are matter.
    omega_m = round(float(given.Om0 + given.Onu0), 6)
    ours = FlatLambdaCDM(given.H0, omega_m).luminosity_distance(_REDSHIFTS)
    misfit = float(np.abs(ours / given.luminosity_distance(_REDSHIFTS) - 1).max())
    if not misfit <= _TOLERANCE:
        raise OptionError(
            f"option `cosmology`: its distances differ by up to {100 * misfit:.1f} % from those "
            "of a flat Lambda-CDM universe, the only kind that agnometer computes; for `lbol`, "
            "add the column distance_mpc = cosmology.luminosity_distance(redshift) instead"
        )
    return options | {"h0": float(given.H0.to_value("km / (s Mpc)")), "omega_m": omega_m}
