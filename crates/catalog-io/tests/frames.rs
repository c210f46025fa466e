//! The frame of a position, as each format states it.

use arrow_array::RecordBatch;
use catalog_io::keys;

use crate::support::{fits_file, read, written};

/// Each column's frame must be as expected, and stay so in every format that can say it.
#[track_caller]
fn has_frames(file: impl AsRef<[u8]>, expected: &[&str]) {
    let frames = |table: &RecordBatch| -> Vec<String> {
        let fields = table.schema_ref().fields().iter();
        let frames = fields.map(|field| field.metadata().get(keys::FRAME).cloned());
        frames.map(Option::unwrap_or_default).collect()
    };
    let table = read(file);
    assert_eq!(frames(&table), expected);
    for extension in ["fits", "ecsv", "vot", "parquet"] {
        let copy = read(written(extension, std::slice::from_ref(&table)));
        assert_eq!(frames(&copy), expected, "{extension}");
    }
}

fn fits(cards: &str) -> Vec<u8> {
    let table = "XTENSION='BINTABLE';BITPIX=8;NAXIS=2;NAXIS1=24;NAXIS2=1;PCOUNT=0;GCOUNT=1;TFIELDS=3;\
        TTYPE1='c.ra';TFORM1='D';TTYPE2='c.dec';TFORM2='D';TTYPE3='RAJ2000';TFORM3='D'";
    fits_file(&format!("{table};{cards}"), &[0; 24])
}

#[test]
fn a_votable_refers_to_its_systems() {
    let document = |systems: &str, of_ra: &str, of_l: &str| {
        format!(
            r#"<VOTABLE><RESOURCE>{systems}<TABLE><FIELD name="ra" datatype="double" {of_ra}/>
            <FIELD name="l" datatype="double" {of_l}/></TABLE></RESOURCE></VOTABLE>"#
        )
    };
    let old = r#"<COOSYS ID="B" system="eq_FK4" equinox="B1950.0" epoch="B1983.5"/>"#;
    let both = format!(r#"{old}<COOSYS ID="G" system="galactic"/>"#);
    let file = document(&both, r#"ref="B""#, r#"ref="G""#);
    has_frames(&file, &["fk4 B1950", "galactic"]);
    has_frames(document(old, "", ""), &["fk4 B1950", ""]);
    let copy = String::from_utf8(written("vot", &[read(file)])).unwrap();
    assert!(copy.contains(r#"system="eq_FK4" equinox="B1950" epoch="B1983.5""#));
}

#[test]
fn fits_keywords_speak_for_the_whole_table() {
    has_frames(fits("EQUINOX=1950.0"), &["fk4 B1950", "fk4 B1950", ""]);
    has_frames(fits("RADESYS='FK5'"), &["fk5 J2000"; 3]);
    has_frames(fits("RADESYS='ICRS';EQUINOX=2000.0"), &["icrs", "icrs", ""]);
}

#[test]
fn astropy_serialises_its_coordinates() {
    let ecsv = "# %ECSV 1.0\n# ---\n# datatype:\n# - {name: c.ra, datatype: float64}\n\
        # - {name: z, datatype: float64}\n# meta: !!omap\n# - __serialized_columns__:\n#     c:\n\
        #       equinox: !astropy.time.Time {format: jyear_str, jd1: 2442414.0, jd2: -0.25}\n\
        #       frame: fk5\nc.ra z\n1 2\n";
    has_frames(ecsv, &["fk5 J1975", ""]);
    let comments = "COMMENT --BEGIN-ASTROPY-SERIALIZED-COLUMNS--;COMMENT meta:;\
        COMMENT   __serialized_columns__:;COMMENT     c: {fra\\;COMMENT me: fk4};\
        COMMENT --END-ASTROPY-SERIALIZED-COLUMNS--";
    has_frames(fits(comments), &["fk4 B1950", "fk4 B1950", ""]);
}
