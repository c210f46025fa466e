//! Positions as catalogues write them. The converted values are astropy's.

use crate::support::{Scratch, assert_close, assert_says};

/// A folder whose `one.csv` has a source at (150.1, 2.2).
fn one() -> Scratch {
    Scratch::with("one.csv", "ra,dec\n150.1,2.2\n")
}

/// A VOTable of one row, with these attributes of its `COOSYS` and of its two columns.
fn votable(system: &str, [first, second]: [&str; 2], [lon, lat]: [f64; 2]) -> String {
    format!(
        r#"<VOTABLE version="1.3"><RESOURCE><COOSYS ID="S" {system}/><TABLE>
        <FIELD {first} ref="S" datatype="double" unit="deg"/>
        <FIELD {second} ref="S" datatype="double" unit="deg"/>
        <DATA><TABLEDATA><TR><TD>{lon}</TD><TD>{lat}</TD></TR></TABLEDATA></DATA>
        </TABLE></RESOURCE></VOTABLE>"#
    )
}

const PLAIN: [&str; 2] = [r#"name="RA""#, r#"name="DEC""#];
const DESCRIBED: [&str; 2] = [
    r#"name="x" ucd="pos.eq.ra;meta.main""#,
    r#"name="y" ucd="pos.eq.dec;meta.main""#,
];
const B1950: [f64; 2] = [149.453_722_1, 2.440_546_9];

#[test]
fn every_way_of_writing_a_position_finds_its_source() {
    let texts = [
        "RA_x,DEC_x,RA_y,DEC_y\n150.1,2.2,10,10\n",
        "c.ra,c.dec\n150.1,2.2\n",
        "_RAJ2000,_DEJ2000,RA2000,DEC2000\n150.1,2.2,100024.0,+021200\n",
        "Name,_RAJ2000,_DEJ2000,RA2000,DE2000\nA,150.1,2.2,100024.0,+021200\n",
        "RA1950,DE1950,_RA.icrs,_DE.icrs\n149.5,2.4,150.1,2.2\n",
        "RA1950,DEC1950\n149.4537221,2.4405469\n",
        "RAB1950,DEB1950\n09 57 48.893,+02 26 25.97\n",
        "GLON,GLAT\n236.8136647,42.102648\n",
        "name,GLON,GLAT\nJ100024.00+021200.0,236.81,42.10\n",
        "ra,dec\n510.1,2.2\n",
        "ra,dec\n-209.9,2.2\n",
        "ra,dec\n10:00:24,02:12:00 N\n",
    ];
    let votables = [
        votable(r#"system="eq_FK4" equinox="B1950""#, PLAIN, B1950),
        votable(
            r#"system="eq_FK5" equinox="J1975""#,
            PLAIN,
            [149.776_989_5, 2.320_460_9],
        ),
        votable(r#"system="ICRS""#, DESCRIBED, [150.1, 2.2]),
    ];
    let scratch = one();
    for table in texts.into_iter().chain(votables.iter().map(String::as_str)) {
        let name = if table.starts_with('<') {
            "in.vot"
        } else {
            "in.csv"
        };
        scratch.write(name, table);
        for tables in [format!("{name} one.csv"), format!("one.csv {name}")] {
            scratch.run(&format!(
                "match {tables} --radius 0.2arcsec -o out.fits --overwrite"
            ));
            assert_eq!(scratch.table("out.fits").rows(), 1, "{table}");
        }
    }
}

#[test]
fn another_frame_is_converted_under_our_names_or_refused_by_its_own() {
    let scratch = one();
    scratch.write("old.csv", "RA1950,DEC1950\n149.4537221,2.4405469\n");
    scratch.run("select old.csv --keep ra,dec -o new.csv");
    let new = scratch.table("new.csv");
    assert_close(
        &[new.numbers("ra")[0], new.numbers("dec")[0]],
        &[150.1, 2.2],
        1e-5,
    );
    scratch.prints(
        "match old.csv one.csv --radius 1arcsec",
        "FK4 B1950, converted",
    );

    scratch.write("old.vot", votable(r#"system="eq_FK4""#, PLAIN, B1950));
    scratch.prints(
        "convert old.vot -o bare.csv",
        "`RA` is in the frame fk4 B1950",
    );
    for (system, name) in [
        (r#"system="eq_FK4" equinox="B1900""#, "B1900"),
        (r#"system="ecl_FK5""#, "ecl"),
    ] {
        scratch.write("odd.vot", votable(system, PLAIN, B1950));
        scratch.refuse("match odd.vot one.csv --radius 5arcsec", &[name, "frame"]);
    }
}

#[test]
fn a_described_position_does_not_displace_the_left_tables() {
    let scratch = Scratch::with("names.csv", "name\nJ100024.00+021200.0\n");
    scratch.write(
        "right.vot",
        votable(r#"system="ICRS""#, DESCRIBED, [150.1001, 2.2]),
    );
    scratch.run("match names.csv right.vot --radius 1arcsec -o both.fits");
    scratch.run("select both.fits --keep ra -o ra.csv");
    assert_close(&scratch.table("ra.csv").numbers("ra"), &[150.1], 1e-7);
}

#[test]
fn hemispheres_and_dashes_are_signs() {
    let decs = [
        "12:30:10 S",
        "12°30′10″S",
        "12 30 10 S",
        "\u{2011}12:30:10",
        "12:30:10 N",
    ];
    let rows = decs.map(|dec| format!("10:20:30.5,{dec}\n")).concat();
    let scratch = Scratch::with("in.csv", format!("ra,dec\n{rows}"));
    scratch.run("select in.csv --compute d=dec -o out.csv");
    let expected = [-1.0, -1.0, -1.0, -1.0, 1.0].map(|sign| sign * 12.502_778);
    assert_close(&scratch.table("out.csv").numbers("d"), &expected, 1e-6);

    scratch.write(
        "split.csv",
        "RAh,RAm,RAs,DE-,DEd,DEm,DEs\n1,0,0,\u{2013},0,30,0\n1,0,0,S,1,30,0\n1,0,0,,-2,30,0\n",
    );
    scratch.run("select split.csv --keep dec -o split.fits");
    assert_eq!(
        scratch.table("split.fits").numbers("dec"),
        [-0.5, -1.5, -2.5]
    );
}

#[test]
fn right_ascensions_wrap_but_marks_do_not() {
    let scratch = Scratch::with(
        "a.csv",
        "ra,dec\n360.0001,0\n-0.0001,1\n360,2\n-170,3\n10,4\n999,5\n",
    );
    scratch.write("b.csv", "ra,dec\n0.0001,0\n359.9999,1\n0,2\n190,3\n279,5\n");
    scratch.run("match a.csv b.csv --radius 1arcsec -o out.csv");
    assert_eq!(
        scratch.table("out.csv").numbers("dec"),
        [0.0, 1.0, 2.0, 3.0]
    );
    scratch.write("packed.csv", "ra,dec\n100024.0,2.2\n110024.0,2.2\n");
    scratch.refuse("match packed.csv b.csv --radius 1arcsec", &["100024"]);
}

#[test]
fn hours_taken_for_degrees_get_a_hint_that_works() {
    let scratch = one();
    scratch.write("hours.csv", "ra,dec\n10.006667,2.2\n");
    let said = scratch.run("match one.csv hours.csv --radius 5arcsec");
    assert_says(
        &said,
        "never passes 24; if it is in hours, add --right-column 'ra=ra*15'",
    );
    let said =
        scratch.run("match one.csv hours.csv --radius 5arcsec --right-column ra=ra*15 -o out.csv");
    assert!(scratch.table("out.csv").rows() == 1 && !said.contains("passes 24"));
    scratch.write("sky.csv", "ra,dec\n10.006667,2.2\n3.5,-10\n23.9,40\n");
    scratch.prints("match sky.csv --radius 5arcsec", "never passes 24");
}

#[test]
fn a_placeholder_error_matches_nothing() {
    let rows = |north: f64| -> String {
        let row = |id| format!("{id},150,{},1\n", 0.005 * f64::from(id) + north);
        "id,ra,dec,pos_err\n".to_owned() + &(0..5).map(row).collect::<String>()
    };
    let scratch = Scratch::with("left.csv", rows(0.0));
    for error in ["9999", "99", "99.99", "1000", "32767", "1e30", "-999"] {
        scratch.write(
            "right.csv",
            format!("{}9,150,0.011,{error}\n", rows(0.0003)),
        );
        let said =
            scratch.run("match left.csv right.csv --sigmas 3 --find best1 -o out.csv --overwrite");
        assert_says(&said, "skipped 0 left and 1 right");
        assert_eq!(
            scratch.table("out.csv").texts("id_right"),
            ["0", "1", "2", "3", "4"],
            "{error}"
        );
    }
}
