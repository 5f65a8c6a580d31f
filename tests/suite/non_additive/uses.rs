//! Everything that makes or predicts a stimulus uses the whole model.

use isocone::colour::{Contrast, Observer, Xyz};
use isocone::display::{Depth, Levels, Model, Patch};
use isocone::engine::{Canvas, Setting};
use isocone::files::Destination;
use isocone::profile::Setup;
use isocone::sim::{Panel, Simulated};
use isocone::stimulus::{
    Converter, Delivery, Misfit, Palette, Place, Renderer, Space, StimulusError, find_best_background,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{DITHER, KINDS, LARGEST, palette, profile_of, true_contrast};
use crate::support::lab::{Lab, assert_near, numbers};

fn lab_with(kind: Simulated) -> Lab {
    let lab = Lab::new();
    profile_of(kind).save(&Destination { path: lab.path("p.ron"), replace: false }).unwrap();
    lab
}

#[test]
fn every_light_of_the_display_is_found_again_from_its_contrast() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for kind in KINDS {
        let palette = palette(&profile_of(kind).model);
        for turn in 0..300 {
            let codes: [u16; 3] = std::array::from_fn(|_| random.random_range(20..=255));
            let codes = if turn % 4 == 0 { [codes[0]; 3] } else { codes };
            let contrast = palette.contrast_of(codes).unwrap();
            let stimulus = palette.isolate(contrast).unwrap_or_else(|error| panic!("{kind:?}, {codes:?}: {error}"));
            assert!(stimulus.achieved.worst_difference(contrast) < 1e-5, "{kind:?}, {codes:?}");
        }
    }
}

#[test]
fn the_gamut_ends_where_a_gun_does() {
    for kind in KINDS {
        let palette = palette(&profile_of(kind).model);
        for direction in LARGEST.into_iter().chain([Contrast([0.1; 3]), Contrast([0.1, -0.1, 0.0])]) {
            let most = direction.scaled(palette.max_contrast(direction).unwrap() / direction.pooled());
            let intensities = palette.isolate(most).unwrap().intensities;
            assert!(intensities.iter().any(|gun| (gun - 0.5).abs() > 0.499), "{kind:?}: {intensities:?}");
            let Err(StimulusError::OutOfGamut { limit, .. }) = palette.isolate(most.scaled(1.01)) else { panic!() };
            assert_near(&[limit], &[most.pooled()], 1e-4);
        }
        let edge = palette.gamut_slice(Contrast::default(), [Contrast([1.0, 0.0, 0.0]), Contrast([0.0, 1.0, 0.0])]);
        let fits = |[l, m]: [f64; 2], scale: f64| palette.is_in_gamut(Contrast([l, m, 0.0]).scaled(scale));
        assert!(edge.len() > 30 && edge.iter().all(|&corner| fits(corner, 0.99) && !fits(corner, 1.01)), "{kind:?}");
    }
    let model = &profile_of(Simulated::Dlp).model;
    let best = find_best_background(model, &Observer::default(), Depth::EIGHT, LARGEST[2], 150.0).unwrap();
    let truth = Simulated::Dlp.bench(0).room().light(&Setup::default().patch(Levels::from_codes(best, Depth::EIGHT)));
    assert_near(&[truth.luminance()], &[150.0], 1.5);
}

