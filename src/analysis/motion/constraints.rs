//! Lines in velocity space, and the ways to combine them.

use nalgebra::Matrix2;

use super::Velocity;

/// What a grating or an edge tells of velocity: `normal · v = speed`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constraint {
    /// A unit vector.
    pub normal: Velocity,
    pub speed: f64,
    pub contrast: f64,
}

impl Constraint {
    pub fn normal_velocity(&self) -> Velocity {
        self.normal * self.speed
    }
}

/// The mean of the normal velocities, or zero if there are none.
pub fn vector_average(constraints: &[Constraint]) -> Velocity {
    combine(constraints.iter().map(|constraint| (constraint.normal_velocity(), 1.0))).unwrap_or_default()
}

/// The most probable value, from Gaussian cues that are each a value and its SD.
pub fn combine(cues: impl IntoIterator<Item = (Velocity, f64)>) -> Option<Velocity> {
    let add =
        |(sum, total): (Velocity, f64), (value, sd): (Velocity, f64)| (sum + value * sd.powi(-2), total + sd.powi(-2));
    let (sum, total) = cues.into_iter().fold((Velocity::zeros(), 0.0), add);
    (total > 0.0).then(|| sum / total)
}

/// A Gaussian likelihood of velocity: its logarithm is `(pull · v − v · precision · v / 2) / σ²`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Likelihood {
    /// Σ c² n nᵀ, over gratings of contrast c and normal n.
    pub precision: Matrix2<f64>,
    /// Σ c² s n, where s is the speed along the normal.
    pub pull: Velocity,
}

impl Likelihood {
    pub fn of(constraints: &[Constraint]) -> Self {
        constraints.iter().fold(Self::default(), |sum, &Constraint { normal, speed, contrast }| Self {
            precision: sum.precision + normal * normal.transpose() * contrast.powi(2),
            pull: sum.pull + normal * speed * contrast.powi(2),
        })
    }

    /// That of the same stimulus with its contrast multiplied by `factor`.
    #[must_use]
    pub fn at_contrast(&self, factor: f64) -> Self {
        Self { precision: self.precision * factor.powi(2), pull: self.pull * factor.powi(2) }
    }

    /// The posterior's peak under a prior for slow speeds (Weiss, Simoncelli and Adelson 2002).
    /// `k` is σ over the prior's SD, and so the contrast at which a grating seems half as fast.
    pub fn with_slow_prior(&self, k: f64) -> Velocity {
        (self.precision + Matrix2::identity() * k * k).lu().solve(&self.pull).unwrap_or_default()
    }

    /// The intersection of constraints. Where the lines are parallel, it is the slowest point on them.
    pub fn intersection(&self) -> Velocity {
        /// Two equal gratings this weakly constraining are 3.6° apart.
        const PARALLEL: f64 = 1e-3;
        self.precision.pseudo_inverse(PARALLEL * self.precision.trace()).unwrap_or_default() * self.pull
    }
}
