//! A plot, apart from how it is drawn.

use crate::display::Gun;

/// What a series stands for. Each ink also has its own dashes and marker, so colour is never the only cue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Red,
    Green,
    Blue,
    Plain,
    Accent,
    Faint,
}

impl From<Gun> for Ink {
    fn from(gun: Gun) -> Self {
        [Self::Red, Self::Green, Self::Blue][gun.index()]
    }
}

impl Ink {
    /// Its sRGB colour on a dark or a light ground.
    pub fn rgb(self, on_dark: bool) -> [u8; 3] {
        let [dark, light] = match self {
            Self::Red => [[214, 108, 76], [200, 66, 20]],
            Self::Green => [[72, 176, 138], [0, 135, 95]],
            Self::Blue => [[98, 146, 226], [30, 95, 190]],
            Self::Plain => [[170, 174, 182], [50, 52, 58]],
            Self::Accent => [[206, 166, 72], [165, 110, 0]],
            Self::Faint => [[98, 102, 110], [150, 152, 158]],
        };
        if on_dark { dark } else { light }
    }

    /// The length of its line's dashes, in points. `None` is a solid line.
    pub fn dash(self) -> Option<f32> {
        match self {
            Self::Green => Some(10.0),
            Self::Blue => Some(4.0),
            _ => None,
        }
    }
}

/// How a series' points are drawn.
#[derive(Clone, Debug, PartialEq)]
pub enum Stroke {
    Line,
    /// A line that stays in the background.
    Thin,
    Markers,
    Crosses,
    /// Tiny dots, for many points.
    Specks,
    /// From each point in an even place to the next.
    Arrows,
    /// A shaded area that reaches this far above and below each point.
    Band(Vec<f64>),
    /// A shaded convex polygon.
    Area,
}

/// Series of one name share an entry in the legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    pub ink: Ink,
    pub stroke: Stroke,
    pub points: Vec<[f64; 2]>,
}

/// A plot as data, which the window and the files each draw in their own way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    /// Whether a unit is as long on one axis as on the other.
    pub equal_axes: bool,
    pub series: Vec<Series>,
}

impl Chart {
    pub fn new(title: impl Into<String>, x_label: impl Into<String>, y_label: impl Into<String>) -> Self {
        Self { title: title.into(), x_label: x_label.into(), y_label: y_label.into(), ..Self::default() }
    }

    /// Adds a series, unless it has no points.
    pub fn add(
        &mut self,
        name: impl Into<String>,
        ink: impl Into<Ink>,
        stroke: Stroke,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> &mut Self {
        let points: Vec<[f64; 2]> = points.into_iter().collect();
        if !points.is_empty() {
            self.series.push(Series { name: name.into(), ink: ink.into(), stroke, points });
        }
        self
    }
}

/// A step of 1, 2 or 5 times a power of ten, and its multiples from `low` to `high`.
pub fn ticks(low: f64, high: f64) -> (f64, impl Iterator<Item = f64>) {
    let least = (high - low) / 7.0;
    let power = 10_f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0) * power;
    let first = (low / step).ceil();
    // Adding zero turns -0 into 0.
    (step, (0..9).map(move |count| (first + f64::from(count)) * step + 0.0).filter(move |value| *value <= high))
}

/// A tick's value, with as many decimals as the step needs.
pub fn tick_text(value: f64, step: f64) -> String {
    format!("{value:.0$}", (-step.log10().floor()).clamp(0.0, 12.0) as usize)
}
