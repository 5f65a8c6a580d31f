//! The `display` tab: what the open profile says about its display, and how that has changed.

use std::sync::Arc;

use eframe::egui::Ui;

use super::history::HistoryPanel;
use crate::display::Phosphors;
use crate::engine;
use crate::exchange::export::Format;
use crate::files::Destination;
use crate::gui::tabs::observer::observer_field;
use crate::gui::tabs::view::View;
use crate::gui::tabs::view::require_profile;
use crate::gui::wording::Explained;
use crate::gui::workspace::Prompt;
use crate::gui::{Workspace, widgets};
use crate::profile::Profile;
use crate::profile::folder::slug;
use crate::view::{Chart, display as view, methods};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Model,
    History,
    Methods,
}

#[derive(Default)]
pub struct Display {
    page: Page,
    /// Dropped on leaving its page, so that coming back finds new files.
    history: Option<HistoryPanel>,
    /// The uncertainty bands are too slow to work out in every frame.
    charts: Option<(Arc<Profile>, Vec<Chart>)>,
}

impl View for Display {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(profile) = require_profile(ui, workspace) else { return };
        widgets::page(ui, |ui| {
            ui.heading(view::caption(&profile));
            ui.horizontal_wrapped(|ui| {
                let pages =
                    [(Page::Model, "Model"), (Page::History, "History and comparison"), (Page::Methods, "Methods")];
                for (page, name) in pages {
                    ui.selectable_value(&mut self.page, page, name);
                }
                ui.separator();
                actions(ui, workspace, &profile);
            });
            self.history.take_if(|history| self.page != Page::History || !history.is_of(&profile));
            match self.page {
                Page::Model => {
                    self.charts.take_if(|(drawn, _)| !Arc::ptr_eq(drawn, &profile));
                    let (_, charts) = self.charts.get_or_insert_with(|| (profile.clone(), charts(&profile)));
                    model_page(ui, workspace, &profile, charts);
                }
                Page::History => self
                    .history
                    .get_or_insert_with(|| HistoryPanel::new(ui.ctx(), workspace, &profile))
                    .ui(ui, workspace),
                Page::Methods => methods_page(ui, workspace, &profile),
            }
        });
    }
}

fn actions(ui: &mut Ui, workspace: &mut Workspace, profile: &Arc<Profile>) {
    let path = std::path::absolute(&workspace.profile_path).unwrap_or_default();
    if ui.button("Save report…").on_hover_text("One HTML page with everything, ready to print").clicked() {
        let (profile, source) = (Arc::clone(profile), path.clone());
        workspace.prompt = Some(Prompt::save("the report", &path.with_extension("html"), move |to, workspace| {
            engine::report(&profile, &workspace.observer, &workspace.request.setting(&profile))?
                .result
                .save(to, &source)
        }));
    }
    ui.menu_button("Export", |ui| {
        for &format in <Format as strum::VariantArray>::VARIANTS {
            if ui.button(format!("{}…", format.title())).clicked() {
                let name = format!(
                    "{}-{}.{}",
                    path.file_stem().unwrap_or_default().display(),
                    slug(format.title()),
                    format.extension()
                );
                let export = engine::export(profile, &workspace.observer, format).map_err(|error| error.explained());
                let warnings: Vec<String> = match &export {
                    Ok(answer) => answer.warnings.iter().map(|warning| warning.text.clone()).collect(),
                    Err(error) => vec![error.clone()],
                };
                let (recipe, source) = (export.as_ref().ok().and_then(|answer| answer.result.recipe), path.clone());
                let save = move |to: &Destination, _: &mut Workspace| export.clone()?.result.save(to, &source);
                let prompt = Prompt::save(format.title(), &path.with_file_name(name), save);
                workspace.prompt = Some(prompt.with(move |ui| {
                    warnings.iter().for_each(|warning| widgets::warning(ui, warning));
                    recipe.iter().for_each(|recipe| recipe_card(ui, recipe));
                }));
            }
        }
    });
    let refit = ui.add_enabled(profile.can_refit(), eframe::egui::Button::new("Refit…"));
    let refit = refit.on_disabled_hover_text("This profile holds no readings");
    if refit.on_hover_text("Fit the stored readings with this release, into a new profile").clicked() {
        ask_to_refit(None, workspace);
    }
    if profile.can_borrow()
        && let Some(typical) =
            widgets::borrow_menu(ui, workspace, |to_borrow, workspace| ask_to_refit(Some(to_borrow), workspace))
    {
        ask_to_refit(Some(typical), workspace);
    }
}

