//! Tables and charts of a profile.

use super::number::{local_time, significant, triplet};
use super::{Chart, Ink, Stroke, Table};
use crate::colour::{CONE_NAMES, Observer, Spectrum, Xyz, spectrum_locus};
use crate::display::gamma::brightness;
use crate::display::luminances_in_mixtures;
use crate::display::{ConeMatrix, Gun, Levels, Light, Luminances, Model, Purpose, Reading, Spectra, UnitOfLight};
use crate::instrument::Identity;
use crate::profile::{Conditions, Import, Profile};
use crate::stimulus::cost_of_additive_part;

const LEVEL_AXIS: &str = "Level (0-255)";

pub fn conditions(profile: &Profile) -> Table {
    let Conditions { date, setup, mode, meter, sync_hz, settle_ms, plan, .. } = &profile.conditions;
    let [x, y] = setup.region.centre.map(|place| place * 100.0);
    let warming = profile.readings.iter().filter(|reading| reading.purpose == Purpose::WarmUp).count();
    let rejected = profile.readings.iter().filter(|reading| !reading.is_kept()).count();
    let mut table = Table::new("Conditions", &[]);
    table.fact("Display", format!("{}{}", profile.name(), if profile.is_simulated() { " (simulated)" } else { "" }));
    table.fact("Checksum", profile.checksum());
    if let Some(Import { file, format, has_date, has_background, remarks, .. }) = profile.import() {
        table
            .fact("Imported from", format!("{file} ({format})"))
            .fact(if *has_date { "Date" } else { "Imported on" }, local_time(*date))
            .fact("Monitor", mode)
            .fact("Video table", &mode.video_table)
            .fact("Background", if *has_background { setup.background.to_string() } else { String::new() })
            .fact("Meter", meter)
            .fact("Readings", format!("{}, {rejected} left out", profile.readings.len()))
            .fact("Notes", &setup.notes);
        for (at, remark) in remarks.iter().enumerate() {
            table.fact(&format!("Remark {}", at + 1), remark);
        }
        return table;
    }
    table
        .fact("Date", local_time(*date))
        .fact("Monitor", mode)
        .fact("Video table", &mode.video_table)
        .fact("Knobs", &setup.knobs)
        .fact(
            "Patch",
            format!("{:.0}% of the shorter side, at {x:.0}% across and {y:.0}% down", setup.region.size * 100.0),
        )
        .fact("Background", setup.background)
        .fact("Meter", meter)
        .fact("Sync", sync_hz.map_or("none".into(), |hz| format!("{hz:.2} Hz")))
        .fact("Settling", format!("{settle_ms} ms"))
        .fact(
            "Plan",
            format!(
                "{plan}: {} readings, {rejected} left out, and {warming} of the warm-up",
                profile.readings.len() - warming
            ),
        )
        .fact("Notes", &setup.notes);
    table
}

/// Luminance and chromaticity of the guns, white, black and the usual background.
pub fn lights(profile: &Profile) -> Table {
    let model = &profile.model;
    let half = model.half_light(profile.depth());
    let columns = ["", profile.luminance_unit(), "x", "y"];
    let mut table = Table::new(estimated("Light", profile), &columns[..if model.spectra().is_ok() { 4 } else { 2 }]);
    let mut add = |name: String, luminance: Option<f64>, light: Option<&Spectrum>| {
        let xy = light.and_then(|light| Xyz::of(light).xy()).into_iter().flatten().map(|value| format!("{value:.4}"));
        if let Some(luminance) = luminance {
            table.row(name, [significant(luminance, 4)].into_iter().chain(xy));
        }
    };
    for gun in Gun::ALL {
        let luminance = model.luminances().guns.map(|guns| guns[gun.index()]);
        add(gun.to_string(), luminance, model.spectra().ok().map(|spectra| &spectra.guns[gun.index()]));
    }
    let half = (format!("half light, {}", triplet(half)), Levels::from_codes(half, profile.depth()));
    for (name, levels) in [("ambient".into(), Levels::BLACK), ("white".into(), Levels::WHITE), half] {
        add(name, model.luminance(levels), model.light(levels).ok().as_ref());
    }
    table
}

/// The lights, the power laws, and anything that the model has beyond the sum of its guns.
pub fn overview(profile: &Profile) -> Vec<Table> {
    let model = &profile.model;
    let mut beyond = Table::new("Beyond the sum of the guns", &[]);
    if let Some(mixing) = &model.mixing {
        let cost = cost_of_additive_part(model, &Observer::default(), profile.depth());
        beyond
            .fact("Corrected for", mixing.describe())
            .fact("Left-out error", format!("{:.2}% of the light", 100.0 * mixing.left_out_error))
            .fact(
                "H alone is off by",
                cost.map(|cost| format!("up to {:.2} points", 100.0 * cost)).unwrap_or_default(),
            );
    }
    if let Some([on_black, .., on_white]) = model.frame_load.as_ref().map(|load| &load.gains[..]) {
        beyond.fact(
            "Whole frame",
            format!("{:+.1}% from a black surround to a white one", 100.0 * (on_white / on_black - 1.0)),
        );
    }
    [lights(profile), power_laws(model), beyond].into_iter().filter(|table| !table.rows.is_empty()).collect()
}

