//! A [`Table`] in the window.

use eframe::egui::{self, Label, RichText, Ui};

use super::{card_with, explained};
use crate::gui::theme::{GAP, colours};
use crate::view::Table;

/// Shows the table in a card, with a button that copies it.
pub fn table(ui: &mut Ui, table: &Table) {
    let copy = |ui: &mut Ui| {
        if ui.small_button("Copy").on_hover_text("Copy this table, to paste into a spreadsheet").clicked() {
            ui.ctx().copy_text(table.to_tsv());
        }
    };
    card_with(ui, &table.title, copy, |ui| {
        if table.header.is_empty() {
            facts(ui, table);
        } else {
            egui::ScrollArea::horizontal().show(ui, |ui| figures(ui, table));
        }
    });
}

fn grid() -> egui::Grid {
    egui::Grid::new("cells").spacing([2.0 * GAP, 3.0]).min_row_height(0.0).min_col_width(0.0)
}

fn facts(ui: &mut Ui, table: &Table) {
    grid().num_columns(2).show(ui, |ui| {
        for row in &table.rows {
            explained(ui.weak(&row[0]), &row[0]);
            ui.add(Label::new(row[1..].join(" ")).wrap());
            ui.end_row();
        }
    });
}

/// Numbers are padded in a font of even width, which aligns them on the right.
fn figures(ui: &mut Ui, table: &Table) {
    let widths = table.widths();
    grid().show(ui, |ui| {
        for (row, colour) in [(&table.header, colours(ui).weak)]
            .into_iter()
            .chain(table.rows.iter().zip(std::iter::repeat(colours(ui).strong)))
        {
            explained(ui.weak(&row[0]), &row[0]);
            for (cell, &width) in row.iter().zip(&widths).skip(1) {
                explained(ui.label(RichText::new(format!("{cell:>width$}")).monospace().color(colour)), cell);
            }
            ui.end_row();
        }
    });
}
