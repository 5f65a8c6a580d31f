//! Readings as three numbers, so that one fit serves every kind of meter.

use std::collections::HashMap;

use nalgebra::{Matrix3, Vector3};

use super::{Gun, Levels, Light, Patch, Purpose, Reading};

/// CIE XYZ. A photometer's reading has Y alone.
pub type Signal = Vector3<f64>;

pub(super) fn signal(light: &Light) -> Option<Signal> {
    match light.xyz() {
        Some(xyz) => Some(xyz.0.into()),
        None => light.luminance().map(|luminance| Signal::new(0.0, luminance, 0.0)),
    }
}

/// A reading that is kept, within the meter's range, and from after the warm-up.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// Its place among all the readings.
    pub index: usize,
    pub purpose: Purpose,
    pub patch: Patch,
    pub seconds: f64,
    pub signal: Signal,
}

impl Point {
    pub fn all(readings: &[Reading]) -> Vec<Self> {
        let mut points = Vec::new();
        for (index, reading) in readings.iter().enumerate() {
            if !reading.is_kept() || reading.purpose == Purpose::WarmUp {
                continue;
            }
            let Some(signal) = signal(&reading.light) else { continue };
            let Reading { purpose, patch, seconds, .. } = *reading;
            points.push(Self { index, purpose, patch, seconds, signal });
        }
        points
    }

    pub fn levels(&self) -> Levels {
        self.patch.levels
    }

    /// One gun's level, from 0 to 255.
    pub fn level(&self, gun: Gun) -> f64 {
        self.levels().0[gun.index()]
    }

    /// One gun's level as a fraction of full drive.
    pub fn drive(&self, gun: Gun) -> f64 {
        self.levels().drives()[gun.index()]
    }

    pub fn is_black(&self) -> bool {
        self.purpose == Purpose::Ramp && self.levels() == Levels::BLACK
    }

    /// Whether the model describes it, and several guns are on.
    pub fn is_mixture(&self) -> bool {
        self.purpose.is_plain() && self.levels().0.iter().filter(|&&level| level > 0.0).count() > 1
    }

    /// Whether each gun is off or at full drive.
    pub fn is_corner(&self) -> bool {
        self.levels().0.iter().all(|&level| level == 0.0 || level == Levels::MAX)
    }

    pub fn is_ramp_of(&self, gun: Gun) -> bool {
        self.purpose == Purpose::Ramp && self.levels().lone_gun() == Some(gun)
    }
}

pub(super) fn mean_signal<'a>(points: impl IntoIterator<Item = &'a Point>) -> Option<Signal> {
    let mut sum = Signal::zeros();
    let mut count = 0.0;
    for point in points {
        sum += point.signal;
        count += 1.0;
    }
    (count > 0.0).then(|| sum / count)
}

/// Levels in a form that can be looked up.
pub(super) fn key(levels: Levels) -> [u64; 3] {
    // Adding zero turns -0 into 0.
    levels.0.map(|level| (level + 0.0).to_bits())
}

/// All the readings of one patch.
#[derive(Clone, Copy, Debug)]
pub(super) struct PatchMean {
    /// The first of them, with the mean of their signals.
    pub point: Point,
    pub count: usize,
}

/// One mean for each different patch, in the order in which they were first read.
pub(super) fn by_patch<'a>(points: impl Iterator<Item = &'a Point>) -> Vec<PatchMean> {
    let mut means: Vec<PatchMean> = Vec::new();
    let mut places: HashMap<_, Vec<usize>> = HashMap::new();
    for point in points {
        let alike = places.entry([point.levels(), point.patch.surround].map(key)).or_default();
        match alike.iter().copied().find(|&place| means[place].point.patch == point.patch) {
            Some(place) => {
                let mean = &mut means[place];
                mean.count += 1;
                mean.point.signal += (point.signal - mean.point.signal) / mean.count as f64;
            }
            None => {
                alike.push(means.len());
                means.push(PatchMean { point: *point, count: 1 });
            }
        }
    }
    means
}

/// The signals of black and of each gun at full drive.
#[derive(Clone, Copy, Debug)]
pub struct Basis {
    pub ambient: Signal,
    /// Less the ambient.
    pub guns: [Signal; 3],
}

impl Basis {
    /// Whether the meter tells colours apart.
    pub fn has_colour(&self) -> bool {
        self.guns.iter().any(|gun| gun.x != 0.0)
    }

    /// The signal s = ambient + G·e of the guns at the intensities e, where G has the guns as its columns.
    pub fn mix(&self, intensities: [f64; 3]) -> Signal {
        self.ambient + Matrix3::from_columns(&self.guns) * Signal::from(intensities)
    }

    /// The intensities e = G⁻¹·(s − ambient) that give a signal. A photometer cannot tell them.
    pub fn unmix(&self, signal: Signal) -> Option<[f64; 3]> {
        Some((Matrix3::from_columns(&self.guns).try_inverse()? * (signal - self.ambient)).into())
    }

    /// The intensity of a gun g that is on alone, by least squares: (s − ambient)·g / |g|².
    pub fn project(&self, gun: Gun, signal: Signal) -> f64 {
        let full = self.guns[gun.index()];
        (signal - self.ambient).dot(&full) / full.norm_squared()
    }
}
