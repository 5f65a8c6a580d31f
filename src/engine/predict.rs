//! The light of some codes.

use nalgebra::Vector3;
use serde::Serialize;

use super::answer::Answer;
use super::canvas::{Canvas, Setting};
use super::error::Result;
use crate::colour::{Contrast, Excitation, Observer, Xyz};
use crate::profile::Profile;
use crate::stimulus::{Coordinates, levels_of};

const ONLY_GREYS: &str = "only greys were measured, so only greys can be predicted";

#[derive(Clone, Debug, Serialize)]
pub struct Predicted {
    pub luminance: f64,
    /// These two need spectra.
    pub xy: Option<[f64; 2]>,
    pub lms: Option<Excitation>,
    pub intensity: [f64; 3],
    #[serde(flatten)]
    pub on_background: Option<OnBackground>,
}

#[derive(Clone, Debug, Serialize)]
pub struct OnBackground {
    pub background: [u16; 3],
    pub contrast: Contrast,
    pub coordinates: Vec<Coordinates>,
}

pub fn predict(
    profile: &Profile,
    observer: &Observer,
    setting: &Setting,
    codes: [u16; 3],
) -> Result<Answer<Predicted>> {
    let levels = levels_of(codes, setting.depth(profile))?;
    let model = &profile.model;
    let luminance = model.luminance(levels).ok_or(ONLY_GREYS)?;
    let mut predicted =
        Predicted { luminance, xy: None, lms: None, intensity: model.intensities(levels), on_background: None };
    if model.spectra().is_ok() {
        let palette = Canvas::new(profile, observer, setting)?.palette;
        let light = palette.light(predicted.intensity);
        if palette.frame().is_some() {
            predicted.luminance = light.luminance();
        }
        let contrast = palette.contrast_of(codes)?;
        let coordinates = Coordinates::all(contrast, &palette, !profile.is_relative());
        predicted.xy = Xyz::of(&light).xy();
        predicted.lms = Some(observer.excitation(&light));
        predicted.on_background = Some(OnBackground { background: palette.background(), contrast, coordinates });
    }
    Ok(Answer::of(profile, observer, predicted))
}

/// The light of many codes, with an entry for each. Without spectra, only the first two lists are filled.
#[derive(Clone, Debug, Default)]
pub struct Lights {
    pub luminance: Vec<f64>,
    pub intensity: Vec<[f64; 3]>,
    /// NaN for darkness.
    pub xy: Vec<[f64; 2]>,
    pub lms: Vec<[f64; 3]>,
    pub contrast: Vec<[f64; 3]>,
    pub background: Option<[u16; 3]>,
}

/// Light adds, so no spectrum is worked out for each triplet, as it is by [`predict`].
pub fn predict_all(
    profile: &Profile,
    observer: &Observer,
    setting: &Setting,
    codes: &[[u16; 3]],
) -> Result<Answer<Lights>> {
    let model = &profile.model;
    let luminances = model.luminances();
    let mut lights = Lights::default();
    for &triplet in codes {
        let levels = levels_of(triplet, setting.depth(profile))?;
        let intensities = model.intensities(levels);
        lights.luminance.push(luminances.at(levels, model.amounts(intensities)).ok_or(ONLY_GREYS)?);
        lights.intensity.push(intensities);
    }
    if let Ok(spectra) = model.spectra() {
        let palette = Canvas::new(profile, observer, setting)?.palette;
        let (primaries, ambient) = (spectra.primaries(), Vector3::from(Xyz::of(&spectra.ambient).0));
        for (&intensities, luminance) in lights.intensity.iter().zip(&mut lights.luminance) {
            let xyz = Xyz((primaries * Vector3::from(palette.amounts(intensities)) + ambient).into());
            if palette.frame().is_some() {
                *luminance = xyz.luminance();
            }
            let excitation = palette.excitation(intensities);
            lights.xy.push(xyz.xy().unwrap_or([f64::NAN; 2]));
            lights.lms.push(excitation.0);
            lights.contrast.push(excitation.contrast_on(palette.background_excitation()).0);
        }
        lights.background = Some(palette.background());
    }
    Ok(Answer::of(profile, observer, lights))
}
