//! The three gamma curves, fitted to readings that are corrected for drift.

use super::{FitError, ambient};
use crate::display::drift::Drift;
use crate::display::gamma::{self, GammaFit, Sample};
use crate::display::signal::{Basis, Point, Signal, mean_signal};
use crate::display::{Gun, Levels, Reading};

/// The model in the meter's own terms.
pub(in crate::display) struct Ramps {
    /// Corrected for drift.
    pub points: Vec<Point>,
    pub basis: Basis,
    /// In relative intensity.
    pub fits: [GammaFit; 3],
    /// Indices of readings.
    pub outliers: Vec<usize>,
}

impl Ramps {
    pub fn fit(readings: &[Reading]) -> Result<Self, FitError> {
        let raw = Point::all(readings);
        let rough = rough_basis(&raw)?;
        let drift = Drift::follow(&raw, &rough);
        let points: Vec<Point> = raw.into_iter().map(|point| drift.undo(point, &rough)).collect();
        let mut basis = rough_basis(&points)?;
        let mut outliers = Vec::new();
        let [red, green, blue] = Gun::ALL.map(|gun| fit_gun(gun, &points, &mut basis, &mut outliers));
        Ok(Self { fits: [red?, green?, blue?], points, basis, outliers })
    }

    pub fn intensities(&self, levels: Levels) -> [f64; 3] {
        Gun::ALL.map(|gun| self.fits[gun.index()].curve.intensity(levels.drives()[gun.index()]))
    }

    pub fn predict(&self, levels: Levels) -> Signal {
        self.basis.mix(self.intensities(levels))
    }
}

/// Each gun from its highest level alone.
fn rough_basis(points: &[Point]) -> Result<Basis, FitError> {
    let ambient = ambient::estimate(points);
    let [red, green, blue] = Gun::ALL.map(|gun| {
        let ramp = || points.iter().filter(move |point| point.is_ramp_of(gun));
        let top = ramp().map(|point| point.levels.0[gun.index()]).fold(0.0, f64::max);
        let full = mean_signal(ramp().filter(|point| point.levels.0[gun.index()] == top)).map(|full| full - ambient);
        full.filter(|full| full.y > 0.0 && full.norm() > 0.05 * ambient.norm()).ok_or(FitError::DarkGun(gun))
    });
    Ok(Basis { ambient, guns: [red?, green?, blue?] })
}

/// Fits one gun, and replaces its rough signal in `basis` by the one that the whole ramp gives.
fn fit_gun(gun: Gun, points: &[Point], basis: &mut Basis, outliers: &mut Vec<usize>) -> Result<GammaFit, FitError> {
    let ramp: Vec<&Point> = points.iter().filter(|point| point.is_ramp_of(gun)).collect();
    let sample = |point: &&Point| Sample {
        drive: point.levels.drives()[gun.index()],
        reading: basis.project(gun, point.signal),
    };
    let samples: Vec<Sample> = ramp.iter().map(sample).chain([Sample { drive: 0.0, reading: 0.0 }]).collect();
    let mut fit = gamma::fit(&samples).map_err(|error| FitError::Curve(gun, error))?;
    outliers.extend(fit.outliers.iter().filter_map(|&place| Some(ramp.get(place)?.index)));

    let kept = || ramp.iter().zip(&samples).filter(|(point, _)| !outliers.contains(&point.index));
    let direction = kept().map(|(point, sample)| (point.signal - basis.ambient) * sample.reading).sum::<Signal>()
        / kept().map(|(_, sample)| sample.reading.powi(2)).sum::<f64>();
    let full = fit.predict(1.0);
    basis.guns[gun.index()] = direction * full;
    fit.power_law.alpha /= full;
    fit.power_law.beta /= full;
    Ok(fit)
}
