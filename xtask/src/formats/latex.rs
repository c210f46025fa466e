//! pdflatex compiles the tables that we write, and astropy finds their rows and numbers.

use std::{fs, process::Command};

use anyhow::{Context, Result, ensure};
use catalog_io::{Destination, ReadOptions, Source, TableReader, TableWriter, WriteOptions};
use serde_json::{Value, json};

use crate::shell;

/// Made-up sources, with every character that means something to LaTeX.
const SOURCES: &str = "name,z,log_l [erg/s],log_l_lo,log_l_hi,flux [mJy]\n\
    a_b & $c%,0.158,46.5123,46.41,46.73,<0.5\n\
    [\\stop] {#~^} <|>,1e-5,,,44.2,2\n\
    * \u{3b1} \u{c5}\u{e9} \u{4e2d},,2.5e44,2e44,3e44,\n";

const READ_BACK: &str = "import json, sys
from astropy.table import Table
table = Table.read(sys.argv[1], format=sys.argv[2])
print(json.dumps([len(table.columns), table['name'][0], table['z'].tolist()]))";

pub(super) fn check() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let python = shell::python(&["astropy"])?;
    for (file, class, format) in [
        ("sources.tex", "article", "ascii.latex"),
        ("sources.aastex", "aastex631", "ascii.aastex"),
    ] {
        let path = scratch.path().join(file);
        let source = Source::Bytes(SOURCES.as_bytes().into());
        let reader = TableReader::open(&source, &ReadOptions::default())?;
        let destination = Destination::Path(path.clone());
        let mut writer =
            TableWriter::create(&destination, reader.schema(), &WriteOptions::default())?;
        for batch in reader {
            writer.write(&batch?)?;
        }
        writer.finish()?;

        fs::write(
            scratch.path().join("paper.tex"),
            format!(
                r"\documentclass{{{class}}}\begin{{document}}Text\par\input{{{file}}}\end{{document}}"
            ),
        )?;
        let compiled = Command::new("pdflatex")
            .args(["-interaction=nonstopmode", "-halt-on-error", "paper.tex"])
            .current_dir(scratch.path())
            .output()
            .context("cannot start pdflatex")?;
        let log = String::from_utf8_lossy(&compiled.stdout);
        ensure!(
            compiled.status.success(),
            "pdflatex fails on {file}:\n{log}"
        );

        let found = shell::output(
            Command::new(&python)
                .args(["-c", READ_BACK])
                .arg(&path)
                .arg(format),
        )?;
        let expected = json!([4, r"a\_b \symbol{38} \$c\%", [0.158, 1e-5, null]]);
        ensure!(
            serde_json::from_str::<Value>(&found)? == expected,
            "astropy reads {file} as {found}"
        );
    }
    println!("pdflatex compiles our tabular and deluxetable, and astropy reads both.");
    Ok(())
}
