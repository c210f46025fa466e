//! `agnometer fit` on one made-up source, written in the many ways that archives write spectra.
//!
//! The files of `data/spectra` hold the expected counts of a power law of index 1.8 behind
//! 2e22 cm⁻². The other forms are made here, by editing their headers.

use std::{fs, io::Read};

use crate::support::{Scratch, Table, assert_close, assert_says, repository};

const OPTIONS: &str = "--redshift 0.05 --nh-gal 0 --absorber mm83 --spectral-model simple \
                       --energy 0.5keV:8keV -o out.csv --overwrite";
const CARD: usize = 80;

fn archive() -> Scratch {
    let scratch = Scratch::new();
    for entry in fs::read_dir(repository().join("tests/data/spectra")).unwrap() {
        let (path, mut bytes) = (entry.unwrap().path(), Vec::new());
        let mut packed = flate2::read::GzDecoder::new(fs::File::open(&path).unwrap());
        packed.read_to_end(&mut bytes).unwrap();
        scratch.write(path.file_stem().unwrap().to_str().unwrap(), bytes);
    }
    scratch
}

/// Copies a file with some cards set, each given as `KEY=value`. They go into the first extension,
/// or into the next after each `|`.
fn edit(scratch: &Scratch, from: &str, to: &str, cards: &str) {
    let mut bytes = fs::read(scratch.path(from)).unwrap();
    let mut start = 0;
    for extension in cards.split('|') {
        let find = |bytes: &[u8], after: usize, keys: [&str; 2]| {
            let is_key = |at: &usize| {
                keys.iter()
                    .any(|key| bytes[*at..].starts_with(format!("{key:<8}").as_bytes()))
            };
            (after + CARD..).step_by(CARD).find(is_key).unwrap()
        };
        start = find(&bytes, start, ["XTENSION"; 2]);
        for (key, value) in extension
            .split(';')
            .filter_map(|card| card.trim().split_once('='))
        {
            let at = find(&bytes, start, [key, "END"]);
            if bytes[at..].starts_with(b"END ") {
                if (at + CARD).is_multiple_of(2880) {
                    bytes.splice(at + CARD..at + CARD, [b' '; 2880]);
                }
                bytes.copy_within(at..at + CARD, at + CARD);
            }
            bytes[at..at + CARD].copy_from_slice(format!("{key:<8}= {value:<70}").as_bytes());
        }
    }
    scratch.write(to, bytes);
}

fn fit(scratch: &Scratch, arguments: &str) -> Table {
    scratch.run(&format!("fit {arguments} {OPTIONS}"));
    scratch.table("out.csv")
}

#[track_caller]
fn assert_right(scratch: &Scratch, arguments: &str) -> Table {
    let table = fit(scratch, arguments);
    let found = ["log_nh", "photon_index", "flux_2_10"].map(|name| table.numbers(name)[0]);
    let right = (found[0] - 22.30).abs() < 0.005
        && (found[1] - 1.80).abs() < 0.01
        && (found[2] / 1.384e-11 - 1.0).abs() < 0.005;
    assert!(
        right && table.texts("fit_status") == ["ok"],
        "{arguments}: {found:?}"
    );
    table
}

#[test]
fn a_background_in_the_spectrums_own_file_is_found() {
    let scratch = archive();
    for (name, cards) in [
        ("number.pha", "BACKFILE='number.pha[2]'"),
        ("version.pha", "BACKFILE='version.pha[SPECTRUM, 2]'"),
        (
            "unlabelled.pha",
            "BACKFILE='unlabelled.pha' | HDUCLAS2='TOTAL'",
        ),
        ("regrouped.pha", "BACKFILE='same_file.pha'"),
    ] {
        edit(&scratch, "same_file.pha", name, cards);
        assert_right(&scratch, name);
    }
    for arguments in [
        "base.pha",
        "same_file.pha",
        "same_file.pha[1]",
        "updown_weak.pha",
    ] {
        assert_right(&scratch, arguments);
    }
    let without = fit(&scratch, "updown_weak.pha --background none");
    assert_close(&without.numbers("photon_index"), &[1.14], 0.01);
}

