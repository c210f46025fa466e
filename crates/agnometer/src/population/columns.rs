//! A census's bins as rows of a table.

use obscuration::{
    Class,
    census::{Bin, Share},
};
use pipeline::ResultColumns;
use status::Flags;

/// With fewer sources than this, a bin has no shares.
const FEWEST_SOURCES: f64 = 3.0;
/// An interval of the obscured fraction that is wider than this keeps most of the prior's width.
const WIDEST: f64 = 0.25;

status::statuses! {
    /// Why a bin's shares are missing or doubtful.
    pub(super) enum Status {
        Ok: value "the sources fix the obscured fraction",
        PriorDominated: value "the sources are too few or too faint to fix the obscured fraction",
        TooFewSources: no_value "under three sources lie in the bin",
    }
}

pub(super) fn flags(bin: &Bin) -> Flags<Status> {
    match bin.obscured {
        _ if bin.sources < FEWEST_SOURCES => Status::TooFewSources,
        [lo, _, hi] if hi - lo > WIDEST => Status::PriorDominated,
        _ => Status::Ok,
    }
    .into()
}

/// `corrected` says whether the shares are those of all AGN.
pub(super) fn columns(corrected: bool) -> ResultColumns<Bin> {
    const LOG_LUMINOSITY: &str = "log(erg/s)";
    let whose = if corrected {
        "all AGN"
    } else {
        "the detected sources"
    };
    let mut columns = ResultColumns::<Bin>::default();
    columns
        .number("redshift_from", "", "lower edge of the bin", |bin| {
            bin.redshift[0]
        })
        .number("redshift_to", "", "upper edge of the bin", |bin| {
            bin.redshift[1]
        })
        .number(
            "log_lx_from",
            LOG_LUMINOSITY,
            "lower edge of the bin, before absorption",
            |bin| bin.log_lx[0],
        )
        .number(
            "log_lx_to",
            LOG_LUMINOSITY,
            "upper edge of the bin, before absorption",
            |bin| bin.log_lx[1],
        )
        .number(
            "sources",
            "",
            "sum of the sources' probabilities of lying in the bin",
            |bin| bin.sources,
        )
        .number(
            "mean_redshift",
            "",
            "mean redshift of those sources",
            |bin| known(bin, bin.mean_redshift),
        );
    let among = format!("share of {whose} with log10 N_H");
    add(
        &mut columns,
        "obscured_fraction",
        &format!("{among} of 22 or more"),
        |bin| bin.obscured,
    );
    for (class, range) in Class::ALL.into_iter().zip(crate::nh::columns::CLASS_RANGES) {
        add(
            &mut columns,
            &format!("share_{}", class.name()),
            &format!("{among} {range}"),
            move |bin| bin.classes[class as usize],
        );
    }
    add(
        &mut columns,
        "absorbed_fraction",
        &format!("{among} of 22 or more, among those below 24"),
        |bin| bin.absorbed,
    );
    columns
        .number(
            "absorbed_fraction_ueda",
            "",
            "the same for all AGN, by Ueda et al. 2014",
            |bin| known(bin, bin.published_absorbed()),
        )
        .text(
            "shares_of",
            "all AGN, or only the detected sources",
            move |_| Some(if corrected { "all" } else { "detected" }),
        )
        .status("population", "a share", flags);
    columns
}

fn known(bin: &Bin, value: f64) -> f64 {
    if flags(bin).has_value() {
        value
    } else {
        f64::NAN
    }
}

fn add(
    columns: &mut ResultColumns<Bin>,
    name: &str,
    description: &str,
    get: impl Fn(&Bin) -> Share + Copy + Send + Sync + 'static,
) {
    let share = move |bin: &Bin| get(bin).map(|value| known(bin, value));
    columns
        .number(name, "", description, move |bin| share(bin)[1])
        .interval(name, "", 68, move |bin| [share(bin)[0], share(bin)[2]]);
}
