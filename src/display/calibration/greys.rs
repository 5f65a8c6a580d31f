//! The curves, where greys are all or most of what was measured.

use std::collections::BTreeSet;

use super::{Calibration, spectra};
use crate::colour::{Observer, Spectrum};
use crate::display::checks::{self, Assumption};
use crate::display::gamma::{self, GammaFit, Sample};
use crate::display::joint::Joint;
use crate::display::ramps::Ramps;
use crate::display::signal::{Basis, Point, Signal, mean_signal};
use crate::display::{
    FitError, Gains, Gun, GunModel, Levels, Luminances, Model, ModelError, Phosphors, Reading, Spectra,
};

/// With fewer lit levels than this, a gun's own ramp cannot test a curve.
const FEWEST_LEVELS: usize = 4;
/// Greys that can be split into guns lose nothing. They also replace a ramp of fewer levels than this,
const SHORT_RAMP: usize = 8;
/// if they have over this many times as many.
const MANY_MORE: usize = 4;

fn is_grey(point: &Point) -> bool {
    point.purpose.is_plain() && point.levels() == Levels::grey(point.levels().0[0])
}

/// Whether some gun's own ramp is so short that the greys say more about its curve.
pub fn rests_on_greys(readings: &[Reading]) -> bool {
    if Joint::suits(readings) {
        return false;
    }
    let points = Point::all(readings);
    let ramp_lengths = Gun::ALL.map(|gun| count_lit_levels(points.iter().filter(|point| point.is_ramp_of(gun))));
    let shortest_ramp = ramp_lengths.into_iter().min().unwrap_or(0);
    let greys = count_lit_levels(points.iter().filter(|point| is_grey(point)));
    if shortest_ramp < FEWEST_LEVELS && greys > shortest_ramp {
        return true;
    }
    let can_split = points.iter().any(|point| point.signal.x != 0.0);
    can_split && shortest_ramp < SHORT_RAMP && greys > MANY_MORE * shortest_ramp
}

fn count_lit_levels<'a>(points: impl Iterator<Item = &'a Point>) -> usize {
    let lit = points.filter(|point| !point.is_black());
    let levels: BTreeSet<_> = lit.map(|point| point.levels().0.map(f64::to_bits)).collect();
    levels.len()
}

/// Whether the readings tell each gun's share of white.
pub fn has_every_gun(readings: &[Reading]) -> bool {
    !rests_on_greys(readings) || tops(&Point::all(readings)).is_some()
}

/// A reading of each gun at full drive.
fn tops(points: &[Point]) -> Option<[&Point; 3]> {
    let top =
        |gun| points.iter().find(|point| point.is_ramp_of(gun) && point.levels() == Levels::only(gun, Levels::MAX));
    Some([top(Gun::Red)?, top(Gun::Green)?, top(Gun::Blue)?])
}

/// Fits the greys. The guns' colours come from their full drives, if those were read.
pub fn calibrate_greys(readings: &[Reading], to_borrow: &Phosphors) -> Result<Calibration, FitError> {
    let points = Point::all(readings);
    let greys: Vec<&Point> = points.iter().filter(|point| is_grey(point)).collect();
    let samples: Vec<Sample> =
        greys.iter().map(|point| Sample { drive: point.drive(Gun::Red), reading: point.signal.y }).collect();
    let grey_fit = gamma::fit(&samples).map_err(FitError::Greys)?;
    let black = grey_fit.black.max(0.0);
    let white = grey_fit.predict(1.0);
    let primaries = Primaries::among(&points, black);

    let mut warnings = Vec::new();
    let own_fits = match &primaries {
        Some(primaries) => fit_split_greys(&greys, &primaries.basis)?,
        None => None,
    };
    if own_fits.is_none() {
        warnings.push("the curve was measured on greys, so the three guns are taken to share it".to_owned());
    }
    let fits = own_fits.unwrap_or_else(|| Gun::ALL.map(|_| grey_fit.clone()));
    let spectra = match &primaries {
        Some(primaries) => {
            let excess = white / primaries.basis.mix([1.0; 3]).y - 1.0;
            if excess.abs() > Assumption::PhosphorIndependence.warns_from() {
                warnings.push(format!("white differs from the sum of its guns by {:+.1}%", excess * 100.0));
            }
            let measured = primaries.spectra(readings, &points);
            measured.or_else(|| spectra::borrowed(&primaries.basis, to_borrow)).ok_or(ModelError::Singular)?
        }
        None => to_borrow.matching_luminances(Luminances { guns: None, white, ambient: black }),
    };
    warnings.extend(grey_fit.warnings.iter().map(|warning| format!("grey: {warning}")));

    let outliers: Vec<usize> = grey_fit.outliers.iter().map(|&at| greys[at].index).collect();
    let model = Model::additive(fits.each_ref().map(GunModel::of_fit), spectra.into());
    let checks = match (primaries, model.cone_matrix(&Observer::default())) {
        (Some(Primaries { basis, .. }), Ok(matrix)) => {
            let points = points.iter().copied().filter(|point| !outliers.contains(&point.index)).collect();
            checks::run_on_greys(&Ramps { points, basis, fits, outliers: Vec::new(), drift: None }, &matrix)
        }
        _ => Vec::new(),
    };
    Ok(Calibration { model, checks, drift: Gains::default(), outliers, warnings })
}

/// Each gun's curve from its share of every grey. `None` for a photometer, which cannot split them.
fn fit_split_greys(greys: &[&Point], basis: &Basis) -> Result<Option<[GammaFit; 3]>, FitError> {
    let mut samples: [Vec<Sample>; 3] = Default::default();
    for point in greys {
        let Some(shares) = basis.unmix(point.signal) else { return Ok(None) };
        for gun in Gun::ALL {
            samples[gun.index()].push(Sample { drive: point.drive(gun), reading: shares[gun.index()] });
        }
    }
    let fit = |gun: Gun| gamma::fit(&samples[gun.index()]).map_err(|error| FitError::Curve(gun, error));
    Ok(Some([fit(Gun::Red)?, fit(Gun::Green)?, fit(Gun::Blue)?]))
}

/// The guns as they were read at full drive.
struct Primaries<'a> {
    tops: [&'a Point; 3],
    /// The luminance of the three readings together.
    summed_luminance: f64,
    basis: Basis,
}

impl<'a> Primaries<'a> {
    /// A black that was not read is given the colour of white, and the luminance `fitted_black`.
    fn among(points: &'a [Point], fitted_black: f64) -> Option<Self> {
        let tops = tops(points)?;
        let sum: Signal = tops.iter().map(|top| top.signal).sum();
        let read_black = mean_signal(points.iter().filter(|point| point.is_black()));
        let ambient = read_black.unwrap_or(sum * (fitted_black / sum.y));
        let basis = Basis { ambient, guns: tops.map(|top| top.signal - ambient) };
        Some(Self { tops, summed_luminance: sum.y, basis })
    }

    /// Their spectra, if the meter gave any.
    fn spectra(&self, readings: &[Reading], points: &[Point]) -> Option<Spectra> {
        let spectrum = |point: &Point| readings[point.index].light.spectrum();
        let [Some(red), Some(green), Some(blue)] = self.tops.map(spectrum) else { return None };
        let black: Spectrum = match points.iter().filter(|point| point.is_black()).find_map(spectrum) {
            Some(black) => black.clone(),
            None => red.plus(1.0, green).plus(1.0, blue).scaled(self.basis.ambient.y / self.summed_luminance),
        };
        let guns = [red, green, blue].map(|gun| gun.plus(-1.0, &black));
        Some(Spectra::measured(guns, black))
    }
}