#[test]
fn a_correction_is_scaled_and_subtracted() {
    let scratch = archive();
    assert_eq!(
        assert_right(&scratch, "corrfile.pha").texts("statistic_name"),
        ["cstat"]
    );
    assert_right(&scratch, "corrfile.pha --statistic chi2");
    edit(&scratch, "bk8.pha", "twice.pha", "BACKSCAL=4.0");
    edit(&scratch, "bk8.pha", "half.pha", "BACKSCAL=16.0");
    for (from, cards, statistic) in [
        (
            "corrfile.pha",
            "CORRFILE='twice.pha'; CORRSCAL=0.5",
            "cstat",
        ),
        ("corrfile.pha", "BACKFILE='half.pha'; CORRSCAL=0.5", "wstat"),
        (
            "corrfile.pha",
            "BACKFILE='twice.pha'; CORRSCAL=-1.0",
            "chi2",
        ),
        ("base.pha", "CORRFILE='gone.pha'; CORRSCAL=0.0", "cstat"),
    ] {
        edit(&scratch, from, "x.pha", cards);
        assert_eq!(
            assert_right(&scratch, "x.pha").texts("statistic_name"),
            [statistic]
        );
    }
}

#[test]
fn every_form_of_a_response_gives_the_same_fit() {
    let scratch = archive();
    for cards in [
        "EXTNAME='RSP_MATRIX'",
        "EXTNAME='ANY'",
        "EXTNAME='SPECRESP MATRIX'; HDUCLAS3=''",
        "HDUCLAS3='FULL'",
        "TUNIT1='eV'; TSCAL1=1000.0; TUNIT2='MeV'; TSCAL2=0.001 | TUNIT2='eV'; TSCAL2=1000.0",
        "TLMIN4=0; TZERO4=-1",
        "| TSCAL1=16384.0",
    ] {
        edit(&scratch, "toy.rmf", "x.rmf", cards);
        assert_right(&scratch, "base.pha --rmf x.rmf");
    }
    edit(&scratch, "toy.arf", "m2.arf", "TUNIT3='m2'; TSCAL3=1E-4");
    for cards in [
        "ANCRFILE='m2.arf'",
        "RESPFILE='multi.rmf'",
        "RESPFILE='pad.rmf'",
        "RESPFILE='/data/archive/obs/toy.rmf'; ANCRFILE='../elsewhere/toy.arf'",
        "RESPFILE='toy.rmf.gz[MATRIX]'",
        "TTYPE2='RATE'; TUNIT2='count/ks'; TSCAL2=0.01",
        "EXPOSURE=5E4; AREASCAL=2.0",
        "EXTNAME='ANY'; HDUCLAS1='SPECTRUM'",
    ] {
        edit(&scratch, "base.pha", "x.pha", cards);
        assert_right(&scratch, "x.pha");
    }
    // The first of the two matrices holds 80 % of the response.
    let first = fit(&scratch, "base.pha --rmf multi.rmf[1]").numbers("flux_2_10")[0];
    assert_close(&[first / 1.384e-11], &[1.25], 0.005);
}

