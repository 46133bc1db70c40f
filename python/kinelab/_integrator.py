"""A student's integrator, as the extension calls it."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Doubles: TypeAlias = NDArray[np.float64]

Acceleration: TypeAlias = Callable[[ArrayLike, ArrayLike], Doubles]
"""acceleration(x, v), with gravity and drag, for any x and v of the state's shape."""

Integrator: TypeAlias = Callable[[Acceleration, Doubles, Doubles, float], tuple[ArrayLike, ArrayLike]]
"""integrator(acceleration, x, v, h) returns x and v, h seconds later.

For a pendulum x has an angle for each rod. For springs it has a row of x, y and z for each particle.
"""


def _checked(what: str, values: ArrayLike, shape: tuple[int, ...]) -> Doubles:
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{what} must be real numbers, not {'None' if values is None else array.dtype}")
    if array.shape != shape:
        raise ValueError(f"{what} has the shape {array.shape}, but the state's shape is {shape}")
    return np.require(array, np.float64, ["C", "A"])


class Adapter:
    """Gives the integrator arrays, and checks what it gives back."""

    def __init__(self, integrator: Integrator) -> None:
        self._integrator = integrator
        self.name = "your " + str(getattr(integrator, "__name__", "integrator"))

    def __call__(
        self, accelerate: _core.Acceleration, positions: _core.Block, velocities: _core.Block, h: float
    ) -> tuple[Doubles, Doubles]:
        x, v = np.asarray(positions), np.asarray(velocities)
        shape = x.shape

        def acceleration(x: ArrayLike, v: ArrayLike) -> Doubles:
            return np.asarray(
                accelerate(_checked("acceleration's x", x, shape), _checked("acceleration's v", v, shape))
            )

        result: object = self._integrator(acceleration, x, v, h)
        if not isinstance(result, tuple | list) or len(result) != 2:
            error = TypeError if result is None else ValueError
            found = "nothing" if result is None else f"{type(result).__name__} of another shape"
            raise error(
                f"{self.name} must return the pair x, v, each of the shape {shape}; it returned {found}"
            )
        return (
            _checked(f"the x that {self.name} returned", result[0], shape),
            _checked(f"the v that {self.name} returned", result[1], shape),
        )
