//! Best triplets, dither, backgrounds, and verifying with the meter.

use isocone::colour::{Contrast, Observer};
use isocone::display::{Depth, Levels, Light, Model, Patch};
use isocone::profile::Profile;
use isocone::screen::{Ramp, VideoTable};
use isocone::session::{Control, Event, PlanKind, RunError, Verify};
use isocone::sim::{Bench, Crt};
use isocone::stimulus::{Delivery, Estimate, Palette, Verification, Verified, find_best_background};
use proptest::prelude::*;

use crate::support::lab::{Lab, assert_near, numbers, run_job};
use crate::support::seeded;

const L_TWELVE: Contrast = Contrast([0.12, 0.0, 0.0]);

fn palette(model: &Model, bits: u8, background: Option<[u16; 3]>) -> Palette<'_> {
    Palette::new(model, &Observer::default(), Depth::try_from(bits).unwrap(), background).unwrap()
}

#[test]
fn half_a_per_cent_of_l_rounds_as_published() {
    let model = Model::ideal(2.2);
    let rounded = palette(&model, 8, None).isolate_by(Contrast([0.005, 0.0, 0.0]), Delivery::Rounded).unwrap();
    assert_eq!(rounded.codes, [188, 186, 186]);
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_tile_has_the_contrast_that_is_claimed(asked in [-0.08..0.08, -0.08..0.08, -0.3..0.3], side in 1_u8..=16, bits in 8_u8..=16) {
        let model = Model::ideal(2.2);
        let palette = palette(&model, bits, None);
        let stimulus = palette.isolate_by(Contrast(asked), Delivery::Dither(side)).unwrap();
        let tile = stimulus.tile().unwrap();
        prop_assert_eq!(tile.len(), usize::from(side).pow(2));
        let mean = [0, 1, 2].map(|cone| tile.iter().map(|&pixel| palette.contrast_of(pixel).unwrap().0[cone]).sum::<f64>() / tile.len() as f64);
        assert_near(&mean, &stimulus.achieved.0, 1e-9);
        assert_near(&mean, &asked, 0.012 / tile.len() as f64 / f64::from(1 << (bits - 8)));
        prop_assert!((0..3).all(|gun| tile.iter().all(|pixel| pixel[gun].abs_diff(tile[0][gun]) <= 1)));
        assert_near(&palette.isolate_by(Contrast(asked), Delivery::NoisyBit).unwrap().achieved.0, &asked, 1e-9);
    }

    #[test]
    fn the_gamuts_slice_is_its_edge(s in -0.5..0.5) {
        let model = Model::ideal(2.2);
        let palette = palette(&model, 8, None);
        let corners = palette.gamut_slice(Contrast([0.0, 0.0, s]), [Contrast([1.0, 0.0, 0.0]), Contrast([0.0, 1.0, 0.0])]);
        prop_assert!(corners.len() >= 3);
        for [l, m] in corners {
            prop_assert!(palette.isolate(Contrast([l, m, s])).is_ok() && palette.isolate(Contrast([l, m, s]).scaled(1.001)).is_err());
        }
    }
}

#[test]
fn a_half_filled_tile_is_a_checkerboard() {
    let tile = isocone::display::Fill::Dither(4).tile(Levels::grey(100.5), Depth::EIGHT);
    assert!(tile.iter().enumerate().all(|(place, pixel)| pixel[0] == 101 - (place % 4 + place / 4) as u16 % 2));
}

#[test]
fn no_background_of_that_luminance_has_more_room() {
    let model = Model::ideal(2.2);
    for direction in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, -2.0, 0.0], [0.0, 0.0, 1.0]].map(Contrast) {
        let room = |codes| palette(&model, 8, Some(codes)).max_symmetric_contrast(direction).unwrap();
        let luminance = |codes| model.luminance(Levels::from_codes(codes, Depth::EIGHT)).unwrap();
        let best = find_best_background(&model, &Observer::default(), Depth::EIGHT, direction, 30.0).unwrap();
        assert_near(&[luminance(best)], &[30.0], 0.4);
        let grid = || (5..=255).step_by(5);
        let rivals = grid().flat_map(|red| grid().flat_map(move |green| grid().map(move |blue| [red, green, blue])));
        let most = rivals.filter(|&codes| (luminance(codes) - 30.0).abs() < 0.1).map(room).fold(0.0, f64::max);
        assert!(room(best) > 0.985 * most, "{direction:?}: {} against {most}", room(best));
    }
    assert!(find_best_background(&model, &Observer::default(), Depth::EIGHT, L_TWELVE, 120.0).is_err());
}

