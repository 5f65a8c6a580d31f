//! Profiles, journals and plans of earlier releases open whole, and give the answers that they gave then.

use std::fs;
use std::path::Path;

use isocone::display::Rejection;
use isocone::profile::folder::files_in;
use isocone::profile::{Profile, ProfileError};
use isocone::session::{Journal, Plan};
use serde_json::Value;

use crate::support::lab::Lab;

const OURS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");
const FORMAT_2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-2");
const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/format-1");

pub fn frozen_lab() -> Lab {
    lab_with(OURS)
}

fn lab_with(folder: &str) -> Lab {
    let lab = Lab::new();
    for entry in fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        // A copy would keep a read-only file's permissions.
        fs::write(lab.folder().join(entry.file_name()), fs::read(entry.path()).unwrap()).unwrap();
    }
    lab
}

/// Later releases may add fields. Numbers may differ in their last digits, as they do between processors.
fn assert_holds(found: &Value, expected: &Value, place: &str) {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => {
            for (name, expected) in expected {
                let place = format!("{place}.{name}");
                assert_holds(found.get(name).unwrap_or_else(|| panic!("{place} is gone")), expected, &place);
            }
        }
        (Value::Array(found), Value::Array(expected)) => {
            assert_eq!(found.len(), expected.len(), "{place}");
            found.iter().zip(expected).for_each(|(found, expected)| assert_holds(found, expected, place));
        }
        (Value::Number(found), Value::Number(expected)) => {
            let (found, expected) = (found.as_f64().unwrap(), expected.as_f64().unwrap());
            assert!((found - expected).abs() <= 1e-12 + 1e-9 * expected.abs(), "{place}: {found}, not {expected}");
        }
        _ => assert_eq!(found, expected, "{place}"),
    }
}