#[test]
fn rendered_pixels_have_the_true_contrast_on_any_number_of_threads() {
    const WIDTH: usize = 64;
    for (kind, panel) in
        [(Simulated::Lcd, Panel::lcd()), (Simulated::Oled, Panel::oled()), (Simulated::Dlp, Panel::dlp())]
    {
        let palette = palette(&profile_of(kind).model);
        let home = Setup::default().patch(Levels::from_codes(palette.background(), Depth::EIGHT));
        let cones =
            |pixels: &[[u16; 3]]| Observer::default().excitation(&panel.light_of_codes(pixels, 0.0675, home.surround));
        let renderer = Renderer::new(&palette, Delivery::FOR_IMAGES);
        let asked = LARGEST
            .into_iter()
            .chain([Contrast([0.2; 3])])
            .flat_map(|largest| [1.0, -0.6, 0.03].map(|it| largest.scaled(it)));
        for asked in asked {
            let (field, mut codes) =
                (vec![asked.0.map(|cone| cone as f32); WIDTH * WIDTH], vec![[0_u16; 3]; WIDTH * WIDTH]);
            renderer.render(&field, Place::frame(0, WIDTH), &mut codes).unwrap();
            let real = cones(&codes).contrast_on(cones(&[palette.background()]));
            assert!(
                real.worst_difference(asked) < (0.15 * asked.pooled()).min(0.005),
                "{kind:?}: {real:?} for {asked:?}"
            );
            let mut gauge = renderer.gauge();
            gauge.add(&field, &codes);
            assert!(gauge.at_strongest().achieved.worst_difference(asked) < 0.003, "{kind:?}: {asked:?}");
        }

        let ramp =
            Vec::from_iter((0..300_000).map(|at| [0.05, -0.02, 0.4].map(|cone| cone * (at as f32 / 999.0).sin())));
        let on = |threads| {
            let (mut renderer, mut codes) =
                (Renderer::new(&palette, Delivery::FOR_IMAGES), vec![[0_u8; 3]; ramp.len()]);
            renderer.threads = threads;
            renderer.render(&ramp, Place::frame(0, 500), &mut codes).map(|()| codes).unwrap()
        };
        assert!(on(1) == on(2));
    }
}

#[test]
fn an_image_out_of_gamut_is_refused_with_a_scale_that_fits() {
    let palette = palette(&profile_of(Simulated::Dlp).model);
    let (mut renderer, mut codes) = (Renderer::new(&palette, Delivery::Rounded), [[0_u8; 3]; 3]);
    let mut pixels = [[0.0; 3], [0.9, 0.0, 0.0], [0.0, 0.0, 30.0]];
    let outcome = renderer.render(&pixels, Place::frame(0, 3), &mut codes);
    assert_eq!(renderer.clone().bring_in(&mut pixels.clone()), 2);
    assert_eq!(renderer.scale_to_fit(outcome), Ok(2));
    assert_near(&[30.0 * renderer.scale], &[palette.max_contrast(LARGEST[2]).unwrap()], 0.01);
    renderer.render(&pixels, Place::frame(0, 3), &mut codes).unwrap();
    pixels[1][1] = f32::NAN;
    assert!(matches!(
        renderer.render(&pixels, Place::frame(0, 3), &mut codes),
        Err(Misfit::NotFinite { column: 1, .. })
    ));
}

#[test]
fn a_colour_in_xyz_is_that_of_the_true_light_though_the_white_has_its_own_spectrum() {
    let palette = palette(&profile_of(Simulated::Oled).model);
    let converter = Converter::new(Space::XyY, &palette).unwrap();
    for wanted in [[0.33, 0.35, 60.0], [0.28, 0.3, 20.0], [0.45, 0.4, 30.0]] {
        let contrast = converter.contrast(wanted).unwrap();
        let stimulus = palette.isolate_by(contrast, DITHER).unwrap();
        let light =
            Xyz::of(&Panel::oled().light(&Patch { fill: DITHER.fill(), ..Setup::default().patch(stimulus.levels) }));
        assert_near(&light.xy().unwrap(), &wanted[..2], 0.001);
        assert_near(&[light.luminance() / wanted[2]], &[1.0], 0.005);
        assert_near(&Space::XyY.from_contrast(contrast, &palette), &wanted, 0.001);
        let mut pixel = [wanted.map(|value| value as f32)];
        converter.convert(&mut pixel, Place::frame(0, 1)).unwrap();
        assert_near(&pixel[0].map(f64::from), &contrast.0, 0.001);
    }
}

