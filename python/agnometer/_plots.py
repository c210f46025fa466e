"""One source's SED or posterior, drawn with matplotlib."""

from typing import Any

import numpy as np

from ._sources import Arrays

# For each use of a band: its legend, the column that is drawn, and its style.
_BANDS: list[tuple[str, str, str, dict[str, Any]]] = [
    ("detection", "Observed", "log_observed", {"marker": "o", "color": "k", "mfc": "none"}),
    ("upper_limit", "Upper limit", "log_luminosity", {"marker": "v", "color": "C3"}),
    ("rejected", "Rejected", "log_observed", {"marker": "x", "color": "C4"}),
    ("left_out", "Not used", "log_observed", {"marker": "^", "color": "grey", "mfc": "none"}),
]
_PARTS = [
    ("log_host", "Host", "C2:"),
    ("log_nucleus_seen", "Nucleus, as seen", "C1-"),
    ("log_nucleus", "Nucleus, before dust", "C1--"),
]
# The width given to the posterior's two end cells, which have none of their own.
_END_DEX = 0.25


def draw_sed(axes: Any, sed: Arrays) -> None:
    bands, curve = sed["bands"], sed["curve"]
    wavelength, middle, error = curve["wavelength"], curve["log_luminosity"], curve["error"]
    if (error > 0).any():
        axes.fill_between(
            wavelength, middle - error, middle + error, color="C0", alpha=0.2, label="68 % range"
        )
    observed = curve["use"] == "observed"
    if observed.any():
        axes.plot(wavelength, np.where(observed, middle, np.nan), "C0-", label="SED")
    if not observed.all():
        axes.plot(wavelength, middle, "C0--", label="Predicted")
    for name, label, style in _PARTS:
        if np.isfinite(curve[name]).any():
            axes.plot(wavelength, curve[name], style, linewidth=1, label=label)
    for use, label, name, marks in _BANDS:
        if (chosen := (bands["use"] == use) & np.isfinite(bands[name])).any():
            axes.plot(bands["wavelength"][chosen], bands[name][chosen], ls="", label=label, **marks)
    used = bands["use"] == "detection"
    if used.any():
        points = (bands[name][used] for name in ("wavelength", "log_luminosity", "error"))
        axes.errorbar(*points, fmt="o", color="C3", markersize=3.5, label="Corrected")
    # The host and a dusty ultraviolet fall far below the bands, and would stretch the axis.
    values = np.concatenate([bands["log_observed"], bands["log_luminosity"][used]])
    if (values := values[np.isfinite(values)]).size:
        top = np.nanmax(np.concatenate([values, middle, curve["log_nucleus"]]))
        x_rays = np.nanmin(middle[wavelength < 100], initial=np.inf)
        axes.set_ylim(min(values.min() - 1.5, x_rays - 0.5), top + 0.3)
    axes.set(xscale="log", xlabel="Rest wavelength (Å)", ylabel=r"log $\nu L_\nu$ (erg s$^{-1}$)")
    _label(axes, r"log $L_\mathrm{bol}$", sed.facts["log_lbol"])


def draw_posterior(axes: Any, cells: Arrays) -> None:
    inner = cells["log_nh_to"][:-1]
    edges = np.concatenate([[inner[0] - _END_DEX], inner, [inner[-1] + _END_DEX]])
    posterior, prior = (cells[name] / np.diff(edges) for name in ("posterior", "prior"))
    axes.stairs(posterior, edges, fill=True, color="C0", alpha=0.6, label="Posterior")
    axes.stairs(prior, edges, color="k", linestyle="--", label="Prior")
    likelihood = cells["likelihood"] * posterior.max()
    axes.plot((edges[1:] + edges[:-1]) / 2, likelihood, "C1-", label="Likelihood (scaled)")
    axes.set(
        xlim=(edges[0], edges[-1]),
        xlabel=r"log $N_\mathrm{H}$ (cm$^{-2}$)",
        ylabel=r"Probability (dex$^{-1}$)",
    )
    _label(axes, r"log $N_\mathrm{H}$", cells.facts["log_nh"])


def _label(axes: Any, quantity: str, answer: str) -> None:
    axes.set_title(f"{quantity} = {answer}", loc="right", fontsize="medium")
    axes.legend(fontsize="small")
