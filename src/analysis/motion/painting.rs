//! The demonstrations' pixels.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Parameter::{self, *};
use super::{Demonstration, Kind, Plane};

const SIDE: usize = Demonstration::SIDE;
/// The radius of round apertures and wheels.
const RADIUS: f32 = 58.0;

/// One frame in the making. Places are in unzoomed pixels from its centre.
struct Canvas<'a> {
    demonstration: &'a Demonstration,
    frame: usize,
    zoom: usize,
}

impl Demonstration {
    /// A frame's contrast, drawn `zoom` times as large. Frames past the last continue the motion.
    pub fn contrasts(&self, frame: usize, zoom: usize) -> Plane {
        let canvas = Canvas { demonstration: self, frame, zoom };
        match self.kind() {
            Kind::Edge => canvas.edge(),
            Kind::Translating | Kind::Rotating | Kind::Deforming => canvas.ellipse(),
            Kind::CircularAperture | Kind::BarberPole => canvas.aperture(),
            Kind::MissingFundamental => canvas.harmonics(),
            Kind::PlaidOne | Kind::PlaidTwo | Kind::TransparentPlaid => canvas.plaid(),
            Kind::ThinRhombus | Kind::FatRhombus => canvas.rhombus(),
            Kind::RandomDots => canvas.dots(),
            Kind::Diamond | Kind::OccludedDiamond => canvas.diamond(),
            Kind::WagonWheel => canvas.wheel(),
            Kind::Quartet => canvas.quartet(),
        }
    }
}

fn unit(degrees: f64) -> [f32; 2] {
    super::towards(degrees).cast().into()
}

/// A place along an axis, and across it.
fn turned([cosine, sine]: [f32; 2], x: f32, y: f32) -> (f32, f32) {
    (x * cosine + y * sine, y * cosine - x * sine)
}

fn length(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}

