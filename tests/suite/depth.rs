//! More than 8 bits: packing them for a box, and confirming them with the meter.

use std::sync::{Arc, Mutex};

use isocone::cancel::Cancel;
use isocone::colour::Observer;
use isocone::display::{Depth, Levels, Light, Packing, StepTest, Steps};
use isocone::exchange::npy;
use isocone::instrument::{Identity, Meter, MeterError};
use isocone::profile::Setup;
use isocone::screen::{Mode, Scene, Screen, ScreenError};
use isocone::session::{ConfirmedDepth, Control, Rig, RunError};
use isocone::sim::{Bench, Crt};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::lab::{Lab, assert_near};

fn depth(bits: u8) -> Depth {
    Depth::try_from(bits).unwrap()
}

/// A screen that is said to have some bits, and a photometer on it.
#[derive(Clone)]
struct Link {
    stated: Depth,
    /// The drive that comes of a 16-bit word.
    carry: fn(u16) -> f64,
    noise: f64,
    state: Arc<Mutex<(f64, ChaCha8Rng)>>,
}

impl Screen for Link {
    fn mode(&self) -> Mode {
        Mode { depth: self.stated, ..Mode::unknown("link", "") }
    }

    fn show(&mut self, scene: &Scene, _: &Cancel) -> Result<(), ScreenError> {
        self.state.lock().unwrap().0 = (self.carry)(scene.patch().levels.codes(depth(16))[0]);
        Ok(())
    }
}

impl Meter for Link {
    fn identity(&self) -> Identity {
        Identity::new("photometer", None)
    }

    fn synchronise(&mut self, _: Option<f64>, _: &Cancel) -> Result<Option<f64>, MeterError> {
        Ok(None)
    }

    fn measure(&mut self, _: &Cancel) -> Result<Light, MeterError> {
        let (drive, random) = &mut *self.state.lock().unwrap();
        let gain = 1.0 + self.noise * random.sample::<f64, _>(rand_distr::StandardNormal);
        Ok(Light::Luminance(((0.3 + 100.0 * drive.powf(2.2)) * gain * 1000.0).round() / 1000.0))
    }
}

fn confirm(stated: u8, carry: fn(u16) -> f64, noise: f64, seed: u64) -> Result<ConfirmedDepth, RunError> {
    let state = Arc::new(Mutex::new((0.0, ChaCha8Rng::seed_from_u64(seed))));
    let link = Link { stated: depth(stated), carry, noise, state };
    let mut rig = Rig { meter: Box::new(link.clone()), screen: Box::new(link), ..Bench::default().rig() };
    rig.confirm_depth(Setup::default().patch(Levels::BLACK), &Control::default(), &mut |_| {})
}

fn keeping<const BITS: u32>(word: u16) -> f64 {
    f64::from(word >> (16 - BITS)) / f64::from(u16::MAX >> (16 - BITS))
}

/// Color++ on a plain monitor: half of the pixels show the high byte, and half the low one.
fn unpacked(word: u16) -> f64 {
    let light = |byte: u8| (f64::from(byte) / 255.0).powf(2.2);
    (word.to_be_bytes().map(light).iter().sum::<f64>() / 2.0).powf(1.0 / 2.2)
}

#[test]
fn a_meter_tells_deep_screens_from_shallow_ones() {
    const SEEDS: u64 = 500;
    let passed =
        |stated, carry, noise| Vec::from_iter((0..SEEDS).filter_map(|seed| confirm(stated, carry, noise, seed).ok()));
    let tens = passed(10, keeping::<10>, 0.002);
    let boxes = passed(14, keeping::<14>, 0.002);
    let shallow = [keeping::<8>, keeping::<9>, unpacked].map(|carry| passed(10, carry, 0.002).len());
    let mean = |found: &[ConfirmedDepth]| found.iter().map(|it| it.readings).sum::<usize>() / found.len();
    println!(
        "of {SEEDS}: 10 bits {} in {} readings, 14 bits {} in {}",
        tens.len(),
        mean(&tens),
        boxes.len(),
        mean(&boxes)
    );
    println!("8 bits, 9 bits and a box in the wrong mode: {shallow:?}");
    assert!(tens.len() >= 490 && boxes.len() >= 490 && shallow.iter().sum::<usize>() <= 2);

    assert_eq!(confirm(16, keeping::<16>, 0.0, 0).unwrap().confirmed, depth(10));
    let refusal = |stated, carry, noise| confirm(stated, carry, noise, 1).unwrap_err().to_string();
    assert!(refusal(10, keeping::<8>, 0.0).contains("do not reach the screen whole"));
    assert!(refusal(14, unpacked, 0.002).contains("a box's mode"));
    assert!(refusal(10, keeping::<10>, 0.03).contains("from its noise"));
}

