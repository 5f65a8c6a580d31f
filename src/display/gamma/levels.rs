//! A ramp's readings, sorted, and pooled by level.

/// Drives that round to the same step are one level. This bounds the work for any number of rows.
/// A step is a quarter of an 8-bit code.
const STEPS: f64 = 1020.0;

/// One reading, or the mean of those at one level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub drive: f64,
    pub light: f64,
    /// Of `light`, if the noise is known; otherwise relative to that of a single reading.
    pub variance: f64,
}

/// The level that a drive belongs to.
pub(super) fn step(drive: f64) -> usize {
    (drive * STEPS + 0.5) as usize
}

/// Splits sorted points into levels.
pub(super) fn by_level(points: &[Point]) -> impl Iterator<Item = &[Point]> {
    points.chunk_by(|a, b| step(a.drive) == step(b.drive))
}

/// The mean of some points, each weighted by its precision, which is one over its variance. Precisions add.
pub(super) fn mean(points: &[Point]) -> Point {
    let variance = points.iter().map(|point| point.variance.recip()).sum::<f64>().recip();
    let average = |of: fn(&Point) -> f64| {
        let first = of(&points[0]);
        first + points.iter().map(|point| (of(point) - first) * (variance / point.variance)).sum::<f64>()
    };
    Point { drive: average(|point| point.drive), light: average(|point| point.light), variance }
}

/// One point for each level of sorted points.
pub(super) fn pool(points: &[Point]) -> Vec<Point> {
    by_level(points).map(mean).collect()
}

/// At most `count` points, evenly spread, with both ends.
pub(super) fn thin(points: &[Point], count: usize) -> Vec<Point> {
    let count = count.min(points.len());
    (0..count).map(|index| points[index * (points.len() - 1) / (count - 1).max(1)]).collect()
}

/// The median of at least one value.
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// The SD of normal errors, from the median of their sizes, which outliers barely move.
pub(super) fn robust_sd(errors: impl IntoIterator<Item = f64>) -> f64 {
    /// One over the standard normal distribution's upper quartile.
    const SDS_PER_MEDIAN: f64 = 1.4826;
    SDS_PER_MEDIAN * median(errors.into_iter().map(f64::abs))
}

/// Replaces values by the nearest sequence that never falls (isotonic regression, by pooling adjacent violators).
pub fn make_monotone(values: &mut [f64]) {
    /// Neighbours that are replaced by their mean.
    struct Pool {
        mean: f64,
        length: usize,
    }
    let mut pools: Vec<Pool> = Vec::with_capacity(values.len());
    for &value in values.iter() {
        let mut pool = Pool { mean: value, length: 1 };
        while let Some(earlier) = pools.pop_if(|earlier| earlier.mean > pool.mean) {
            pool.length += earlier.length;
            pool.mean += (earlier.mean - pool.mean) * earlier.length as f64 / pool.length as f64;
        }
        pools.push(pool);
    }
    let mut start = 0;
    for pool in pools {
        values[start..start + pool.length].fill(pool.mean);
        start += pool.length;
    }
}
