//! From a flow field back to the camera's motion and the scene's depths.
//!
//! For a trial heading, depth can change a flow only along A·t. What lies across that must be
//! rotation, which is linear. So only the heading is searched for: the one that leaves least over.

use std::f64::consts::PI;

use nalgebra::{Matrix2, Matrix2x3, Matrix3, Vector2, Vector3};

use super::{Arrow, check_focal, degrees_between, rotation_matrix, translation_matrix};
use crate::analysis::{BadInput, check_numbers};

/// Five unknowns, and some to spare.
const FEWEST: usize = 8;
const MOST: usize = 1 << 22;
/// Headings tried over the half sphere, about 7° apart, and the arrows that they are tried on.
const TRIALS: usize = 400;
const TRIAL_ARROWS: usize = 150;
/// The best few trials are followed down on at most this many arrows, which fix a heading far within a degree.
const STARTS: usize = 4;
const FINE_ARROWS: usize = 4000;

/// A camera's motion, as far as a flow field tells it.
#[derive(Clone, Debug, PartialEq)]
pub struct Recovered {
    /// A unit vector. `None` if rotation alone explains the field.
    pub heading: Option<[f64; 3]>,
    /// One SD of it in degrees, in its least certain direction.
    pub heading_sd: Option<f64>,
    pub rotation: [f64; 3],
    /// For each arrow, the speed over its depth: the field cannot tell a far, fast world from a near, slow one.
    pub nearness: Vec<f64>,
    /// Another heading and rotation that fit as well, as there are for any single plane.
    pub rival: Option<([f64; 3], [f64; 3])>,
}

struct Constraint {
    translation: Matrix2x3<f64>,
    rotation: Matrix2x3<f64>,
    flow: Vector2<f64>,
    /// Fast flows are measured less exactly, and count for less.
    weight: f64,
}

#[derive(Clone, Copy)]
struct Fit {
    heading: Vector3<f64>,
    rotation: Vector3<f64>,
    /// The weighted sum of squares left over.
    misfit: f64,
}

/// The rotation that best explains the flows along some directions, and what it leaves.
fn rotation_along(rows: impl Iterator<Item = (Vector3<f64>, f64, f64)>) -> (Vector3<f64>, f64) {
    let (normal, pull, total) =
        rows.fold((Matrix3::zeros(), Vector3::zeros(), 0.0), |(normal, pull, total), (row, flow, weight)| {
            (normal + row * row.transpose() * weight, pull + row * (flow * weight), total + flow * flow * weight)
        });
    let rotation = normal.try_inverse().map_or_else(Vector3::zeros, |inverse: Matrix3<f64>| inverse * pull);
    (rotation, (total - rotation.dot(&pull)).max(0.0))
}

fn fit<'a>(constraints: impl Iterator<Item = &'a Constraint>, heading: Vector3<f64>) -> Fit {
    let (rotation, misfit) = rotation_along(constraints.map(|each| {
        let along = each.translation * heading;
        let across = Vector2::new(-along.y, along.x);
        (
            each.rotation.transpose() * across,
            each.flow.dot(&across),
            each.weight / (across.norm_squared() + f64::MIN_POSITIVE),
        )
    }));
    Fit { heading, rotation, misfit }
}

/// Two directions square to a heading.
fn tangents(heading: Vector3<f64>) -> [Vector3<f64>; 2] {
    let first = heading.cross(&if heading.x.abs() < 0.7 { Vector3::x() } else { Vector3::y() }).normalize();
    [first, heading.cross(&first)]
}

/// A pattern search from a heading, with steps from `step` down to `least` radians.
fn descend(evaluate: &impl Fn(Vector3<f64>) -> Fit, start: Vector3<f64>, mut step: f64, least: f64) -> Fit {
    let mut best = evaluate(start);
    for _ in 0..200 {
        let [first, second] = tangents(best.heading);
        let around = (0..6).map(|sixth| (f64::from(sixth) * PI / 3.0).sin_cos());
        let tried = around.map(|(sin, cos)| evaluate((best.heading + (first * cos + second * sin) * step).normalize()));
        match tried.min_by(|a, b| a.misfit.total_cmp(&b.misfit)).filter(|tried| tried.misfit < best.misfit) {
            Some(better) => best = better,
            None if step < least => break,
            None => step /= 3.0,
        }
    }
    best
}

/// How fast the misfit grows in the direction in which it grows least, per square radian.
fn least_curvature(evaluate: &impl Fn(Vector3<f64>) -> Fit, best: &Fit) -> f64 {
    const STEP: f64 = 0.02;
    let [first, second] = tangents(best.heading);
    let rise = |along: Vector3<f64>| {
        [STEP, -STEP]
            .map(|step| evaluate((best.heading + along * step).normalize()).misfit - best.misfit)
            .iter()
            .sum::<f64>()
            / (2.0 * STEP * STEP)
    };
    let (xx, yy) = (rise(first), rise(second));
    let xy = (rise(first + second) - xx - yy) / 2.0;
    Matrix2::new(xx, xy, xy, yy).symmetric_eigenvalues().min()
}

