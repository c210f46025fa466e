//! The methods paragraph of a census.

use obscuration::Prior;
use report::{Text, count};

use crate::{
    common::sentences::{Say, sources},
    nh::sentences::prior_in_brief,
};

/// The census counted `used` of the table's `rows`. `is_corrected` says whether it had the survey's area.
pub(super) fn of_census(
    prior: Prior,
    [used, rows]: [u64; 2],
    selected_by: Option<&str>,
    is_corrected: bool,
) -> Vec<Text> {
    let mut text = vec![format!(
        "We fitted the shares of the classes of column density, in bins of redshift and intrinsic 2–10 keV luminosity, to {} of {}. \
         Each source counts in every class and bin that its likelihood allows, and the shares have 68 % intervals that include a systematic error.",
        count(used as usize),
        sources(rows as usize)
    ).into()];
    text.say_if(used < rows, "The others are extended, lie outside the bins of redshift or the survey's limits, or lack a usable flux or redshift.");
    text.say("The shares are fitted as factors on the luminosity function of Ueda et al. (2014).");
    text.say_if(
        prior != Prior::Population,
        format!("The prior of the columns is {}.", prior_in_brief(prior)),
    );
    text.extend(selected_by.map(|name| {
        Text::from("The sources are taken to be selected on the column ")
            .then(Text::literal(name))
            .then(".")
    }));
    text.say(match is_corrected {
        true => "The survey's area against flux corrects for the sources that absorption hid, so the shares are those of all AGN.",
        false => "We did not correct for the sources that absorption hid, so the shares are those of the detected sources.",
    });
    text
}
