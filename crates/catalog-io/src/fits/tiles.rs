//! Tile-compressed tables (FITS Standard 4.0, section 10.3), unpacked into ordinary ones.
//!
//! cfitsio decodes the Rice code. The tiles are walked here, because its `fits_uncompress_table`
//! trusts the sizes in the file and holds the whole table in memory.

use std::io::{self, Read, Write};

use flate2::read::GzDecoder;

use super::columns::{self, RowArea};
use super::form::Form;
use super::{Hdu, cfitsio};
use crate::error::invalid;
use crate::input::Input;
use crate::{big_endian, limits};

fn damaged() -> io::Error {
    invalid!("a tile of the compressed table is damaged")
}

struct Column<'a> {
    form: Form,
    algorithm: &'a str,
    /// The bytes of one stored word, and of a cell in the unpacked row.
    word: usize,
    width: usize,
    /// The bytes of its descriptor in the compressed table.
    descriptor: usize,
}

/// The count and the offset in a `P` or `Q` descriptor.
fn descriptor(bytes: &[u8]) -> [u64; 2] {
    let (count, offset) = bytes.split_at(bytes.len() / 2);
    [count, offset].map(|word| {
        word.iter()
            .fold(0, |value, &byte| value << 8 | u64::from(byte))
    })
}

impl<'a> Column<'a> {
    fn of(hdu: &'a Hdu, number: usize) -> Option<Self> {
        let form = |stem| Form::parse(hdu.header.of_column(stem, number));
        let (stored, form) = (form("TFORM")?, form("ZFORM")?);
        let word = big_endian::width(&form.element()?);
        Some(Self {
            algorithm: hdu.header.of_column("ZCTYP", number),
            width: match &form.pointer {
                Some(pointer) => 2 * big_endian::width(pointer),
                None => form.words(form.repeat).checked_mul(word)?,
            },
            descriptor: 2 * big_endian::width(&stored.pointer?),
            word,
            form,
        })
    }

    /// The `size` bytes that `packed` stands for.
    fn unpack(&self, packed: Vec<u8>, size: usize) -> io::Result<Vec<u8>> {
        match self.algorithm {
            "NOCOMPRESS" if packed.len() == size => Ok(packed),
            "RICE_1" => cfitsio::rice(packed, self.word, size / self.word).ok_or_else(damaged),
            "GZIP_1" => inflate(&packed, size),
            "GZIP_2" | "" => {
                // The first bytes of all words come first. cfitsio treats complex numbers apart.
                let word = match (self.form.code, &self.form.pointer) {
                    (b'C', Some(_)) => 8,
                    (b'C' | b'M', _) => 1,
                    _ => self.word,
                };
                let (planes, count) = (inflate(&packed, size)?, size / word);
                Ok((0..size)
                    .map(|at| planes[at % word * count + at / word])
                    .collect())
            }
            other => Err(invalid!(
                "the table is compressed with {other:?}, which cannot be read"
            )),
        }
    }
}

fn inflate(packed: &[u8], size: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match GzDecoder::new(packed)
        .take(size as u64 + 1)
        .read_to_end(&mut bytes)
    {
        Ok(length) if length == size => Ok(bytes),
        _ => Err(damaged()),
    }
}

struct Tiles<'a> {
    area: RowArea,
    heap: std::ops::Range<u64>,
    columns: Vec<Column<'a>>,
    /// The size of the unpacked heap so far.
    heap_bytes: u64,
}

