//! The files of Silver et al. 2023.

use obscuration::{
    Measurement, Model, Observable,
    mid_infrared::vega_magnitude,
    silver::PAPER_FEATURES,
    simulate::{Params, Simulator},
};
use pipeline::{Blame, Result};

use super::{files::Files, infrared::allwise_row, moved};

pub(super) const FILES: [&str; 7] = [
    "bat.fits",
    "2sxps.fits",
    "allwise.fits",
    "csc2.fits",
    "4xmm.fits",
    "nh_labels.csv",
    "planted.csv",
];
const OTHERS: [&str; 17] = [
    "flux_14_195",
    "xrt_rate_0p3_1",
    "xrt_rate_1_2",
    "xrt_rate_2_10",
    "xrt_hr1",
    "xrt_hr2",
    "chandra_flux_2_7",
    "chandra_hr_ms",
    "chandra_hr_hm",
    "xmm_flux_2_4p5",
    "xmm_flux_4p5_12",
    "xmm_hr2",
    "xmm_hr3",
    "wise_w1",
    "wise_w2",
    "wise_w3",
    "wise_w4",
];

/// What a BAT source lacks, if anything.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Gap {
    Nothing,
    WiseTooFar,
    ChandraForXrt,
    XmmForXrt,
    XrtTooFar,
}

pub(super) fn simulate(sources: u64, seed: u64, files: &mut Files) -> Result<()> {
    let bat_rates = || {
        PAPER_FEATURES
            .into_iter()
            .filter(|name| name.starts_with("bat_rate") && *name != "bat_rate_14_150")
    };
    let names: Vec<&str> = bat_rates().chain(OTHERS).collect();
    let observables: Vec<Observable> = names
        .iter()
        .map(|name| Observable::from_name(name).expect("one of our names"))
        .collect();
    let simulator = Simulator::new(
        Model::builtin_posterior(),
        &observables,
        &Params {
            seed,
            ..Params::default()
        },
    );
    let simulator = simulator.in_data("the simulator")?;
    for number in 0..sources {
        let agn = simulator.agn(number);
        let measured = |name: &str| {
            let Measurement { value, error, .. } = agn.measurements[names
                .iter()
                .position(|known| *known == name)
                .expect("a simulated measurement")];
            (value, error)
        };
        let gaps = [
            Gap::WiseTooFar,
            Gap::ChandraForXrt,
            Gap::XmmForXrt,
            Gap::XrtTooFar,
        ];
        let gap = gaps
            .get((number % 15) as usize)
            .copied()
            .unwrap_or(Gap::Nothing);
        let labelled = number % 2 == 0;
        let (name, seen) = (format!("SIM J{number:07}"), |arcsec| {
            moved((agn.ra, agn.dec), arcsec, number)
        });

        let bat = files
            .table("bat.fits")
            .text("BAT_NAME", &name)
            .pair(["RA", "DEC"], seen(120.0))
            .pair(["CTPT_RA", "CTPT_DEC"], seen(0.0));
        bat.number("REDSHIFT", agn.redshift)
            .number("FLUX", 1e12 * measured("flux_14_195").0);
        for rate in bat_rates() {
            bat.pair([rate, &format!("{rate}_err")], measured(rate));
        }

        let near_xrt = matches!(gap, Gap::Nothing | Gap::WiseTooFar);
        let xrt = files
            .table("2sxps.fits")
            .pair(["RA", "Decl"], seen(if near_xrt { 1.7 } else { 5.5 }));
        xrt.number("Err90", 3.6).number("GalacticNH", agn.nh_gal);
        for (column, name) in ["Rate_band1", "Rate_band2", "Rate_band3", "HR1", "HR2"]
            .into_iter()
            .zip(&OTHERS[1..])
        {
            let (value, error) = measured(name);
            xrt.number(column, value).pair(
                [&format!("{column}_pos"), &format!("{column}_neg")],
                (error, -error),
            );
        }
        if gap == Gap::ChandraForXrt {
            (files
                .table("csc2.fits")
                .pair(["ra", "dec"], seen(0.5))
                .number("flux_aper_h", measured("chandra_flux_2_7").0))
            .pair(
                ["hard_ms", "hard_hm"],
                (measured("chandra_hr_ms").0, measured("chandra_hr_hm").0),
            );
        }
        if gap == Gap::XmmForXrt {
            let xmm = files
                .table("4xmm.fits")
                .pair(["SC_RA", "SC_DEC"], seen(1.0));
            for (column, name) in ["SC_EP_4_FLUX", "SC_EP_5_FLUX", "SC_HR2", "SC_HR3"]
                .into_iter()
                .zip(&OTHERS[9..])
            {
                xmm.pair([column, &format!("{column}_ERR")], measured(name));
            }
        }

        let magnitudes = [0, 1, 2, 3].map(|band| {
            let (flux, error) = measured(&format!("wise_w{}", band + 1));
            (
                vega_magnitude(band, flux),
                2.5 * std::f64::consts::LOG10_E * error / flux,
            )
        });
        allwise_row(
            files.table("allwise.fits"),
            seen(if gap == Gap::WiseTooFar { 10.5 } else { 1.8 }),
            magnitudes,
            "0000",
        );

        if labelled {
            files
                .table("nh_labels.csv")
                .text("name", &name.replace(' ', ""))
                .number("log_nh", agn.log_nh);
        }
        // A source can also be too faint for a magnitude or a hardness ratio.
        let known = |names: &[&str]| names.iter().all(|name| !measured(name).0.is_nan());
        let has_wise =
            gap != Gap::WiseTooFar && magnitudes.iter().all(|(magnitude, _)| !magnitude.is_nan());
        let has_xrt = near_xrt && known(&["xrt_hr1", "xrt_hr2"]);
        let has_stand_in = (gap == Gap::ChandraForXrt && known(&["chandra_hr_hm"]))
            || (gap == Gap::XmmForXrt && known(&["xmm_hr3"]));
        let sample = match (labelled, has_xrt, has_wise) {
            (true, true, true) => "training",
            (false, true, true) => "complete",
            (false, true, false) => "incomplete",
            (false, false, true) if has_stand_in => "incomplete",
            _ => "neither",
        };
        files
            .table("planted.csv")
            .text("BAT_NAME", &name)
            .text("case", &format!("{gap:?}"))
            .text("sample", sample)
            .number("true_log_nh", agn.log_nh);
    }
    Ok(())
}