/// A title that says so if its numbers rest on borrowed spectra.
pub fn estimated(title: &str, profile: &Profile) -> String {
    if profile.borrowed().is_some() { format!("{title} (colours estimated)") } else { title.into() }
}

pub fn power_laws(model: &Model) -> Table {
    let mut table = Table::new("Power law, I = αv^γ + β", &["", "α", "γ", "β", "dark up to", "saturated from"]);
    for (gun, fitted) in Gun::ALL.iter().zip(&model.guns) {
        let law = fitted.power_law;
        let ends = [fitted.flat_until, fitted.saturated_from]
            .map(|end| end.map_or("no".into(), |drive| format!("level {:.0}", drive * Levels::MAX)));
        table.row(
            gun.name(),
            [law.alpha, law.gamma, law.beta].map(|value| format!("{value:.4}")).into_iter().chain(ends),
        );
    }
    table
}

/// H and its inverse.
pub fn matrices(profile: &Profile, matrix: &ConeMatrix, observer: &Observer) -> [Table; 2] {
    let guns = Gun::ALL.map(Gun::name);
    let fill = |title: String, columns: [&str; 3], names: [&str; 3], rows: [[f64; 3]; 3]| {
        let mut table = Table::new(estimated(&title, profile), &["", columns[0], columns[1], columns[2]]);
        for (name, row) in names.into_iter().zip(rows) {
            table.row(name, row.map(|value| significant(value, 5)));
        }
        table
    };
    [
        fill(format!("H, {observer}"), guns, CONE_NAMES, matrix.rows()),
        fill(
            format!("H⁻¹, condition number {:.1}", matrix.condition_number()),
            CONE_NAMES,
            guns,
            matrix.inverse_rows(),
        ),
    ]
}

/// The readings that are not in the model, each with its reason.
pub fn left_out(readings: &[Reading]) -> Table {
    let mut table = Table::new("Readings left out", &[]);
    for (reading, number) in readings.iter().zip(1..) {
        if let Some(why) = &reading.rejected {
            // Readings do not know their unit, which may be arbitrary.
            let light = reading.light.luminance().map_or(reading.light.to_string(), |it| format!("luminance {it:.3}"));
            table.fact(&format!("{number}: {}", reading.patch.levels), format!("{light}, {why}"));
        }
    }
    table
}

pub fn spectrum_points(spectrum: &Spectrum) -> impl Iterator<Item = [f64; 2]> {
    spectrum.samples().map(|(nm, radiance)| [nm, radiance * 1000.0])
}

pub fn spectral_chart(title: &str, unit: UnitOfLight) -> Chart {
    Chart::new(title, "Wavelength (nm)", format!("Radiance ({})", unit.plotted_radiance()))
}

pub fn spectra(spectra: &Spectra, unit: UnitOfLight) -> Chart {
    let mut chart = spectral_chart(if spectra.borrowed.is_some() { "Borrowed spectra" } else { "Spectra" }, unit);
    for gun in Gun::ALL {
        chart.add(gun.name(), gun, Stroke::Line, spectrum_points(&spectra.guns[gun.index()]));
    }
    chart.add("ambient", Ink::Faint, Stroke::Line, spectrum_points(&spectra.ambient));
    chart
}

/// A gun's readings as level and `light`, which is given each reading's luminance.
fn ramp(
    readings: &[Reading],
    (gun, of_greys): (Gun, bool),
    kept: bool,
    light: impl Fn(&Reading, f64) -> f64,
) -> impl Iterator<Item = [f64; 2]> {
    readings
        .iter()
        .filter(move |reading| reading.is_kept() == kept)
        .filter(move |Reading { purpose, patch, .. }| match of_greys {
            true => patch.levels == Levels::grey(patch.levels.0[0]),
            false => *purpose == Purpose::Ramp && patch.levels.lone_gun() == Some(gun),
        })
        .filter_map(move |reading| {
            Some([reading.patch.levels.0[gun.index()], light(reading, reading.light.luminance()?)])
        })
}

/// A gun's readings as level and relative intensity, less their drift.
fn relative_ramp(profile: &Profile, gun: Gun, kept: bool) -> impl Iterator<Item = [f64; 2]> {
    let Luminances { guns, white, ambient } = profile.model.luminances();
    let of_greys = crate::display::rests_on_greys(&profile.readings);
    let full = guns.filter(|_| !of_greys).map_or(white - ambient, |guns| guns[gun.index()]);
    let alone = ramp(&profile.readings, (gun, of_greys), kept, move |reading, luminance| {
        (luminance - ambient) / full / profile.drift.at(reading.seconds)[gun.index()]
    });
    alone.chain(
        profile.in_mixtures(gun).into_iter().filter(move |_| kept).map(|sample| [sample.level, sample.intensity]),
    )
}

