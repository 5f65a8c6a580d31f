//! The daily check's result.

use super::number::significant;
use super::{Chart, Ink, Stroke, Table};
use crate::display::checks::Verdict;
use crate::display::daily::{Channel, Judgement, LIMITS, channel_name};

/// The verdict in a line.
pub fn headline(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "PASS: the profile still holds.",
        Verdict::Unsure | Verdict::Warn => "WARN: the display has changed a little.",
        Verdict::Fail => "FAIL: do not rely on this profile today.",
    }
}

pub fn patches(judgement: &Judgement) -> Table {
    let has_colour = judgement.probes.iter().any(|probe| probe.colour_change.is_some());
    let columns = ["", "profile", "today", "change", "of colour"];
    let mut table = Table::new("Today's light, in cd/m²", &columns[..if has_colour { 5 } else { 4 }]);
    for probe in &judgement.probes {
        let today = probe.measured.map_or("too dim".into(), |seen| significant(seen, 4));
        let change = probe.change.map(|change| format!("{:+.2}%", change * 100.0)).unwrap_or_default();
        let colour = probe.colour_change.map(|change| format!("{:.2}%", change * 100.0)).unwrap_or_default();
        let cells = [significant(probe.expected, 4), today, change].into_iter().chain(has_colour.then_some(colour));
        table.row(probe.levels.to_string(), cells);
    }
    table
}

pub fn chart(judgement: &Judgement) -> Chart {
    let mut chart = Chart::new("Today against the profile", "Level (0-255)", "Change (%)");
    for Channel { gun, probes } in judgement.channels() {
        let level = |levels: [f64; 3]| levels.into_iter().fold(0.0, f64::max);
        let colours = probes.iter().filter_map(|probe| Some([level(probe.levels.0), probe.colour_change? * 100.0]));
        let points = || probes.iter().filter_map(|probe| Some([level(probe.levels.0), probe.change? * 100.0]));
        let (name, ink) = (channel_name(gun), gun.map_or(Ink::Plain, Ink::from));
        chart.add(name, ink, Stroke::Thin, points()).add(name, ink, Stroke::Markers, points());
        chart.add(format!("colour of {name}"), ink, Stroke::Crosses, colours);
    }
    for side in [-100.0, 100.0] {
        chart.add("size that warns", Ink::Faint, Stroke::Thin, [0.0, 255.0].map(|level| [level, side * LIMITS[0]]));
    }
    chart
}
