//! What a broken assumption does to a stimulus.

use std::array::from_fn;

use super::ConeMatrix;
use crate::colour::Contrast;

/// How the guns' true intensities depart from the model's, to first order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Distortion {
    #[default]
    None,
    /// A gun's light changes by this share when the other two go from off to full.
    Interaction(f64),
    /// For each gun, the light of each phosphor that it gains, as a share of its own, from full drive to dark.
    Leak([[f64; 3]; 3]),
    /// All light changes by this share when the whole screen goes from black to white.
    Load(f64),
    /// Each gun's light is off by these shares.
    Gain([f64; 3]),
    /// The light of a half-lit pattern of single black and white pixels over the ideal, less 1.
    FineDetail(f64),
    /// A code's intensity may lie this far off each gun's curve.
    Offset([f64; 3]),
}

/// How hard the other two guns work, from 0 to 1.
pub(super) fn load_of_others(intensities: [f64; 3], gun: usize) -> f64 {
    (intensities.iter().sum::<f64>() - intensities[gun]) / 2.0
}

impl Distortion {
    /// The true contrast less the model's, for a stimulus on a background, both as gun intensities.
    pub fn error(&self, matrix: &ConeMatrix, background: [f64; 3], stimulus: [f64; 3]) -> Contrast {
        let contrast = |stimulus, background| matrix.excitation(stimulus).contrast_on(matrix.excitation(background));
        let modelled = contrast(stimulus, background);
        if let Self::FineDetail(share) = self {
            return modelled.scaled(*share);
        }
        if let Self::Offset(offsets) = self {
            // A gun that hardly moves cannot be far off.
            let moved = from_fn(|gun| stimulus[gun] + offsets[gun].min((stimulus[gun] - background[gun]).abs()));
            return Contrast(from_fn(|cone| contrast(moved, background).0[cone] - modelled.0[cone]));
        }
        let real = contrast(self.apply(stimulus), self.apply(background));
        Contrast(from_fn(|cone| real.0[cone] - modelled.0[cone]))
    }

    /// The true intensities, given the model's.
    fn apply(&self, modelled: [f64; 3]) -> [f64; 3] {
        from_fn(|gun| {
            let own = modelled[gun];
            match self {
                Self::None | Self::FineDetail(_) | Self::Offset(_) => own,
                Self::Interaction(share) => own * (1.0 + share * load_of_others(modelled, gun)),
                Self::Leak(leaks) => {
                    // A gun at the intensity e has shifted by 1 − e of its whole change, and gives e of its light.
                    let leak = |from: usize| leaks[from][gun] * modelled[from] * (1.0 - modelled[from]);
                    own + (0..3).map(leak).sum::<f64>()
                }
                Self::Load(share) => own * (1.0 + share * modelled.iter().sum::<f64>() / 3.0),
                Self::Gain(shares) => own * (1.0 + shares[gun]),
            }
        })
    }
}
