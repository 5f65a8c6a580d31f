//! Models of neurons: delay and compare, and motion energy.

use std::f64::consts::{PI, TAU};

use rustfft::num_complex::Complex64;

use super::plane::sum_of;
use super::spectrum::{LAGS, Wave};
use super::{Clip, Velocity};
use crate::analysis::Image;
use crate::cancel::{Cancel, Cancelled};

const ORIENTATIONS: usize = 12;
/// Half an octave apart, from the finest period.
const SCALES: usize = 11;
const FINEST_PERIOD: f64 = 2.0 * std::f64::consts::SQRT_2;
/// Temporal frequencies on each side of zero.
const RATES: i32 = 16;

/// The mean output of opponent detectors along x and along y (Hassenstein and Reichardt 1956), in
/// squared contrast. Each multiplies one point's delayed light by its neighbour's present light, less
/// the mirror image of that. It signals direction: its size depends on the pattern as much as on speed.
pub(super) fn delay_and_compare(clip: &Clip, cancel: &Cancel) -> Result<Velocity, Cancelled> {
    const SPAN: usize = 2;
    let receptors = |frame: &super::Plane| {
        let (mut blurred, mean) = (frame.blurred(), frame.mean() as f32);
        blurred.values.iter_mut().for_each(|value| *value -= mean);
        blurred
    };
    let product = |a: &[f32], b: &[f32]| sum_of(a, b, |a, b| a * b);
    let (mut delayed, mut sum) = (receptors(&clip.frames()[0]), Velocity::zeros());
    for frame in &clip.frames()[1..] {
        cancel.check()?;
        let now = receptors(frame);
        for y in 0..clip.height() {
            sum.x += product(delayed.row(y), &now.row(y)[SPAN..]) - product(now.row(y), &delayed.row(y)[SPAN..]);
        }
        for y in SPAN..clip.height() {
            sum.y += product(delayed.row(y - SPAN), now.row(y)) - product(now.row(y - SPAN), delayed.row(y));
        }
        delayed = now;
    }
    Ok(sum / ((clip.frames().len() - 1) * clip.width() * clip.height()) as f64)
}

/// A quadrature pair of filters oriented in space-time (Adelson and Bergen 1985).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// The normal velocity of the grating that suits it best.
    pub velocity: Velocity,
    /// Its energy over the whole movie, above a threshold set by the units of its spatial frequency.
    pub response: f64,
}

/// The bank's units that respond. By Parseval's theorem their energies follow from the spectrum.
pub(super) fn motion_energy(waves: &[Wave]) -> Vec<Unit> {
    let mut channels = [[[Complex64::ZERO; LAGS]; ORIENTATIONS]; SCALES];
    // Neighbouring channels overlap, so that their gains in power add up to 1.
    let shared =
        |place: f64| [(place.floor(), 1.0 - place + place.floor()), (place.floor() + 1.0, place - place.floor())];
    for wave in waves {
        let scale = 2.0 * (TAU / wave.frequency.norm() / FINEST_PERIOD).log2();
        let orientation = wave.frequency.y.atan2(wave.frequency.x) / PI * ORIENTATIONS as f64;
        for (scale, gain) in shared(scale).into_iter().filter(|(scale, _)| (0.0..SCALES as f64).contains(scale)) {
            for (orientation, tuning) in shared(orientation) {
                let turn = orientation.rem_euclid(2.0 * ORIENTATIONS as f64) as usize;
                for (sum, echo) in channels[scale as usize][turn % ORIENTATIONS].iter_mut().zip(wave.echoes) {
                    *sum += if turn < ORIENTATIONS { echo } else { echo.conj() } * gain * tuning;
                }
            }
        }
    }
    let mut units = Vec::new();
    for (scale, channels) in channels.iter().enumerate() {
        let frequency = TAU / (FINEST_PERIOD * (scale as f64 / 2.0).exp2());
        for (orientation, echoes) in channels.iter().enumerate() {
            let normal = super::towards(-180.0 * orientation as f64 / ORIENTATIONS as f64);
            // The filter lasts `LAGS` frames, so its autocorrelation is a triangle.
            let energy = |rate: f64| {
                let term = |lag: usize| (echoes[lag] * Complex64::cis(rate * lag as f64)).re * (LAGS - lag) as f64;
                echoes[0].re + 2.0 * (1..LAGS).map(term).sum::<f64>() / LAGS as f64
            };
            let rates = (-RATES..=RATES).map(|step| PI * f64::from(step) / f64::from(RATES));
            let energies: Vec<_> = rates.map(|rate| (rate, energy(rate))).collect();
            // Their mean is what flicker with no direction would give.
            let threshold = energies.iter().fold(0.0, |most, (_, energy)| energy.max(most)).midpoint(echoes[0].re);
            let active = energies.into_iter().filter(|(_, energy)| *energy > threshold);
            units.extend(
                active.map(|(rate, energy)| Unit { velocity: normal * rate / frequency, response: energy - threshold }),
            );
        }
    }
    units
}

/// The velocity that the bank signals.
pub(super) fn centre_of_mass(units: &[Unit]) -> Velocity {
    super::combine(units.iter().map(|unit| (unit.velocity, unit.response.powf(-0.5)))).unwrap_or_default()
}

/// The x-t receptive field v·∂g/∂x + ∂g/∂t of a Gaussian g, which motion at `speed` leaves silent.
pub fn oriented_filter(speed: f64) -> Image {
    const SIDE: usize = 65;
    Image::from_fn(SIDE, SIDE, |x, t| {
        let [x, t] = [x, t].map(|index| (index as f64 - (SIDE / 2) as f64) / 10.0);
        -(speed * x + t) * (-0.5 * (x * x + t * t)).exp()
    })
}
