//! Tables and charts of the checks.

use super::{Chart, Ink, Stroke, Table};
use crate::display::UnitOfLight;
use crate::display::checks::{Assumption, Check, Verdict};
use crate::profile::Profile;

/// What a check's departure does to a stimulus.
pub fn cost(check: &Check) -> String {
    let condition = if check.left.is_some() { " if not corrected" } else { "" };
    format!("{:.2} points of cone contrast{condition}", check.cost * 100.0)
}

/// Why an assumption has no verdict.
pub fn not_measured(assumption: Assumption) -> String {
    format!("not measured: it needs {}", assumption.about().needs)
}

/// Every assumption on a line, with advice under those that do not hold.
pub fn summary(profile: &Profile) -> Table {
    let mut table = Table::new("Checks (the cost is the worst error in 10% L, 10% M or 50% S)", &[]);
    for assumption in Assumption::ALL {
        let Some(check) = profile.check(assumption) else {
            table.fact(assumption.about().title, not_measured(assumption));
            continue;
        };
        table.fact(assumption.about().title, format!("{}: {}; costs {}", check.verdict, check.account(), cost(check)));
        if check.verdict != Verdict::Pass {
            table.fact("", check.advice());
        }
    }
    table
}

pub fn chart(check: &Check, unit: UnitOfLight) -> Chart {
    const INKS: [Ink; 6] = [Ink::Plain, Ink::Accent, Ink::Blue, Ink::Green, Ink::Red, Ink::Faint];
    let about = check.assumption.about();
    let [x_label, y_label] = check.assumption.axis_labels(unit);
    let mut chart = Chart::new(about.title, x_label, y_label);
    for (trace, ink) in check.plot.iter().zip(INKS.into_iter().cycle()) {
        let stroke = if trace.is_line { Stroke::Line } else { Stroke::Markers };
        chart.add(&trace.name, trace.gun.map_or(ink, Ink::from), stroke, trace.points.iter().copied());
    }
    // The limit sets the scale, so that mere noise looks as small as it is.
    let along = || check.plot.iter().flat_map(|trace| &trace.points).map(|point| point[0]);
    let ends = [along().fold(f64::INFINITY, f64::min), along().fold(f64::NEG_INFINITY, f64::max)];
    let ends = if ends[0] < ends[1] { ends } else { [0.0, 255.0] };
    let (limit, sides): (f64, &[f64]) = match check.assumption {
        Assumption::PhosphorConstancy => (about.limits[0], &[1.0]),
        Assumption::SpatialIndependence => (about.limits[0] / 2.0, &[-1.0, 1.0]),
        _ => (about.limits[0], &[-1.0, 1.0]),
    };
    for side in sides {
        chart.add("size that warns", Ink::Faint, Stroke::Thin, ends.map(|x| [x, side * limit * 100.0]));
    }
    chart
}
