//! Showing stimuli to the meter, and keeping what it saw.

mod log;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::log::Log;
use super::{Control, Event, Rig, RunError, SpotReadings};
use crate::colour::Observer;
use crate::display::{Depth, Layout, Levels, Patch};
use crate::instrument::Remark;
use crate::profile::Profile;
use crate::screen::{Mode, TableChoice};
use crate::stimulus::{NextPatch, Palette, Stimulus, Verification, Verified};
use crate::view;

/// Stimuli to be measured on a profile's display.
pub struct Verify {
    pub observer: Observer,
    pub depth: Depth,
    pub background: [u16; 3],
    /// The stimuli's share of the screen, and how the profile's patches were shown, if they were made for one.
    pub area: Option<(f64, Layout)>,
    pub stimuli: Vec<Stimulus>,
    /// Whether to correct the codes until the light is right.
    pub refines: bool,
    pub warm_up: Duration,
    /// The table that each result is added to as soon as it is known.
    pub log: PathBuf,
}

impl Verify {
    /// Unless the user chooses, the present video table stays, and must be the profile's.
    pub const TABLE: TableChoice = TableChoice::Keep;

    /// For stimuli that `palette` made, with no warm-up.
    pub fn new(palette: &Palette, stimuli: Vec<Stimulus>, refines: bool, log: PathBuf) -> Self {
        let (observer, depth, background) = (palette.observer().clone(), palette.depth(), palette.background());
        Self { observer, depth, background, area: palette.area(), stimuli, refines, warm_up: Duration::ZERO, log }
    }

    /// Where a profile's results are kept.
    pub fn log_for(profile: &Path) -> PathBuf {
        profile.with_extension("verified.csv")
    }

    /// `profile` must be the one that the stimuli were made with.
    pub fn run(
        self,
        profile: &Profile,
        rig: &mut Rig,
        control: &Control,
        tell: &mut dyn FnMut(Event),
    ) -> Result<Vec<Verified>, RunError> {
        rig.can_vouch_for(profile)?;
        let palette = Palette::new(&profile.model, &self.observer, self.depth, Some(self.background))?;
        let palette = &match self.area {
            Some((area, calibration)) => palette.with_area(area, calibration),
            None => palette,
        };
        let change = rig.mode().change_from(&Mode { depth: palette.depth(), ..profile.conditions.mode.clone() });
        if let Some(change) = change {
            return Err(RunError::Changed(format!(
                "{change}. The profile holds only for its own, so nothing was measured"
            )));
        }
        let mut log = Log::open(&self.log)?;
        let background = Levels::from_codes(palette.background(), palette.depth());
        let home = Patch { surround: background, ..profile.conditions.setup.patch(background) };
        let (planned, meter) = (self.stimuli.len() * Verification::most_readings(self.refines), rig.meter.identity());

        let begin = |stimulus| Verification::new(palette, stimulus, self.refines).with_units(!profile.is_relative());
        let mut waiting = self.stimuli.into_iter().map(begin);
        let (mut current, mut results) = (waiting.next(), Vec::new());
        // How many readings and remarks have been dealt with.
        let (mut recorded, mut noted) = (0, 0);
        let mut advance = |SpotReadings { readings, remarks, .. }: &SpotReadings| -> Result<Option<Patch>, RunError> {
            for reading in &readings[recorded..] {
                current.iter_mut().try_for_each(|verification| verification.record(&reading.light))?;
            }
            recorded = readings.len();
            if let Some(done) = current.take_if(|verification| verification.next().is_none()) {
                let mut verified = done.finish();
                verified.notes.extend(Remark::warnings(&remarks[noted..]));
                noted = remarks.len();
                log.add(&view::verification::record(profile, palette, &meter, &verified))?;
                results.push(verified);
                current = waiting.next();
            }
            Ok(current.as_ref().and_then(Verification::next).map(|NextPatch { levels, fill }| Patch {
                levels,
                fill,
                surround: palette.surround_for(levels),
                ..home
            }))
        };
        let mut outcome = Ok(());
        let next = |so_far: &SpotReadings| advance(so_far).map_err(|error| outcome = Err(error)).ok().flatten();
        rig.read_series(home, self.warm_up, planned, control, tell, next)?;
        outcome.map(|()| results)
    }
}
