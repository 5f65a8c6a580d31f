//! Measuring a stimulus against its background, and correcting it until the light is right.
//!
//! This decides what to show and draws the conclusions. `session` takes the readings.
//! The constants are isocone's own choices.

use std::array::from_fn;

use nalgebra::Vector3;

use super::delivered::difference;
use super::quantisation::Goal;
use super::round::{Estimate, LUMINANCE, Responses, Round, cones, pooled_noise, weighted_mean};
use super::{Palette, Stimulus};
use crate::colour::{Contrast, Xyz};
use crate::display::{Fill, Levels, Light};

/// How often the stimulus is read in each round, between readings of the background.
const PLAIN: &[usize] = &[4];
const REFINING: &[usize] = &[2, 5, 6, 5];
/// Refining ends early once the codes stand and the contrast is known this well, in one SD.
const SURE: f64 = 3e-4;
/// The error of the model changes by about this share of a step from one stimulus to the next.
const CARRY_OVER: f64 = 0.1;
/// The meter does not see the patch if a contrast above this, which no noise hides,
const PLAIN_TO_SEE: f64 = 0.03;
/// measures as less than this share of itself,
const LEAST_SHARE_SEEN: f64 = 0.25;
/// and as less than this contrast, or than this many SDs of the noise.
const LEAST_CHANGE: f64 = 0.01;
const CLEAR_SDS: f64 = 8.0;
/// Dither is advised if refining leaves this much error of contrast, beyond one SD.
const WORTH_DITHERING: f64 = 0.002;
/// A background that is this share off the profile's luminance gets a note.
const BACKGROUND_TOLERANCE: f64 = 0.05;

/// What the meter saw of one stimulus.
#[derive(Clone, Debug, PartialEq)]
pub struct Verified {
    /// As it was last shown. `achieved` is still the model's figure.
    pub stimulus: Stimulus,
    /// Its cone contrast, if the meter gives colour.
    pub measured: Option<Estimate<Contrast>>,
    pub luminance_contrast: Estimate,
    /// In cd/m².
    pub background_luminance: f64,
    pub readings: usize,
    /// Each of them, with what was shown.
    pub seen: Vec<(NextPatch, Light)>,
    /// Sentences on what limits the result.
    pub notes: Vec<String>,
}

/// Why readings give no contrast.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum VerifyError {
    #[error("the patch {0} is below the meter's range, so its contrast cannot be measured")]
    TooDark(Levels),
    #[error("a photometer sees only luminance, so it cannot refine a cone contrast")]
    NoColour,
    #[error(
        "the light did not follow the codes: a contrast of {:.1}% measured as {:.1}%. \
         Check that the patch is on the right screen, and that the meter is aimed at it",
        .0 * 100.0, .1 * 100.0
    )]
    Unseen(f64, f64),
}

/// What a verification asks to have shown and read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NextPatch {
    pub levels: Levels,
    pub fill: Fill,
}

/// One stimulus's verification in progress.
pub struct Verification<'a> {
    palette: &'a Palette<'a>,
    schedule: &'static [usize],
    rounds: Vec<Round>,
    seen: Vec<(NextPatch, Light)>,
    is_done: bool,
    /// Whether the profile's light is in the meter's units.
    has_units: bool,
    /// The profile's units in one of the meter's.
    unit: f64,
    notes: Vec<String>,
}

impl<'a> Verification<'a> {
    pub fn new(palette: &'a Palette<'a>, stimulus: Stimulus, refines: bool) -> Self {
        let rounds = vec![Round::new(stimulus)];
        Self {
            palette,
            schedule: if refines { REFINING } else { PLAIN },
            rounds,
            seen: Vec::new(),
            is_done: false,
            has_units: true,
            unit: 1.0,
            notes: Vec::new(),
        }
    }

    /// Says whether the profile's light is in real units, as it is taken to be otherwise.
    #[must_use]
    pub fn with_units(self, has_units: bool) -> Self {
        Self { has_units, ..self }
    }

