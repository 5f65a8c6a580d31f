//! The fitted model.

use serde::{Deserialize, Serialize};

use super::spectrum::Spectrum;
use crate::display::{self, gamma};
use crate::store::numbers::Numbers;

#[derive(Serialize, Deserialize)]
pub struct Model {
    guns: [GunModel; 3],
    emission: Emission,
}

impl From<Model> for display::Model {
    fn from(stored: Model) -> Self {
        Self::additive(stored.guns.map(Into::into), stored.emission.into())
    }
}

impl From<&display::Model> for Model {
    fn from(live: &display::Model) -> Self {
        Self { guns: live.guns.each_ref().map(Into::into), emission: (&live.emission).into() }
    }
}

#[derive(Serialize, Deserialize)]
struct GunModel {
    power_law: PowerLaw,
    flat_until: Option<f64>,
    saturated_from: Option<f64>,
    curve: Curve,
    errors: GunErrors,
}

impl From<GunModel> for display::GunModel {
    fn from(stored: GunModel) -> Self {
        Self {
            power_law: stored.power_law.into(),
            flat_until: stored.flat_until,
            saturated_from: stored.saturated_from,
            curve: stored.curve.0,
            errors: stored.errors.into(),
        }
    }
}

impl From<&display::GunModel> for GunModel {
    fn from(live: &display::GunModel) -> Self {
        Self {
            power_law: live.power_law.into(),
            flat_until: live.flat_until,
            saturated_from: live.saturated_from,
            curve: Curve(live.curve.clone()),
            errors: (&live.errors).into(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct PowerLaw {
    alpha: f64,
    gamma: f64,
    beta: f64,
}

impl From<PowerLaw> for gamma::PowerLaw {
    fn from(stored: PowerLaw) -> Self {
        Self { alpha: stored.alpha, gamma: stored.gamma, beta: stored.beta }
    }
}

impl From<gamma::PowerLaw> for PowerLaw {
    fn from(live: gamma::PowerLaw) -> Self {
        Self { alpha: live.alpha, gamma: live.gamma, beta: live.beta }
    }
}

/// It is checked as it is read, so that an error has its line and column.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Numbers<f64>", into = "Numbers<f64>")]
struct Curve(gamma::Curve);

impl TryFrom<Numbers<f64>> for Curve {
    type Error = String;

    fn try_from(Numbers(table): Numbers<f64>) -> Result<Self, String> {
        gamma::Curve::try_from(table).map(Self).map_err(|error| error.to_string())
    }
}

impl From<Curve> for Numbers<f64> {
    fn from(Curve(live): Curve) -> Self {
        Self(live.table().to_vec())
    }
}

#[derive(Serialize, Deserialize)]
struct GunErrors {
    curve: Vec<Numbers<f64>>,
    colour: Vec<[f64; 3]>,
    interaction: f64,
}

impl From<GunErrors> for display::GunErrors {
    fn from(stored: GunErrors) -> Self {
        Self {
            curve: stored.curve.into_iter().map(|error| error.0).collect(),
            colour: stored.colour,
            interaction: stored.interaction,
        }
    }
}

impl From<&display::GunErrors> for GunErrors {
    fn from(live: &display::GunErrors) -> Self {
        Self {
            curve: live.curve.iter().cloned().map(Numbers).collect(),
            colour: live.colour.clone(),
            interaction: live.interaction,
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Emission {
    Spectra(Box<Spectra>),
    Luminances(Luminances),
}

impl From<Emission> for display::Emission {
    fn from(stored: Emission) -> Self {
        match stored {
            Emission::Spectra(spectra) => Self::Spectra(Box::new((*spectra).into())),
            Emission::Luminances(luminances) => Self::Luminances(luminances.into()),
        }
    }
}

impl From<&display::Emission> for Emission {
    fn from(live: &display::Emission) -> Self {
        match live {
            display::Emission::Spectra(spectra) => Self::Spectra(Box::new(spectra.as_ref().into())),
            display::Emission::Luminances(luminances) => Self::Luminances(luminances.into()),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Spectra {
    borrowed: Option<Borrowed>,
    guns: [Spectrum; 3],
    ambient: Spectrum,
}

impl From<Spectra> for display::Spectra {
    fn from(stored: Spectra) -> Self {
        Self {
            borrowed: stored.borrowed.map(Into::into),
            guns: stored.guns.map(|gun| gun.0),
            ambient: stored.ambient.0,
        }
    }
}

impl From<&display::Spectra> for Spectra {
    fn from(live: &display::Spectra) -> Self {
        Self {
            borrowed: live.borrowed.as_ref().map(Into::into),
            guns: live.guns.clone().map(Spectrum),
            ambient: Spectrum(live.ambient.clone()),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Borrowed {
    from: String,
    matches_chromaticity: bool,
}

impl From<Borrowed> for display::Borrowed {
    fn from(stored: Borrowed) -> Self {
        Self { from: stored.from, matches_chromaticity: stored.matches_chromaticity }
    }
}

impl From<&display::Borrowed> for Borrowed {
    fn from(live: &display::Borrowed) -> Self {
        Self { from: live.from.clone(), matches_chromaticity: live.matches_chromaticity }
    }
}

#[derive(Serialize, Deserialize)]
struct Luminances {
    guns: Option<[f64; 3]>,
    white: f64,
    ambient: f64,
}

impl From<Luminances> for display::Luminances {
    fn from(stored: Luminances) -> Self {
        Self { guns: stored.guns, white: stored.white, ambient: stored.ambient }
    }
}

impl From<&display::Luminances> for Luminances {
    fn from(live: &display::Luminances) -> Self {
        Self { guns: live.guns, white: live.white, ambient: live.ambient }
    }
}
