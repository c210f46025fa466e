//! Values as text, for every format that spells them out.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, RecordBatch, StringArray};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;

use crate::column::with_integer;

/// How the elements of an array cell are set off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Brackets {
    /// `(1.5, NaN)`, as TOPCAT writes them.
    Round,
    /// `[1.5,null]`, with `true` and `Infinity` as Python's JSON has them.
    Json,
    /// `1.5 NaN`, as in VOTable, with the given text for a missing element.
    None { missing: &'static str },
}

type Spell<'a> = Box<dyn Fn(usize, &mut Vec<u8>) -> bool + Send + Sync + 'a>;

/// Spells the cells of one column. Floats get the fewest digits that read back exactly.
pub(crate) struct Renderer<'a> {
    nulls: Option<&'a NullBuffer>,
    spell: Spell<'a>,
}

impl<'a> Renderer<'a> {
    pub(crate) fn new(column: &'a dyn Array, brackets: Brackets) -> Self {
        Self {
            nulls: column.nulls(),
            spell: speller(column, brackets),
        }
    }

    /// Like [`new`](Self::new), but nests the cells of a column of arrays of fixed size along their
    /// `axes`, which are given fastest first.
    pub(crate) fn nested(column: &'a dyn Array, brackets: Brackets, axes: &[usize]) -> Self {
        let (Some(list), [inner @ .., _]) = (column.as_fixed_size_list_opt(), axes) else {
            return Self::new(column, brackets);
        };
        let count = list.value_length() as usize;
        let groups = (1..=inner.len()).map(|depth| inner[..depth].iter().product());
        Self {
            nulls: column.nulls(),
            spell: arrays(list.values(), brackets, groups.collect(), move |row| {
                row * count..(row + 1) * count
            }),
        }
    }

    /// Appends a cell, or appends nothing and returns false if it is missing.
    #[inline]
    pub(crate) fn render(&self, row: usize, out: &mut Vec<u8>) -> bool {
        self.nulls.is_none_or(|nulls| nulls.is_valid(row)) && (self.spell)(row, out)
    }
}

fn put(out: &mut Vec<u8>, text: &str) -> bool {
    out.extend_from_slice(text.as_bytes());
    true
}

fn speller(column: &dyn Array, brackets: Brackets) -> Spell<'_> {
    match column.data_type() {
        DataType::Float32 => floats(column.as_primitive::<Float32Type>().values(), brackets),
        DataType::Float64 => floats(column.as_primitive::<Float64Type>().values(), brackets),
        DataType::Boolean => {
            let flags = column.as_boolean();
            Box::new(|row, out| put(out, if flags.value(row) { "True" } else { "False" }))
        }
        DataType::Utf8 => {
            let strings = column.as_string::<i32>();
            Box::new(|row, out| put(out, strings.value(row)))
        }
        DataType::FixedSizeList(_, count) => {
            let count = *count as usize;
            arrays(
                column.as_fixed_size_list().values(),
                brackets,
                Vec::new(),
                move |row| row * count..(row + 1) * count,
            )
        }
        DataType::List(_) => {
            let list = column.as_list::<i32>();
            let offsets = list.value_offsets();
            arrays(list.values(), brackets, Vec::new(), |row| {
                offsets[row] as usize..offsets[row + 1] as usize
            })
        }
        other => with_integer!(other, T => {
            let values = column.as_primitive::<T>().values();
            Box::new(|row, out| put(out, itoa::Buffer::new().format(values[row])))
        }, _ => Box::new(|_, _| false)),
    }
}

fn floats<T: zmij::Float + Into<f64> + Sync>(values: &[T], brackets: Brackets) -> Spell<'_> {
    let [above, below] = match brackets {
        Brackets::None { .. } => ["+Inf", "-Inf"],
        _ => ["Infinity", "-Infinity"],
    };
    Box::new(move |row, out| match values[row].into() {
        value if value.is_finite() => put(out, zmij::Buffer::new().format_finite(values[row])),
        value if value.is_nan() => false,
        value => put(out, if value > 0.0 { above } else { below }),
    })
}

/// `groups` has the number of elements within each level of inner brackets.
fn arrays<'a>(
    elements: &'a dyn Array,
    brackets: Brackets,
    groups: Vec<usize>,
    range: impl Fn(usize) -> std::ops::Range<usize> + Send + Sync + 'a,
) -> Spell<'a> {
    let [open, between, close, missing] = match brackets {
        Brackets::Round if elements.data_type().is_floating() => ["(", ", ", ")", "NaN"],
        Brackets::Round => ["(", ", ", ")", "null"],
        Brackets::Json => ["[", ",", "]", "null"],
        Brackets::None { missing } => ["", " ", "", missing],
    };
    let spell: Spell<'a> = match elements.data_type() {
        DataType::Utf8 => {
            let strings: &StringArray = elements.as_string();
            Box::new(|index, out| serde_json::to_writer(out, strings.value(index)).is_ok())
        }
        DataType::Boolean => {
            let flags = elements.as_boolean();
            Box::new(|index, out| put(out, if flags.value(index) { "true" } else { "false" }))
        }
        _ => speller(elements, brackets),
    };
    let element = Renderer {
        nulls: elements.nulls(),
        spell,
    };
    Box::new(move |row, out| {
        put(out, open);
        for (position, index) in range(row).enumerate() {
            put(out, if position > 0 { between } else { "" });
            for _ in groups.iter().filter(|&size| position % size == 0) {
                put(out, open);
            }
            if !element.render(index, out) {
                put(out, missing);
            }
            for _ in groups.iter().filter(|&size| (position + 1) % size == 0) {
                put(out, close);
            }
        }
        put(out, close)
    })
}

/// Renders the rows of `batch` on all threads, and writes them in order.
pub(crate) fn write_rows(
    sink: &mut impl std::io::Write,
    batch: &RecordBatch,
    render_row: impl Fn(usize, &mut Vec<u8>) + Sync,
) -> std::io::Result<()> {
    use rayon::prelude::*;
    const PART_CELLS: usize = 8192;

    let (rows, part_rows) = (
        batch.num_rows(),
        (PART_CELLS / batch.num_columns().max(1)).max(8),
    );
    let numbers: Vec<_> = (batch.columns().iter())
        .filter_map(|column| Some((column.data_type().primitive_width()?, column.to_data())))
        .collect();
    let render_part = |first: usize| {
        let end = rows.min(first + part_rows);
        // Row by row, the processor would wait for each column's memory in turn.
        for (width, column) in &numbers {
            let bytes = &column.buffers()[0][first * width..end * width];
            std::hint::black_box(bytes.iter().step_by(64).fold(0, |all, byte| all | byte));
        }
        let mut text = Vec::with_capacity(20 * PART_CELLS);
        (first..end).for_each(|row| render_row(row, &mut text));
        text
    };
    let wave_rows = part_rows * (8 * rayon::current_num_threads()).min(64);
    for wave in (0..rows).step_by(wave_rows) {
        let parts: Vec<_> = (wave..rows.min(wave + wave_rows))
            .into_par_iter()
            .step_by(part_rows)
            .map(render_part)
            .collect();
        parts.iter().try_for_each(|part| sink.write_all(part))?;
    }
    Ok(())
}