#[test]
fn a_screen_that_is_warming_up_is_judged_as_a_steady_one() {
    for (carry, verdict) in [(keeping::<10> as fn(u16) -> f64, Steps::Even), (keeping::<8>, Steps::Uneven)] {
        let mut test = StepTest::new(depth(10));
        while let Some(levels) = test.next() {
            let gain = 1.0 + 0.002 * test.readings() as f64;
            test.record(gain * 100.0 * carry(levels.codes(depth(16))[0]).powf(2.2));
        }
        assert_eq!((test.verdict(), test.readings()), (verdict, 10));
    }
}

#[test]
fn a_tile_keeps_its_mean_when_pixels_go_in_pairs() {
    let lab = lab_with(&[[0.0; 3]]);
    let header = npy::header::<f32>(&[8, 8, 3]);
    std::fs::write(lab.path("in.npy"), [&header[..], bytemuck::cast_slice(&[0.002_f32; 8 * 8 * 3])].concat()).unwrap();
    let render = "render p.ron in.npy --bits 10 --dither 4";
    let background = lab.json(&format!("{render} --output plain.npy"))["background"].clone();
    assert_eq!(lab.json(&format!("{render} --pack color++ --output packed.npy"))["background"], background);
    let plain = tail(&lab, "plain.npy", 8 * 8 * 3 * 2);
    let plain_sum: u32 = plain.chunks(2).map(|code| u32::from(u16::from_le_bytes([code[0], code[1]]))).sum();
    let of_pair =
        |pair: &[u8]| (0..3).map(|gun| u32::from(u16::from_be_bytes([pair[gun], pair[3 + gun]]) >> 6)).sum::<u32>();
    let packed_sum: u32 = tail(&lab, "packed.npy", 8 * 8 * 3).chunks(6).map(of_pair).sum();
    assert_eq!(2 * packed_sum, plain_sum);
}

/// A row of contrasts as `in.npy`, beside a profile.
fn lab_with(contrasts: &[[f32; 3]]) -> Lab {
    let lab = Lab::new();
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/profiles/simulated-crt.ron"), lab.path("p.ron")).unwrap();
    let header = npy::header::<f32>(&[1, contrasts.len(), 3]);
    std::fs::write(lab.path("in.npy"), [&header[..], bytemuck::cast_slice(contrasts)].concat()).unwrap();
    lab
}

/// The last bytes of a file.
fn tail(lab: &Lab, name: &str, count: usize) -> Vec<u8> {
    let bytes = std::fs::read(lab.path(name)).unwrap();
    bytes[bytes.len() - count..].into()
}

/// Of the simulated CRT's true light.
fn contrast(codes: [u16; 3], background: [u16; 3], depth: Depth) -> [f64; 3] {
    let cones = |codes| Observer::default().excitation(&Crt::default().light_of_codes(&[codes], depth));
    cones(codes).contrast_on(cones(background)).0
}

#[test]
fn a_box_that_unpacks_the_pixels_shows_the_contrast_asked_for() {
    let asked = [0.0, 0.002, -0.004, 0.1];
    for (mode, bits) in [("color++", 14), ("C48", 16)] {
        let lab = lab_with(&asked.map(|s| [[0.0, 0.0, s]; 2]).concat());
        let made = lab.json(&format!("render p.ron in.npy --pack {mode} --round --output out.npy"));
        assert_eq!((&made["bits"], &made["shape"]), (&bits.into(), &serde_json::json!([1, 8, 3])));
        let pairs = tail(&lab, "out.npy", 24);
        let codes = |pair: &[u8]| [0, 1, 2].map(|gun| u16::from_be_bytes([pair[gun], pair[3 + gun]]) >> (16 - bits));
        let background = serde_json::from_value(made["background"].clone()).unwrap();
        for (pair, s) in pairs.chunks(6).zip(asked) {
            let s = f64::from(s);
            assert_near(&contrast(codes(pair), background, depth(bits)), &[0.0, 0.0, s], 2e-4 + 0.02 * s.abs());
        }
        lab.json(&format!("render p.ron in.npy --pack {mode} --round --output out.png"));
        assert_eq!(image::open(lab.path("out.png")).unwrap().as_rgb8().unwrap().as_raw(), &pairs);
    }
    let lab = lab_with(&asked.map(|contrast| [contrast; 3]));
    let made = lab.json("render p.ron in.npy --pack mono++ --round --output out.npy");
    let background = serde_json::from_value(made["background"].clone()).unwrap();
    for (pixel, wanted) in tail(&lab, "out.npy", 12).chunks(3).zip(asked.map(f64::from)) {
        let grey = [u16::from_be_bytes([pixel[0], pixel[1]]) >> 2; 3];
        assert_near(&contrast(grey, background, depth(14))[..2], &[wanted; 2], 2e-4 + 0.02 * wanted.abs());
        assert_eq!(pixel[2], 0);
    }
}

