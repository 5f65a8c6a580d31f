//! Exports, opened by the programs that they are for.

use std::io::Write;
use std::process::{Command, Stdio};

use isocone::colour::{Xyz, typical_crt_phosphors};
use isocone::display::Levels;
use isocone::profile::Profile;
use serde_json::Value;

use crate::support::lab::{Lab, assert_near, numbers};

const NAME: &str = "büro\"');error('x')%\n=1+1";
const FILES: [(&str, &str); 7] = [
    ("ptb", "ptb.mat"),
    ("psychopy", "psychopy.json"),
    ("iset", "iset.mat"),
    ("csv", "table.csv"),
    ("json", "all.json"),
    ("cal", "linear.cal"),
    ("icc", "display.icc"),
];

/// A lab with every export of `p.ron`, and the blue codes of a series.
fn exported() -> (Lab, Vec<f64>) {
    let lab = Lab::new();
    lab.json(&format!("calibrate --instrument sim --plan quick --output p.ron --name {NAME}"));
    for (format, file) in FILES {
        lab.json(&format!("export p.ron --format {format} --output {file}"));
    }
    std::fs::write(lab.path("list.csv"), (1..=20).map(|step| format!("0,0,0.{step:02}\n")).collect::<String>())
        .unwrap();
    let lists = ["mat", "m", "py"]
        .map(|extension| lab.json(&format!("isolate p.ron --list list.csv --output series.{extension}")));
    let blue =
        lists[0]["stimuli"].as_array().unwrap().iter().map(|stimulus| numbers(&stimulus["stimulus"])[2]).collect();
    (lab, blue)
}

fn peer(lab: &Lab, program: &str, arguments: &[&str], input: &str) -> String {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(lab.folder()).env("HOME", lab.folder()).env_remove("DISPLAY");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn script(lab: &Lab, program: &str, before: &[&str], name: &str) -> Value {
    let path = format!("{}/tests/peers/{name}", env!("CARGO_MANIFEST_DIR"));
    let printed = peer(lab, program, &[before, &[&path, "."]].concat(), "");
    serde_json::from_str(printed.lines().find(|line| line.starts_with('{')).unwrap()).unwrap()
}

/// The numbers that end a line of a tool's output.
fn last_three(line: &str) -> Vec<f64> {
    let all: Vec<f64> = line.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    all[all.len() - 3..].to_vec()
}

#[test]
fn every_export_says_where_it_comes_from_and_replaces_nothing() {
    let (lab, _) = exported();
    for (format, file) in FILES {
        let text = String::from_utf8_lossy(&std::fs::read(lab.path(file)).unwrap()).replace('\0', "");
        assert!(["simulated display", "video_table", "isocone"].iter().all(|part| text.contains(part)), "{file}");
        lab.refuses(&format!("export p.ron --format {format} --output {file}"), 1, "--force");
    }
    lab.refuses("export p.ron --format csv --output p.ron --force", 1, "the profile itself");
    let table = std::fs::read_to_string(lab.path("table.csv")).unwrap();
    assert!(!table.lines().any(|line| line.split([',', ';']).any(|cell| cell.trim().starts_with('='))));
}

#[test]
fn an_export_imports_as_the_same_display() {
    let (lab, _) = exported();
    let light = |profile: &str| lab.json(&format!("predict {profile} 60,128,200"));
    for (format, file) in &FILES[..3] {
        let imported = lab.json(&format!("import {file} --output {format}.ron"));
        assert!(imported["simulated"] == true && !imported["warnings"].to_string().contains("failed"), "{imported}");
        let [ours, theirs] = ["p.ron", &format!("{format}.ron")].map(|name| light(name)["luminance"].as_f64().unwrap());
        assert_near(&[theirs / ours], &[1.0], 1e-3);
    }
}

#[test]
fn an_arbitrary_unit_and_an_unknown_date_never_pass_for_real_ones() {
    let (lab, guns) = (Lab::new(), typical_crt_phosphors());
    let peak = guns.iter().map(|gun| gun.peak().1).fold(0.0, f64::max);
    let mut table = String::from("wavelength,red,green,blue\n");
    for (at, (nm, _)) in guns[0].samples().enumerate() {
        let [red, green, blue] = guns.each_ref().map(|gun| gun.values()[at] / peak);
        table += &format!("{nm},{red},{green},{blue}\n");
    }
    std::fs::write(lab.path("spectra.csv"), table).unwrap();
    lab.json("import spectra.csv --gamma 2.2 --output p.ron");
    for (format, file) in &FILES[..3] {
        lab.json(&format!("export p.ron --format {format} --output {file}"));
        let imported = lab.json(&format!("import {file} --output {format}.ron"));
        assert!(imported["relative"] == true && imported["date"].is_null(), "{format}");
    }
    let physiology = &lab.json("isolate p.ron --contrast 0.1,0,0")["physiology"];
    assert!(physiology["rod_contrast"].is_number() && physiology["background"].is_null());
    lab.refuses("isolate p.ron --xyY 0.3,0.3,50", 1, "arbitrary");
    assert!(lab.json("compare p.ron ptb.ron")["gun_changes"].is_null());
}

#[test]
#[ignore = "needs Octave and Psychtoolbox"]
fn psychtoolbox_gives_our_codes() {
    let (lab, series) = exported();
    let theirs = script(&lab, "octave", &["--no-gui", "--quiet"], "consume_exports.m");
    for (at, contrast) in ["0.1,0,0", "0,-0.08,0", "0,0,0.5"].iter().enumerate() {
        let ours = lab.json(&format!("isolate p.ron --contrast {contrast} --background 170,180,190 --round"));
        assert_near(&numbers(&theirs["codes"][at]), &numbers(&ours["stimulus"]), 1.0);
    }
    assert_near(
        &[theirs["white"].as_f64().unwrap()],
        &[lab.json("show p.ron")["luminance"]["white"].as_f64().unwrap()],
        0.05,
    );
    assert_eq!(numbers(&theirs["series"]), series);
}

#[test]
#[ignore = "needs SciPy and PsychoPy"]
fn scipy_and_psychopy_agree_with_us() {
    let (lab, series) = exported();
    let theirs = script(&lab, &std::env::var("ISOCONE_PYTHON").unwrap_or("python3".into()), &[], "consume_exports.py");
    let (psychopy, shown) = (&theirs["psychopy"], lab.json("show p.ron"));
    let ours = lab.json("isolate p.ron --contrast 0.1,0,0 --bits 16");
    assert_near(&numbers(&psychopy["intensity"]), &numbers(&ours["intensity"]), 1e-4);
    assert_near(
        &numbers(&psychopy["codes"]),
        &numbers(&ours["stimulus"]).iter().map(|code| code / 257.0).collect::<Vec<_>>(),
        0.05,
    );
    assert_near(
        &[numbers(&psychopy["ends"]), numbers(&psychopy["grey_ends"])].concat(),
        &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 1.0],
        1e-9,
    );
    assert_near(&numbers(&psychopy["gamma"]), &[2.28, 2.18, 2.35], 0.05);
    assert_near(&numbers(&psychopy["dkl"]), &numbers(&psychopy["own_dkl"]), 0.002);

    assert_near(&[theirs["per_band_over_per_nm"].as_f64().unwrap()], &[5.0], 1e-9);
    assert_near(&numbers(&theirs["iset_half"]), &[0, 1, 2].map(|gun| numbers(&shown["intensity"][gun])[186]), 1e-6);
    assert_near(&numbers(&theirs["csv"]), &numbers(&shown["intensity"][1]), 1e-12);
    assert_eq!(theirs["name"], NAME);
    assert_eq!([numbers(&theirs["series_mat"]), numbers(&theirs["series_py"])], [series.clone(), series]);
}

