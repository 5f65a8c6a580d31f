//! The stimulus that the user is asking for, and its form.

use std::array::from_fn;

use eframe::egui::{DragValue, Ui};

use super::widgets::{self, choice, field, numbers, percent};
use crate::colour::{Contrast, Observer};
use crate::display::Depth;
use crate::engine::{self, Canvas, Colour, IsolateRequest, Optics, Setting, Wanted};
use crate::profile::Profile;
use crate::stimulus::{Delivery, Palette, Space, StimulusError, White};

const PRESETS: [(&str, [f64; 3]); 4] =
    [("L", [0.1, 0.0, 0.0]), ("M", [0.0, 0.1, 0.0]), ("S", [0.0, 0.0, 0.5]), ("L−M", [0.05, -0.05, 0.0])];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Background {
    HalfLight,
    /// As fractions of the highest code, so that they outlast a change of depth.
    Codes([f64; 3]),
    In(Space, [f64; 3]),
    /// The one of this luminance with the most room in this direction.
    Roomiest(f64, Contrast),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub space: Space,
    pub values: [f64; 3],
    pub is_symmetric: bool,
    /// `None` leaves it to what is made: dither for images, and one triplet for a colour.
    delivery: Option<Delivery>,
    /// `None` for the profile's.
    depth: Option<Depth>,
    background: Background,
    /// `None` for each space's own.
    white: Option<White>,
    /// `None` for that of the calibration's patch.
    area: Option<f64>,
}

impl Default for Request {
    fn default() -> Self {
        let (space, values) = (Space::ConeContrast, PRESETS[2].1);
        Self {
            space,
            values,
            is_symmetric: false,
            delivery: None,
            depth: None,
            background: Background::HalfLight,
            white: None,
            area: None,
        }
    }
}

impl Request {
    fn depth(&self, profile: &Profile) -> Depth {
        self.depth.unwrap_or(profile.depth())
    }

    pub fn setting(&self, profile: &Profile) -> Setting {
        let highest_code = f64::from(self.depth(profile).max_code());
        let background = match self.background {
            Background::HalfLight => engine::Background::HalfLight,
            Background::Codes(drives) => {
                engine::Background::Codes(drives.map(|drive| (drive * highest_code).round() as u16))
            }
            Background::In(space, values) => engine::Background::Colour(Colour { space, values }),
            Background::Roomiest(luminance, direction) => {
                engine::Background::MostContrast { luminance, direction: direction.0 }
            }
        };
        // Its field is hidden for any other profile.
        let area =
            self.area.filter(|_| profile.model.frame_load.is_some() && profile.conditions.patch_area().is_some());
        Setting { background, bits: self.depth, delivery: self.delivery, white: self.white, packing: None, area }
    }

