//! How a display departs from the sum of its guns.

use serde::{Deserialize, Serialize};

use crate::display::{self, mixing};
use crate::store::format1::{Gun, Spectrum, each, same_variants};
use crate::store::numbers::Numbers;

#[derive(Serialize, Deserialize)]
pub struct Mixing {
    effects: Vec<Effect>,
    left_out_error: f64,
    roughness: f64,
    balance: [f64; 4],
    terms: Vec<Term>,
    emitters: Vec<Spectrum>,
    curve_errors: Vec<Term>,
    errors: Vec<Term>,
}

impl From<Mixing> for mixing::Mixing {
    fn from(stored: Mixing) -> Self {
        Self {
            effects: each(stored.effects),
            left_out_error: stored.left_out_error,
            roughness: stored.roughness,
            balance: mixing::Balance(stored.balance),
            terms: each(stored.terms),
            emitters: stored.emitters.into_iter().map(|emitter| emitter.0).collect(),
            curve_errors: each(stored.curve_errors),
            errors: each(stored.errors),
        }
    }
}

impl From<&mixing::Mixing> for Mixing {
    fn from(live: &mixing::Mixing) -> Self {
        Self {
            effects: each(live.effects.clone()),
            left_out_error: live.left_out_error,
            roughness: live.roughness,
            balance: live.balance.0,
            terms: each(&live.terms),
            emitters: live.emitters.iter().cloned().map(Spectrum).collect(),
            curve_errors: each(&live.curve_errors),
            errors: each(&live.errors),
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Effect {
    Sag,
    Limiter,
    Crosstalk,
    ColourShift,
    White,
    Residual,
}

same_variants!(Effect, mixing::Effect: Sag, Limiter, Crosstalk, ColourShift, White, Residual);

#[derive(Serialize, Deserialize)]
struct Term {
    feature: Feature,
    amounts: Numbers<f64>,
}

impl From<Term> for mixing::Term {
    fn from(stored: Term) -> Self {
        Self { feature: stored.feature.into(), amounts: stored.amounts.0 }
    }
}

impl From<&mixing::Term> for Term {
    fn from(live: &mixing::Term) -> Self {
        Self { feature: live.feature.into(), amounts: Numbers(live.amounts.clone()) }
    }
}

#[derive(Serialize, Deserialize)]
enum Feature {
    Constant,
    Intensity(Gun),
    Exponent(Gun),
    CutOff(Gun),
    Ripple(Gun, u8),
    Product(Gun, Gun),
    Coupling(Gun, Gun),
    LoadAbove(Gun, u8),
    Lesser(Gun, Gun, u8),
    Smooth([u8; 3]),
    White(u8),
    WhiteAbove(u8),
    Balance(u8),
}

impl From<Feature> for mixing::Feature {
    fn from(stored: Feature) -> Self {
        match stored {
            Feature::Constant => Self::Constant,
            Feature::Intensity(gun) => Self::Intensity(gun.into()),
            Feature::Exponent(gun) => Self::Exponent(gun.into()),
            Feature::CutOff(gun) => Self::CutOff(gun.into()),
            Feature::Ripple(gun, number) => Self::Ripple(gun.into(), number),
            Feature::Product(first, second) => Self::Product(first.into(), second.into()),
            Feature::Coupling(first, second) => Self::Coupling(first.into(), second.into()),
            Feature::LoadAbove(gun, number) => Self::LoadAbove(gun.into(), number),
            Feature::Lesser(first, second, number) => Self::Lesser(first.into(), second.into(), number),
            Feature::Smooth(orders) => Self::Smooth(orders),
            Feature::White(number) => Self::White(number),
            Feature::WhiteAbove(number) => Self::WhiteAbove(number),
            Feature::Balance(number) => Self::Balance(number),
        }
    }
}

impl From<mixing::Feature> for Feature {
    fn from(live: mixing::Feature) -> Self {
        match live {
            mixing::Feature::Constant => Self::Constant,
            mixing::Feature::Intensity(gun) => Self::Intensity(gun.into()),
            mixing::Feature::Exponent(gun) => Self::Exponent(gun.into()),
            mixing::Feature::CutOff(gun) => Self::CutOff(gun.into()),
            mixing::Feature::Ripple(gun, number) => Self::Ripple(gun.into(), number),
            mixing::Feature::Product(first, second) => Self::Product(first.into(), second.into()),
            mixing::Feature::Coupling(first, second) => Self::Coupling(first.into(), second.into()),
            mixing::Feature::LoadAbove(gun, number) => Self::LoadAbove(gun.into(), number),
            mixing::Feature::Lesser(first, second, number) => Self::Lesser(first.into(), second.into(), number),
            mixing::Feature::Smooth(orders) => Self::Smooth(orders),
            mixing::Feature::White(number) => Self::White(number),
            mixing::Feature::WhiteAbove(number) => Self::WhiteAbove(number),
            mixing::Feature::Balance(number) => Self::Balance(number),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct FrameLoad {
    weights: [f64; 3],
    gains: Numbers<f64>,
    patch: [f64; 3],
    misfit: f64,
}

impl From<FrameLoad> for display::FrameLoad {
    fn from(FrameLoad { weights, gains, patch, misfit }: FrameLoad) -> Self {
        Self { weights, gains: gains.0, patch, misfit }
    }
}

impl From<display::FrameLoad> for FrameLoad {
    fn from(display::FrameLoad { weights, gains, patch, misfit }: display::FrameLoad) -> Self {
        Self { weights, gains: Numbers(gains), patch, misfit }
    }
}
