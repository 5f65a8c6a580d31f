//! The look of the window: every size and colour has its name here.

use eframe::egui::{self, Color32, CornerRadius, FontFamily, FontId, Stroke, TextStyle, Theme, Ui, vec2};

use crate::display::checks::Verdict;
use crate::view::Ink;

pub const WINDOW_SIZE: [f32; 2] = [1280.0, 860.0];
pub const GAP: f32 = 8.0;
pub const SIDEBAR_WIDTH: f32 = 132.0;
pub const FORM_WIDTH: f32 = 340.0;
pub const FIELD_WIDTH: f32 = 190.0;
/// Cards share a row while each can be at least this wide.
pub const CARD_WIDTH: f32 = 390.0;
pub const CHART_HEIGHT: f32 = 230.0;
pub const RADIUS: u8 = 5;
/// Enough for the list of meters, whose end is easily missed if it scrolls.
const LIST_HEIGHT: f32 = 520.0;

/// The colours of one theme.
pub struct Colours {
    pub ground: Color32,
    pub side: Color32,
    pub card: Color32,
    pub well: Color32,
    pub control: Color32,
    pub line: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub pass: Color32,
    pub warn: Color32,
    pub fail: Color32,
}

/// Dim, so that it throws little light on the display beside it.
const DARK: Colours = Colours {
    ground: Color32::from_rgb(14, 15, 18),
    side: Color32::from_rgb(19, 21, 25),
    card: Color32::from_rgb(23, 25, 30),
    well: Color32::from_rgb(11, 12, 14),
    control: Color32::from_rgb(40, 44, 52),
    line: Color32::from_rgb(42, 46, 54),
    text: Color32::from_rgb(172, 176, 184),
    strong: Color32::from_rgb(212, 215, 221),
    weak: Color32::from_rgb(130, 135, 145),
    accent: Color32::from_rgb(38, 74, 116),
    pass: Color32::from_rgb(88, 178, 146),
    warn: Color32::from_rgb(212, 168, 74),
    fail: Color32::from_rgb(226, 116, 100),
};

const LIGHT: Colours = Colours {
    ground: Color32::from_rgb(240, 241, 244),
    side: Color32::from_rgb(230, 232, 237),
    card: Color32::from_rgb(252, 252, 253),
    well: Color32::WHITE,
    control: Color32::from_rgb(216, 220, 227),
    line: Color32::from_rgb(204, 208, 216),
    text: Color32::from_rgb(40, 43, 50),
    strong: Color32::from_rgb(8, 10, 14),
    weak: Color32::from_rgb(94, 99, 110),
    accent: Color32::from_rgb(168, 200, 240),
    pass: Color32::from_rgb(0, 116, 80),
    warn: Color32::from_rgb(146, 92, 0),
    fail: Color32::from_rgb(184, 40, 24),
};

pub fn colours(ui: &Ui) -> &'static Colours {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub fn ink(ui: &Ui, ink: Ink) -> Color32 {
    let [red, green, blue] = ink.rgb(ui.visuals().dark_mode);
    Color32::from_rgb(red, green, blue)
}

impl Colours {
    pub fn verdict(&self, verdict: Verdict) -> Color32 {
        [self.pass, self.warn, self.warn, self.fail][verdict as usize]
    }
}

pub fn install(ctx: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    // The proportional font has no arrows, primes or superscript minus.
    fonts.families.entry(FontFamily::Proportional).or_default().push("Hack".into());
    ctx.set_fonts(fonts);
    ctx.style_mut_of(Theme::Dark, |style| apply(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| apply(style, &LIGHT));
}

fn apply(style: &mut egui::Style, colours: &Colours) {
    style.text_styles.extend([
        (TextStyle::Heading, FontId::proportional(20.0)),
        (TextStyle::Body, FontId::proportional(14.0)),
        (TextStyle::Button, FontId::proportional(14.0)),
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]);
    style.spacing.item_spacing = vec2(GAP, 6.0);
    style.spacing.button_padding = vec2(GAP, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.combo_width = FIELD_WIDTH;
    style.spacing.text_edit_width = FIELD_WIDTH;
    style.spacing.combo_height = LIST_HEIGHT;
    style.spacing.default_area_size.y = LIST_HEIGHT;
    style.spacing.scroll = egui::style::ScrollStyle::solid();

    let visuals = &mut style.visuals;
    visuals.panel_fill = colours.ground;
    visuals.window_fill = colours.card;
    visuals.window_stroke = Stroke::new(1.0, colours.line);
    visuals.extreme_bg_color = colours.well;
    visuals.weak_text_color = Some(colours.weak);
    visuals.warn_fg_color = colours.warn;
    visuals.error_fg_color = colours.fail;
    visuals.selection.bg_fill = colours.accent;
    visuals.selection.stroke.color = colours.strong;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = colours.line;
    widgets.inactive.bg_stroke = Stroke::new(1.0, colours.line);
    (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (colours.control, colours.control);
    for (state, text) in [
        (&mut widgets.noninteractive, colours.text),
        (&mut widgets.inactive, colours.text),
        (&mut widgets.hovered, colours.strong),
        (&mut widgets.active, colours.strong),
        (&mut widgets.open, colours.strong),
    ] {
        state.fg_stroke.color = text;
        state.corner_radius = CornerRadius::same(RADIUS - 1);
    }
}
