//! One command with its options as the user gave them, from flags, TOML or Python.

use std::marker::PhantomData;

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Blame, Checker, Context, Mistake, Result, Summary, Vocabulary, refuse, values::option_key,
};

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
    /// Does the work, and tells of it in `summary`.
    fn run(&self, context: &Context, summary: &mut Summary) -> Result<()>;
}

type Check = Box<dyn Fn(&mut Checker) -> Result<Box<dyn Step>, Mistake> + Send>;

/// What makes a program of this crate.
pub trait Program {
    /// Every command, in the order in which the help lists them.
    const COMMANDS: &[Command];
    /// What the names of a table's columns mean.
    const VOCABULARY: &dyn Vocabulary;
    /// Each work that a methods paragraph can cite.
    const WORKS: &[report::Work];
}

/// One command with well-formed options, not yet checked against each other or the file system.
pub struct Request<P> {
    pub(crate) command: &'static str,
    /// Every option that has a value, defaults included.
    pub settings: toml::Table,
    pub(crate) check: Check,
    program: PhantomData<P>,
}

impl<P: Program> Request<P> {
    /// Reads the options of `command` (such as `"train nh"`) from a table of values.
    pub fn from_table(command: &str, options: toml::Table) -> Result<Self, Mistake> {
        Self::new(command, |entry| (entry.from_table)(options))
    }

    /// Reads the options of `command` from flags that [`Command::describe`] added.
    pub fn from_flags(command: &str, flags: &clap::ArgMatches) -> Result<Self, Mistake> {
        Self::new(command, |entry| (entry.from_flags)(flags))
    }

    fn new(name: &str, read: impl FnOnce(&Command) -> Read) -> Result<Self, Mistake> {
        let wanted = spelling::name_key(name);
        let is_named = |entry: &&Command| spelling::name_key(entry.name) == wanted;
        let Some(entry) = P::COMMANDS.iter().find(is_named) else {
            let hint = spelling::suggest(name, P::COMMANDS.iter().map(|entry| entry.name));
            refuse!("command", "there is no command `{name}`; {hint}");
        };
        let (settings, check) = read(entry)?;
        Ok(Self {
            command: entry.name,
            settings,
            check,
            program: PhantomData,
        })
    }
}

/// A command's settings, and their check.
type Read = Result<(toml::Table, Check), Mistake>;

fn read(mut options: impl StepOptions) -> Read {
    options.fill_in();
    let settings = toml::Table::try_from(&options).in_option("command")?;
    Ok((settings, Box::new(move |checker| options.check(checker))))
}

/// A row of the list of commands.
pub struct Command {
    /// Its one or two words.
    pub name: &'static str,
    /// Adds its flags and help.
    pub describe: fn(clap::Command) -> clap::Command,
    from_table: fn(toml::Table) -> Read,
    from_flags: fn(&clap::ArgMatches) -> Read,
}

impl Command {
    /// The command `name`, which is also a pipeline step.
    pub const fn new<O: StepOptions>(name: &'static str) -> Self {
        Self {
            name,
            describe: O::augment_args,
            from_table: |table| read(options_from::<O>(table)?),
            from_flags: |flags| read(O::from_arg_matches(flags).in_option("command")?),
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
            refuse!(&key, "there is no such option; {hint}");
        }
        if options.insert(key.clone(), value).is_some() {
            refuse!(&key, "it is given twice; remove one");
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
