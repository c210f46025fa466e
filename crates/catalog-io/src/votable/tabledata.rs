//! Rows spelled out as `TR` and `TD` elements. Their cells take the path of all text.

use std::io;

use arrow_schema::DataType;
use quick_xml::events::BytesStart;
use rayon::prelude::*;

use super::column::{Column, Packing};
use super::xml::{Piece, Xml};
use super::{BATCH_BYTES, BATCH_ROWS};
use crate::column::Shape;
use crate::error::invalid;
use crate::limits;
use crate::table::Chunk;
use crate::text::parse::{Cell, CellParser};

pub(super) fn batch(
    xml: &mut Xml,
    columns: &[Column],
    chosen: &[usize],
    first_row: usize,
) -> io::Result<Chunk> {
    let (mut text, mut between, mut bounds) = (String::new(), String::new(), vec![0]);
    let is =
        |name: &'static str| move |tag: &BytesStart<'_>, _| Ok(tag.local_name().as_ref() == name);
    let (start, mut rows) = (xml.offset(), 0);
    while rows < BATCH_ROWS && xml.offset() - start < BATCH_BYTES as u64 {
        let row = first_row + rows;
        let misshapen = || {
            invalid!(
                "row {row} is not a TR element with {} TD elements",
                columns.len()
            )
        };
        between.clear();
        match xml.read_with(&mut between, is("TR"))? {
            Piece::Start(true) => rows += 1,
            Piece::Finished => break,
            _ => return Err(misshapen()),
        }
        for column in columns {
            let cell_start = text.len();
            between.clear();
            if !matches!(xml.read_with(&mut between, is("TD"))?, Piece::Start(true))
                || !matches!(xml.read_with(&mut text, is(""))?, Piece::End)
            {
                return Err(misshapen());
            }
            if let Some(plain) = respelled(&text[cell_start..], column) {
                text.replace_range(cell_start.., &plain);
            }
            bounds.push(text.len());
            limits::check(text.len(), limits::ROW_BYTES, "bytes in a row")?;
        }
        if !matches!(xml.read_with(&mut between, is(""))?, Piece::End) {
            return Err(misshapen());
        }
    }
    let parse = |&index: &usize| {
        let column: &Column = &columns[index];
        let cells = (0..rows).map(|row| row * columns.len() + index);
        let cells = cells.map(|cell| Cell::bare(&text.as_bytes()[bounds[cell]..bounds[cell + 1]]));
        let parser = CellParser::new(column.field.data_type().clone())
            .with_null(&column.null)
            .among(columns.iter().map(|column| &column.field));
        parser.parse(cells).map_err(|bad| {
            bad.located(
                format_args!("row {}", first_row + bad.row),
                column.field.name(),
            )
        })
    };
    let parsed: Vec<_> = chosen.par_iter().map(parse).collect();
    Ok(Chunk {
        rows,
        columns: parsed.into_iter().collect::<io::Result<_>>()?,
    })
}

/// The usual spelling of unspaced bits and of hexadecimal integers, which only VOTable has.
fn respelled(cell: &str, column: &Column) -> Option<String> {
    if column.packing == Packing::Bits && Shape::of(column.field.data_type()).0 != Shape::Scalar {
        return Some(cell.chars().flat_map(|bit| [bit, ' ']).collect());
    }
    if !column.element.is_integer() || !cell.contains("0x") {
        return None;
    }
    let decimal = |word: &str| {
        let bits = u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()?;
        Some(match column.element {
            DataType::Int16 => (u16::try_from(bits).ok()? as i16).to_string(),
            DataType::Int32 => (u32::try_from(bits).ok()? as i32).to_string(),
            _ => (bits as i64).to_string(),
        })
    };
    let words = cell
        .split_whitespace()
        .map(|word| decimal(word).unwrap_or(word.into()));
    Some(words.collect::<Vec<_>>().join(" "))
}
