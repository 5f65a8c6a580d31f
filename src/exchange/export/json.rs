//! A profile as JSON.

use serde::{Serialize, Serializer};

use super::{luminance_weights, note};
use crate::colour::{Excitation, Observer, Xyz};
use crate::display::checks::{Check, Verdict};
use crate::display::mixing::Effect;
use crate::display::{ConeMatrix, GunModel, Levels, Luminances, ModelError, Spectra};
use crate::exchange::{Provenance, Source};
use crate::profile::{Conditions, Profile};

/// A profile's model, its checks and its conditions. What needs spectra is `None` without them.
#[derive(Clone, Debug, Serialize)]
pub struct Description {
    #[serde(flatten)]
    pub source: Source,
    /// From the guns' intensities to the cones' excitations, by rows.
    #[serde(rename = "H")]
    pub h: Option<[[f64; 3]; 3]>,
    #[serde(rename = "H_inverse")]
    pub h_inverse: Option<[[f64; 3]; 3]>,
    pub condition_number: Option<f64>,
    pub ambient_lms: Option<Excitation>,
    pub luminance: Luminances,
    /// Each gun's chromaticity.
    pub xy: Option<[Option<[f64; 2]>; 3]>,
    pub gamma: [GammaDescription; 3],
    /// Each gun's, at every code.
    pub intensity: [Vec<f64>; 3],
    /// `None` where the guns simply add up.
    pub mixing: Option<MixingDescription>,
    /// Whether a stimulus is corrected for its area.
    pub follows_area: bool,
    #[serde(serialize_with = "by_key")]
    pub checks: Vec<CheckDescription>,
    /// The keys of the other checks.
    pub not_measured: Vec<&'static str>,
    pub readings: usize,
    pub conditions: Conditions,
}

/// What the model has beyond H and the curves.
#[derive(Clone, Debug, Serialize)]
pub struct MixingDescription {
    pub effects: Vec<Effect>,
    pub left_out_error: f64,
}

/// A gun's power law, and the levels (0-255) beyond which its light does not change.
#[derive(Clone, Debug, Serialize)]
pub struct GammaDescription {
    pub alpha: f64,
    pub gamma: f64,
    pub beta: f64,
    pub flat_until: Option<f64>,
    pub saturated_from: Option<f64>,
}

/// A [`Check`] without its plot.
#[derive(Clone, Debug, Serialize)]
pub struct CheckDescription {
    #[serde(skip)]
    pub key: &'static str,
    pub verdict: Verdict,
    pub figure: f64,
    pub uncertainty: f64,
    pub cost: f64,
    pub corrected: bool,
    /// What is left of the cost, if it is corrected.
    pub left: Option<f64>,
    pub finding: String,
    pub advice: &'static str,
}

fn by_key<S: Serializer>(checks: &[CheckDescription], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(checks.iter().map(|check| (check.key, check)))
}

impl Description {
    pub fn of(profile: &Profile, observer: &Observer) -> Result<Self, ModelError> {
        let model = &profile.model;
        let spectra = model.spectra().ok();
        let matrix = spectra.map(|_| model.cone_matrix(observer)).transpose()?;
        let top = profile.depth().max_code();
        let at_every_code =
            |gun: &GunModel| (0..=top).map(|code| gun.curve.intensity(f64::from(code) / f64::from(top))).collect();
        Ok(Self {
            source: Source::of(profile, observer),
            h: matrix.as_ref().map(ConeMatrix::rows),
            h_inverse: matrix.as_ref().map(ConeMatrix::inverse_rows),
            condition_number: matrix.as_ref().map(ConeMatrix::condition_number),
            ambient_lms: matrix.as_ref().map(ConeMatrix::ambient),
            luminance: model.true_luminances(),
            xy: spectra.map(|spectra| spectra.guns.each_ref().map(|gun| Xyz::of(gun).xy())),
            gamma: model.guns.each_ref().map(GammaDescription::of),
            intensity: model.guns.each_ref().map(at_every_code),
            mixing: (model.mixing.as_ref()).map(|mixing| MixingDescription {
                effects: mixing.effects.clone(),
                left_out_error: mixing.left_out_error,
            }),
            follows_area: model.frame_load.is_some(),
            checks: profile.checks.iter().map(CheckDescription::of).collect(),
            not_measured: profile.unmeasured().map(|assumption| assumption.about().key).collect(),
            readings: profile.readings.len(),
            conditions: profile.conditions.clone(),
        })
    }
}

impl GammaDescription {
    fn of(gun: &GunModel) -> Self {
        let level = |drive: f64| (drive * Levels::MAX).round();
        Self {
            alpha: gun.power_law.alpha,
            gamma: gun.power_law.gamma,
            beta: gun.power_law.beta,
            flat_until: gun.flat_until.map(level),
            saturated_from: gun.saturated_from.map(level),
        }
    }
}

impl CheckDescription {
    fn of(check: &Check) -> Self {
        Self {
            key: check.assumption.about().key,
            verdict: check.verdict,
            figure: check.figure,
            uncertainty: check.uncertainty,
            cost: check.cost,
            corrected: check.left.is_some(),
            left: check.left,
            finding: check.account(),
            advice: check.advice(),
        }
    }
}

/// The exported file.
#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    description: Description,
    spectra: Option<&'a Spectra>,
    warnings: Vec<String>,
    luminance_weights: Option<[f64; 2]>,
    notes: String,
}

pub(super) fn write(profile: &Profile, observer: &Observer) -> Result<Vec<u8>, ModelError> {
    let document = Document {
        description: Description::of(profile, observer)?,
        spectra: profile.model.spectra().ok(),
        warnings: Provenance::of_additive_part(profile).labels,
        luminance_weights: luminance_weights(profile, observer).ok(),
        notes: note(&Provenance::of_additive_part(profile)),
    };
    let mut bytes = serde_json::to_vec_pretty(&document).expect("a description holds only what JSON can write");
    bytes.push(b'\n');
    Ok(bytes)
}