fn assert_answers_hold(folder: &str) {
    let lab = lab_with(folder);
    let answers: Vec<Value> = serde_json::from_slice(&fs::read(lab.path("expected.json")).unwrap()).unwrap();
    assert!(answers.len() > 40);
    for answer in answers {
        let words: Vec<&str> = answer["command"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
        let command = words.join(" ");
        assert_holds(&lab.json(&command), &answer["fields"], &command);
    }
}

/// Returns the times of the journal's readings.
fn assert_journal_opens_whole(lab: &Lab) -> Vec<f64> {
    let path = lab.path("unfinished.ron.journal");
    let text = fs::read_to_string(&path).unwrap();
    let whole_records = &text[..text.rfind('\n').unwrap()];
    let seconds = |record: &str| record.split_once("seconds:")?.1.split(',').next()?.parse::<f64>().ok();
    let times: Vec<f64> = whole_records.lines().filter_map(seconds).collect();
    assert!(times.len() > 30);
    assert!(Journal::load(&path).unwrap().readings.iter().map(|reading| reading.seconds).eq(times.clone()));
    times
}

fn assert_plan_runs(folder: &str) {
    let lab = lab_with(folder);
    let plan = Path::new(folder).join("standard.plan");
    let steps = fs::read_to_string(&plan).unwrap().matches("purpose:").count();
    assert_eq!(Plan::load(&plan).unwrap().steps.len(), steps);
    let calibrated = lab.json("calibrate --instrument sim --plan standard.plan --warm-up 0 --output planned.ron");
    assert!(calibrated["readings"].as_u64().unwrap() >= steps as u64);
}

#[test]
fn the_first_releases_profiles_give_the_same_answers() {
    assert_answers_hold(OURS);
}

#[test]
fn corrected_profiles_of_format_2_open_whole_and_give_the_same_answers() {
    assert_answers_hold(FORMAT_2);
    for path in files_in(FORMAT_2.as_ref(), "ron") {
        assert!(Profile::load(&path).unwrap().to_ron() == text_of(&path), "{}", path.display());
    }
}

#[test]
fn the_first_releases_journal_resumes_and_its_plan_runs() {
    let lab = lab_with(OURS);
    let times = assert_journal_opens_whole(&lab);
    lab.json("calibrate --instrument sim --output unfinished.ron --resume");
    let resumed = Profile::load(&lab.path("unfinished.ron")).unwrap();
    assert!(resumed.readings.iter().map(|reading| reading.seconds).take(times.len()).eq(times));
    assert_plan_runs(OURS);
}

#[test]
#[ignore = "needs ../shared"]
fn so_do_its_files_of_real_displays() {
    assert_answers_hold(SHARED);
    assert_written_as_stored(SHARED);
    // Its meter is not here to resume with.
    assert_journal_opens_whole(&lab_with(SHARED));
    assert_plan_runs(SHARED);
}

/// Without the carriage returns that a checkout on Windows may add.
fn text_of(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

/// A file of format 1 as format 2 has it: with the new fields, empty, and nothing else changed.
fn migrated(text: &str) -> String {
    text.replacen("format: 1,", "format: 2,", 1)
        .replace("\n      finding:", "\n      left: None,\n      finding:")
        .replacen("\n  drift:", "\n  mixing: None,\n  frame_load: None,\n  drift:", 1)
        .replacen(",\n)\n", ",\n  verifications: [],\n)\n", 1)
}

fn assert_written_as_stored(folder: &str) {
    let profiles = files_in(folder.as_ref(), "ron");
    assert!(profiles.len() >= 9);
    for path in profiles {
        let profile = Profile::load(&path).unwrap();
        // The first release's opening comment named a real unit even where there was none.
        let unit = if profile.is_relative() { "an arbitrary unit" } else { "W/(sr m2 nm)" };
        assert!(profile.to_ron() == migrated(&text_of(&path)).replacen("W/(sr m2 nm)", unit, 1), "{}", path.display());
        assert!(open(&profile.to_ron()).unwrap() == profile, "{}", path.display());
    }
    let plan = Path::new(folder).join("standard.plan");
    let as_format_2 = text_of(&plan).replacen("  name:", "  format: 2,\n  name:", 1).replacen(
        "  steps:",
        "  goes_on_to: 0,\n  steps:",
        1,
    );
    assert!(Plan::load(&plan).unwrap().to_ron() == as_format_2);
}

#[test]
fn the_first_releases_profiles_and_plans_keep_every_byte_in_format_2() {
    assert_written_as_stored(OURS);
}

fn simulated() -> String {
    text_of(&Path::new(OURS).join("simulated.ron"))
}

fn open(text: &str) -> Result<Profile, ProfileError> {
    Profile::from_ron(text, "p.ron".as_ref())
}

#[test]
fn a_reason_for_leaving_a_reading_out_keeps_its_words() {
    for (rejection, words) in [
        (Rejection::Outlier, "far off its gun's curve"),
        (Rejection::Retaken, "the user asked for a retake"),
        (Rejection::Outvoted, "two other readings of this patch agree against it"),
        (Rejection::Contradicted, "another reading of its patch contradicts it"),
        (Rejection::LightChanged, "the light changed at about this time"),
        (Rejection::RoomLightTest, "taken to test the room light"),
        (Rejection::LightChangeTest, "taken to test for a change of light"),
        (Rejection::InterruptedBeforeWhite, "the run was interrupted before white"),
        (Rejection::UnlikeBeforeInterruption, "unlike the run before its interruption"),
        (Rejection::Other("the door opened".into()), "the door opened"),
    ] {
        let field = format!("rejected: Some(\"{}\")", words.escape_debug());
        let stored = simulated().replacen("rejected: None", &field, 1);
        let profile = open(&stored).unwrap();
        assert_eq!(serde_json::json!(rejection), words);
        assert_eq!(profile.readings[0].rejected, Some(rejection));
        assert!(profile.to_ron() == migrated(&stored), "{words}");
    }
}

#[test]
fn lists_are_read_however_they_are_laid_out_and_text_is_left_alone() {
    let (stored, sound) = (simulated(), open(&simulated()).unwrap());
    for start in ["curve: [\n0.0,", "curve: [0.0, /* [1] */", "curve: [0,", "curve: [+0.0 ,"] {
        assert!(open(&stored.replace("curve: [0.0,", start)).unwrap() == sound, "{start}");
    }
    for (written, notes) in [(r#""see [1, 2]""#, "see [1, 2]"), (r##"r#"[1]"#"##, "[1]"), (r#""[1]""#, "[1]")] {
        let profile = open(&stored.replace("\"frozen\"", written)).unwrap();
        assert_eq!(profile.conditions.setup.notes, notes);
        assert!(profile.model == sound.model);
    }
}

fn journal_line(record: &str) -> String {
    format!("{record}\t{:08x}\n", crc32fast::hash(record.as_bytes()))
}

#[test]
fn only_a_later_format_asks_for_an_update() {
    let lab = frozen_lab();
    let path = lab.path("unfinished.ron.journal");
    let start = text_of(&path).split('\t').next().unwrap().to_owned();
    for (format, is_later) in [("0", false), ("1,format:1", false), ("3", true), ("3,plan:(),more:[1]", true)] {
        let profile = open(&simulated().replacen("format: 1", &format!("format: {format}"), 1));
        fs::write(&path, journal_line(&start.replacen("format:1", &format!("format:{format}"), 1))).unwrap();
        for message in [profile.unwrap_err().to_string(), Journal::load(&path).unwrap_err().to_string()] {
            assert_eq!(message.contains("update isocone"), is_later, "{format}: {message}");
        }
    }
}
