//! Motion flow fields, forwards and backwards.

use isocone::analysis::Image;
use isocone::analysis::flow::{Camera, Scene, degrees_between, observe, recover};
use nalgebra::{Rotation3, Vector3};
use proptest::prelude::*;

use crate::support::lab::{Lab, assert_near, numbers};
use crate::support::seeded;

#[test]
fn the_worked_example() {
    let found = Lab::new()
        .json("analyse flow --focal 1.3 --point 0.4,-0.7,3 --translation 0.2,0.1,0.5 --rotation 0.3,-0.2,0.15");
    assert_near(&numbers(&found["flow"]), &[0.1492, 0.2833], 5e-5);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn flow_is_the_projected_points_velocity(
        focal in 0.3..3.0, point in [-2.0..2.0, -2.0..2.0, 1.0..9.0], translation in [-1.0..1.0, -1.0..1.0, -1.0..1.0], rotation in [-1.0..1.0, -1.0..1.0, -1.0..1.0],
    ) {
        let seen = |time: f64| {
            let moved = Rotation3::new(Vector3::from(rotation) * -time) * (Vector3::from(point) - Vector3::from(translation) * time);
            moved.xy() * focal / moved.z
        };
        let flow = Camera { focal, translation, rotation }.flow_of(point).unwrap().flow();
        assert_near(&flow, ((seen(1e-5) - seen(-1e-5)) / 2e-5).as_slice(), 1e-6);
    }

    #[test]
    fn a_clean_field_gives_back_motion_and_depth(translation in [-1.0..1.0, -1.0..1.0, -1.0..1.0], rotation in [-0.2..0.2, -0.2..0.2, -0.2..0.2]) {
        let field = Camera { focal: 0.9, translation, rotation }.field(&Scene::Cloud, 16).unwrap();
        let found = recover(0.9, &observe(&field, 0.0, 0)).unwrap();
        prop_assert!(degrees_between(found.heading.unwrap(), translation) < 0.01 && found.rival.is_none());
        assert_near(&found.rotation, &rotation, 1e-4);
        assert_near(&found.nearness, &field.iter().map(|parts| Vector3::from(translation).norm() / parts.depth).collect::<Vec<_>>(), 1e-3);
    }
}

#[test]
fn heading_is_within_a_degree_at_five_per_cent_of_noise() {
    for (name, scene) in [("cloud", Scene::Cloud), ("corridor", Scene::Corridor), ("ground", Scene::Ground)] {
        let errors = (0..30).map(|seed| {
            let wander = |rate: f64| (seed as f64 * rate).sin();
            let camera = Camera {
                focal: 1.0,
                translation: [0.35 * wander(1.3), 0.1 * wander(2.1), 1.0],
                rotation: [0.7, 2.9, 4.3].map(|rate| 0.02 * wander(rate)),
            };
            let found = recover(1.0, &observe(&camera.field(&scene, 32).unwrap(), 0.05, seed)).unwrap();
            degrees_between(found.heading.unwrap(), camera.translation)
        });
        let errors: Vec<f64> = errors.collect();
        let worst = errors.iter().fold(0.0_f64, |worst, error| worst.max(*error));
        println!("{name}: mean {:.2}°, worst {worst:.2}°", errors.iter().sum::<f64>() / 30.0);
        assert!(worst < 1.0, "{name}: {errors:.2?}");
    }
}

#[test]
fn what_a_field_cannot_tell_is_not_claimed() {
    let turning = Camera { translation: [0.0; 3], ..Camera::default() };
    for noise in [0.0, 0.05] {
        let found = recover(1.0, &observe(&turning.field(&Scene::Cloud, 20).unwrap(), noise, 1)).unwrap();
        assert_eq!(found.heading, None);
        assert_near(&found.rotation, &turning.rotation, 5e-4);
    }
    // A plane's second solution heads along its normal.
    let sideways = Camera { translation: [0.6, 0.0, 1.0], ..Camera::default() };
    let found = recover(1.0, &observe(&sideways.field(&Scene::Wall, 20).unwrap(), 0.0, 1)).unwrap();
    assert!(degrees_between(found.heading.unwrap(), sideways.translation) < 0.1);
    assert!(degrees_between(found.rival.unwrap().0, [0.0, 0.0, 1.0]) < 0.1);
}

#[test]
fn dots_move_as_the_field_says() {
    let (camera, scene) = (Camera::default(), Scene::Depths(Image { width: 2, values: vec![4.0; 4] }));
    let [start, later] = [0.0, 1e-6].map(|time| camera.dots(&scene, 1, time)[0]);
    let flow = camera.flow_of([start[0] * 4.0, start[1] * 4.0, 4.0]).unwrap().flow();
    assert_near(&[0, 1].map(|axis| (later[axis] - start[axis]) * 1e6), &flow, 1e-5);
}

#[test]
fn a_saved_field_is_read_back_and_bad_input_is_named() {
    let lab = Lab::new();
    lab.json("analyse flow --scene corridor --translation -0.3,0.1,1 --rotation 0,0.05,0 --output field.csv");
    let found = lab.json("analyse heading field.csv --focal 1");
    assert!(degrees_between(numbers(&found["heading"]).try_into().unwrap(), [-0.3, 0.1, 1.0]) < 0.01);
    lab.refuses("analyse flow --focal 1 --point 0,0,-1 --translation 0,0,1 --rotation 0,0,0", 1, "in front");
    lab.json("analyse flow --scene ground --output still.csv");
    assert_eq!(lab.json("analyse heading still.csv --focal 1")["rotation"], serde_json::json!([0.0, 0.0, 0.0]));
    lab.refuses("analyse flow --focal 0 --point 0,0,1", 1, "focal");
    lab.refuses("analyse flow --point 0,nan,1", 1, "NaN");
    std::fs::write(lab.path("depths.csv"), "3,4\n-1,2\n").unwrap();
    lab.refuses("analyse flow --scene depths.csv", 1, "row 2, column 1");
}
