//! What the `train` commands share: the model file, and the folds.

use std::path::PathBuf;

use pipeline::{Checker, Mistake, OutputFile, Stream, refuse};
use serde::{Deserialize, Serialize};

const MAX_FOLDS: usize = 20;

#[derive(Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Output")]
pub(crate) struct ModelOutputOptions {
    /// The model file to write
    #[arg(short, long, value_name = "FILE", required = true)]
    output: Option<PathBuf>,
    /// Replace an existing file, once the new one is complete
    #[arg(long)]
    pub(crate) overwrite: bool,
    /// What the model file says of the sample [default: the input's name]
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
}

/// A checked model file to write.
pub(crate) struct ModelOutput {
    pub(crate) file: OutputFile,
    description: Option<String>,
}

impl ModelOutputOptions {
    pub(crate) fn check(&self, checker: &mut Checker) -> Result<ModelOutput, Mistake> {
        let path = self
            .output
            .as_deref()
            .filter(|path| path.as_os_str() != "-");
        let path = path
            .ok_or_else(|| Mistake::new("output", "it is needed; name the model file to write"))?;
        let file = checker.output_file("output", path, self.overwrite)?;
        if file.path.is_dir() {
            refuse!(
                "output",
                "{} is a folder; name the model file to write",
                file.path.display()
            );
        }
        Ok(ModelOutput {
            file,
            description: self.description.clone(),
        })
    }
}

impl ModelOutput {
    /// The sample in words. It leaves out folders, which are the user's own business and change the file's bytes.
    pub(crate) fn describe(&self, stream: &Stream) -> String {
        let simulated = pipeline::is_simulated(&stream.schema);
        let name = &stream.description;
        let start = if simulated {
            "the simulated sources of "
        } else {
            ""
        };
        self.description.clone().unwrap_or(format!("{start}{name}"))
    }
}

/// The option `folds`, if it is in range.
pub(crate) fn check_folds(folds: usize) -> Result<usize, Mistake> {
    match folds {
        2..=MAX_FOLDS => Ok(folds),
        _ => refuse!("folds", "{folds} is not from 2 to {MAX_FOLDS}"),
    }
}

#[cfg(test)]
mod tests {
    use crate::{Plan, Request};

    #[test]
    fn a_second_output_is_made_absolute_too() {
        for command in ["train lbol", "train nh"] {
            let options = toml::toml! {
                input = "-"
                output = "own.model"
                predictions = "held_out.csv"
            };
            let plan = Plan::new(Request::from_table(command, options).unwrap()).unwrap();
            let resolved: toml::Table = plan.to_toml().parse().unwrap();
            assert_eq!(
                resolved["steps"][0]["predictions"].as_str(),
                std::env::current_dir()
                    .unwrap()
                    .join("held_out.csv")
                    .to_str()
            );
        }
    }
}
