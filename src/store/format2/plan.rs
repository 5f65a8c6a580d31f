//! A plan, in its own file or in a journal.

use serde::{Deserialize, Serialize};

use super::version::VERSION;
use crate::plan;
use crate::store::format1::{Step, each};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    format: u32,
    name: String,
    warms_up: bool,
    budget: usize,
    goes_on_to: usize,
    steps: Vec<Step>,
}

impl From<Plan> for plan::Plan {
    fn from(Plan { name, warms_up, budget, goes_on_to, steps, .. }: Plan) -> Self {
        Self { name, warms_up, budget, goes_on_to, steps: each(steps) }
    }
}

impl From<&plan::Plan> for Plan {
    fn from(live: &plan::Plan) -> Self {
        let plan::Plan { warms_up, budget, goes_on_to, .. } = *live;
        Self { format: VERSION, name: live.name.clone(), warms_up, budget, goes_on_to, steps: each(&live.steps) }
    }
}
