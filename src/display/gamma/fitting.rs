//! The steps from a ramp's samples to its fit.

use nalgebra::SMatrix;

use super::estimate::Estimate;
use super::hypotheses::Noise;
use super::levels::{Point, by_level, make_monotone, pool};
use super::outliers::{Cleaned, clean, kept};
use super::trend::Trend;
use super::warnings::{Coverage, Fall, describe};
use super::{Curve, GammaError, GammaFit, MODE_DRIVES, PowerLaw, Sample, ends};

/// A rise below this share of black is drift, as when the meter looks at a steady desktop.
const LEAST_RISE: f64 = 0.02;
/// Further modes would hold only ripples from one drive to the next.
const MOST_MODES: usize = 12;
/// Black, range and γ need a level each.
const FEWEST_LEVELS: usize = 3;
/// A curve is tabulated at every 8-bit code, up to this one.
const TOP_CODE: usize = 255;
/// A ramp must rise by this many times its largest fall.
const RISE_PER_FALL: f64 = 2.0;
/// Bounds on a reading, and on its light and SD in ranges, within which no sum or square overflows or vanishes.
const LARGEST_READING: f64 = 1e300;
const LARGEST_LIGHT: f64 = 1e9;
const LEAST_SD: f64 = 1e-6;
const LARGEST_SD: f64 = 1e6;

/// Fits a ramp, in any order and with any repeats. The noise is inferred from the scatter.
///
/// ```
/// use isocone::display::gamma::{self, Sample};
///
/// let drives = (0..=16).map(|step| f64::from(step) / 16.0);
/// let ramp: Vec<Sample> = drives.map(|drive| Sample { drive, reading: 0.5 + 80.0 * drive.powf(2.2) }).collect();
/// let fit = gamma::fit(&ramp)?;
/// assert!((fit.power_law.gamma - 2.2).abs() < 0.01);
/// assert!((fit.curve.drive(0.5) - 0.73).abs() < 0.01);
/// # Ok::<(), gamma::GammaError>(())
/// ```
pub fn fit(samples: &[Sample]) -> Result<GammaFit, GammaError> {
    fit_ramp(samples, None)
}

/// Fits a ramp, given the SD of each reading's noise in the readings' unit.
pub fn fit_with_noise(samples: &[Sample], noise_sd: &[f64]) -> Result<GammaFit, GammaError> {
    if noise_sd.len() != samples.len() || !noise_sd.iter().all(|sd| (0.0..f64::INFINITY).contains(sd)) {
        return Err(GammaError::BadNoise);
    }
    fit_ramp(samples, Some(noise_sd))
}

/// Fits samples, whose noise is inferred unless `noise_sd` has each one's SD.
fn fit_ramp(samples: &[Sample], noise_sd: Option<&[f64]>) -> Result<GammaFit, GammaError> {
    let is_sound = |sample: &Sample| (0.0..=1.0).contains(&sample.drive) && sample.reading.abs() < LARGEST_READING;
    if let Some(&sample) = samples.iter().find(|sample| !is_sound(sample)) {
        return Err(GammaError::BadSample(sample));
    }
    let mut order: Vec<usize> = (0..samples.len()).collect();
    order.sort_by(|&a, &b| {
        samples[a].drive.total_cmp(&samples[b].drive).then(samples[a].reading.total_cmp(&samples[b].reading))
    });
    let point = |&index: &usize| Point { drive: samples[index].drive, light: samples[index].reading, variance: 1.0 };
    let mut points: Vec<Point> = order.iter().map(point).collect();
    let level_count = by_level(&points).count();
    if level_count < FEWEST_LEVELS {
        return Err(GammaError::TooFewLevels(level_count));
    }

    // From here on, black is near 0 and the range near 1, whatever the readings' unit.
    let guess = Trend::guess(&points).ok_or(GammaError::NoResponse)?;
    let origin = guess.black;
    let unit = guess.range;
    for (point, &index) in points.iter_mut().zip(&order) {
        point.light = ((point.light - origin) / unit).clamp(-LARGEST_LIGHT, LARGEST_LIGHT);
        point.variance = noise_sd.map_or(1.0, |sd| (sd[index] / unit).clamp(LEAST_SD, LARGEST_SD).powi(2));
    }
    let noise = if noise_sd.is_some() { Noise::Known } else { Noise::Unknown };
    let (Cleaned { estimate, left_out, .. }, saturated_from) =
        clean_below_knee(&points, guess.normalised(), noise).ok_or(GammaError::NoResponse)?;
    let knee = saturated_from.unwrap_or(1.0);
    let flat_until = ends::flat_foot(&estimate).map(|drive| drive * knee);
    let rising_part = |drive: f64| (drive.max(flat_until.unwrap_or(0.0)) / knee).min(1.0);

    let levels = pool(&kept(&points, &left_out));
    let mut table = tabulate(&estimate, knee, flat_until);
    // Where no reading is negative, no prediction may be.
    if samples.iter().all(|sample| sample.reading >= 0.0) {
        for light in &mut table {
            *light = light.max(-origin / unit);
        }
    }
    let black = table[0];
    let range = table[TOP_CODE] - table[0];
    let lowest = levels[0];
    let highest = levels[levels.len() - 1];
    let rise = highest.light - lowest.light;
    let fall = largest_fall(&levels);
    if rise <= RISE_PER_FALL * fall.size || rise <= LEAST_RISE * (lowest.light + origin / unit) {
        return Err(GammaError::NoResponse);
    }
    let relative: Vec<f64> = table.iter().map(|light| (light - black) / range).collect();

    let unclipped = &levels[..levels.partition_point(|level| level.drive <= knee).max(FEWEST_LEVELS)];
    let law = Trend::guess(unclipped).unwrap_or(estimate.trend).without_cut_off(unclipped);
    let mut outliers: Vec<usize> = (0..order.len()).filter(|&at| left_out[at]).map(|at| order[at]).collect();
    outliers.sort_unstable();
    let mode_drives = std::array::from_fn(|at| rising_part(at as f64 / (MODE_DRIVES - 1) as f64));
    let mut fit = GammaFit {
        power_law: PowerLaw { alpha: law.range * unit, gamma: law.gamma, beta: origin + law.black * unit },
        curve: Curve::try_from(relative).map_err(|_| GammaError::NoResponse)?,
        black: unit * (black + origin / unit),
        range: range * unit,
        outliers,
        flat_until,
        saturated_from,
        modes: modes(estimate.covariance(mode_drives) / (range * range)),
        warnings: Vec::new(),
        trend: estimate.trend,
    };
    let noise_sd = estimate.noise_variance(&Point { drive: rising_part(fall.to), ..highest }).sqrt();
    let fall = is_worth_a_warning(fall, rise, noise_sd).then_some(fall);
    let coverage = Coverage { levels: levels.len(), lowest: lowest.drive, highest: highest.drive, fall };
    fit.warnings = describe(&fit, samples, &coverage);
    Ok(fit)
}

