//! The background that leaves a stimulus the most room.

use std::array::from_fn;

use super::gamut::reach;
use super::{Palette, StimulusError};
use crate::colour::{Contrast, Observer};
use crate::display::{ConeMatrix, Depth, Levels, Model};

/// The cost of a background's tint. It is too small to do more than pick the greyest among equals.
const TINT_COST: f64 = 1e-6;
/// Rounding can cost a few per cent of the contrast, so the codes within this many of the nearest are tried too.
const CODES_AROUND: u16 = 2;
/// They may miss the luminance by this share, or by as much as the nearest do.
const LUMINANCE_TOLERANCE: f64 = 0.005;

/// The background of a given luminance on which a symmetric modulation in `direction` can go furthest.
///
/// A one-sided step has no such best: it can grow without limit as its cone's background fades.
pub fn find_best_background(
    model: &Model,
    observer: &Observer,
    depth: Depth,
    direction: Contrast,
    luminance: f64,
) -> Result<[u16; 3], StimulusError> {
    let matrix = model.cone_matrix(observer)?;
    let spectra = model.spectra()?;
    let guns = spectra.guns.each_ref().map(|gun| gun.luminance());
    let black = spectra.ambient.luminance();
    let of_guns = |intensities| (0..3).map(|gun| guns[gun] * model.amounts(intensities)[gun]).sum::<f64>();
    let white = black + of_guns([1.0; 3]);
    if !(luminance > black && luminance < white) {
        return Err(StimulusError::Luminance { luminance, black, white });
    }
    let wanted = luminance - black;
    let mut best = best_if_additive(&matrix, guns, direction, wanted * guns.iter().sum::<f64>() / (white - black));
    if model.mixing.is_some() {
        best = best_with_mixing(best, wanted, &of_guns, |intensities| {
            true_merit(model, observer, Depth::SIXTEEN, model.nearest_codes(intensities, Depth::SIXTEEN), direction)
        });
    }
    let nearest = model.nearest_codes(best, depth);

    let intensities = |codes| model.intensities(Levels::from_codes(codes, depth));
    let miss = |codes| (of_guns(intensities(codes)) - wanted).abs();
    let allowed = miss(nearest).max(LUMINANCE_TOLERANCE * luminance);
    let judged = |codes| match model.mixing {
        Some(_) => (codes, true_merit(model, observer, depth, codes, direction)),
        None => (codes, merit(&matrix, intensities(codes), direction)),
    };
    let candidates = neighbours(nearest, depth).into_iter().filter(|&codes| miss(codes) <= allowed).map(judged);
    Ok(candidates.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(nearest, |(codes, _)| codes))
}

/// The best intensities whose `guns`' luminances add up to the `wanted` one.
///
/// The intensities r and b are free, and green makes up the luminance. Their bounds keep green within 0 to 1.
/// The backgrounds that allow a given contrast form a convex set, so each search has one peak.
fn best_if_additive(matrix: &ConeMatrix, [red, green, blue]: [f64; 3], direction: Contrast, wanted: f64) -> [f64; 3] {
    let merit = |intensities| merit(matrix, intensities, direction);
    let background = |r: f64, b: f64| [r, (wanted - red * r - blue * b) / green, b];
    let best_with_red = |r: f64| {
        let rest = wanted - red * r;
        let b = peak((rest - green) / blue, rest / blue, |b| merit(background(r, b)));
        background(r, b)
    };
    best_with_red(peak((wanted - green - blue) / red, wanted / red, |r| merit(best_with_red(r))))
}

/// From the additive best, a compass search in red and blue. Each trial is made brighter or dimmer as a whole, until it
/// has the `wanted` luminance.
fn best_with_mixing(
    start: [f64; 3],
    wanted: f64,
    luminance: &dyn Fn([f64; 3]) -> f64,
    merit: impl Fn([f64; 3]) -> f64,
) -> [f64; 3] {
    const STEPS: [f64; 5] = [0.1, 0.05, 0.02, 0.01, 0.005];
    const MOST_MOVES: usize = 8;
    const COMPASS: [[f64; 2]; 8] =
        [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]];
    let judged = |colour: [f64; 3]| {
        // It runs from black, through the colour at the middle, to white.
        let at = |place: f64| {
            colour
                .map(|gun| gun.clamp(0.0, 1.0))
                .map(|gun| if place < 0.5 { 2.0 * place * gun } else { gun + (2.0 * place - 1.0) * (1.0 - gun) })
        };
        let background = at(peak(0.0, 1.0, |place| -(luminance(at(place)) - wanted).abs()));
        (background, merit(background))
    };
    let mut best = judged(start);
    for step in STEPS {
        for _ in 0..MOST_MOVES {
            let [red, green, blue] = best.0;
            let mut trials = COMPASS.into_iter().map(|[r, b]| judged([red + step * r, green, blue + step * b]));
            let Some(better) = trials.find(|trial| trial.1 > best.1) else { break };
            best = better;
        }
    }
    best.0
}

/// The largest pooled contrast of a symmetric modulation on some codes, by the whole model.
fn true_merit(model: &Model, observer: &Observer, depth: Depth, codes: [u16; 3], direction: Contrast) -> f64 {
    let palette = Palette::new(model, observer, depth, Some(codes)).ok();
    palette.and_then(|palette| palette.max_symmetric_contrast(direction)).unwrap_or(0.0)
}

/// The largest pooled contrast of a symmetric modulation on a background, less the cost of its tint.
fn merit(matrix: &ConeMatrix, background: [f64; 3], direction: Contrast) -> f64 {
    let change = matrix.change(direction, matrix.excitation(background));
    let scale = |change| reach(background, change).map_or(0.0, |limit| limit.scale);
    let both_ways = scale(change).min(scale(change.map(|step| -step)));
    let [red, green, blue] = background;
    let tint = (red - green).powi(2) + (blue - green).powi(2);
    both_ways * direction.pooled() - TINT_COST * tint
}

/// The cube of triplets around one.
fn neighbours(centre: [u16; 3], depth: Depth) -> Vec<[u16; 3]> {
    let corner = centre.map(|code| code.saturating_sub(CODES_AROUND));
    let mut neighbours = Vec::new();
    for blue in 0..=2 * CODES_AROUND {
        for green in 0..=2 * CODES_AROUND {
            for red in 0..=2 * CODES_AROUND {
                let offsets = [red, green, blue];
                neighbours.push(from_fn(|gun| corner[gun].saturating_add(offsets[gun]).min(depth.max_code())));
            }
        }
    }
    neighbours
}

/// Where a function with one peak is highest, between two bounds and within 0 to 1, by ternary search.
fn peak(low: f64, high: f64, value: impl Fn(f64) -> f64) -> f64 {
    /// Each keeps two thirds of the interval, so these leave less than a millionth.
    const STEPS: usize = 36;
    let mut low = low.max(0.0);
    let mut high = high.min(1.0);
    for _ in 0..STEPS {
        let third = (high - low) / 3.0;
        if value(low + third) < value(high - third) {
            low += third;
        } else {
            high -= third;
        }
    }
    low.midpoint(high)
}
