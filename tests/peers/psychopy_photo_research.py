"""Take one reading with PsychoPy's own client, and print it as JSON.

Usage: psychopy_photo_research.py pr650|pr655|pr670 PORT
"""

import json
import logging
import sys
import time
import types


def main(name: str, port: str) -> None:
    # The plug-in needs only a logger from PsychoPy, and a clock that Python 3.8 removed.
    psychopy = types.ModuleType("psychopy")
    vars(psychopy)["logging"] = logging
    sys.modules["psychopy"] = psychopy
    vars(time)["clock"] = time.perf_counter
    from psychopy_photoresearch import pr

    meter = pr.PR650(port) if name == "pr650" else pr.PR655(port)
    luminance = meter.getLum()
    nm, power = meter.getLastSpectrum()
    reading = {
        "luminance": luminance,
        "nm": [float(value) for value in nm],
        "power": [float(value) for value in power],
        "xy": getattr(meter, "lastXY", None),
        "kelvins": getattr(meter, "lastColorTemp", None),
    }
    print(json.dumps(reading))


if __name__ == "__main__":
    main(*sys.argv[1:])
