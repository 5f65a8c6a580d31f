//! `isocone show`

use std::path::PathBuf;

use super::observer::ObserverOptions;
use super::output::{Outcome, Printer, join};
use crate::colour::Observer;
use crate::engine;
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

pub fn run(options: &ProfileOptions, printer: Printer) -> Outcome {
    print(&options.load()?, &options.observer()?, printer)
}

pub fn print(profile: &Profile, observer: &Observer, printer: Printer) -> Outcome {
    let model = &profile.model;
    let matrix = model.spectra().ok().map(|_| model.cone_matrix(observer)).transpose()?;
    let mut tables = vec![view::conditions(profile)];
    tables.extend(view::overview(profile));
    tables.extend(matrix.iter().flat_map(|matrix| view::matrices(profile, matrix, observer)));
    tables.extend([crate::view::checks::summary(profile), view::left_out(&profile.readings)]);
    printer.print(&engine::show(profile, observer)?, || join(&tables))
}
