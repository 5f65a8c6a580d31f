//! `isocone show`

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::Outcome;
use super::observer::ObserverOptions;
use super::output::{Printer, join};
use crate::colour::{Observer, Xyz};
use crate::display::checks::Check;
use crate::display::{ConeMatrix, Levels};
use crate::profile::{Profile, ProfileError};
use crate::view::display as view;

/// The profile that a command works on, and whose cones it uses.
#[derive(clap::Args)]
pub struct ProfileOptions {
    /// The display's profile
    #[arg(value_name = "P.ron")]
    pub profile: PathBuf,
    #[command(flatten)]
    observer: ObserverOptions,
}

impl ProfileOptions {
    pub fn load(&self) -> Result<Profile, ProfileError> {
        Profile::load(&self.profile)
    }

    pub fn observer(&self) -> Outcome<Observer> {
        self.observer.observer()
    }
}

/// The fields that say where a result comes from, followed by the result's own.
pub fn with_source(profile: &Profile, observer: &Observer, fields: Value) -> Value {
    let mut all = json!({
        "display": profile.name(),
        "date": profile.has_date().then_some(profile.conditions.date),
        "simulated": profile.is_simulated(),
        "estimated": profile.borrowed().is_some(),
        "observer": observer.to_string(),
    });
    if let (Some(all), Value::Object(fields)) = (all.as_object_mut(), fields) {
        all.extend(fields);
    }
    all
}

/// The same as a line of text.
pub fn source_line(profile: &Profile) -> String {
    format!("{}\n\n", view::caption(profile).replace(char::is_control, " "))
}

pub fn run(options: &ProfileOptions, printer: Printer) -> Outcome {
    print(&options.load()?, &options.observer()?, printer)
}

pub fn print(profile: &Profile, observer: &Observer, printer: Printer) -> Outcome {
    let model = &profile.model;
    let spectra = model.spectra().ok();
    let matrix = spectra.map(|_| model.cone_matrix(observer)).transpose()?;
    let top = profile.depth().max_code();
    let level = |drive: Option<f64>| drive.map(|drive| (drive * Levels::MAX).round());
    let checks: Map<String, Value> = profile
        .checks
        .iter()
        .map(|check| {
            let Check { verdict, figure, uncertainty, cost, finding, .. } = check;
            let fields = json!({
                "verdict": verdict, "figure": figure, "uncertainty": uncertainty, "cost": cost,
                "finding": finding, "advice": check.advice(),
            });
            (check.assumption.about().key.into(), fields)
        })
        .collect();
    let fields = json!({
        "H": matrix.as_ref().map(ConeMatrix::rows),
        "H_inverse": matrix.as_ref().map(ConeMatrix::inverse_rows),
        "condition_number": matrix.as_ref().map(ConeMatrix::condition_number),
        "ambient_lms": matrix.as_ref().map(ConeMatrix::ambient),
        "luminance": model.luminances(),
        "xy": spectra.map(|spectra| spectra.guns.each_ref().map(|gun| Xyz::of(gun).xy())),
        "gamma": model.guns.each_ref().map(|gun| json!({
            "alpha": gun.power_law.alpha,
            "gamma": gun.power_law.gamma,
            "beta": gun.power_law.beta,
            "flat_until": level(gun.flat_until),
            "saturated_from": level(gun.saturated_from),
        })),
        "intensity": model.guns.each_ref().map(|gun| {
            (0..=top).map(|code| gun.curve.intensity(f64::from(code) / f64::from(top))).collect::<Vec<_>>()
        }),
        "checks": checks,
        "not_measured": profile.unmeasured().map(|assumption| assumption.about().key).collect::<Vec<_>>(),
        "readings": profile.readings.len(),
        "conditions": profile.conditions,
    });
    let mut tables = vec![view::conditions(profile), view::lights(profile), view::power_laws(model)];
    tables.extend(matrix.iter().flat_map(|matrix| view::matrices(profile, matrix, observer)));
    tables.extend([crate::view::checks::summary(profile), view::left_out(&profile.readings)]);
    printer.print(with_source(profile, observer, fields), &join(&tables), &profile.warnings())
}
