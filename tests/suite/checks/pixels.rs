//! Pixel independence, on displays whose light depends on their load.

use isocone::display::checks::{Assumption, Check, Distortion, Verdict};
use isocone::display::{Fill, Levels, Light, Patch, Phosphors, Purpose, Reading, calibrate};
use isocone::profile::Setup;
use isocone::sim::Crt;

use super::{by_ramps, standard};
use crate::support::lab::assert_near;

fn loaded_displays() -> [Crt; 5] {
    let sound = Crt::default;
    [
        Crt { slow_sag: 0.15, ..sound() },
        Crt { supply_sag: 0.15, ..sound() },
        Crt { slow_sag: 0.1, supply_sag: 0.1, ..sound() },
        Crt { current_limit: 0.7, ..sound() },
        Crt { current_limit: 0.42, ..sound() },
    ]
}

fn pixel_check(readings: &[Reading]) -> Check {
    let checks = calibrate(readings, &Phosphors::default()).unwrap().checks;
    checks.into_iter().find(|check| check.assumption == Assumption::PixelIndependence).unwrap()
}

#[test]
fn sag_and_a_brightness_limit_pass_with_whatever_was_read() {
    for crt in loaded_displays() {
        let profile = by_ramps(crt.clone());
        assert_eq!(profile.check(Assumption::PhosphorIndependence).unwrap().verdict, Verdict::Fail);
        let mut by_photometer = profile.readings.clone();
        by_photometer.iter_mut().for_each(|it| it.light = Light::Luminance(it.light.luminance().unwrap()));
        let without = |is_missing: fn(&Reading) -> bool| -> Vec<Reading> {
            profile.readings.iter().filter(|it| !is_missing(it)).cloned().collect()
        };
        for readings in [
            standard(crt.clone()).readings,
            profile.readings.clone(),
            by_photometer,
            without(|it| it.patch.fill == Fill::Rows),
            without(|it| it.purpose.is_plain() && it.purpose != Purpose::Ramp && it.patch.levels != Levels::WHITE),
            without(|it| it.purpose.is_plain() && it.purpose != Purpose::Ramp),
        ] {
            let check = pixel_check(&readings);
            assert!(check.verdict == Verdict::Pass && check.figure.abs() < 0.015, "{}, of {crt:?}", check.finding);
        }
    }
}

#[test]
fn a_slow_amplifier_is_measured_apart_from_the_load() {
    let columns = Patch { fill: Fill::Columns, ..Setup::default().patch(Levels::WHITE) };
    for crt in loaded_displays() {
        let (slow, ideal) = (Crt { slew: 0.05, ..crt.clone() }, Crt { slew: 0.0, ..crt });
        let truth = slow.light(&columns, 0.0).luminance() / ideal.light(&columns, 0.0).luminance() - 1.0;
        let check = pixel_check(&standard(slow).readings);
        assert_near(&[check.figure], &[truth], 0.01);
        assert_eq!((check.verdict, check.distortion), (Verdict::Fail, Distortion::FineDetail(check.figure)));
    }
}

/// As when a scaler blurs the image both ways, so that rows are no better than columns.
#[test]
fn a_loss_that_all_patterns_share_is_found_too() {
    for crt in [Crt::default(), Crt { current_limit: 0.7, ..Crt::default() }] {
        let mut readings = standard(crt).readings;
        for reading in readings.iter_mut().filter(|it| it.purpose == Purpose::Pattern) {
            reading.light = Light::Spectrum(reading.light.spectrum().unwrap().scaled(0.9));
        }
        assert_near(&[pixel_check(&readings).figure], &[-0.1], 0.015);
    }
}

#[test]
fn no_advice_supposes_a_tube_or_warns_off_dither() {
    for about in Assumption::ALL.map(Assumption::about) {
        let advice = format!("{} {}", about.if_sound, about.if_not).to_lowercase();
        for word in ["degauss", "tube", "raster", "knob", "power supply", "avoid dither"] {
            assert!(!advice.contains(word), "{advice}");
        }
    }
}
