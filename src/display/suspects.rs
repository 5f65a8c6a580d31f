//! Finding readings that stray light or a bumped meter may have spoilt.
//!
//! Suspicion never rejects a reading, since the display may really be odd. Only repeats do.
//! The constants are isocone's own choices.

use super::extension::{self, Extension};
use super::joint::{Joint, Row};
use super::ramps::Ramps;
use super::repeats::{TOLERANCE, comparable, tolerance};
use super::signal::Point;
use super::{Gun, Levels, Purpose, Reading, dips};

/// A miss of over this many tolerances is further off than any working display would put it.
const GROSS: f64 = 4.0;

/// A longer ramp than any built-in plan's is searched by quicker means, whose time is in proportion to its length.
const LONG_RAMP: usize = 64;

/// A reading that deserves a repeat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suspect {
    pub index: usize,
    /// Whether it is further off than any working display would put it.
    pub is_gross: bool,
}

/// How far one reading is from what the others lead one to expect.
struct Miss {
    /// Its place among all the readings.
    index: usize,
    tolerances: f64,
}

/// What a run should still do, by its readings so far.
#[derive(Default)]
pub struct Review {
    /// The readings that deserve a repeat, the most doubtful first.
    pub suspects: Vec<Suspect>,
    /// If it was needed to find them.
    joint: Option<Joint>,
}

impl Review {
    pub fn of(readings: &[Reading]) -> Self {
        let mut suspects =
            Vec::from_iter(breaking_order(readings).into_iter().map(|index| Suspect { index, is_gross: true }));
        let ramps = Ramps::fit(readings).ok();
        let joint = if ramps.as_ref().is_some_and(Ramps::has_whole_ramps) { None } else { joint_fit(readings) };
        match &joint {
            Some(joint) => suspects.extend(of_joint(joint, &joint.description().0)),
            None => suspects.extend(ramps.iter().flat_map(of_ramps)),
        }
        Self { suspects, joint }
    }

    /// The further patches that a display which breaks the model calls for. `readings` are those that were reviewed.
    pub fn extension(&self, readings: &[Reading]) -> Option<Extension> {
        match &self.joint {
            Some(joint) => extension::wanted(joint, readings),
            None => extension::wanted(&joint_fit(readings)?, readings),
        }
    }
}

fn joint_fit(readings: &[Reading]) -> Option<Joint> {
    Joint::suits(readings).then(|| Joint::fit(readings, None).ok()).flatten()
}

/// Where mixtures carry the curves, each reading is held against the fit to all the others.
fn of_joint(joint: &Joint, ramps: &Ramps) -> Vec<Suspect> {
    /// The fit's own error is allowed for up to this many SDs, and the meter's noise up to this many.
    const FIT_SDS: f64 = 2.0;
    const NOISE_SDS: f64 = 4.0;
    let white = ramps.predict(Levels::WHITE).y;
    let slack = (NOISE_SDS * joint.reference_noise() / TOLERANCE).max(1.0);
    let miss = |Row { point, left_out, left_out_sd }| Miss {
        index: point.index,
        tolerances: (left_out.norm() - FIT_SDS * left_out_sd) / (slack * tolerance(point.signal, white)),
    };
    let of_checks = ramps.points.iter().filter(|point| matches!(point.purpose, Purpose::Surround | Purpose::Pattern));
    most_doubtful_first(joint.rows().map(miss).chain(of_checks.map(|point| off_model(point, ramps, white))).collect())
}

fn most_doubtful_first(mut misses: Vec<Miss>) -> Vec<Suspect> {
    misses.retain(|miss| miss.tolerances > 1.0);
    misses.sort_by(|a, b| b.tolerances.total_cmp(&a.tolerances));
    misses.into_iter().map(|miss| Suspect { index: miss.index, is_gross: miss.tolerances > GROSS }).collect()
}

fn of_ramps(ramps: &Ramps) -> Vec<Suspect> {
    let mut found = Vec::new();
    if let Some(witness) = dips::witness(ramps) {
        found.push(Suspect { index: witness.index, is_gross: witness.is_gross });
    }
    let white = ramps.predict(Levels::WHITE).y;
    let mut misses = Vec::new();
    for gun in Gun::ALL {
        misses.extend(off_colour(gun, ramps, white));
    }
    for gun in Gun::ALL {
        misses.extend(off_curve(gun, ramps));
    }
    for point in ramps.points.iter().filter(|point| point.purpose != Purpose::Uniformity) {
        misses.push(lone_culprit(point, ramps).unwrap_or_else(|| off_model(point, ramps, white)));
    }
    found.extend(most_doubtful_first(misses));
    found
}

/// How far a reading is from the whole model.
fn off_model(point: &Point, ramps: &Ramps, white: f64) -> Miss {
    let mut tolerances = (point.signal - ramps.expect(point)).norm() / tolerance(point.signal, white);
    if ramps.outliers.contains(&point.index) {
        tolerances = tolerances.max(GROSS);
    }
    // A faulty display misses by any amount on a check's patch, and is no reason to go on measuring.
    if point.purpose != Purpose::Ramp {
        tolerances = tolerances.min(GROSS / 2.0);
    }
    Miss { index: point.index, tolerances }
}

