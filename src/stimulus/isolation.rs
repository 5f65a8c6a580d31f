//! The codes that give a cone contrast.
//!
//! With H the calibration matrix, e₀ the background's intensities and r₀ its cone excitations, the contrast c needs
//! the intensities e = e₀ + H⁻¹·(c ∘ r₀), where ∘ multiplies cone by cone. Where the guns do not simply add up, that
//! gives the equivalent intensities, and [`Warp`](crate::display::mixing::Warp) finds the real ones.

use std::array::from_fn;

use super::gamut::{GAMUT_SLACK, Limit, is_inside};
use super::quantisation::Goal;
use super::{Delivered, Delivery, Palette, StimulusError};
use crate::colour::Contrast;
use crate::display::{Depth, Levels};

/// The codes for a contrast, and what they really give.
#[derive(Clone, Debug, PartialEq)]
pub struct Stimulus {
    pub asked: Contrast,
    /// What refining with the meter added to the request, to undo the model's error.
    pub correction: Option<Contrast>,
    pub delivery: Delivery,
    pub depth: Depth,
    /// One triplet for the whole stimulus. With dither or noisy-bit, it is the best that can be done without.
    pub codes: [u16; 3],
    /// The mean levels of the pixels as delivered.
    pub levels: Levels,
    /// The guns' relative intensities before rounding.
    pub intensities: [f64; 3],
    /// Their mean intensities as delivered.
    pub shown: [f64; 3],
    /// The contrast as delivered.
    pub achieved: Contrast,
}

impl Stimulus {
    /// What the codes were chosen to give, any correction included, and what they give by the model.
    pub fn delivered(&self) -> Delivered {
        let correction = self.correction.unwrap_or_default();
        Delivered { asked: Contrast(from_fn(|cone| self.asked.0[cone] + correction.0[cone])), achieved: self.achieved }
    }

    /// The mean codes of the pixels. For noisy-bit, each fraction is the probability of rounding up.
    pub fn mean_codes(&self) -> [f64; 3] {
        self.levels.drives().map(|drive| (drive * f64::from(self.depth.max_code()) * 1e6).round() / 1e6)
    }

    /// The codes of a dither tile, row by row.
    pub fn tile(&self) -> Option<Vec<[u16; 3]>> {
        matches!(self.delivery, Delivery::Dither(_)).then(|| self.delivery.fill().tile(self.levels, self.depth))
    }
}

impl Palette<'_> {
    /// The best codes for a contrast. Nothing is ever clipped: out of gamut is an error.
    pub fn isolate(&self, asked: Contrast) -> Result<Stimulus, StimulusError> {
        self.isolate_by(asked, Delivery::default())
    }

    /// The same, delivered in a chosen way.
    pub fn isolate_by(&self, asked: Contrast, delivery: Delivery) -> Result<Stimulus, StimulusError> {
        self.isolate_for(asked, delivery, Goal::Isolation)
    }

    /// A step, or both poles of a symmetric modulation.
    pub fn poles(
        &self,
        asked: Contrast,
        delivery: Delivery,
        is_symmetric: bool,
    ) -> Result<Vec<Stimulus>, StimulusError> {
        let poles = || [asked, asked.scaled(-1.0)].into_iter().take(1 + usize::from(is_symmetric));
        poles().map(|pole| self.isolate_by(pole, delivery)).collect::<Result<_, _>>().map_err(|error| {
            // The tighter side's error names the modulation's limit.
            let room = |pole: &Contrast| self.max_contrast(*pole).unwrap_or(0.0);
            let tighter = poles().rev().min_by(|a, b| room(a).total_cmp(&room(b)));
            tighter.and_then(|pole| self.isolate_by(pole, delivery).err()).unwrap_or(error)
        })
    }

    pub(super) fn isolate_for(
        &self,
        asked: Contrast,
        delivery: Delivery,
        goal: Goal,
    ) -> Result<Stimulus, StimulusError> {
        let equivalent = self.equivalent_of(asked);
        if !equivalent.iter().all(|intensity| intensity.is_finite()) {
            return Err(StimulusError::NotFinite);
        }
        let solved = self.intensities_for(asked);
        let wanted = solved.unwrap_or(equivalent);
        if !solved.is_some_and(|solved| is_inside(solved, 0.0))
            && let Some(Limit { scale, gun }) = self.limit(asked)
            && (scale < 1.0 - GAMUT_SLACK || solved.is_none())
        {
            return Err(StimulusError::OutOfGamut { gun, needed: wanted[gun.index()], limit: scale * asked.pooled() });
        }
        let intensities = wanted.map(|intensity| intensity.clamp(0.0, 1.0));
        let shown = self.deliver(intensities, asked, delivery, goal);
        let one_triplet = if delivery.mixes_pixels() {
            self.deliver(intensities, asked, Delivery::Best, goal).levels
        } else {
            shown.levels
        };
        Ok(Stimulus {
            asked,
            correction: None,
            delivery,
            depth: self.depth(),
            codes: one_triplet.codes(self.depth()),
            levels: shown.levels,
            intensities,
            shown: shown.intensities,
            achieved: self.contrast_at(shown.intensities),
        })
    }
}