impl Canvas<'_> {
    fn get(&self, parameter: Parameter) -> f64 {
        self.demonstration.get(parameter)
    }

    fn places(&self) -> Vec<f32> {
        (0..SIDE * self.zoom).map(|at| (at as f32 + 0.5) / self.zoom as f32 - (SIDE / 2) as f32).collect()
    }

    /// `pattern` runs from -1 to 1. It is given a pixel's place, and its column and row.
    fn paint_indexed(&self, pattern: impl Fn(f32, f32, [usize; 2]) -> f32) -> Plane {
        let (places, contrast) = (self.places(), self.get(Contrast) as f32);
        Plane::from_fn(places.len(), places.len(), |x, y| {
            contrast * pattern(places[x], places[y], [x, y]).clamp(-1.0, 1.0)
        })
    }

    fn paint(&self, pattern: impl Fn(f32, f32) -> f32) -> Plane {
        self.paint_indexed(|x, y, _| pattern(x, y))
    }

    fn paint_columns(&self, profile: impl Fn(f32) -> f32) -> Plane {
        let row: Vec<f32> = self.places().into_iter().map(profile).collect();
        self.paint_indexed(|_, _, [column, _]| row[column])
    }

    /// The share of a pixel that a shape covers, from how far inside it the pixel's centre is.
    fn covered(&self, depth: f32) -> f32 {
        (0.5 + depth * self.zoom as f32).clamp(0.0, 1.0)
    }

    /// 0 and 1 in turn.
    fn alternation(&self) -> f32 {
        (self.frame % 2) as f32
    }

    /// How far a shape is from the middle of its path, along which it goes to and fro.
    fn travel(&self) -> f32 {
        let sweep = self.demonstration.frames() - 1;
        let steps = sweep - (self.frame % (2 * sweep)).abs_diff(sweep);
        (self.get(Speed) * (steps as f64 - sweep as f64 / 2.0)) as f32
    }

    fn centre(&self) -> [f32; 2] {
        unit(self.get(Direction)).map(|along| along * self.travel())
    }

    /// A drifting grating, by column and row. It is a product of their terms, so no pixel needs a cosine.
    fn grating(&self, normal: f64, period: f64, speed: f64) -> impl Fn([usize; 2]) -> f32 + use<> {
        let (normal, phase) = (unit(normal), (speed * self.frame as f64 / period).fract() as f32);
        let terms = |along: f32, phase: f32| -> Vec<_> {
            self.places().into_iter().map(|place| (TAU * (place * along / period as f32 - phase)).sin_cos()).collect()
        };
        let (columns, rows) = (terms(normal[0], phase), terms(normal[1], 0.0));
        move |[x, y]| columns[x].1 * rows[y].1 - columns[x].0 * rows[y].0
    }

    /// A small step on broad shading. The shading moves against the step, so the mean light stays.
    fn edge(&self) -> Plane {
        const STEP: f32 = 0.3;
        let place = self.get(Jump) as f32 * (self.alternation() - 0.5);
        let shading = |x: f32| -((x + place * STEP / (1.0 - STEP)) / 30.0).tanh();
        self.paint_columns(|x| STEP * (2.0 * self.covered(place - x) - 1.0) + (1.0 - STEP) * shading(x))
    }

    fn ellipse(&self) -> Plane {
        const LONG: f32 = 40.0;
        let ([left, top], long, short) = match self.demonstration.kind() {
            Kind::Deforming => {
                let long = (LONG + self.travel()).max(1.0);
                ([0.0; 2], long, 0.75 * LONG * LONG / long)
            }
            _ => (self.centre(), LONG, LONG * self.get(Aspect) as f32),
        };
        let axis = unit(self.get(Tilt) + self.get(Turn) * self.frame as f64);
        self.paint(|x, y| {
            let (along, across) = turned(axis, x - left, y - top);
            let (along, across) = (along / long, across / short);
            let (radius, slope) = (length(along, across).max(1e-3), length(along / long, across / short).max(1e-6));
            self.covered((1.0 - radius) * radius / slope)
        })
    }

    fn aperture(&self) -> Plane {
        let grating = self.grating(self.get(Normal), self.get(Period), self.get(Speed));
        let [across, down] = [Width, Height].map(|side| self.get(side) as f32 / 2.0);
        let is_round = self.demonstration.kind() == Kind::CircularAperture;
        self.paint_indexed(|x, y, at| {
            grating(at)
                * self.covered(if is_round { RADIUS - length(x, y) } else { (across - x.abs()).min(down - y.abs()) })
        })
    }

    /// A square wave's odd harmonics, jumping right by a quarter of its period.
    fn harmonics(&self) -> Plane {
        let period = self.get(Period) as f32;
        let orders = (1..=self.get(Harmonics) as usize).step_by(2).map(|order| order as f32);
        let orders = orders.filter(|order| 2.0 * order < period * self.zoom as f32);
        let amplitude = |order: f32| if order == 1.0 { self.get(Fundamental) as f32 } else { 1.0 / order };
        self.paint_columns(|x| {
            let phase = TAU * (x / period - (self.frame % 4) as f32 / 4.0);
            orders.clone().map(|order| amplitude(order) * (order * phase).sin()).sum()
        })
    }

    fn plaid(&self) -> Plane {
        let [first, second] = [(Normal, Period), (Normal2, Period2)].map(|(normal, period)| {
            let speed = self.get(Speed) * (self.get(normal) - self.get(Direction)).to_radians().cos();
            self.grating(self.get(normal), self.get(period), speed)
        });
        let balance = self.get(Balance) as f32;
        self.paint_indexed(|_, _, at| (1.0 - balance) * first(at) + balance * second(at))
    }

    fn rhombus(&self) -> Plane {
        const LONG: f32 = 56.0;
        let ([left, top], axis, aspect) = (self.centre(), unit(self.get(Tilt)), self.get(Aspect) as f32);
        self.paint(|x, y| {
            let (along, across) = turned(axis, x - left, y - top);
            self.covered((aspect * (LONG - along.abs()) - across.abs()) / length(1.0, aspect))
        })
    }

    /// A square of dots that jumps, among dots that are new in each of the two frames.
    fn dots(&self) -> Plane {
        const DOT: f32 = 2.0;
        let mut random = ChaCha8Rng::seed_from_u64(self.get(Seed) as u64);
        let count = SIDE / DOT as usize;
        let [square, even, odd] =
            [(); 3].map(|()| Plane::from_fn(count, count, |_, _| if random.random() { 1.0 } else { -1.0 }));
        let ground = if self.frame.is_multiple_of(2) { even } else { odd };
        let (shift, half) = (self.get(Jump) as f32 * self.alternation(), self.get(Width) as f32 / 2.0);
        let dot = |place: f32| ((place / DOT + count as f32 / 2.0) as usize).min(count - 1);
        self.paint(|x, y| match (x - shift).abs().max(y.abs()) < half {
            true => square.at(dot(x - shift), dot(y)),
            false => ground.at(dot(x), dot(y)),
        })
    }

    /// Lorenceau and Shiffrar's outline, with its corners behind three upright strips.
    fn diamond(&self) -> Plane {
        const CORNER: f32 = 44.0;
        let ([left, top], half, shade) = (self.centre(), self.get(Cover) as f32 / 2.0, self.get(Occluders) as f32);
        self.paint(|x, y| {
            let outline = self.covered(1.5 - ((x - left).abs() + (y - top).abs() - CORNER).abs() * FRAC_1_SQRT_2);
            let strips = self.covered((half - x.abs().min((x.abs() - CORNER).abs())).min(RADIUS - y.abs()));
            let hidden = strips * half.min(1.0);
            outline * (1.0 - hidden) + shade * hidden
        })
    }

    fn wheel(&self) -> Plane {
        const HUB: f32 = 14.0;
        let (axis, spokes) = (unit(self.get(Turn) * self.frame as f64), self.get(Spokes) as u32);
        self.paint(|x, y| {
            let ((along, across), radius) = (turned(axis, x, y), length(x, y));
            // The real part of a power of the direction is the cosine of a multiple of its angle.
            let wave = rustfft::num_complex::Complex32::new(along / radius, across / radius).powu(spokes).re;
            (3.0 * wave).clamp(-1.0, 1.0) * self.covered((RADIUS - radius).min(radius - HUB))
        })
    }

    /// Two dots on one diagonal of a rectangle, and then on the other.
    fn quartet(&self) -> Plane {
        const DOT: f32 = 7.0;
        let (across, down) = (self.get(Width) as f32 * (self.alternation() - 0.5), self.get(Height) as f32 / 2.0);
        self.paint(|x, y| self.covered(DOT - length(x - across, y + down).min(length(x + across, y - down))))
    }
}
