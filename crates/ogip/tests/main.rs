//! Files as other tools write them (see `files/make.py`), and files that do not belong together.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ogip::{Area, Error, Matrix, Response, Spectrum, TableModel, TableParameter};
use xray_model::EnergyGrid;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/files")
        .join(name)
}

fn matrix(name: &str) -> Matrix {
    Matrix::open(&file(name)).unwrap()
}

fn area() -> Area {
    Area {
        path: "made.arf".into(),
        telescope: String::new(),
        setup: Default::default(),
        energies: EnergyGrid::new(vec![[0.0, 1.0], [1.0, 2.0], [2.0, 3.0]]).unwrap(),
        area_cm2: vec![5.0, 100.0, 10.0],
    }
}

fn response(name: &str) -> Response {
    Response::new(Arc::new(matrix(name)), Some(area())).unwrap()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn every_layout_of_a_matrix_folds_alike() {
    for name in ["padded.rmf.gz", "variable.rmf.gz", "falling.rsp.gz"] {
        assert_eq!(
            response(name).fold(&[7.0, 1.0, 2.0]),
            [25.0, 0.0, 85.0, 10.0]
        );
    }
}

#[test]
fn columns_outrank_keywords_and_counts_stay_poisson() {
    let spectrum = Spectrum::open(&file("counts.pi.gz")).unwrap();
    assert_eq!(spectrum.counts, [0.0, 4.0, 9.0, 1.0]);
    assert_eq!(spectrum.errors, None);
    assert_eq!(spectrum.good, [false, true, true, false]);
    assert_eq!(spectrum.opens_group, [true, true, false, true]);
    assert_eq!(spectrum.matrix_file, Some(file("variable.rmf.gz")));
    assert_eq!(
        (&spectrum.background_file, &spectrum.area_file),
        (&None, &None)
    );
    let source = Spectrum::new(vec![0.0; 4], 50.0);
    assert_eq!(
        source.background_scale(&spectrum).unwrap(),
        [1.0, 0.5, 0.5, 0.25]
    );
}

#[test]
fn a_type_two_file_needs_a_row() {
    assert_refused(
        Spectrum::open(&file("rates.pha.gz")),
        &["2 spectra", "{1} to {2}"],
    );
    assert_refused(Spectrum::open(&file("rates.pha.gz{3}")), &["2 spectra"]);
    let spectrum = Spectrum::open(&file("rates.pha.gz{2}")).unwrap();
    assert_eq!(spectrum.counts, [2.5, -1.25, 5.0, 10.0]);
    assert_eq!(spectrum.errors, Some(vec![2.5; 4]));
    assert_eq!(spectrum.matrix_file, Some(file("b.rsp")));
    assert_refused(spectrum.background_scale(&spectrum), &["already"]);
}

#[test]
fn a_grating_has_its_background_in_columns_and_needs_its_own_order() {
    let second = Spectrum::open(&file("grating.pha.gz{2}")).unwrap();
    let background = second.background_file.as_ref().unwrap();
    let background = second.open_background(background).unwrap();
    assert_eq!(background.counts, [2.0, 2.0, 4.0, 4.0]);
    assert_eq!(
        second.background_scale(&background).unwrap(),
        [0.5, 0.25, 0.125, 0.5]
    );

    let response = response("falling.rsp.gz");
    assert_refused(response.locate(&second), &["order is 1 in one and 2"]);
    let first = Spectrum::open(&file("grating.pha.gz[SPECTRUM]{1}")).unwrap();
    assert_eq!(response.locate(&first).unwrap(), 0);
}

#[test]
fn areas_may_be_rows_and_energies_may_fall() {
    assert_refused(
        Area::open(&file("falling.rsp.gz")),
        &["2 areas", "{1} to {2}"],
    );
    let response = Response::open(&file("falling.rsp.gz"), Some(&file("falling.rsp.gz{2}")));
    assert_eq!(
        response.unwrap().fold(&[7.0, 1.0, 2.0]),
        [25.0, 0.0, 85.0, 10.0]
    );
}

#[cfg(unix)]
#[test]
fn a_name_is_never_a_command_and_a_failed_write_leaves_the_old_file() {
    use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt};

    let folder = tempfile::tempdir().unwrap();
    let long = format!("{}o'brien é.rmf", "folder/".repeat(20));
    let mut spectrum = Spectrum::new(vec![1.0, 2.0], 1.0);
    spectrum.matrix_file = Some(long.clone().into());
    let names: [&[u8]; 7] = [b"x", b"!x", b"x(y)", b"x[1]", b"x{2}", b"x.gz", b"\xff"];
    let paths = names.map(|name| folder.path().join(OsStr::from_bytes(name)));
    for (exposure, path) in (1..).zip(&paths) {
        spectrum.exposure_s = f64::from(exposure);
        spectrum.write(path).unwrap();
    }
    spectrum.first_channel = i64::MAX;
    assert_refused(spectrum.write(&paths[0]), &["overflow"]);

    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), names.len());
    for (exposure, path) in (1..).zip(&paths) {
        let again = Spectrum::open(path).unwrap();
        assert_eq!(again.exposure_s, f64::from(exposure));
        assert_eq!(again.matrix_file, Some(folder.path().join(&long)));
    }
}

