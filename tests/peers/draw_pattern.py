"""Draws a PNG in PsychoPy as the manual says, and prints how many values on the screen differ from the file's."""

from __future__ import annotations

import sys

import numpy as np
from PIL import Image
from psychopy import visual

window = visual.Window((400, 300), checkTiming=False, allowGUI=False)
visual.ImageStim(window, sys.argv[1], units="pix", interpolate=False).draw()
shown = np.array(window.getMovieFrame(buffer="back"))[..., :3]
saved = np.array(Image.open(sys.argv[1]))
top, left = ((shown.shape[axis] - saved.shape[axis]) // 2 for axis in (0, 1))
print("differences:", np.count_nonzero(shown[top : top + saved.shape[0], left : left + saved.shape[1]] != saved))
