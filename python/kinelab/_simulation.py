"""A scene that is stepped from Python."""

from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Value, setting_text, text, whole_number


def _body_name(body: str | None) -> bytes | None:
    return None if body is None else text("a body's name", body)


class Simulation:
    """A running scene. Make one with kinelab.open.

    Two simulations can step at once on two threads. One that is in use by another thread, or by its own
    integrator, raises RuntimeError. Every array is a copy, and outlives its simulation.
    """

    def __init__(self, run: _core.Run) -> None:
        if not isinstance(run, _core.Run):
            raise TypeError("make a Simulation with kinelab.open(target)")
        self._run = run

    def step(self, steps: int = 1) -> None:
        """Take so many steps of dt.

        After Diverged or Ctrl-C, the simulation is at its last whole step. An exception from your own
        integrator comes out as itself, and leaves the simulation as it was before the call.
        """
        self._run.step(whole_number("steps", steps))

    def set(self, name: str, value: Value) -> None:
        """Change a parameter, as a slider would. One that shapes the scene restarts it."""
        self._run.set(text("a parameter's name", name), setting_text(name, value))

    def press(self, key: str) -> None:
        """Press a key, such as "r". "backspace" restarts, and "left" or "+" moves the camera."""
        self._run.press(text("a key", key))

    @property
    def time(self) -> float:
        """The seconds since the start. A restart does not reset them."""
        return self._run.time()

    @property
    def steps(self) -> int:
        """The steps taken since the start."""
        return self._run.steps()

    @property
    def dt(self) -> float:
        """The length of a step, in seconds."""
        return self._run.dt()

    @property
    def probes(self) -> dict[str, float]:
        """What the scene measures now, by name."""
        return self._run.probes()

    @property
    def parameters(self) -> dict[str, bool | int | float | str | list[float]]:
        """The present value of everything that `set` takes."""
        return self._run.parameters()

    @property
    def bodies(self) -> list[str]:
        """The names that `positions` takes."""
        return self._run.bodies()

    def positions(self, body: str | None = None) -> NDArray[np.float32]:
        """A body's particles, as an (n, 3) array in metres. One body needs no name."""
        return np.asarray(self._run.positions(_body_name(body)))

    def velocities(self, body: str | None = None) -> NDArray[np.float32]:
        """The same particles' velocities, in m/s. A character is posed, and has none."""
        return np.asarray(self._run.velocities(_body_name(body)))

    def triangles(self, body: str | None = None) -> NDArray[np.int32]:
        """A body's triangles, as an (m, 3) array of rows of `positions`. A rope has none."""
        return np.asarray(self._run.triangles(_body_name(body)))

    def joints(self) -> dict[str, NDArray[np.float64]]:
        """Where each joint of a skeleton is, by name, as --joints writes it."""
        return {name: np.array(position) for name, position in self._run.joints().items()}

    def image(self, width: int = 640, height: int = 360, *, transparent: bool = False) -> NDArray[np.uint8]:
        """A (height, width, 4) array of sRGB bytes and alpha, top row first. It needs no display.

        `transparent` leaves out the sky and the ground.
        """
        size = whole_number("width", width, 32), whole_number("height", height, 32)
        return np.asarray(self._run.image(*size, bool(transparent)))

    def show(self) -> None:
        """Open the window on this simulation, and wait until it is closed.

        The simulation is then as the window left it, unless you went on to another scene there.
        """
        self._run.show()

    def copy(self) -> "Simulation":
        """Another simulation, which steps on alone to the same bits."""
        return Simulation(self._run.copy())

    def close(self) -> None:
        """Free the memory now. Any later use raises ValueError."""
        self._run.close()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __copy__(self) -> "Simulation":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Simulation":
        return self.copy()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Simulation cannot be pickled; open one in each process")

    def __repr__(self) -> str:
        try:
            return f"<kinelab.Simulation of {self._run.name()} at {self.time:g} s>"
        except (RuntimeError, ValueError) as error:
            return f"<kinelab.Simulation: {error}>"

    def _repr_png_(self) -> bytes | None:
        """Its picture, which a notebook shows."""
        return None if self._run.is_closed() else self._run.png(640, 360)