#[test]
#[ignore = "needs ArgyllCMS and Little CMS"]
fn argyll_and_little_cms_agree_with_us() {
    let (lab, _) = exported();
    let model = Profile::load(&lab.path("p.ron")).unwrap().model;
    let drives = last_three(&peer(&lab, "xicclu", &["-v0", "linear.cal"], "0.5 0.25 0.8\n"));
    assert_near(&model.intensities(Levels([0, 1, 2].map(|gun| drives[gun] * 255.0))), &[0.5, 0.25, 0.8], 1e-4);

    let xyz = |levels| Xyz::of(&model.light(Levels(levels)).unwrap()).0;
    let white = xyz([255.0; 3])[1];
    for levels in [[255.0, 0.0, 0.0], [60.0, 200.0, 130.0], [0.0; 3]] {
        let drives = levels.map(|level: f64| (level / 255.0).to_string()).join(" ") + "\n";
        let absolute = last_three(&peer(&lab, "xicclu", &["-v0", "-ia", "-px", "display.icc"], &drives));
        assert_near(&absolute, &xyz(levels).map(|value| value / white), 5e-4);
        // Little CMS adapts a display's white to D50, so it is held to Argyll's relative figures.
        let relative = last_three(&peer(&lab, "xicclu", &["-v0", "-ir", "-pX", "display.icc"], &drives));
        let codes = levels.map(|level| level.to_string()).join(" ") + "\n";
        assert_near(
            &last_three(&peer(&lab, "transicc", &["-n", "-t1", "-idisplay.icc", "-o*XYZ"], &codes)),
            &relative,
            0.02,
        );
    }
}
