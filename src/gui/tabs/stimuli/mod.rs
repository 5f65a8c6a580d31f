//! The `stimuli` tab: from a cone contrast to codes, and back.

use eframe::egui::{Color32, Rect, Sense, Ui, vec2};

use super::{View, observer_field, require_profile};
use crate::colour::{CONE_NAMES, Contrast};
use crate::display::{Depth, Levels};
use crate::gui::Workspace;
use crate::gui::widgets::{self, card, field, numbers, percent};
use crate::profile::Profile;
use crate::stimulus::{Palette, StimulusError};
use crate::view::stimulus as view;

const PRESETS: [(&str, [f64; 3]); 4] =
    [("L", [0.1, 0.0, 0.0]), ("M", [0.0, 0.1, 0.0]), ("S", [0.0, 0.0, 0.5]), ("L−M", [0.05, -0.05, 0.0])];

pub struct Stimuli {
    contrast: Contrast,
    /// `None` for half of each gun's light.
    background: Option<[u16; 3]>,
}

impl Default for Stimuli {
    fn default() -> Self {
        Self { contrast: Contrast(PRESETS[2].1), background: None }
    }
}

impl View for Stimuli {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(profile) = require_profile(ui, workspace) else { return };
        let palette = Palette::new(&profile.model, &workspace.observer, profile.depth(), self.background);
        widgets::form(ui, |ui| {
            card(ui, "Background", |ui| self.background_form(ui, &profile));
            card(ui, "Stimulus", |ui| {
                observer_field(ui, workspace);
                self.contrast_form(ui, palette.as_ref().ok(), profile.depth());
            });
        });
        widgets::page(ui, |ui| {
            for label in profile.labels() {
                widgets::warning(ui, &label);
            }
            match palette.and_then(|palette| Ok((palette.isolate(self.contrast)?, palette))) {
                Ok((stimulus, palette)) => {
                    widgets::table(ui, &view::codes(&palette, &[&stimulus]));
                    widgets::table(ui, &view::contrasts(&palette, &[&stimulus]));
                    widgets::table(ui, &view::limits(&palette, &stimulus));
                    preview(ui, [palette.background(), stimulus.codes], profile.depth());
                }
                Err(error) => {
                    widgets::error(ui, &error.to_string());
                    if let StimulusError::OutOfGamut { limit, .. } = error
                        && ui.button("Scale down to the limit").clicked()
                    {
                        self.contrast = self.contrast.scaled(limit / self.contrast.pooled());
                    }
                }
            }
        });
    }
}

fn code_fields(ui: &mut Ui, name: &str, help: &str, codes: &mut [u16; 3], depth: Depth) {
    field(ui, name, help, |ui| numbers(ui, codes, &["R", "G", "B"], |value| value.range(0..=depth.max_code())));
}

impl Stimuli {
    fn background_form(&mut self, ui: &mut Ui, profile: &Profile) {
        let half = profile.model.half_light(profile.depth());
        let mut codes = self.background.unwrap_or(half);
        code_fields(ui, "Codes", "The background's pixel values", &mut codes, profile.depth());
        let reset = ui.button("Half light").on_hover_text("Every gun at half its light, which is not half its codes");
        self.background = (codes != half && !reset.clicked()).then_some(codes);
    }

    fn contrast_form(&mut self, ui: &mut Ui, palette: Option<&Palette>, depth: Depth) {
        for (cone, contrast) in CONE_NAMES.iter().zip(&mut self.contrast.0) {
            let help = "The change of this cone's excitation, as a share of the background's";
            field(ui, &format!("{cone} contrast"), help, |ui| ui.add(percent(eframe::egui::DragValue::new(contrast))));
        }
        ui.horizontal(|ui| {
            for (name, contrast) in PRESETS {
                if ui.button(name).clicked() {
                    self.contrast = Contrast(contrast);
                }
            }
            if ui.button("Reverse").clicked() {
                self.contrast = Contrast(self.contrast.0.map(|contrast| 0.0 - contrast));
            }
        });
        let Some((palette, stimulus)) =
            palette.and_then(|palette| Some((palette, palette.isolate(self.contrast).ok()?)))
        else {
            return;
        };
        ui.separator();
        let mut codes = stimulus.codes;
        code_fields(ui, "Or by codes", "Type a stimulus's pixel values to see their contrast", &mut codes, depth);
        if codes != stimulus.codes {
            self.contrast = palette.contrast_of(codes).unwrap_or(self.contrast);
        }
    }
}

fn preview(ui: &mut Ui, codes: [[u16; 3]; 2], depth: Depth) {
    let [background, stimulus] = codes.map(|codes| {
        let [red, green, blue] = Levels::from_codes(codes, depth).codes(Depth::EIGHT).map(|code| code as u8);
        Color32::from_rgb(red, green, blue)
    });
    card(ui, "Preview, true only on the calibrated monitor", |ui| {
        let (area, _) = ui.allocate_exact_size(vec2(220.0, 130.0), Sense::hover());
        ui.painter().rect_filled(area, 0.0, background);
        ui.painter().rect_filled(Rect::from_center_size(area.center(), vec2(60.0, 60.0)), 0.0, stimulus);
    });
}
