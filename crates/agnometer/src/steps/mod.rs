//! The commands. Each is an options struct and the step that it checks into.

mod blends;
mod convert;
pub(crate) mod fit;
mod inspect;
mod l2kev;
mod lbol;
mod matching;
mod nh;
mod select;
mod simulate;
mod train;
mod unique;

use crate::request::Command;

/// Every command, in the order in which the help lists them.
pub(crate) const COMMANDS: &[Command] = &[
    Command::new::<lbol::Options>("lbol"),
    Command::new::<nh::Options>("nh"),
    Command::new::<fit::Options>("fit"),
    Command::new::<l2kev::Options>("l2kev"),
    Command::new::<train::lbol::Options>("train lbol"),
    Command::new::<train::nh::Options>("train nh"),
    Command::new::<matching::Options>("match"),
    Command::new::<select::Options>("select"),
    Command::new::<unique::Options>("unique"),
    Command::new::<blends::Options>("reject-blends"),
    Command::new::<lbol::show::SedOptions>("show sed"),
    Command::new::<nh::show::PosteriorOptions>("show posterior"),
    Command::new::<inspect::Options>("inspect"),
    Command::new::<convert::Options>("convert"),
    Command::new::<simulate::quasars::Options>("simulate quasars"),
    Command::new::<simulate::agn::Options>("simulate agn"),
    Command::new::<simulate::surveys::Options>("simulate surveys"),
];
