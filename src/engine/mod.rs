//! One function for each operation, under every front end.
//!
//! A request is plain data that serde can read. A result serialises as the command's JSON, and comes in an
//! [`Answer`] with its source and its [`Warning`]s. Every rule and refusal is here or below, and an [`Error`] carries a
//! [`Remedy`] that each front end puts in its own words.
//!
//! ```
//! use isocone::engine::{self, Canvas, Colour, IsolateRequest, Setting};
//! use isocone::profile::Profile;
//!
//! let profile = Profile::load("profiles/simulated-crt.ron".as_ref())?;
//! let canvas = Canvas::new(&profile, &Default::default(), &Setting::default())?;
//! let isolated = engine::isolate(&canvas, &IsolateRequest::of(Colour::contrast([0.0, 0.0, 0.5])))?;
//! assert!((isolated.stimuli[0].achieved.0[2] - 0.5).abs() < 0.02);
//! # Ok::<(), engine::Error>(())
//! ```

pub mod analysis;
mod answer;
mod calibrate;
mod canvas;
mod check;
mod compare;
mod demonstration;
mod doctor;
mod equipment;
mod error;
mod fit;
mod hues;
mod images;
mod import;
mod instruments;
mod isolate;
mod kinds;
pub mod limits;
mod measure;
pub mod movie;
mod observer;
mod predict;
mod profiles;
mod remedy;
mod render;
mod report_page;
mod sheets;
mod showing;
mod task;
mod time_course;
mod verify;
mod video;

pub use answer::{Answer, Concern, Warning};
pub use calibrate::{CalibrateRequest, Calibration, PatchRequest, PlanSource, Planned, calibrate, plan};
pub use canvas::{Background, Canvas, Colour, Setting};
pub use check::{Checked, check};
pub use compare::{Compared, compare};
pub use demonstration::{Demonstrated, DemonstrationRequest, Percepts, demonstrations};
pub use doctor::{Diagnosis, Finding, Subject, doctor};
pub use equipment::{Equipment, Lent, Output};
pub use error::{Error, Result};
pub use fit::{Fitted, FittedGun, fit};
pub use hues::{Circle, HuesRequest, hues};
pub use images::{Images, Made, PatternRequest, Peak, Scale, pattern};
pub use import::{
    Calibrations, FileContents, History, ImportPreview, ImportRequest, OpenImport, import, import_all, preview_import,
};
pub use instruments::{Instruments, instruments};
pub use isolate::{Appraisal, IsolateRequest, Isolated, ListError, Optics, Wanted, isolate};
pub use kinds::Instrument;
pub use measure::{Measured, measure};
pub use observer::{ObserverRequest, observer};
pub use predict::{Lights, Predicted, predict, predict_all};
pub use profiles::{Exported, RefitRequest, Reported, borrowed_spectra, export, refit, refit_profile, report, show};
pub use remedy::Remedy;
pub use render::{Pixels, RenderRequest, Rendered, render, render_pixels};
pub use sheets::{Columns, SeriesKind, SeriesRequest, lut, series};
pub use showing::{Showing, UNCALIBRATED, USUAL_HZ};
pub use task::Task;
pub use time_course::{Course, TimeCourseRequest, Timing, time_course};
pub use verify::{VerifyRequest, check_learning, learn, verify};
pub use video::{VideoMode, hold_video_table, require_mode, video_mode};
