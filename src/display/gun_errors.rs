//! The uncertainty of one gun's model.

use nalgebra::Matrix3;

/// How far the meter's noise may have led a gun's model astray. Each entry is an independent error of one SD.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GunErrors {
    /// Errors of its light, as shares of its full light, each at evenly spaced drives.
    pub curve: Vec<Vec<f64>>,
    /// Errors of its colour, as amounts of the red, green and blue phosphors' light.
    pub colour: Vec<[f64; 3]>,
    /// A dependence on the other guns too slight for the meter to show, as in `Distortion::Interaction`.
    pub interaction: f64,
}

/// Nine decimals are plenty for an error, and halve the profile's text.
pub(super) fn shortened(value: f64) -> f64 {
    (value * 1e9).round() / 1e9
}

impl GunErrors {
    /// The principal axes of a colour's covariance, each one SD long.
    pub(super) fn colour_axes(covariance: Matrix3<f64>) -> Vec<[f64; 3]> {
        let axes = covariance.symmetric_eigen();
        let one_sd_along = |axis: usize| axes.eigenvectors.column(axis) * axes.eigenvalues[axis].max(0.0).sqrt();
        (0..3).map(|axis| one_sd_along(axis).map(shortened).into()).collect()
    }

    /// Each error of its light at a drive, by linear interpolation.
    pub(super) fn at(&self, drive: f64) -> impl Iterator<Item = f64> + '_ {
        self.curve.iter().filter(|mode| mode.len() > 1).map(move |mode| {
            let position = drive.clamp(0.0, 1.0) * (mode.len() - 1) as f64;
            let below = (position as usize).min(mode.len() - 2);
            mode[below] + (mode[below + 1] - mode[below]) * (position - below as f64)
        })
    }

    /// One SD of the gun's light at a drive, as a share of its full light.
    pub fn light_sd(&self, drive: f64) -> f64 {
        self.at(drive).map(|error| error * error).sum::<f64>().sqrt()
    }
}
