//! As much of a singular value decomposition A = U·S·Vᵀ as an estimate needs.

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::{Accum, Col, Mat, MatRef, Par, Side};

use crate::analysis::BadInput;

/// Up to this condition number, going by way of AᵀA still leaves ten digits.
const WELL_CONDITIONED: f64 = 1e3;
/// With fewer unknowns, that way saves no time worth the digits.
const MANY_UNKNOWNS: usize = 16;

pub(super) struct Decomposition {
    /// Largest first.
    pub singular_values: Vec<f64>,
    pub rank: usize,
    /// All of V.
    pub directions: Mat<f64>,
    /// Uᵀ·r
    projected: Col<f64>,
}

impl Decomposition {
    pub fn of(sensors: MatRef<'_, f64>, responses: &Col<f64>) -> Result<Self, BadInput> {
        let (count, unknowns) = sensors.shape();
        if let Some(quick) =
            (count >= unknowns && unknowns >= MANY_UNKNOWNS).then(|| Self::by_gram(sensors, responses)).flatten()
        {
            return Ok(quick);
        }
        let svd = if count >= unknowns { sensors.thin_svd() } else { sensors.svd() };
        let svd = svd.map_err(|_| BadInput::new("sensors", "the numbers are too extreme to decompose"))?;
        let singular_values: Vec<f64> = svd.S().column_vector().iter().copied().collect();
        let floor = singular_values[0] * f64::EPSILON * count.max(unknowns) as f64;
        let rank = singular_values.iter().filter(|&&singular| singular > floor).count();
        Ok(Self { singular_values, rank, directions: svd.V().to_owned(), projected: svd.U().transpose() * responses })
    }

    /// From the eigenvectors of AᵀA, which is several times quicker, unless that would lose too many digits.
    fn by_gram(sensors: MatRef<'_, f64>, responses: &Col<f64>) -> Option<Self> {
        let (unknowns, whole) = (sensors.ncols(), BlockStructure::Rectangular);
        let mut gram = Mat::zeros(unknowns, unknowns);
        matmul(
            &mut gram,
            BlockStructure::TriangularLower,
            Accum::Replace,
            sensors.transpose(),
            whole,
            sensors,
            whole,
            1.0,
            Par::Seq,
        );
        let eigen = gram.self_adjoint_eigen(Side::Lower).ok()?;
        let singular_values: Vec<f64> = eigen.S().column_vector().iter().rev().map(|square| square.sqrt()).collect();
        (singular_values[0] < WELL_CONDITIONED * singular_values[unknowns - 1]).then(|| {
            let directions = eigen.U().reverse_cols().to_owned();
            let pulled = directions.transpose() * (sensors.transpose() * responses);
            let projected = Col::from_fn(unknowns, |at| pulled[at] / singular_values[at]);
            Self { singular_values, rank: unknowns, directions, projected }
        })
    }

    /// The estimate and a root of its covariance. `filter` is given each direction's singular value and place,
    /// and returns what its response is multiplied by, and its SD.
    pub fn solve(&self, filter: impl Fn(f64, usize) -> (f64, f64)) -> (Col<f64>, Mat<f64>) {
        let (unknowns, sensed) = (self.directions.ncols(), self.singular_values.len());
        let filters: Vec<(f64, f64)> =
            (0..unknowns).map(|at| filter(self.singular_values.get(at).copied().unwrap_or(0.0), at)).collect();
        let amounts = Col::from_fn(unknowns, |at| if at < sensed { filters[at].0 * self.projected[at] } else { 0.0 });
        (
            &self.directions * amounts,
            Mat::from_fn(unknowns, unknowns, |row, at| self.directions[(row, at)] * filters[at].1),
        )
    }
}
