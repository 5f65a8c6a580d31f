"""The peers' side of the gamma benchmark: `errors TABLE...` or `time TABLE`."""

import json
import statistics
import sys
import timeit
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from psychopy.monitors import GammaCalculator, gammaFun
from scipy.interpolate import CubicSpline

Array = NDArray[np.float64]
Method = Callable[[Array, Array, float], float]


def spline(levels: Array, readings: Array, level: float) -> float:
    """Psychtoolbox's default, crtPolyLinear, restated: a not-a-knot cubic spline through the
    normalised readings, linear below 2% of the light, as a rising table of 1024 entries."""
    black, span = readings[0], readings[-1] - readings[0]
    light = np.maximum.accumulate(np.clip((readings - black) / span, 0, 1))
    grid = np.linspace(0, 255, 1024)
    is_dark = grid <= levels[light < 0.02][-1]
    table = np.where(is_dark, np.interp(grid, levels, light), CubicSpline(levels, light)(grid))
    return float(black + span * np.interp(level, grid, np.maximum.accumulate(np.clip(table, 0, 1))))


def psychopy(levels: Array, readings: Array, level: float) -> float:
    """PsychoPy's own default fit."""
    fit = GammaCalculator(levels / 255, readings)
    return float(gammaFun(np.array([level / 255, 1.0]), fit.min, fit.max, fit.gamma)[0])


def left_out_error(table: Array, method: Method) -> float:
    """Predicts each interior level from the rest; RMS over levels and guns, in % of range."""
    count, levels = len(table), table[:, 0]
    folds = np.round(np.linspace(1, count - 2, 30 if count > 34 else count - 2)).astype(int)
    errors = [
        (method(np.delete(levels, fold), np.delete(gun, fold), levels[fold]) - gun[fold]) / (gun[-1] - gun[0])
        for gun in table[:, 1:].T
        for fold in folds
    ]
    return float(100 * np.sqrt(np.mean(np.square(errors))))


def milliseconds(table: Array) -> float:
    """PsychoPy's median time to fit every gun."""
    times = timeit.repeat(lambda: [GammaCalculator(table[:, 0], gun) for gun in table[:, 1:].T], number=1, repeat=50)
    return 1000 * statistics.median(times)


def main(question: str, *paths: str) -> None:
    tables = [np.loadtxt(path, delimiter=",", skiprows=1) for path in paths]
    answer: object
    if question == "time":
        answer = milliseconds(tables[0])
    else:
        answer = [{each.__name__: left_out_error(table, each) for each in (spline, psychopy)} for table in tables]
    print(json.dumps(answer))


if __name__ == "__main__":
    main(*sys.argv[1:])
