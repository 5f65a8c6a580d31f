//! A simulated display with a meter in front of it, on a clock that never waits.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::{Crt, Panel};
use crate::cancel::{Cancel, Cancelled};
use crate::colour::Spectrum;
use crate::display::{Depth, Fill, Levels, Light, Patch};
use crate::instrument::{Identity, Meter, MeterError};
use crate::profile::{Origin, Setup};
use crate::screen::{Mode, Scene, Screen, ScreenError, VideoTable};
use crate::session::{Clock, Rig};

/// The displays that a user can try.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Deserialize,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Simulated {
    /// A sound CRT
    #[default]
    Crt,
    /// A CRT whose supply sags by 12% at white
    SaggingCrt,
    /// An LCD with crosstalk, and colours that shift with level
    Lcd,
    /// An OLED with a white subpixel and a limiter
    Oled,
    /// A DLP projector with a white segment
    Dlp,
}

impl Simulated {
    pub fn title(self) -> &'static str {
        ["CRT", "sagging CRT", "LCD", "WRGB OLED", "DLP projector"][self as usize]
    }

    /// Its monitor's name, by which a profile of it is known again.
    pub fn monitor(self) -> String {
        format!("Simulated {}", self.title())
    }

    /// `seed` decides the meter's noise.
    pub fn bench(self, seed: u64) -> Bench {
        let sound = Crt::default();
        let bench = Bench::new(if self == Self::SaggingCrt { Crt { supply_sag: 0.12, ..sound } } else { sound }, seed);
        bench.room().monitor = self.monitor();
        bench.room().panel = match self {
            Self::Crt | Self::SaggingCrt => None,
            Self::Lcd => Some(Panel::lcd()),
            Self::Oled => Some(Panel::oled()),
            Self::Dlp => Some(Panel::dlp()),
        };
        bench
    }
}

/// The state of a simulated lab. Tests change it in the middle of a run.
#[derive(Debug)]
pub struct Room {
    pub crt: Crt,
    /// It takes the CRT's place.
    pub panel: Option<Panel>,
    /// The standard deviation of a reading, as a share of its light.
    pub noise: f64,
    /// In cd/m². Dimmer light is below the meter's range.
    pub floor: f64,
    pub refresh_hz: f64,
    pub seconds: f64,
    /// How many times the light has been looked at.
    pub readings: usize,
    pub patch: Patch,
    monitor: String,
    random: ChaCha8Rng,
}

impl Room {
    /// The true light of a patch, now.
    pub fn light(&self, patch: &Patch) -> Spectrum {
        self.panel.as_ref().map_or_else(|| self.crt.light(patch, self.seconds), |panel| panel.light(patch))
    }
}

/// A handle on a simulated lab: its screen, its spectroradiometer and its clock.
#[derive(Clone, Debug)]
pub struct Bench(Arc<Mutex<Room>>);

impl Default for Bench {
    fn default() -> Self {
        Self::new(Crt::default(), 0)
    }
}

impl Bench {
    const EXPOSURE_SECONDS: f64 = 5.0;

    /// `seed` decides the meter's noise.
    pub fn new(crt: Crt, seed: u64) -> Self {
        Self(Arc::new(Mutex::new(Room {
            crt,
            panel: None,
            noise: 0.002,
            floor: 0.01,
            refresh_hz: 85.0,
            seconds: 0.0,
            readings: 0,
            patch: Setup::default().patch(Levels::BLACK),
            monitor: Simulated::Crt.monitor(),
            random: ChaCha8Rng::seed_from_u64(seed),
        })))
    }

    pub fn room(&self) -> MutexGuard<'_, Room> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn rig(&self) -> Rig {
        Rig {
            clock: Box::new(self.clone()),
            origin: Origin::Simulated,
            follows_patch: true,
            ..Rig::new(Box::new(self.clone()), Box::new(self.clone()))
        }
    }

    /// One exposure to the patch on the screen, with the meter's noise.
    pub fn look(&self) -> Spectrum {
        /// The detector's own noise in each band, in W/(sr·m²·nm).
        const DARK_NOISE: f64 = 2e-7;
        let room = &mut *self.room();
        room.seconds += Self::EXPOSURE_SECONDS;
        room.readings += 1;
        let light = room.light(&room.patch);
        let mut normal = || room.random.sample::<f64, _>(StandardNormal);
        let gain = 1.0 + room.noise * normal();
        light.map(|_, radiance| {
            let read = radiance * (gain + room.noise * normal()) + DARK_NOISE * normal();
            // Like a real meter's, its figures have few digits.
            (read * 1e9).round() / 1e9
        })
    }
}

impl Meter for Bench {
    fn identity(&self) -> Identity {
        Identity::new("simulated spectroradiometer", None)
    }

    fn synchronise(&mut self, refresh_hz: Option<f64>, _: &Cancel) -> Result<Option<f64>, MeterError> {
        Ok(refresh_hz)
    }

    fn measure(&mut self, cancel: &Cancel) -> Result<Light, MeterError> {
        cancel.check()?;
        let light = self.look();
        Ok(if light.luminance() < self.room().floor { Light::BelowRange } else { Light::Spectrum(light) })
    }
}

impl Screen for Bench {
    fn mode(&self) -> Mode {
        let (resolution, refresh_hz) = (Some([1024, 768]), Some(self.room().refresh_hz));
        Mode {
            monitor: self.room().monitor.clone(),
            resolution,
            refresh_hz,
            depth: Depth::EIGHT,
            video_table: VideoTable::None,
        }
    }

    fn show(&mut self, scene: &Scene, _: &Cancel) -> Result<(), ScreenError> {
        let patch = scene.patch();
        let levels =
            if matches!(patch.fill, Fill::Dither(_)) { patch.levels } else { patch.levels.rounded(Depth::EIGHT) };
        self.room().patch = Patch { levels, ..*patch };
        Ok(())
    }
}

impl Clock for Bench {
    fn seconds(&self) -> f64 {
        self.room().seconds
    }

    fn wait(&mut self, duration: Duration, cancel: &Cancel) -> Result<(), Cancelled> {
        self.room().seconds += duration.as_secs_f64();
        cancel.check()
    }
}
