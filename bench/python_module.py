"""Prints the Python module's rows of docs/performance.md. `make bench` runs it."""

import threading
import time
from collections.abc import Callable

import kinelab


def least_in_turns(turns: int, *works: Callable[[], object]) -> list[float]:
    """Times them in turns, because a machine's speed drifts, and gives the least seconds of each."""
    least = [float("inf")] * len(works)
    for _ in range(turns):
        for i, work in enumerate(works):
            start = time.perf_counter()
            work()
            least[i] = min(least[i], time.perf_counter() - start)
    return least


def report(case: str, ours: float, peer: str, theirs: float, note: str) -> None:
    print(f"| {case} | {1e3 * ours:.4f} | {peer} | {1e3 * theirs:.4f} | {theirs / ours:.2f} | {note} |")


def step_calls(scene: str, steps: int) -> None:
    start = kinelab.open(scene)

    def one_by_one() -> None:
        sim = start.copy()
        for _ in range(steps):
            sim.step()

    apart, together = (
        seconds / steps for seconds in least_in_turns(9, one_by_one, lambda: start.copy().step(steps))
    )
    note = f"a call adds {1e6 * (apart - together):.1f} µs"
    report(f"`step()` of `{scene}`", apart, "a step of one long call", together, note)


def positions() -> None:
    sim = kinelab.open("hanging-cloth", set={"rows": 256, "columns": 256, "self_collision": False})
    array = sim.positions()
    ours, theirs = least_in_turns(200, sim.positions, array.copy)
    report(f"`positions()` of {len(array):,} particles", ours, "NumPy's copy of the result", theirs, "")


def two_threads() -> None:
    start = kinelab.open("rope")  # which is too small to share its own work among threads

    def work() -> None:
        start.copy().step(40_000)  # long enough for the system to move a thread to the other core

    def at_once() -> None:
        other = threading.Thread(target=work)
        other.start()
        work()
        other.join()

    ours, one = least_in_turns(3, at_once, work)
    report("Two ropes on two threads", ours, "one after the other", 2 * one, "")


if __name__ == "__main__":
    step_calls("pendulum", 20_000)
    step_calls("coupled-oscillators", 300)
    positions()
    two_threads()
