//! `train`: fitting a model to the user's own sample.

mod duplicates;
pub(crate) mod lbol;
mod lbol_scores;
pub(crate) mod nh;
mod nh_sample;
mod nh_scores;
mod split;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Mistake, check::Checker, files::OutputFile, tables::Stream};

#[derive(Default, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Output")]
struct ModelOutputOptions {
    /// The model file to write
    #[arg(short, long, value_name = "FILE", required = true)]
    output: Option<PathBuf>,
    /// Replace an existing file, once the new one is complete
    #[arg(long)]
    overwrite: bool,
    /// What the model file says of the sample [default: the input's name]
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
}

/// A checked model file to write.
struct ModelOutput {
    file: OutputFile,
    description: Option<String>,
}

impl ModelOutputOptions {
    fn check(&self, checker: &mut Checker) -> Result<ModelOutput, Mistake> {
        let path = self
            .output
            .as_deref()
            .filter(|path| path.as_os_str() != "-");
        let path = path
            .ok_or_else(|| Mistake::new("output", "it is needed; name the model file to write"))?;
        let file = checker.output_file("output", path, self.overwrite)?;
        if file.path.is_dir() {
            return Err(Mistake::new(
                "output",
                format!(
                    "{} is a folder; name the model file to write",
                    file.path.display()
                ),
            ));
        }
        Ok(ModelOutput {
            file,
            description: self.description.clone(),
        })
    }
}

impl ModelOutput {
    /// The sample in words. It leaves out folders, which are the user's own business and change the file's bytes.
    fn describe(&self, stream: &Stream) -> String {
        let simulated = stream
            .schema
            .fields()
            .iter()
            .any(|field| field.name().starts_with("true_log_"));
        let name = stream
            .label
            .rsplit(std::path::is_separator)
            .next()
            .unwrap_or_default();
        self.description.clone().unwrap_or_else(|| {
            format!(
                "{}{name}",
                if simulated {
                    "the simulated sources of "
                } else {
                    ""
                }
            )
        })
    }
}