impl Tiles<'_> {
    /// The compressed bytes that a descriptor points to, which unpack to `size`.
    fn packed(&self, pointer: &[u8], size: usize) -> io::Result<Vec<u8>> {
        let [count, offset] = descriptor(pointer);
        let start = self.heap.start.saturating_add(offset);
        limits::check(size, limits::TILE_BYTES, "bytes in a tile")?;
        if start.saturating_add(count) > self.heap.end || count > 2 * size as u64 + 1024 {
            return Err(damaged());
        }
        self.area.input.up_to(start, count as usize)
    }

    /// The cells of one column of a tile, one after another.
    fn cells(
        &mut self,
        at: usize,
        pointer: &[u8],
        rows: usize,
        heap: &mut dyn Write,
    ) -> io::Result<Vec<u8>> {
        let column = &self.columns[at];
        let size = rows * column.width;
        if column.form.pointer.is_none() {
            return column.unpack(self.packed(pointer, size)?, size);
        }
        // The cells' own descriptors are followed by those of their compressed arrays.
        let mut cells = inflate(&self.packed(pointer, size + 16 * rows)?, size + 16 * rows)?;
        let pointers = cells.split_off(size);
        for (cell, pointer) in cells.chunks_mut(column.width).zip(pointers.chunks(16)) {
            let [count, _] = descriptor(cell);
            let size = column
                .form
                .words(count as usize)
                .saturating_mul(column.word);
            let half = column.width / 2;
            if half == 4 && self.heap_bytes > u32::MAX.into() {
                return Err(damaged());
            }
            cell[half..].copy_from_slice(&self.heap_bytes.to_be_bytes()[8 - half..]);
            if size > 0 {
                // An array that would not shrink is stored as it is.
                heap.write_all(&match self.packed(pointer, size)? {
                    raw if raw.len() == size => raw,
                    packed => column.unpack(packed, size)?,
                })?;
                self.heap_bytes += size as u64;
            }
        }
        Ok(cells)
    }

    fn write_tile(
        &mut self,
        tile: u64,
        rows: usize,
        out: &mut dyn Write,
        heap: &mut dyn Write,
    ) -> io::Result<()> {
        let mut pointers = Vec::new();
        self.area.read(tile..tile + 1, &mut pointers)?;
        let row_bytes = self.columns.iter().map(|column| column.width).sum();
        let (mut table, mut start, mut rest) = (vec![0; rows * row_bytes], 0, &pointers[..]);
        for at in 0..self.columns.len() {
            let (pointer, width);
            (pointer, rest) = rest
                .split_at_checked(self.columns[at].descriptor)
                .ok_or_else(damaged)?;
            width = self.columns[at].width;
            if width > 0 {
                let cells = self.cells(at, pointer, rows, heap)?;
                for (row, cell) in table.chunks_mut(row_bytes).zip(cells.chunks(width)) {
                    row[start..start + width].copy_from_slice(cell);
                }
            }
            start += width;
        }
        out.write_all(&table)
    }
}

/// The table as it was before compression, and its data unit.
pub(super) fn unpack(hdu: &Hdu, input: &Input) -> io::Result<(Hdu, Input)> {
    let header = &hdu.header;
    let (row_bytes, rows) = (header.size("ZNAXIS1")?, header.size("ZNAXIS2")?);
    let tile_rows = header.size("ZTILELEN")?.min(rows).max(1);
    let heap_bytes = header.size("ZPCOUNT").unwrap_or(0);
    limits::check_growth(
        row_bytes.saturating_mul(rows).saturating_add(heap_bytes),
        input.len(),
    )?;
    limits::check(
        row_bytes.saturating_mul(tile_rows) as usize,
        limits::TILE_BYTES,
        "bytes in a tile",
    )?;
    let column = |number| {
        Column::of(hdu, number)
            .ok_or_else(|| invalid!("column {number} of the compressed table has no valid format"))
    };
    let columns: Vec<_> = (1..=columns::count(header)?)
        .map(column)
        .collect::<io::Result<_>>()?;
    let area = RowArea::of(hdu, input)?;
    let widths = columns.iter().map(|column| column.width as u64);
    if widths.sum::<u64>() != row_bytes || rows.div_ceil(tile_rows) != area.count {
        return Err(invalid!("the compressed table's header contradicts itself"));
    }
    let gap = header
        .size("THEAP")
        .unwrap_or(area.count * area.row_bytes as u64);
    let mut tiles = Tiles {
        heap: hdu.data_start.saturating_add(gap)..hdu.data_start + hdu.data_bytes,
        area,
        columns,
        heap_bytes: 0,
    };
    let data = Input::unpacked(input.len(), |out| {
        let heap = Input::unpacked(input.len(), |heap| {
            (0..tiles.area.count).try_for_each(|tile| {
                let count = tile_rows.min(rows - tile * tile_rows) as usize;
                tiles.write_tile(tile, count, out, heap)
            })
        })?;
        io::copy(&mut heap.stream(0..heap.len()), out).map(drop)
    })?;
    let header = header.rewritten(
        |key| match key.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "ZNAXIS" => Some(key[1..].into()),
            "ZFORM" => Some(key.replacen('Z', "T", 1)),
            "NAXIS" | "TFORM" | "THEAP" | "ZTHEAP" | "ZTABLE" | "ZTILELEN" | "ZPCOUNT"
            | "ZCTYP" | "ZHEAPPTR" | "ZHECKSUM" | "ZDATASUM" => None,
            _ => Some(key.into()),
        },
    );
    let unpacked = Hdu {
        header,
        data_start: 0,
        data_bytes: data.len(),
    };
    Ok((unpacked, data))
}
