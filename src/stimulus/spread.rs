//! How much a stimulus's contrast differs between real people.

use super::Palette;
use crate::colour::{Contrast, Deviation, Excitation};

/// One SD, per cone, of the contrast of the guns' `intensities` over people with normal colour vision
/// (Asano, Fairchild & Blondé 2016), around the observer's age and field size.
///
/// The eight parameters are independent, so their variances add. Each is taken at the nodes of a
/// three-point Gauss-Hermite rule, which gives its slope and its curvature. For a standard normal z, the
/// variance of slope·z + curvature·z² is slope² + 2·curvature².
pub fn observer_spread(palette: &Palette, intensities: [f64; 3]) -> Contrast {
    let eye = palette.observer().eye();
    let [background, stimulus] = [palette.background_intensities(), intensities].map(|guns| palette.light(guns));
    let contrast = |deviation| {
        let absorptance = eye.absorptance(deviation);
        let mut before = [0.0; 3];
        let mut after = [0.0; 3];
        // Absorptance is for photons, whose number is in proportion to energy times wavelength.
        for ((nm, steady), changed) in background.samples().zip(stimulus.values()) {
            for (cone, share) in absorptance(nm).into_iter().enumerate() {
                before[cone] += steady * nm * share;
                after[cone] += changed * nm * share;
            }
        }
        Excitation(after).contrast_on(Excitation(before)).0
    };
    // The rule's outer nodes, in SDs.
    let node = 3_f64.sqrt();
    let usual = contrast(Deviation::default());
    let mut variance = [0.0; 3];
    for parameter in 0..Deviation::default().0.len() {
        let contrast_at = |sds: f64| {
            let mut deviation = Deviation::default();
            deviation.0[parameter] = sds;
            contrast(deviation)
        };
        let low = contrast_at(-node);
        let high = contrast_at(node);
        for cone in 0..3 {
            let slope = (high[cone] - low[cone]) / (2.0 * node);
            let curvature = (high[cone] + low[cone] - 2.0 * usual[cone]) / (2.0 * node * node);
            variance[cone] += slope * slope + 2.0 * curvature * curvature;
        }
    }
    Contrast(variance.map(f64::sqrt))
}
