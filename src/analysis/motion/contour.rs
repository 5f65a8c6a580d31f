//! The flow that varies least along contours (Hildreth 1984).

use nalgebra::Matrix2xX;

use super::{Field, Plane, Velocity};
use crate::cancel::{Cancel, Cancelled};

/// An edge is at least this share as steep as the steepest.
const FAINTEST: f64 = 0.3;
/// How far along its normal an edge is sought in the next frame, in pixels.
const REACH: i32 = 16;
/// The weight of a difference between neighbours, beside that of missing the normal speed.
const SMOOTHNESS: f64 = 20.0;
/// A trace of a slow prior settles the motion along a straight edge.
const SLOWNESS: f64 = 1e-3;
const MOST_STEPS: usize = 400;
/// The blur is unsound nearer to the border than this.
const MARGIN: usize = 4;

struct Edge {
    x: usize,
    y: usize,
    normal: Velocity,
    speed: f64,
}

/// Velocities on the first frame's edges, and NaN elsewhere.
pub(super) fn along_contours(frames: [&Plane; 2], cancel: &Cancel) -> Result<Field, Cancelled> {
    let edges = edges(frames, cancel)?;
    let index = |x: usize, y: usize| edges.binary_search_by_key(&(y, x), |edge| (edge.y, edge.x)).ok();
    let mut links = Vec::new();
    for (at, &Edge { x, y, .. }) in edges.iter().enumerate() {
        let later = [(x + 1, y), (x - 1, y + 1), (x, y + 1), (x + 1, y + 1)];
        links.extend(later.into_iter().filter_map(|(x, y)| Some((at, index(x, y)?))));
    }
    let per_edge = |value: &dyn Fn(usize, &Edge) -> Velocity| {
        Matrix2xX::from_iterator(
            edges.len(),
            edges.iter().enumerate().flat_map(|(at, edge)| <[f64; 2]>::from(value(at, edge))),
        )
    };
    let apply = |flow: &Matrix2xX<f64>| {
        let mut result =
            per_edge(&|at, edge| edge.normal * edge.normal.dot(&flow.column(at)) + flow.column(at) * SLOWNESS);
        for &(a, b) in &links {
            for axis in 0..2 {
                let tension = (flow[(axis, a)] - flow[(axis, b)]) * SMOOTHNESS;
                result[(axis, a)] += tension;
                result[(axis, b)] -= tension;
            }
        }
        result
    };
    // Conjugate gradients.
    let mut residual = per_edge(&|_, edge| edge.normal * edge.speed);
    let (mut flow, mut heading, start) = (&residual * 0.0, residual.clone(), residual.norm_squared());
    for _ in 0..MOST_STEPS {
        cancel.check()?;
        let before = residual.norm_squared();
        if before <= 1e-8 * start {
            break;
        }
        let bent = apply(&heading);
        let length = before / heading.dot(&bent);
        flow += &heading * length;
        residual -= bent * length;
        heading = heading * (residual.norm_squared() / before) + &residual;
    }
    let mut field = Field::still(frames[0]);
    for (axis, plane) in [&mut field.x, &mut field.y].into_iter().enumerate() {
        plane.values.fill(f32::NAN);
        edges.iter().enumerate().for_each(|(at, edge)| plane.row_mut(edge.y)[edge.x] = flow[(axis, at)] as f32);
    }
    Ok(field)
}

/// The ridges of the first frame's gradient, row by row, each matched with the nearest like it in the second.
fn edges(frames: [&Plane; 2], cancel: &Cancel) -> Result<Vec<Edge>, Cancelled> {
    let [first, second] = frames.map(|frame| frame.blurred().blurred().gradient());
    let Plane { width, height, .. } = *frames[0];
    let squares = first[0].values.iter().zip(&first[1].values).map(|(x, y)| x * x + y * y);
    let least = (FAINTEST * f64::from(squares.fold(0.0, f32::max)).sqrt()).max(1e-6);
    let mut edges = Vec::new();
    for y in MARGIN..height - MARGIN {
        cancel.check()?;
        for x in MARGIN..width - MARGIN {
            let slope = Velocity::new(first[0].at(x, y).into(), first[1].at(x, y).into());
            let Some(normal) = slope.try_normalize(least) else { continue };
            let ridge = |gradient: &[Plane; 2], step: i32| {
                let [before, here, after] = [step - 1, step, step + 1].map(|step| {
                    let place = (Velocity::new(x as f64, y as f64) + normal * f64::from(step)).cast::<f32>();
                    normal.dot(&Velocity::from(
                        gradient.each_ref().map(|plane| f64::from(plane.sample(place.x, place.y))),
                    ))
                });
                let is_peak = here > before && here >= after && here > 0.5 * slope.norm();
                is_peak.then(|| f64::from(step) + 0.5 * (after - before) / (2.0 * here - before - after))
            };
            let Some(from) = ridge(&first, 0) else { continue };
            let to = (0..=REACH).flat_map(|step| [step, -step]).find_map(|step| ridge(&second, step));
            edges.extend(to.map(|to| Edge { x, y, normal, speed: to - from }));
        }
    }
    Ok(edges)
}