/// Cleans a ramp and finds its knee. If it has one, the estimate's drives are fractions of the
/// knee's, with the plateau as one level, so that the curve stays smooth right up to the corner.
fn clean_below_knee(points: &[Point], start: Trend, noise: Noise) -> Option<(Cleaned, Option<f64>)> {
    let whole = clean(points, start, noise)?;
    let Some(knee) = ends::knee(&whole, noise) else { return Some((whole, None)) };
    let folded: Vec<Point> =
        points.iter().map(|point| Point { drive: (point.drive / knee).min(1.0), ..*point }).collect();
    let start = Trend::guess(&pool(&kept(&folded, &whole.left_out)))?;
    Some((clean(&folded, start, noise)?, Some(knee)))
}

/// The estimate at every code: level along the foot and beyond the knee, and never falling.
fn tabulate(estimate: &Estimate, knee: f64, flat_until: Option<f64>) -> Vec<f64> {
    let drives = (0..=TOP_CODE).map(|code| (code as f64 / TOP_CODE as f64 / knee).min(1.0));
    let mut table = estimate.without_overshoot(drives);
    if let Some(drive) = flat_until {
        let foot = &mut table[..=(drive * TOP_CODE as f64) as usize];
        let mean = foot.iter().sum::<f64>() / foot.len() as f64;
        foot.fill(mean);
    }
    make_monotone(&mut table);
    table
}

/// The most that a level lies below an earlier one.
fn largest_fall(levels: &[Point]) -> Fall {
    let mut peak = levels[0];
    let mut largest = Fall::default();
    for &level in levels {
        if level.light > peak.light {
            peak = level;
        } else if peak.light - level.light > largest.size {
            largest = Fall { size: peak.light - level.light, from: peak.drive, to: level.drive };
        }
    }
    largest
}

fn is_worth_a_warning(fall: Fall, rise: f64, noise_sd: f64) -> bool {
    /// A smaller share of the rise never is, and a larger one always.
    const NEVER: f64 = 0.02;
    const ALWAYS: f64 = 0.1;
    /// In between, it must be this many SDs, as it is the largest of many differences.
    const SDS: f64 = 8.0;
    fall.size > (NEVER * rise).max(SDS * noise_sd).min(ALWAYS * rise)
}

/// Columns of a pivoted Cholesky factor, until they hold all but a trace of every variance.
pub fn modes(mut covariance: SMatrix<f64, MODE_DRIVES, MODE_DRIVES>) -> Vec<Vec<f64>> {
    /// The share of each variance that may be left out.
    const TRACE: f64 = 0.01;
    /// A smaller variance is rounding error.
    const LEAST_VARIANCE: f64 = 1e-14;
    let variances = covariance.diagonal().map(|variance| variance.max(LEAST_VARIANCE));
    let mut modes = Vec::new();
    while modes.len() < MOST_MODES {
        let (pivot, share) = covariance.diagonal().component_div(&variances).argmax();
        if share < TRACE || share.is_nan() {
            break;
        }
        let mode = covariance.column(pivot) / covariance[(pivot, pivot)].sqrt();
        // Takes away mode·modeᵀ.
        covariance.ger(-1.0, &mode, &mode, 1.0);
        modes.push(mode.as_slice().to_vec());
    }
    modes
}
