"""Shows isocone's patches with PsychoPy. See docs/external-screen.md.

Change `open_window` to match your experiment: the calibration holds only for that set-up.
"""

from __future__ import annotations

import argparse
import socket

import numpy as np
from psychopy import visual


def open_window(screen: int) -> visual.Window:
    """For a 14-bit box, set its mode up here as your experiment does, and pass --bits 14."""
    return visual.Window(screen=screen, fullscr=True, units="pix", allowGUI=False, checkTiming=False)


def draw(window: visual.Window, numbers: list[int], bits: int, with_cross: bool) -> None:
    left, top, side, period = numbers[:4]
    colours = np.reshape(numbers[4:], (-1, 3)) / (2**bits - 1) * 2 - 1
    width, height = window.size
    x, y = left + (side - width) / 2, (height - side) / 2 - top
    visual.Rect(window, width, height, fillColor=colours[0], lineColor=None, interpolate=False).draw()
    if period == 1:
        visual.Rect(window, side, side, pos=(x, y), fillColor=colours[1], lineColor=None, interpolate=False).draw()
    else:
        repeats = side // period + 1
        pixels = np.tile(colours[1:].reshape(period, period, 3), (repeats, repeats, 1))[:side, :side]
        # PsychoPy's first row is the bottom one.
        image = np.ascontiguousarray(pixels[::-1])
        visual.ImageStim(window, image, size=(side, side), pos=(x, y), interpolate=False).draw()
    if with_cross:
        for size in [(side, 2), (2, side)]:
            visual.Rect(window, *size, pos=(x, y), fillColor="black", lineColor=None).draw()


def answer(window: visual.Window, verb: str, numbers: list[int], bits: int, name: str) -> str:
    if verb == "HELLO":
        return f"{bits} {window.size[0]} {window.size[1]} 0 {name}"
    if verb in ("PATCH", "TARGET"):
        # Once the second flip returns, the first is on the screen.
        for _ in range(2):
            draw(window, numbers, bits, verb == "TARGET")
            window.flip()
    elif verb != "STILL":
        raise ValueError("unknown request")
    return ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--listen", default="127.0.0.1", help="this computer's address, to let another connect")
    parser.add_argument("--port", type=int, default=5757)
    parser.add_argument("--screen", type=int, default=0)
    parser.add_argument("--bits", type=int, default=8, choices=range(8, 17))
    options = parser.parse_args()
    with socket.create_server((options.listen, options.port)) as server:
        print("{}:{}".format(*server.getsockname()), flush=True)
        connection, _ = server.accept()
    window = open_window(options.screen)
    with connection, connection.makefile("r") as requests:
        while line := requests.readline(200_000):
            verb, serial, *numbers = line.split()
            try:
                name = f"PsychoPy screen {options.screen}"
                reply = f"OK {serial} {answer(window, verb, [int(word) for word in numbers], options.bits, name)}"
            except (ValueError, IndexError) as error:
                reply = f"ERROR {serial} {error}"
            connection.sendall(f"{reply}\n".encode())
    window.close()


if __name__ == "__main__":
    main()
