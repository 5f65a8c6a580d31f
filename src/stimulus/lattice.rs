//! A slow function of three numbers as a table, for the pixels of an image.
//!
//! The nodes crowd towards the origin, which is the background, so that the error stays a small share of a pixel's own
//! contrast. Each cell is cut into six tetrahedra around its diagonal (Kasson and others 1995, Journal of Electronic
//! Imaging 4, 226). A white subpixel makes corners that meet along the greys. With one, the origin is the grey beside
//! the background, so that those corners lie along the faces of the tetrahedra.
//!
//! An image visits few of the nodes, so each is worked out when it is first needed.

use std::array::from_fn;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::render::BLOCK;
use crate::display::mixing::Warp;

/// The cells on each side of the origin, along each axis.
const CELLS: usize = 24;
const SIDE: usize = 2 * CELLS + 1;
/// The node i places from the origin lies (i + 1)² − 1 units from it. The last lies this many.
const UNITS: f32 = ((CELLS + 1) * (CELLS + 1) - 1) as f32;
/// With a power of two, a mask takes the place of a check of bounds.
const ROOM: usize = (SIDE * SIDE * SIDE).next_power_of_two();
const STRIDES: [f32; 3] = [(SIDE * SIDE) as f32, SIDE as f32, 1.0];
const DIAGONAL: usize = SIDE * SIDE + SIDE + 1;

/// The fourth number fills a vector of the processor. A node that has yet to be worked out is NaN.
type Nodes = Box<[[f32; 4]; ROOM]>;
type Function = dyn Fn([f64; 3]) -> [f64; 3] + Send + Sync;

/// From a change of one warp's equivalent intensities, about a background, to that of another's.
#[derive(Clone)]
pub struct Lattice {
    function: Arc<Function>,
    /// The change from the background to the middle node.
    origin: [f32; 3],
    /// What the nodes give for no change. It is taken off, so that the background stays exact.
    at_background: [f32; 3],
    /// How far it goes along each axis. That is past the gamut's end.
    reach: [f32; 3],
    /// A thread takes one, and puts it back with the nodes that it added.
    tables: Arc<Mutex<Vec<Nodes>>>,
}

/// A lattice in one thread's hands.
pub struct Opened<'a> {
    lattice: &'a Lattice,
    nodes: Option<Nodes>,
}

/// Where a point lies: three nodes of its tetrahedron, and how far it is along the three edges between all four.
#[derive(Clone, Copy)]
struct Location {
    nodes: [u32; 3],
    shares: [f32; 3],
}

impl fmt::Debug for Lattice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Lattice").field("reach", &self.reach).finish_non_exhaustive()
    }
}

impl Lattice {
    /// `background` has the guns' intensities.
    pub fn new(from: Warp, to: Warp, background: [f64; 3]) -> Self {
        /// Far finer than a code of 16 bits.
        const TOLERANCE: f64 = 1e-6;
        let (start, end) = (from.equivalent(background), to.equivalent(background));
        let middle = from.grey_beside(background).or(to.grey_beside(background)).unwrap_or(background);
        let origin = from_fn(|gun| (from.equivalent(middle)[gun] - start[gun]) as f32);
        let reach = reach(&from, middle);
        let function = move |change: [f64; 3]| {
            let (intensities, miss) = from.nearest(from_fn(|gun| start[gun] + change[gun]), TOLERANCE);
            // A light that the display cannot make must not pass for one that it can.
            let beyond = if miss > 1000.0 * TOLERANCE { 2.0 } else { 0.0 };
            let equivalent = to.equivalent(intensities);
            from_fn(|gun| equivalent[gun] - end[gun] + beyond * change[gun].signum())
        };
        let (function, tables) = (Arc::new(function), Arc::default());
        let lattice = Self { function, origin, at_background: [0.0; 3], reach, tables };
        let at_background = lattice.open().at([0.0; 3]);
        Self { at_background, ..lattice }
    }

    /// Without the table.
    pub fn exactly(&self, change: [f64; 3]) -> [f64; 3] {
        (self.function)(change)
    }

