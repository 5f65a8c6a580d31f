//! How far the guns can go.

use std::array::from_fn;

use super::Palette;
use crate::colour::Contrast;
use crate::display::Gun;

/// A corner lies on two edges, and rounding error may put it this far outside them.
const ON_EDGE: f64 = 1e-9;

/// A request at the very limit of the gamut may pass it by this much, through rounding error.
pub(super) const GAMUT_SLACK: f64 = 1e-9;

pub(super) fn is_inside(intensities: [f64; 3], slack: f64) -> bool {
    intensities.iter().all(|intensity| (-slack..=1.0 + slack).contains(intensity))
}

/// How far a change of the intensities can go.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    /// The largest multiple of it that keeps every intensity within 0 to 1.
    pub scale: f64,
    /// The gun that is then at its end.
    pub gun: Gun,
}

/// The limit of a `change` of some intensities. A change of nothing has none.
pub(super) fn reach(from: [f64; 3], change: [f64; 3]) -> Option<Limit> {
    /// Rounding error in H⁻¹ must not make a gun that is at its end, and asked for nothing, the limit.
    const NEGLIGIBLE: f64 = 1e-12;
    let largest_step = change.iter().fold(0.0_f64, |most, step| most.max(step.abs()));
    let limit = |gun: Gun| {
        let start = from[gun.index()];
        let step = change[gun.index()];
        let headroom = if step > 0.0 { 1.0 - start } else { start };
        Limit { scale: headroom / step.abs(), gun }
    };
    let moving = Gun::ALL.into_iter().filter(|gun| change[gun.index()].abs() > NEGLIGIBLE * largest_step);
    moving.map(limit).min_by(|a, b| a.scale.total_cmp(&b.scale))
}

/// The limit along a path that is not straight, where `intensities_at` gives the intensities at some multiple.
///
/// It walks out in steps that are shares of a `guess`, and halves the first one that leaves the gamut so many times.
pub(super) fn curved_reach(
    guess: f64,
    halvings: usize,
    mut intensities_at: impl FnMut(f64) -> Option<[f64; 3]>,
) -> Limit {
    const STEP: f64 = 0.25;
    const MOST_STEPS: u32 = 40;
    let mut fits = |scale: f64| intensities_at(scale).filter(|&intensities| is_inside(intensities, GAMUT_SLACK / 2.0));
    let steps = (1..MOST_STEPS).find(|&steps| fits(guess * STEP * f64::from(steps)).is_none()).unwrap_or(MOST_STEPS);
    let [mut inside, mut outside] = [steps - 1, steps].map(|steps| guess * STEP * f64::from(steps));
    for _ in 0..halvings {
        let middle = inside.midpoint(outside);
        if fits(middle).is_some() { inside = middle } else { outside = middle }
    }
    let past = intensities_at(outside).or_else(|| intensities_at(inside)).unwrap_or_default();
    let from_middle = |gun: &Gun| (past[gun.index()] - 0.5).abs();
    let gun = Gun::ALL.into_iter().max_by(|a, b| from_middle(a).total_cmp(&from_middle(b))).unwrap_or(Gun::Green);
    Limit { scale: inside, gun }
}

