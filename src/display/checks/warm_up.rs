//! Has the light stopped changing?

use super::{Assumption, Check, Distortion, Trace, Verdict};
use crate::display::Reading;
use crate::display::warm_up::{Timed, series};

/// The trend is taken over this long, and stated as the change in as long.
const WINDOW_SECONDS: f64 = 600.0;
/// Fewer leave too little scatter about a line to give its SD.
const FEWEST_READINGS: usize = 6;
/// A short or noisy series must not pass for a steady one, so the verdict is on the change plus this many SDs.
const MARGIN_SDS: f64 = 2.0;

/// The change of light in ten minutes at the present rate, as a fraction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WarmingTrend {
    pub change: f64,
    pub sd: f64,
}

/// `None` until there are enough readings.
///
/// The rate is the least-squares slope of the luminance L on the time t: b = Σ (t − t̄)·L / Σ (t − t̄)².
/// With n readings, its variance is Σ residual² / (n − 2) / Σ (t − t̄)².
pub fn trend(readings: &[Reading]) -> Option<WarmingTrend> {
    let series = series(readings);
    let last = series.last()?;
    let window_start = series.partition_point(|each| each.seconds < last.seconds - WINDOW_SECONDS);
    let latest_start = series.len().checked_sub(FEWEST_READINGS)?;
    let recent = &series[window_start.min(latest_start)..];

    let count = recent.len() as f64;
    let mean_time: f64 = recent.iter().map(|each| each.seconds / count).sum();
    let mean_luminance: f64 = recent.iter().map(|each| each.luminance / count).sum();
    let centred_time = |each: &Timed| each.seconds - mean_time;
    let time_squares: f64 = recent.iter().map(|each| centred_time(each).powi(2)).sum();
    let slope = recent.iter().map(|each| centred_time(each) * each.luminance).sum::<f64>() / time_squares;

    let residual = |each: &Timed| each.luminance - mean_luminance - slope * centred_time(each);
    let residual_squares: f64 = recent.iter().map(|each| residual(each).powi(2)).sum();
    let slope_sd = (residual_squares / (count - 2.0) / time_squares).sqrt();
    let as_change = |rate: f64| rate * WINDOW_SECONDS / last.luminance;
    slope_sd.is_finite().then_some(WarmingTrend { change: as_change(slope), sd: as_change(slope_sd) })
}

/// A light that may be changing too fast, but also not at all, has no verdict.
fn verdict(change: f64, sd: f64) -> Verdict {
    match Verdict::of(change.abs() + MARGIN_SDS * sd, Assumption::WarmUp.about().limits) {
        Verdict::Pass => Verdict::Pass,
        _ => Assumption::WarmUp.verdict(change, sd).max(if change.abs() < 3.0 * sd {
            Verdict::Unsure
        } else {
            Verdict::Warn
        }),
    }
}

/// Whether the light is known to be steady, or as nearly known as a noisy meter will ever show it.
pub fn is_steady(readings: &[Reading]) -> bool {
    /// A longer wait adds next to nothing to the window's readings.
    const NEARLY_FULL: f64 = 0.9;
    let Some(WarmingTrend { change, sd }) = trend(readings) else { return false };
    let series = series(readings);
    let is_full = series[series.len() - 1].seconds - series[0].seconds >= NEARLY_FULL * WINDOW_SECONDS;
    let is_too_noisy = MARGIN_SDS * sd > Assumption::WarmUp.warns_from();
    verdict(change, sd) == Verdict::Pass || (is_full && is_too_noisy && change.abs() < MARGIN_SDS * sd)
}

pub(super) fn check(readings: &[Reading]) -> Option<Check> {
    let WarmingTrend { change, sd } = trend(readings)?;
    let series = series(readings);
    let last = series.last()?;
    let points = series.iter().map(|each| (each.seconds / 60.0, each.luminance / last.luminance - 1.0));
    let plot = vec![Trace::new("background", None, points)];
    let minutes = last.seconds / 60.0;
    let words = |figure: &str| format!("after {minutes:.0} min, the light was changing by {figure} in 10 min");
    let check = Check::new(Assumption::WarmUp, change, sd, words);
    Some(Check { verdict: verdict(change, sd), distortion: Distortion::Gain([change; 3]), plot, ..check })
}
