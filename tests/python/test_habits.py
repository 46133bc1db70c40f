"""Nothing crashes the interpreter, and the module is a good guest in it."""

import contextlib
import copy
import gc
import inspect
import math
import pickle
import random
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import kinelab

ODD_VALUES = [
    *(
        None,
        math.nan,
        math.inf,
        -1,
        0,
        1e300,
        1e-320,
        10**400,
        -(2**63),
        2**31,
        2.5,
        True,
        1j,
        Fraction(1, 3),
    ),
    *("", "\0", "\udc80", "\ud800", "{}", "%s", "r", "x" * 10_000, b"rope", Path("/"), Path("absent.toml")),
    *([], [[]], [None], [1, [2, "x"]], [math.nan] * 3, {}, {1: 2}, {"rope": 1}, {"rope": {"a": {"b": {}}}}),
    *(np.zeros((2, 2, 2)), np.array("a"), np.array([], float), np.array([object()]), object(), print),
]
REFUSALS = (ValueError, TypeError, kinelab.Diverged)


def test_any_argument_is_taken_or_refused():
    sim = kinelab.open("rope", set={"nodes": 3})
    calls = [kinelab.open, sim.press, sim.positions, sim.velocities, sim.triangles, kinelab.Simulation]
    calls += [lambda odd: sim.image(odd, 8), lambda odd: sim.image(8, odd), lambda odd: sim.set(odd, 1)]
    calls += [lambda odd: kinelab.open({"ball": {"a": {"position": odd}}}), kinelab.Convergence]
    calls += [lambda odd: kinelab.open({"ball": odd}), kinelab.set_threads]
    for function in kinelab.run, kinelab.converge:
        for name in list(inspect.signature(function).parameters)[1:]:
            calls.append(lambda odd, function=function, name=name: function("pendulum", **{name: odd}))
    refusals = 0
    for call in calls:
        for odd in ODD_VALUES:
            try:
                with warnings.catch_warnings(action="ignore"):
                    call(odd)
            except REFUSALS as error:
                refusals += 1
                assert "incompatible" not in str(
                    error
                )  # pybind11's words, which name nothing that a user wrote
    kinelab.set_threads(0)
    assert refusals > len(calls) * len(ODD_VALUES) / 2
    for odd in None, math.nan, -1, 2.5, "1", 10**400:
        with pytest.raises(REFUSALS):
            sim.step(odd)


@pytest.mark.parametrize("scene", ["pendulum", "rope", "ik", "particles", "coupled-oscillators"])
def test_a_refused_value_changes_nothing(scene):
    chance, sim = random.Random(1), kinelab.open(scene)
    for _ in range(300):
        before, trial = sim.parameters, sim.copy()
        try:
            with warnings.catch_warnings(action="ignore"):
                trial.set(chance.choice(list(before)), chance.choice(ODD_VALUES))
        except REFUSALS:
            assert (trial.parameters, trial.probes) == (before, sim.probes)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("scene", ["cloth", "drape", "trampoline", "atwood"])
def test_no_result_of_an_integrator_upsets_contact(scene):
    chance = np.random.default_rng(1)
    for size in math.nan, math.inf, 1e300, 1e30, 1e14, 1e5, 1:

        def wild(acceleration, x, v, h, size=size):
            acceleration(x * size, v * size)
            return x + size * chance.normal(size=x.shape), size * chance.normal(size=x.shape)

        small = {} if scene == "atwood" else {"rows": 6, "columns": 6}
        sim = kinelab.open(scene, set=small, integrator=wild)
        with contextlib.suppress(kinelab.Diverged):
            sim.step()
        assert np.isfinite(sim.positions(sim.bodies[0])).all()


def test_a_mistake_in_a_dict_is_named_by_its_key():
    with pytest.raises(ValueError, match=r"^scene\['ball'\]\['bob'\]\['radus'\]: .*did you mean 'radius'"):
        kinelab.open({"ball": {"bob": {"mass": 1, "radus": 1}}})


def test_a_body_needs_a_name_only_among_several():
    sim = kinelab.open("atwood")
    with pytest.raises(ValueError, match="name one of .*heavy"):
        sim.positions()
    with pytest.raises(ValueError, match="did you mean 'heavy'"):
        sim.positions("hevy")
    assert sim.positions("heavy")[0, 1] == pytest.approx(sim.probes["heavy.y"])
    with pytest.raises(ValueError, match="fluid has no body"):
        kinelab.open("fluid").positions()
    dress = kinelab.open("dress")
    wearer, garment = dress.bodies
    np.testing.assert_array_equal(dress.positions(), dress.positions(garment))
    with pytest.raises(ValueError, match="posed"):
        dress.velocities(wearer)


def test_a_divergence_leaves_the_last_whole_step():
    sim = kinelab.open("rope", integrator="euler", set={"damper": 0, "spring": 150, "substeps": 60})
    twin = sim.copy()
    sim.press("r")
    with pytest.raises(kinelab.Diverged, match="largest stable step"):
        sim.step(10_000)
    assert sim.steps > 1
    twin.press("r")
    twin.step(sim.steps)
    np.testing.assert_array_equal(sim.positions(), twin.positions())
    with pytest.raises(kinelab.Diverged):
        twin.step()


