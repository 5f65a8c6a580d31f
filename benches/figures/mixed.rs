//! Mixed colours on real LCDs, beside ArgyllCMS's models.

use std::collections::BTreeMap;

use isocone::colour::Xyz;
use isocone::exchange::import::{Choices, Source};
use isocone::profile::Profile;
use nalgebra::{Matrix3, Vector3};
use serde::Deserialize;

use crate::needs::real_displays;
use crate::{Outcome, Targets, median};

/// The rows of a file to fit and to predict.
#[derive(Deserialize)]
struct Split {
    fit: Vec<usize>,
    test: Vec<usize>,
    errors: PeerErrors,
}

/// Those of Argyll 2.3.1 on the same rows, as they come with the data.
#[derive(Deserialize)]
struct PeerErrors {
    argyll_shaper_matrix: f64,
    argyll_xyz_table: f64,
}

/// The RMS, in per cent, of log(predicted / measured) less each cone's mean: the part that reaches a contrast.
fn error(name: &str, split: &Split) -> Outcome<f64> {
    /// From L, M and S to the CIE 2015 2° X, Y and Z (CIE 170-2:2015).
    const TO_XYZ: [[f64; 3]; 3] =
        [[1.94735469, -1.41445123, 0.36476327], [0.68990272, 0.34832189, 0.0], [0.0, 0.0, 1.93485343]];
    let to_cones = Matrix3::from(TO_XYZ).transpose().try_inverse().ok_or("the matrix is singular")?;
    let whole = Source::open(&real_displays().join("mixed").join(name))?.import(&Choices::default())?.profile;
    let to_fit =
        split.fit.iter().map(|&row| isocone::display::Reading { rejected: None, ..whole.readings[row].clone() });
    let fitted = Profile::fit_imported(whole.conditions.clone(), to_fit.collect(), None)?;
    let mut logs = Vec::new();
    for reading in split.test.iter().map(|&row| &whole.readings[row]) {
        let predicted = Xyz::of(&fitted.model.light(reading.patch.levels.rounded(fitted.depth()))?);
        let [predicted, measured] =
            [predicted, reading.light.xyz().ok_or("no colour")?].map(|xyz| to_cones * Vector3::from(xyz.0));
        logs.push(predicted.component_div(&measured).map(f64::ln));
    }
    let mean = logs.iter().sum::<Vector3<f64>>() / logs.len() as f64;
    Ok(100.0 * (logs.iter().map(|log| (log - mean).norm_squared()).sum::<f64>() / (3 * logs.len()) as f64).sqrt())
}

pub fn run() -> Outcome {
    let splits: BTreeMap<String, Split> =
        serde_json::from_slice(&std::fs::read(real_displays().join("mixed/splits.json"))?)?;
    let (mut targets, mut gains) = (Targets::default(), Vec::new());
    for (name, split) in &splits {
        let (ours, theirs) =
            (error(name, split)?, split.errors.argyll_shaper_matrix.min(split.errors.argyll_xyz_table));
        println!("{name}: {ours:.2}%; Argyll's better model {theirs:.2}%");
        if name.contains("k2418u") || name.contains("x61") {
            targets.require("  Argyll's error over ours", theirs / ours, 2.0..);
        }
        gains.push(theirs / ours);
    }
    targets.require("Argyll's error over ours, median", median(gains), 1.3..);
    targets.outcome()
}
