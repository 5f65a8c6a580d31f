# The options' names and types, for editors and type checkers. Nothing imports this at run time.

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike, NDArray

Path: TypeAlias = str | PathLike[str]
Pairs: TypeAlias = Mapping[Any, str | float] | Sequence[str] | str
Meter: TypeAlias = Callable[[], float | dict[str, Any]] | str
Screen: TypeAlias = Callable[[NDArray[Any]], object] | str | None
Progress: TypeAlias = Callable[[int, int], object] | None

class Observer(TypedDict, total=False):
    observer: Path
    observer_units: str
    observer_decimal_mark: str
    observer_column: Pairs
    observer_sheet: str | int
    age: float
    field_size: float
    lens_density: float
    macular_density: float
    lm_ratio: float
    shift: ArrayLike
    pigment_density: ArrayLike
    isoluminant: ArrayLike

class Background(Observer, total=False):
    area: float
    background: ArrayLike
    background_contrast: ArrayLike
    background_excitation: ArrayLike
    background_dkl_brainard: ArrayLike
    background_dkl_psychopy: ArrayLike
    background_macleod_boynton: ArrayLike
    background_xyY: ArrayLike
    background_luminance_contrast: ArrayLike
    background_intensity: ArrayLike
    background_lab: ArrayLike
    background_lch_ab: ArrayLike
    background_luv: ArrayLike
    background_lch_uv: ArrayLike
    background_srgb: ArrayLike
    white: str | ArrayLike
    bits: int

class Canvas(Background, total=False):
    dither: int
    noisy_bit: bool
    round: bool
    best_triplet: bool

class Colour(Canvas, total=False):
    space: str
    excitation: ArrayLike
    dkl_brainard: ArrayLike
    dkl_psychopy: ArrayLike
    macleod_boynton: ArrayLike
    xyY: ArrayLike
    luminance_contrast: ArrayLike
    intensity: ArrayLike
    lab: ArrayLike
    lch_ab: ArrayLike
    luv: ArrayLike
    lch_uv: ArrayLike
    srgb: ArrayLike

class Output(TypedDict, total=False):
    output: Path
    force: bool

class Steps(TypedDict, total=False):
    steps: int
    lowest: float
    log: bool

class Flicker(TypedDict, total=False):
    flicker: float
    square_flicker: float
    seconds: float
    refresh: float

class Isolate(Colour, total=False):
    symmetric: bool
    budget: bool
    best_background: float
    pupil: float
    spatial_frequency: float

class Picture(TypedDict, total=False):
    space: str
    scale: float
    gamut: Literal["error", "scale", "clip"]
    seed: int

class Packed(TypedDict, total=False):
    pack: Literal["color++", "mono++", "c48", "m16"]

class Render(Canvas, Picture, Packed, total=False): ...

class Pattern(Colour, Output, Steps, Flicker, Packed, total=False):
    size: float
    height: float
    frequency: float
    sigma: float
    orientation: float
    phase: float
    drift: float
    pixels_per_degree: float
    distance: float
    screen_width: float
    seed: int

class Series(Colour, Output, Steps, total=False):
    table: int

class Hues(Canvas, Output, total=False):
    space: str
    lightness: float
    radius: float
    centre: ArrayLike

class TimeCourse(Colour, Output, Flicker, total=False):
    waveform: ArrayLike

class Table(TypedDict, total=False):
    column: Pairs
    label: Pairs
    unit: str | Sequence[str]
    min_level: float
    max_level: float
    levels: ArrayLike
    wavelengths: ArrayLike
    decimal_mark: str
    sheet: str | int

class Import(Table, Output, total=False):
    gamma: Path | float
    borrow: Path
    index: int
    bits: int
    name: str
    per_band: bool
    black_in_guns: bool
    correct: bool
    insist: bool
    gamma_column: Pairs
    gamma_sheet: str | int

class Station(TypedDict, total=False):
    resolution: ArrayLike
    screen_bits: int
    refresh: float
    settle: float
    warm_up: float
    meter_name: str
    simulate: Literal["crt", "sagging-crt", "lcd", "oled", "dlp"]
    port: str
    program: Path
    display_type: str
    correction: Path
    no_sync: bool
    unit: str
    trace: Path

class Calibrate(Station, total=False):
    plan: Path
    borrow: Path
    name: str
    knobs: str
    notes: str
    patch_size: float
    patch_at: ArrayLike
    background: ArrayLike
    resume: bool
    force: bool

class Verify(Isolate, Station, total=False):
    refine: bool
    save_profile: Path
    force: bool
    log: Path
