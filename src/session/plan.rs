//! Which patches a run measures, in which order.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::display::{Depth, Gun, Levels, Patch, Purpose, gamma};
use crate::profile::Setup;

/// The built-in plans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum PlanKind {
    /// The model and a first check, in 35 readings at most
    #[default]
    Quick,
}

impl PlanKind {
    pub fn name(self) -> &'static str {
        "quick"
    }
}

/// One patch of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub purpose: Purpose,
    pub patch: Patch,
}

/// The patches of a run. The first two are black and white, which show whether the meter sees them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub name: String,
    /// The most readings to take, unless repeats prove some of them spoilt.
    pub budget: usize,
    pub steps: Vec<Step>,
}

impl Plan {
    pub fn new(kind: PlanKind, setup: &Setup) -> Self {
        let PlanKind::Quick = kind;
        let step = |purpose, levels| Step { purpose, patch: setup.patch(levels) };
        let white = step(Purpose::Reference, Levels::WHITE);
        let mut ramps: Vec<Step> = Gun::ALL
            .into_iter()
            .flat_map(|gun| gamma::ramp_drives(10).into_iter().map(move |drive| Levels::only(gun, drive * Levels::MAX)))
            .map(|levels| step(Purpose::Ramp, levels))
            .collect();
        // In order, drift would pass for a change of exponent. The seed is fixed, so runs compare.
        ramps.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
        let (early, late) = ramps.split_at(ramps.len() / 2);
        let steps = [&[step(Purpose::Ramp, Levels::BLACK), white], early, &[white], late, &[white]].concat();
        Self { name: "quick".into(), budget: 35, steps }
    }

    /// The plan with the levels that a screen of this depth will really show.
    #[must_use]
    pub fn rounded(mut self, depth: Depth) -> Self {
        for Step { patch, .. } in &mut self.steps {
            (patch.levels, patch.surround) = (patch.levels.rounded(depth), patch.surround.rounded(depth));
        }
        self
    }
}
