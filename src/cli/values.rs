//! Options' values, checked before any work starts.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::display::Depth;

/// Exactly `N` values joined by commas.
pub fn list<T: FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let kind = if "0.5".parse::<T>().is_ok() { "a number" } else { "a whole number from 0 to 65535" };
    let values = text.split(',').map(|item| item.trim().parse().map_err(|_| format!("'{item}' is not {kind}")));
    let values = values.collect::<Result<Vec<T>, _>>()?;
    let count = values.len();
    values.try_into().map_err(|_| format!("give {N} numbers joined by commas, not {count}"))
}

/// A reader of `N` numbers within `range`.
pub fn numbers<const N: usize>(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<[f64; N], String> + Clone {
    move |text| {
        let values: [f64; N] = list(text)?;
        match values.iter().find(|value| !range.contains(value)) {
            Some(value) => Err(outside(value, &range)),
            None => Ok(values),
        }
    }
}

/// A reader of one number within `range`.
pub fn number(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| numbers::<1>(range.clone())(text).map(|[value]| value)
}

/// Bits per gun.
pub fn depth(text: &str) -> Result<Depth, String> {
    text.parse::<u8>().map_err(|_| "give a whole number from 8 to 16".to_owned())?.try_into()
}

fn outside(value: impl Display, range: &RangeInclusive<f64>) -> String {
    format!("{value} is outside {} to {}", range.start(), range.end())
}
