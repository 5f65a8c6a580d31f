//! Does a mixture give the sum of its guns?

use super::{Assumption, Check, Verdict};
use crate::display::calibration::Ramps;
use crate::display::signal::mean_signal;
use crate::display::{Levels, Purpose};

pub(super) fn check(ramps: &Ramps) -> Option<Check> {
    let whites = ramps.points.iter().filter(|point| point.purpose != Purpose::Ramp && point.levels == Levels::WHITE);
    let figure = mean_signal(whites)?.y / ramps.predict(Levels::WHITE).y - 1.0;
    Some(Check {
        assumption: Assumption::PhosphorIndependence,
        verdict: Verdict::of(figure, [0.015, 0.025]),
        figure,
        finding: format!("white differs from the sum of the guns by {:+.2}%", figure * 100.0),
    })
}
