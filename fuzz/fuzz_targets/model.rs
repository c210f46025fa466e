//! Model files. Random bytes would never get past the checksum, so the input is sealed first: either
//! as it is, or as a list of edits to the parameters of a built-in model. A model that is accepted
//! must then give estimates without a panic.
#![no_main]

use std::sync::{Arc, LazyLock};

use rmpv::Value;
use sha2::{Digest, Sha256};

/// The two lines of text, and the parameters, of each built-in model.
static BUILT_IN: LazyLock<[(Vec<u8>, Value); 2]> = LazyLock::new(|| {
    [
        bolometric::Model::builtin().to_bytes(),
        obscuration::Model::builtin().to_bytes(),
    ]
    .map(|file| {
        let text: Vec<_> = file
            .split_inclusive(|&byte| byte == b'\n')
            .take(2)
            .collect::<Vec<_>>()
            .concat();
        let parameters = rmpv::decode::read_value(&mut &file[text.len()..]).unwrap();
        (text, parameters)
    })
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, rest @ ..] = input else { return };
    let (text, parameters) = &BUILT_IN[usize::from(choice % 2)];
    let mut file = text.clone();
    match choice % 8 {
        0 => file = [b"agnometer model ", rest].concat(),
        2 | 3 => file.extend(rest),
        _ => {
            let mut parameters = parameters.clone();
            rest.chunks_exact(10)
                .take(4)
                .for_each(|edit| apply(edit, &mut parameters));
            rmpv::encode::write_value(&mut file, &parameters).unwrap();
        }
    }
    file.extend(Sha256::digest(&file));
    match choice % 2 {
        0 => bolometric::Model::from_bytes(&file)
            .into_iter()
            .for_each(|model| luminosity(model, usize::from(choice / 8))),
        _ => obscuration::Model::from_bytes(&file)
            .iter()
            .for_each(column_density),
    }
});

/// An edit is what to do, a number, and a path into the tree, which a byte above 239 ends early.
fn apply(edit: &[u8], mut node: &mut Value) {
    let (action, number) = (edit[0], usize::from(edit[1]));
    for step in edit[2..]
        .iter()
        .take_while(|&&step| step < 240)
        .map(|&step| usize::from(step))
    {
        let count = node
            .as_array()
            .map(Vec::len)
            .or(node.as_map().map(Vec::len))
            .unwrap_or(0);
        node = match node {
            _ if count == 0 => break,
            Value::Array(items) => &mut items[step % count],
            Value::Map(entries) => &mut entries[step % count].1,
            _ => unreachable!(),
        };
    }
    const FLOATS: [f64; 8] = [
        0.0,
        -1.0,
        1e-300,
        1e30,
        -1e30,
        1e300,
        f64::INFINITY,
        f64::NAN,
    ];
    match (action % 4, node) {
        (0, node) => *node = Value::Nil,
        (1, Value::Array(items)) => items.extend(items.last().cloned()),
        (_, Value::Array(items)) => items.truncate(number),
        (1, Value::Binary(bytes)) => bytes.iter_mut().for_each(|byte| *byte = edit[1]),
        (_, Value::Binary(bytes)) => bytes.truncate(bytes.len().saturating_sub(number)),
        (1, node @ Value::Integer(_)) => *node = (1u64 << (number % 64)).into(),
        (_, node @ Value::Integer(_)) => *node = number.into(),
        (_, node) => *node = FLOATS[number % FLOATS.len()].into(),
    }
}

/// One method only, as the first use of a map is slow.
fn luminosity(model: bolometric::Model, method: usize) {
    let bands =
        ["galex_nuv", "sdss_g", "sdss_i", "wise_w1"].map(|name| sed::Band::named(name).unwrap());
    let photometry = bands.each_ref().map(|band| {
        band.calibration(sed::FluxUnit::Ab)
            .unwrap()
            .photometry(19.0, 0.05)
    });
    let estimator = bolometric::Estimator::new(Arc::new(model), &bands, &Default::default());
    let source = bolometric::Source {
        ebv: 0.02,
        ..bolometric::Source::new(1.0, &photometry)
    };
    let methods = bolometric::Method::ALL;
    estimator.estimate(&source, methods[method % methods.len()]);
}

fn column_density(model: &obscuration::Model) {
    use obscuration::{Estimator, Measurement, Method, Observable, Source};
    let observables = ["flux_2_10", "flux_14_195"].map(|name| Observable::from_name(name).unwrap());
    let measurements = [
        Measurement::new(3e-13, 3e-14),
        Measurement::new(3e-11, 2e-12),
    ];
    for method in Method::ALL {
        if let Ok(estimator) = Estimator::new(method, model, &observables, &Default::default()) {
            estimator.estimate(Source {
                redshift: 0.02,
                nh_gal: 3e20,
                measurements: &measurements,
            });
        }
    }
}