fn recipe_card(ui: &mut Ui, recipe: &str) {
    let copy = |ui: &mut Ui| {
        if ui.small_button("Copy").clicked() {
            ui.ctx().copy_text(recipe.into());
        }
    };
    widgets::card_with(ui, "In your script", copy, |ui| {
        let text = eframe::egui::Label::new(eframe::egui::RichText::new(recipe).monospace().small()).extend();
        eframe::egui::ScrollArea::both().max_height(220.0).show(ui, |ui| ui.add(text));
    });
}

fn ask_to_refit(to_borrow: Option<Phosphors>, workspace: &mut Workspace) {
    let Some(source) = workspace.profile.clone() else { return };
    let path = std::path::absolute(&workspace.profile_path).unwrap_or_default();
    let name = format!("{}-refit.ron", path.file_stem().unwrap_or_default().to_string_lossy());
    workspace.prompt = Some(Prompt::save("the refitted profile", &path.with_file_name(name), move |to, workspace| {
        let refitted = engine::refit_profile(&source, to_borrow.clone(), to)?;
        workspace.adopt(refitted, &to.path);
        Ok(())
    }));
}

fn methods_page(ui: &mut Ui, workspace: &mut Workspace, profile: &Profile) {
    observer_field(ui, workspace);
    widgets::card(ui, "The stimuli's background, as in the Stimuli tab", |ui| {
        workspace.request.background_form(ui, profile, &workspace.observer);
    });
    let text = match workspace.request.setting(profile).background(profile, &workspace.observer) {
        Ok(background) => methods::paragraph(profile, &workspace.observer, background),
        Err(error) => return widgets::error(ui, &error.explained()),
    };
    let copy = |ui: &mut Ui| {
        if ui.small_button("Copy").clicked() {
            ui.ctx().copy_text(text.clone());
        }
    };
    widgets::card_with(ui, "For a paper's methods section", copy, |ui| {
        ui.label(&text);
        ui.weak(methods::LEFT_TO_THE_AUTHOR);
    });
}

fn charts(profile: &Profile) -> Vec<Chart> {
    let model = &profile.model;
    let mut charts = vec![view::curves(profile), view::stevens_brightness(model), view::residuals(profile)];
    charts.extend(
        model
            .spectra()
            .iter()
            .flat_map(|spectra| [view::spectra(spectra, profile.unit_of_light()), view::gamut(model, spectra)]),
    );
    charts
}

fn model_page(ui: &mut Ui, workspace: &mut Workspace, profile: &Profile, charts: &[Chart]) {
    let model = &profile.model;
    for warning in profile.labels() {
        widgets::warning(ui, &warning);
    }
    widgets::flow(ui, charts.len() + 1, |ui, index| match charts.get(index) {
        Some(chart) => widgets::chart(ui, chart, workspace),
        None => view::overview(profile).iter().for_each(|table| widgets::table(ui, table)),
    });
    observer_field(ui, workspace);
    let mut tables = Vec::new();
    match model.cone_matrix(&workspace.observer) {
        Ok(matrix) => tables.extend(view::matrices(profile, &matrix, &workspace.observer)),
        Err(error) => widgets::error(ui, &error.explained()),
    }
    tables.extend([view::conditions(profile), view::left_out(&profile.readings)]);
    tables.retain(|table| !table.rows.is_empty());
    widgets::flow(ui, tables.len(), |ui, index| widgets::table(ui, &tables[index]));
}
