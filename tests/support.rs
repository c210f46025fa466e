//! A scratch folder to run the binary in, and its tables read back.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use arrow_array::RecordBatch;
use catalog_io::{ReadOptions, Source, TableReader};

/// The root of the repository.
pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[track_caller]
pub(crate) fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let close = found.len() == expected.len()
        && found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < tolerance);
    assert!(close, "{found:?} is not {expected:?}");
}

#[track_caller]
pub(crate) fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in\n{text}");
}

pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with one file in it.
    pub(crate) fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let scratch = Self::new();
        scratch.write(name, content);
        scratch
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a file of the repository into the folder, under its own name.
    pub(crate) fn copy(&self, path: &str) -> &Self {
        let from = repository().join(path);
        fs::copy(&from, self.0.path().join(from.file_name().unwrap())).unwrap();
        self
    }

    /// The binary with these blank-separated arguments, ready to run in the folder.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_agnometer"));
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace());
        command
    }

    /// Runs a command that must succeed, and returns its standard output and then its standard error.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(
            output.status.success(),
            "agnometer {arguments}\n{}",
            printed(&output)
        );
        printed(&output)
    }

    /// Runs a command that must succeed and print `part`.
    #[track_caller]
    pub(crate) fn prints(&self, arguments: &str, part: &str) {
        assert_says(&self.run(arguments), part);
    }

    /// Runs a command that must fail cleanly with a message that holds each of `expected`.
    #[track_caller]
    pub(crate) fn refuse(&self, arguments: &str, expected: &[&str]) {
        let output = self.command(arguments).output().unwrap();
        let message = printed(&output);
        assert!(
            matches!(output.status.code(), Some(1 | 2)),
            "agnometer {arguments}: {}\n{message}",
            output.status
        );
        for part in expected {
            assert_says(&message, part);
        }
    }

    pub(crate) fn table(&self, name: &str) -> Table {
        let reader =
            TableReader::open(&Source::Path(self.path(name)), &ReadOptions::default()).unwrap();
        let schema = reader.schema();
        let batches: Vec<_> = reader.map(Result::unwrap).collect();
        Table(arrow_select::concat::concat_batches(&schema, &batches).unwrap())
    }
}

fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

pub(crate) struct Table(pub(crate) RecordBatch);

impl Table {
    pub(crate) fn rows(&self) -> usize {
        self.0.num_rows()
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.0
            .schema_ref()
            .fields()
            .iter()
            .map(|field| field.name().as_str())
            .collect()
    }

    #[track_caller]
    fn column(&self, name: &str) -> &dyn arrow_array::Array {
        self.0
            .column_by_name(name)
            .unwrap_or_else(|| panic!("no `{name}` in {:?}", self.names()))
    }

    /// A column's numbers, NaN where they are missing.
    #[track_caller]
    pub(crate) fn numbers(&self, name: &str) -> Vec<f64> {
        catalog_io::numbers(self.column(name), None).values
    }

    /// A column's cells as text, empty where they are missing.
    #[track_caller]
    pub(crate) fn texts(&self, name: &str) -> Vec<String> {
        let column = self.column(name);
        (0..self.rows())
            .map(|row| {
                catalog_io::text(column, row)
                    .unwrap_or_default()
                    .into_owned()
            })
            .collect()
    }
}
