//! One fit to all readings: curves, guns, mixing and drift. `docs/display-model.md` describes the method.

mod codes;
mod curves;
mod detail;
mod emitters;
mod errors;
mod fitting;
mod next;
mod outcome;
mod regression;
mod stairs;
mod state;
mod unknowns;

pub(super) use codes::Stride;
pub(super) use emitters::add_emitters;
pub(crate) use next::scattered;
pub(super) use outcome::{Joint, Row};
pub use stairs::TableOutputs;