    pub fn canvas<'a>(&self, profile: &'a Profile, observer: &Observer) -> Result<Canvas<'a>, StimulusError> {
        Canvas::new(profile, observer, &self.setting(profile))
    }

    pub fn colour(&self) -> Colour {
        Colour { space: self.space, values: self.values }
    }

    /// The step, or the modulation.
    pub fn to_isolate(&self, optics: Optics) -> IsolateRequest {
        let wanted = if self.is_symmetric { Wanted::Symmetric(self.colour()) } else { Wanted::Step(self.colour()) };
        IsolateRequest { wanted, optics }
    }

    /// Asks for a contrast, in the present space if it has coordinates there.
    pub fn set_contrast(&mut self, contrast: Contrast, palette: &Palette) {
        let values = self.space.from_contrast(contrast, palette);
        let is_there = values.iter().all(|value| value.is_finite());
        (self.space, self.values) = if is_there { (self.space, values) } else { (Space::ConeContrast, contrast.0) };
    }

    pub fn background_form(&mut self, ui: &mut Ui, profile: &Profile, observer: &Observer) {
        let (depth, canvas) = (self.depth(profile), self.canvas(profile, observer).ok());
        let palette = canvas.as_ref().map(|canvas| &canvas.palette);
        let codes = palette.map_or_else(|| profile.model.half_light(depth), Palette::background);
        let as_drives =
            |codes: [u16; 3]| Background::Codes(codes.map(|code| f64::from(code) / f64::from(depth.max_code())));
        let direction = canvas.as_ref().and_then(|canvas| canvas.contrast(self.colour()).ok());
        let half =
            Palette::new(&profile.model, observer, depth, None).and_then(|half| half.with_white(self.white)).ok();
        // Each choice starts from the present background.
        let here = |space: Space| {
            let values = space.from_contrast(half.as_ref()?.contrast_of(codes).ok()?, half.as_ref()?);
            values.iter().all(|value| value.is_finite()).then_some(Background::In(space, values))
        };
        let on_best_background = palette
            .zip(direction)
            .map(|(palette, direction)| Background::Roomiest(palette.luminance(codes).round(), direction));
        let name = |background: &Background| match background {
            Background::HalfLight => "Half light".to_owned(),
            Background::Codes(_) => "Codes".into(),
            Background::In(space, _) => space.name().into(),
            Background::Roomiest(..) => "Most contrast".into(),
        };
        let help = "Half light is about code 186, not 128. \"Most contrast\" finds the background on which the stimulus can go furthest.";
        field(ui, "Given as", help, |ui| {
            let options = [Background::HalfLight, as_drives(codes)]
                .into_iter()
                .chain(Space::ALL.into_iter().filter_map(here))
                .chain(on_best_background);
            let options: Vec<Background> = options.collect();
            let mut chosen = name(&self.background);
            let response = choice(ui, &mut chosen, options.iter().map(name), String::clone);
            if chosen != name(&self.background) {
                self.background = options.into_iter().find(|option| name(option) == chosen).unwrap_or(self.background);
            }
            response
        });
        match &mut self.background {
            Background::In(space, values) => coordinate_fields(ui, *space, values),
            Background::Roomiest(luminance, towards) => {
                field(ui, "Luminance", "The background's luminance", |ui| {
                    ui.add(
                        DragValue::new(luminance)
                            .range(0.01..=1e5)
                            .speed(0.2)
                            .suffix(format!(" {}", profile.luminance_unit())),
                    )
                });
                // In any other space the direction would change with the background, and chase it.
                *towards = direction.filter(|_| self.space == Space::ConeContrast).unwrap_or(*towards);
            }
            Background::HalfLight | Background::Codes(_) => {}
        }
        if let Background::In(space, _) = self.background
            && self.space.usual_white().is_none()
        {
            self.white_form(ui, space);
        }
        if let Some(typed) = code_fields(ui, "Codes", "The background's pixel values", codes, depth) {
            self.background = as_drives(typed);
        }
    }

    pub fn stimulus_form(&mut self, ui: &mut Ui, canvas: Option<&Canvas>) {
        let palette = canvas.map(|canvas| &canvas.palette);
        let contrast = canvas.and_then(|canvas| Some((&canvas.palette, canvas.contrast(self.colour()).ok()?)));
        let before = self.space;
        let help = palette.map(|palette| self.space.convention(palette)).unwrap_or_default();
        field(ui, "Space", &help, |ui| choice(ui, &mut self.space, Space::ALL, |space| space.name().into()));
        if let Some((palette, contrast)) = contrast.filter(|_| self.space != before) {
            self.values =
                self.space.from_contrast(contrast, palette).map(|value| if value.is_finite() { value } else { 0.0 });
        } else if self.space != before {
            // Numbers that cannot be converted must not pass for another space's.
            (self.space, self.values) = (Space::ConeContrast, PRESETS[2].1);
        }
        coordinate_fields(ui, self.space, &mut self.values);
        self.white_form(ui, self.space);
        ui.checkbox(&mut self.is_symmetric, "Symmetric modulation")
            .on_hover_text("Goes equally far both ways from the background");
        let Some(palette) = palette else { return };
        ui.horizontal(|ui| {
            let reversed = contrast.map(|(_, contrast)| ("Reverse", from_fn(|cone| 0.0 - contrast.0[cone])));
            for (name, contrast) in PRESETS.into_iter().chain(reversed) {
                if ui.button(name).clicked() {
                    self.set_contrast(Contrast(contrast), palette);
                }
            }
        });
        let codes = contrast.and_then(|(_, contrast)| palette.isolate(contrast).ok()).map(|stimulus| stimulus.codes);
        let typed = codes.and_then(|codes| {
            code_fields(ui, "Or by codes", "Type pixel values to see their contrast", codes, palette.depth())
        });
        if let Some(contrast) = typed.and_then(|typed| palette.contrast_of(typed).ok()) {
            self.set_contrast(contrast, palette);
        }
    }

    /// The choice of a white, if `space` has one.
    pub fn white_form(&mut self, ui: &mut Ui, space: Space) {
        let Some(usual) = space.usual_white() else { return };
        let name = |white: &White| match white {
            White::XyY(_) => "x, y and Y".into(),
            named => widgets::sentence(&named.to_string()),
        };
        let typed =
            self.white.filter(|white| matches!(white, White::XyY(_))).unwrap_or(White::XyY([0.3127, 0.329, 100.0]));
        let shown = self.white.unwrap_or(usual);
        let mut chosen = shown;
        let help = "The light that has an L* of 100, or sRGB's 1, 1, 1. D65 and D50 are as bright as the display can show them.";
        field(ui, "White", help, |ui| choice(ui, &mut chosen, White::NAMED.into_iter().chain([typed]), name));
        if let White::XyY(values) = &mut chosen {
            coordinate_fields(ui, Space::XyY, values);
        }
        if chosen != shown {
            self.white = Some(chosen);
        }
    }

    pub fn delivery_form(&mut self, ui: &mut Ui, profile: &Profile) {
        let help = "Codes are too coarse for weak stimuli. \
            Automatic dithers every pattern, and gives a single colour its best triplet.";
        field(ui, "Method", help, |ui| {
            let dithers = [2, 4, 8, 16].map(Delivery::Dither);
            let all = [Delivery::Best].into_iter().chain(dithers).chain([Delivery::NoisyBit, Delivery::Rounded]);
            choice(ui, &mut self.delivery, [None].into_iter().chain(all.map(Some)), |delivery| {
                delivery.map_or("Automatic".into(), |delivery| widgets::sentence(&delivery.to_string()))
            })
        });
        let mut bits = self.depth(profile).bits();
        field(ui, "Depth", "Bits per gun", |ui| {
            ui.add(DragValue::new(&mut bits).range(8..=16).speed(0.05).suffix(" bits"))
        });
        self.depth = Depth::try_from(bits).ok().filter(|depth| *depth != profile.depth());
        if let Some(own) = profile.model.frame_load.as_ref().and(profile.conditions.patch_area()) {
            let help = "This display's light depends on the whole frame. Give the share of the screen that the colour covers, \
                or 0 for a pattern that averages to its background.";
            field(ui, "Area", help, |ui| {
                let mut is_own = self.area.is_none();
                let response = ui.checkbox(&mut is_own, "as the patch");
                self.area = (!is_own).then(|| self.area.unwrap_or(own));
                match &mut self.area {
                    Some(area) => ui.add(percent(DragValue::new(area)).range(0.0..=1.0)),
                    None => response,
                }
            });
        }
    }
}

/// Whether a space's numbers are contrasts, which are linear in the light and shown in per cent.
pub fn is_contrast(space: Space) -> bool {
    space.is_relative() && space != Space::DklPsychoPy
}

fn coordinate_fields(ui: &mut Ui, space: Space, values: &mut [f64; 3]) {
    for ((axis, unit), value) in space.axes().into_iter().zip(space.units()).zip(values) {
        let speed = (value.abs() * 0.002).max(if unit == crate::stimulus::AxisUnit::Degrees { 0.5 } else { 1e-5 });
        field(ui, axis, space.name(), |ui| match is_contrast(space) {
            true => ui.add(percent(DragValue::new(value))),
            false => {
                ui.add(DragValue::new(value).speed(speed).min_decimals(4).max_decimals(6).suffix(format!(" {unit}")))
            }
        });
    }
}

/// Gives the codes if the user has changed them.
fn code_fields(ui: &mut Ui, name: &str, help: &str, codes: [u16; 3], depth: Depth) -> Option<[u16; 3]> {
    let mut typed = codes;
    field(ui, name, help, |ui| numbers(ui, &mut typed, &["R", "G", "B"], |value| value.range(0..=depth.max_code())));
    (typed != codes).then_some(typed)
}
