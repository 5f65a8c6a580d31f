//! The three gamma curves, fitted to readings that are corrected for drift.

pub mod ambient;
mod curves;
mod errors;
mod mixtures;
mod steadied;

use super::drift::Drift;
use super::gamma::GammaFit;
use super::signal::{Basis, Point, Signal, by_patch, mean_signal};
use super::{Fill, FitError, Gun, Levels, Reading};
use curves::{Weighted, fit_gun, fit_samples, own_samples};
pub use steadied::{Steadied, luminances_in_mixtures};

/// The model in the meter's own terms.
pub struct Ramps {
    /// Corrected for drift.
    pub points: Vec<Point>,
    pub basis: Basis,
    /// In relative intensity.
    pub fits: [GammaFit; 3],
    /// Indices of readings.
    pub outliers: Vec<usize>,
    /// `None` without a repeated reference.
    pub drift: Option<Drift>,
}

impl Ramps {
    /// Fits each gun to its own ramp, which leaves the mixtures free to test the model.
    pub fn fit(readings: &[Reading]) -> Result<Self, FitError> {
        let Steadied { points, basis, drift, .. } = Steadied::of(readings)?;
        Self::from_points(points, basis, drift, Default::default())
    }

    /// `further` has, for each gun, samples to fit beside those of its own ramp.
    fn from_points(
        points: Vec<Point>,
        rough: Basis,
        drift: Option<Drift>,
        further: [Vec<Weighted>; 3],
    ) -> Result<Self, FitError> {
        let fit = |gun: Gun| fit_gun(gun, &points, &rough, drift.as_ref(), &further[gun.index()]);
        let guns = [fit(Gun::Red)?, fit(Gun::Green)?, fit(Gun::Blue)?];
        let basis = Basis { ambient: rough.ambient, guns: guns.each_ref().map(|gun| gun.full_signal) };
        let outliers = guns.iter().flat_map(|gun| &gun.outliers).copied().collect();
        Ok(Self { fits: guns.map(|gun| gun.curve), points, basis, outliers, drift })
    }

    /// A gun's own readings, without the outliers.
    pub fn ramp(&self, gun: Gun) -> impl Iterator<Item = &Point> {
        self.points.iter().filter(move |point| point.is_ramp_of(gun) && !self.outliers.contains(&point.index))
    }

    /// Whether each gun was read alone at enough levels to test its curve against mixtures.
    pub fn has_whole_ramps(&self) -> bool {
        const FEWEST_LEVELS: usize = 4;
        Gun::ALL.into_iter().all(|gun| by_patch(self.ramp(gun)).len() >= FEWEST_LEVELS)
    }

    /// The curve through some of a gun's readings.
    pub fn fit_to(&self, gun: Gun, points: &[&Point]) -> Option<GammaFit> {
        fit_samples(&own_samples(gun, points, &self.basis, self.drift.as_ref())).ok()
    }

    pub fn intensities(&self, levels: Levels) -> [f64; 3] {
        Gun::ALL.map(|gun| self.fits[gun.index()].curve.intensity(levels.drives()[gun.index()]))
    }

    pub fn predict(&self, levels: Levels) -> Signal {
        self.basis.mix(self.intensities(levels))
    }

    /// What a point should read. A half-lit pattern is taken as half of its uniform field, as that was measured.
    pub fn expect(&self, point: &Point) -> Signal {
        if point.patch.fill == Fill::Uniform {
            return self.predict(point.levels());
        }
        let fields = self.points.iter().filter(|other| other.purpose.is_plain() && other.levels() == point.levels());
        let field = mean_signal(fields).unwrap_or_else(|| self.predict(point.levels()));
        (field + self.basis.ambient) / 2.0
    }

    /// A point's light along its predicted colour, as a share of the prediction p, less 1: (s − p)·p / |p|².
    ///
    /// Unlike luminance, this gives the dim blue gun its due.
    pub fn miss(&self, point: &Point) -> f64 {
        let expected = self.expect(point);
        (point.signal - expected).dot(&expected) / expected.norm_squared()
    }
}
