//! The `stimuli` tab's page for measuring a stimulus, or a list of them.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{self, Ui};

use crate::colour::Observer;
use crate::engine::{self, Canvas, IsolateRequest, Isolated, Optics, VerifyRequest, Wanted};
use crate::exchange::stimulus_list::StimulusList;
use crate::files::Destination;
use crate::gui::measuring::Measuring;
use crate::gui::wording::Explained;
use crate::gui::workspace::Prompt;
use crate::gui::{Workspace, widgets};
use crate::profile::Profile;
use crate::session::Verify;
use crate::stimulus::{Delivery, Palette, Space, Stimulus, Verification, Verified};
use crate::view;

/// What a result holds for.
struct Setting {
    profile: Arc<Profile>,
    observer: Observer,
    background: [u16; 3],
    area: Option<f64>,
}

#[derive(Default)]
pub struct Verifier {
    refines: bool,
    /// A loaded list, which stands in for the tab's own stimulus, with the space that it is in.
    list: Rc<RefCell<Option<(Space, StimulusList)>>>,
    /// How a series from the page of patterns is delivered. A loaded list follows the form.
    series_delivery: Option<Delivery>,
    run: Option<Measuring<Vec<Verified>>>,
    setting: Option<Setting>,
    outcome: Option<Result<Vec<Verified>, String>>,
}

impl Verifier {
    pub fn is_measuring(&self) -> bool {
        self.run.is_some()
    }

    pub fn set_series(&mut self, contrasts: StimulusList, delivery: Delivery) {
        self.series_delivery = Some(delivery);
        self.list.replace(Some((Space::ConeContrast, contrasts)));
    }

    pub fn poll(&mut self, ctx: &egui::Context) {
        if let Some(outcome) = self.run.as_mut().and_then(|run| run.poll(ctx)) {
            (self.run, self.outcome) = (None, Some(outcome.map_err(|error| error.explained())));
        }
    }

    /// The last results, while the profile, the observer, the background and the area are still theirs.
    fn results(&self, profile: &Arc<Profile>, palette: &Palette) -> &[Verified] {
        let holds = self.setting.as_ref().is_some_and(|setting| {
            Arc::ptr_eq(&setting.profile, profile)
                && setting.observer == *palette.observer()
                && setting.background == palette.background()
                && setting.area == palette.other_area()
        });
        self.outcome.as_ref().filter(|_| holds).and_then(|outcome| outcome.as_deref().ok()).unwrap_or_default()
    }

    /// What the meter saw of these very codes.
    pub fn result_for(&self, profile: &Arc<Profile>, palette: &Palette, stimulus: &Stimulus) -> Option<&Verified> {
        let is_same = |shown: &Stimulus| (shown.levels, shown.delivery) == (stimulus.levels, stimulus.delivery);
        self.results(profile, palette).iter().find(|result| is_same(&result.stimulus))
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        profile: &Arc<Profile>,
        canvas: &Canvas,
        isolated: Option<&Isolated>,
    ) {
        let palette = &canvas.palette;
        if let Some(run) = &mut self.run {
            return run.ui(ui);
        }
        widgets::flow(ui, 2, |ui, index| match index {
            0 => widgets::card(ui, "Verify with the meter", |ui| self.card(ui, workspace, profile, canvas, isolated)),
            _ => workspace.station.ui(ui),
        });
        if let Some(Err(error)) = &self.outcome {
            widgets::error(ui, error);
        }
        let results = self.results(profile, palette);
        if results.is_empty() {
            return;
        }
        let shown = Isolated::of_verified(canvas, results);
        widgets::own_warnings(ui, &shown.answer(None));
        ui.horizontal_wrapped(|ui| {
            save_button(ui, workspace, &shown);
            learn_button(ui, workspace, profile, canvas, results);
        });
        if shown.is_list {
            return widgets::table(ui, &view::stimulus::list(palette, &shown.stimuli, results));
        }
        for result in results {
            let mut contrasts = view::stimulus::contrasts(palette, &[&result.stimulus]);
            view::verification::add_measured(&mut contrasts, result);
            let tables = [
                contrasts,
                view::stimulus::codes(palette, &[&result.stimulus], profile.unit_of_light()),
                view::stimulus::tile("stimulus", &result.stimulus),
            ];
            tables.iter().filter(|table| !table.rows.is_empty()).for_each(|table| widgets::table(ui, table));
        }
    }

