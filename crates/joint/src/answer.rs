//! What the two sides together say of one source.

use bolometric::{Answer as _, Decomposed, Interval};
use obscuration::Estimate;
use status::Flags;

use crate::{Status, status::shared};

/// One source's numbers. Whatever is unknown is NaN.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Answer {
    /// The luminosities, the dust, the host and the mass.
    pub photometry: Decomposed,
    /// The column and the X-ray luminosity.
    pub xrays: Estimate,
    /// log10 of L_bol over the intrinsic 2-10 keV luminosity. It needs both sides.
    pub log_kx: Interval,
    /// The slope of the nucleus's f_nu from 2500 A to 2 keV, before dust and gas.
    pub alpha_ox: Interval,
    /// Every reason why the numbers are missing, or may lie outside their intervals.
    pub flags: Flags<Status>,
}

impl Answer {
    /// Two answers of which nothing follows together.
    pub(crate) fn new(photometry: Decomposed, xrays: Estimate) -> Self {
        Self {
            photometry,
            xrays,
            log_kx: Interval::MISSING,
            alpha_ox: Interval::MISSING,
            flags: Flags::OK,
        }
    }

    /// L_bol with its interval.
    pub fn log_lbol(&self) -> Interval {
        let it = &self.photometry.estimate;
        Interval {
            value: it.log_lbol,
            lo: it.log_lbol_lo,
            hi: it.log_lbol_hi,
        }
    }

    /// The X-ray luminosity with its interval.
    pub fn log_lx(&self) -> Interval {
        let it = &self.xrays.luminosity;
        Interval {
            value: it.log_lx,
            lo: it.log_lx_lo,
            hi: it.log_lx_hi,
        }
    }

    /// Sets `log_kx`, and `alpha_ox` from it.
    pub(crate) fn set_correction(&mut self, log_kx: Interval) {
        /// log10 of the frequency of 2 keV over that of 2500 A.
        const SPAN_DEX: f64 = 2.605;
        /// The scatter of the SED's shape at the least, and that which the photon index gives 2 keV.
        const SHAPE_DEX: f64 = 0.07;
        let (lbol, l2500) = (self.log_lbol(), self.photometry.parts.log_l2500);
        let variance = |it: Interval| (0.5 * (it.hi - it.lo)).powi(2);
        let shape = (variance(l2500) - variance(lbol)).max(0.0) + SHAPE_DEX * SHAPE_DEX;
        let reach = |end: f64| ((end - log_kx.value).powi(2) + shape).sqrt();
        let value = lbol.value - log_kx.value + crate::link::LOG_L2KEV_OVER_LX - l2500.value;
        let ratio = Interval {
            value,
            lo: value - reach(log_kx.hi),
            hi: value + reach(log_kx.lo),
        };
        (self.log_kx, self.alpha_ox) = (log_kx, ratio.map(|dex| dex / SPAN_DEX - 1.0));
    }

    /// Widens the intervals by how far their values move in two other answers.
    pub(crate) fn widen(&mut self, others: &[Self; 2]) {
        let [a, b] = others;
        self.photometry.widen([a.photometry, b.photometry]);
        self.log_kx.widen([a.log_kx, b.log_kx]);
        self.alpha_ox.widen([a.alpha_ox, b.alpha_ox]);
        let mut log_lx = self.log_lx();
        log_lx.widen([a.log_lx(), b.log_lx()]);
        (
            self.xrays.luminosity.log_lx_lo,
            self.xrays.luminosity.log_lx_hi,
        ) = (log_lx.lo, log_lx.hi);
    }

    /// Takes up the doubts of the two sides. Call it again if either gains one.
    pub fn gather_doubts(&mut self) {
        let (photometry, xrays) = (self.photometry.estimate.flags, self.xrays.flags);
        let has_nucleus = photometry.has_value() || photometry.contains(bolometric::Status::NoAgn);
        let all = shared(photometry) | shared(xrays);
        // What leaves one side without a value leaves the row with the other's.
        let is_answered = photometry.has_value() || xrays.has_value();
        let counts = |doubt: &Status| match doubt {
            Status::NoAgn => !is_answered,
            Status::TooFewMeasurements => false,
            _ => doubt.has_value() || !is_answered,
        };
        self.flags |= all.iter().filter(counts).collect();
        self.flags
            .raise_if(has_nucleus && !xrays.has_value(), Status::NoXrays);
        self.flags
            .raise_if(xrays.has_value() && !has_nucleus, Status::NoPhotometry);
        self.flags.raise_if(
            xrays.has_value()
                && photometry.contains(bolometric::Status::NoAgn)
                && self.flags.status() < Status::SidesDisagree,
            Status::HostDominated,
        );
        self.flags.raise_if(
            !is_answered && self.flags.has_value(),
            Status::TooFewMeasurements,
        );
    }
}