/// With a model that knows nothing of the sag.
fn sagging() -> (Lab, Bench, Profile) {
    let (lab, bench) = (Lab::new(), Bench::new(Crt { supply_sag: 0.15, ..Crt::default() }, 3));
    let mut profile = run_job(lab.job(PlanKind::Standard), &mut bench.rig(), |_, _| {}).unwrap();
    profile.model.mixing = None;
    (lab, bench, profile)
}

fn verify(
    lab: &Lab,
    bench: &Bench,
    profile: &Profile,
    delivery: Delivery,
    refines: bool,
    mut tell: impl FnMut(Event),
) -> Result<Verified, RunError> {
    let palette = palette(&profile.model, 8, None);
    let stimuli = vec![palette.isolate_by(L_TWELVE, delivery).unwrap()];
    let job = Verify::new(&palette, stimuli, refines, lab.path("log.csv"));
    Ok(job.run(profile, &mut bench.rig(), &Control::default(), &mut tell)?.remove(0))
}

fn true_contrast(bench: &Bench, profile: &Profile, result: &Verified) -> Contrast {
    let background =
        profile.conditions.setup.patch(Levels::from_codes(profile.model.half_light(Depth::EIGHT), Depth::EIGHT));
    let cones = |patch| Observer::default().excitation(&bench.room().crt.light(&patch, 0.0));
    cones(Patch { levels: result.stimulus.levels, fill: result.stimulus.delivery.fill(), ..background })
        .contrast_on(cones(background))
}

#[test]
fn refining_corrects_a_weak_supply_in_40_readings() {
    let (lab, bench, profile) = sagging();
    let plain = verify(&lab, &bench, &profile, Delivery::Dither(4), false, |_| {}).unwrap();
    assert!(true_contrast(&bench, &profile, &plain).worst_difference(L_TWELVE) > 0.006);
    for delivery in [Delivery::Best, Delivery::Dither(4)] {
        let before = bench.room().readings;
        let refined = verify(&lab, &bench, &profile, delivery, true, |_| {}).unwrap();
        let (real, Estimate { value: measured, sd }) =
            (true_contrast(&bench, &profile, &refined), refined.measured.unwrap());
        assert!(bench.room().readings - before <= 40);
        assert_near(&real.0, &L_TWELVE.0, 0.003);
        assert_near(&measured.0, &real.0, 3.0 * sd.0[0]);
        let budget = palette(&profile.model, 8, None).budget(&refined.stimulus, &profile.checks, &profile.readings);
        let (rounding, correction) = (budget.rounding, budget.correction.unwrap());
        assert!(
            correction.pooled() > 0.006 && rounding.pooled() < if delivery.mixes_pixels() { 0.0005 } else { 0.005 }
        );
        let sum = [0, 1, 2].map(|cone| L_TWELVE.0[cone] + correction.0[cone] + rounding.0[cone]);
        assert_near(&sum, &refined.stimulus.achieved.0, 1e-12);
    }
    let log = std::fs::read_to_string(lab.path("log.csv")).unwrap();
    assert!(
        log.lines().count() == 4
            && log.lines().skip(1).all(|row| row.contains("Simulated CRT") && row.contains("failed check"))
    );
}

#[test]
fn a_stray_reading_is_not_averaged_in() {
    let (lab, bench, profile) = sagging();
    let spoil = |event| {
        if let Event::Progress { done, .. } = event {
            bench.room().crt.room_light = if done == 3 { 10.0 } else { 0.25 };
        }
    };
    let result = verify(&lab, &bench, &profile, Delivery::Best, false, spoil).unwrap();
    assert_near(&result.measured.unwrap().value.0, &true_contrast(&bench, &profile, &result).0, 0.005);
    assert!(result.notes[0].contains("left out"));
}