    /// The most readings that one stimulus takes.
    pub fn most_readings(refines: bool) -> usize {
        let schedule = if refines { REFINING } else { PLAIN };
        schedule.iter().map(|count| 2 * count + 1).sum()
    }

    fn round(&self) -> &Round {
        &self.rounds[self.rounds.len() - 1]
    }

    /// What to show next, until there is nothing.
    pub fn next(&self) -> Option<NextPatch> {
        if self.is_done {
            return None;
        }
        let round = self.round();
        if round.is_stimulus_next() {
            return Some(NextPatch { levels: round.stimulus.levels, fill: round.stimulus.delivery.fill() });
        }
        let levels = Levels::from_codes(self.palette.background(), self.palette.depth());
        Some(NextPatch { levels, fill: Fill::Uniform })
    }

    fn refines(&self) -> bool {
        self.schedule.len() > 1
    }

    /// Takes the reading of what [`Self::next`] gave.
    pub fn record(&mut self, light: &Light) -> Result<(), VerifyError> {
        let Some(shown @ NextPatch { levels, .. }) = self.next() else { return Ok(()) };
        if let Some(background) = light.luminance().filter(|_| self.seen.is_empty() && !self.has_units) {
            self.unit = self.palette.luminance(self.palette.background()) / background;
        }
        let responses = self.responses(light, levels).ok_or(VerifyError::TooDark(levels))?;
        if self.refines() && cones(responses).is_none() {
            return Err(VerifyError::NoColour);
        }
        let number = self.rounds.len() - 1;
        self.rounds[number].record(responses);
        self.seen.push((shown, light.clone()));
        if self.round().of_background.count() > self.schedule[number] {
            self.check_sight()?;
            self.end_round();
        }
        Ok(())
    }

    fn responses(&self, light: &Light, levels: Levels) -> Option<Responses> {
        let [l, m, s] = match light {
            Light::Spectrum(spectrum) => self.palette.observer().excitation(spectrum).0,
            // A colorimeter's XYZ is split into the profile's own guns, and the model adds what XYZ cannot show.
            Light::Tristimulus(xyz) => {
                let intensities = self.palette.spectra().intensities(Xyz(xyz.0.map(|part| part * self.unit)))?;
                let shown = self.palette.model().intensities(levels);
                let (by_cones, by_xyz) = (self.palette.warp().equivalent(shown), self.palette.amounts(shown));
                self.palette.matrix().excitation(from_fn(|gun| intensities[gun] + (by_cones[gun] - by_xyz[gun]))).0
            }
            Light::Luminance(_) | Light::BelowRange => [f64::NAN; 3],
        };
        light.luminance().filter(|luminance| *luminance > 0.0).map(|luminance| [l, m, s, luminance])
    }

    /// Fails if the light hardly changed, where the model says that it should have. Any clear change shows that the meter
    /// sees the patch, however far it is from the model's.
    fn check_sight(&self) -> Result<(), VerifyError> {
        let stimulus = &self.round().stimulus;
        let contrast = self.round().contrast();
        // The model's contrast, the part of the light's that is in its direction, and the whole of that.
        let (modelled, seen, changed) = match cones(contrast) {
            Some(cones) => {
                let pooled = stimulus.achieved.pooled();
                (
                    pooled,
                    Vector3::from(cones).dot(&Vector3::from(stimulus.achieved.0)) / pooled,
                    Contrast(cones).pooled(),
                )
            }
            // A photometer gives no cone contrasts, so its luminance is judged.
            None => {
                let background = self.palette.luminance(self.palette.background());
                let step = self.palette.luminance(stimulus.codes) / background - 1.0;
                (step.abs(), contrast[LUMINANCE] * step.signum(), contrast[LUMINANCE].abs())
            }
        };
        let noise = self.round().sd(pooled_noise(&self.rounds)).into_iter().fold(0.0, f64::max);
        let is_clear = changed > LEAST_CHANGE.max(CLEAR_SDS * noise);
        if modelled > PLAIN_TO_SEE && seen < LEAST_SHARE_SEEN * modelled && !is_clear {
            return Err(VerifyError::Unseen(modelled, seen));
        }
        Ok(())
    }

