//! The `display` tab: what the open profile says about its display.

use eframe::egui::Ui;

use super::{View, observer_field, require_profile};
use crate::gui::{Workspace, widgets};
use crate::view::display as view;

pub struct Display;

impl View for Display {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(profile) = require_profile(ui, workspace) else { return };
        let model = &profile.model;
        widgets::page(ui, |ui| {
            ui.heading(view::caption(&profile));
            for warning in profile.warnings() {
                widgets::warning(ui, &warning);
            }
            let mut charts = vec![view::curves(&profile), view::stevens_brightness(model), view::residuals(&profile)];
            charts.extend(model.spectra().iter().flat_map(|spectra| [view::spectra(spectra), view::gamut(spectra)]));
            widgets::flow(ui, charts.len() + 1, |ui, index| match charts.get(index) {
                Some(chart) => widgets::chart(ui, chart, workspace),
                None => {
                    [view::lights(&profile), view::power_laws(model)].iter().for_each(|table| widgets::table(ui, table))
                }
            });
            observer_field(ui, workspace);
            let mut tables = Vec::new();
            match model.cone_matrix(workspace.observer) {
                Ok(matrix) => tables.extend(view::matrices(&profile, &matrix, workspace.observer)),
                Err(error) => widgets::error(ui, &error.to_string()),
            }
            tables.extend([view::conditions(&profile), view::left_out(&profile.readings)]);
            tables.retain(|table| !table.rows.is_empty());
            widgets::flow(ui, tables.len(), |ui, index| widgets::table(ui, &tables[index]));
        });
    }
}
