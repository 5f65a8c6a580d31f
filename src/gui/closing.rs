//! Asking before the window closes on unfinished work.

use eframe::egui::{self, ViewportCommand};

use super::widgets;
use crate::cancel::Cancel;

#[derive(Default)]
pub struct Closing {
    /// Once this is requested nothing is asked, as when a signal ends the program.
    pub at_once: Cancel,
    /// What closing would lose, while the question is shown.
    question: Option<&'static str>,
}

impl Closing {
    const WIDTH: f32 = 380.0;

    /// Holds back a request to close while there is something to lose.
    pub fn intercept(&mut self, ctx: &egui::Context, loss: Option<&'static str>) {
        let is_requested = ctx.input(|input| input.viewport().close_requested()) && self.at_once.check().is_ok();
        self.question = loss.filter(|_| is_requested || self.question.is_some());
        if is_requested && loss.is_some() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
        }
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    pub fn show(&mut self, ctx: &egui::Context) {
        let Some(loss) = self.question else { return };
        let modal = widgets::dialog(ctx, "closing").show(ctx, |ui| {
            ui.set_width(Self::WIDTH);
            ui.heading("Close isocone?");
            ui.label(loss);
            ui.horizontal(|ui| (widgets::primary(ui, "Keep working").clicked(), ui.button("Close anyway").clicked()))
                .inner
        });
        let (stays, leaves) = modal.inner;
        if leaves {
            self.at_once.request();
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        self.question.take_if(|_| stays || modal.should_close());
    }
}
