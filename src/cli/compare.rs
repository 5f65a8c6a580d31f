//! `isocone compare`

use std::path::PathBuf;

use serde_json::{Map, json};

use super::Outcome;
use super::observer::ObserverOptions;
use super::output::{Printer, join};
use super::show::{source_line, with_source};
use crate::display::Gun;
use crate::profile::{Comparison, Profile, Summary};
use crate::view::history as view;

#[derive(clap::Args)]
pub struct Options {
    /// One profile
    #[arg(value_name = "A.ron")]
    first: PathBuf,
    /// Another; their dates say which is the older
    #[arg(value_name = "B.ron")]
    second: PathBuf,
    #[command(flatten)]
    observer: ObserverOptions,
}

pub fn run(options: &Options, printer: Printer) -> Outcome {
    let observer = &options.observer.observer()?;
    let (first, second) = (Profile::load(&options.first)?, Profile::load(&options.second)?);
    let comparison = Comparison::new(&first, &second);
    let [older, newer] = [comparison.older, comparison.newer].map(|profile| {
        Summary::of(profile, if std::ptr::eq(profile, &first) { &options.first } else { &options.second })
    });
    let side = |profile: &Profile, summary: &Summary| {
        let mut fields = with_source(profile, observer, json!(summary));
        fields["date"] = json!(profile.date());
        fields["path"] = summary.path.to_string_lossy().into();
        fields
    };
    let changed = view::changed_conditions(comparison).rows.into_iter();
    let fields = json!({
        "older": side(comparison.older, &older),
        "newer": side(comparison.newer, &newer),
        "gun_changes": older.luminance.guns.zip(newer.luminance.guns).filter(|_| comparison.shares_unit())
            .map(|(old, new)| [0, 1, 2].map(|gun| new[gun] / old[gun] - 1.0)),
        "curve_differences": Gun::ALL.map(|gun| comparison.largest_curve_difference(gun)),
        "stimuli": comparison.stimuli(observer).ok(),
        "changed_conditions": changed.map(|row| (row[0].clone(), json!(row[1]))).collect::<Map<_, _>>(),
    });
    let text = format!(
        "Older: {}: {}\nNewer: {}: {}{}",
        older.path.display(),
        source_line(comparison.older).trim_end(),
        newer.path.display(),
        source_line(comparison.newer),
        join(&view::comparison(comparison, observer))
    );
    printer.print(fields, &text, &comparison.warnings())
}
