//! A movie as a sum of drifting gratings.

use std::collections::VecDeque;
use std::f64::consts::{PI, TAU};

use rustfft::FftPlanner;
use rustfft::num_complex::{Complex32, Complex64};

use super::{Clip, Constraint, Velocity};
use crate::analysis::Image;
use crate::cancel::{Cancel, Cancelled};

/// Larger frames are cut into tiles, whose spectra are pooled.
const TILE: usize = 256;
/// Each frame is compared with itself and those before it: this many in all.
pub(super) const LAGS: usize = 5;

/// One spatial frequency of a movie.
#[derive(Clone, Copy, Default)]
pub(super) struct Wave {
    /// In radians per pixel. It is measured from the change of phase between neighbouring pixels, so what
    /// a grating leaks into other bins still has the grating's frequency.
    pub frequency: Velocity,
    /// Its correlation over time, by lag. At 0 this is its share of the squared contrast.
    pub echoes: [Complex64; LAGS],
}

impl Wave {
    fn power(&self) -> f64 {
        self.echoes[0].re
    }
}

/// The two-dimensional transform, which comes out transposed.
fn transform(planner: &mut FftPlanner<f32>, mut values: Vec<Complex32>, width: usize) -> Vec<Complex32> {
    let (height, mut turned) = (values.len() / width, Vec::with_capacity(values.len()));
    planner.plan_fft_forward(width).process(&mut values);
    (0..width).for_each(|x| turned.extend(values[x..].iter().step_by(width)));
    planner.plan_fft_forward(height).process(&mut turned);
    turned
}

fn hann(count: usize) -> Vec<f32> {
    (0..count).map(|at| (PI * (at + 1) as f64 / (count + 1) as f64).sin().powi(2) as f32).collect()
}

/// The waves that have any contrast. Each stands for itself and its mirror image.
pub(super) fn waves(clip: &Clip, cancel: &Cancel) -> Result<Vec<Wave>, Cancelled> {
    let (width, height) = (clip.width().min(TILE), clip.height().min(TILE));
    let (across, down, mut planner) = (hann(width), hann(height), FftPlanner::new());
    let starts = |whole: usize, part: usize| (0..whole).step_by(part).map(move |start| start.min(whole - part));
    // Per bin: the echoes, then the correlations with the next pixel along x and along y.
    let mut sums = vec![[Complex64::ZERO; LAGS + 2]; (width / 2 + 1) * height];
    for (left, top) in starts(clip.width(), width).flat_map(|x| starts(clip.height(), height).map(move |y| (x, y))) {
        let mut past = VecDeque::new();
        for frame in clip.frames() {
            cancel.check()?;
            let [here, right, below] = [(0, 0), (1, 0), (0, 1)].map(|(dx, dy)| {
                let mut tile = Vec::with_capacity(width * height);
                for y in 0..height {
                    let row = frame.row_near(top + y, dy);
                    tile.extend((0..width).map(|x| row[(left + x + dx).min(row.len() - 1)]));
                }
                let weights = || down.iter().flat_map(|down| across.iter().map(move |across| across * down));
                let total = tile.iter().zip(weights()).map(|(value, weight)| f64::from(value * weight)).sum::<f64>();
                let mean = (total * 4.0 / ((width + 1) * (height + 1)) as f64) as f32;
                let windowed = tile.iter().zip(weights()).map(|(value, weight)| ((value - mean) * weight).into());
                transform(&mut planner, windowed.collect(), width)
            });
            past.truncate(LAGS - 1);
            past.push_front(here);
            let lagged = past.iter().enumerate().map(|(lag, earlier)| (lag, &past[0], earlier));
            for (slot, later, earlier) in lagged.chain([(LAGS, &right, &past[0]), (LAGS + 1, &below, &past[0])]) {
                for (sum, (later, earlier)) in sums.iter_mut().zip(later.iter().zip(earlier)) {
                    let product = later * earlier.conj();
                    sum[slot] += Complex64::new(product.re.into(), product.im.into());
                }
            }
        }
    }
    // The first column holds its own mirror images.
    sums[..height].iter_mut().flatten().for_each(|sum| *sum /= 2.0);
    let total: f64 = sums.iter().map(|sum| sum[0].re).sum();
    let wave = |sum: &[Complex64; LAGS + 2]| Wave {
        frequency: Velocity::new(sum[LAGS].arg(), sum[LAGS + 1].arg()),
        echoes: std::array::from_fn(|lag| sum[lag] * clip.contrast().powi(2) / total),
    };
    let is_there = |wave: &Wave| wave.power() > 1e-9 * clip.contrast().powi(2) && wave.frequency.norm() > 1e-3;
    Ok(sums.iter().map(wave).filter(is_there).collect())
}

