//! The built program, as a script would call it.

use std::fs;

use crate::support::lab::{Lab, assert_near, numbers};

fn calibrated() -> Lab {
    let lab = Lab::new();
    lab.json("calibrate --instrument sim --plan quick --output p.ron");
    lab
}

#[test]
fn from_calibration_to_codes_and_back() {
    let lab = calibrated();
    let shown = lab.json("show p.ron");
    assert_near(&numbers(&shown["luminance"]["guns"]), &[21.62, 69.75, 8.63], 0.4);
    assert_eq!(shown["checks"]["phosphor_independence"]["verdict"], "pass");
    assert_eq!(numbers(&shown["intensity"][2]).len(), 256);

    let stimulus = lab.json("isolate p.ron --contrast -0.1,0,0 --background 150,160,170");
    assert_near(&numbers(&stimulus["achieved"]), &[-0.1, 0.0, 0.0], 0.01);
    let cones =
        |codes: Vec<f64>| numbers(&lab.json(&format!("predict p.ron {},{},{}", codes[0], codes[1], codes[2]))["lms"]);
    let (on, off) = (cones(numbers(&stimulus["stimulus"])), cones(numbers(&stimulus["background"])));
    assert_near(&numbers(&stimulus["achieved"]), &[0, 1, 2].map(|cone| on[cone] / off[cone] - 1.0), 1e-9);
    for result in [shown, stimulus, lab.json("predict p.ron 0,0,0")] {
        assert!(result["simulated"] == true && result["warnings"][0].as_str().unwrap().contains("simulated"));
    }
}

#[test]
fn bad_requests_name_their_cause() {
    let lab = calibrated();
    lab.refuses("isolate p.ron --contrast 0.3,0,0", 1, "the red gun");
    lab.refuses("isolate p.ron --contrast 0.1,0", 2, "3 numbers");
    lab.refuses("isolate p.ron --contrast nan,0,0", 2, "NaN");
    lab.refuses("predict p.ron 0,256,0", 1, "green code 256");
    lab.refuses("show absent.ron", 1, "absent.ron");
    lab.refuses("calibrate --instrument pr999 --output q.ron", 2, "pr670");
    lab.refuses("calibrate --instrument pr670 --output q.ron", 1, "needs a port");
    lab.refuses("calibrate --instrument pr670 --port no-such-port --output q.ron", 1, "no-such-port");
    lab.refuses("calibrate --instrument sim --output absent/q.ron", 1, "cannot write");
    lab.refuses("calibrate --instrument sim --output q.ron --resume", 1, "no unfinished run");
    assert_eq!(lab.folder().read_dir().unwrap().count(), 1);
}

#[test]
fn a_profile_is_replaced_only_by_force_and_success() {
    let lab = calibrated();
    let before = fs::read(lab.path("p.ron")).unwrap();
    lab.refuses("calibrate --instrument sim --output p.ron", 1, "--force");
    lab.refuses("calibrate --instrument pr670 --port no-such-port --output p.ron --force", 1, "no-such-port");
    assert_eq!(fs::read(lab.path("p.ron")).unwrap(), before);
    lab.json("calibrate --instrument sim --output p.ron --force");
    assert_ne!(fs::read(lab.path("p.ron")).unwrap(), before);
}

#[test]
fn damaged_profiles_are_refused_with_the_place() {
    let lab = calibrated();
    let sound = fs::read_to_string(lab.path("p.ron")).unwrap();
    for (text, cause) in [
        (sound[..sound.len() / 2].to_owned(), "line"),
        (String::new(), "not an isocone profile"),
        (sound.replacen("format: 2", "format: 99", 1), "update isocone"),
        (sound.replacen("curve: [0.0,", "curve: [0.5,", 1), "without falling"),
        (sound.replacen("step_nm: 5.0", "step_nm: 0.0", 1), "grid"),
        (sound.replacen("depth: 8", "depth: 0", 1), "bits"),
        (format!("(junk: {}", "[".repeat(100_000)), "line 1"),
    ] {
        fs::write(lab.path("bad.ron"), text).unwrap();
        lab.refuses("show bad.ron", 1, cause);
    }
}

#[test]
fn the_example_profiles_open_whole() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("profiles");
    let examples = isocone::profile::folder::files_in(&folder, "ron");
    assert!(!examples.is_empty());
    for path in examples {
        let stored = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(isocone::profile::Profile::load(&path).unwrap().to_ron() == stored, "{}", path.display());
    }
}

#[test]
fn the_examples_and_the_manual_are_built_in() {
    let lab = Lab::new();
    lab.json("examples here");
    assert_eq!(lab.json("isolate here/simulated-crt.ron --contrast 0,0,0.5")["simulated"], true);
    lab.refuses("examples here", 1, "cannot make here");
    lab.json("man pages");
    assert!(std::fs::read_to_string(lab.path("pages/isocone-isolate.1")).unwrap().contains("contrast"));
    assert!(lab.json("completions bash")["script"].as_str().unwrap().contains("--instrument"));
}
