//! The daily check.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::answer::{Answer, Concern};
use super::equipment::Equipment;
use super::task::Task;
use crate::colour::{Observer, Xyz};
use crate::display::checks::Verdict;
use crate::display::daily::{Judgement, Probe};
use crate::display::{Levels, Reading};
use crate::instrument::Identity;
use crate::profile::Profile;
use crate::session::Daily;

#[derive(Serialize)]
pub struct Checked {
    pub verdict: Verdict,
    pub causes: Vec<CauseFields>,
    gun_changes: [Option<f64>; 3],
    colour_changes: [Option<f64>; 3],
    black_change: Option<f64>,
    patches: Vec<PatchFields>,
    pub readings: Vec<ReadingFields>,
    meter: Identity,
    #[serde(skip)]
    pub judgement: Judgement,
}

#[derive(Serialize)]
pub struct CauseFields {
    kind: &'static str,
    gun: Option<&'static str>,
    pub text: String,
}

#[derive(Serialize)]
struct PatchFields {
    levels: Levels,
    expected: f64,
    measured: Option<f64>,
    change: Option<f64>,
    colour_change: Option<f64>,
}

#[derive(Serialize)]
pub struct ReadingFields {
    levels: Levels,
    luminance: Option<f64>,
    xyz: Option<Xyz>,
    rejected: Option<String>,
}

/// Tests whether a profile still holds, after showing its background for `warm_up`.
pub fn check(profile: Arc<Profile>, warm_up: Duration, mut equipment: Equipment) -> Task<Answer<Checked>> {
    equipment.video_table.get_or_insert(Daily::TABLE);
    equipment.expect(profile.depth());
    equipment.expect_display(&profile.conditions.mode);
    Task::new(equipment, move |rig, control, tell| {
        let Daily { judgement, readings, meter, notes } = Daily::run(&profile, warm_up, rig, control, tell)?;
        let checked = Checked::of(judgement, &readings, meter);
        Ok(Answer::of(&profile, &Observer::default(), checked).warning(Concern::Measurement, notes))
    })
}

impl Checked {
    fn of(judgement: Judgement, readings: &[Reading], meter: Identity) -> Self {
        let patch = |&Probe { levels, expected, measured, change, colour_change, .. }: &Probe| PatchFields {
            levels,
            expected,
            measured,
            change,
            colour_change,
        };
        let reading = |reading: &Reading| ReadingFields {
            levels: reading.patch.levels,
            luminance: reading.light.luminance(),
            xyz: reading.light.xyz(),
            rejected: reading.rejected.as_ref().map(ToString::to_string),
        };
        let causes = judgement.causes.iter().map(|cause| CauseFields {
            kind: cause.key(),
            gun: cause.gun().map(|gun| gun.name()),
            text: cause.to_string(),
        });
        Self {
            verdict: judgement.verdict,
            causes: causes.collect(),
            gun_changes: judgement.gun_changes(),
            colour_changes: judgement.colour_changes(),
            black_change: judgement.black_change(),
            patches: judgement.probes.iter().map(patch).collect(),
            readings: readings.iter().map(reading).collect(),
            meter,
            judgement,
        }
    }
}
