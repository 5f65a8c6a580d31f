//! Reading numbers from replies, and making sure of them. No meter sends a checksum.

use std::ops::RangeInclusive;

use super::Fault;
use crate::display::Light;

/// A finite number, which may be padded, even between its sign and its digits.
pub fn number(field: &str) -> Result<f64, Fault> {
    let digits = field.trim_start_matches([' ', '+', '-']).trim();
    let sign = if field.trim_start().starts_with('-') { -1.0 } else { 1.0 };
    let value = digits.parse().ok().filter(|value: &f64| value.is_finite());
    value.map(|value| sign * value).ok_or_else(|| Fault::garbled(field))
}

/// A reply of exactly `N` finite numbers joined by commas.
pub fn numbers<const N: usize>(reply: &str) -> Result<[f64; N], Fault> {
    let fields: Option<Vec<f64>> = reply.split(',').map(|field| number(field).ok()).collect();
    fields.and_then(|fields| fields.try_into().ok()).ok_or_else(|| Fault::garbled(reply))
}

/// What follows `OK00` in a reply of Konica Minolta's kind. `meaning` explains any other code.
pub fn after_ok(reply: &str, meaning: fn(&str) -> &'static str) -> Result<&str, Fault> {
    match reply.split_once(',').unwrap_or((reply, "")) {
        ("OK00", rest) => Ok(rest),
        (code, _) if code.len() == 4 && (code.starts_with("ER") || code.starts_with("OK")) => {
            Err(Fault::Reported { code: code.into(), meaning: meaning(code) })
        }
        _ => Err(Fault::garbled(reply)),
    }
}

/// Asks for something that never changes, until two answers are the same.
pub fn confirmed<T: PartialEq>(ask: impl FnMut() -> Result<T, Fault>) -> Result<T, Fault> {
    agreed(ask, T::eq)
}

/// Has the meter measure the refresh rate, until two answers agree.
pub fn confirmed_rate(ask: impl FnMut() -> Result<Option<f64>, Fault>) -> Result<Option<f64>, Fault> {
    agreed(ask, |a, b| a.zip(*b).map_or(a == b, |(a, b)| (a / b - 1.0).abs() < 0.005))
}

fn agreed<T>(mut ask: impl FnMut() -> Result<T, Fault>, agree: impl Fn(&T, &T) -> bool) -> Result<T, Fault> {
    let mut answers = vec![ask()?];
    for _ in 0..2 {
        let answer = ask()?;
        if answers.iter().any(|earlier| agree(earlier, &answer)) {
            return Ok(answer);
        }
        answers.push(answer);
    }
    Err(Fault::Inconsistent("the meter gave three different answers; check the cable".into()))
}

/// One reading that another vouches for, from a quick meter that stores none.
///
/// Two that agree closely will do. Otherwise a third is taken, and the middle one counts.
pub fn vouched(mut read: impl FnMut() -> Result<Light, Fault>) -> Result<Light, Fault> {
    let values = |light: &Light| light.xyz().map_or([light.luminance().unwrap_or(0.0); 3], |xyz| xyz.0);
    let gap = |a: &Light, b: &Light| values(a).iter().zip(values(b)).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    let size = |light: &Light| gap(light, &Light::BelowRange);
    let mut read = || read().map(|light| if light.luminance() > Some(0.0) { light } else { Light::BelowRange });

    let (first, second) = (read()?, read()?);
    if gap(&first, &second) <= 0.003 * size(&first) {
        return Ok(first);
    }
    let lights = [first, second, read()?];
    let gaps = |at: usize| [1, 2].map(|offset| gap(&lights[at], &lights[(at + offset) % 3]));
    let total = |at: &usize| gaps(*at).iter().sum::<f64>();
    let middle = (0..3).min_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or(0);
    if gaps(middle).iter().any(|gap| *gap <= 0.05 * size(&lights[middle]) + 0.05) {
        return Ok(lights[middle].clone());
    }
    let [a, b, c] = &lights;
    Err(Fault::Inconsistent(format!("three readings in a row disagree: {a}, {b} and {c}")))
}

/// The refresh rate, or the largest whole fraction of it that the meter can lock to. An exposure
/// of whole periods of that fraction takes in whole frames too.
pub fn lockable_rate(refresh_hz: f64, range: RangeInclusive<f64>) -> Result<f64, Fault> {
    let (lowest, highest) = range.into_inner();
    let rate = refresh_hz / (refresh_hz / highest).ceil();
    if rate.round() >= lowest {
        return Ok(rate.max(lowest));
    }
    Err(Fault::Unsuitable(format!(
        "the meter can sync to {lowest}-{highest} Hz, not to {refresh_hz} Hz; \
         if the display does not flicker, give any refresh rate in that range"
    )))
}
