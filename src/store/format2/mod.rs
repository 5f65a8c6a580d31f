//! Format 2. The names, the order and the types of these fields are the format.
//!
//! It adds the mixing, verdicts that may be unsure, readings from verifications, and plans that go on. What it leaves as
//! it was has format 1's types.

mod checks;
mod journal;
mod mixing;
mod plan;
mod profile;
mod version;

pub(super) use journal::Record;
pub(super) use plan::Plan;
pub(super) use profile::Profile;
pub(super) use version::VERSION;
