"""Take one reading with another project's client for a meter, and print it as JSON.

Usage: read_meter.py NAME PORT, with the name that isocone gives the meter.
"""

import json
import logging
import sys
import time
import types
from collections.abc import Callable

import serial

Reading = dict[str, object]


def photo_research(name: str, port: str) -> Reading:
    from psychopy_photoresearch import pr

    meter = pr.PR650(port) if name == "pr650" else pr.PR655(port)
    luminance = meter.getLum()
    nm, power = meter.getLastSpectrum()
    return {
        "luminance": luminance,
        "nm": [float(value) for value in nm],
        "power": [float(value) for value in power],
        "xy": getattr(meter, "lastXY", None),
        "kelvins": getattr(meter, "lastColorTemp", None),
    }


def minolta(name: str, port: str) -> Reading:
    from psychopy_minolta import minolta as plug_in

    # A pseudo-terminal refuses 7 data bits with parity.
    serial.Serial.bytesize = property(fset=lambda self, _: vars(self).update(_bytesize=8))
    serial.Serial.parity = property(fset=lambda self, _: vars(self).update(_parity="N"))
    if name != "cs100a":
        return {"luminance": plug_in.LS100(port).getLum()}
    x, y, luminance = plug_in.CS100A(port).get_xyY()
    return {"luminance": luminance, "xy": [x, y]}


def from_xyz(x: float, y: float, z: float) -> Reading:
    return {"luminance": y, "xy": [x / (x + y + z), y / (x + y + z)]}


def colorcal(_: str, port: str) -> Reading:
    from psychopy_crs.colorcal import ColorCAL

    return from_xyz(*ColorCAL(port).measure()[1:])


def specio(name: str, port: str) -> Reading:
    from specio.device_implementations.colorimetry_research import CRSpectrometer
    from specio.device_implementations.konica_minolta import CS2000

    return from_xyz(*(CS2000 if name == "cs2000" else CRSpectrometer)(port).measure().XYZ)


def klein(_: str, port: str) -> Reading:
    from klein_colorimeter import KClmtr

    meter = KClmtr()
    if not meter.connect(port):
        sys.exit("the SDK did not connect")
    return {"luminance": meter.getNextMeasurement().getBigY()}


CLIENTS: dict[str, Callable[[str, str], Reading]] = {
    **dict.fromkeys(["pr650", "pr655", "pr670"], photo_research),
    **dict.fromkeys(["ls100", "ls110", "cs100a"], minolta),
    **dict.fromkeys(["cs2000", "cr250", "cr300"], specio),
    "colorcal": colorcal,
    "k10a": klein,
}


def main(name: str, port: str) -> None:
    # The plug-ins need only a logger from PsychoPy, and a clock that Python 3.8 removed.
    psychopy = types.ModuleType("psychopy")
    vars(psychopy)["logging"] = logging
    sys.modules["psychopy"] = psychopy
    vars(time)["clock"] = time.perf_counter
    print(json.dumps(CLIENTS[name](name, port)))


if __name__ == "__main__":
    main(*sys.argv[1:])
