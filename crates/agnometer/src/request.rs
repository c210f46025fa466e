//! One command with its options as the user gave them, from flags, TOML or Python.

use arrow_schema::{DataType, Field, Schema};
use serde::{Serialize, de::DeserializeOwned};
use survey::{Layout, Mapping};

use crate::{
    Mistake, Result, Summary, check::Checker, context::Context, steps::COMMANDS,
    tables::ReadingOptions,
};

/// A step's options. One struct serves flags (`clap::Args`), pipeline files and Python.
///
/// The struct needs `#[serde(default)]`, and a `Default` equal to the flags' defaults: derived if
/// they are all empty, and otherwise [`crate::values::flag_defaults`].
pub(crate) trait StepOptions:
    Serialize + DeserializeOwned + Default + Send + 'static
{
    /// Fills in the defaults that depend on other options, so that they are recorded too.
    fn fill_in(&mut self) {}

    /// Finds every mistake that can be found without reading rows, and returns the step to run.
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake>;
}

/// A step whose options have passed their checks.
pub(crate) trait Step: Send + Sync {
    /// Does the work. The plan fills in the summary's title.
    fn run(&self, context: &Context) -> Result<Summary>;
}

type Check = Box<dyn Fn(&mut Checker) -> Result<Box<dyn Step>, Mistake> + Send>;

/// One command with well-formed options, not yet checked against each other or the file system.
pub struct Request {
    pub(crate) command: &'static str,
    /// Every option that has a value, defaults included.
    pub(crate) settings: toml::Table,
    pub(crate) check: Check,
}

impl Request {
    fn new<O: StepOptions>(command: &'static str, mut options: O) -> Result<Self, Mistake> {
        options.fill_in();

        let settings =
            toml::Table::try_from(&options).map_err(|cause| Mistake::new(command, cause))?;
        Ok(Self {
            command,
            settings,
            check: Box::new(move |checker| options.check(checker)),
        })
    }

    /// Reads the options of `command` (such as `"lbol"` or `"train nh"`) from a table of values.
    pub fn from_table(command: &str, options: toml::Table) -> Result<Self, Mistake> {
        let entry = Command::named(command)?;
        (entry.from_table)(entry.name, options)
    }

    /// Which of the columns `names` of its input an `lbol` or `nh` request could read. It errs
    /// towards yes.
    pub fn may_read(&self, names: &[String]) -> Vec<bool> {
        let reading: ReadingOptions = self.settings.clone().try_into().unwrap_or_default();
        let own_bands = self
            .settings
            .get("band")
            .and_then(toml::Value::as_table)
            .into_iter()
            .flat_map(|bands| bands.keys());
        let mut mapping = Mapping {
            columns: reading.column,
            own_bands: own_bands.map(|name| survey::name_key(name)).collect(),
            ..Mapping::default()
        };
        let fields: Vec<_> = names
            .iter()
            .map(|name| Field::new(name, DataType::Null, true))
            .collect();
        let layout = mapping
            .add_surveys(&reading.survey)
            .and_then(|()| Layout::new(&Schema::new(fields), &mapping));
        layout.map_or_else(|_| vec![true; names.len()], |layout| layout.claimed())
    }

    /// Reads the options of `command` from flags that [`commands`] parsed.
    pub fn from_flags(command: &str, flags: &clap::ArgMatches) -> Result<Self, Mistake> {
        let entry = Command::named(command)?;
        let Some(from) = &entry.flags else {
            return Err(Mistake::new(
                "command",
                format!("`{command}` runs only in a pipeline"),
            ));
        };
        (from.read)(entry.name, flags)
    }
}

/// Each command that has flags: its full name and the function that adds its flags and help.
pub fn commands() -> impl Iterator<Item = (&'static str, fn(clap::Command) -> clap::Command)> {
    COMMANDS
        .iter()
        .filter_map(|entry| Some((entry.name, entry.flags.as_ref()?.describe)))
}

/// A row of the list of commands.
pub(crate) struct Command {
    name: &'static str,
    from_table: fn(&'static str, toml::Table) -> Result<Request, Mistake>,
    flags: Option<Flags>,
}

struct Flags {
    describe: fn(clap::Command) -> clap::Command,
    read: fn(&'static str, &clap::ArgMatches) -> Result<Request, Mistake>,
}

impl Command {
    /// A command that is also a pipeline step.
    pub(crate) const fn new<O: StepOptions + clap::Args>(name: &'static str) -> Self {
        let read = |name, flags: &clap::ArgMatches| {
            Request::new(
                name,
                O::from_arg_matches(flags).map_err(|cause| Mistake::new(name, cause))?,
            )
        };
        Self {
            flags: Some(Flags {
                describe: O::augment_args,
                read,
            }),
            ..Self::pipeline_only::<O>(name)
        }
    }

    /// A step whose options are too nested for flags.
    pub(crate) const fn pipeline_only<O: StepOptions>(name: &'static str) -> Self {
        Self {
            name,
            from_table: |name, table| Request::new(name, options_from::<O>(table)?),
            flags: None,
        }
    }

    fn named(name: &str) -> Result<&'static Self, Mistake> {
        let wanted = survey::name_key(name);
        COMMANDS
            .iter()
            .find(|entry| survey::name_key(entry.name) == wanted)
            .ok_or_else(|| {
                let hint = survey::suggest(name, COMMANDS.iter().map(|entry| entry.name));
                Mistake::new("command", format!("there is no command `{name}`; {hint}"))
            })
    }
}

/// An option's name as the structs spell it: `Already-Corrected` is `already_corrected`.
pub(crate) fn option_key(name: &str) -> String {
    survey::name_key(name).replace('-', "_")
}

/// Fills an options struct from a table, blaming an unknown key or a bad value on its key.
pub(crate) fn options_from<O>(table: toml::Table) -> Result<O, Mistake>
where
    O: Serialize + DeserializeOwned + Default,
{
    // JSON, unlike TOML, lists the options that have no default too.
    let defaults = serde_json::to_value(O::default()).unwrap_or_default();
    let known: Vec<&str> = defaults
        .as_object()
        .into_iter()
        .flat_map(|map| map.keys())
        .map(String::as_str)
        .collect();
    let mut options = toml::Table::new();
    for (name, value) in table {
        let key = option_key(&name);
        if !known.contains(&key.as_str()) {
            let hint = survey::suggest(&key, known.iter().copied());
            return Err(Mistake::new(
                &key,
                format!("there is no such option; {hint}"),
            ));
        }
        if options.insert(key.clone(), value).is_some() {
            return Err(Mistake::new(&key, "it is given twice; remove one"));
        }
    }
    options
        .clone()
        .try_into()
        .map_err(|whole: toml::de::Error| {
            // Flattened structs hide which key failed, so try each alone.
            let alone = options.into_iter().find_map(|(key, value)| {
                let cause = toml::Table::from_iter([(key.clone(), value)])
                    .try_into::<O>()
                    .err()?;
                Some(Mistake::new(&key, cause.message()))
            });
            alone.unwrap_or_else(|| Mistake::new("command", whole.message()))
        })
}
