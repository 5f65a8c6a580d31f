//! What has changed between two calibrations.

use serde::Serialize;

use super::Profile;
use crate::colour::{Contrast, Observer};
use crate::display::checks::PROBES;
use crate::display::{Gun, Levels};
use crate::stimulus::{Palette, StimulusError};

/// Two profiles in the order of their dates.
#[derive(Clone, Copy, Debug)]
pub struct Comparison<'a> {
    pub older: &'a Profile,
    pub newer: &'a Profile,
}

/// Codes that the older profile gives for a contrast, and their contrast by each profile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct StimulusShift {
    pub background: [u16; 3],
    pub stimulus: [u16; 3],
    pub older: Contrast,
    pub newer: Contrast,
}

impl<'a> Comparison<'a> {
    /// Of two with one date, the first counts as the older.
    pub fn new(first: &'a Profile, second: &'a Profile) -> Self {
        let (older, newer) =
            if second.conditions.date < first.conditions.date { (second, first) } else { (first, second) };
        Self { older, newer }
    }

    /// Whether their luminances can be set side by side.
    pub fn shares_unit(&self) -> bool {
        !self.older.is_relative() && !self.newer.is_relative()
    }

    /// The newer curve less the older at a drive, as a share of the gun's range.
    pub fn curve_difference(&self, gun: Gun, drive: f64) -> f64 {
        self.newer.model.curve(gun).intensity(drive) - self.older.model.curve(gun).intensity(drive)
    }

    /// The curves' largest difference, with its sign.
    pub fn largest_curve_difference(&self, gun: Gun) -> f64 {
        let differences = (0..=255).map(|level| self.curve_difference(gun, f64::from(level) / Levels::MAX));
        differences.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
    }

    /// The older profile's L-, M- and S-cone steps on its half-light background, made smaller where its gamut demands.
    pub fn stimuli(&self, observer: &Observer) -> Result<Vec<StimulusShift>, StimulusError> {
        let depth = self.older.depth();
        let then = Palette::new(&self.older.model, observer, depth, None)?;
        let now = Palette::new(&self.newer.model, observer, depth, Some(then.background()))?;
        let shift = |probe: &Contrast| {
            let room = then.max_contrast(*probe).map_or(1.0, |limit| 0.95 * limit / probe.pooled());
            let stimulus = then.isolate(probe.scaled(room.min(1.0)))?;
            Ok(StimulusShift {
                background: then.background(),
                stimulus: stimulus.codes,
                older: stimulus.achieved,
                newer: now.contrast_of(stimulus.codes)?,
            })
        };
        PROBES.iter().map(shift).collect()
    }

    /// Both profiles' labels, and a word if they are not of one display or their order is unknown.
    pub fn warnings(&self) -> Vec<String> {
        let Self { older, newer } = self;
        let strangers = (older.name() != newer.name())
            .then(|| format!("these are profiles of different displays: {} and {}", older.name(), newer.name()));
        let unordered = (!older.has_date() || !newer.has_date())
            .then(|| "an undated profile is placed by the day of its import, so the order may be wrong".into());
        let labels = [("older", older), ("newer", newer)].into_iter().flat_map(|(which, profile)| {
            profile.labels().into_iter().map(move |label| format!("{which} profile: {label}"))
        });
        strangers.into_iter().chain(unordered).chain(labels).collect()
    }
}
