//! The tables in `assets/`, built into the program.

use std::array::from_fn;

use super::Spectrum;

/// Some functions of wavelength on one grid.
pub(super) struct Tabulated<const N: usize = 3>(pub [Spectrum; N]);

impl<const N: usize> Tabulated<N> {
    /// Reads a built-in table: a header, then a wavelength and `N` values per line.
    pub fn parse(asset: &str) -> Self {
        let rows: Vec<Vec<f64>> = asset
            .lines()
            .skip(1)
            .map(|line| line.split(',').map(|cell| cell.parse().expect("assets hold numbers")).collect())
            .collect();
        let (start, step) = (rows[0][0], rows[1][0] - rows[0][0]);
        Self(from_fn(|column| {
            Spectrum::per_nm(start, step, rows.iter().map(|row| row[column + 1]).collect())
                .expect("assets hold spectra")
        }))
    }

    /// Each function's response to a light.
    pub fn respond(&self, light: &Spectrum) -> [f64; N] {
        self.0.each_ref().map(|weight| light.weighted_by(weight))
    }
}
