//! Readings with their drift taken out.

use super::curves::rough_basis;
use crate::display::drift::Drift;
use crate::display::signal::{Basis, Point};
use crate::display::{FitError, Gun, Levels, Reading, warm_up};

/// What every fit starts from.
#[derive(Clone)]
pub struct Steadied {
    pub points: Vec<Point>,
    /// Each gun from its highest level alone.
    pub basis: Basis,
    /// `None` without a repeated reference.
    pub drift: Option<Drift>,
    /// Whether that drift was taken out of the points.
    pub is_undone: bool,
}

impl Steadied {
    pub fn of(readings: &[Reading]) -> Result<Self, FitError> {
        Self::new(readings, &[], 0.0)
    }

    /// A few references would add their noise to every reading, so this leaves a slight drift in, for a fit that can
    /// weigh it against all the readings. `scatter` holds further samples of the meter's noise.
    pub fn if_clear(readings: &[Reading], scatter: &[f64]) -> Result<Self, FitError> {
        const SLIGHT: f64 = 0.006;
        Self::new(readings, scatter, SLIGHT)
    }

    fn new(readings: &[Reading], scatter: &[f64], least_undone: f64) -> Result<Self, FitError> {
        let mut points = Point::all(readings);
        let as_read = rough_basis(&points)?;
        let drift = Drift::follow(&points, &as_read, &[&warm_up::scatter(readings), scatter].concat());
        let is_large = |drift: &&Drift| {
            drift.gains.0.iter().flat_map(|(_, gains)| gains).any(|gain| (gain - 1.0).abs() >= least_undone)
        };
        let undone = drift.as_ref().filter(is_large);
        if let Some(drift) = undone {
            for point in &mut points {
                *point = drift.undo(*point, &as_read);
            }
        }
        Ok(Self { basis: rough_basis(&points)?, points, is_undone: undone.is_some(), drift })
    }
}

/// For a run in progress: a gun's level in each mixture, and the luminance that it would have alone if the guns added up.
/// Empty until the colour of each gun at full drive has been read.
pub fn luminances_in_mixtures(readings: &[Reading], gun: Gun) -> Vec<[f64; 2]> {
    let points = Point::all(readings);
    let has_top = |gun| points.iter().any(|point| point.is_ramp_of(gun) && point.level(gun) == Levels::MAX);
    let Some(basis) = Gun::ALL.into_iter().all(has_top).then(|| rough_basis(&points).ok()).flatten() else {
        return Vec::new();
    };
    let alone = |point: &Point| {
        Some([point.level(gun), basis.ambient.y + basis.unmix(point.signal)?[gun.index()] * basis.guns[gun.index()].y])
    };
    points.iter().filter(|point| point.is_mixture()).filter_map(alone).collect()
}
