//! How much a stimulus's contrast differs between real people.

use std::array::from_fn;

use super::Palette;
use crate::colour::{Contrast, Deviation, Excitation};

/// One SD, per cone, of the contrast of the guns' `intensities` over people with normal colour vision
/// (Asano, Fairchild & Blondé 2016), around the observer's age and field size.
///
/// The eight parameters are independent, so their variances add. Each is taken at the nodes of a
/// three-point Gauss-Hermite rule, which gives its slope and its curvature.
pub fn observer_spread(palette: &Palette, intensities: [f64; 3]) -> Contrast {
    let eye = palette.observer().eye();
    let [background, stimulus] =
        [palette.background_intensities(), intensities].map(|guns| palette.spectra().mix(guns));
    let contrast = |deviation| {
        let absorptance = eye.absorptance(deviation);
        let (mut before, mut after) = ([0.0; 3], [0.0; 3]);
        for ((nm, steady), changed) in background.samples().zip(stimulus.values()) {
            for (cone, share) in absorptance(nm).into_iter().enumerate() {
                before[cone] += steady * nm * share;
                after[cone] += changed * nm * share;
            }
        }
        Excitation(after).contrast_on(Excitation(before)).0
    };
    let (node, usual) = (3_f64.sqrt(), contrast(Deviation::default()));
    let sides: [_; 8] = from_fn(|varied| {
        [-node, node].map(|sds| contrast(Deviation(from_fn(|parameter| if parameter == varied { sds } else { 0.0 }))))
    });
    Contrast(from_fn(|cone| {
        let variances = sides.iter().map(|[low, high]| {
            let slope = (high[cone] - low[cone]) / (2.0 * node);
            let curvature = (high[cone] + low[cone] - 2.0 * usual[cone]) / (2.0 * node * node);
            slope * slope + 2.0 * curvature * curvature
        });
        variances.sum::<f64>().sqrt()
    }))
}
