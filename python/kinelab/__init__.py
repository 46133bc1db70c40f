"""kinelab's scenes, for notebooks, marking scripts and exercises.

It is the same program as the command `kinelab`, and gives the same bits.

    table = kinelab.run("pendulum", frames=600, set={"integrator": "rk4"})
    sim = kinelab.open("flag")
    sim.step(60)
    sim.positions()

A wrong name or value raises ValueError, and a divergence raises Diverged.
"""

from . import _core
from ._arguments import Target, Value
from ._commands import converge, open, run, scenes, set_threads
from ._convergence import Convergence
from ._core import Diverged, SceneWarning
from ._integrator import Acceleration, Integrator
from ._simulation import Simulation

__version__: str = _core.version
__all__ = [
    "Acceleration",
    "Convergence",
    "Diverged",
    "Integrator",
    "SceneWarning",
    "Simulation",
    "Target",
    "Value",
    "converge",
    "open",
    "run",
    "scenes",
    "set_threads",
]
