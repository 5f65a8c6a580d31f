//! How far the meter's noise may have led the fit astray.

use std::f64::consts::SQRT_2;

use nalgebra::Matrix3;

use super::Ramps;
use crate::display::drift::Drift;
use crate::display::gamma::MODE_DRIVES;
use crate::display::gun_errors::shortened;
use crate::display::signal::Signal;
use crate::display::{Gun, GunErrors, Levels};

impl Ramps {
    /// One SD of a reading, as a share of its light. Without references it is the curves' own scatter.
    pub fn noise(&self) -> f64 {
        match &self.drift {
            Some(drift) => drift.noise,
            None => self.errors_of_curve(Gun::Green).light_sd(1.0),
        }
    }

    /// One SD of the ratio of two like readings, whose variances add.
    pub fn ratio_sd(&self) -> f64 {
        SQRT_2 * self.noise()
    }

    /// One SD of [`Self::miss`], for the mean of `count` readings.
    ///
    /// The errors are independent, so the variance is Σ (gun's share of the light × its curve's SD)² + noise² / count.
    pub fn miss_sd(&self, levels: Levels, count: usize) -> f64 {
        let expected = self.predict(levels);
        let mut variance = 0.0;
        for gun in Gun::ALL {
            let share = self.basis.guns[gun.index()].dot(&expected) / expected.norm_squared();
            variance += (share * self.curve_sd(gun, levels)).powi(2);
        }
        variance += self.noise().powi(2) / count as f64;
        variance.sqrt()
    }

    /// One SD of a gun's curve at its level in `levels`, as a share of its range.
    pub fn curve_sd(&self, gun: Gun, levels: Levels) -> f64 {
        self.errors_of_curve(gun).light_sd(levels.drives()[gun.index()])
    }

    pub(super) fn errors_of_curve(&self, gun: Gun) -> GunErrors {
        GunErrors { curve: self.fits[gun.index()].modes.clone(), ..GunErrors::default() }
    }

    /// All of a gun's errors, as the profile keeps them.
    pub fn errors(&self, gun: Gun) -> GunErrors {
        let mut curve = self.fits[gun.index()].modes.clone();
        if let Some(drift) = &self.drift {
            curve.extend(self.shared_errors(gun, drift));
        }
        for error in curve.iter_mut().flatten() {
            *error = shortened(*error);
        }
        let colour = self.colour_errors(gun);
        GunErrors { curve, colour, interaction: self.unseen_interaction() }
    }

    /// A larger interaction than the noise is no uncertainty, but a finding of the independence check.
    pub fn unseen_interaction(&self) -> f64 {
        shortened(self.interaction().abs().min(self.noise()))
    }

    /// The two errors that all of a gun's readings share, and that its fit therefore cannot see.
    ///
    /// That of the drift correction grows with the intensity e. That of black is in proportion to 1 − e, since full
    /// drive is 1 by definition. Black is taken to be the mean of two readings.
    fn shared_errors(&self, gun: Gun, drift: &Drift) -> [Vec<f64>; 2] {
        let gain_sd = drift.end_sd[gun.index()];
        let black_sd = drift.noise * self.basis.ambient.norm() / self.basis.guns[gun.index()].norm() / SQRT_2;
        let mut of_drift = Vec::new();
        let mut of_black = Vec::new();
        for step in 0..MODE_DRIVES {
            let intensity = self.fits[gun.index()].curve.intensity(step as f64 / (MODE_DRIVES - 1) as f64);
            of_drift.push(gain_sd * intensity);
            of_black.push(black_sd * (1.0 - intensity));
        }
        [of_drift, of_black]
    }

    /// Independent errors of a gun's colour, as amounts of the three phosphors' light. A photometer sees none.
    ///
    /// The colour is a least-squares slope on the intensities eᵢ. With rᵢ the residuals of n readings, its covariance
    /// is the sandwich estimate n/(n − 1) · Σ eᵢ²·rᵢ·rᵢᵀ / (Σ eᵢ²)², which lets the noise differ from level to level.
    fn colour_errors(&self, gun: Gun) -> Vec<[f64; 3]> {
        let mut scatter = Matrix3::zeros();
        let mut squared_intensities = 0.0;
        let mut count = 0.0;
        for point in self.ramp(gun) {
            let intensity = self.basis.project(gun, point.signal);
            let without_gun = point.signal - self.basis.guns[gun.index()] * intensity;
            let Some(residual) = self.basis.unmix(without_gun) else { break };
            let score = Signal::from(residual) * intensity;
            scatter += score * score.transpose();
            squared_intensities += intensity * intensity;
            count += 1.0;
        }
        if count <= 1.0 {
            return Vec::new();
        }
        let covariance: Matrix3<f64> = scatter * count / (count - 1.0) / (squared_intensities * squared_intensities);
        GunErrors::colour_axes(covariance)
    }
}
