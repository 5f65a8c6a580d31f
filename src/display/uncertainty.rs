//! The errors of the model, carried through to a stimulus's contrast.

use std::array::from_fn;

use nalgebra::{Matrix3, Vector3};

use super::distortion::Distortion;
use super::mixing::{Mixing, Warp};
use super::{ConeMatrix, GunModel, Levels, Model};
use crate::colour::Contrast;

/// The draws cannot show what the model's shapes leave out. That is taken as this share of the correction, which is
/// isocone's own choice.
const CORRECTION_ERROR: f64 = 0.005;

impl Model {
    /// One SD, per cone, of a stimulus's true contrast. Both lights are given as gun intensities.
    ///
    /// It is propagated to first order. Let a cone's excitations be r₀ and r, so that its contrast is r/r₀ − 1. An
    /// error that adds δ₀ and δ to them changes the contrast by (δ − δ₀·r/r₀) / r₀. The errors are independent, so
    /// their squares add.
    ///
    /// It is `None` for a model that has no readings behind it.
    pub fn contrast_sd(&self, matrix: &ConeMatrix, background: [f64; 3], stimulus: [f64; 3]) -> Option<Contrast> {
        if let Some(mixing) = &self.mixing {
            return self.drawn_sd(mixing, matrix, background, stimulus);
        }
        let h = matrix.rows();
        let base = matrix.excitation(background).0;
        let seen = matrix.excitation(stimulus).0;
        let mut variance = [0.0; 3];
        // An error that adds light of one colour: this much to the background, and this much to the stimulus.
        let mut add = |colour: [f64; 3], to_background: f64, to_stimulus: f64| {
            for cone in 0..3 {
                let change = colour[cone] * (to_stimulus - to_background * seen[cone] / base[cone]) / base[cone];
                variance[cone] += change * change;
            }
        };
        for (gun, GunModel { errors, curve, .. }) in self.guns.iter().enumerate() {
            if errors.curve.is_empty() {
                return None;
            }
            let own_colour = h.map(|row| row[gun]);
            let at_background = errors.at(curve.drive(background[gun]));
            let at_stimulus = errors.at(curve.drive(stimulus[gun]));
            for (to_background, to_stimulus) in at_background.zip(at_stimulus) {
                add(own_colour, to_background, to_stimulus);
            }
            for shares in &errors.colour {
                let stray_colour = h.map(|row| (0..3).map(|other| row[other] * shares[other]).sum());
                add(stray_colour, background[gun], stimulus[gun]);
            }
        }
        let interaction = self.guns.iter().map(|gun| gun.errors.interaction).fold(0.0, f64::max);
        let Contrast(unseen) = Distortion::Interaction(interaction).error(matrix, background, stimulus);
        Some(Contrast(from_fn(|cone| variance[cone].sqrt().hypot(unseen[cone]))))
    }

    /// With a mixing, the errors of curves and mixing largely cancel, so they come from draws of the whole model.
    fn drawn_sd(
        &self,
        mixing: &Mixing,
        matrix: &ConeMatrix,
        background: [f64; 3],
        stimulus: [f64; 3],
    ) -> Option<Contrast> {
        let (h, warp) = (Matrix3::from(matrix.rows()).transpose(), Warp::new(mixing, &[]));
        let [base, seen] = [background, stimulus].map(|at| Vector3::from(matrix.excitation(warp.equivalent(at)).0));
        let [base_slopes, slopes] = [background, stimulus].map(|at| warp.slopes(at));
        let squared_change = |to_background: Vector3<f64>, to_stimulus: Vector3<f64>| {
            let change =
                (h * to_stimulus - (h * to_background).component_mul(&seen).component_div(&base)).component_div(&base);
            change.component_mul(&change)
        };
        let of_background = mixing.errors_at(background, &base_slopes);
        let count = Some(of_background.len()).filter(|&count| count > 0)?;
        let draws = of_background.into_iter().zip(mixing.errors_at(stimulus, &slopes));
        let mut variance: Vector3<f64> =
            draws.map(|(base, seen)| squared_change(base.into(), seen.into()) / count as f64).sum();

        let additive = matrix.excitation(stimulus).contrast_on(matrix.excitation(background));
        let correction = seen.component_div(&base).add_scalar(-1.0) - Vector3::from(additive.0);
        variance += correction.map(|cone| (CORRECTION_ERROR * cone).powi(2));

        // Each code lies off its curve by itself. Within one code of the background, only a part of that is new.
        for (gun, GunModel { curve, .. }) in self.guns.iter().enumerate() {
            let drives = [background[gun], stimulus[gun]].map(|intensity| curve.drive(intensity));
            let share = ((drives[1] - drives[0]).abs() * Levels::MAX).min(1.0);
            let [at_background, at_stimulus] = drives.map(|drive| {
                let around = |codes: f64| curve.intensity(drive + codes / Levels::MAX);
                share * mixing.roughness * (around(4.0) - around(-4.0)) / 8.0
            });
            variance += squared_change(base_slopes.column(gun) * at_background, Vector3::zeros());
            variance += squared_change(Vector3::zeros(), slopes.column(gun) * at_stimulus);
        }
        Some(Contrast(variance.map(f64::sqrt).into()))
    }
}
