//! Measuring a display, and the plans for that.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::answer::Answer;
use super::equipment::Equipment;
use super::error::Result;
use super::limits;
use super::profiles::borrowed_spectra;
use super::task::Task;
use crate::display::{Levels, Phosphors, Region};
use crate::files::Destination;
use crate::profile::{Profile, Setup};
use crate::screen::ScreenError;
use crate::session::{Job, Journal, Plan, PlanKind, Rig};

/// Whatever is not given is the usual, or on resuming is the unfinished run's own.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CalibrateRequest {
    /// Go on with the unfinished run for the output.
    pub resume: bool,
    pub name: Option<String>,
    pub knobs: Option<String>,
    pub notes: Option<String>,
    pub patch: PatchRequest,
    pub plan: Option<PlanSource>,
    /// See [`borrowed_spectra`]. They are used if the meter gives none.
    pub borrow: Option<PathBuf>,
    pub settle: Option<Duration>,
    /// Unless given, the plan decides.
    pub warm_up: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PatchRequest {
    /// Its side, as a fraction of the screen's shorter side.
    pub size: Option<f64>,
    /// As fractions from the top left corner.
    pub centre: Option<[f64; 2]>,
    /// The levels around it, 0-255.
    pub background: Option<[f64; 3]>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PlanSource {
    BuiltIn(PlanKind),
    File(PathBuf),
}

/// A run that is ready to start. It holds its output's lock.
pub struct Calibration {
    pub task: Task<Profile>,
    /// What the run will use.
    pub setup: Setup,
    /// What it will take, in words.
    pub forecast: String,
}

impl PatchRequest {
    pub fn applied_to(self, usual: Setup) -> Result<Setup> {
        limits::PATCH_SIZE.check(self.size)?;
        limits::PATCH_CENTRE.check(self.centre.into_iter().flatten())?;
        limits::LEVELS.check(self.background.into_iter().flatten())?;
        let centre = self.centre.unwrap_or(usual.region.centre);
        let region = Region { centre, size: self.size.unwrap_or(usual.region.size) };
        Ok(Setup { region, background: self.background.map_or(usual.background, Levels), ..usual })
    }
}

pub fn calibrate(request: &CalibrateRequest, output: Destination, mut equipment: Equipment) -> Result<Calibration> {
    limits::WARM_UP.check(request.warm_up.map(|wait| wait.as_secs_f64()))?;
    let unfinished = request.resume.then(|| Journal::of_output(&output.path)).transpose()?;
    let earlier_settling = unfinished.as_ref().map(|run| Duration::from_millis(run.conditions.settle_ms));
    equipment.settle = request.settle.or(earlier_settling).unwrap_or(Rig::DEFAULT_SETTLE);
    if let Some(run) = &unfinished {
        equipment.expect(run.conditions.mode.depth);
        equipment.expect_display(&run.conditions.mode);
    }
    if let Some(packing) = equipment.packing.filter(|packing| packing.is_grey()) {
        return Err(ScreenError::OnlyGrey(packing.name()).into());
    }
    let (setup, plan) = request.setup_and_plan(unfinished.as_ref())?;
    let to_borrow = match (&request.borrow, unfinished) {
        (Some(path), _) => borrowed_spectra(path)?,
        (None, Some(run)) => run.to_borrow,
        (None, None) => Phosphors::default(),
    };
    let plan = equipment.suit(plan);
    let forecast = equipment.forecast(&plan, request.warm_up);
    let job = Job { setup: setup.clone(), plan, to_borrow, warm_up: request.warm_up, output, resume: request.resume }
        .prepare()?;
    Ok(Calibration { task: Task::new(equipment, |rig, control, tell| job.run(rig, control, tell)), setup, forecast })
}

impl CalibrateRequest {
    fn setup_and_plan(&self, unfinished: Option<&Journal>) -> Result<(Setup, Plan)> {
        let usual = unfinished.map(|run| run.conditions.setup.clone()).unwrap_or_default();
        let mut setup = self.patch.applied_to(Setup {
            display: self.name.clone().unwrap_or(usual.display),
            knobs: self.knobs.clone().unwrap_or(usual.knobs),
            notes: self.notes.clone().unwrap_or(usual.notes),
            ..usual
        })?;
        let plan = match (&self.plan, unfinished) {
            (None, Some(run)) => run.first_plan.clone(),
            (None, None) => Plan::new(PlanKind::default(), &setup),
            (Some(PlanSource::BuiltIn(kind)), _) => Plan::new(*kind, &setup),
            (Some(PlanSource::File(_)), _) if self.patch != PatchRequest::default() => {
                return Err("a saved plan has its own patch and background".into());
            }
            (Some(PlanSource::File(path)), _) => {
                let plan = Plan::load(path)?;
                setup.region = plan.home().region;
                setup.background = plan.home().surround;
                plan
            }
        };
        Ok((setup, plan))
    }
}

#[derive(Serialize)]
pub struct Planned {
    pub steps: usize,
    budget: usize,
}

/// Saves a built-in plan, to edit or to run again.
pub fn plan(kind: PlanKind, patch: PatchRequest, output: &Destination) -> Result<Answer<Planned>> {
    let plan = Plan::new(kind, &patch.applied_to(Setup::default())?);
    output.write(plan.to_ron().as_bytes())?;
    Ok(Answer::bare(Planned { steps: plan.steps.len(), budget: plan.budget }))
}