#[test]
fn errors_in_the_header_widen_the_intervals() {
    let scratch = archive();
    let width = |cards: &str, statistic: &str| {
        edit(&scratch, "base.pha", "x.pha", cards);
        let table = assert_right(&scratch, "x.pha");
        assert_eq!(table.texts("statistic_name"), [statistic]);
        table.numbers("photon_index_hi")[0] - table.numbers("photon_index_lo")[0]
    };
    let plain = width("", "cstat");
    assert_eq!(width("SYS_ERR=0.001", "cstat"), plain);
    assert!(width("SYS_ERR=0.1", "chi2") > 1.5 * plain);
    let [one, two] = [50, 100].map(|error| width(&format!("POISSERR=F; STAT_ERR={error}"), "chi2"));
    assert_close(&[two / one], &[2.0], 0.02);
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    let scratch = archive();
    for (from, cards, arguments, words) in [
        ("base.pha", "BACKFILE='x'", "x", "subtracted from itself"),
        (
            "base.pha",
            "",
            "base.pha --background x",
            "subtracted from itself",
        ),
        (
            "same_file.pha",
            "BACKFILE='x[1]'",
            "x",
            "subtracted from itself",
        ),
        ("same_file.pha", "BACKFILE='x[7]'", "x", "use [1] or [2]"),
        (
            "same_file.pha",
            "BACKFILE='none' | HDUCLAS2='TOTAL'",
            "x",
            "add [1] or [2]",
        ),
        (
            "same_file.pha",
            "HDUCLAS2='NET'",
            "x",
            "already has its background",
        ),
        ("corrfile.pha", "CORRFILE='gone.pha'", "x", "gone.pha"),
        ("corrfile.pha", "CORRSCAL=''", "x", "needs CORRSCAL"),
        ("updown_weak.pha", "BACKSCUP=''", "x", "needs BACKSCUP"),
        (
            "base.pha",
            "BACKSCAL='big'",
            "x",
            "BACKSCAL is not a number",
        ),
        (
            "base.pha",
            "AREASCAL=-1.0",
            "x --keep-bad-channels",
            "AREASCAL above 0",
        ),
        (
            "base.pha",
            "TUNIT2='count/s'",
            "x",
            "COUNTS is in `count/s`",
        ),
        (
            "base.pha",
            "TTYPE2='RATE'; TUNIT2='count/s/keV'",
            "x",
            "no unit of count rate",
        ),
        (
            "base.pha",
            "HDUCLAS3='RATE'; TSCAL2=1E-5",
            "x",
            "HDUCLAS3 says RATE",
        ),
        ("base.pha", "POISSERR=F; TSCAL2=0.3", "x", "no STAT_ERR"),
        (
            "base.pha",
            "CHANTYPE='PHA'",
            "x",
            "CHANTYPE is PI in one and PHA",
        ),
        (
            "bk8.pha",
            "TZERO1=5",
            "base.pha --background x",
            "channels start at 6",
        ),
        (
            "toy.arf",
            "TUNIT3='furlong'",
            "base.pha --arf x",
            "no unit of area",
        ),
        (
            "toy.arf",
            "TUNIT1='Angstrom'",
            "base.pha --arf x",
            "no unit of energy",
        ),
        ("toy.rmf", "EFFAREA=2.0", "base.pha --rmf x", "EFFAREA is 2"),
        (
            "toy.rmf",
            "TLMIN4=0",
            "base.pha --rmf x",
            "EBOUNDS does not list",
        ),
        (
            "toy.rmf",
            "TSCAL6=100.0",
            "base.pha --rmf x",
            "already includes",
        ),
        (
            "toy.rmf",
            "HDUCLAS3='FULL'",
            "base.pha --rmf x --arf none",
            "no effective area",
        ),
        (
            "multi.rmf",
            "TSTART=0.0 | TSTART=9.0",
            "base.pha --rmf x",
            "add [1] or [2]",
        ),
        (
            "multi.rmf",
            "TSCAL6=1.25 | TSCAL6=5.0",
            "base.pha --rmf x",
            "add [1] or [2]",
        ),
    ] {
        edit(&scratch, from, "x", cards);
        scratch.refuse(&format!("fit {arguments} {OPTIONS}"), &[words]);
    }
    for (key, own, other) in [
        ("INSTRUME", "EPN", "EMOS1"),
        ("FILTER", "Thin1", "Thick"),
        ("GRATTYPE", "HEG", "MEG"),
    ] {
        edit(&scratch, "base.pha", "x.pha", &format!("{key}='{own}'"));
        edit(&scratch, "toy.arf", "x.arf", &format!("{key}='{other}'"));
        scratch.refuse(
            &format!("fit x.pha --arf x.arf {OPTIONS}"),
            &["x.arf does not go with"],
        );
    }
}

#[test]
fn a_damaged_file_fails_its_own_row() {
    let scratch = archive();
    let mut rows = "spectrum,rmf,arf\n".to_owned();
    for (from, row) in [
        ("same_file.pha", "#,,"),
        ("multi.rmf", "base.pha,#,"),
        ("toy.arf", "base.pha,,#"),
    ] {
        let bytes = fs::read(scratch.path(from)).unwrap();
        let mut name = || {
            let name = format!("{}.fits", rows.len());
            rows += &(row.replace('#', &name) + "\n");
            name
        };
        for end in [0, 100, 2880, 4000, 6000] {
            scratch.write(&name(), &bytes[..end]);
        }
        for cards in [
            "NAXIS2=999999999999",
            "NAXIS2=0",
            "NAXIS1=0; TFIELDS=0; NAXIS2=999999999999",
            "TFORM2='999999999E'",
            "TFORM2='4A'",
            "TZERO1=-1E308; TSCAL1=-1E308",
        ] {
            edit(&scratch, from, &name(), cards);
        }
    }
    scratch.write("list.csv", rows + "base.pha,,\n");
    let table = fit(&scratch, "list.csv");
    let (statuses, messages) = (table.texts("fit_status"), table.texts("fit_message"));
    assert_eq!(statuses, [&["bad_file"; 33][..], &["ok"]].concat());
    messages[..33]
        .iter()
        .for_each(|message| assert_says(message, ".fits"));
}
