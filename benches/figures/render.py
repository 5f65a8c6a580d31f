"""Tuned numpy's way from cone contrast to codes: float32, and a 16-bit table per gun."""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"


def peak_megabytes(command: list[str]) -> float:
    subprocess.run(command, check=True, capture_output=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024


def milliseconds(display: dict[str, list], source: str, target: str, runs: int) -> list[float]:
    """The median times of the first frame in memory, and of the whole file to a file."""
    # Only here, since a child's peak memory starts from its parent's.
    import numpy as np

    matrix, base = (np.array(display[name], np.float32) * 65535 for name in ("changes", "background"))
    tables = np.array(display["tables"], np.uint8)

    def render(frame: np.ndarray, codes: np.ndarray) -> None:
        # Planar, so that every later pass is contiguous.
        levels = matrix.T @ frame.reshape(-1, 3).T
        levels += base[:, None] + 0.5
        if not (levels.min() >= 0 and levels.max() < 65536):
            raise ValueError("out of gamut")
        indices = levels.astype(np.uint16)
        for gun in range(3):
            codes.reshape(-1, 3)[:, gun] = tables[gun].take(indices[gun])

    def whole_file() -> None:
        movie = np.load(source, mmap_mode="r")
        codes = np.empty(movie.shape, np.uint8)
        for frame, its_codes in zip(movie, codes):
            render(frame, its_codes)
        np.save(target, codes)

    first = np.array(np.load(source, mmap_mode="r")[0])
    codes = np.empty(first.shape, np.uint8)
    times = []
    for _ in range(runs):
        Path(target).unlink(missing_ok=True)
        start = time.perf_counter()
        whole_file()
        between = time.perf_counter()
        render(first, codes)
        times.append([time.perf_counter() - between, between - start])
    return list(np.median(times, axis=0) * 1000)


if sys.argv[1] == "memory":
    print(json.dumps(peak_megabytes(sys.argv[2:])))
else:
    print(json.dumps(milliseconds(json.loads(Path(sys.argv[1]).read_text()), *sys.argv[2:4], int(sys.argv[4]))))
