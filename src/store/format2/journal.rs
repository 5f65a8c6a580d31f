//! The records of a journal that hold a plan. Its others are format 1's.

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::version::VERSION;
use crate::store::format1::Conditions;
use crate::store::record;

#[derive(Serialize, Deserialize)]
pub enum Record {
    Start { format: u32, conditions: Box<Conditions>, plan: Plan },
    Replan(Plan),
}

impl From<Record> for record::Record {
    fn from(stored: Record) -> Self {
        match stored {
            Record::Start { conditions, plan, .. } => {
                Self::Start { conditions: Box::new((*conditions).into()), plan: plan.into() }
            }
            Record::Replan(plan) => Self::Replan(plan.into()),
        }
    }
}

impl Record {
    /// `None` for one of the others.
    pub fn of(live: &record::Record) -> Option<Self> {
        match live {
            record::Record::Start { conditions, plan } => Some(Self::Start {
                format: VERSION,
                conditions: Box::new(conditions.as_ref().into()),
                plan: plan.into(),
            }),
            record::Record::Replan(plan) => Some(Self::Replan(plan.into())),
            _ => None,
        }
    }
}