impl Palette<'_> {
    /// Whether the guns can give a contrast.
    pub fn is_in_gamut(&self, contrast: Contrast) -> bool {
        self.intensities_for(contrast).is_some_and(|intensities| is_inside(intensities, 0.0))
    }

    /// The largest multiple of a contrast that the guns can give. Zero has none.
    pub(super) fn limit(&self, contrast: Contrast) -> Option<Limit> {
        const HALVINGS: usize = 36;
        let change = self.matrix().change(contrast, self.background_excitation());
        if self.warp().is_identity() {
            return reach(self.background_intensities(), change);
        }
        let guess = reach([0.5; 3], change)?.scale;
        Some(curved_reach(guess, HALVINGS, |scale| self.intensities_for(contrast.scaled(scale))))
    }

    /// The largest pooled contrast of a step in a direction. Zero has no direction.
    pub fn max_contrast(&self, direction: Contrast) -> Option<f64> {
        self.limit(direction.scaled(1.0 / direction.pooled())).map(|limit| limit.scale)
    }

    /// The largest pooled contrast of a modulation that goes equally far both ways.
    pub fn max_symmetric_contrast(&self, direction: Contrast) -> Option<f64> {
        Some(self.max_contrast(direction)?.min(self.max_contrast(direction.scaled(-1.0))?))
    }

    /// The corners, in order, of the gamut's slice through `centre` along two directions, as amounts of each.
    pub fn gamut_slice(&self, centre: Contrast, axes: [Contrast; 2]) -> Vec<[f64; 2]> {
        if self.warp().is_identity() { self.straight_slice(centre, axes) } else { self.curved_slice(centre, axes) }
    }

    /// Where the guns do not add up, the edges bend. So rays go out from the middle of the straight slice, towards
    /// places along its edges.
    fn curved_slice(&self, centre: Contrast, [across, up]: [Contrast; 2]) -> Vec<[f64; 2]> {
        const RAYS_PER_EDGE: u32 = 12;
        const HALVINGS: usize = 14;
        let at = |[x, y]: [f64; 2]| Contrast(from_fn(|cone| centre.0[cone] + x * across.0[cone] + y * up.0[cone]));
        let corners = self.straight_slice(Contrast::default(), [across, up]);
        let middle = [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64);
        let Some(start) = [[0.0; 2], middle].into_iter().find(|&start| self.is_in_gamut(at(start))) else {
            return Vec::new();
        };
        let mut edge = Vec::new();
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            for share in (0..RAYS_PER_EDGE).map(|ray| f64::from(ray) / f64::from(RAYS_PER_EDGE)) {
                let along = |scale: f64| {
                    from_fn(|axis| start[axis] + scale * (from[axis] + share * (to[axis] - from[axis]) - middle[axis]))
                };
                edge.push(along(curved_reach(1.0, HALVINGS, |scale| self.intensities_for(at(along(scale)))).scale));
            }
        }
        edge
    }

    fn straight_slice(&self, centre: Contrast, axes: [Contrast; 2]) -> Vec<[f64; 2]> {
        let change = |contrast| self.matrix().change(contrast, self.background_excitation());
        let start = change(centre);
        let [across, up] = axes.map(change);
        let mut edges = Vec::new();
        for gun in 0..3 {
            for end in [0.0, 1.0] {
                edges.push(Edge {
                    a: across[gun],
                    b: up[gun],
                    c: end - self.background_intensities()[gun] - start[gun],
                });
            }
        }
        let is_inside = |[x, y]: [f64; 2]| {
            let is_between =
                |[off, full]: &[Edge; 2]| (off.c - ON_EDGE..=full.c + ON_EDGE).contains(&(off.a * x + off.b * y));
            edges.as_chunks().0.iter().all(is_between)
        };
        let mut corners = Vec::new();
        for (index, edge) in edges.iter().enumerate() {
            let crossings = edges[..index].iter().map(|earlier| edge.crossing(earlier));
            corners.extend(crossings.filter(|&crossing| is_inside(crossing)));
        }
        let middle = [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64);
        let angle = |[x, y]: &[f64; 2]| (y - middle[1]).atan2(x - middle[0]);
        corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        corners
    }
}

/// The line a·x + b·y = c in a slice, along which one gun is off or at full drive.
struct Edge {
    a: f64,
    b: f64,
    c: f64,
}

impl Edge {
    /// By Cramer's rule. It is not finite for parallel lines.
    fn crossing(&self, other: &Self) -> [f64; 2] {
        let determinant = self.a * other.b - self.b * other.a;
        let x = (self.c * other.b - self.b * other.c) / determinant;
        let y = (self.a * other.c - self.c * other.a) / determinant;
        [x, y]
    }
}