    pub fn covers(&self, change: [f32; 3]) -> bool {
        (0..3).all(|axis| self.about_origin(change)[axis].abs() <= self.reach[axis])
    }

    #[inline(always)]
    fn about_origin(&self, change: [f32; 3]) -> [f32; 3] {
        [change[0] - self.origin[0], change[1] - self.origin[1], change[2] - self.origin[2]]
    }

    pub fn open(&self) -> Opened<'_> {
        let kept = self.tables.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let nodes = kept.or_else(|| vec![[f32::NAN; 4]; ROOM].try_into().ok());
        Opened { lattice: self, nodes }
    }

    fn node(&self, index: usize) -> [f32; 4] {
        let places = [index / (SIDE * SIDE), index / SIDE % SIDE, index % SIDE];
        let along = |axis: usize| {
            let from_origin = places[axis] as f64 - CELLS as f64;
            let units = ((from_origin.abs() + 1.0).powi(2) - 1.0).copysign(from_origin);
            f64::from(self.origin[axis]) + units * f64::from(self.reach[axis] / UNITS)
        };
        let [first, second, third] = self.exactly(from_fn(along)).map(|number| number as f32);
        [first, second, third, 0.0]
    }
}

/// In proportion to what a change of grey does, and long enough for every corner of the gamut.
fn reach(warp: &Warp, background: [f64; 3]) -> [f32; 3] {
    const GREY_STEP: f64 = 0.1;
    const MARGIN: f64 = 1.15;
    let [low, middle, high] =
        [-GREY_STEP, 0.0, GREY_STEP].map(|step| warp.equivalent(background.map(|gun| gun + step)));
    let grey: [f64; 3] = from_fn(|gun| (high[gun] - low[gun]).max(GREY_STEP / 2.0));
    let corners = (0..8).map(|corner: u8| warp.equivalent(from_fn(|gun| f64::from(corner >> gun & 1))));
    let distances = corners.flat_map(|corner| [0, 1, 2].map(|gun| (corner[gun] - middle[gun]).abs() / grey[gun]));
    let furthest = distances.fold(0.0, f64::max);
    grey.map(|part| (part * furthest * MARGIN) as f32)
}

/// It has no branch, so that a block of points goes through the processor's vectors. A point beyond the reach is
/// taken to the edge.
#[inline(always)]
fn locate(point: [f32; 3], units_per_change: [f32; 3]) -> Location {
    let along = |axis: usize| {
        let units = (point[axis] * units_per_change[axis]).abs();
        let units = if units < UNITS - 0.001 { units } else { UNITS - 0.001 };
        let outward = (units + 1.0).sqrt().floor();
        let share = (units + 1.0 - outward * outward) / (2.0 * outward + 1.0);
        let is_below = point[axis] < 0.0;
        let cell = if is_below { CELLS as f32 - outward } else { CELLS as f32 - 1.0 + outward };
        // Times 0 keeps a NaN.
        (cell * STRIDES[axis], (if is_below { 1.0 - share } else { share }) + point[axis] * 0.0)
    };
    let [(first, a), (second, b), (third, c)] = [along(0), along(1), along(2)];
    let larger = |(x, of_x): (f32, f32), (y, of_y): (f32, f32)| if x >= y { (x, of_x) } else { (y, of_y) };
    let smaller = |(x, of_x): (f32, f32), (y, of_y): (f32, f32)| if x < y { (x, of_x) } else { (y, of_y) };
    let (most, first_edge) = larger(larger((a, STRIDES[0]), (b, STRIDES[1])), (c, STRIDES[2]));
    let (least, last_edge) = smaller(smaller((a, STRIDES[0]), (b, STRIDES[1])), (c, STRIDES[2]));
    // From 2²³ on, a float's low bits are the whole number that was added to it.
    let corner = first + second + third + 8_388_608.0;
    let nodes = [corner.to_bits(), (corner + first_edge).to_bits(), (corner + DIAGONAL as f32 - last_edge).to_bits()];
    Location { nodes, shares: [most, a + b + c - most - least, least] }
}

