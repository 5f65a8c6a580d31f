//! `isocone isolate`

use std::path::PathBuf;

use clap::ArgGroup;

use super::output::{Outcome, Printer, join, source_line};
use super::request::{BackgroundRequest, DeliveryRequest, StimulusRequest};
use super::show::ProfileOptions;
use super::table::ListOptions;
use super::values;
use crate::engine::limits;
use crate::engine::{self, Appraisal, Background, Canvas, Colour, Error, IsolateRequest, Isolated, Optics, Wanted};
use crate::exchange::stimulus_list::StimulusList;
use crate::files::Destination;
use crate::profile::Profile;
use crate::stimulus::Space;
use crate::view::{self, Table};

#[derive(clap::Args)]
#[group(skip)]
#[command(group = ArgGroup::new("request").required(true).args([
    "contrast", "excitation", "dkl_brainard", "dkl_psychopy", "macleod_boynton", "xyy", "intensity", "luminance_contrast",
    "lab", "lch_ab", "luv", "lch_uv", "srgb", "list",
]))]
pub struct Options {
    #[command(flatten)]
    pub source: ProfileOptions,
    #[command(flatten, next_help_heading = "Stimulus")]
    stimulus: StimulusRequest,
    /// A table of stimuli, three numbers to a row
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// The space of the list's numbers
    #[arg(long, value_enum, default_value_t, conflicts_with = "stimulus")]
    list_space: Space,
    #[command(flatten)]
    list_reading: ListOptions,
    /// A modulation that goes equally far both ways: also give the opposite pole
    #[arg(long, conflicts_with = "list")]
    symmetric: bool,
    #[command(flatten, next_help_heading = "Background")]
    background: BackgroundRequest,
    /// Use the background of this luminance that allows the most contrast in the stimulus's direction
    #[arg(long, value_name = "CD/M2", value_parser = values::number(0.0..=1e6), requires = "contrast",
        conflicts_with_all = ["background_colour", "list"])]
    best_background: Option<f64>,
    #[command(flatten)]
    delivery: DeliveryRequest,
    /// For a grating or a Gabor: add the leak from the eye's chromatic aberration
    #[arg(long, value_name = "CYCLES/DEG", value_parser = values::within(limits::SPATIAL_FREQUENCY), help_heading = "Eye")]
    spatial_frequency: Option<f64>,
    /// The pupil's diameter [default: estimated from the background]
    #[arg(long, value_name = "MM", value_parser = values::within(limits::PUPIL), help_heading = "Eye")]
    pub pupil: Option<f64>,
}

impl Options {
    pub fn canvas<'a>(&self, profile: &'a Profile) -> Outcome<Canvas<'a>> {
        let mut setting = self.delivery.on(&self.background);
        if let Some(luminance) = self.best_background {
            let Some(Colour { space: Space::ConeContrast, values: direction }) = self.stimulus.colour() else {
                return Err("--best-background needs the stimulus as --contrast".into());
            };
            setting.background = Background::MostContrast { luminance, direction };
        }
        Ok(Canvas::new(profile, &self.source.observer()?, &setting)?)
    }

    pub fn request(&self) -> Outcome<IsolateRequest> {
        let wanted = match (self.stimulus.colour(), &self.list) {
            (Some(colour), _) if self.symmetric => Wanted::Symmetric(colour),
            (Some(colour), _) => Wanted::Step(colour),
            (None, Some(path)) => {
                let list = StimulusList::read(path, self.list_space, &self.list_reading.guidance());
                Wanted::List(self.list_space, list.map_err(|error| self.in_list(error.into()))?)
            }
            (None, None) => return Err("give a stimulus".into()),
        };
        Ok(IsolateRequest { wanted, optics: Optics { pupil: self.pupil, spatial_frequency: self.spatial_frequency } })
    }

    pub fn isolate<'a>(&self, canvas: &'a Canvas<'a>) -> Outcome<Isolated<'a>> {
        engine::isolate(canvas, &self.request()?).map_err(|error| self.in_list(error))
    }

    fn in_list(&self, error: Error) -> Error {
        self.list.iter().fold(error, |error, path| error.at(path.display()))
    }

    fn tables(&self, isolated: &Isolated, appraisal: Option<&Appraisal>) -> Vec<Table> {
        let Canvas { profile, palette, .. } = isolated.canvas;
        let (Some(appraisal), Some(stimulus)) = (appraisal, isolated.stimuli.first()) else {
            return vec![view::stimulus::list(palette, &isolated.stimuli, &isolated.verified)];
        };
        let poles: Vec<_> = isolated.stimuli.iter().collect();
        let mut contrasts = view::stimulus::contrasts(palette, &poles);
        isolated.verified.iter().for_each(|verified| view::verification::add_measured(&mut contrasts, verified));
        let mut tables = vec![view::stimulus::codes(palette, &poles, profile.unit_of_light())];
        tables.extend(["stimulus", "opposite"].iter().zip(&poles).map(|(name, pole)| view::stimulus::tile(name, pole)));
        tables.push(contrasts);
        tables.extend(self.stimulus.colour().map(|colour| view::stimulus::in_space(palette, colour.space, stimulus)));
        tables.extend([appraisal.budget_table(), view::stimulus::limits(palette, stimulus)]);
        tables.extend(appraisal.aberration.as_ref().map(view::physiology::aberration));
        tables.extend(appraisal.physiology_tables());
        tables
    }
}

/// The options of the command itself.
#[derive(clap::Args)]
pub struct Saving {
    /// Also save the codes and contrasts, as .csv, .mat, .npy, .m or .py
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace an existing file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub options: Options,
}

impl Saving {
    fn destination(&self) -> Option<Destination> {
        self.output.clone().map(|path| self.to(path))
    }

    pub fn to(&self, path: PathBuf) -> Destination {
        Destination { path, replace: self.force }
    }

    /// Fails now if saving would fail later.
    pub fn check(&self) -> Outcome {
        Ok(self.destination().iter().try_for_each(Destination::check)?)
    }

    /// Prints the stimuli, and saves them if that was asked for.
    pub fn finish(&self, isolated: &Isolated, printer: Printer) -> Outcome {
        if let Some(destination) = self.destination() {
            isolated.sheet().write(&destination)?;
        }
        let appraisal = isolated.appraisal();
        let text = || source_line(isolated.canvas.profile) + &join(&self.options.tables(isolated, appraisal.as_ref()));
        printer.print(&isolated.answer(appraisal.as_ref()), text)
    }
}

pub fn run(saving: &Saving, printer: Printer) -> Outcome {
    let profile = saving.options.source.load()?;
    let canvas = saving.options.canvas(&profile)?;
    saving.finish(&saving.options.isolate(&canvas)?, printer)
}