#[test]
fn what_a_box_cannot_show_is_refused_or_reported() {
    let lab = lab_with(&[[0.1; 3], [0.1; 3], [0.0, 0.0, 0.1]]);
    lab.refuses("render p.ron in.npy --pack m16 -o out.npy", 1, "column 2 (counted from 0) is coloured");
    lab.refuses("render p.ron in.npy --pack m16 --background 40000,40000,39000 -o out.npy", 1, "three equal codes");
    lab.refuses("render p.ron in.npy --pack c48 -o out.npy", 1, "3 pixels wide");
    lab.refuses("calibrate --instrument manual --pack mono++ -o q.ron", 1, "measure colours in its colour mode");
    lab.refuses("calibrate --instrument manual --screen-bits 12 -o q.ron", 1, "--pack");
    lab.refuses("calibrate --instrument sim --screen-bits 10 -o q.ron", 1, "the patch window's");

    // A pair shows its left pixel, so columns that alternate lose all their contrast.
    let lab = lab_with(&[[0.1; 3], [-0.1; 3]].repeat(8));
    let made = lab.json("render p.ron in.npy --pack color++ -o out.npy");
    assert!(made["achieved"][0].as_f64().unwrap().abs() < 0.01 && made["warnings"].as_array().unwrap().len() == 2);
}

#[test]
fn the_layouts_are_those_of_the_makers() {
    let row = [[0x1234_u16, 0x5678, 0x9ABC]; 2];
    assert_eq!(Vec::from_iter(Packing::C48.pack(&row, depth(16))), [[0x12, 0x56, 0x9A], [0x34, 0x78, 0xBC]]);
    assert_eq!(Vec::from_iter(Packing::M16.pack(&row, depth(16))), [[0x12, 0x34, 0]; 2]);
}

#[cfg(all(target_os = "linux", feature = "gui"))]
#[test]
#[ignore = "needs Xvfb and PsychoPy"]
fn every_code_is_packed_as_psychopys_shaders_pack_it() {
    let (server, lab) = (crate::support::x_server::XServer::start(), Lab::new());
    for &packing in <Packing as strum::VariantArray>::VARIANTS {
        let (depth, max) = (packing.usual_depth(), packing.usual_depth().max_code());
        let codes = Vec::from_iter((0..=max).flat_map(|code| [[code, max - code, code.wrapping_mul(7) & max]; 2]));
        std::fs::write(lab.path("codes.json"), serde_json::to_string(&codes).unwrap()).unwrap();
        let mut python = server.client(std::env::var("ISOCONE_PYTHON").unwrap_or("python3".into()));
        python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peers/pack_pixels.py")).env("HOME", lab.folder());
        python.args([if packing.is_grey() { "mono" } else { "colour" }, &depth.bits().to_string()]);
        let output = python.arg(lab.path("codes.json")).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        let line = printed.lines().find_map(|line| line.strip_prefix("packed: "));
        let theirs: Vec<[u8; 3]> = serde_json::from_str(line.unwrap_or_else(|| panic!("{output:?}"))).unwrap();
        // The two may round otherwise below the bits that the box reads.
        let read = |(column, pixel): (usize, [u8; 3])| {
            let low = u8::MAX << (16 - depth.bits());
            let masks = if packing.is_grey() { [u8::MAX, low, u8::MAX] } else { [[u8::MAX, low][column % 2]; 3] };
            [0, 1, 2].map(|gun| pixel[gun] & masks[gun])
        };
        let ours = packing.pack(&codes, depth).enumerate().map(read);
        let differences = ours.zip(theirs.iter().copied().enumerate().map(read)).filter(|(a, b)| a != b).count();
        assert_eq!((theirs.len(), differences), (codes.len(), 0), "{packing:?}");
    }
}
