//! Ways in which a display, or the path to it, rounds the 8-bit codes.

use std::array::from_fn;

use crate::display::{Gun, Levels};

/// For each gun and code, what a video table makes of it, from 0 to 1.
pub type TableOutputs = [[f64; 256]; 3];

/// One way of rounding.
#[derive(Clone, Debug, PartialEq)]
pub struct Stairs {
    /// What it suggests, if its steps are uneven.
    pub cause: Option<String>,
    /// The code from which it gives full light.
    pub full_from: f64,
    /// For each gun and code, the level that has its light on a display with even steps.
    levels: Box<[[f64; 256]; 3]>,
}

impl Stairs {
    fn alike(cause: Option<String>, level: impl Fn(f64) -> f64) -> Self {
        Self {
            cause,
            full_from: Levels::MAX,
            levels: Box::new([from_fn(|code| level(code as f64).clamp(0.0, Levels::MAX)); 3]),
        }
    }

    /// All that are tried. The first only rounds levels to codes, as ArgyllCMS does with those that its files state.
    pub fn candidates(table: Option<&TableOutputs>) -> Vec<Self> {
        /// The codes of black and white in video's limited range (ITU-R BT.709).
        const BLACK: f64 = 16.0;
        const WHITE: f64 = 235.0;
        const SPAN: f64 = (WHITE - BLACK) / Levels::MAX;
        let mut all = vec![Self::alike(None, |code| code)];
        for bits in 5..=7 {
            let (top, width) = (f64::from((1 << bits) - 1), f64::from(1 << (8 - bits)));
            let panel = |step: &dyn Fn(f64) -> f64| {
                Self::alike(Some(format!("a panel of {bits} bits")), |code| step(code) * Levels::MAX / top)
            };
            all.push(panel(&|code| (code / width).floor()));
            all.push(panel(&|code| (code / width).round()));
            all.push(panel(&|code| (code * top / Levels::MAX).round()));
        }
        for round in [f64::round, |level: f64| (level + 1e-9).floor()] {
            let stretched = |code: f64| BLACK + SPAN * round((code - BLACK) / SPAN);
            let squeezed = |code: f64| round(SPAN * code) / SPAN;
            all.push(Self {
                full_from: WHITE,
                ..Self::alike(Some("codes 16-235 stretched to 0-255".into()), stretched)
            });
            all.push(Self::alike(Some("codes squeezed into 16-235".into()), squeezed));
            all.push(Self::alike(Some("codes squeezed into 16-235 and stretched again".into()), |code| {
                squeezed(code).round()
            }));
        }
        let truncated = |output: f64| (output * 256.0).floor().min(Levels::MAX) / Levels::MAX;
        let rounded = |output: f64| (output * Levels::MAX).round() / Levels::MAX;
        all.extend(table.into_iter().flat_map(|table| [Self::behind(table, truncated), Self::behind(table, rounded)]));
        all
    }

    /// A video table whose outputs are cut to 8 bits.
    fn behind(table: &TableOutputs, cut: impl Fn(f64) -> f64) -> Self {
        let of_gun = |outputs: &[f64; 256]| {
            from_fn(|code| {
                let output = cut(outputs[code]);
                let above = outputs.partition_point(|&other| other < output).clamp(1, 255);
                let share = (output - outputs[above - 1]) / (outputs[above] - outputs[above - 1]);
                let level = (above - 1) as f64 + share;
                // The ends are what the guns are measured against, and a flat table says nothing.
                let is_told = (1..255).contains(&code) && (level - code as f64).abs() < 4.0;
                if is_told { level.clamp(0.0, Levels::MAX) } else { code as f64 }
            })
        };
        Self {
            cause: Some("a video table with outputs of 8 bits".into()),
            full_from: Levels::MAX,
            levels: Box::new(table.each_ref().map(of_gun)),
        }
    }

    pub fn level(&self, gun: Gun, level: f64) -> f64 {
        self.levels[gun.index()][level.round() as usize]
    }

    /// The mean of a dither tile, whose pixels have the two codes around `level`.
    pub fn blended(&self, gun: Gun, level: f64) -> f64 {
        let below = self.level(gun, level.floor());
        below + level.fract() * (self.level(gun, level.ceil()) - below)
    }
}