def test_a_warning_is_pythons_and_points_at_the_users_line():
    with pytest.warns(kinelab.SceneWarning, match="the key 'r' does nothing") as caught:
        kinelab.open("double-pendulum").press("r")
    assert caught[0].filename == __file__


def test_arrays_outlive_a_closed_simulation():
    with kinelab.open("rope") as sim:
        arrays = [sim.positions(), sim.velocities(), sim.image(16, 16)]
        copies = [array.copy() for array in arrays]
        arrays[0][0] = copies[0][0] = 7
        assert sim.positions()[0, 0] == 0
        twin = copy.deepcopy(sim)
    sim.close()
    for name, member in vars(kinelab.Simulation).items():
        if name[0] != "_" and name != "close":
            with pytest.raises(ValueError, match="closed"):
                arguments = {"set": ("mass", 1), "press": ("r",)}.get(name, ())
                getattr(sim, name) if isinstance(member, property) else member(sim, *arguments)
    assert "closed" in repr(sim) and sim._repr_png_() is None
    del sim
    gc.collect()
    twin.step(5)
    for array, saved in zip(arrays, copies, strict=True):
        np.testing.assert_array_equal(array, saved)
    with pytest.raises(TypeError, match="pickled"):
        pickle.dumps(twin)


def test_stepping_releases_the_lock_and_keeps_other_threads_out():
    sim = kinelab.open("pendulum", set={"substeps": 10_000})
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # so the lock changes hands only where it is released
    try:
        stepper = threading.Thread(target=sim.step, args=(100,))
        stepper.start()
        with pytest.raises(RuntimeError, match="in use"):
            sim.step()
        stepper.join()
    finally:
        sys.setswitchinterval(interval)
    assert sim.steps == 100


def test_threads_step_and_draw_to_the_same_bits():
    def work(_):
        sim = kinelab.open("hanging-cloth")
        sim.step(5)
        return sim.positions().tobytes() + sim.image(48, 27).tobytes()

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(work, range(6))) == {work(None)}


@pytest.mark.parametrize(
    "work",
    [
        "sim.step(10**12)",
        "sim.set('substeps', 10**7); sim.set('integrator', 'rk4'); sim.step(10**6)",
        "kinelab.run('rope', 10**7, fps=1e-4)",
        "kinelab.converge('pendulum', duration=10**5, levels=12)",
        "kinelab.open('pendulum', integrator=lambda a, x, v, h: (x, v)).step(10**12)",
        "kinelab.open('hanging-cloth', set={'dt': 1000, 'sleep': False}).step()",
    ],
)
def test_ctrl_c_stops_the_work(work, script):
    source = f"""
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sim = kinelab.open("rope")
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {work}
        except KeyboardInterrupt:
            sim.set("substeps", 0)
            sim.step()
            print("stopped")
    """
    assert script(source) == "stopped"


def test_a_forked_process_steps_to_the_same_bits(script):
    source = """
        import multiprocessing
        sim = kinelab.open("hanging-cloth", set={"rows": 80, "columns": 80})
        def work(_):
            own = sim.copy()
            own.step()
            return own.positions().tobytes()
        def draw(_):
            try:
                return sim.image(16, 16).shape
            except RuntimeError as error:
                return "spawn" in str(error)
        def in_children(function):
            with multiprocessing.get_context("fork").Pool(2) as pool:
                return set(pool.map(function, range(2)))
        print(all({work(0)} == in_children(work) for _ in range(5)), end=" ")
        print(in_children(draw), draw(0), in_children(draw))
    """
    assert script(source) == "True {(16, 16, 4)} (16, 16, 4) {True}"


def test_the_interpreter_exits_cleanly_while_daemon_threads_step(script):
    source = """
        import threading, time
        def slow(a, x, v, h):
            while True:
                time.sleep(0.001)
        for integrator in None, lambda a, x, v, h: (x, v), slow:
            sim = kinelab.open("rope", integrator=integrator)
            threading.Thread(target=sim.step, args=(10**12,), daemon=True).start()
        time.sleep(0.1)
        print("done")
    """
    assert script(source) == "done"


def test_everything_public_has_a_docstring_and_types():
    things = [getattr(kinelab, name) for name in kinelab.__all__]
    classes = [thing for thing in things if inspect.isclass(thing)]
    members = [member for cls in classes for name, member in vars(cls).items() if name[0] != "_"]
    functions = [getattr(thing, "fget", thing) for thing in [*filter(inspect.isfunction, things), *members]]
    assert len(functions) > 25
    assert [thing for thing in classes + functions if not thing.__doc__] == []
    assert [function for function in functions if "return" not in function.__annotations__] == []


def test_the_stubs_have_what_the_extension_has():
    stub = {}
    exec(Path(kinelab.__file__).with_name("_core.pyi").read_text().replace("-> Run", "-> None"), stub)

    def names_in(thing):
        return {name for name in vars(thing) if name[0] != "_"}

    for name in names_in(kinelab._core) - {"version"}:
        assert names_in(stub[name]) == (
            names_in(own) if inspect.isclass(own := getattr(kinelab._core, name)) else set()
        )