    fn card(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        profile: &Arc<Profile>,
        canvas: &Canvas,
        isolated: Option<&Isolated>,
    ) {
        let palette = &canvas.palette;
        let log = Verify::log_for(&workspace.profile_path);
        ui.weak(format!(
            "Shows the background and the stimulus in turn, {} readings for each stimulus at most. Results are added to {}.",
            Verification::most_readings(self.refines),
            log.file_name().unwrap_or_default().display()
        ));
        ui.checkbox(&mut self.refines, "Refine: correct the codes until the light is right");
        let count = self.list.borrow().as_ref().map(|(_, list)| list.rows.len());
        ui.horizontal_wrapped(|ui| {
            let name = count.map_or("Verify this stimulus".into(), |count| format!("Verify the {count} stimuli"));
            if ui
                .add_enabled_ui(count.is_some() || isolated.is_some(), |ui| widgets::primary(ui, &name))
                .inner
                .clicked()
            {
                let request = VerifyRequest { refine: self.refines, log, warm_up: Duration::ZERO };
                let started =
                    self.start(ui.ctx(), workspace, canvas, isolated, request).map_err(|error| error.explained());
                let (observer, background) = (palette.observer().clone(), palette.background());
                self.setting =
                    Some(Setting { profile: Arc::clone(profile), observer, background, area: palette.other_area() });
                self.outcome = started.map(|run| self.run = Some(run)).err().map(Err);
            }
            if count.is_some() {
                self.list.borrow_mut().take_if(|_| ui.button("Drop the list").clicked());
            } else if ui
                .button("Load a list…")
                .on_hover_text("A table with three numbers to a row, in the space chosen at the left")
                .clicked()
            {
                self.series_delivery = None;
                let (slot, space) = (Rc::clone(&self.list), workspace.request.space);
                let title = format!("Load stimuli in {}", space.name());
                widgets::ask_for_table(workspace, &title, None, move |path, guidance, _| {
                    slot.replace(Some((space, StimulusList::read(path, space, guidance)?)));
                    Ok(())
                });
            }
        });
        self.list
            .borrow()
            .iter()
            .flat_map(|(_, list)| &list.warnings)
            .for_each(|warning| widgets::warning(ui, warning));
    }

    /// Measures the list if there is one, and otherwise the tab's own stimulus.
    fn start(
        &self,
        ctx: &egui::Context,
        workspace: &Workspace,
        canvas: &Canvas,
        own: Option<&Isolated>,
        request: VerifyRequest,
    ) -> engine::Result<Measuring<Vec<Verified>>> {
        let equipment = workspace.station.equipment.clone();
        let task = match self.list.borrow().clone() {
            Some((space, list)) => {
                let setting =
                    engine::Setting { delivery: self.series_delivery.or(canvas.setting.delivery), ..canvas.setting };
                let canvas = Canvas::new(canvas.profile, canvas.palette.observer(), &setting)?;
                let wanted = IsolateRequest { wanted: Wanted::List(space, list), optics: Optics::default() };
                engine::verify(&engine::isolate(&canvas, &wanted)?, request, equipment)
            }
            None => engine::verify(own.ok_or("there is no stimulus to verify")?, request, equipment),
        };
        Measuring::start(ctx, &workspace.station, task)
    }
}

/// Saves a new profile that is fitted to the verification's readings too, and opens it.
fn learn_button(ui: &mut Ui, workspace: &mut Workspace, profile: &Arc<Profile>, canvas: &Canvas, results: &[Verified]) {
    let help = "Fits the profile again with these readings too, so that every later stimulus gains from them";
    if !ui.button("Add the readings to a new profile…").on_hover_text(help).clicked() {
        return;
    }
    let name = format!("{}-refined.ron", workspace.profile_path.file_stem().unwrap_or_default().display());
    let (profile, results) = (Arc::clone(profile), results.to_vec());
    let (observer, setting) = (canvas.palette.observer().clone(), canvas.setting);
    let save = move |output: &Destination, workspace: &mut Workspace| {
        let learned = engine::learn(&Canvas::new(&profile, &observer, &setting)?, &results, output)?;
        workspace.adopt(learned, &output.path);
        Ok(())
    };
    workspace.prompt = Some(Prompt::save("Save the new profile", &workspace.folder.join(name), save));
}

pub fn save_button(ui: &mut Ui, workspace: &mut Workspace, isolated: &Isolated) {
    if ui.button("Save or copy the codes…").on_hover_text("As a table, or as MATLAB or Python").clicked() {
        workspace.ask_to_save_sheet(isolated.sheet());
    }
}
