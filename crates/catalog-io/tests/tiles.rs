//! Tile-compressed FITS tables.

use std::io::Read;

use catalog_io::text;

use crate::support::{bytes, read, refuse, try_read};

/// Forty made-up rows in two tiles, written by astropy and compressed by `fpack -table`.
fn packed() -> Vec<u8> {
    let mut file = Vec::new();
    let gzipped = &include_bytes!("data/tiles.fits.fz.gz")[..];
    flate2::read::GzDecoder::new(gzipped)
        .read_to_end(&mut file)
        .unwrap();
    file
}

#[test]
fn every_kind_of_column_is_unpacked() {
    let table = read(packed());
    assert_eq!(table.num_rows(), 40);
    let list = |items: Vec<String>| format!("({})", items.join(", "));
    for row in 0..40usize {
        let expected = [
            (3 * row as i64 - 7).to_string(),
            if row == 5 {
                String::new()
            } else {
                row.to_string()
            },
            row.to_string(),
            (row + 10usize.pow(18)).to_string(),
            format!("{:?}", row as f32 / 4.0),
            format!("({:?}, {:?})", row as f64 / 4.0, row as f64 / 4.0 + 0.125),
            format!("Q{row}"),
            if row % 3 == 0 { "True" } else { "False" }.into(),
            list((0..row % 3 * 15).map(|item| item.to_string()).collect()),
            list(vec!["1.0".into(); row % 4 * 10]),
        ];
        let cells = table
            .columns()
            .iter()
            .map(|column| text(column, row).unwrap_or_default());
        assert_eq!(cells.collect::<Vec<_>>(), expected);
    }
    assert!(
        !table
            .schema()
            .metadata()
            .iter()
            .any(|(key, _)| key.starts_with('Z'))
    );
}

#[test]
fn false_sizes_and_damage_are_refused() {
    let with = |key: &str, value: u64| {
        let mut file = packed();
        let card = file
            .chunks_mut(80)
            .find(|card| card.starts_with(key.as_bytes()))
            .unwrap();
        card[10..30].copy_from_slice(format!("{value:20}").as_bytes());
        file
    };
    refuse(with("ZNAXIS2", 1 << 40), "250-fold");
    refuse(with("ZNAXIS2", 41), "damaged");
    refuse(with("ZNAXIS1", 8), "contradicts itself");
    let mut file = packed();
    let heap = file.len() - 2880;
    file[heap..].fill(0);
    assert!(try_read(&bytes(file)).is_err());
}
