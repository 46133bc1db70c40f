"""What kinelab.converge finds."""

import os
from pathlib import Path
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import text


class Convergence:
    """How a method's error falls with its step. Print it for a table; a notebook shows its chart."""

    def __init__(self, study: _core.Study) -> None:
        if not isinstance(study, _core.Study):
            raise TypeError("make a Convergence with kinelab.converge(target)")
        self._study = study

    @property
    def order(self) -> float:
        """p, where the error goes as the step to the power p. It is NaN if that cannot be told."""
        return self._study.order()

    @property
    def remark(self) -> str:
        """Why the order is NaN or doubtful. Otherwise it is empty."""
        return self._study.remark()

    @property
    def reference(self) -> str:
        """What the runs were held against: "exact" for the exact solution, or "finer" for a finer run."""
        return "exact" if self._study.is_against_exact() else "finer"

    @property
    def steps(self) -> NDArray[np.float64]:
        """Each run's step, in seconds."""
        return np.array(self._study.steps())

    @property
    def errors(self) -> NDArray[np.float64]:
        """Each run's largest error, or NaN if it diverged."""
        return np.array(self._study.errors())

    @property
    def costs(self) -> NDArray[np.float64]:
        """Each run's evaluations of the acceleration for a pendulum, and else its milliseconds."""
        return np.array(self._study.costs())

    def plot(self, file: str | os.PathLike[str]) -> None:
        """Write error against step and against cost, as a .png or .svg."""
        Path(file).write_bytes(self._study.chart(text("the file's name", file)))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Convergence cannot be pickled; pass on its order and its arrays")

    def __str__(self) -> str:
        return self._study.report().rstrip()

    def __repr__(self) -> str:
        return f"<kinelab.Convergence of order {self.order:.2f}>"

    def _repr_png_(self) -> bytes:
        """Its chart, which a notebook shows."""
        return self._study.chart(b"chart.png")
