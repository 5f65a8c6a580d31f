//! The shell: sidebar, status line and the chosen tab.

use clap::ValueEnum;
use eframe::egui::{self, Align, Button, Frame, Layout, Panel, RichText, Theme, Ui};
use jiff::Timestamp;

use super::import::ImportDialog;
use super::prompt::Prompt;
use super::tabs::{Tab, View};
use super::theme::{self, GAP, SIDEBAR_WIDTH, colours};
use super::{Workspace, patch};
use crate::view::number::span;

/// The whole window.
pub struct App {
    pub workspace: Workspace,
    views: Vec<(Tab, Box<dyn View>)>,
}

impl App {
    pub fn new(ctx: &egui::Context, workspace: Workspace) -> Self {
        theme::install(ctx);
        Self { workspace, views: Tab::value_variants().iter().map(|&tab| (tab, tab.view())).collect() }
    }

    fn sidebar(&mut self, ui: &mut Ui) {
        ui.heading(RichText::new("isocone").strong());
        ui.add_space(GAP);
        ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
            for (tab, _) in &self.views {
                if *tab == Tab::Linear {
                    ui.add_space(GAP);
                    ui.label(RichText::new("ANALYSIS").small().weak());
                }
                let button = Button::selectable(self.workspace.tab == *tab, tab.title()).min_size([0.0, 28.0].into());
                if ui.add(button).clicked() {
                    self.workspace.tab = *tab;
                }
            }
        });
        ui.with_layout(Layout::bottom_up(Align::Min).with_cross_justify(true), |ui| {
            let (other, name) =
                if ui.visuals().dark_mode { (Theme::Light, "Light theme") } else { (Theme::Dark, "Dark theme") };
            if ui.button(name).clicked() {
                ui.ctx().set_theme(other);
            }
            if ui.button("Import…").on_hover_text("Another tool's calibration, or a table").clicked() {
                self.workspace.import = Some(ImportDialog::default());
            }
            if ui.button("Open profile…").clicked() {
                self.workspace.ask_to_open();
            }
        });
    }

    fn status_line(&self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if let Some(profile) = self.workspace.profile() {
                ui.strong(profile.name()).on_hover_text(self.workspace.profile_path.display().to_string());
                if profile.is_simulated() {
                    ui.colored_label(colours(ui).warn, "SIMULATED");
                }
                let age = Timestamp::now().duration_since(profile.conditions.date).unsigned_abs();
                ui.weak(match age.as_secs() {
                    _ if !profile.has_date() => "undated".into(),
                    ..90 => "new".into(),
                    _ => format!("{} old", span(age)),
                });
                match profile.verdict() {
                    Some(verdict) => ui.colored_label(colours(ui).verdict(verdict), format!("checks: {verdict}")),
                    None => ui.weak("not checked"),
                };
            } else {
                ui.weak("No profile is open");
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(&self.workspace.notice).weak()).truncate());
            });
        });
    }
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &egui::Context, frame: &mut eframe::Frame) {
        self.workspace.station.monitors = patch::monitors(frame);
        for (_, view) in &mut self.views {
            view.poll(ctx, &mut self.workspace);
        }
        self.workspace.station.is_busy = self.views.iter().any(|(_, view)| view.is_measuring());
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let side = Frame::new().fill(colours(ui).side);
        Panel::bottom("status")
            .frame(side.inner_margin(egui::vec2(GAP + 2.0, 3.0)))
            .show(ui, |ui| self.status_line(ui));
        let sidebar = Panel::left("sidebar").exact_size(SIDEBAR_WIDTH).resizable(false);
        sidebar.frame(side.inner_margin(GAP + 2.0)).show(ui, |ui| self.sidebar(ui));
        let shown = self.workspace.tab;
        for (tab, view) in self.views.iter_mut().filter(|(tab, _)| *tab == shown) {
            ui.push_id(tab.title(), |ui| view.ui(ui, &mut self.workspace));
        }
        let dropped = ui.input(|input| input.raw.dropped_files.first().cloned());
        if let Some(file) = dropped.filter(|_| !self.workspace.station.is_busy) {
            self.workspace.receive(file.path());
        }
        ImportDialog::show(ui.ctx(), &mut self.workspace);
        Prompt::show(ui.ctx(), &mut self.workspace);
    }
}
