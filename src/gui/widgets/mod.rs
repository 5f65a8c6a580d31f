//! The pieces that every tab is built from.

mod borrow;
mod chart;
mod table;

pub use borrow::borrow_menu;
pub use chart::{chart, chart_with, draggable_chart};
use eframe::egui::{self, Align, Button, Frame, Layout, Response, RichText, Ui};
pub use table::table;

use super::theme::{self, CARD_WIDTH, FORM_WIDTH, GAP, RADIUS, colours};

/// A titled box as wide as the space allows. `tools` go at the right of its title.
pub fn card_with<R>(ui: &mut Ui, title: &str, tools: impl FnOnce(&mut Ui), body: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(colours(ui).card).corner_radius(RADIUS).inner_margin(GAP + 2.0);
    let shown = frame.show(ui, |ui| {
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.set_width(ui.available_width());
            egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.strong(title), tools);
            ui.push_id(title, body).inner
        })
    });
    ui.add_space(GAP / 4.0);
    shown.inner.inner
}

pub fn card<R>(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui) -> R) -> R {
    card_with(ui, title, |_| {}, body)
}

/// Lays out `count` cards in rows, as many side by side as fit.
pub fn flow(ui: &mut Ui, count: usize, mut show: impl FnMut(&mut Ui, usize)) {
    let across = ((ui.available_width() / CARD_WIDTH) as usize).clamp(1, 3).min(count.max(1));
    for first in (0..count).step_by(across) {
        ui.columns(across, |columns| {
            for (ui, index) in columns.iter_mut().zip(first..count) {
                show(ui, index);
            }
        });
    }
}

/// The rest of the tab, scrolling.
pub fn page(ui: &mut Ui, body: impl FnOnce(&mut Ui)) {
    egui::CentralPanel::default_margins().show(ui, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, body);
    });
}

/// A column of controls at the left of the tab, scrolling.
pub fn form(ui: &mut Ui, body: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(colours(ui).ground).inner_margin(egui::Margin { right: 0, ..(GAP as i8).into() });
    let panel = egui::Panel::left("form").exact_size(FORM_WIDTH).resizable(false).show_separator_line(false);
    panel.frame(frame).show(ui, |ui| egui::ScrollArea::vertical().auto_shrink(false).show(ui, body));
}

/// A named control on a line of its own. `help` is the name's tooltip.
pub fn field(ui: &mut Ui, name: &str, help: &str, control: impl FnOnce(&mut Ui) -> Response) -> Response {
    const NAME_WIDTH: f32 = 88.0;
    let row = ui.horizontal(|ui| {
        let label = ui.label(name).on_hover_text(help);
        ui.add_space((NAME_WIDTH - label.rect.width()).max(0.0));
        control(ui).labelled_by(label.id)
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
    let list = egui::ComboBox::from_id_salt(ui.next_auto_id()).selected_text(name(chosen)).truncate().height(420.0);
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
            let label = ui.weak(*name);
            ui.add(style(egui::DragValue::new(value))).labelled_by(label.id);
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
    let response = ui.checkbox(&mut is_none, none);
    if !is_none {
        ui.add(style(egui::DragValue::new(&mut number))).labelled_by(response.id);
    }
    *value = (!is_none).then_some(number);
    response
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

pub fn warning(ui: &mut Ui, text: &str) {
    banner(ui, text, colours(ui).warn);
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
