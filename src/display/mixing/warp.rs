//! A mixing as three receptors see it, and its inverse.
//!
//! To three receptors, any light looks like some mixture of the three guns' spectra. The amounts q in that mixture are
//! the light's *equivalent intensities*. So the excitations are H·q + ambient on every display, and on an additive
//! one q is just the guns' intensities e.

use std::sync::Arc;

use nalgebra::{Matrix3, Vector3};

use super::{Balance, Feature, Mixing, Place};
use crate::display::frame::FrameGain;

/// From intensities to equivalent intensities, and back. The default leaves them alone.
#[derive(Clone, Debug, Default)]
pub struct Warp {
    terms: Arc<[(Feature, Vector3<f64>)]>,
    balance: Balance,
    frame: Option<FrameGain>,
}

impl Warp {
    /// `emitters` has the equivalent intensities of each of the mixing's emitters.
    pub fn new(mixing: &Mixing, emitters: &[[f64; 3]]) -> Self {
        let seen = mixing.terms.iter().map(|term| {
            let of_emitters =
                emitters.iter().zip(&term.amounts[3..]).map(|(&seen, &amount)| Vector3::from(seen) * amount);
            (term.feature, term.of_guns() + of_emitters.sum::<Vector3<f64>>())
        });
        Self { terms: seen.collect(), balance: mixing.balance, frame: None }
    }

    #[must_use]
    pub fn with_frame(self, frame: Option<FrameGain>) -> Self {
        Self { frame, ..self }
    }

    pub fn is_identity(&self) -> bool {
        self.terms.is_empty() && self.frame.is_none()
    }

    /// With a white light: the grey as bright as some intensities, where the corners of that light meet.
    pub fn grey_beside(&self, intensities: [f64; 3]) -> Option<[f64; 3]> {
        let has_white = self.terms.iter().any(|(feature, _)| feature.is_white());
        has_white.then(|| self.balance.grey(Vector3::from(intensities).mean()))
    }

    /// What the load of the whole frame does to the guns' light.
    pub fn gain(&self, intensities: [f64; 3]) -> f64 {
        self.frame.as_ref().map_or(1.0, |frame| frame.at(intensities))
    }

    /// The equivalent intensities. Past a gun's end, the mixing is continued by its mirror image, so that a search can
    /// cross the gamut's edge smoothly.
    pub fn equivalent(&self, intensities: [f64; 3]) -> [f64; 3] {
        /// Further out than this, the mixing stays as it is.
        const MIRRORED: f64 = 0.2;
        if self.is_identity() {
            return intensities;
        }
        let intensities = Vector3::from(intensities);
        let inside = intensities.map(|intensity| intensity.clamp(0.0, 1.0));
        let mut added = self.added(inside);
        if inside != intensities {
            let beyond = (intensities - inside).map(|excess| excess.clamp(-MIRRORED, MIRRORED));
            added = 2.0 * added - self.added(inside - beyond);
        }
        ((intensities + added) * self.gain(inside.into())).into()
    }

    fn added(&self, intensities: Vector3<f64>) -> Vector3<f64> {
        let place = Place::new(intensities.into(), self.balance);
        let mut sum = [0.0; 3];
        for (feature, amounts) in self.terms.iter() {
            let value = place.value(*feature);
            sum = [sum[0] + value * amounts.x, sum[1] + value * amounts.y, sum[2] + value * amounts.z];
        }
        sum.into()
    }

    /// The derivatives of the equivalent intensities (rows) by the intensities (columns).
    pub fn slopes(&self, intensities: [f64; 3]) -> Matrix3<f64> {
        self.slopes_from(intensities.into(), self.equivalent(intensities).into())
    }

    fn slopes_from(&self, intensities: Vector3<f64>, equivalent: Vector3<f64>) -> Matrix3<f64> {
        const STEP: f64 = 1e-8;
        let column = |gun: usize| {
            let moved = intensities + Vector3::ith(gun, STEP);
            (Vector3::from(self.equivalent(moved.into())) - equivalent) / STEP
        };
        Matrix3::from_columns(&[0, 1, 2].map(column))
    }

    /// The intensities that have some equivalent ones. They may lie outside 0 to 1. `None` if there are none.
    pub fn intensities(&self, equivalent: [f64; 3]) -> Option<[f64; 3]> {
        const EXACT: f64 = 1e-10;
        /// On the edge where a white subpixel changes guns, Newton's method may come no closer than this.
        const CLOSE_ENOUGH: f64 = 1e-6;
        let (found, miss) = self.nearest(equivalent, EXACT);
        (miss < CLOSE_ENOUGH).then_some(found)
    }

    /// The intensities whose equivalent ones come nearest, and by how much they miss.
    ///
    /// This is Newton's method, e ← e + J⁻¹·(q − q(e)), with each step halved until it does good. It starts from
    /// e = q, and if it gets stuck, again from the middle of the gamut.
    pub fn nearest(&self, equivalent: [f64; 3], tolerance: f64) -> ([f64; 3], f64) {
        if self.is_identity() {
            return (equivalent, 0.0);
        }
        let wanted = Vector3::from(equivalent);
        let first = self.descend(wanted.map(|amount| amount.clamp(0.0, 1.0)), wanted, tolerance);
        if first.1 < tolerance.sqrt() / 10.0 {
            return first;
        }
        let second = self.descend(Vector3::new(0.45, 0.5, 0.55), wanted, tolerance);
        if second.1 < first.1 { second } else { first }
    }

    fn descend(&self, mut at: Vector3<f64>, wanted: Vector3<f64>, tolerance: f64) -> ([f64; 3], f64) {
        const MOST_STEPS: usize = 30;
        const LENGTHS: [f64; 6] = [1.0, 0.5, 0.25, 0.1, 0.03, 0.01];
        let light = |at: Vector3<f64>| Vector3::from(self.equivalent(at.into()));
        let mut here = light(at);
        for _ in 0..MOST_STEPS {
            let miss = wanted - here;
            if miss.norm() < tolerance {
                break;
            }
            let newton = self.slopes_from(at, here).try_inverse().map_or(miss, |inverse| inverse * miss);
            // At a corner the slopes hold on one side only, and then the step of an additive display may do better.
            let steps = [newton, miss].into_iter().flat_map(|step| LENGTHS.map(|length| step * length));
            let mut trials = steps.map(|step| (at + step, light(at + step)));
            let Some(better) = trials.find(|(_, there)| (wanted - there).norm() < miss.norm()) else { break };
            (at, here) = better;
        }
        (at.into(), (wanted - here).norm())
    }
}
