//! Individual observers and users' own tables.

use std::f64::consts::PI;
use std::fs;

use isocone::colour::{Deviation, Eye, Observer, Standard};

use crate::support::lab::{Lab, assert_near, numbers};

fn sampled(observer: &Observer) -> Vec<f64> {
    observer.fundamentals().iter().flat_map(|cone| (390..=830).map(|nm| cone.at(nm.into()))).collect()
}

#[test]
fn the_components_rebuild_the_standard_observers() {
    for (standard, densities, tolerance) in [
        (Standard::StockmanSharpe2, [0.5, 0.5, 0.4, 0.35], 2.5e-4),
        (Standard::StockmanSharpe10, [0.38, 0.38, 0.3, 0.095], 1e-4),
    ] {
        let (eye, table) = (standard.eye(), Observer::from(standard));
        assert_near(&[&eye.pigments()[..], &[eye.macula()]].concat(), &densities, 1e-12);
        let built = Observer::of_eye(eye).unwrap();
        assert_near(&sampled(&built), &sampled(&table), tolerance);
        let any = isocone::colour::Excitation([1.0; 3]);
        assert_near(&built.weights(any).0, &table.weights(any).0, 2e-4);
    }
    assert_near(&Observer::default().fundamentals().each_ref().map(|cone| cone.peak().0), &[570.0, 543.0, 442.0], 0.0);
    let lens = |age| Eye { age, ..Eye::default() }.lens();
    assert_near(&[32.0, 60.0, 80.0].map(lens), &[1.7649, 1.7649 + 0.56 * 0.662, 1.7649 + 1.894 * 0.662], 0.001);
}

/// Stockman & Rider's (2023) series for the M pigment shares nothing with the table that is shifted here.
#[test]
fn a_shifted_pigment_agrees_with_stockman_and_rider() {
    let terms = [
        -0.145807,
        386.731976,
        305.471058,
        5.021838,
        6.838622,
        -208.206234,
        -118.489020,
        -5.762587,
        -3.797355,
        55.180346,
        19.972851,
        1.899046,
        0.691341,
        -5.089181,
        -0.707069,
        -0.141993,
    ];
    let absorbance = |nm: f64, shift: f64| {
        let angle = PI * (nm * 529.8 / (529.8 + shift) / 360.0).ln() / (850.0_f64 / 360.0).ln();
        let waves = terms
            .chunks(2)
            .zip(1..)
            .map(|(pair, k)| pair[0] * (f64::from(k) * angle).cos() + pair[1] * (f64::from(k) * angle).sin());
        10_f64.powf(waves.sum::<f64>() - 210.656296)
    };
    assert_near(&[absorbance(500.0, 0.0)], &[0.72973], 2e-5);
    for shift in [-10.0, 0.0, 15.0] {
        let bare =
            Eye { shift: [0.0, shift, 0.0], lens_density: Some(0.0), macular_density: Some(0.0), ..Eye::default() };
        for nm in (420..700).step_by(10).map(f64::from) {
            let expected = 1.0 - 10_f64.powf(-0.5 * absorbance(nm, shift));
            assert_near(&[bare.absorptance(Deviation::default())(nm)[1]], &[expected], 0.012);
        }
    }
}

fn lab() -> Lab {
    let lab = Lab::new();
    lab.json("calibrate --instrument sim --plan quick --output p.ron");
    lab
}

fn contrast(lab: &Lab, options: &str) -> Vec<f64> {
    numbers(&lab.json(&format!("predict p.ron 228,179,150 {options}"))["contrast"])
}

#[test]
fn options_choose_the_observer_and_name_it() {
    let lab = lab();
    assert_near(&contrast(&lab, "--field-size 10"), &contrast(&lab, "--observer SS10"), 1e-4);
    assert_eq!(contrast(&lab, "--observer ss10 --age 60"), contrast(&lab, "--field-size 10 --age 60"));
    let named = lab.json("show p.ron --age 60 --shift -2,0,0 --lm-ratio 1.5");
    assert_eq!(named["observer"], "CIE 170-1 (2°, age 60, peaks moved -2/0/0 nm) (L:M 1.5)");
    lab.refuses("show p.ron --age 5", 2, "outside 20 to 80");
    lab.refuses("show p.ron --observer sp --age 40", 1, "CIE observer");
    lab.refuses("show p.ron --observer ss10 --field-size 2", 1, "give one");
    lab.refuses("show p.ron --observer ss3", 1, "ss2, ss10, sp or a table");
    lab.refuses("show p.ron --isoluminant 0.05,0.05", 1, "opposite signs");
}

#[test]
fn a_table_is_read_in_its_units_or_questioned() {
    let lab = lab();
    let write = |observer: &Observer, header: &str, row: &dyn Fn(f64, [f64; 3]) -> String| {
        let rows = (390..=830)
            .map(f64::from)
            .map(|nm| row(nm, observer.fundamentals().each_ref().map(|cone| cone.at(nm))) + "\n");
        fs::write(lab.path("t.csv"), format!("{header}{}", rows.collect::<String>())).unwrap();
    };
    let plain = |nm, [l, m, s]: [f64; 3]| format!("{nm},{l},{m},{s}");
    let (standard, older) = (Observer::default(), Observer::of_eye(Eye { age: 60.0, ..Eye::default() }).unwrap());
    let reads = |options: &str, like: &str| {
        assert_near(&contrast(&lab, &format!("--observer t.csv{options}")), &contrast(&lab, like), 2e-5);
    };
    let refuses = |cause| lab.refuses("show p.ron --observer t.csv", 1, cause);

    write(&standard, "", &|nm, [l, m, s]| {
        format!("{nm},{l},{m},{}", if nm > 615.0 { String::new() } else { s.to_string() })
    });
    reads("", "--observer ss2");
    write(&standard, "", &|nm, [l, m, s]| plain(nm, [s, m, l]));
    reads("", "--observer ss2");
    write(&standard, "nm,L,M,S\n", &|nm, [l, m, s]| plain(nm, [s, m, l]));
    refuses("the L curve peaks at 442 nm");
    write(&standard, "", &|nm, cones| plain(nm, cones.map(|cone| cone / nm)));
    refuses("for energy or for quanta");
    reads(" --observer-units quantal", "--observer ss2");
    write(&standard, "", &|nm, cones| plain(nm, cones.map(|cone| (cone.max(1e-9) * 500.0 / nm).log10())));
    refuses("logarithms");
    reads(" --observer-units log-quantal", "--observer ss2");
    write(&older, "nm,L,M,S\n", &plain);
    refuses("for energy or for quanta");
    write(&older, "nm,L energy,M energy,S energy\n", &plain);
    reads("", "--age 60");
    write(&standard, "", &|nm, cones| plain(nm / 1000.0, cones));
    refuses("wavelengths in nm");
    write(&standard, "", &|nm, cones| if nm < 650.0 { plain(nm, cones) } else { String::new() });
    refuses("from 400 to 700 nm");
}
