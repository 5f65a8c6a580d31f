//! The scale of a table's level column.

use super::{Column, TableError};

/// The top codes of 10, 12, 14 and 16 bits.
const DEEP_CODES: [f64; 4] = [1023.0, 4095.0, 16383.0, 65535.0];

/// Each row's level as a drive from 0 to 1, and the level that stands for full drive.
pub(super) fn drives(
    column: &Column,
    lines: &[usize],
    max_level: Option<f64>,
    warnings: &mut Vec<String>,
) -> Result<(Vec<f64>, f64), TableError> {
    let bad = |row: usize, problem: String| TableError::Cell { line: lines[row], column: column.number, problem };
    let mut levels = Vec::with_capacity(lines.len());
    for (row, level) in column.numbers().unwrap_or_default().iter().enumerate() {
        match *level {
            None => return Err(bad(row, "the level is missing".into())),
            Some(level) if level < 0.0 => return Err(bad(row, format!("level {level} is below 0, which is black"))),
            Some(level) => levels.push(level),
        }
    }
    let top = levels.iter().copied().fold(0.0, f64::max);
    let at_top = |problem: String| bad(levels.iter().position(|&level| level == top).unwrap_or(0), problem);
    let full = match max_level {
        Some(full) if top <= full && full > 0.0 && full.is_finite() => full,
        Some(full) => return Err(at_top(format!("level {top} does not fit a scale of 0 to {full}"))),
        None => full_scale(column, &levels, top, warnings).ok_or_else(|| {
            at_top(format!(
                "the levels end at {top}, which leaves their scale unclear: correct it, or give the level of full \
                 drive with --max-level"
            ))
        })?,
    };
    Ok((levels.iter().map(|level| (level / full).min(1.0)).collect(), full))
}

fn full_scale(column: &Column, levels: &[f64], top: f64, warnings: &mut Vec<String>) -> Option<f64> {
    let is_percent = column.name.contains('%') || column.is_called(&["percent", "pct", "ire"]);
    let mut codes = [255.0].into_iter().chain(DEEP_CODES);
    if let Some(stated) = codes.clone().find(|full| column.name.contains(&full.to_string()) && top <= *full) {
        return Some(stated);
    }
    if top <= 1.0 {
        return Some(1.0);
    }
    if is_percent {
        return (top <= 100.0).then_some(100.0);
    }
    let mut assume = |full: f64, how: String| {
        warnings.push(format!("the levels end at {top}, and {how}: use --max-level if that is wrong"));
        Some(full)
    };
    if top == 100.0 {
        return assume(100.0, "were taken as percentages".into());
    }
    if top > 100.0 && top <= 255.0 {
        return Some(255.0);
    }
    let full = codes.find(|full| (0.85 * full..=full + 1.0).contains(&top))?;
    // A slip such as 1000 for 100 must not pass for a deeper scale.
    let next = levels.iter().copied().filter(|&level| level < top).fold(0.0, f64::max);
    if top == full {
        Some(full)
    } else if next <= 0.3 * top {
        None
    } else if top < full {
        assume(full, format!("were taken as codes from 0 to {full}"))
    } else if levels.contains(&0.0) {
        assume(full, format!("that was taken as {full}, the highest code"))
    } else {
        None
    }
}
