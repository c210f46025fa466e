//! One command with its options as the user gave them, from flags, TOML or Python.

use serde::{Serialize, de::DeserializeOwned};

use crate::{Checker, Context, Mistake, Result, Summary, Vocabulary, values::option_key};

/// A step's options. One struct serves flags (`clap::Args`), pipeline files and Python.
///
/// The struct needs `#[serde(default)]`, and a `Default` equal to the flags' defaults: derived if
/// they are all empty, and otherwise [`crate::default_from_flags`].
pub trait StepOptions:
    clap::Args + Serialize + DeserializeOwned + Default + Send + 'static
{
    /// Fills in the defaults that depend on other options, so that they are recorded too.
    fn fill_in(&mut self) {}

    /// Finds every mistake that can be found without reading rows, and returns the step to run.
    fn check(&self, checker: &mut Checker) -> Result<Box<dyn Step>, Mistake>;
}

/// A step whose options have passed their checks.
pub trait Step: Send + Sync {
    /// Does the work. The plan fills in the summary's title.
    fn run(&self, context: &Context) -> Result<Summary>;
}

type Check = Box<dyn Fn(&mut Checker) -> Result<Box<dyn Step>, Mistake> + Send>;

/// One command with well-formed options, not yet checked against each other or the file system.
pub struct Request {
    pub(crate) program: &'static Program,
    pub(crate) command: &'static str,
    /// Every option that has a value, defaults included.
    pub settings: toml::Table,
    pub(crate) check: Check,
}

/// What makes a program of this crate.
pub struct Program {
    /// Every command, in the order in which the help lists them.
    pub commands: &'static [Command],
    /// What the names of a table's columns mean.
    pub vocabulary: &'static dyn Vocabulary,
    /// Each work that a methods paragraph can name, and where it was published.
    pub works: &'static [(&'static str, &'static str)],
}

impl Program {
    /// Reads the options of `command` from a table of values.
    pub fn request(&'static self, command: &str, options: toml::Table) -> Result<Request, Mistake> {
        let entry = self.named(command)?;
        (entry.from_table)(self, entry.name, options)
    }

    /// Reads the options of `command` from flags that [`Self::flags`] described.
    pub fn request_from_flags(
        &'static self,
        command: &str,
        flags: &clap::ArgMatches,
    ) -> Result<Request, Mistake> {
        let entry = self.named(command)?;
        (entry.from_flags)(self, entry.name, flags)
    }

    /// Each command's full name, and the function that adds its flags and help.
    pub fn flags(&self) -> impl Iterator<Item = (&'static str, Describe)> {
        self.commands
            .iter()
            .map(|entry| (entry.name, entry.describe))
    }

    fn named(&self, name: &str) -> Result<&'static Command, Mistake> {
        let wanted = spelling::name_key(name);
        let mut commands = self.commands.iter();
        commands
            .find(|entry| spelling::name_key(entry.name) == wanted)
            .ok_or_else(|| {
                let hint = spelling::suggest(name, self.flags().map(|(name, _)| name));
                Mistake::new("command", format!("there is no command `{name}`; {hint}"))
            })
    }
}

impl Request {
    fn new<O: StepOptions>(
        program: &'static Program,
        command: &'static str,
        mut options: O,
    ) -> Result<Self, Mistake> {
        options.fill_in();
        let settings =
            toml::Table::try_from(&options).map_err(|cause| Mistake::new(command, cause))?;
        Ok(Self {
            program,
            command,
            settings,
            check: Box::new(move |checker| options.check(checker)),
        })
    }
}

type Describe = fn(clap::Command) -> clap::Command;

/// A row of the list of commands.
pub struct Command {
    name: &'static str,
    describe: Describe,
    from_table: fn(&'static Program, &'static str, toml::Table) -> Result<Request, Mistake>,
    from_flags: fn(&'static Program, &'static str, &clap::ArgMatches) -> Result<Request, Mistake>,
}

impl Command {
    /// The command `name`, which is also a pipeline step.
    pub const fn new<O: StepOptions>(name: &'static str) -> Self {
        Self {
            name,
            describe: O::augment_args,
            from_table: |program, name, table| {
                Request::new(program, name, options_from::<O>(table)?)
            },
            from_flags: |program, name, flags| {
                let options = O::from_arg_matches(flags).map_err(|cause| Mistake::new(name, cause));
                Request::new(program, name, options?)
            },
        }
    }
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
            let hint = spelling::suggest(&key, known.iter().copied());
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
