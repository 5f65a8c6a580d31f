//! The standard plan on additive displays that have real tables' curves, beside Psychtoolbox's default.

use std::array::from_fn;
use std::path::PathBuf;

use isocone::display::Levels;
use isocone::display::gamma::Sample;
use isocone::exchange::table::{Guidance, Ramps};
use isocone::session::PlanKind;
use isocone::sim::{Bench, Crt};
use nalgebra::{DMatrix, DVector};

use crate::displays::{calibrate, mean_square, psychtoolbox, readings_after_warm_up, share};
use crate::needs::real_displays;
use crate::{Outcome, Targets, median};

const RUNS_PER_TABLE: u64 = 6;

/// From a table's samples, the intensity at every code.
type Reading = fn(&[Sample]) -> Option<Vec<f64>>;

/// Through every reading, with the table's own noise taken for the display's. It is straight in the 2.2th root.
fn as_read(samples: &[Sample]) -> Option<Vec<f64>> {
    let root = |sample: &Sample| (sample.reading - samples[0].reading).max(0.0).powf(1.0 / 2.2);
    let at = |drive: f64| {
        let above = samples.partition_point(|sample| sample.drive < drive).clamp(1, samples.len() - 1);
        let (low, high) = (&samples[above - 1], &samples[above]);
        (root(low) + (root(high) - root(low)) * (drive - low.drive) / (high.drive - low.drive)).powf(2.2)
    };
    Some(tabulated(at))
}

/// By least squares: the drive squared times a polynomial of eight terms.
fn smoothed(samples: &[Sample]) -> Option<Vec<f64>> {
    let terms = (samples.len() - 2).min(8);
    let term = |drive: f64, order: usize| drive * drive * (order as f64 * (2.0 * drive - 1.0).acos()).cos();
    let lights = DVector::from_fn(samples.len(), |row, _| samples[row].reading - samples[0].reading);
    let weights = DMatrix::from_fn(samples.len(), terms, |row, order| term(samples[row].drive, order))
        .svd(true, true)
        .solve(&lights, 1e-12)
        .ok()?;
    Some(tabulated(|drive| (0..terms).map(|order| weights[order] * term(drive, order)).sum()))
}

/// It never falls, and ends at 1.
fn tabulated(light: impl Fn(f64) -> f64) -> Vec<f64> {
    let mut highest = 0.0_f64;
    let table = Vec::from_iter((0..=255).map(|code| {
        highest = highest.max(light(f64::from(code) / Levels::MAX));
        highest
    }));
    table.iter().map(|light| light / highest).collect()
}

pub fn run() -> Outcome {
    let mut paths: Vec<PathBuf> =
        real_displays().join("gamma").read_dir()?.map(|entry| Ok(entry?.path())).collect::<Outcome<_>>()?;
    paths.sort();
    let mut targets = Targets::default();
    for (name, reading) in [("smoothed", smoothed as Reading), ("as read", as_read)] {
        let (mut gains, mut within_budget) = (Vec::new(), Vec::new());
        for (path, first_seed) in paths.iter().zip((0..).step_by(100)) {
            let ramps = Ramps::read(path, &Guidance::default())?.ramps;
            if ramps[0].samples[0].drive > 0.0 {
                continue;
            }
            let curves: [Vec<f64>; 3] = from_fn(|gun| reading(&ramps[gun % ramps.len()].samples).unwrap_or_default());
            let (mut ours, mut theirs) = (0.0, 0.0);
            for seed in first_seed..first_seed + RUNS_PER_TABLE {
                let bench = Bench::new(Crt { measured_curves: Some(curves.clone()), ..Crt::default() }, seed);
                let profile = calibrate(&bench, PlanKind::Standard)?;
                within_budget.push(readings_after_warm_up(&profile).count() <= 47);
                ours += mean_square(&profile.model, &bench);
                theirs += mean_square(&psychtoolbox(&bench)?, &bench);
            }
            gains.push((theirs / ours).sqrt());
        }
        println!("{} real tables, {name}: {:.0}% of runs take 47 readings at most", gains.len(), share(&within_budget));
        targets.require("  Psychtoolbox's curve error over ours, median", median(gains), 1.0..);
    }
    targets.outcome()
}