/// A function of drive at every 8-bit level.
pub fn along_levels(value: impl Fn(f64) -> f64) -> impl Iterator<Item = [f64; 2]> {
    (0..=255).map(f64::from).map(move |level| [level, value(level / Levels::MAX)])
}

/// The ramps of a run in progress.
pub fn growing_ramps(readings: &[Reading]) -> Chart {
    /// With more readings of a gun alone, its part in the mixtures would only clutter them.
    const FEW_ALONE: usize = 8;
    let mut chart = Chart::new("Ramps so far", LEVEL_AXIS, "Luminance (cd/m²)");
    for gun in Gun::ALL {
        let mut points: Vec<[f64; 2]> = ramp(readings, (gun, false), true, |_, luminance| luminance).collect();
        if points.len() < FEW_ALONE {
            points.extend(luminances_in_mixtures(readings, gun));
        }
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        chart.add(gun.name(), gun, Stroke::Thin, points.clone()).add(gun.name(), gun, Stroke::Markers, points);
        chart.add(
            "left out",
            Ink::Accent,
            Stroke::Crosses,
            ramp(readings, (gun, false), false, |_, luminance| luminance),
        );
    }
    chart
}

pub fn curves(profile: &Profile) -> Chart {
    let mut chart = Chart::new("Gamma curves", LEVEL_AXIS, "Relative intensity (0-1)");
    for gun in Gun::ALL {
        chart
            .add(gun.name(), gun, Stroke::Line, along_levels(|drive| profile.model.curve(gun).intensity(drive)))
            .add(gun.name(), gun, Stroke::Markers, relative_ramp(profile, gun, true))
            .add("left out", Ink::Accent, Stroke::Crosses, relative_ramp(profile, gun, false));
    }
    chart
}

pub fn stevens_brightness(model: &Model) -> Chart {
    let mut chart = Chart::new("Stevens' brightness", LEVEL_AXIS, "Brightness, I^0.4 (0-1)");
    for gun in Gun::ALL {
        chart.add(gun.name(), gun, Stroke::Line, along_levels(|drive| brightness(model.curve(gun).intensity(drive))));
    }
    chart
}

/// How far the readings (markers) and the power law (lines) lie from the fitted curve.
pub fn residuals(profile: &Profile) -> Chart {
    let mut chart = Chart::new("Residuals: readings, power law, 95% band", LEVEL_AXIS, "From the curve (% of range)");
    for (gun, fitted) in Gun::ALL.into_iter().zip(&profile.model.guns) {
        let reach: Vec<f64> =
            along_levels(|drive| 196.0 * fitted.errors.light_sd(drive)).map(|[_, reach]| reach).collect();
        if !fitted.errors.curve.is_empty() {
            chart.add(gun.name(), gun, Stroke::Band(reach), along_levels(|_| 0.0));
        }
        let off =
            |[level, intensity]: [f64; 2]| [level, (intensity - fitted.curve.intensity(level / Levels::MAX)) * 100.0];
        chart.add(gun.name(), gun, Stroke::Markers, relative_ramp(profile, gun, true).map(off)).add(
            gun.name(),
            gun,
            Stroke::Thin,
            along_levels(|drive| fitted.power_law.at(drive)).map(off),
        );
    }
    chart
}

pub fn gamut(model: &Model, spectra: &Spectra) -> Chart {
    let mut chart = Chart { equal_axes: true, ..Chart::new("Gamut", "CIE 1931 x", "CIE 1931 y") };
    let corners = spectra.guns.each_ref().map(|gun| Xyz::of(gun).xy());
    chart.add("spectrum locus", Ink::Faint, Stroke::Line, spectrum_locus().chain(spectrum_locus().take(1)));
    chart.add("display", Ink::Plain, Stroke::Line, corners.iter().chain(&corners[..1]).flatten().copied());
    for gun in Gun::ALL {
        chart.add(gun.name(), gun, Stroke::Markers, corners[gun.index()]);
    }
    chart.add("white", Ink::Accent, Stroke::Markers, Xyz::of(&model.light_of(spectra, [1.0; 3])).xy());
    chart
}

/// Which calibration this is, in a line.
pub fn caption(profile: &Profile) -> String {
    let kind = match (profile.is_simulated(), profile.has_date()) {
        (true, true) => "simulated",
        (true, false) => "simulated, imported",
        (false, true) => "calibrated",
        (false, false) => "undated, imported",
    };
    estimated(&format!("{}, {kind} {}", profile.name(), local_time(profile.conditions.date)), profile)
}

/// One reading.
pub fn reading(light: &Light, meter: &Identity) -> Table {
    let mut table = Table::new("Reading", &[]);
    let xy = light.xyz().and_then(Xyz::xy).map(|[x, y]| format!("{x:.4}, {y:.4}"));
    table.fact("Meter", meter).fact("Luminance", light).fact("x, y", xy.unwrap_or_default());
    table
}

/// The spectrum of one reading.
pub fn light(title: &str, spectrum: &Spectrum) -> Chart {
    let mut chart = spectral_chart(title, UnitOfLight::Physical);
    chart.add("measured", Ink::Plain, Stroke::Line, spectrum_points(spectrum));
    chart
}
