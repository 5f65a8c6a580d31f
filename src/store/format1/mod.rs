//! Format 1, as release 0.1.0 wrote it. The names, the order and the types of these fields are the format.
//!
//! When a live type changes, change its conversions here, and never a stored type.

mod checks;
mod conditions;
mod convert;
mod journal;
mod model;
mod patch;
mod plan;
mod profile;
mod reading;
mod spectrum;
mod version;

pub(super) use checks::{Gun, Trace};
pub(super) use conditions::Conditions;
pub(super) use convert::{each, same_variants, to_live};
pub(super) use journal::Record;
pub(super) use model::Model;
pub(super) use plan::{Plan, Step};
pub(super) use profile::Profile;
pub(super) use reading::{Incident, Reading};
pub(super) use spectrum::Spectrum;
pub(super) use version::VERSION;
