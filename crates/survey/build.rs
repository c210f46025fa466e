//! Lists the files of `presets/`, so that adding a survey takes no code.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=presets");
    let mut names = Vec::new();
    for entry in fs::read_dir("presets")? {
        names.extend(
            entry?
                .file_name()
                .to_string_lossy()
                .strip_suffix(".toml")
                .map(str::to_owned),
        );
    }
    names.sort();
    let rows: String = names
        .iter()
        .map(|name| format!(r#"("{name}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/presets/{name}.toml"))),"#))
        .collect();
    let folder = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("presets.rs"), format!("&[{rows}]"))
}
