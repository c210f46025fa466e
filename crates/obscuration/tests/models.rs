use obscuration::{Error, Label, Limit, Method, Model};

use crate::{one_source, value};

#[test]
fn the_built_in_model_has_both_methods_and_says_what_was_modelled() {
    let model = Model::builtin();
    assert!(Method::ALL.into_iter().all(|method| model.has(method)));
    assert_eq!(model.silver.as_ref().unwrap().features.len(), 18);
    assert!(
        model
            .header
            .training
            .description
            .contains("forward-modelled")
    );
    assert_eq!(
        Model::from_bytes(&model.to_bytes()).unwrap().to_bytes(),
        model.to_bytes()
    );
}

#[test]
fn a_file_with_senseless_parameters_is_refused() {
    let damages: [fn(&mut Model); 7] = [
        |model| model.posterior.as_mut().unwrap().prior[3] = 0.0,
        |model| model.posterior.as_mut().unwrap().prior[3] = f64::NAN,
        |model| model.posterior.as_mut().unwrap().population.tail_freedom = -1.0,
        |model| {
            model
                .silver
                .as_mut()
                .unwrap()
                .linear
                .coefficients
                .truncate(3)
        },
        |model| model.silver.as_mut().unwrap().features.clear(),
        |model| model.silver.as_mut().unwrap().class_errors[0] = f64::INFINITY,
        |model| (model.posterior, model.silver) = (None, None),
    ];
    for damage in damages {
        let mut model = Model::builtin().clone();
        damage(&mut model);
        assert!(matches!(
            Model::from_bytes(&model.to_bytes()),
            Err(Error::DamagedModel(_))
        ));
    }
    let bytes = Model::builtin().to_bytes();
    assert!(
        (0..bytes.len())
            .step_by(37)
            .all(|length| Model::from_bytes(&bytes[..length]).is_err())
    );
}

#[test]
fn the_checksum_tells_limits_from_values() {
    let catalog = one_source("flux_2_10", 0.1, &[value(1e-12)]);
    let [upper, none, lower] = [Limit::Upper, Limit::None, Limit::Lower].map(|limit| {
        let labels = [Label {
            log_nh: 22.0,
            limit,
        }];
        Model::describing("", &catalog, &labels)
            .header
            .training
            .sha256
    });
    assert!(upper != none && none != lower && lower != upper);
}
