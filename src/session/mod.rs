//! Measuring runs: the runner and its journal.

mod clock;
mod control;
mod daily;
mod depth;
mod error;
mod journal;
mod lock;
mod rig;
mod runner;
mod salvage;
mod verify;

pub use clock::{Clock, WallClock};
pub use control::{Control, Event, Hold, Replanning};
pub use daily::Daily;
pub use depth::ConfirmedDepth;
pub use error::RunError;
pub use journal::{Journal, JournalError};
pub use rig::{Rig, SpotReadings};
pub use runner::{Job, Prepared};
pub use verify::Verify;

pub use crate::plan::{Plan, PlanKind, Step};
pub use crate::store::PlanError;

/// Something to do with a rig, steered by a control and telling of its progress.
pub trait Work<T>: FnOnce(&mut Rig, &Control, &mut dyn FnMut(Event)) -> Result<T, RunError> + Send + 'static {}

impl<T, F> Work<T> for F where
    F: FnOnce(&mut Rig, &Control, &mut dyn FnMut(Event)) -> Result<T, RunError> + Send + 'static
{
}