    /// Finishes, or starts a round that asks the model for the request less the model's measured error.
    fn end_round(&mut self) {
        self.is_done = self.rounds.len() == self.schedule.len();
        if self.is_done {
            return;
        }
        let Stimulus { asked, delivery, levels, .. } = self.round().stimulus;
        let error = self.model_error();
        let next = match self.palette.isolate_for(difference(asked, error), delivery, Goal::EveryCone) {
            Ok(next) => next,
            Err(error) => {
                self.notes.push(format!("refining stopped, as the corrected stimulus is {error}"));
                self.is_done = true;
                return;
            }
        };
        let is_sure = self.rounds.len() > 1 && self.estimate().iter().all(|estimate| estimate.sd < SURE);
        self.is_done = is_sure && next.levels == levels;
        if !self.is_done {
            self.rounds.push(Round::new(Stimulus { asked, correction: Some(error.scaled(-1.0)), ..next }));
        }
    }

    /// The true contrast less the model's near the latest codes. Rounds further from them count for less.
    fn model_error(&self) -> Contrast {
        let latest = self.round().stimulus.achieved;
        let noise = pooled_noise(&self.rounds);
        let error = |round: &Round, cone: usize| {
            let modelled = round.stimulus.achieved;
            let by_distance = CARRY_OVER * modelled.worst_difference(latest);
            Estimate { value: round.contrast()[cone] - modelled.0[cone], sd: round.sd(noise)[cone].hypot(by_distance) }
        };
        Contrast(from_fn(|cone| weighted_mean(self.rounds.iter().map(|round| error(round, cone))).value))
    }

    /// The contrast of the latest codes in each of the [`Responses`], from the rounds that showed those very codes.
    fn estimate(&self) -> [Estimate; 4] {
        let noise = pooled_noise(&self.rounds);
        let alike = || self.rounds.iter().filter(|round| round.stimulus.levels == self.round().stimulus.levels);
        from_fn(|at| {
            weighted_mean(alike().map(|round| Estimate { value: round.contrast()[at], sd: round.sd(noise)[at] }))
        })
    }

    /// The result, once [`Self::next`] has nothing more to show.
    pub fn finish(mut self) -> Verified {
        let stimulus = self.round().stimulus.clone();
        let [long, middle, short, luminance] = self.estimate();
        let contrast = Contrast([long.value, middle.value, short.value]);
        let sd = Contrast([long.sd, middle.sd, short.sd]);
        let has_colour = !long.value.is_nan();

        let patches = self.rounds.iter().flat_map(Round::patches);
        let strays: usize = patches.map(|patch| patch.count() - patch.without_strays().len()).sum();
        if strays > 0 {
            self.notes.push(format!("readings left out, as far from the others of their patch: {strays}"));
        }
        if !has_colour {
            self.notes.push("a photometer sees only luminance, so the cone contrast was not measured".into());
        }
        let still_misses = has_colour && contrast.worst_difference(stimulus.asked) > WORTH_DITHERING + long.sd;
        if self.refines() && still_misses && !stimulus.delivery.mixes_pixels() {
            self.notes.push("whole codes come no closer than this: dither would".into());
        }
        let background_luminance = self.round().of_background.mean()[LUMINANCE];
        let modelled = self.palette.luminance(self.palette.background());
        if self.has_units && (background_luminance / modelled - 1.0).abs() > BACKGROUND_TOLERANCE {
            self.notes.push(format!(
                "the background reads {background_luminance:.1} cd/m², and the profile says {modelled:.1}"
            ));
        }
        Verified {
            stimulus,
            measured: has_colour.then_some(Estimate { value: contrast, sd }),
            luminance_contrast: luminance,
            background_luminance,
            readings: self.seen.len(),
            seen: self.seen,
            notes: self.notes,
        }
    }
}
