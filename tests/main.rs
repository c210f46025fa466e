//! End-to-end tests: each runs the real `agnometer` binary in a scratch folder.

mod support;

mod columns;
mod pipelines;
mod fit;
mod l2kev;
mod lbol;
mod matching;
mod selection;
mod surveys;
mod train_lbol;
mod formats;
