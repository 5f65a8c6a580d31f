//! The `calibrate` tab: set a run up, and watch it.

mod checkup;
mod resume;
mod trial;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use eframe::egui::{self, DragValue, TextEdit, Ui};
use strum::VariantArray;

use self::resume::resuming;
use self::trial::Trial;
use crate::engine::{self, CalibrateRequest, PatchRequest, PlanSource};
use crate::files::Destination;
use crate::gui::Workspace;
use crate::gui::measuring::{Log, Measuring};
use crate::gui::prompt::typed_path;
use crate::gui::tabs::view::View;
use crate::gui::widgets::{self, card, choice, field, numbers, percent};
use crate::gui::wording::Explained;
use crate::gui::workspace::Prompt;
use crate::profile::folder::{files_in, fresh_path, journal_path};
use crate::profile::{Profile, Setup};
use crate::session::{Plan, PlanKind, RunError};
use crate::view;

#[derive(Default)]
pub struct Calibrate {
    /// A plan from a file, which stands in for the built-in one and for the patch settings.
    loaded_plan: Rc<RefCell<Option<(PathBuf, Plan)>>>,
    /// `None` leaves the warm-up to the plan.
    warm_up_minutes: Option<f64>,
    /// Whether a meter without spectra borrows the open profile's, or else a typical CRT's.
    borrows_open_profile: bool,
    /// Empty for a fresh name in the lab's folder.
    output: String,
    run: Option<(Measuring<Profile>, PathBuf)>,
    /// The readings of the last run, once it has ended.
    log: Log,
    error: Option<String>,
    trial: Trial,
    /// The profiles whose runs were left unfinished. `None` until the folder has been looked at.
    unfinished: Option<Vec<PathBuf>>,
    /// The form as it was when first shown, or when the latest run was started.
    untouched: Option<CalibrateRequest>,
}

impl View for Calibrate {
    fn poll(&mut self, ctx: &egui::Context, workspace: &mut Workspace) {
        self.trial.poll(ctx);
        let Some(outcome) = self.run.as_mut().and_then(|(run, _)| run.poll(ctx)) else { return };
        let Some((mut run, path)) = self.run.take() else { return };
        self.log = std::mem::take(&mut run.log);
        self.unfinished = None;
        match outcome {
            Ok(profile) => {
                workspace.notice = format!("Saved {}", path.display());
                workspace.adopt(profile, &path);
                self.output.clear();
            }
            Err(error) if matches!(error.cause(), Some(RunError::Stopped)) => {}
            Err(error) => self.error = Some(error.explained()),
        }
    }

    fn is_measuring(&self) -> bool {
        self.run.is_some() || self.trial.is_measuring()
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if self.untouched.is_none() {
            self.untouched = Some(self.form(workspace));
        }
        widgets::form(ui, |ui| {
            ui.add_enabled_ui(!self.is_measuring(), |ui| {
                workspace.station.ui(ui);
                let is_free = self.loaded_plan.borrow().is_none();
                ui.add_enabled_ui(is_free, |ui| Self::patch_form(ui, &mut workspace.setup));
                self.record_form(ui, workspace);
            });
        });
        widgets::page(ui, |ui| {
            match &mut self.run {
                Some((run, _)) => run.ui(ui),
                None => self.start_card(ui, workspace),
            }
            self.progress(ui, workspace);
        });
    }
}

impl Calibrate {
    fn patch_form(ui: &mut Ui, Setup { region, background, .. }: &mut Setup) {
        card(ui, "Patch", |ui| {
            field(
                ui,
                "Size",
                "The patch's side, as a share of the screen's shorter side. Match your stimulus.",
                |ui| ui.add(percent(DragValue::new(&mut region.size).range(0.01..=1.0))),
            );
            field(
                ui,
                "Place",
                "The patch's centre, from the top left corner. A calibration holds only near it.",
                |ui| numbers(ui, &mut region.centre, &["across", "down"], |value| percent(value.range(0.0..=1.0))),
            );
            field(ui, "Background", "The levels around the patch, 0-255. Use your experiment's own.", |ui| {
                numbers(ui, &mut background.0, &["R", "G", "B"], |value| value.range(0.0..=255.0).fixed_decimals(0))
            });
        });
    }

    fn record_form(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let suggested = self.run.as_ref().map_or_else(|| Self::fresh_output(workspace), |(_, path)| path.clone());
        card(ui, "For the record", |ui| {
            let mut line = |name, help, text: &mut String, hint: &str| {
                field(ui, name, help, |ui| ui.add(TextEdit::singleline(text).hint_text(hint)));
            };
            line("Name", "The lab's name for this display", &mut workspace.setup.display, "such as booth 1 CRT");
            line(
                "Knobs",
                "Moving any control undoes the calibration",
                &mut workspace.setup.knobs,
                "such as contrast 85",
            );
            line(
                "Notes",
                "Anything else to keep with the profile",
                &mut workspace.setup.notes,
                "such as the room's light",
            );
            let name = suggested.file_name().unwrap_or_default().to_string_lossy();
            line("Save as", "A name in the folder below, or a whole path", &mut self.output, &name);
            ui.add(
                egui::Label::new(egui::RichText::new(format!("in {}", workspace.folder.display())).small().weak())
                    .wrap(),
            );
        });
    }

