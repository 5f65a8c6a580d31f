//! From a run's readings to the model and its checks.

mod greys;
mod spectra;

pub use greys::{calibrate_greys, has_every_gun, rests_on_greys};

use super::checks::{self, Check};
use super::joint::{Joint, add_emitters};
use super::ramps::Ramps;
use super::{FitError, FrameLoad, Gains, Gun, GunModel, Levels, Model, ModelError, Phosphors, Reading, TableOutputs};
use crate::colour::Observer;

/// What a run's readings say about the display.
#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    pub model: Model,
    pub checks: Vec<Check>,
    /// The drift that was taken out of the readings.
    pub drift: Gains,
    /// Indices of the readings that lie far off their gun's curve and were left out.
    pub outliers: Vec<usize>,
    /// What a user of the model should know about the fit.
    pub warnings: Vec<String>,
}

/// Fits the model to the kept readings and tests its assumptions.
///
/// `to_borrow` gives the spectra where the meter gave none.
pub fn calibrate(readings: &[Reading], to_borrow: &Phosphors) -> Result<Calibration, FitError> {
    calibrate_behind(None, readings, to_borrow)
}

/// The same, for readings that were taken through a video `table`.
pub fn calibrate_behind(
    table: Option<&TableOutputs>,
    readings: &[Reading],
    to_borrow: &Phosphors,
) -> Result<Calibration, FitError> {
    if !Joint::suits(readings) {
        return of_ramps(readings, to_borrow);
    }
    Joint::fit(readings, table).and_then(|joint| of_mixtures(&joint, readings, to_borrow)).or_else(|error| {
        // Mixtures that no model explains need not spoil whole ramps. The checks will say that they do not add up.
        if !Ramps::fit(readings).is_ok_and(|ramps| ramps.has_whole_ramps()) {
            return Err(error);
        }
        let mut calibration = of_ramps(readings, to_borrow)?;
        calibration.warnings.push("no model fits the mixtures, so the guns are taken to add up".into());
        Ok(calibration)
    })
}

/// Too few mixtures to fit a mixing: each gun has its own ramp, and the guns are taken to add up.
fn of_ramps(readings: &[Reading], to_borrow: &Phosphors) -> Result<Calibration, FitError> {
    let single_guns = Ramps::fit(readings)?;
    // Without a reference the meter's noise is unknown, and the mixtures cannot be weighed.
    let mixed = if single_guns.drift.is_some() { Some(single_guns.with_mixtures()?) } else { None };
    let ramps = mixed.as_ref().unwrap_or(&single_guns);
    let guns = Gun::ALL.map(|gun| {
        let fit = &ramps.fits[gun.index()];
        GunModel { power_law: fit.power_law, errors: ramps.errors(gun), ..GunModel::of_fit(fit) }
    });
    let spectra = spectra::measured(readings, ramps).or_else(|| spectra::borrowed(&ramps.basis, to_borrow));
    let model = Model::additive(guns, spectra.ok_or(ModelError::Singular)?.into());
    Ok(Calibration {
        checks: checks::run(readings, &single_guns, &model, &model.cone_matrix(&Observer::default())?),
        model,
        drift: ramps.drift.as_ref().map(|drift| drift.gains.clone()).unwrap_or_default(),
        outliers: ramps.outliers.clone(),
        warnings: warnings(ramps, &single_guns),
    })
}

fn of_mixtures(joint: &Joint, readings: &[Reading], to_borrow: &Phosphors) -> Result<Calibration, FitError> {
    let (ramps, mut mixing) = joint.model()?;
    let interaction = if joint.is_additive() { ramps.unseen_interaction() } else { 0.0 };
    let guns = Gun::ALL.map(|gun| GunModel {
        errors: joint.gun_errors(gun, interaction),
        ..GunModel::of_fit(&ramps.fits[gun.index()])
    });
    let measured = spectra::at_full_drive(readings, &ramps);
    if let Some(spectra) = &measured {
        let plain =
            ramps.points.iter().filter(|point| point.purpose.is_plain() && !ramps.outliers.contains(&point.index));
        let lights = plain
            .filter_map(|point| Some((ramps.intensities(point.levels()), readings[point.index].light.spectrum()?)));
        add_emitters(&mut mixing, spectra, &Vec::from_iter(lights));
    }
    let spectra = measured.or_else(|| spectra::borrowed(&ramps.basis, to_borrow)).ok_or(ModelError::Singular)?;
    let model = Model {
        guns,
        emission: spectra.into(),
        mixing: (!mixing.effects.is_empty()).then_some(mixing),
        frame_load: FrameLoad::fit(&ramps),
    };
    let mut warnings = warnings(&ramps, &ramps);
    if joint.is_local() && model.mixing.is_some() {
        let caution =
            "the correction rests on a few verified colours, and holds only near them: the standard plan corrects all";
        warnings.push(caution.into());
    }
    Ok(Calibration {
        checks: checks::run_on_joint(readings, joint, &model, &model.cone_matrix(&Observer::default())?),
        model,
        drift: joint.gains(),
        warnings,
        outliers: ramps.outliers,
    })
}

/// On the black of `ramps`, and on the curves of `curves`.
fn warnings(ramps: &Ramps, curves: &Ramps) -> Vec<String> {
    let mut warnings = Vec::new();
    if !ramps.points.iter().any(|point| point.is_black()) {
        warnings.push(format!(
            "black has no reading within the meter's range; it is extrapolated from the ramps, to {:.3}% of white",
            100.0 * ramps.basis.ambient.y / ramps.predict(Levels::WHITE).y
        ));
    }
    for (gun, fit) in Gun::ALL.iter().zip(&curves.fits) {
        warnings.extend(fit.warnings.iter().map(|warning| format!("{gun} gun: {warning}")));
    }
    warnings
}
