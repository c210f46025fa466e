"""The interface of the code of Chen et al. 2025."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from . import _native
from ._errors import DataError
from ._warnings import FlaggedRowsWarning, count_flagged, warn

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class QSOLbol:
    """Luminosities by the paper's self-organising map, from bare arrays.

    After `calculate`, `status` holds each source's status, as the column `lbol_status` would.
    """

    def __init__(self) -> None:
        self.status: list[str] = []

    def calculate(
        self,
        wave: ArrayLike,
        mags: ArrayLike,
        mags_err: ArrayLike,
        z: ArrayLike,
        f_isotropy: bool = False,
        scale: bool = False,
        wave_range: tuple[float, float] | None = None,
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Returns log10 L_bol in erg/s and its one-sigma error, NaN where there is none.

        Args:
            wave: Observed wavelengths in Angstrom, rows by bands, or one row for all. A point at
                rest 2 keV is the X-ray measurement.
            mags: AB magnitudes, rows by bands, NaN where missing, already corrected for
                extinction, the IGM and emission lines.
            mags_err: Their errors.
            z: Redshifts, of shape (n,) or (n, 1).
            f_isotropy: Multiply by 0.75 for the viewing angle.
            scale: Rescale sources fainter or brighter than the map.
            wave_range: The rest-frame range in Hz. The default is 4 um to 10 keV.
        """
        import numpy as np
        import pyarrow as pa

        def numbers(values: ArrayLike, unit: str | None = None) -> NDArray[np.float64]:
            if unit and getattr(values, "unit", None) is not None:
                from astropy import units

                values = units.Quantity(values).to_value(unit, units.spectral())
            plain: NDArray[np.float64] = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
            return plain

        magnitudes, redshifts = np.atleast_2d(numbers(mags)), numbers(z).ravel()
        if magnitudes.ndim != 2 or len(magnitudes) != len(redshifts):
            raise DataError(
                f"mags has shape {magnitudes.shape} and z has {len(redshifts)} values; "
                "mags needs one row for each redshift"
            )
        given = {
            "wave": numbers(wave, "Angstrom"),
            "mags": magnitudes,
            "mags_err": numbers(mags_err),
        }
        for name, values in given.items():
            if values.shape not in (
                magnitudes.shape,
                magnitudes.shape[1:],
                (1, magnitudes.shape[1]),
                (),
            ):
                raise DataError(f"{name} has shape {values.shape}, but mags has {magnitudes.shape}")
        points = {
            name: np.broadcast_to(values, magnitudes.shape).ravel()
            for name, values in given.items()
        }
        ends = None if wave_range is None else numbers(wave_range, "Hz").tolist()
        answers = _native.estimate_listed(
            pa.record_batch(points),
            redshifts.tolist(),
            bool(f_isotropy),
            bool(scale),
            ends and tuple(ends),
        )

        self.status = answers["status"].to_pylist()
        if counts := count_flagged(Counter(self.status)):
            warn(f"sources are flagged ({counts}); see the attribute `status`", FlaggedRowsWarning)
        return np.array(answers["log_lbol"]), np.array(answers["error"])
