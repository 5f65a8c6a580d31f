//! Finding readings that stray light or a bumped meter may have spoilt.
//!
//! Suspicion never rejects a reading, since the display may really be odd. Only repeats do.

use super::calibration::Ramps;
use super::signal::{Point, Signal, signal};
use super::{Gun, Levels, Light, Purpose, Reading};

/// Sound readings of one patch agree within this share of their light,
const TOLERANCE: f64 = 0.015;
/// plus this share of white's.
const FLOOR: f64 = 0.0005;

fn tolerance(signal: Signal, white: f64) -> f64 {
    TOLERANCE * signal.norm() + FLOOR * white
}

/// Below the meter's range is compared as darkness here, though it is never stored as zero.
fn comparable(light: &Light) -> Signal {
    signal(light).unwrap_or_default()
}

/// Whether two readings of one patch differ by more than noise. `white` is in cd/m².
pub fn disagree(first: &Light, second: &Light, white: f64) -> bool {
    (comparable(first) - comparable(second)).norm() > tolerance(comparable(first), white)
}

/// Which of three readings of one patch stands apart from two that agree.
pub fn odd_one_out(lights: [&Light; 3]) -> Option<usize> {
    let signals = lights.map(comparable);
    let gap_without = |odd: usize| (signals[(odd + 1) % 3] - signals[(odd + 2) % 3]).norm();
    (0..3).find(|&odd| 2.5 * gap_without(odd) < gap_without((odd + 1) % 3).min(gap_without((odd + 2) % 3)))
}

/// Indices of the readings that deserve a repeat, the most doubtful first.
pub fn suspects(readings: &[Reading]) -> Vec<usize> {
    let Ok(ramps) = Ramps::fit(readings) else {
        return breaking_order(readings);
    };
    let white = ramps.predict(Levels::WHITE).y;
    let mut doubts: Vec<(usize, f64)> = ramps.outliers.iter().map(|&index| (index, f64::INFINITY)).collect();
    for point in &ramps.points {
        let miss = (point.signal - ramps.predict(point.levels)).norm() / tolerance(point.signal, white);
        if miss > 1.0 {
            doubts.push((point.index, miss));
            doubts.extend(lone_culprit(point, &ramps).map(|index| (index, miss)));
        }
    }
    doubts.sort_by(|a, b| b.1.total_cmp(&a.1));
    breaking_order(readings).into_iter().chain(doubts.into_iter().map(|(index, _)| index)).collect()
}

/// Readings of a ramp that are darker than one at a lower level, with that one.
fn breaking_order(readings: &[Reading]) -> Vec<usize> {
    let white = readings.iter().filter_map(|reading| reading.light.luminance()).fold(0.0, f64::max);
    let mut found = Vec::new();
    for gun in Gun::ALL {
        let mut ramp: Vec<(usize, &Reading)> = readings.iter().enumerate().collect();
        ramp.retain(|(_, reading)| {
            let levels = reading.patch.levels;
            reading.is_kept() && reading.purpose == Purpose::Ramp && levels.with(gun, 0.0) == Levels::BLACK
        });
        ramp.sort_by(|a, b| a.1.patch.levels.0[gun.index()].total_cmp(&b.1.patch.levels.0[gun.index()]));
        for pair in ramp.windows(2) {
            let [lower, higher] = [0, 1].map(|side| comparable(&pair[side].1.light));
            if lower.y - higher.y > tolerance(lower, white) {
                found.extend([pair[0].0, pair[1].0]);
            }
        }
    }
    found
}

/// A curve follows a spoilt reading at its top. White then misses the model in that one gun,
/// where a weak supply would dim all three.
fn lone_culprit(white: &Point, ramps: &Ramps) -> Option<usize> {
    let shares = ramps.basis.unmix(white.signal).filter(|_| white.levels == Levels::WHITE)?;
    let miss = |gun: &Gun| (shares[gun.index()] - 1.0).abs();
    let gun = Gun::ALL.into_iter().max_by(|a, b| miss(a).total_cmp(&miss(b)))?;
    let alone = Gun::ALL.iter().filter(|other| miss(other) > miss(&gun) / 2.0).count() == 1;
    let top = ramps.points.iter().find(|point| point.levels == Levels::only(gun, Levels::MAX))?;
    alone.then_some(top.index)
}

/// How far a second reading of a patch lies from the first, as a share of the first.
pub fn relative_change(first: &Light, second: &Light) -> f64 {
    (comparable(first) - comparable(second)).norm() / comparable(first).norm()
}
