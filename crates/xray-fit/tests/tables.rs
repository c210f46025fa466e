use ogip::{TableModel, TableParameter};
use xray_fit::{FitParams, SpectralModel, Status, Table};
use xray_model::{Absorber, EnergyGrid, Spectrum};

use crate::{assert_close, noiseless, seyfert};

fn axis(name: &str, values: Vec<f64>, logarithmic: bool) -> TableParameter {
    let bounds = [values[0], values[values.len() - 1]];
    TableParameter {
        name: name.into(),
        logarithmic,
        initial: values[0],
        frozen: false,
        bounds,
        values,
    }
}

fn table(
    additive: bool,
    parameters: Vec<TableParameter>,
    energies: EnergyGrid,
    values: Vec<f64>,
) -> Table {
    let spectra = vec![values.into_iter().map(|value| value as f32).collect()];
    let model = TableModel {
        path: "made.mod".into(),
        additive,
        redshifted: true,
        outside: [None; 2],
        parameters,
        energies,
        spectra,
    };
    Table {
        model,
        exponential: false,
    }
}

#[test]
fn tables_are_interpolated_shifted_and_rebinned() {
    let own = EnergyGrid::new(vec![[2.0, 4.0], [4.0, 6.0]]).unwrap();
    let parameters = vec![
        axis("a", vec![1.0, 100.0], true),
        axis("b", vec![0.0, 4.0], false),
    ];
    let mut table = table(
        true,
        parameters,
        own,
        vec![0.0, 8.0, 4.0, 8.0, 10.0, 8.0, 14.0, 8.0],
    );
    // Half way along a and a quarter along b, the table holds 6 and 8.
    let observed = EnergyGrid::new(vec![[0.5, 1.5], [1.5, 2.5], [3.0, 4.0]]).unwrap();
    let check = |table: &Table, values: &[f64], expected: [f64; 3]| {
        let result = table.evaluate(values, 1.0, &observed);
        assert!(
            result
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 1e-9),
            "{result:?}"
        );
    };
    check(&table, &[10.0, 1.0], [1.5, 3.5, 0.0]);
    let mut from_zero = table.clone();
    from_zero.model.parameters[0].values[0] = 0.0;
    check(&from_zero, &[50.0, 1.0], [1.5, 3.5, 0.0]);
    table.model.additive = false;
    check(&table, &[10.0, 1.0], [6.0, 7.0, 8.0]);
    table.model.outside = [Some(0.0), Some(5.0)];
    check(&table, &[10.0, 1.0], [3.0, 7.0, 5.0]);
    table.model.parameters.push(TableParameter {
        values: Vec::new(),
        ..axis("c", vec![0.0, 9.0], false)
    });
    table.model.spectra.push(vec![1.0; 8]);
    check(&table, &[10.0, 1.0, 2.0], [4.0, 9.0, 5.0]);
}

fn grid() -> EnergyGrid {
    EnergyGrid::logarithmic(0.1, 20.0, 2000)
}

fn indices() -> Vec<f64> {
    (0..=12).map(|step| 1.4 + 0.1 * f64::from(step)).collect()
}

/// Laid out as MYTorus is: optical depths against NH in 10²⁴, and reflected light against Γ.
fn torus() -> FitParams {
    let sigma: Vec<f64> = grid()
        .bins_kev()
        .iter()
        .map(|&bin| Absorber::Phabs.bin_cross_section_cm2(bin))
        .collect();
    let depths = [1e22, 1e25]
        .iter()
        .flat_map(|nh| sigma.iter().map(move |sigma| nh * sigma));
    let absorber = table(
        false,
        vec![axis("NH", vec![0.01, 10.0], false)],
        grid(),
        depths.collect(),
    );
    let reflected = |index| {
        Spectrum {
            nh: 1e30,
            reflection: 1.0,
            ..Spectrum::power_law(index)
        }
        .photons_on(&grid())
    };
    let reflector = table(
        true,
        vec![axis("PhoIndx", indices(), false)],
        grid(),
        indices().into_iter().flat_map(reflected).collect(),
    );
    FitParams {
        tables: vec![
            Table {
                exponential: true,
                ..absorber
            },
            reflector,
        ],
        table_column: Some("nh:1e24".parse().unwrap()),
        ..FitParams::default()
    }
}

#[test]
fn a_torus_ties_its_tables_to_the_power_law() {
    let source = Spectrum {
        reflection: 1.0,
        scattered_fraction: 0.01,
        ..seyfert(1.2e24)
    };
    let fit = torus().fit(&[noiseless(&source, 2e6)], 0.05, 3e20).unwrap();
    assert_eq!(
        (fit.model, fit.status()),
        (SpectralModel::Torus, Status::Ok)
    );
    assert_close(fit.nh().value, 1.2e24, 0.01);
    let bare = Spectrum {
        nh_gal: 0.0,
        ..seyfert(0.0)
    };
    assert_close(
        fit.fluxes.intrinsic.value,
        bare.energy_flux(2.0, 10.0),
        0.01,
    );
}

#[test]
fn a_table_alone_can_hold_the_whole_spectrum() {
    let columns: Vec<f64> = (0..=20).map(|step| 22.0 + 0.1 * f64::from(step)).collect();
    let photons = |&log_nh: &f64| {
        Spectrum {
            nh: 10f64.powf(log_nh),
            ..Spectrum::power_law(1.8)
        }
        .photons_on(&grid())
    };
    let values = columns.iter().flat_map(photons).collect();
    let params = FitParams {
        model: SpectralModel::Table,
        tables: vec![table(
            true,
            vec![axis("logNH", columns, false)],
            grid(),
            values,
        )],
        table_column: Some("logNH:log".parse().unwrap()),
        ..FitParams::default()
    };
    let fit = params
        .fit(&[noiseless(&seyfert(1e23), 1e5)], 0.05, 3e20)
        .unwrap();
    assert_close(fit.nh().value, 1e23, 0.01);
    assert_close(fit.parameter("norm").unwrap().value, 2e-3, 0.01);
}

#[test]
fn ambiguous_tables_are_refused() {
    let refusal = |params: FitParams| params.parameters(1).unwrap_err().to_string();
    assert!(
        refusal(FitParams {
            table_column: None,
            ..torus()
        })
        .contains("NH, PhoIndx")
    );
    assert!(
        refusal(FitParams {
            table_column: Some("NH:log".parse().unwrap()),
            ..torus()
        })
        .contains("check the unit")
    );
    let mut depths_as_factors = torus();
    depths_as_factors.tables[0].exponential = false;
    assert!(refusal(depths_as_factors).contains("exponential"));

    let beyond = torus()
        .fit(&[noiseless(&seyfert(1e23), 1e4)], 3.0, 0.0)
        .unwrap_err();
    assert!(beyond.to_string().contains("narrow the energy range"));
}
