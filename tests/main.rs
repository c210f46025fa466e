//! End-to-end tests: each runs the real `agnometer` binary in a scratch folder.

mod band_names;
mod browser;
mod slips;
mod support;

mod architecture;
mod columns;
mod fit;
mod formats;
mod l2kev;
mod lbol;
mod limits;
mod manual;
mod matching;
mod nh;
mod ogip;
mod papers;
mod pipelines;
mod positions;
mod report;
mod selection;
mod surveys;
mod train_lbol;
mod typed_by_hand;
