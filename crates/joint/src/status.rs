//! Why a row's numbers are missing, or may lie outside their intervals.

use status::Flags;

status::statuses! {
    /// A reason to doubt a source's answer, ordered by gravity. A wide interval is none.
    pub enum Status {
        Ok: value "the photometry and the X-rays agree, though an interval may be wide",
        BandRejected: value "a band disagrees wildly with the others",
        DoubtfulMass: value "the black-hole mass or a line's width is impossible, or the mass is far too small for the luminosity",
        DoubtfulGalacticColumn: value "the Galactic column comes from a map that is too coarse here",
        DoubtfulExtinction: value "E(B-V) is large, or comes from a map too coarse at this position",
        NoGalacticColumn: value "the Galactic column is unknown, and a typical one was assumed",
        NoExtinction: value "no E(B-V) or position was given, so Galactic extinction is not corrected",
        ZeroRedshift: value "the redshift is zero, which catalogues also write for unknown",
        NoXrays: value "there are no usable X-rays, so only the photometry's columns are filled",
        NoPhotometry: value "there is no usable photometry, so L_bol is the X-rays' times the usual correction",
        Extended: value "the X-ray source is extended, so its light may be a cluster's or a galaxy's",
        MaybeStarFormation: value "the source is so faint in X-rays that star formation could supply them",
        HostDominated: value "no X-ray flux shows a nucleus, and the host may explain the bands alone",
        PoorFit: value "the model does not explain the bands, or the X-rays",
        Jet: value "the SED looks like a jet's, whose light is beamed",
        SidesDisagree: value "the photometry and the X-rays do not fit one AGN, so each side has its own answer",
        Inconsistent: value "the X-rays are unlike any AGN's, as with a wrong unit, and were left out",
        NoAgn: no_value "a galaxy alone explains the bands, so log_lbol_hi is an upper limit",
        TooFewMeasurements: no_value "neither the photometry nor the X-rays are enough",
        BadValue: value "a value is impossible, and its side was left out",
        BadRedshift: no_value "the redshift is negative or too high",
        NoRedshift: no_value "the redshift is missing",
    }
}

/// Those of one side's doubts that are also the whole source's, which share their words.
pub(crate) fn shared(side: Flags<impl status::Status>) -> Flags<Status> {
    let own = |name| Status::ALL.iter().copied().find(|own| own.name() == name);
    side.iter().filter_map(|doubt| own(doubt.name())).collect()
}
