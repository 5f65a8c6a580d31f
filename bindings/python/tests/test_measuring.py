"""Calibrating, checking and verifying through plain functions, on a display that shares nothing with isocone."""

import threading

import isocone
import numpy as np
import pytest

NM = np.arange(380, 781, 4)
PEAKS = {615: 2e-3, 540: 2.5e-3, 450: 3e-3}
GUNS = np.array([height * np.exp(-(((NM - peak) / 25) ** 2)) for peak, height in PEAKS.items()])
QUICKLY = {"resolution": (400, 300), "settle": 0, "warm_up": 0}

pytestmark = pytest.mark.filterwarnings("ignore::isocone.IsoconeWarning")


class Rig:
    def __init__(self):
        self.gains = np.ones(3)
        self.random = np.random.default_rng(1)
        self.readings = 0

    def screen(self, image):
        assert threading.current_thread() is threading.main_thread() and image.shape == (300, 400, 3)
        self.image = image

    def light(self, codes):
        return 1e-6 + (self.gains * ((codes.reshape(-1, 3) / 255) ** 2.3).mean(axis=0)) @ GUNS

    def meter(self):
        self.readings += 1
        radiance = self.light(self.image[118:182, 168:232]) * self.random.normal(1, 0.001)
        return {"wavelengths": NM, "radiance": radiance}

    def contrast(self, codes, background):
        eye = isocone.observer()
        cones = np.array([np.interp(NM, eye.wavelengths, cone, left=0, right=0) for cone in eye.fundamentals.T])
        return cones @ self.light(codes) / (cones @ self.light(background)) - 1


def test_a_display_is_calibrated_checked_and_verified():
    rig, heard = Rig(), []
    profile = isocone.calibrate(
        rig.meter, rig.screen, output="lab.ron", meter_name="ours", progress=lambda *step: heard.append(step), **QUICKLY
    )
    shown = profile.show()
    assert shown.conditions.meter.model == "ours" and len(heard) >= rig.readings - 1
    assert all(shown.checks[name].verdict == "pass" for name in shown.checks)
    codes = profile.render(np.broadcast_to([0, 0, 0.3], (64, 64, 3)))
    assert rig.contrast(codes, profile.isolate([0, 0, 0]).background) == pytest.approx([0, 0, 0.3], abs=0.002)

    assert profile.check(rig.meter, rig.screen, **QUICKLY).verdict == "pass"
    rig.gains[1] = 0.9
    assert profile.check(rig.meter, rig.screen, **QUICKLY).causes[0].gun == "green"
    refined = profile.verify(rig.meter, rig.screen, [0.1, 0, 0], refine=True, dither=4, **QUICKLY)
    assert rig.contrast(refined.tile, refined.background) == pytest.approx([0.1, 0, 0], abs=0.003)
    both = profile.verify(rig.meter, rig.screen, [[0, 0, 0.2], [0, 0, 0.4]], **QUICKLY)
    assert both.measured[:, 2] == pytest.approx([0.2, 0.4], abs=0.02)


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, ZeroDivisionError])
def test_an_exception_reaches_the_caller_and_loses_no_reading(interruption):
    rig = Rig()

    def failing():
        if rig.readings == 20:
            raise interruption
        return rig.meter()

    with pytest.raises(interruption):
        isocone.calibrate(failing, rig.screen, output="lab.ron", plan="quick", **QUICKLY)
    with pytest.raises(isocone.Error, match="the option resume"):
        isocone.calibrate(rig.meter, rig.screen, output="lab.ron", plan="quick", **QUICKLY)
    isocone.calibrate(rig.meter, rig.screen, output="lab.ron", resume=True, **QUICKLY)
    whole = Rig()
    isocone.calibrate(whole.meter, whole.screen, output="whole.ron", plan="quick", **QUICKLY)
    assert rig.readings < whole.readings + 10


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([None], "must be a luminance"),
        ([[1, 2, 3]], "XYZ"),
        ([float("nan")], "no possible light"),
        ([{"lumnance": 3}], "no option lumnance"),
        ([{"wavelengths": [400, 500, 600], "radiance": [1, 2]}], "a radiance for each"),
        ([10, {"XYZ": [1, 2, 3]}], "another kind of reading"),
    ],
)
def test_an_answer_that_is_no_reading_is_refused(answers, cause):
    with pytest.raises(isocone.MeasurementError, match=cause):
        isocone.calibrate(iter(answers).__next__, Rig().screen, output="lab.ron", **QUICKLY)


def test_a_meter_can_be_one_of_isocones_own():
    assert "simulated" in isocone.calibrate("sim", output="sim.ron", plan="quick").warnings[0]
    with pytest.raises(isocone.InputError, match="screen must be"):
        isocone.calibrate(Rig().meter, output="lab.ron")
    with pytest.raises(isocone.InputError, match="needs a port"):
        isocone.calibrate("pr670", Rig().screen, output="lab.ron", **QUICKLY)


class WhiteSegment(Rig):
    """A projector whose clear segment follows the least of the three channels."""

    def light(self, codes):
        white = ((codes.reshape(-1, 3).min(axis=1) / 255) ** 4).mean()
        return super().light(codes) + white * np.full(len(NM), 4e-4)


def test_a_display_that_is_not_additive_is_corrected_in_a_script():
    rig = WhiteSegment()
    profile = isocone.calibrate(rig.meter, rig.screen, output="lab.ron", **QUICKLY)
    independence = profile.show().checks["phosphor_independence"]
    assert independence.verdict == "fail" and independence.corrected and 47 < rig.readings <= 120
    assert "white" in str(profile.show().to_dict()["mixing"])


@pytest.mark.xfail(raises=AssertionError, reason="on a white segment, the worst cone can be 0.5 points off")
def test_its_stimuli_are_within_four_tenths_of_a_point():
    rig = WhiteSegment()
    profile = isocone.calibrate(rig.meter, rig.screen, output="lab.ron", **QUICKLY)
    background = profile.isolate([0, 0, 0]).background
    for asked in ([0.08, 0, 0], [0, -0.08, 0], [0, 0, 0.5]):
        codes = profile.render(np.broadcast_to(asked, (64, 64, 3)))
        assert rig.contrast(codes, background) == pytest.approx(asked, abs=0.004)


def test_a_request_gives_its_area_on_a_simulated_oled():
    oled = isocone.calibrate("sim", output="oled.ron", simulate="oled")
    small, large = (oled.isolate([0.2, 0.2, 0.2], area=area).stimulus for area in (0, 1))
    assert (large > small).all()
    verified = oled.verify("sim", None, [0.2, 0.2, 0.2], area=1, dither=16)
    assert verified.measured == pytest.approx([0.2, 0.2, 0.2], abs=0.01)
    oled.verify("sim", None, [0.2, 0.2, 0.2], save_profile="learnt.ron")
    assert isocone.load("learnt.ron").show().checksum != oled.show().checksum
