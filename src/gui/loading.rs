//! Slow work, off the UI thread.

use std::sync::mpsc::{Receiver, channel};

use eframe::egui;

use crate::cancel::Cancel;

/// Something that another thread is reading from disk. Dropping it calls the work off.
pub struct Loading<T> {
    cancel: Cancel,
    answer: Receiver<T>,
    value: Option<T>,
    is_over: bool,
}

impl<T: Send + 'static> Loading<T> {
    pub fn start(ctx: &egui::Context, work: impl FnOnce(&Cancel) -> T + Send + 'static) -> Self {
        let (cancel, (send, answer)) = (Cancel::default(), channel());
        let (ctx, called_off) = (ctx.clone(), cancel.clone());
        std::thread::spawn(move || {
            let _ = send.send(work(&called_off));
            ctx.request_repaint();
        });
        Self { cancel, answer, value: None, is_over: false }
    }

    /// The result, once, as soon as there is one.
    pub fn take(&mut self) -> Option<T> {
        let value = self.answer.try_recv().ok();
        self.is_over |= value.is_some();
        value
    }

    /// Whether the result has been taken.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn get(&mut self) -> Option<&T> {
        self.value = self.value.take().or_else(|| self.take());
        self.value.as_ref()
    }
}

impl<T> Drop for Loading<T> {
    fn drop(&mut self) {
        self.cancel.request();
    }
}
