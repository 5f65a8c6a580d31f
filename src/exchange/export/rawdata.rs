//! The guns' ramps as Psychtoolbox keeps them in `cal.rawdata`, for its own refitting and plots.

use super::curves::{BareCurve, bare_drive};
use crate::colour::Spectrum;
use crate::display::{Gun, Levels, Purpose, Reading, Spectra};
use crate::exchange::mat::Variable;
use crate::profile::Profile;

/// The mean of a gun's readings at one level, less the ambient and the drift.
struct Step {
    /// As it left the graphics card, 0 to 1.
    drive: f64,
    light: Spectrum,
}

/// The three ramps, from dark to full drive. They are of one length, as Psychtoolbox needs.
pub struct RawData<'a> {
    spectra: &'a Spectra,
    ramps: [Vec<Step>; 3],
    has_spectra: bool,
    is_extended: bool,
    is_unmixed: bool,
}

impl<'a> RawData<'a> {
    pub fn of(profile: &Profile, spectra: &'a Spectra) -> Self {
        let readings = Gun::ALL.map(|gun| ramp_readings(profile, gun));
        let has_spectra = readings.iter().flatten().all(|reading| reading.light.spectrum().is_some());
        let mut ramps = Gun::ALL.map(|gun| steps(profile, spectra, gun, &readings[gun.index()]));
        let mut is_extended = false;
        for (gun, ramp) in Gun::ALL.into_iter().zip(&mut ramps) {
            if !has_spectra {
                match_top(ramp, &BareCurve::of(profile, gun), &spectra.guns[gun.index()]);
            }
            // Psychtoolbox refuses to fit a ramp that stops short of full drive, as one through a video table may.
            if ramp.last().is_some_and(|top| top.drive < 1.0) {
                let light = spectra.guns[gun.index()].scaled(BareCurve::of(profile, gun).intensity(1.0));
                ramp.push(Step { drive: 1.0, light });
                is_extended = true;
            }
        }
        // The darkest steps say the least.
        let shortest = ramps.iter().map(Vec::len).min().unwrap_or(0);
        for ramp in &mut ramps {
            ramp.drain(..ramp.len() - shortest);
        }
        Self { spectra, ramps, has_spectra, is_extended, is_unmixed: profile.rests_on_mixtures() }
    }

    pub fn levels_per_gun(&self) -> usize {
        self.ramps[0].len()
    }

    /// How far these are a meter's readings.
    pub fn remark(&self) -> String {
        if self.levels_per_gun() == 0 {
            return "empty, as the profile has no readings of single guns".into();
        }
        let mut remark = String::from("the mean readings less ambient and drift");
        if !self.has_spectra {
            remark += ". The meter gave no spectra, so each is its gun's, scaled to the luminance read";
        }
        if self.is_unmixed {
            remark +=
                ". Most were of mixtures, so each is its gun's spectrum, scaled to that gun's part in the reading";
        }
        if self.is_extended {
            remark += ". Where full drive was not read, the last step is extrapolated";
        }
        remark
    }

    pub fn to_struct(&self) -> Variable {
        let mut inputs: Vec<Vec<f64>> = self.per_gun(|_, step| vec![step.drive]);
        // Guns that share their levels share one column.
        if inputs.iter().all(|column| *column == inputs[0]) {
            inputs.truncate(1);
        }
        let table = self.per_gun(|gun, step| vec![share(&step.light, gun)]);
        // Each gun's spectra one below the other, as power per band on the grid of `describe.S`.
        let grid = &self.spectra.guns[0];
        let stacks = self.per_gun(|_, step| grid.samples().map(|(nm, _)| step.light.at(nm) * grid.step_nm()).collect());
        Variable::fields([
            ("rawGammaInput", Variable::Matrix(inputs)),
            ("rawGammaTable", Variable::Matrix(table)),
            ("mon", Variable::Matrix(stacks)),
        ])
    }

    /// A column for each gun, from what each of its steps gives. `values` is also given the gun's spectrum.
    fn per_gun(&self, values: impl Fn(&Spectrum, &Step) -> Vec<f64>) -> Vec<Vec<f64>> {
        let column = |(gun, ramp): (_, &Vec<Step>)| ramp.iter().flat_map(|step| values(gun, step)).collect();
        self.spectra.guns.iter().zip(&self.ramps).map(column).collect()
    }
}

/// The kept readings of one gun alone.
fn ramp_readings(profile: &Profile, gun: Gun) -> Vec<&Reading> {
    let is_of_ramp = |reading: &&Reading| {
        reading.is_kept()
            && reading.purpose == Purpose::Ramp
            && reading.patch.levels.lone_gun() == Some(gun)
            && reading.light.luminance().is_some()
    };
    profile.readings.iter().filter(is_of_ramp).collect()
}

fn steps(profile: &Profile, spectra: &Spectra, gun: Gun, readings: &[&Reading]) -> Vec<Step> {
    let full = &spectra.guns[gun.index()];
    let drive = |level: f64| bare_drive(profile, gun, level / Levels::MAX);
    let above_black = |reading: &Reading| match reading.light.spectrum() {
        Some(spectrum) => spectrum.plus(-1.0, &spectra.ambient),
        None => {
            let luminance = reading.light.luminance().unwrap_or_default() - spectra.ambient.luminance();
            full.scaled(luminance / full.luminance())
        }
    };
    let alone = readings.iter().map(|reading| {
        let gain = profile.drift.at(reading.seconds)[gun.index()];
        Step { drive: drive(reading.patch.levels.0[gun.index()]), light: above_black(reading).scaled(1.0 / gain) }
    });
    let mixed = profile
        .in_mixtures(gun)
        .into_iter()
        .map(|it| Step { drive: drive(it.level), light: full.scaled(it.intensity) });
    let mut steps = Vec::from_iter(alone.chain(mixed));
    steps.sort_by(|a, b| a.drive.total_cmp(&b.drive));
    let mean = |repeats: &[Step]| Step {
        drive: repeats[0].drive,
        light: repeats.iter().fold(full.scaled(0.0), |sum, step| sum.plus(1.0 / repeats.len() as f64, &step.light)),
    };
    steps.chunk_by(|a, b| a.drive == b.drive).map(mean).collect()
}

/// Puts a photometer's ramp on the scale of the spectra, which may be another meter's.
fn match_top(ramp: &mut [Step], curve: &BareCurve, gun: &Spectrum) {
    let Some(top) = ramp.last() else { return };
    let scale = curve.intensity(top.drive) / share(&top.light, gun);
    if scale.is_normal() {
        ramp.iter_mut().for_each(|step| step.light = step.light.scaled(scale));
    }
}

/// The multiple of a gun's spectrum that is nearest to a light, by least squares, as in `CalibrateFitLinMod`.
fn share(light: &Spectrum, gun: &Spectrum) -> f64 {
    gun.weighted_by(light) / gun.weighted_by(gun)
}