impl Location {
    #[inline(always)]
    fn indices(self) -> [usize; 4] {
        let [first, second, third] = [self.nodes[0] as usize, self.nodes[1] as usize, self.nodes[2] as usize];
        [first % ROOM, second % ROOM, third % ROOM, (first + DIAGONAL) % ROOM]
    }

    #[inline(always)]
    fn value(self, nodes: &[[f32; 4]; ROOM]) -> [f32; 4] {
        let [a, b, c, d] = self.indices();
        let (a, b, c, d, [most, middle, least]) = (&nodes[a], &nodes[b], &nodes[c], &nodes[d], self.shares);
        let lane = |at: usize| a[at] + most * (b[at] - a[at]) + middle * (c[at] - b[at]) + least * (d[at] - c[at]);
        [lane(0), lane(1), lane(2), lane(3)]
    }
}

impl Opened<'_> {
    pub fn at(&mut self, point: [f32; 3]) -> [f32; 3] {
        let value = self.by_nodes(point);
        from_fn(|axis| value[axis] - self.lattice.at_background[axis])
    }

    fn by_nodes(&mut self, point: [f32; 3]) -> [f32; 3] {
        let location = locate(self.lattice.about_origin(point), self.lattice.reach.map(|reach| UNITS / reach));
        let Some(nodes) = &mut self.nodes else { return [f32::NAN; 3] };
        for index in location.indices() {
            if nodes[index][3].is_nan() {
                nodes[index] = self.lattice.node(index);
            }
        }
        let [first, second, third, _] = location.value(nodes);
        [first, second, third]
    }

    /// The same for a block of points, with a plane for each of their three numbers.
    #[inline(always)]
    pub fn apply(&mut self, planes: &mut [[f32; BLOCK]; 3]) {
        let units_per_change = self.lattice.reach.map(|reach| UNITS / reach);
        let (mut indices, mut shares) = ([[0; BLOCK]; 3], [[0.0; BLOCK]; 3]);
        for pixel in 0..BLOCK {
            let point = self.lattice.about_origin([planes[0][pixel], planes[1][pixel], planes[2][pixel]]);
            let location = locate(point, units_per_change);
            for at in 0..3 {
                (indices[at][pixel], shares[at][pixel]) = (location.nodes[at], location.shares[at]);
            }
        }
        let Some(nodes) = &self.nodes else { return };
        let mut values = [[0.0; 4]; BLOCK];
        interpolate(nodes, &indices, &shares, &mut values);
        if values.iter().fold(false, |any, value| any | value[3].is_nan()) {
            for (pixel, value) in values.iter_mut().enumerate().filter(|(_, value)| value[3].is_nan()) {
                value[..3].copy_from_slice(&self.by_nodes([planes[0][pixel], planes[1][pixel], planes[2][pixel]]));
            }
        }
        let [first, second, third] = self.lattice.at_background;
        for (pixel, value) in values.iter().enumerate() {
            (planes[0][pixel], planes[1][pixel], planes[2][pixel]) =
                (value[0] - first, value[1] - second, value[2] - third);
        }
    }
}

/// Apart from its callers, so that it is one short vector to a pixel: wide vectors would gather each number by itself.
#[inline(never)]
fn interpolate(
    nodes: &[[f32; 4]; ROOM],
    indices: &[[u32; BLOCK]; 3],
    shares: &[[f32; BLOCK]; 3],
    values: &mut [[f32; 4]; BLOCK],
) {
    for (pixel, value) in values.iter_mut().enumerate() {
        let nodes_of_pixel = [indices[0][pixel], indices[1][pixel], indices[2][pixel]];
        *value = Location { nodes: nodes_of_pixel, shares: [shares[0][pixel], shares[1][pixel], shares[2][pixel]] }
            .value(nodes);
    }
}

impl Drop for Opened<'_> {
    fn drop(&mut self) {
        self.lattice.tables.lock().unwrap_or_else(PoisonError::into_inner).extend(self.nodes.take());
    }
}
