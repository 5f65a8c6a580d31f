//! The pieces that every tab is built from.

mod borrow;
mod chart;
mod guidance;
mod recent;
mod table;

use std::path::Path;

pub use borrow::borrow_menu;
pub use chart::{chart, chart_with, draggable_chart};
use eframe::egui::{self, Align, Button, Frame, Layout, Response, RichText, Ui};
pub use guidance::ask_for_table;
pub use recent::recent_profiles;
pub use table::table;

use super::theme::{self, CARD_WIDTH, FORM_WIDTH, GAP, RADIUS, colours};
use super::wording;
use crate::display::Packing;
use crate::exchange::table::DecimalMark;
use crate::stimulus::Delivered;
use crate::view::number::signed_percent;

/// A titled box as wide as the space allows. `tools` go at the right of its title.
pub fn card_with<R>(ui: &mut Ui, title: &str, tools: impl FnOnce(&mut Ui), body: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(colours(ui).card).corner_radius(RADIUS).inner_margin(GAP + 2.0);
    let shown = frame.show(ui, |ui| {
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.set_width(ui.available_width());
            egui::Sides::new().shrink_left().truncate().show(ui, |ui| explained(ui.strong(title), title), tools);
            ui.push_id(title, body).inner
        })
    });
    ui.add_space(GAP / 4.0);
    shown.inner.inner
}

pub fn card<R>(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui) -> R) -> R {
    card_with(ui, title, |_| {}, body)
}

/// A box in front of everything else.
pub fn dialog(ctx: &egui::Context, name: &str) -> egui::Modal {
    egui::Modal::new(egui::Id::unique(name)).frame(Frame::popup(&ctx.global_style()).inner_margin(2.0 * GAP))
}

/// Lays out `count` cards in rows, as many side by side as fit.
pub fn flow(ui: &mut Ui, count: usize, mut show: impl FnMut(&mut Ui, usize)) {
    let across = ((ui.available_width() / CARD_WIDTH) as usize).clamp(1, 3).min(count.max(1));
    for first in (0..count).step_by(across) {
        ui.columns(across, |columns| {
            for (ui, index) in columns.iter_mut().zip(first..count) {
                // A column would stretch its buttons.
                ui.vertical(|ui| show(ui, index));
            }
        });
    }
}

/// Gives a label the tooltip of the term of art that its `text` begins with, if any.
fn explained(label: Response, text: &str) {
    if let Some(meaning) = wording::meaning(text) {
        label.on_hover_text(meaning);
    }
}

/// It follows the keyboard's focus.
fn scrolling(ui: &mut Ui, body: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        body(ui);
        let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
        if let Some(control) = focused.filter(|it| it.gained_focus() && it.layer_id == ui.layer_id())
            && ui.min_rect().contains(control.rect.center())
            && !ui.clip_rect().contains_rect(control.rect)
        {
            ui.scroll_to_rect(control.rect, None);
        }
    });
}

/// The rest of the tab, scrolling.
pub fn page(ui: &mut Ui, body: impl FnOnce(&mut Ui)) {
    egui::CentralPanel::default_margins().show(ui, |ui| {
        scrolling(ui, body);
    });
}

/// A column of controls at the left of the tab, scrolling.
pub fn form(ui: &mut Ui, body: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(colours(ui).ground).inner_margin(egui::Margin { right: 0, ..(GAP as i8).into() });
    let panel = egui::Panel::left("form").exact_size(FORM_WIDTH).resizable(false).show_separator_line(false);
    panel.frame(frame).show(ui, |ui| scrolling(ui, body));
}

/// The name of the field that is being drawn.
#[derive(Clone, Default)]
struct FieldName(String);

/// Names one of a field's several controls for a screen reader, as in "Background R".
fn name_part(control: Response, part: &str) {
    let FieldName(field) = control.ctx.data(|data| data.get_temp(egui::Id::NULL)).unwrap_or_default();
    control.accessible_name(format!("{field} {part}").trim());
}

/// A named control on a line of its own. `help` is the name's tooltip.
pub fn field(ui: &mut Ui, name: &str, help: &str, control: impl FnOnce(&mut Ui) -> Response) -> Response {
    const NAME_WIDTH: f32 = 88.0;
    let row = ui.horizontal_wrapped(|ui| {
        let label = ui.label(name).on_hover_text(help);
        ui.add_space((NAME_WIDTH - label.rect.width()).max(0.0));
        ui.data_mut(|data| data.insert_temp(egui::Id::NULL, FieldName(name.into())));
        let response = control(ui).labelled_by(label.id);
        ui.data_mut(|data| data.remove::<FieldName>(egui::Id::NULL));
        response
    });
    row.inner
}

/// A drop-down list of `options`.
pub fn choice<T: PartialEq + Clone>(
    ui: &mut Ui,
    chosen: &mut T,
    options: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> String,
) -> Response {
    let list = egui::ComboBox::from_id_salt(ui.next_auto_id()).selected_text(name(chosen)).truncate();
    let shown = list.show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for option in options {
            let text = name(&option);
            ui.selectable_value(chosen, option, text);
        }
    });
    shown.response
}

