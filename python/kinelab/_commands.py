"""The functions that start from a target, as the command line's commands do."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _scene_text
from ._arguments import Target, Value, real_number, setting_text, text, whole_number
from ._convergence import Convergence
from ._integrator import Adapter, Integrator
from ._simulation import Simulation

_INTEGRATOR_NAMES = ("integrator", "world.integrator")


@contextmanager
def _starting(
    target: Target,
    settings: Mapping[str, Value] | None,
    integrator: Integrator | str | None,
    preset: str | None,
    seed: int | None,
) -> Iterator[_core.Start]:
    """Gives the start of a run. An error in a dict of tables names its key, in place of a line."""
    if not isinstance(settings, Mapping | None):
        raise TypeError(f"set must be a dict of names and values, not {type(settings).__name__}")
    values = dict(settings or {})
    if integrator is not None and any(name in values for name in _INTEGRATOR_NAMES):
        raise ValueError("the integrator is given twice, by itself and in set; leave out one of them")
    custom = None
    if isinstance(integrator, str):
        values["integrator"] = integrator
    elif callable(integrator):
        adapter = Adapter(integrator)
        custom = text("the integrator's name", adapter.name), adapter
    elif integrator is not None:
        raise TypeError(f"integrator must be a function or a name, not {type(integrator).__name__}")
    if seed is not None and whole_number("seed", seed) < 0:
        raise ValueError(f"seed must not be negative, and it is {seed}")
    if not isinstance(target, str | os.PathLike | Mapping):
        raise TypeError(f"the target must be a name, a path or a dict, not {type(target).__name__}")

    tables = _scene_text.SceneText(target) if isinstance(target, Mapping) else None
    options = (
        b"" if preset is None else text("preset", preset),
        [(text("a parameter's name", name), setting_text(name, value)) for name, value in values.items()],
        seed,
        custom,
    )
    if tables is None:
        yield _core.Start(text("the target", target), None, *options)
        return
    try:
        yield _core.Start(_scene_text.NAME.encode(), tables.encode(), *options)
    except ValueError as error:
        if type(error) is ValueError and (message := tables.with_key_for_line(str(error))) != str(error):
            raise ValueError(message) from None
        raise


def open(
    target: Target,
    *,
    set: Mapping[str, Value] | None = None,
    integrator: Integrator | str | None = None,
    preset: str | None = None,
    seed: int | None = None,
) -> Simulation:
    """Start a scene, to step it yourself.

    target: a scene's name, a file or a recording, or a scene file's tables as a dict.
    set: parameters and their values, as --set takes them.
    integrator: a method's name, or your own function integrator(acceleration, x, v, h) -> (x, v).
    preset: one of the scene's presets, which `set` overrides.
    seed: of all that is random; 1 by default.
    """
    with _starting(target, set, integrator, preset, seed) as start:
        return Simulation(_core.Run(start))


def run(
    target: Target,
    frames: int | None = None,
    *,
    fps: float | None = None,
    press: Iterable[str] | str = (),
    set: Mapping[str, Value] | None = None,
    integrator: Integrator | str | None = None,
    preset: str | None = None,
    seed: int | None = None,
) -> dict[str, NDArray[Any]]:
    """Run a scene, and return the columns of --csv as arrays, with a row for each frame.

    frames: the length of a clip or a recording by default, and else 240.
    fps: frames a second; a clip's own rate by default, and else 60.
    press: keys to press just after a frame, such as ["r@0", "r@60"].
    The other arguments are those of `open`.
    """
    frames = None if frames is None else whole_number("frames", frames)
    fps = None if fps is None else real_number("fps", fps)
    presses = [text("a press", item) for item in ([press] if isinstance(press, str) else press)]
    with _starting(target, set, integrator, preset, seed) as start:
        table = {name: np.asarray(column) for name, column in _core.run(start, frames, fps, presses).items()}
    table["frame"] = table["frame"].astype(np.int64)
    return table


def converge(
    target: Target,
    *,
    duration: float = 1.0,
    levels: int = 5,
    reference: str = "auto",
    probes: Iterable[str] | str = (),
    set: Mapping[str, Value] | None = None,
    integrator: Integrator | str | None = None,
    preset: str | None = None,
    seed: int | None = None,
) -> Convergence:
    """Halve the step again and again, and measure the order of the scene's integrator.

    duration: the seconds over which the error is taken.
    levels: the number of runs, not counting those that diverge before the first good one.
    reference: "exact", or "finer" for a much finer run. "auto" takes the exact solution if there is one.
    probes: what to judge by. By default that is the scene's own choice, or the particles' positions.
    The other arguments are those of `open`.
    """
    options = (
        real_number("duration", duration),
        whole_number("levels", levels),
        text("reference", reference),
        [text("a probe's name", name) for name in ([probes] if isinstance(probes, str) else probes)],
    )
    with _starting(target, set, integrator, preset, seed) as start:
        return Convergence(_core.Study(start, *options))


def scenes() -> list[str]:
    """The names of the built-in scenes, and then of the example scene files."""
    return _core.scene_names()


def set_threads(threads: int) -> None:
    """Limit the threads that all simulations use; 0 is every core. Results never depend on it."""
    _core.set_threads(whole_number("threads", threads, 32))
