#![doc = include_str!("../README.md")]

mod agn;
mod common;
mod fit;
mod l2kev;
mod lbol;
mod mock_surveys;
mod nh;
mod population;
mod tables;

use pipeline::{Command, Program, Vocabulary};

pub use common::{Instruments, Model, may_read};
pub use lbol::{QuasarColumns, Quasars};
pub use nh::{AgnColumns, Agns};
pub use pipeline::{
    Error, Given, MemoryTable, Mistake, Observer, Outcome, Plan, Result, StatusCount, Summary,
    values::pair, write_file,
};
pub use table_ops::{Cut, CutFlow};

/// One command with well-formed options.
pub type Request = pipeline::Request<Agnometer>;
/// The steps of a pipeline file.
pub type Pipeline = pipeline::Pipeline<Agnometer>;

/// The program whose commands these are.
pub struct Agnometer;

/// Every command, in the order in which the help lists them.
pub const COMMANDS: &[Command] = &[
    Command::new::<agn::Options>("agn"),
    Command::new::<population::Options>("population"),
    Command::new::<lbol::Options>("lbol"),
    Command::new::<nh::Options>("nh"),
    Command::new::<fit::Options>("fit"),
    Command::new::<l2kev::Options>("l2kev"),
    Command::new::<lbol::train::Options>("train lbol"),
    Command::new::<nh::train::Options>("train nh"),
    Command::new::<tables::matching::Options>("match"),
    Command::new::<tables::select::Options>("select"),
    Command::new::<tables::unique::Options>("unique"),
    Command::new::<tables::blends::Options>("reject-blends"),
    Command::new::<lbol::show::SedOptions>("show sed"),
    Command::new::<nh::show::PosteriorOptions>("show posterior"),
    Command::new::<tables::inspect::Options>("inspect"),
    Command::new::<tables::convert::Options>("convert"),
    Command::new::<lbol::simulate::Options>("simulate quasars"),
    Command::new::<agn::simulate::Options>("simulate agn"),
    Command::new::<mock_surveys::Options>("simulate surveys"),
];

impl Program for Agnometer {
    const COMMANDS: &[Command] = COMMANDS;
    const VOCABULARY: &dyn Vocabulary = &common::Surveys;
    const WORKS: &[report::Work] = common::WORKS;
}
