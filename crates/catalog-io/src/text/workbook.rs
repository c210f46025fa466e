//! Excel workbooks (.xlsx). Each sheet that has cells is a table, under the rules of delimited text.

use std::io::{self, BufReader, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{DataRef, Reader, Xlsx};

use super::{cells, delimited};
use crate::error::invalid;
use crate::input::{Input, Stream};
use crate::limits;
use crate::table::Candidate;

type Workbook = Xlsx<BufReader<Stream>>;

/// Excel's own limit.
const MOST_ROWS: usize = 1 << 20;

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    invalid!("the workbook or zip archive is damaged or cut short ({cause})")
}

pub(crate) fn tables(input: &Input) -> io::Result<Vec<Candidate>> {
    check_archive(input)?;
    catch_unwind(AssertUnwindSafe(|| sheets(input))).map_err(|_| damaged("it cannot be parsed"))?
}

/// Refuses other archives, and measures what the parts unpack to before anything keeps them.
fn check_archive(input: &Input) -> io::Result<()> {
    let stream = BufReader::new(input.stream(0..input.len()));
    let mut archive = zip::ZipArchive::new(stream).map_err(damaged)?;
    let has = |name| archive.index_for_name(name).is_some();
    if !has("xl/workbook.xml") {
        return Err(match () {
            _ if has("xl/workbook.bin") => {
                invalid!("the file is a binary workbook (.xlsb); save it as .xlsx or CSV")
            }
            _ if has("content.xml") => {
                invalid!("the file is an OpenDocument file (.ods); save it as .xlsx or CSV")
            }
            _ => invalid!("the file is a zip archive, but not a workbook; unpack it"),
        });
    }
    limits::check(archive.len(), limits::TABLES, "parts in a workbook")?;
    let mut total = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let announced = part.size();
        total += announced.min(u32::MAX.into());
        limits::check_growth(total, input.len())?;
        limits::check(
            total as usize,
            limits::WORKBOOK_BYTES,
            "bytes in an unpacked workbook; save it as CSV",
        )?;
        if io::copy(&mut part.take(announced + 1), &mut io::sink()).map_err(damaged)? > announced {
            return Err(damaged("a part is larger than it says"));
        }
    }
    Ok(())
}

fn sheets(input: &Input) -> io::Result<Vec<Candidate>> {
    let mut book = Xlsx::new(BufReader::new(input.stream(0..input.len()))).map_err(damaged)?;
    let sheets = book.sheets_metadata().to_vec();
    limits::check(sheets.len(), limits::TABLES, "tables")?;
    let (mut tables, mut total) = (Vec::new(), 0);
    for sheet in sheets {
        if sheet.typ != calamine::SheetType::WorkSheet {
            continue;
        }
        let (mut first, mut end) = (usize::MAX, 0);
        each_cell(&mut book, &sheet.name, |_, column, _| {
            (first, end) = (first.min(column), end.max(column + 1));
            limits::check(end, limits::COLUMNS, "columns")
        })?;
        if end == 0 {
            continue;
        }
        let text = Input::unpacked(input.len(), |out| {
            write_sheet(&mut book, &sheet.name, first..end, out)
        })?;
        total += text.len();
        limits::check_growth(total, input.len())?;
        // A sheet of notes must not keep the others from being read.
        tables.push(
            match delimited::body(&text, 0..text.len(), Some(cells::SEPARATOR)) {
                Ok(body) => body.candidate(sheet.name),
                Err(cause) => Candidate {
                    name: sheet.name,
                    columns: Vec::new(),
                    open: Box::new(|| Err(cause)),
                },
            },
        );
    }
    Ok(tables)
}

/// Writes a line for each row, so that a line's number is the row's.
fn write_sheet(
    book: &mut Workbook,
    name: &str,
    columns: std::ops::Range<usize>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (mut line, mut current) = (vec![String::new(); columns.len()], 0);
    each_cell(book, name, |row, column, text| {
        if row < current || row >= MOST_ROWS {
            return Err(damaged("its rows are out of order"));
        } else if row > current {
            cells::write_line(out, line.iter_mut().map(std::mem::take), false)?;
            out.write_all(&b"\n".repeat(row - current - 1))?;
            current = row;
        }
        line[column - columns.start] = text;
        Ok(())
    })?;
    cells::write_line(out, line, false)
}

/// Visits the row, column and text of each filled cell. A formula gives its stored result.
fn each_cell(
    book: &mut Workbook,
    name: &str,
    mut visit: impl FnMut(usize, usize, String) -> io::Result<()>,
) -> io::Result<()> {
    let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut row_bytes, mut current) = (0, 0);
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let text = match cell.get_value() {
            DataRef::Empty => continue,
            DataRef::Int(value) => value.to_string(),
            // Excel keeps 15 digits, so a longer number must not look like an exact id.
            DataRef::Float(value) if value.abs() >= 1e15 => format!("{value:E}").replace('E', "E+"),
            DataRef::Float(value) if value.fract() == 0.0 => value.to_string(),
            DataRef::Float(value) => format!("{value:?}"),
            DataRef::Bool(value) => value.to_string(),
            DataRef::SharedString(text) => (*text).into(),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                text.clone()
            }
            DataRef::DateTime(moment) => date_or_time(moment),
            DataRef::Error(error) => error.to_string(),
        };
        let (row, column) = cell.get_position();
        row_bytes = text.len() + if row == current { row_bytes } else { 0 };
        current = row;
        limits::check(row_bytes, limits::LINE_BYTES, "bytes in a line")?;
        if !text.trim().is_empty() {
            visit(row as usize, column as usize, text)?;
        }
    }
    Ok(())
}

/// Excel takes a typed `10:00:24.5` or `45:30:00` for a time, which must come back as the angle.
fn date_or_time(moment: &calamine::ExcelDateTime) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || days < 4.0 {
        let (sign, ticks) = (
            if days < 0.0 { "-" } else { "" },
            (days.abs() * 864e6).round() as u64,
        );
        let (seconds, fraction) = (ticks / 10_000, format!(".{:04}", ticks % 10_000));
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
        return format!(
            "{sign}{hours:02}:{minutes:02}:{:02}{fraction}",
            seconds % 60
        );
    } else if days > 3e6 {
        return days.to_string();
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match days.fract() {
        0.0 => date,
        _ => format!("{date}T{hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
