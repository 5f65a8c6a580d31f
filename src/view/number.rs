//! Numbers with sensible digits.

use std::time::Duration;

/// A number to `digits` significant digits, without an exponent unless it is extreme.
pub fn significant(value: f64, digits: usize) -> String {
    match value.abs() {
        0.0 => "0".into(),
        1e-5..1e9 => {
            let decimals = (digits as f64 - 1.0 - value.abs().log10().floor()).max(0.0) as usize;
            format!("{value:.decimals$}")
        }
        _ => format!("{value:.0$e}", digits - 1),
    }
}

/// A fraction as a percentage with its sign, and never "-0.00".
pub fn signed_percent(fraction: f64) -> String {
    let rounded = (fraction * 1e5).round() / 1e3;
    if rounded == 0.0 { "0.000".into() } else { format!("{rounded:+.3}") }
}

/// Codes as the command line takes them.
pub fn triplet([red, green, blue]: [u16; 3]) -> String {
    format!("{red},{green},{blue}")
}

/// A length of time in its most natural unit.
pub fn span(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ ..90.0 => format!("{seconds:.0} s"),
        seconds @ ..5400.0 => format!("{:.0} min", seconds / 60.0),
        seconds @ ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        seconds => format!("{:.0} days", seconds / 86_400.0),
    }
}

/// A moment in the user's own time zone.
pub fn local_time(moment: jiff::Timestamp) -> String {
    moment.to_zoned(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M %Z").to_string()
}

/// How a warm-up is going.
pub fn steadying(change: Option<f64>) -> String {
    let trend = change.map(|change| format!(": it changes by {:+.2}% in 10 min", change * 100.0)).unwrap_or_default();
    format!("Waiting for steady light{trend}. Enter goes on without waiting.")
}