#[test]
fn mismatched_files_are_refused_by_name() {
    let xmm = Arc::new(matrix("padded.rmf.gz"));
    assert_refused(Response::new(xmm.clone(), None), &["padded.rmf.gz", "ARF"]);
    let shifted = Area {
        energies: EnergyGrid::logarithmic(1.0, 8.0, 3),
        ..area()
    };
    assert_refused(
        Response::new(xmm, Some(shifted)),
        &["made.arf", "energy bins differ"],
    );
    let mut full = matrix("padded.rmf.gz");
    full.includes_area = true;
    assert_refused(
        Response::new(Arc::new(full), Some(area())),
        &["already includes"],
    );

    let response = response("padded.rmf.gz");
    let chandra = Spectrum {
        telescope: "CHANDRA".into(),
        ..Spectrum::new(vec![0.0; 4], 1.0)
    };
    assert_refused(response.locate(&chandra), &["XMM", "CHANDRA"]);
    let short = Spectrum::new(vec![0.0; 2], 1.0);
    assert_refused(response.locate(&short), &["4 channels"]);
    assert_eq!(
        response
            .locate(&Spectrum {
                detector_channels: 4,
                ..short
            })
            .unwrap(),
        1
    );
    assert_refused(Spectrum::open(&file("padded.rmf.gz")), &["not a spectrum"]);
}

#[test]
fn a_band_takes_its_share_of_each_channel() {
    let folder = tempfile::tempdir().unwrap();
    let arf = folder.path().join("alone.arf");
    area().write(&arf).unwrap();
    // A flat spectrum has one photon per keV.
    let flat = xray_model::Spectrum::power_law(0.0).photons();
    let rate = |response: Response, lo, hi| response.band(lo, hi).unwrap().measure(&flat);
    assert!((rate(response("variable.rmf.gz"), 2.0, 3.5) - 82.5).abs() < 1e-6);
    assert!((rate(Response::open(&arf, None).unwrap(), 1.5, 3.0) - 60.0).abs() < 1e-6);
    assert_refused(response("variable.rmf.gz").band(2.0, 10.0), &["not within"]);
}

#[test]
fn what_is_written_is_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    for name in ["counts.pi.gz", "rates.pha.gz{2}"] {
        let spectrum = Spectrum::open(&file(name)).unwrap();
        spectrum.write(&path).unwrap();
        let again = Spectrum::open(&path).unwrap();
        assert_eq!(
            again,
            Spectrum {
                path: path.clone(),
                setup: again.setup,
                ..spectrum
            }
        );
    }

    matrix("padded.rmf.gz").write(&path).unwrap();
    let again = Response::new(Arc::new(Matrix::open(&path).unwrap()), Some(area())).unwrap();
    assert_eq!(again.fold(&[7.0, 1.0, 2.0]), [25.0, 0.0, 85.0, 10.0]);

    let parameter = |name: &str, values: Vec<f64>| TableParameter {
        name: name.into(),
        logarithmic: !values.is_empty(),
        initial: 2.0,
        frozen: values.is_empty(),
        bounds: [1.0, 4.0],
        values,
    };
    let table = TableModel {
        path: path.clone(),
        additive: false,
        redshifted: true,
        outside: [Some(0.0), None],
        parameters: vec![
            parameter("nH", vec![1.0, 4.0]),
            parameter("extra", Vec::new()),
        ],
        energies: area().energies,
        spectra: vec![vec![0.5; 6], vec![0.25; 6]],
    };
    table.write(&path).unwrap();
    assert_eq!(TableModel::open(&path).unwrap(), table);
}
