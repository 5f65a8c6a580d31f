//! Choosing whose spectra to borrow.

use eframe::egui::Ui;

use crate::display::Phosphors;
use crate::gui::Workspace;
use crate::gui::prompt::Prompt;
use crate::profile::Profile;

/// A menu of lenders. A typical CRT's spectra are returned at once, and a profile's go to `then` once it is chosen.
pub fn borrow_menu(
    ui: &mut Ui,
    workspace: &mut Workspace,
    then: impl Fn(Phosphors, &mut Workspace) + 'static,
) -> Option<Phosphors> {
    let menu = ui.menu_button("Borrow spectra", |ui| {
        let typical = ui.button("From a typical CRT").clicked().then(Phosphors::default);
        if ui.button("From a profile…").clicked() {
            let title = "Borrow the spectra of a profile";
            workspace.prompt = Some(Prompt::for_profile(title, workspace, move |path, workspace| {
                then(Profile::load(path)?.phosphors()?, workspace);
                Ok(())
            }));
        }
        typical
    });
    menu.response.on_hover_text("Cone contrast needs spectra. Borrowed ones make H an estimate.");
    menu.inner.flatten()
}
