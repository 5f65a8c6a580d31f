//! Measuring the daily check.

use std::time::Duration;

use super::{Control, Event, Rig, RunError, SpotReadings};
use crate::display::checks::Verdict;
use crate::display::daily::{Cause, DailyCheck, Judgement};
use crate::display::{Light, Reading, Rejection};
use crate::instrument::{Identity, Remark};
use crate::profile::{Conditions, Origin, Profile};
use crate::screen::{Mode, TableChoice, VideoTable};

/// A daily check that is done.
#[derive(Clone, Debug, PartialEq)]
pub struct Daily {
    pub judgement: Judgement,
    pub readings: Vec<Reading>,
    pub meter: Identity,
    /// What limits the verdict.
    pub notes: Vec<String>,
}

impl Daily {
    /// Unless the user chooses, the check reads through the present video table: a changed one is what it looks for.
    pub const TABLE: TableChoice = TableChoice::Keep;

    /// Tests whether `profile` still holds, at its own patch and background.
    pub fn run(
        profile: &Profile,
        warm_up: Duration,
        rig: &mut Rig,
        control: &Control,
        tell: &mut dyn FnMut(Event),
    ) -> Result<Self, RunError> {
        rig.can_vouch_for(profile)?;
        if profile.is_relative() {
            return Err(RunError::Setup(
                "this profile's luminances are not in cd/m², so no meter can check them".into(),
            ));
        }
        let Conditions { setup, mode: then, meter: calibrated_with, .. } = &profile.conditions;
        let check = DailyCheck::new(&profile.model, &profile.readings, profile.depth(), setup.background);
        let next = |so_far: &SpotReadings| check.next(&so_far.readings).map(|levels| setup.patch(levels));
        let SpotReadings { mut readings, sync_hz, remarks } =
            rig.read_series(setup.patch(setup.background), warm_up, check.patch_count(), control, tell, next)?;

        let mut judgement = check.judge(&readings);
        let now = Mode { refresh_hz: rig.mode().refresh_hz.or(sync_hz), ..rig.mode() };
        if let Some(change) = now.change_from(then) {
            judgement.verdict = Verdict::Fail;
            // The new mode explains the light too, so no knob is blamed.
            judgement.causes.retain(|cause| *cause == Cause::Unseen);
            judgement.causes.insert(0, Cause::Mode(change));
        }

        let (meter, mut notes) = (rig.meter.identity(), Remark::warnings(&remarks));
        if profile.import().is_some() {
            notes
                .push("the profile was imported, so its meter, patch and surround may differ from this check's".into());
        } else if meter != *calibrated_with {
            notes.push(format!(
                "this meter ({meter}) is not the profile's ({calibrated_with}), and two meters can differ by a few per cent"
            ));
        }
        if [&now, then].iter().any(|mode| matches!(mode.video_table, VideoTable::Unknown(_))) {
            notes.push("the video table is unknown, so a change of it shows only in the light".into());
        }
        if profile.model.luminances().guns.is_none() {
            notes.push("the profile knows only greys, so a change of one gun can go unseen".into());
        }
        let unread = judgement.probes.iter().filter(|probe| probe.measured.is_none());
        let unread: Vec<String> = unread.map(|probe| probe.levels.to_string()).collect();
        if !unread.is_empty() {
            notes.push(format!("below the meter's range: {}", unread.join("; ")));
        }
        let unseen = "so a change of colour at the same luminance goes unseen";
        if !check.knows_colours() {
            notes.push(format!("the profile's colours were not measured, {unseen}"));
        } else if readings.iter().any(|reading| matches!(reading.light, Light::Luminance(_))) {
            notes.push(format!("this meter gives no colour, {unseen}"));
        }
        for &index in &judgement.strays {
            readings[index].rejected = Some(Rejection::Contradicted);
            notes.push(format!("reading {} is left out: another of its patch contradicts it", index + 1));
        }
        Ok(Self { judgement, readings, meter, notes })
    }
}

impl Rig {
    /// Fails if one of the rig and the profile is simulated and the other is not.
    pub fn can_vouch_for(&self, profile: &Profile) -> Result<(), RunError> {
        let complaint = match (self.origin == Origin::Simulated, profile.is_simulated()) {
            (true, false) => "the simulated meter cannot test the profile of a real display: choose a real meter",
            (false, true) => "this profile is of a simulated display, so a real meter cannot test it",
            _ => return Ok(()),
        };
        Err(RunError::Setup(complaint.into()))
    }
}
