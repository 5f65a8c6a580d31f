//! The JSON of `isolate` and `verify`.

use serde::{Serialize, Serializer};

use super::appraisal::Appraisal;
use crate::colour::Contrast;
use crate::display::Depth;
use crate::stimulus::{Palette, Stimulus, Verified};

#[derive(Serialize)]
pub struct Fields<'a> {
    pub background: [u16; 3],
    pub background_luminance: f64,
    pub bits: Depth,
    pub delivery: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<f64>,
    #[serde(flatten)]
    pub appraisal: Option<&'a Appraisal>,
    #[serde(flatten)]
    pub shape: Shape<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Shape<'a> {
    /// A step, or a modulation's two poles.
    Single {
        #[serde(flatten)]
        stimulus: Option<Box<StimulusFields>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        opposite: Option<Box<StimulusFields>>,
    },
    List {
        stimuli: Stimuli<'a>,
    },
}

/// Stimuli whose fields are made one at a time, since a list's tiles can run to hundreds of megabytes.
#[derive(Clone, Copy)]
pub struct Stimuli<'a> {
    pub palette: &'a Palette<'a>,
    pub stimuli: &'a [Stimulus],
    /// Empty, or what the meter saw of each.
    pub verified: &'a [Verified],
}

#[derive(Serialize)]
pub struct StimulusFields {
    asked: Contrast,
    stimulus: [u16; 3],
    intensity: [f64; 3],
    achieved: Contrast,
    leak: f64,
    uncertainty: Option<Contrast>,
    max_contrast: Option<f64>,
    max_symmetric_contrast: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tile: Option<Vec<[u16; 3]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_codes: Option<[f64; 3]>,
    #[serde(flatten)]
    measured: Option<MeasuredFields>,
}

#[derive(Serialize)]
struct MeasuredFields {
    measured: Option<Contrast>,
    measured_uncertainty: Option<Contrast>,
    measured_luminance_contrast: f64,
    readings: usize,
}

impl Stimuli<'_> {
    pub fn fields(self) -> impl Iterator<Item = StimulusFields> {
        self.stimuli.iter().enumerate().map(move |(at, stimulus)| StimulusFields {
            asked: stimulus.asked,
            stimulus: stimulus.codes,
            intensity: stimulus.intensities,
            achieved: stimulus.achieved,
            leak: stimulus.delivered().leak(),
            uncertainty: self.palette.uncertainty(stimulus),
            max_contrast: self.palette.max_contrast(stimulus.asked),
            max_symmetric_contrast: self.palette.max_symmetric_contrast(stimulus.asked),
            tile: stimulus.tile(),
            mean_codes: stimulus.delivery.mixes_pixels().then(|| stimulus.mean_codes()),
            measured: self.verified.get(at).map(|verified| MeasuredFields {
                measured: verified.measured.map(|measured| measured.value),
                measured_uncertainty: verified.measured.map(|measured| measured.sd),
                measured_luminance_contrast: verified.luminance_contrast.value,
                readings: verified.readings,
            }),
        })
    }
}

impl Serialize for Stimuli<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.fields())
    }
}