#[test]
fn a_stimulus_is_corrected_for_its_area_or_refused() {
    let (profile, panel) = (profile_of(Simulated::Oled), Panel::oled());
    let asked = Contrast([0.3; 3]);
    let real = |palette: &Palette, area: f64| {
        let surround = Levels::from_codes(palette.background(), Depth::EIGHT);
        let home = Patch { surround, ..Setup::default().patch(surround) };
        let cones = |patch| Observer::default().excitation(&panel.light_on(&patch, area));
        let levels = palette.isolate_by(asked, DITHER).unwrap().levels;
        cones(Patch { levels, fill: DITHER.fill(), ..home }).contrast_on(cones(home))
    };
    for area in [0.6, 1.0] {
        let canvas =
            Canvas::new(profile, &Observer::default(), &Setting { area: Some(area), ..Setting::default() }).unwrap();
        let [without, with] =
            [&palette(&profile.model), &canvas.palette].map(|it| real(it, area).worst_difference(asked));
        assert!(without > 0.01 && with < 0.005, "{area}: {without}, then {with}");
    }

    let lab = lab_with(Simulated::Oled);
    lab.json("isolate p.ron --luminance-contrast 0.9");
    lab.refuses("isolate p.ron --luminance-contrast 0.9 --area 1", 1, "The limit in this direction");
    assert!(
        lab.json("isolate p.ron --luminance-contrast 0.3 --area 0.5")["warnings"]
            .to_string()
            .contains("around it changes")
    );
    let verified = lab.json("verify p.ron --luminance-contrast 0.3 --area 1 --dither 16 --instrument sim");
    assert_near(&numbers(&verified["measured"]), &asked.0, 0.015);
    lab.refuses(
        "pattern p.ron gabor --contrast 0.05,0,0 --pixels-per-degree 20 --area 0.5 -o a.png",
        1,
        "An image takes none",
    );
    // A background fills the screen, whatever the stimulus's area.
    for wish in
        ["--background-xyY 0.3276,0.3113,85 --luminance-contrast 0.01", "--best-background 85 --contrast 0,0,0.01"]
    {
        let codes = numbers(&lab.json(&format!("isolate p.ron {wish}"))["background"]);
        let levels = Levels([codes[0], codes[1], codes[2]]);
        assert_near(&[panel.light_on(&Setup::default().patch(levels), 1.0).luminance()], &[85.0], 1.5);
    }
    lab.json("calibrate --instrument sim --plan quick --output q.ron");
    lab.refuses("isolate q.ron --contrast 0.05,0,0 --area 1", 1, "was not measured");
}

#[test]
fn an_export_says_what_it_loses_and_predictions_lose_nothing() {
    let (lab, bench, profile) = (lab_with(Simulated::Lcd), Simulated::Lcd.bench(0), profile_of(Simulated::Lcd));
    let additive = Model { mixing: None, ..profile.model.clone() };
    let palette = palette(&additive);
    let probes = isocone::display::checks::PROBES.into_iter().flat_map(|probe| [probe, probe.scaled(-1.0)]);
    let errors = probes.map(|probe| {
        true_contrast(&bench, &palette, &palette.isolate_by(probe, DITHER).unwrap()).worst_difference(probe)
    });
    let truth = 100.0 * errors.fold(0.0, f64::max);
    let exports = ["ptb", "psychopy", "iset", "csv", "json", "cal", "icc"]
        .map(|it| format!("export p.ron --format {it} --output {it}.out"));
    for command in exports.iter().map(String::as_str).chain(["lut p.ron --output lut.csv"]) {
        let warnings = lab.json(command)["warnings"].to_string();
        let stated =
            warnings.split_once("costs up to ").unwrap_or_else(|| panic!("{command}")).1.split_once(' ').unwrap().0;
        assert_near(&[stated.parse().unwrap()], &[truth], 0.4);
    }
    let truth = bench.room().light(&Setup::default().patch(Levels([210.0, 120.0, 60.0]))).luminance();
    let background = bench.room().light(&Setup::default().patch(Levels::grey(186.0))).luminance();
    let predicted = lab.json("predict p.ron 210,120,60")["luminance"].as_f64().unwrap();
    assert_near(&[predicted / background], &[truth / background], 0.004);
    assert!(
        lab.json("report p.ron --output r.html")["methods"].as_str().unwrap().contains("stimuli were corrected for")
    );
}

#[cfg(feature = "gui")]
#[test]
fn the_window_calibrates_an_oled_and_learns_from_a_verification() {
    use crate::support::window::{choose, click, open, shows, wait_for};
    let lab = Lab::new();
    let mut window = open(&lab);
    choose(&mut window, "Simulate", "WRGB OLED");
    click(&mut window, "Calibrate the simulated WRGB OLED");
    wait_for(&mut window, "Beyond the sum of the guns");
    for label in ["Stimuli", "Verify", "Verify this stimulus"] {
        click(&mut window, label);
    }
    assert!(shows(&window, "Area"));
    wait_for(&mut window, "Add the readings to a new profile");
    let before = window.state().workspace.profile().unwrap().readings.len();
    click(&mut window, "Add the readings to a new profile…");
    click(&mut window, "Save file");
    assert_eq!(window.state().workspace.profile().unwrap().readings.len(), before + 9);
}