/// Recovers the motion of a camera of this focal length.
pub fn recover(focal: f64, arrows: &[Arrow]) -> Result<Recovered, BadInput> {
    check_focal(focal)?;
    if !(FEWEST..=MOST).contains(&arrows.len()) {
        return Err(BadInput::new(
            "field",
            format!("it takes from {FEWEST} to {MOST} flows to find the motion, and there are {}", arrows.len()),
        ));
    }
    check_numbers(
        "field",
        &arrows.iter().flat_map(|arrow| [arrow.place, arrow.flow]).flatten().collect::<Vec<_>>(),
        4 * MOST,
    )?;
    let power = arrows.iter().map(|arrow| Vector2::from(arrow.flow).norm_squared()).sum::<f64>() / arrows.len() as f64;
    let typical = if power > 1e-200 { power } else { 1.0 };
    let constraint = |&Arrow { place, flow }: &Arrow| Constraint {
        translation: translation_matrix(focal, place),
        rotation: rotation_matrix(focal, place),
        flow: flow.into(),
        weight: 1.0 / (Vector2::from(flow).norm_squared() + 0.2 * typical),
    };
    // An irrational stride, so that a thinned grid does not become a few of its columns.
    let thinned = |most: usize| -> Vec<Constraint> {
        let pick = |at: usize| {
            if arrows.len() > most {
                ((at as f64 * 0.618_033_988_75).fract() * arrows.len() as f64) as usize
            } else {
                at
            }
        };
        (0..most.min(arrows.len())).map(|at| constraint(&arrows[pick(at)])).collect()
    };
    let (few, many) = (thinned(TRIAL_ARROWS), thinned(FINE_ARROWS));
    let (roughly, finely) = (|heading| fit(few.iter(), heading), |heading| fit(many.iter(), heading));

    let spiral = (0..TRIALS).map(|at| {
        let (z, (sin, cos)) = ((at as f64 + 0.5) / TRIALS as f64, (at as f64 * PI * (3.0 - 5_f64.sqrt())).sin_cos());
        Vector3::new((1.0 - z * z).sqrt() * cos, (1.0 - z * z).sqrt() * sin, z)
    });
    let mut trials: Vec<Fit> = spiral.map(roughly).collect();
    trials.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
    let is_apart = |a: &Fit, b: &Fit, degrees: f64| a.heading.dot(&b.heading).abs() < degrees.to_radians().cos();
    let mut starts: Vec<Fit> = Vec::new();
    for trial in trials {
        if starts.len() < STARTS && starts.iter().all(|start| is_apart(start, &trial, 12.0)) {
            starts.push(trial);
        }
    }
    let mut fits: Vec<Fit> = starts.iter().map(|start| descend(&roughly, start.heading, 0.06, 2e-3)).collect();
    fits.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
    let mut distinct: Vec<Fit> = Vec::new();
    for rough in fits {
        if distinct.len() < 3 && distinct.iter().all(|fine| is_apart(fine, &rough, 3.0)) {
            distinct.push(descend(&finely, rough.heading, 0.01, 1e-6));
        }
    }

    let least = distinct.iter().map(|fit| fit.misfit).fold(f64::INFINITY, f64::min);
    let count = many.len() as f64;
    let variance = least / (count - 5.0) + 1e-10;
    let (turn, left_by_turning) = rotation_along(
        many.iter()
            .flat_map(|each| [0, 1].map(|axis| (each.rotation.row(axis).transpose(), each.flow[axis], each.weight))),
    );
    if left_by_turning / (2.0 * count - 3.0) <= variance * (1.0 + 8.0 / count.sqrt()) {
        return Ok(Recovered {
            heading: None,
            heading_sd: None,
            rotation: turn.into(),
            nearness: vec![0.0; arrows.len()],
            rival: None,
        });
    }
    // The two motions that a plane allows look at different parts of the noise, so their misfits differ by chance.
    distinct.retain(|fit| fit.misfit <= least + 6.0 * variance * count.sqrt());
    let nearness = |fit: &Fit, each: &Constraint| {
        let along = each.translation * fit.heading;
        along.dot(&(each.flow - each.rotation * fit.rotation)) / (along.norm_squared() + f64::MIN_POSITIVE)
    };
    // A heading and its opposite fit alike, but only one puts the scene in front.
    let in_front = |fit: &Fit| many.iter().filter(|each| nearness(fit, each) > 0.0).count() as f64 / count;
    for fit in &mut distinct {
        fit.heading *= if in_front(fit) < 0.5 { -1.0 } else { 1.0 };
    }
    let most_in_front = distinct.iter().map(in_front).fold(0.0, f64::max);
    distinct.retain(|fit| in_front(fit) > most_in_front - 0.05);
    distinct.sort_by(|a, b| a.rotation.norm().total_cmp(&b.rotation.norm()));
    let best = distinct[0];
    let rival = distinct.iter().find(|other| degrees_between(other.heading.into(), best.heading.into()) > 3.0);
    Ok(Recovered {
        heading: Some(best.heading.into()),
        heading_sd: Some((variance / least_curvature(&finely, &best).max(variance)).sqrt().to_degrees()),
        rotation: best.rotation.into(),
        nearness: arrows.iter().map(|arrow| nearness(&best, &constraint(arrow))).collect(),
        rival: rival.map(|other| (other.heading.into(), other.rotation.into())),
    })
}
