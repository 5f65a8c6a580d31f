//! The `checks` tab: each assumption with its plot, its verdict and what to do.

use eframe::egui::{self, RichText, Ui};

use super::daily::DailyCard;
use crate::display::checks::Check;
use crate::gui::tabs::view::View;
use crate::gui::tabs::view::require_profile;
use crate::gui::theme::colours;
use crate::gui::{Workspace, widgets};
use crate::view::checks as view;
use crate::view::display::caption;

#[derive(Default)]
pub struct Checks {
    daily: DailyCard,
}

impl View for Checks {
    fn poll(&mut self, ctx: &egui::Context, _: &mut Workspace) {
        self.daily.poll(ctx);
    }

    fn is_measuring(&self) -> bool {
        self.daily.is_measuring()
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(profile) = require_profile(ui, workspace) else { return };
        widgets::page(ui, |ui| {
            ui.heading(caption(&profile));
            self.daily.ui(ui, workspace, &profile);
            ui.heading("At calibration");
            let mut checks: Vec<&Check> = profile.checks.iter().collect();
            checks.sort_by_key(|check| std::cmp::Reverse(check.verdict));
            ui.horizontal_wrapped(|ui| {
                for Check { assumption, verdict, .. } in &checks {
                    let text = RichText::new(format!("{}: {verdict}  ", assumption.about().title));
                    ui.add(egui::Label::new(text.color(colours(ui).verdict(*verdict))).extend());
                }
            });
            widgets::flow(ui, checks.len(), |ui, index| {
                let chart = view::chart(checks[index], profile.unit_of_light());
                widgets::chart_with(ui, &chart, workspace, |ui| verdict(ui, checks[index]));
            });
            for assumption in profile.unmeasured() {
                widgets::card(ui, assumption.about().title, |ui| {
                    ui.label(widgets::sentence(&view::not_measured(assumption)))
                });
            }
            widgets::table(ui, &view::summary(&profile));
        });
    }
}

fn verdict(ui: &mut Ui, check: &Check) {
    ui.horizontal_wrapped(|ui| {
        ui.label(
            RichText::new(check.verdict.to_string().to_uppercase()).strong().color(colours(ui).verdict(check.verdict)),
        );
        ui.weak(check.assumption.about().claim);
    });
    ui.label(format!("{}.", widgets::sentence(&check.account())));
    ui.label(format!("Costs {}. {}", view::cost(check), check.advice())).on_hover_text(
        "The cost is the worst error on any cone in a 10% L, 10% M or 50% S stimulus. A point is 1% of contrast.",
    );
}
