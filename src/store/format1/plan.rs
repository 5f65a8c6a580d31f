//! A plan, in its own file or in a journal.

use serde::{Deserialize, Serialize};

use super::convert::each;
use super::patch::{Patch, Purpose};
use crate::plan;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    name: String,
    warms_up: bool,
    budget: usize,
    steps: Vec<Step>,
}

impl From<Plan> for plan::Plan {
    fn from(stored: Plan) -> Self {
        Self {
            name: stored.name,
            warms_up: stored.warms_up,
            budget: stored.budget,
            goes_on_to: 0,
            steps: each(stored.steps),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Step {
    purpose: Purpose,
    patch: Patch,
}

impl From<Step> for plan::Step {
    fn from(stored: Step) -> Self {
        Self { purpose: stored.purpose.into(), patch: stored.patch.into() }
    }
}

impl From<&plan::Step> for Step {
    fn from(live: &plan::Step) -> Self {
        Self { purpose: live.purpose.into(), patch: live.patch.into() }
    }
}
