use ogip::Spectrum;
use xray_fit::{Channels, FitParams, Grouping, Selection, SpectralModel, Statistic};

use crate::{assert_close, ccd, selection, seyfert};

#[test]
fn the_statistic_follows_the_data() {
    let counts = Spectrum::new(vec![3.0; 1024], 1e3);
    let rates = Spectrum {
        errors: Some(vec![0.5; 1024]),
        ..counts.clone()
    };
    for (asked, source, background, used) in [
        (Statistic::Auto, &counts, None, Statistic::Cstat),
        (Statistic::Auto, &counts, Some(&counts), Statistic::Wstat),
        (Statistic::Cstat, &counts, Some(&counts), Statistic::Wstat),
        (Statistic::Auto, &counts, Some(&rates), Statistic::Chi2),
        (Statistic::Cstat, &rates, None, Statistic::Chi2),
        (
            Statistic::Chi2Gehrels,
            &counts,
            None,
            Statistic::Chi2Gehrels,
        ),
    ] {
        let dataset = Selection {
            statistic: asked,
            ..selection()
        }
        .dataset(source, ccd(), background);
        assert_eq!(dataset.unwrap().statistic(), used);
    }
}

#[test]
fn groups_lose_their_bad_channels_and_those_out_of_range() {
    let mut spectrum = Spectrum::new(vec![1.0; 1024], 1e3);
    spectrum.opens_group = (0..1024).map(|index| index % 10 == 0).collect();
    spectrum.good[110] = false;
    spectrum.area_scale[111] = 0.5;
    let selection = Selection {
        channels: Channels::Numbers(106, 120),
        grouping: Grouping::File,
        ..Selection::default()
    };

    let source = seyfert(0.0);
    let rates = ccd().fold(&source.photons_on(ccd().matrix().energies()));
    let counts = |indices: std::ops::Range<usize>| 1e3 * rates[indices].iter().sum::<f64>();
    let predicted = selection
        .dataset(&spectrum, ccd(), None)
        .unwrap()
        .predict(&source);
    assert_eq!(predicted.len(), 2);
    assert_close(predicted[0], counts(105..110), 1e-5);
    assert_close(
        predicted[1],
        0.5 * counts(111..112) + counts(112..120),
        1e-5,
    );

    let by_counts = Selection {
        grouping: Grouping::MinCounts(4),
        ..selection
    };
    assert_eq!(
        by_counts
            .dataset(&spectrum, ccd(), None)
            .unwrap()
            .predict(&source)
            .len(),
        3
    );
}

#[test]
fn chi_squared_subtracts_the_scaled_background() {
    let source = Spectrum::new(vec![20.0; 1024], 1e3);
    let mut background = Spectrum::new(vec![32.0; 1024], 2e3);
    background.area_scale.fill(4.0);
    let fixed = [("nh", 0.0), ("photon_index", 2.0), ("norm", 1e-25)]
        .map(|(name, value)| (name.into(), value));
    let nothing = FitParams {
        model: SpectralModel::Simple,
        fixed: fixed.to_vec(),
        ..FitParams::default()
    };
    let gehrels = |counts: f64| (1.0 + (counts + 0.75).sqrt()).powi(2);
    for (statistic, variance) in [
        (Statistic::Chi2, 20.0 + 32.0 / 64.0),
        (Statistic::Chi2Gehrels, gehrels(20.0) + gehrels(32.0) / 64.0),
    ] {
        let selection = Selection {
            channels: Channels::Numbers(101, 110),
            grouping: Grouping::None,
            statistic,
            ..Selection::default()
        };
        let dataset = selection
            .dataset(&source, ccd(), Some(&background))
            .unwrap();
        assert_close(
            nothing.fit(&[dataset], 0.0, 0.0).unwrap().statistic,
            10.0 * 256.0 / variance,
            1e-9,
        );
    }
}

#[test]
fn a_bin_scales_its_background_by_the_ratio_of_the_summed_sizes() {
    // An even background of 10 counts for each unit of size, and no source.
    let source = Spectrum::new(vec![10.0; 1024], 1e3);
    let sizes: Vec<f64> = (0..1024).map(|index| [1.0, 9.0][index % 2]).collect();
    let background = Spectrum {
        region_scale: sizes.clone(),
        ..Spectrum::new(sizes.iter().map(|size| 10.0 * size).collect(), 1e3)
    };
    let selection = Selection {
        channels: Channels::Numbers(101, 200),
        grouping: Grouping::MinCounts(20),
        ..Selection::default()
    };
    let dataset = selection
        .dataset(&source, ccd(), Some(&background))
        .unwrap();
    let fit = FitParams::default().fit(&[dataset], 0.0, 0.0).unwrap();
    assert!(fit.net_counts.abs() < 1e-6, "{}", fit.net_counts);
}

#[test]
fn a_range_without_channels_is_an_error() {
    let beyond = Selection {
        channels: Channels::Kev(20.0, 30.0),
        ..Selection::default()
    };
    let error = beyond
        .dataset(&Spectrum::new(vec![1.0; 1024], 1e3), ccd(), None)
        .unwrap_err();
    assert!(error.to_string().contains("no good channel"));
}
