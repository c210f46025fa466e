//! Requests and pipelines of agnometer's commands.

use std::{
    ops::{Deref, DerefMut},
    path::Path,
};

use arrow_schema::{DataType, Field, Schema};
use pipeline::{Mapping, Mistake, ReadingOptions, Result};

use crate::{PROGRAM, common::layout_of};

/// Each command's full name, and the function that adds its flags and help.
pub fn commands() -> impl Iterator<Item = (&'static str, fn(clap::Command) -> clap::Command)> {
    PROGRAM.flags()
}

/// One command with well-formed options, not yet checked against each other or the file system.
pub struct Request(pipeline::Request);

impl Request {
    /// Reads the options of `command` (such as `"lbol"` or `"train nh"`) from a table of values.
    pub fn from_table(command: &str, options: toml::Table) -> Result<Self, Mistake> {
        PROGRAM.request(command, options).map(Self)
    }

    /// Reads the options of `command` from flags that [`commands`] described.
    pub fn from_flags(command: &str, flags: &clap::ArgMatches) -> Result<Self, Mistake> {
        PROGRAM.request_from_flags(command, flags).map(Self)
    }

    /// Which of the columns `names` of its input an `lbol` or `nh` request could read. It errs
    /// towards yes.
    pub fn may_read(&self, names: &[String]) -> Vec<bool> {
        let settings = &self.0.settings;
        let reading: ReadingOptions = settings.clone().try_into().unwrap_or_default();
        let bands = settings.get("band").and_then(toml::Value::as_table);
        let bands = bands.into_iter().flat_map(|bands| bands.keys());
        let mapping = Mapping {
            surveys: reading.survey,
            columns: reading.column,
            own_names: bands.map(|name| spelling::name_key(name)).collect(),
        };
        let field = |name| Field::new(name, DataType::Null, true);
        let schema = Schema::new(names.iter().map(field).collect::<Vec<_>>());
        layout_of(&schema, &mapping)
            .map_or_else(|_| vec![true; names.len()], |layout| layout.claimed())
    }
}

/// A pipeline with well-formed steps, not yet checked against each other or the file system.
pub struct Pipeline(pipeline::Pipeline);

impl Pipeline {
    /// Reads a pipeline file. Each of `set` replaces a variable, or an option as `NAME.OPTION`.
    pub fn read(path: &Path, set: &[(String, String)]) -> Result<Self> {
        pipeline::Pipeline::read(&PROGRAM, path, set).map(Self)
    }
}

impl Deref for Pipeline {
    type Target = pipeline::Pipeline;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Pipeline {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl From<Request> for Pipeline {
    fn from(request: Request) -> Self {
        Self(request.into())
    }
}

impl From<Request> for pipeline::Pipeline {
    fn from(request: Request) -> Self {
        request.0.into()
    }
}

impl From<Pipeline> for pipeline::Pipeline {
    fn from(pipeline: Pipeline) -> Self {
        pipeline.0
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