/// How far each reading of a ramp is from the curve through the others, by cross-validation.
fn off_curve(gun: Gun, ramps: &Ramps) -> Vec<Miss> {
    /// Real curves depart from a smooth one by this share of their range.
    const ROUGHNESS: f64 = 0.004;
    /// The top can only be extrapolated, so it is allowed this many times as much.
    const AT_THE_TOP: f64 = 1.5;
    /// A long ramp's readings are left out in this many interleaved sets, and not one by one.
    const FOLDS: usize = 8;
    let mut ramp: Vec<&Point> = ramps.ramp(gun).collect();
    ramp.sort_by(|a, b| a.drive(gun).total_cmp(&b.drive(gun)));
    let folds = if ramp.len() > LONG_RAMP { FOLDS } else { ramp.len() };
    let mut misses = Vec::new();
    for fold in 0..folds {
        let rest: Vec<&Point> = (0..ramp.len()).filter(|at| at % folds != fold).map(|at| ramp[at]).collect();
        let Some(fit) = ramps.fit_to(gun, &rest) else { continue };
        for point in ramp.iter().skip(fold).step_by(folds) {
            let expected = fit.predict(point.drive(gun));
            let mut allowance = ROUGHNESS + TOLERANCE * expected.abs();
            if point.level(gun) == Levels::MAX {
                allowance *= AT_THE_TOP;
            }
            let error = ramps.basis.project(gun, point.signal) - expected;
            misses.push(Miss { index: point.index, tolerances: error.abs() / allowance });
        }
    }
    misses
}

/// How far each reading of a ramp is from the colour of most. No curve can absorb that.
///
/// Each reading's colour is tried as the gun's, and the one that leaves least amiss is taken. In that sum no reading
/// counts for more than one tolerance, so the spoilt ones cannot sway it.
fn off_colour(gun: Gun, ramps: &Ramps, white: f64) -> Vec<Miss> {
    let ramp: Vec<&Point> = ramps.points.iter().filter(|point| point.is_ramp_of(gun)).collect();
    let own_light = |point: &Point| point.signal - ramps.basis.ambient;
    let misses_from = |typical: &&Point| -> Vec<Miss> {
        let colour = own_light(typical).normalize();
        let miss = |point: &&Point| {
            let distance = own_light(point).cross(&colour).norm();
            Miss { index: point.index, tolerances: distance / tolerance(point.signal, white) }
        };
        ramp.iter().map(miss).collect()
    };
    let total = |misses: &[Miss]| misses.iter().map(|miss| miss.tolerances.min(1.0)).sum::<f64>();
    let candidates = ramp.iter().step_by(ramp.len().div_ceil(LONG_RAMP).max(1));
    candidates.map(misses_from).min_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or_default()
}

/// Readings of a ramp that are darker than one at a lower level, with that one.
fn breaking_order(readings: &[Reading]) -> Vec<usize> {
    let white = readings.iter().filter_map(|reading| reading.light.luminance()).fold(0.0, f64::max);
    let mut found = Vec::new();
    for gun in Gun::ALL {
        let is_on_ramp = |reading: &Reading| {
            let others_are_off = reading.patch.levels.with(gun, 0.0) == Levels::BLACK;
            reading.is_kept() && reading.purpose == Purpose::Ramp && others_are_off
        };
        let level = |index: usize| readings[index].patch.levels.0[gun.index()];
        let mut ramp: Vec<usize> = (0..readings.len()).filter(|&index| is_on_ramp(&readings[index])).collect();
        ramp.sort_by(|&a, &b| level(a).total_cmp(&level(b)));
        for &[lower, higher] in ramp.array_windows() {
            let at_lower = comparable(&readings[lower].light);
            let at_higher = comparable(&readings[higher].light);
            if at_lower.y - at_higher.y > tolerance(at_lower, white) {
                found.extend([lower, higher]);
            }
        }
    }
    found
}

/// A curve follows a spoilt reading at its top. White then misses the model in that one gun, by at least twice as
/// much as in the others, where a weak supply would dim all three. If `point` is such a white, that top is blamed.
fn lone_culprit(point: &Point, ramps: &Ramps) -> Option<Miss> {
    if !point.purpose.is_plain() || point.levels() != Levels::WHITE {
        return None;
    }
    let shares = ramps.basis.unmix(point.signal)?;
    let error = |gun: Gun| (shares[gun.index()] - 1.0).abs();
    let gun = Gun::ALL.into_iter().max_by(|&a, &b| error(a).total_cmp(&error(b)))?;
    let is_alone = Gun::ALL.into_iter().filter(|&other| error(other) > error(gun) / 2.0).count() == 1;
    let top = ramps.points.iter().find(|point| point.is_ramp_of(gun) && point.level(gun) == Levels::MAX)?;
    is_alone.then_some(Miss { index: top.index, tolerances: error(gun) / TOLERANCE })
}
