//! Images and movies, from cone contrast to codes.

mod block;
mod dither;
mod extent;
mod fractional;
mod gauge;
mod kernel;
mod keys;
mod misfit;
mod nearest;
mod packer;

use std::array::from_fn;
use std::sync::Arc;

pub(super) use block::BLOCK;
pub use block::Code;
use dither::Dither;
pub use extent::{Extent, Place};
use fractional::FractionalCodes;
pub use gauge::Gauge;
use kernel::{JUST_INSIDE, Kernel, Quantiser, render_run};
pub use misfit::Misfit;
use nearest::NearestCodes;
use packer::Packer;

use super::lattice::Lattice;
use super::{Delivery, Palette};
use crate::colour::Contrast;
use crate::display::mixing::Warp;
use crate::display::{Depth, Packing};
use crate::parallel;

/// Fewer pixels than this are not worth a thread.
const PIXELS_PER_THREAD: usize = 1 << 17;

/// Turns pixels of cone contrast into codes, on one palette.
///
/// ```
/// use isocone::display::{Depth, Model};
/// use isocone::stimulus::{Delivery, Palette, Place, Renderer};
///
/// let model = Model::ideal(2.2);
/// let palette = Palette::new(&model, &Default::default(), Depth::EIGHT, None)?;
/// let mut codes = [[0_u8; 3]; 2];
/// Renderer::new(&palette, Delivery::Rounded).render(&[[0.0; 3], [-1.0; 3]], Place::frame(0, 2), &mut codes)?;
/// assert_eq!(codes, [[186; 3], [0; 3]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Renderer {
    /// A factor on every contrast.
    pub scale: f64,
    /// Noisy-bit's noise depends on this, the frame and the pixel, and on nothing else.
    pub seed: u64,
    /// The most threads to use. It starts as the number of cores.
    pub threads: usize,
    delivery: Delivery,
    depth: Depth,
    background: [f64; 3],
    /// Per cone, what unit contrast does to each gun.
    changes: [[f64; 3]; 3],
    /// From such changes to the real ones, where the guns do not simply add up.
    lattice: Option<Lattice>,
    quantiser: Quantiser,
    packer: Option<Arc<Packer>>,
    /// One that has seen nothing.
    gauge: Gauge,
}

impl Renderer {
    /// A search at every pixel would take too long, so [`Delivery::Best`] rounds each gun.
    pub fn new(palette: &Palette, delivery: Delivery) -> Self {
        let unit = |cone| Contrast(from_fn(|other| f64::from(u8::from(cone == other))));
        Self {
            scale: 1.0,
            seed: 0,
            threads: parallel::cores(),
            delivery: if delivery.mixes_pixels() { delivery } else { Delivery::Rounded },
            depth: palette.depth(),
            background: palette.background_intensities(),
            changes: from_fn(|cone| palette.matrix().change(unit(cone), palette.background_excitation())),
            lattice: (!palette.warp().is_identity())
                .then(|| Lattice::new(palette.warp().clone(), Warp::default(), palette.background_intensities())),
            quantiser: match Dither::new(delivery, palette.packing().map_or(1, Packing::columns_per_pixel)) {
                Some(dither) => Quantiser::Dithered(FractionalCodes::new(palette), dither),
                None => Quantiser::Nearest(NearestCodes::new(palette)),
            },
            packer: palette.packing().map(|packing| Arc::new(Packer::new(palette, packing))),
            gauge: Gauge::new(palette),
        }
    }

    /// A gauge for the pixels that it renders.
    pub fn gauge(&self) -> Gauge {
        self.gauge.clone().scaled(self.scale)
    }

    pub fn depth(&self) -> Depth {
        self.depth
    }

    /// The box that its codes are meant for. They are those that the box will show, and have yet to be packed.
    pub fn packing(&self) -> Option<Packing> {
        self.packer.as_ref().map(|packer| packer.packing)
    }

    pub fn delivery(&self) -> Delivery {
        self.delivery
    }

    fn kernel(&self) -> Kernel<'_> {
        let Self { scale, seed, background, changes, ref lattice, ref quantiser, .. } = *self;
        Kernel { scale, seed, background, changes, lattice: lattice.as_ref(), quantiser }
    }

    /// Moves each pixel that is out of gamut towards the background, along its own direction, until it fits. Returns
    /// how many were moved.
    pub fn bring_in(&self, contrasts: &mut [[f32; 3]]) -> u64 {
        self.kernel().bring_in(contrasts)
    }

    /// Lowers the scale if that is all that an image's `outcome` lacks. Returns how many pixels did not fit.
    pub fn scale_to_fit(&mut self, outcome: Result<(), Misfit>) -> Result<u64, Misfit> {
        match outcome {
            Ok(()) => Ok(0),
            Err(Misfit::OutOfGamut { pixels, scale }) if scale > 0.0 => {
                self.scale = (JUST_INSIDE * scale).copysign(self.scale);
                Ok(pixels)
            }
            Err(misfit) => Err(misfit),
        }
    }

    /// Renders a frame, or any run of its pixels. After an error, `codes` must not be shown.
    pub fn render<C: Code>(&self, contrasts: &[[f32; 3]], place: Place, codes: &mut [[C; 3]]) -> Result<(), Misfit> {
        if contrasts.len() != codes.len() {
            return Err(Misfit::Lengths { contrasts: contrasts.len(), codes: codes.len() });
        }
        let room = 8 * size_of::<C>();
        if usize::from(self.depth.bits()) > room {
            return Err(Misfit::TooDeep { bits: self.depth.bits(), room });
        }
        self.quantise(contrasts, place, codes)?;
        self.packer.as_ref().map_or(Ok(()), |packer| packer.settle(contrasts, self.scale, place, codes))
    }

    fn quantise<C: Code>(&self, contrasts: &[[f32; 3]], place: Place, codes: &mut [[C; 3]]) -> Result<(), Misfit> {
        let threads = self.threads.min(contrasts.len() / PIXELS_PER_THREAD);
        if threads <= 1 {
            return render_run(&self.kernel(), contrasts, place, codes);
        }
        let share = contrasts.len().div_ceil(threads);
        let jobs = contrasts.chunks(share).zip(codes.chunks_mut(share)).enumerate();
        let render =
            |(index, (contrasts, codes))| render_run(&self.kernel(), contrasts, place.after(index * share), codes);
        parallel::map(jobs, render).into_iter().fold(Ok(()), Misfit::join)
    }
}
