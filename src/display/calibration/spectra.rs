//! The guns' spectra, from every reading of their ramps.

use std::array::from_fn;

use crate::colour::{Spectrum, Xyz};
use crate::display::ramps::Ramps;
use crate::display::ramps::ambient::{self, Term};
use crate::display::signal::{Basis, Signal};
use crate::display::{Gun, Levels, Luminances, Phosphors, Reading, Spectra};

/// The spectra, if the meter gave any.
///
/// A gun's shape is the least-squares one, Σ eᵢ·(spectrumᵢ − ambient) over its ramp. Each reading counts by its
/// intensity eᵢ, so dim and noisy ones count little. The shape is then scaled to the gun's fitted luminance.
pub(super) fn measured(readings: &[Reading], ramps: &Ramps) -> Option<Spectra> {
    from_levels(0.0, readings, ramps)
}

/// The spectra at full drive, where a colour may shift with level. Small amounts of the other guns then give each the
/// X, Y and Z of the fit, which rests on every reading.
pub(super) fn at_full_drive(readings: &[Reading], ramps: &Ramps) -> Option<Spectra> {
    let read = from_levels(Levels::MAX, readings, ramps)?;
    let (dark, to_guns) = (read.ambient.scaled(0.0), read.primaries().try_inverse()?);
    let matched = |light: &Spectrum, fitted: Signal| {
        let amounts = to_guns * (fitted - Signal::from(Xyz::of(light).0));
        read.guns.iter().zip(&amounts).fold(dark.plus(1.0, light), |sum, (gun, &amount)| sum.plus(amount, gun))
    };
    let guns = from_fn(|gun| matched(&read.guns[gun], ramps.basis.guns[gun]));
    Some(Spectra::measured(guns, matched(&read.ambient, ramps.basis.ambient)))
}

/// From each gun's readings at a level or above.
fn from_levels(lowest: f64, readings: &[Reading], ramps: &Ramps) -> Option<Spectra> {
    let dark = ramps.points.iter().find_map(|point| readings[point.index].light.spectrum())?.scaled(0.0);
    let weighted_sum = |terms: &[Term]| -> Option<Spectrum> {
        let mut sum = dark.clone();
        for term in terms {
            sum = sum.plus(term.weight, readings[term.point.index].light.spectrum()?);
        }
        Some(sum)
    };
    let ambient = weighted_sum(&ambient::recipe(&ramps.points))?;
    let of_gun = |gun: Gun| -> Option<Spectrum> {
        let terms: Vec<Term> = ramps
            .ramp(gun)
            .filter(|point| point.level(gun) >= lowest)
            .map(|&point| Term { point, weight: ramps.basis.project(gun, point.signal) })
            .collect();
        let total_weight: f64 = terms.iter().map(|term| term.weight).sum();
        let shape = weighted_sum(&terms)?.plus(-total_weight, &ambient);
        Some(shape.scaled(ramps.basis.guns[gun.index()].y / shape.luminance()))
    };
    let guns = [of_gun(Gun::Red)?, of_gun(Gun::Green)?, of_gun(Gun::Blue)?];
    Some(Spectra::measured(guns, ambient))
}

/// Spectra that agree with all that a colorimeter or a photometer measured.
pub(super) fn borrowed(basis: &Basis, to_borrow: &Phosphors) -> Option<Spectra> {
    if basis.has_colour() {
        return to_borrow.matching_colours(basis.guns.map(|gun| Xyz(gun.into())), Xyz(basis.ambient.into()));
    }
    Some(to_borrow.matching_luminances(Luminances::of_guns(basis.guns.map(|gun| gun.y), basis.ambient.y)))
}
