//! The files that a lab keeps: profiles, journals and plans.
//!
//! Each version of the format has private types of its own, which never change once released. They are converted
//! to and from the live types, which are therefore free to change.

mod format1;
mod format2;
mod history;
pub(crate) mod journal;
mod numbers;
mod plan;
mod profile;
mod record;

pub use plan::PlanError;
pub(crate) use record::{Amendment, Record};