    fn plan(&self, workspace: &Workspace) -> Plan {
        workspace.station.equipment.suit(
            self.loaded_plan
                .borrow()
                .clone()
                .map_or_else(|| Plan::new(workspace.plan, &workspace.setup), |(_, plan)| plan),
        )
    }

    fn warm_up(&self) -> Option<Duration> {
        self.warm_up_minutes.map(|minutes| Duration::from_secs_f64(minutes * 60.0))
    }

    fn plan_form(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let loaded = self.loaded_plan.borrow().as_ref().map(|(_, plan)| (plan.name.clone(), plan.home()));
        field(
            ui,
            "Plan",
            "Quick gives the model. Standard tests it too. Thorough adds the screen's uniformity.",
            |ui| {
                let response = match loaded {
                    None => {
                        choice(ui, &mut workspace.plan, PlanKind::VARIANTS.iter().copied(), |plan| plan.name().into())
                    }
                    Some((name, home)) => {
                        (workspace.setup.region, workspace.setup.background) = (home.region, home.surround);
                        let response =
                            ui.button(format!("{name}, from a file  ×")).on_hover_text("Go back to the built-in plans");
                        self.loaded_plan.borrow_mut().take_if(|_| response.clicked());
                        response
                    }
                };
                if ui.button("Save plan…").clicked() {
                    let plan = self.plan(workspace);
                    workspace.ask_to_save(&plan.name, "plan", plan.to_ron().into_bytes());
                }
                if ui.button("Load plan…").clicked() {
                    let slot = Rc::clone(&self.loaded_plan);
                    workspace.prompt =
                        Some(Prompt::open("Load a plan", &workspace.folder, Some("plan"), move |path, _| {
                            slot.replace(Some((path.into(), Plan::load(path)?)));
                            Ok(())
                        }));
                }
                response
            },
        );
    }

    fn form(&self, workspace: &Workspace) -> CalibrateRequest {
        let Setup { display, knobs, notes, region, background } = workspace.setup.clone();
        let file = self.loaded_plan.borrow().as_ref().map(|(path, _)| PlanSource::File(path.clone()));
        let patch =
            PatchRequest { size: Some(region.size), centre: Some(region.centre), background: Some(background.0) };
        let to_borrow = workspace.profile().filter(|profile| self.borrows_open_profile && profile.phosphors().is_ok());
        CalibrateRequest {
            resume: false,
            name: Some(display),
            knobs: Some(knobs),
            notes: Some(notes),
            patch: if file.is_some() { PatchRequest::default() } else { patch },
            plan: file.or(Some(PlanSource::BuiltIn(workspace.plan))),
            borrow: to_borrow.map(|_| workspace.profile_path.clone()),
            settle: Some(workspace.station.equipment.settle),
            warm_up: self.warm_up(),
        }
    }

    fn fresh_output(workspace: &Workspace) -> PathBuf {
        let equipment = &workspace.station.equipment;
        let simulated = equipment.simulated.unwrap_or_default().monitor();
        let unnamed = if equipment.instrument.is_real() { "display" } else { &simulated };
        fresh_path(
            &workspace.folder,
            if workspace.setup.display.is_empty() { unnamed } else { &workspace.setup.display },
        )
    }

    fn output_path(&self, workspace: &Workspace) -> PathBuf {
        match typed_path(&self.output, &workspace.folder) {
            _ if self.output.trim().is_empty() => Self::fresh_output(workspace),
            path if path.extension().is_some_and(|extension| extension == "ron") => path,
            path => path.with_added_extension("ron"),
        }
    }

