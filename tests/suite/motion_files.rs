//! `analyse motion`, `analyse demonstration` and the tab.

use std::fs::{self, File};
use std::io::BufReader;

use egui_kittest::kittest::Queryable;
use isocone::colour::Observer;
use isocone::exchange::npy;
use isocone::profile::Profile;
use isocone::stimulus::Palette;

use crate::support::lab::{Lab, assert_near, numbers};
use crate::support::window::{click, open, wait_for};

const PROFILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/profiles/simulated-crt.ron");

#[test]
fn a_saved_demonstration_is_read_back_and_analysed() {
    let lab = Lab::new();
    let save = "analyse demonstration plaid-1 --set direction=30 --set speed=2 --set frames=4 --output m.npy";
    lab.json(save);
    lab.refuses(save, 1, "--force");
    let truth = [3_f64.sqrt(), -1.0];
    assert_near(&numbers(&lab.json("analyse motion m.npy")["velocity"]), &truth, 0.02);
    lab.json("analyse motion m.npy --model horn-schunck --output f.npy");
    let (mut reader, mut field) = (npy::Reader::open(&lab.path("f.npy")).unwrap(), vec![0.0; 128 * 128 * 2]);
    assert_eq!(reader.shape(), [128, 128, 2]);
    reader.read(&mut field).unwrap();
    assert_near(&field[(64 * 128 + 64) * 2..][..2], &truth, 0.1);
    lab.refuses("analyse motion m.npy --output m.npy --force", 1, "would replace the movie");
    lab.refuses("analyse motion m.npy --frame 3", 1, "is 2");
    lab.refuses("analyse demonstration quartet --set speed=1", 1, "no \"speed\"");
    lab.refuses("analyse demonstration quartet --set frames=2.5", 1, "whole number");

    lab.json("analyse demonstration wagon-wheel --output w.npy");
    assert!(lab.json("analyse motion w.npy")["warnings"][0].as_str().unwrap().contains("one velocity explains only"));
}

#[test]
fn bad_movies_get_clear_errors() {
    let lab = Lab::new();
    let refuses = |shape: &[usize], last: f32, cause: &str| {
        let mut values = vec![0.5; shape.iter().product::<usize>() - 1];
        values.push(last);
        fs::write(lab.path("m.npy"), [&npy::header::<f32>(shape), bytemuck::cast_slice(&values)].concat()).unwrap();
        lab.refuses("analyse motion m.npy", 1, cause);
    };
    refuses(&[1, 32, 32], 0.5, "at least two frames");
    refuses(&[32, 32], 0.5, "at least two frames");
    refuses(&[2, 16, 20], f32::NAN, "NaN at frame 1, row 15, column 19");
    refuses(&[2, 16, 5000], 0.5, "too large");
    refuses(&[2, 4, 32], 0.5, "too small");
    refuses(&[2, 16, 16, 3], 0.5, "in grey");
}

#[test]
fn an_animation_holds_the_cone_contrast_that_was_asked() {
    let lab = Lab::new();
    fs::copy(PROFILE, lab.path("p.ron")).unwrap();
    let quartet = "analyse demonstration quartet --profile p.ron --zoom 2";
    lab.json(&format!("{quartet} --contrast 0,0,0.5 --output q.apng"));
    let mut reader = png::Decoder::new(BufReader::new(File::open(lab.path("q.apng")).unwrap())).read_info().unwrap();
    assert_eq!(reader.info().animation_control.unwrap().num_frames, 2);
    let profile = Profile::load(&lab.path("p.ron")).unwrap();
    let palette = Palette::new(&profile.model, &Observer::default(), profile.depth(), None).unwrap();
    let mut codes = vec![[0_u8; 3]; 256 * 256];
    for short_wave in [0.5, 0.0] {
        reader.next_frame(codes.as_flattened_mut()).unwrap();
        let shown = palette.contrast_of(codes[80 * 256 + 108].map(u16::from)).unwrap();
        assert_near(&shown.0, &[0.0, 0.0, short_wave], 0.01);
    }
    lab.json(&format!("{quartet} --output q.png"));
    assert!(lab.path("q-000001.png").exists());
    lab.refuses(&format!("{quartet} --contrast 0.9,0,0 --output r.npy"), 1, "gamut");
}

#[test]
fn the_tab_works_without_a_profile_and_rests_while_paused() {
    let lab = Lab::new();
    let mut window = open(&lab);
    click(&mut window, "Motion");
    wait_for(&mut window, "Slow prior: 0.9");
    crate::support::window::enter(&mut window, "Normal 2", "-50");
    wait_for(&mut window, "Slow prior: 0.99");
    assert!(!crate::support::window::shows(&window, "There is no"));
    window.get_by_label("Preview, uncalibrated");
    window.get_by_label_contains("Full screen needs a profile");
    // This fails if the window goes on asking for frames.
    window.run();
    window.get_by_label("Frame 0");
    click(&mut window, "Play");
    wait_for(&mut window, "Frame 3");
}
