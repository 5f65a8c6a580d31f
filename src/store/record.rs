//! What a journal records, whatever its format.

use crate::display::{Phosphors, Reading, Rejection};
use crate::plan::Plan;
use crate::profile::{Conditions, Incident};

/// One event of a run.
pub enum Record {
    Start {
        conditions: Box<Conditions>,
        plan: Plan,
    },
    Reading {
        step: Option<usize>,
        reading: Reading,
    },
    Reject {
        index: usize,
        why: Rejection,
    },
    Incident(Incident),
    Amend(Amendment),
    Borrow(Phosphors),
    /// The plan from here on. It keeps every step that has been read.
    Replan(Plan),
}

/// The conditions that may change when a run is resumed, as they are from then on.
#[derive(Clone, Debug, PartialEq)]
pub struct Amendment {
    pub display: String,
    pub knobs: String,
    pub notes: String,
    pub settle_ms: u64,
}

impl Amendment {
    /// One that changes nothing.
    pub fn of(Conditions { setup, settle_ms, .. }: &Conditions) -> Self {
        Self {
            display: setup.display.clone(),
            knobs: setup.knobs.clone(),
            notes: setup.notes.clone(),
            settle_ms: *settle_ms,
        }
    }
}
