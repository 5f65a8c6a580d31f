//! What it costs to use only the additive part of a model, as other tools do.

use super::{Delivery, Palette};
use crate::colour::{Contrast, Observer};
use crate::display::checks::PROBES;
use crate::display::{Depth, Model};

/// The worst error on any cone in the [`PROBES`], both ways, if their codes come from H and the curves alone. Where a
/// probe is out of gamut it is made smaller. Without spectra, it is the error of a 10% step of luminance.
///
/// `None` if the model has nothing more.
pub fn cost_of_additive_part(model: &Model, observer: &Observer, depth: Depth) -> Option<f64> {
    model.mixing.as_ref()?;
    let additive = Model::additive(model.guns.clone(), model.emission.clone());
    let [Ok(part), Ok(whole)] = [&additive, model].map(|model| Palette::new(model, observer, depth, None)) else {
        return in_luminance(model);
    };
    let error = |probe: Contrast| {
        let room = part.max_contrast(probe)? / probe.pooled();
        let stimulus = part.isolate_by(probe.scaled(room.min(1.0)), Delivery::FineDither).ok()?;
        Some(whole.contrast_at(stimulus.shown).worst_difference(stimulus.achieved))
    };
    PROBES.into_iter().flat_map(|probe| [probe, probe.scaled(-1.0)]).filter_map(error).reduce(f64::max)
}

fn in_luminance(model: &Model) -> Option<f64> {
    const GREYS: [[f64; 3]; 2] = [[0.5; 3], [0.55; 3]];
    let luminances = model.luminances();
    let guns = luminances.guns?;
    let contrast = |greys: [[f64; 3]; 2]| {
        let [before, after] =
            greys.map(|amounts| luminances.ambient + (0..3).map(|gun| guns[gun] * amounts[gun]).sum::<f64>());
        after / before
    };
    Some((contrast(GREYS.map(|grey| model.amounts(grey))) - contrast(GREYS)).abs())
}
