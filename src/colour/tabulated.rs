//! The tables in `assets/`, built into the program.

use super::Spectrum;

/// Three functions of wavelength on one grid.
pub(super) struct Tabulated(pub [Spectrum; 3]);

impl Tabulated {
    /// Reads a built-in table: a header, then a wavelength and three values per line.
    pub fn parse(asset: &str) -> Self {
        let rows: Vec<Vec<f64>> = asset
            .lines()
            .skip(1)
            .map(|line| line.split(',').map(|cell| cell.parse().expect("assets hold numbers")).collect())
            .collect();
        let (start, step) = (rows[0][0], rows[1][0] - rows[0][0]);
        Self([1, 2, 3].map(|column| {
            Spectrum::per_nm(start, step, rows.iter().map(|row| row[column]).collect()).expect("assets hold spectra")
        }))
    }

    /// The three responses to a light.
    pub fn respond(&self, light: &Spectrum) -> [f64; 3] {
        self.0.each_ref().map(|weight| light.weighted_by(weight))
    }
}
