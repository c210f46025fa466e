//! The three serialisations of VOTable, from documents laid out by the standard.

use base64::Engine;

use crate::support::{read, refuse, shown};

fn document(data: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><v:VOTABLE xmlns:v="x"><v:RESOURCE><v:TABLE>
        <v:FIELD name="n" datatype="short" unit="ct"><v:VALUES null="-1"/></v:FIELD>
        <v:FIELD name="s" datatype="unicodeChar" arraysize="*"/><v:FIELD ID="f" datatype="float" arraysize="2"/>
        <v:FIELD name="b" datatype="bit" arraysize="3"/><v:FIELD name="ok" datatype="boolean"/>
        <v:DATA>{data}</v:DATA></v:TABLE></v:RESOURCE></v:VOTABLE>"#
    )
}

fn stream(kind: &str, bytes: &[u8]) -> String {
    let mut text = base64::engine::general_purpose::STANDARD.encode(bytes);
    text.insert_str(6, "\n  ");
    document(&format!(
        r#"<v:{kind}><v:STREAM encoding="base64">{text}</v:STREAM></v:{kind}>"#
    ))
}

const TABLEDATA: &str = "<v:TABLEDATA><v:TR><v:TD>0x1f</v:TD><v:TD>&#233;<![CDATA[<]]></v:TD><v:TD>1.5 NaN</v:TD><v:TD>101</v:TD><v:TD>T</v:TD></v:TR>\
    <v:TR><v:TD>-1</v:TD><v:TD/><v:TD>0 2</v:TD><v:TD>0 0 1</v:TD><v:TD>?</v:TD></v:TR></v:TABLEDATA>";
const FIRST: &[u8] = b"\0\x1f\0\0\0\x02\0\xe9\0<\x3f\xc0\0\0\x7f\xc0\0\0\xa0T";
const SECOND: &[u8] = b"\xff\xff\0\0\0\0\0\0\0\0\x40\0\0\0\x20?";

#[test]
fn every_serialisation_gives_the_same_table() {
    let flagged = [b"\0", FIRST, b"\x80\0\x07", &SECOND[2..]].concat();
    let latin1 = document(TABLEDATA)
        .replace("1.0\"", "1.0\" encoding=\"ISO-8859-1\"")
        .replace("&#233;", "\u{e9}");
    for file in [
        document(TABLEDATA).into_bytes(),
        latin1.chars().map(|c| c as u8).collect(),
        stream("BINARY", &[FIRST, SECOND].concat()).into_bytes(),
        stream("BINARY2", &flagged).into_bytes(),
    ] {
        assert_eq!(
            shown(&read(file)),
            [
                "n [ct] Int16: 31|~",
                "s Utf8: \u{e9}<|~",
                "f Array: (1.5, NaN)|(0.0, 2.0)",
                "b Array: (true, false, true)|(false, false, true)",
                "ok Boolean: True|~",
            ]
        );
    }
}

#[test]
fn damaged_documents_are_refused() {
    refuse(
        stream("BINARY", &[FIRST, &SECOND[..9]].concat()),
        "row 2: the binary stream is damaged or cut short",
    );
    refuse(
        document(&TABLEDATA.replace("<v:TD/>", "")),
        "row 2 is not a TR element with 5 TD",
    );
    refuse(
        document(&TABLEDATA.replace("0x1f", "70000")),
        "row 1, column n: \"70000\"",
    );
    refuse(document(&TABLEDATA.replace("&#233;", "&custom;")), "custom");
    refuse(
        document(r#"<v:BINARY><v:STREAM href="rows.bin"/></v:BINARY>"#),
        "in another file",
    );
    refuse(
        r#"<VOTABLE><INFO name="QUERY_STATUS" value="ERROR">No such table</INFO></VOTABLE>"#,
        "query failed: No such table",
    );
    refuse("<!DOCTYPE html><html></html>", "<html>, not a VOTable");
}

#[test]
fn the_declared_null_of_floats_is_missing_in_every_serialisation() {
    let fields = r#"<FIELD name="d" datatype="double"><VALUES null="-999"/></FIELD>
        <FIELD name="f" datatype="float" arraysize="2"><VALUES null="-99.9"/></FIELD>"#;
    let row = [
        &(-999f64).to_be_bytes()[..],
        &(-99.9f32).to_be_bytes(),
        &2f32.to_be_bytes(),
    ]
    .concat();
    let binary = |kind: &str, flags: &[u8]| {
        let text = base64::engine::general_purpose::STANDARD.encode([flags, &row].concat());
        format!(r#"<{kind}><STREAM encoding="base64">{text}</STREAM></{kind}>"#)
    };
    for data in [
        "<TABLEDATA><TR><TD>-999</TD><TD>-99.9 2</TD></TR></TABLEDATA>".into(),
        binary("BINARY", b""),
        binary("BINARY2", b"\0"),
    ] {
        let file = format!("<VOTABLE><TABLE>{fields}<DATA>{data}</DATA></TABLE></VOTABLE>");
        assert_eq!(
            shown(&read(file)),
            ["d Float64: ~", "f Array: (NaN, 2.0)"],
            "{data}"
        );
    }
}

#[test]
fn fields_that_bend_the_standard() {
    let file = r#"<VOTABLE><RESOURCE><TABLE ID="t"><FIELD name="a" unit="km.s-1"/>
        <FIELD name="i" datatype="integer"/><FIELD name="u" datatype="unsignedInt"/>
        <FIELD name="ra" datatype="float"/></TABLE><TABLE ref="t"><DATA><TABLEDATA><TR><TD>12.75</TD>
        <TD>3</TD><TD>4000000000</TD><TD>10h00m24.0s</TD></TR></TABLEDATA></DATA></TABLE></RESOURCE></VOTABLE>"#;
    assert_eq!(
        shown(&read(file)),
        [
            "a [km.s-1] Float64: 12.75",
            "i Int32: 3",
            "u UInt32: 4000000000",
            "ra Utf8: 10h00m24.0s"
        ]
    );
    refuse(file.replace(r#"ID="t""#, ""), "refers to \"t\"");
}

#[test]
fn a_variable_array_of_pairs_counts_pairs_or_elements() {
    for count in [2, 4] {
        let row = [0, 0, 0, count, 0, 1, 0, 2, 0, 3, 0, 4];
        let rows = base64::engine::general_purpose::STANDARD.encode(row.repeat(2));
        let file = format!(
            r#"<VOTABLE><TABLE><FIELD name="m" datatype="short" arraysize="2x*"/><DATA><BINARY>
            <STREAM encoding="base64">{rows}</STREAM></BINARY></DATA></TABLE></VOTABLE>"#
        );
        assert_eq!(shown(&read(file)), ["m Array: (1, 2, 3, 4)|(1, 2, 3, 4)"]);
    }
}
