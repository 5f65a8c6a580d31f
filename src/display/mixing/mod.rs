//! How a display departs from the sum of its guns. `docs/display-model.md` describes it.
//!
//! ```text
//! light = ambient + Σ guns (e + mixing(e))·spectrum + Σ emitters mixing(e)·spectrum
//! ```

mod feature;
mod warp;

use nalgebra::{Matrix3, Vector3};
use serde::Serialize;

pub use feature::{Balance, Feature};
pub(crate) use feature::{MOST_WAVES, Place, rounded_rise};
pub use warp::Warp;

use crate::colour::Spectrum;

/// A way in which a display departs from H = BᵀM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Sag,
    Limiter,
    Crosstalk,
    ColourShift,
    White,
    Residual,
}

impl Effect {
    pub const ALL: [Self; 6] =
        [Self::Sag, Self::Limiter, Self::Crosstalk, Self::ColourShift, Self::White, Self::Residual];

    pub fn words(self) -> &'static str {
        match self {
            Self::Sag => "a shared supply",
            Self::Limiter => "a brightness limiter",
            Self::Crosstalk => "crosstalk",
            Self::ColourShift => "colours that shift with level",
            Self::White => "a white subpixel or segment",
            Self::Residual => "a smooth residual",
        }
    }
}

/// A feature, and how much of each of several lights it brings.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub feature: Feature,
    pub amounts: Vec<f64>,
}

impl Term {
    /// Its first three amounts.
    pub fn of_guns(&self) -> Vector3<f64> {
        Vector3::from_column_slice(&self.amounts[..3])
    }
}

/// What must be added to the guns' own light.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mixing {
    pub effects: Vec<Effect>,
    pub balance: Balance,
    /// Each has amounts of red, green and blue, and then of the `emitters`.
    pub terms: Vec<Term>,
    /// Spectra that no mixture of the guns gives. Their X, Y and Z are zero, so only a spectroradiometer finds them.
    pub emitters: Vec<Spectrum>,
    /// Random draws of the errors of the guns' intensities, and with them of the errors of all else in the model. Each
    /// term has amounts of red, green and blue for one draw after another.
    pub curve_errors: Vec<Term>,
    pub errors: Vec<Term>,
    /// One SD of a code's light about its gun's curve, in codes of 8 bits.
    pub roughness: f64,
    /// The model's error at a reading that it was not fitted to, without the meter's noise: RMS, as a share of the light.
    pub left_out_error: f64,
}

impl Mixing {
    /// The amount of each gun's light, and then of each emitter's, at some intensities from 0 to 1.
    pub fn amounts(&self, intensities: [f64; 3]) -> Vec<f64> {
        let mut amounts = vec![0.0; 3 + self.emitters.len()];
        amounts[..3].copy_from_slice(&intensities);
        add_terms(&mut amounts, &self.terms, &Place::new(intensities, self.balance));
        amounts
    }

    /// The amount of each gun's light, which alone decides X, Y and Z.
    pub fn of_guns(&self, intensities: [f64; 3]) -> [f64; 3] {
        let mut amounts = intensities;
        add_terms(&mut amounts, &self.terms, &Place::new(intensities, self.balance));
        amounts
    }

    pub(crate) fn place(&self, intensities: [f64; 3]) -> Place {
        let white = |place: &Place| {
            let terms = self.terms.iter().filter(|term| term.feature.is_white());
            terms.map(|term| place.value(term.feature) * term.of_guns().mean()).sum()
        };
        Place::new(intensities, self.balance).with_white_slope(white)
    }

    /// For each draw, the error of the amounts of red, green and blue. They have these `slopes` by the intensities.
    pub fn errors_at(&self, intensities: [f64; 3], slopes: &Matrix3<f64>) -> Vec<[f64; 3]> {
        let place = self.place(intensities);
        let mut draws = vec![[0.0; 3]; self.errors.first().map_or(0, |term| term.amounts.len() / 3)];
        add_terms(draws.as_flattened_mut(), &self.curve_errors, &place);
        draws.iter_mut().for_each(|draw| *draw = (slopes * Vector3::from(*draw)).into());
        add_terms(draws.as_flattened_mut(), &self.errors, &place);
        draws
    }

    /// Only the terms that are zero wherever one gun is on alone, or only the others.
    #[must_use]
    pub fn only(&self, of_several_guns: bool) -> Self {
        let kept = |terms: &[Term]| {
            terms.iter().filter(|term| term.feature.needs_several_guns() == of_several_guns).cloned().collect()
        };
        Self {
            terms: kept(&self.terms),
            curve_errors: kept(&self.curve_errors),
            errors: kept(&self.errors),
            ..self.clone()
        }
    }

    /// Its effects in words.
    pub fn describe(&self) -> String {
        let words = Vec::from_iter(self.effects.iter().map(|effect| effect.words()));
        match words.split_last() {
            Some((last, [])) => (*last).into(),
            Some((last, others)) => format!("{} and {last}", others.join(", ")),
            None => "nothing".into(),
        }
    }

    /// What the types alone cannot rule out.
    pub fn flaw(&self) -> Option<&'static str> {
        let errors = || self.errors.iter().chain(&self.curve_errors);
        let all = || self.terms.iter().chain(errors());
        let draws = self.errors.first().map_or(0, |term| term.amounts.len());
        let mut numbers = all().flat_map(|term| &term.amounts).chain(&self.balance.0).chain([&self.roughness]);
        if !all().all(|term| term.feature.is_defined()) {
            Some("the mixing has a feature of too high an order")
        } else if self.terms.iter().any(|term| term.amounts.len() != 3 + self.emitters.len()) {
            Some("a term of the mixing needs one amount for each gun and emitter")
        } else if !draws.is_multiple_of(3) || errors().any(|term| term.amounts.len() != draws) {
            Some("each of the mixing's errors needs three amounts for every draw")
        } else if !numbers.all(|number| number.abs() < 1e6) {
            Some("the mixing holds an impossible number")
        } else {
            None
        }
    }
}

fn add_terms(sums: &mut [f64], terms: &[Term], place: &Place) {
    for term in terms {
        let value = place.value(term.feature);
        for (sum, amount) in sums.iter_mut().zip(&term.amounts) {
            *sum += value * amount;
        }
    }
}