#[test]
fn verifying_stops_under_another_table_or_mode_or_with_no_patch_in_sight() {
    let (lab, bench, profile) = sagging();
    let (mut other_table, mut other_rate) = (profile.clone(), profile.clone());
    other_table.conditions.mode.video_table = VideoTable::Custom(Ramp([vec![0, 9], vec![0, 9], vec![0, 9]]));
    other_rate.conditions.mode.refresh_hz = Some(100.0);
    let before = bench.room().readings;
    for (profile, cause) in [(other_table, "video table"), (other_rate, "video mode")] {
        assert!(verify(&lab, &bench, &profile, Delivery::Best, false, |_| {}).unwrap_err().to_string().contains(cause));
    }
    assert_eq!(bench.room().readings, before);
    bench.room().crt.cathodes.iter_mut().for_each(|cathode| cathode.efficiency = 0.0);
    assert!(
        verify(&lab, &bench, &profile, Delivery::Best, true, |_| {})
            .unwrap_err()
            .to_string()
            .contains("did not follow")
    );
}

#[test]
fn a_photometer_verifies_luminance_and_claims_no_more() {
    let model = Model::ideal(2.2);
    let palette = palette(&model, 8, None);
    let mut verification = Verification::new(&palette, palette.isolate(L_TWELVE).unwrap(), false);
    for luminance in [50.0, 54.0].into_iter().cycle().take(9) {
        verification.record(&Light::Luminance(luminance)).unwrap();
    }
    assert!(verification.next().is_none());
    let result = verification.finish();
    assert!(result.measured.is_none() && (result.luminance_contrast.value - 0.08).abs() < 1e-9);
    assert!(Verification::new(&palette, result.stimulus, true).record(&Light::Luminance(50.0)).is_err());
}

#[test]
fn the_commands_dither_list_and_verify() {
    let lab = Lab::new();
    lab.json("calibrate --instrument sim --output p.ron");
    let dithered = lab.json("isolate p.ron --contrast 0.01,0,0 --dither 4 --symmetric");
    assert_eq!(dithered["tile"].as_array().unwrap().len(), 16);
    assert_near(&numbers(&dithered["achieved"]), &[0.01, 0.0, 0.0], 0.0004);
    assert_near(&numbers(&dithered["opposite"]["achieved"]), &[-0.01, 0.0, 0.0], 0.0004);
    assert!(numbers(&lab.json("isolate p.ron --contrast 0,0,0.5 --bits 14")["stimulus"])[2] > 14_000.0);
    let roomy = lab.json("isolate p.ron --contrast 0.22,0,0 --best-background 20");
    assert_near(&[roomy["background_luminance"].as_f64().unwrap()], &[20.0], 0.3);

    let verified = lab.json("verify p.ron --instrument sim --contrast 0,0,0.5 --refine --dither 4");
    assert_near(&numbers(&verified["measured"]), &[0.0, 0.0, 0.5], 0.008);
    std::fs::write(lab.path("list.csv"), "name;S (%);L (%);M (%)\nweak;12,5;0;0\nred;0;5;-5\n").unwrap();
    let listed = lab.json("verify p.ron --instrument sim --list list.csv");
    assert_near(&numbers(&listed["stimuli"][0]["asked"]), &[0.0, 0.0, 0.125], 1e-12);
    assert_near(&numbers(&listed["stimuli"][1]["measured"]), &[0.05, -0.05, 0.0], 0.01);
    assert_eq!(std::fs::read_to_string(lab.path("p.verified.csv")).unwrap().lines().count(), 4);
    std::fs::write(lab.path("list.csv"), "0,0,0.1\n0.5,0,0\n").unwrap();
    lab.refuses("isolate p.ron --list list.csv", 1, "line 2: out of gamut");
    lab.refuses("verify p.ron --instrument sim --contrast 0,0,0.1 --bits 10", 1, "video mode");
}

#[test]
fn a_photometer_that_sees_no_change_is_not_taken_for_a_verification() {
    let model = Model::ideal(2.2);
    let palette = palette(&model, 8, None);
    for (contrast, following) in [(L_TWELVE, 54.0), (L_TWELVE.scaled(-1.0), 46.0)] {
        let measure = |stimulus: f64| {
            let mut verification = Verification::new(&palette, palette.isolate(contrast).unwrap(), false);
            let mut luminances = [50.0, stimulus].into_iter().cycle().take(9);
            luminances.try_for_each(|luminance| verification.record(&Light::Luminance(luminance)))
        };
        assert!(measure(following).is_ok());
        assert!(measure(50.0).unwrap_err().to_string().contains("did not follow"));
    }
}
