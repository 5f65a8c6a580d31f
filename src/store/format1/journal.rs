//! A journal's records.

use serde::{Deserialize, Serialize};

use super::conditions::Conditions;
use super::plan::Plan;
use super::reading::{Incident, Reading, Reason};
use super::spectrum::Spectrum;
use crate::display::Phosphors;
use crate::store::record;

#[derive(Serialize, Deserialize)]
pub enum Record {
    Start { format: u32, conditions: Box<Conditions>, plan: Plan },
    Reading { step: Option<usize>, reading: Reading },
    Reject { index: usize, why: Reason },
    Incident(Incident),
    Amend(Amendment),
    Borrow { name: String, guns: [Spectrum; 3] },
}

impl From<Record> for record::Record {
    fn from(stored: Record) -> Self {
        match stored {
            Record::Start { conditions, plan, .. } => {
                Self::Start { conditions: Box::new((*conditions).into()), plan: plan.into() }
            }
            Record::Reading { step, reading } => Self::Reading { step, reading: reading.into() },
            Record::Reject { index, why } => Self::Reject { index, why: why.into() },
            Record::Incident(incident) => Self::Incident(incident.into()),
            Record::Amend(amendment) => Self::Amend(amendment.into()),
            Record::Borrow { name, guns } => Self::Borrow(Phosphors { name, guns: guns.map(|gun| gun.0) }),
        }
    }
}

impl Record {
    /// `None` for one that holds a plan, which is written in a later format.
    pub fn of(live: &record::Record) -> Option<Self> {
        Some(match live {
            record::Record::Start { .. } | record::Record::Replan(_) => return None,
            record::Record::Reading { step, reading } => Self::Reading { step: *step, reading: reading.into() },
            record::Record::Reject { index, why } => Self::Reject { index: *index, why: why.into() },
            record::Record::Incident(incident) => Self::Incident(incident.into()),
            record::Record::Amend(amendment) => Self::Amend(amendment.into()),
            record::Record::Borrow(phosphors) => {
                Self::Borrow { name: phosphors.name.clone(), guns: phosphors.guns.clone().map(Spectrum) }
            }
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Amendment {
    display: String,
    knobs: String,
    notes: String,
    settle_ms: u64,
}

impl From<Amendment> for record::Amendment {
    fn from(stored: Amendment) -> Self {
        Self { display: stored.display, knobs: stored.knobs, notes: stored.notes, settle_ms: stored.settle_ms }
    }
}

impl From<&record::Amendment> for Amendment {
    fn from(live: &record::Amendment) -> Self {
        Self {
            display: live.display.clone(),
            knobs: live.knobs.clone(),
            notes: live.notes.clone(),
            settle_ms: live.settle_ms,
        }
    }
}
