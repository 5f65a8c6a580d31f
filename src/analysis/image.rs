//! A grid of numbers.

/// Values row by row, from the top left.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Image {
    pub width: usize,
    pub values: Vec<f64>,
}

impl Image {
    pub fn from_fn(width: usize, height: usize, mut value: impl FnMut(usize, usize) -> f64) -> Self {
        Self { width, values: (0..width * height).map(|at| value(at % width, at / width)).collect() }
    }

    pub fn height(&self) -> usize {
        self.values.len() / self.width.max(1)
    }

    pub fn at(&self, x: usize, y: usize) -> f64 {
        self.values[y * self.width + x]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks_exact(self.width.max(1))
    }

    #[must_use]
    pub fn transposed(&self) -> Self {
        Self::from_fn(self.height(), self.width, |x, y| self.at(y, x))
    }
}
