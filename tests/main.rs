//! End-to-end tests: each runs the real `agnometer` binary in a scratch folder.

mod support;

mod agn;
mod architecture;
mod band_names;
mod browser;
mod columns;
mod decompose;
mod fit;
mod formats;
mod l2kev;
mod lbol;
mod limits;
mod manual;
mod masses;
mod matching;
mod methods;
mod nh;
mod nh_population;
mod nh_surveys;
mod ogip;
mod page;
mod papers;
mod pipelines;
mod population;
mod positions;
mod report;
mod selection;
mod slips;
mod surveys;
mod train_lbol;
mod typed_by_hand;
