//! The other tools of a vision lab's textbook: linear systems, ideal observers and estimation.

pub mod classify;
pub mod estimate;
pub mod flow;
mod image;
pub mod linear;
pub mod motion;

pub use image::Image;

/// What is wrong with one input of an analysis.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{input}: {problem}")]
pub struct BadInput {
    /// The input's name, so that the message can go beside its field.
    pub input: &'static str,
    pub problem: String,
}

impl BadInput {
    fn new(input: &'static str, problem: impl Into<String>) -> Self {
        Self { input, problem: problem.into() }
    }
}

/// Squares and sums of numbers up to this size cannot overflow.
const LARGEST: f64 = 1e100;

/// Fails unless there are from 1 to `most` values, all of them finite.
fn check_numbers(input: &'static str, values: &[f64], most: usize) -> Result<(), BadInput> {
    if !(1..=most).contains(&values.len()) {
        return Err(BadInput::new(input, format!("give from 1 to {most} numbers, not {}", values.len())));
    }
    let is_sound = |value: &f64| value.abs() <= LARGEST;
    // The first pass has no early exit, so that it runs on vectors.
    if values.iter().fold(true, |all, value| all & is_sound(value)) {
        return Ok(());
    }
    let at = values.iter().position(|value| !is_sound(value)).unwrap_or(0);
    Err(BadInput::new(
        input,
        format!("number {} is {:e}, and must be finite and below {LARGEST:e}", at + 1, values[at]),
    ))
}
