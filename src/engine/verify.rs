//! Measuring stimuli, and correcting them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::canvas::Canvas;
use super::equipment::Equipment;
use super::error::Result;
use super::isolate::Isolated;
use super::task::Task;
use crate::display::{Levels, Light, Patch};
use crate::files::Destination;
use crate::profile::Profile;
use crate::session::Verify;
use crate::stimulus::{NextPatch, Verified};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VerifyRequest {
    /// Correct the codes until the measured contrast is the one asked for.
    #[serde(default)]
    pub refine: bool,
    /// The CSV file that each result is added to.
    pub log: PathBuf,
    #[serde(default)]
    pub warm_up: Duration,
}

/// Give the outcome to [`Isolated::with_verified`].
pub fn verify(isolated: &Isolated, request: VerifyRequest, mut equipment: Equipment) -> Task<Vec<Verified>> {
    let VerifyRequest { refine, log, warm_up } = request;
    let job = Verify { warm_up, ..Verify::new(&isolated.canvas.palette, isolated.stimuli.clone(), refine, log) };
    let profile = Arc::new(isolated.canvas.profile.clone());
    equipment.video_table.get_or_insert(Verify::TABLE);
    equipment.expect(isolated.canvas.palette.depth());
    equipment.expect_display(&profile.conditions.mode);
    Task::new(equipment, move |rig, control, tell| job.run(&profile, rig, control, tell))
}

/// Fails now if [`learn`] would fail after the measuring.
pub fn check_learning(canvas: &Canvas, output: &Destination) -> Result<()> {
    if canvas.palette.other_area().is_some() {
        return Err("readings of a stimulus with an area cannot be added to a profile: verify it without one".into());
    }
    canvas.profile.can_learn()?;
    Ok(output.check()?)
}

/// Fits the canvas's profile again with the readings of a verification, and saves that as a new profile.
pub fn learn(canvas: &Canvas, verified: &[Verified], output: &Destination) -> Result<Profile> {
    check_learning(canvas, output)?;
    let Canvas { profile, palette, .. } = canvas;
    let surround = Levels::from_codes(palette.background(), palette.depth());
    let reading = |(NextPatch { levels, fill }, light): &(NextPatch, Light)| {
        (Patch { fill: *fill, surround, ..profile.conditions.setup.patch(*levels) }, light.clone())
    };
    let seen = verified.iter().flat_map(|result| &result.seen).map(reading).collect();
    let learned = profile.with_verification(seen, jiff::Timestamp::now())?;
    learned.save(output)?;
    Ok(learned)
}