    fn start_card(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let equipment = workspace.station.equipment.clone();
        let output = self.output_path(workspace);
        self.unfinished_card(ui, workspace, output.clone());
        card(ui, "Calibration", |ui| {
            self.plan_form(ui, workspace);
            let forecast = equipment.forecast(&self.plan(workspace), self.warm_up());
            let label = if equipment.instrument.is_real() {
                field(ui, "Warm-up", "A display can take 30 to 60 minutes to settle after it is switched on", |ui| {
                    widgets::optional(ui, &mut self.warm_up_minutes, "automatic", 0.0, |value| {
                        value.range(0.0..=600.0).suffix(" min")
                    })
                });
                if workspace.profile().is_some_and(|profile| profile.phosphors().is_ok()) {
                    ui.checkbox(
                        &mut self.borrows_open_profile,
                        "If the meter gives no spectra, borrow the open profile's",
                    )
                    .on_hover_text("Otherwise a typical CRT's are borrowed. Either way H is labelled as an estimate.");
                }
                ui.weak(format!("{forecast}. You aim the meter first."));
                "Start calibration".into()
            } else {
                ui.weak(format!("{forecast}. To measure a real display, choose its meter."));
                format!("Calibrate the simulated {}", workspace.station.equipment.simulated.unwrap_or_default().title())
            };
            if widgets::primary(ui, &label).clicked() {
                self.start(ui.ctx(), workspace, &output, false);
            }
        });
        if let Some(error) = &self.error {
            widgets::error(ui, error);
        }
        if workspace.profile.is_none() {
            widgets::recent_profiles(ui, workspace);
        }
        self.trial.ui(ui, workspace);
    }

    fn unfinished_card(&mut self, ui: &mut Ui, workspace: &mut Workspace, typed: PathBuf) {
        let in_folder = || files_in(&workspace.folder, "journal").iter().map(|path| path.with_extension("")).collect();
        let mut runs = self.unfinished.get_or_insert_with(in_folder).clone();
        if !runs.contains(&typed) && journal_path(&typed).exists() {
            runs.insert(0, typed);
        }
        if runs.is_empty() {
            return;
        }
        card(ui, "Unfinished runs", |ui| {
            ui.weak(
                "Their readings are kept. Each needs the same meter and monitor, and goes on with its own settings. \
                 To give it a new name, notes or settling time, type them first.",
            );
            for path in runs {
                ui.horizontal(|ui| {
                    if ui.button("Resume").clicked() {
                        self.start(ui.ctx(), workspace, &path, true);
                    }
                    ui.label(path.file_name().unwrap_or_default().to_string_lossy());
                });
            }
        });
    }

    fn start(&mut self, ctx: &egui::Context, workspace: &mut Workspace, path: &Path, resume: bool) {
        match self.begin(ctx, workspace, path, resume) {
            Ok(run) => {
                (self.run, self.error) = (Some((run, path.into())), None);
                self.untouched = Some(self.form(workspace));
            }
            Err(error) => self.error = Some(error.explained()),
        }
    }

    fn begin(
        &self,
        ctx: &egui::Context,
        workspace: &mut Workspace,
        path: &Path,
        resume: bool,
    ) -> engine::Result<Measuring<Profile>> {
        let form = self.form(workspace);
        let request = if resume { resuming(form.clone(), self.untouched.as_ref().unwrap_or(&form)) } else { form };
        workspace.make_folder_for(path)?;
        let output = Destination { path: path.into(), replace: false };
        let calibration = engine::calibrate(&request, output, workspace.station.equipment.clone())?;
        // The form stays in view, so it must show what the run uses.
        workspace.setup = calibration.setup;
        workspace.station.equipment.settle = calibration.task.equipment.settle;
        Measuring::start(ctx, &workspace.station, calibration.task)
    }

    fn progress(&self, ui: &mut Ui, workspace: &mut Workspace) {
        let run = self.run.as_ref().map(|(run, _)| run);
        let log = run.map_or(&self.log, |run| &run.log);
        if let Some(incident) = log.incidents.last() {
            widgets::warning(
                ui,
                &format!("Failed or doubtful readings: {}. The last: {incident}", log.incidents.len()),
            );
        }
        let Some(latest) = log.readings.last() else { return };
        let mut charts = vec![view::display::growing_ramps(&log.readings)];
        charts.extend(latest.light.spectrum().map(|spectrum| view::display::light("Latest reading", spectrum)));
        widgets::flow(ui, charts.len(), |ui, index| widgets::chart(ui, &charts[index], workspace));
        card(ui, "Readings, newest first", |ui| {
            let count = log.readings.len();
            let rows =
                egui::ScrollArea::vertical().max_height(220.0).min_scrolled_height(220.0).auto_shrink([false, true]);
            rows.show_rows(ui, ui.spacing().interact_size.y, count, |ui, rows| {
                for index in rows.map(|row| count - 1 - row) {
                    let reading = &log.readings[index];
                    ui.horizontal(|ui| {
                        ui.monospace(format!(
                            "{:>3}  {:<12}{:>15}",
                            index + 1,
                            reading.patch.levels,
                            reading.light.to_string()
                        ));
                        match (&reading.rejected, run) {
                            (Some(why), _) => _ = ui.add(egui::Label::new(format!("left out: {why}")).truncate()),
                            (None, Some(run)) if ui.small_button("Retake").clicked() => run.control.retake(index),
                            _ => {}
                        }
                    });
                }
            });
        });
    }
}
