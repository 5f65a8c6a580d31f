//! Reading numbers from replies, and checking them against each other.

use std::ops::RangeInclusive;

use super::Fault;
use crate::colour::Spectrum;

/// A reply of exactly `N` finite numbers joined by commas.
pub fn numbers<const N: usize>(reply: &str) -> Result<[f64; N], Fault> {
    let fields: Option<Vec<f64>> =
        reply.split(',').map(|field| field.trim().parse().ok().filter(|value: &f64| value.is_finite())).collect();
    fields.and_then(|fields| fields.try_into().ok()).ok_or_else(|| Fault::garbled(reply))
}

/// Checks a spectrum against the meter's own luminance, in cd/m². Foot-lamberts would be out by a
/// factor of 3.4, and power per band by 2 or more.
pub fn check_luminance(spectrum: &Spectrum, reported: f64) -> Result<(), Fault> {
    // The meter may integrate on a finer grid than it sends, and clip the noise of a dim reading.
    const TOLERANCE: f64 = 0.05;
    const NOISE: f64 = 0.01;
    let computed = spectrum.luminance();
    if (computed - reported).abs() <= TOLERANCE * reported.abs() + NOISE {
        return Ok(());
    }
    Err(Fault::Inconsistent(format!(
        "the spectrum gives a luminance of {computed:.3} cd/m², but the meter reports {reported:.3}; \
         its units may be wrong, or the reply damaged"
    )))
}

/// The nearest whole rate, if the meter can lock to it.
pub fn whole_rate(refresh_hz: f64, range: RangeInclusive<f64>) -> Result<f64, Fault> {
    let rate = refresh_hz.round();
    range.contains(&rate).then_some(rate).ok_or_else(|| {
        let (lowest, highest) = range.into_inner();
        Fault::Unsuitable(format!("the meter can sync to {lowest}-{highest} Hz, not to {refresh_hz} Hz"))
    })
}