/// A constraint line for each of the strongest orientations. A wave's jump is known only up to whole
/// cycles, so the one nearest to `guide` is taken.
pub(super) fn constraints(waves: &[Wave], guide: Velocity) -> Vec<Constraint> {
    const MOST: usize = 8;
    /// Orientations within this many degrees make one line.
    const WIDTH: usize = 7;
    /// Weaker orientations than this share of the first are left out.
    const WEAKEST: f64 = 0.05;
    let mut by_degree = vec![Vec::new(); 180];
    for wave in waves {
        let degrees = wave.frequency.y.atan2(wave.frequency.x).to_degrees().round();
        by_degree[degrees.rem_euclid(180.0) as usize].push(wave);
    }
    // Edges count for more than shading, but not for so much more that noise prevails.
    let weight = |wave: &Wave| wave.power() * wave.frequency.norm() * (-wave.frequency.norm_squared() / 2.0).exp();
    let mut masses: Vec<f64> = by_degree.iter().map(|waves| waves.iter().map(|wave| weight(wave)).sum()).collect();
    let near = |degree: usize, width: usize| (degree + 180 - width..=degree + 180 + width).map(|near| near % 180);
    let (mut lines, mut strongest) = (Vec::new(), 0.0_f64);
    while lines.len() < MOST {
        let mass = |degree: usize| near(degree, 2).map(|near| masses[near]).sum::<f64>();
        let peak = (0..180).max_by(|&a, &b| mass(a).total_cmp(&mass(b))).unwrap_or(0);
        strongest = strongest.max(mass(peak));
        if mass(peak) <= WEAKEST * strongest {
            break;
        }
        let axis = super::towards(-(peak as f64));
        let (mut frequency, mut advance, mut power) = (Velocity::zeros(), 0.0, 0.0);
        for degree in near(peak, WIDTH) {
            masses[degree] = 0.0;
            for wave in std::mem::take(&mut by_degree[degree]) {
                let (expected, measured) = (wave.frequency.dot(&guide), -wave.echoes[1].arg());
                let share = weight(wave) * wave.frequency.dot(&axis).signum();
                frequency += wave.frequency * share;
                advance += (measured + TAU * ((expected - measured) / TAU).round()) * share;
                power += wave.power();
            }
        }
        let (normal, speed) = (frequency.normalize() * advance.signum(), advance.abs() / frequency.norm());
        lines.push(Constraint { normal, speed, contrast: power.sqrt() });
    }
    lines
}

/// The amplitude spectrum of a space-time slice, with zero in the middle and half a cycle per sample at the edges.
pub fn space_time_spectrum(slice: &Image) -> Image {
    let (width, height) = (slice.width, slice.height());
    let mean = slice.values.iter().sum::<f64>() / slice.values.len() as f64;
    // Padding makes a short movie's picture as tall as a long one's.
    let tall = height.max(width.min(TILE));
    let (across, down, mut values) = (hann(width), hann(height), vec![Complex32::ZERO; width * tall]);
    for (at, (value, light)) in values.iter_mut().zip(&slice.values).enumerate() {
        value.re = (light - mean) as f32 * across[at % width] * down[at / width];
    }
    let spectrum = transform(&mut FftPlanner::new(), values, width);
    let centred = |index: usize, count: usize| (index + count.div_ceil(2)) % count;
    Image::from_fn(width, tall, |x, t| spectrum[centred(x, width) * tall + centred(t, tall)].norm().into())
}