/// One number field per name, side by side.
pub fn numbers<T: egui::emath::Numeric>(
    ui: &mut Ui,
    values: &mut [T],
    names: &[&str],
    style: impl for<'a> Fn(egui::DragValue<'a>) -> egui::DragValue<'a>,
) -> Response {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP / 2.0;
        for (value, name) in values.iter_mut().zip(names) {
            ui.weak(*name);
            name_part(ui.add(style(egui::DragValue::new(value))), name);
        }
    });
    row.response
}

/// A box that is ticked for "no value", and otherwise a number that starts at `usual`.
pub fn optional(
    ui: &mut Ui,
    value: &mut Option<f64>,
    none: &str,
    usual: f64,
    style: impl for<'a> Fn(egui::DragValue<'a>) -> egui::DragValue<'a>,
) -> Response {
    let (mut is_none, mut number) = (value.is_none(), value.unwrap_or(usual));
    let row = ui.horizontal(|ui| {
        name_part(ui.checkbox(&mut is_none, none), none);
        if !is_none {
            name_part(ui.add(style(egui::DragValue::new(&mut number))), "value");
        }
    });
    *value = (!is_none).then_some(number);
    row.response
}

/// A field that holds a fraction and shows it in per cent.
pub fn percent(field: egui::DragValue<'_>) -> egui::DragValue<'_> {
    field
        .speed(0.001)
        .custom_formatter(|fraction, _| format!("{}", (fraction * 1e6).round() / 1e4))
        .custom_parser(|text| {
            let number = text.trim_end_matches(['%', ' ']).replace(',', ".").replace('−', "-").trim().parse::<f64>();
            number.ok().filter(|number| number.is_finite()).map(|number| number / 100.0)
        })
        .suffix("%")
}

pub fn decimal_mark(ui: &mut Ui, mark: &mut Option<DecimalMark>) {
    let name = |mark: &Option<DecimalMark>| match mark {
        None => "from the table".into(),
        Some(DecimalMark::Point) => "point".into(),
        Some(DecimalMark::Comma) => "comma".into(),
    };
    field(ui, "Decimal mark", "Whether 1,500 is one and a half (comma) or fifteen hundred (point)", |ui| {
        choice(ui, mark, [None, Some(DecimalMark::Point), Some(DecimalMark::Comma)], name)
    });
}

/// The choice among the `modes` of a box that takes packed pixels.
pub fn box_mode(ui: &mut Ui, packing: &mut Option<Packing>, modes: impl Iterator<Item = Packing>) {
    field(ui, "Box", "The video mode of a Bits#, a Display++ or a VPixx box, for which pixels are packed", |ui| {
        choice(ui, packing, [None].into_iter().chain(modes.map(Some)), |mode| mode.map_or("none", Packing::name).into())
    });
}

/// A row of buttons that choose one of a tab's pages.
pub fn pages<T: PartialEq + Copy>(ui: &mut Ui, shown: &mut T, pages: &[(T, &str)]) {
    ui.horizontal_wrapped(|ui| {
        for &(page, name) in pages {
            ui.selectable_value(shown, page, name);
        }
    });
}

/// The one button that the user most likely wants.
pub fn primary(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(RichText::new(text).color(colours(ui).strong)).fill(colours(ui).accent))
}

/// A file's name, with its whole path as the tooltip.
pub fn file_button(ui: &mut Ui, path: &Path) -> Response {
    ui.button(path.file_name().unwrap_or_default().to_string_lossy()).on_hover_text(path.display().to_string())
}

pub fn warning(ui: &mut Ui, text: &str) {
    banner(ui, text, colours(ui).warn);
}

/// An answer's warnings, but for the profile's, which are on the page already.
pub fn own_warnings<T>(ui: &mut Ui, answer: &crate::engine::Answer<T>) {
    answer.own_warnings().for_each(|own| warning(ui, &own.text));
}

pub fn error(ui: &mut Ui, text: &str) {
    banner(ui, text, colours(ui).fail);
}

/// A message with its first letter in upper case.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn banner(ui: &mut Ui, text: &str, colour: egui::Color32) {
    Frame::new().fill(colour.gamma_multiply(0.12)).corner_radius(RADIUS).inner_margin(theme::GAP).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(egui::Label::new(RichText::new(sentence(text)).color(colour)).wrap());
    });
}

/// What some `pixels` really give, with a warning if that misses the request.
pub fn delivered(ui: &mut Ui, pixels: &str, delivered: Delivered) {
    let [l, m, s] = delivered.achieved.0.map(signed_percent);
    ui.label(format!(
        "{pixels} give L {l}%, M {m}%, S {s}% at the peak, with a leak of {:.3}%.",
        delivered.leak() * 100.0
    ));
    delivered.warning().iter().for_each(|text| warning(ui, text));
}
