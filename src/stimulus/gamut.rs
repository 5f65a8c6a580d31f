//! How far the guns can go.

use crate::display::Gun;

/// The largest multiple of `change` that keeps every intensity within 0 to 1, and the gun that
/// sets the limit. A change of nothing has no limit.
pub(super) fn reach(from: [f64; 3], change: [f64; 3]) -> Option<(f64, Gun)> {
    // Rounding error in H⁻¹ must not make a gun that is at its end, and asked for nothing, the limit.
    let negligible = 1e-12 * change.iter().fold(0.0_f64, |most, step| most.max(step.abs()));
    Gun::ALL
        .into_iter()
        .filter(|gun| change[gun.index()].abs() > negligible)
        .map(|gun| {
            let (start, step) = (from[gun.index()], change[gun.index()]);
            (if step > 0.0 { 1.0 - start } else { start } / step.abs(), gun)
        })
        .min_by(|a, b| a.0.total_cmp(&b.0))
}
