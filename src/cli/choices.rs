//! The library's enumerations as values of options. Their names and their help are the library's own.

use clap::ValueEnum;
use clap::builder::PossibleValue;
use strum::{EnumMessage, VariantArray};

use crate::analysis::classify::acuity::Task;
use crate::analysis::motion::{Kind, MotionModel};
use crate::colour::Standard;
use crate::display::Packing;
use crate::engine::movie::Gamut;
use crate::exchange::export::Format;
use crate::exchange::table::{ConeUnits, DecimalMark};
use crate::instrument::Unit;
use crate::screen::TableChoice;
use crate::session::PlanKind;
use crate::sim::Simulated;
use crate::stimulus::{Form, Space};

macro_rules! choices {
    ($($choice:ty),*) => {$(
        impl ValueEnum for $choice {
            fn value_variants<'a>() -> &'a [Self] {
                Self::VARIANTS
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(possible_value(self.into(), self))
            }
        }
    )*};
}

choices!(
    ConeUnits,
    DecimalMark,
    Form,
    Format,
    Gamut,
    Kind,
    MotionModel,
    Packing,
    PlanKind,
    Simulated,
    Space,
    Standard,
    TableChoice,
    Task,
    Unit
);
#[cfg(unix)]
choices!(crate::sim::emulator::Quirk);
#[cfg(feature = "gui")]
choices!(crate::gui::Tab);

fn possible_value(name: &'static str, choice: &impl EnumMessage) -> PossibleValue {
    let aliases = choice.get_serializations().iter().copied().filter(|alias| *alias != name);
    let help = choice.get_documentation().map(|text| text.trim().trim_end_matches('.').replace('\n', " "));
    help.into_iter().fold(PossibleValue::new(name).aliases(aliases), PossibleValue::help)
}
