"""A student's own integrator."""

import math
import threading
from pathlib import Path

import numpy as np
import pytest

import kinelab


def euler(acceleration, x, v, h):
    return x + h * v, v + h * acceleration(x, v)


def symplectic(acceleration, x, v, h):
    v = v + h * acceleration(x, v)
    return x + h * v, v


def midpoint(acceleration, x, v, h):
    xm, vm = x + h / 2 * v, v + h / 2 * acceleration(x, v)
    return x + h * vm, v + h * acceleration(xm, vm)


def kutta3(acceleration, x, v, h):
    def slope(y):
        return np.array([y[1], acceleration(*y)])

    y = np.array([x, v])
    k1 = slope(y)
    k2 = slope(y + h / 2 * k1)
    k3 = slope(y + h * (2 * k2 - k1))
    return tuple(y + h / 6 * (k1 + 4 * k2 + k3))


def state(sim):
    return sim.time, sim.probes, [sim.positions(body).tolist() for body in sim.bodies]


@pytest.mark.parametrize("scene", ["pendulum", "double-pendulum"])
def test_it_swings_a_pendulum_as_the_named_method_does(scene):
    ours, named = (kinelab.run(scene, 60, integrator=method) for method in (midpoint, "midpoint"))
    for name in ours:
        np.testing.assert_allclose(ours[name], named[name], rtol=1e-9, atol=1e-12)


SMALL = {"rows": 9, "columns": 9}


@pytest.mark.parametrize(
    ("scene", "settings"),
    [
        ("rope", {}),
        ("cube", {}),
        ("cloth", SMALL),
        ("hanging-cloth", SMALL),
        ("drape", SMALL),
        ("pile", SMALL),
        ("trampoline", SMALL),
        ("coupled-oscillators", {}),
        ("catenary", {}),
    ],
)
def test_it_drives_springs_as_the_named_method_does(scene, settings):
    shapes = set()

    def watched(acceleration, x, v, h):
        shapes.add((x.shape, v.shape, x.dtype.name, v.dtype.name))
        return symplectic(acceleration, x, v, h)

    settings = {**settings, "substeps": 200}
    ours = kinelab.open(scene, set=settings, integrator=watched)
    named = kinelab.open(scene, set=settings, integrator="semi-implicit-euler")
    for sim in ours, named:
        sim.step(8)
    shape = named.positions(named.bodies[0]).shape
    assert (shape, shape, "float64", "float64") in shapes
    np.testing.assert_allclose(ours.positions(ours.bodies[0]), named.positions(named.bodies[0]), atol=1e-4)


@pytest.mark.parametrize(("scene", "settings"), [("rope", {}), ("hanging-cloth", SMALL)])
def test_it_gets_enough_substeps_for_the_midpoint_method(scene, settings):
    energy = kinelab.run(scene, 40, set=settings, integrator=midpoint)["energy"]
    assert energy.max() <= energy[0]


def test_the_acceleration_is_newtons():
    def check(acceleration, x, v, h):
        # A particle of 2 kg hangs 1.5 m below a pin, on a spring of 1 m and 30 N/m, and rises at 3 m/s.
        a = acceleration([[0, 0, 0], [0, -1.5, 0]], [[0, 0, 0], [0, 3, 0]])
        np.testing.assert_allclose(a, [[0, 0, 0], [0, 30 * 0.5 / 2 - 9.81 - 0.25 * 3, 0]], rtol=1e-6)
        raise StopIteration

    settings = {"nodes": 2, "mass": 4, "spring": 30, "damper": 0, "drag": 0.25}
    with pytest.raises(StopIteration):
        kinelab.open("rope", set=settings, integrator=check).step()


def test_many_bodies_take_it_one_at_a_time_on_the_callers_thread():
    threads = set()

    def watched(acceleration, x, v, h):
        threads.add(threading.get_ident())
        return symplectic(acceleration, x, v, h)

    sheets = {f"s{i}": {"position": [2 * i, 1, 0], "count": [20, 1, 20]} for i in range(12)}
    kinelab.open({"lattice": sheets}, integrator=watched).step()
    assert threads == {threading.get_ident()}


def test_it_wins_over_a_preset_and_is_one_more_choice():
    sim = kinelab.open("pendulum", preset="near-the-top", integrator=midpoint)
    assert sim.parameters["integrator"] == "your midpoint"
    sim.set("integrator", "rk4")
    sim.set("integrator", "your midpoint")
    sim.press("backspace")
    assert sim.parameters["integrator"] == "your midpoint"


def test_a_scene_that_would_ignore_it_says_so():
    with pytest.raises(ValueError, match="fluid takes no integrator"):
        kinelab.open("fluid", integrator=midpoint)
    with pytest.warns(kinelab.SceneWarning, match="no effect on a fabric: your midpoint"):
        kinelab.open("cloth", set={"fabric": "silk"}, integrator=midpoint)
    with pytest.warns(kinelab.SceneWarning, match="cloth has its own solver"):
        kinelab.open("flag", integrator=midpoint)


@pytest.mark.parametrize("scene", ["pendulum", "double-pendulum", "rope", "coupled-oscillators"])
@pytest.mark.parametrize("steps", [1, 4])
def test_its_exception_comes_out_as_itself_and_changes_nothing(scene, steps):
    mistake, calls, last_call = KeyError("mine"), [0], [math.inf]

    def failing(acceleration, x, v, h):
        calls[0] += 1
        if calls[0] == last_call[0]:
            raise mistake
        return symplectic(acceleration, x, v, h)

    sim, twin = kinelab.open(scene, integrator=failing), kinelab.open(scene, integrator=symplectic)
    sim.step(steps)
    before, last_call[0] = state(sim), 2 * calls[0]  # the very last call of the next run of steps
    with pytest.raises(KeyError) as error:
        sim.step(steps)
    assert error.value is mistake
    assert state(sim) == before
    sim.step(steps)
    twin.step(2 * steps)
    assert state(sim) == state(twin)


@pytest.mark.parametrize(
    ("wrong", "error", "words"),
    [
        (
            lambda a, x, v, h: (x[:-1], v),
            ValueError,
            r"x that your <lambda> returned has the shape \(23, 3\)",
        ),
        (lambda a, x, v, h: (x, v.ravel()), ValueError, r"v that .* shape \(72,\), but .* is \(24, 3\)"),
        (lambda a, x, v, h: x, ValueError, "must return the pair x, v"),
        (lambda a, x, v, h: None, TypeError, "returned nothing"),
        (lambda a, x, v, h: (x * 1j, v), TypeError, "real numbers"),
        (lambda a, x, v, h: ("x", "v"), TypeError, "real numbers"),
        (lambda a, x, v, h: (x, a(x.T, v)), ValueError, r"acceleration's x has the shape \(3, 24\)"),
        (lambda x, v: (x, v), TypeError, "positional arguments"),
        (lambda a, x, v, h: (x * math.nan, v), kinelab.Diverged, "your <lambda> diverged"),
        (lambda a, x, v, h: (x + h * v, v + math.inf), kinelab.Diverged, "your <lambda> diverged"),
    ],
)
def test_a_wrong_result_gets_a_message(wrong, error, words):
    sim = kinelab.open("rope", integrator=wrong)
    before = state(sim)
    with pytest.raises(error, match=words):
        sim.step()
    assert state(sim) == before


def test_it_may_work_in_place_or_in_any_layout():
    def odd(acceleration, x, v, h):
        v += h * acceleration(np.asfortranarray(x), v.tolist())
        return (x + h * v).tolist(), v[::-1].copy()[::-1]

    assert kinelab.run("rope", 3, integrator=odd)["energy"].tolist() == (
        kinelab.run("rope", 3, integrator=symplectic)["energy"].tolist()
    )


def test_it_has_pythons_own_arithmetic():
    tiny, halves = [5e-324], []

    def watched(acceleration, x, v, h):
        halves.append((tiny[0] * 4) / 2)  # which the solvers would take as 0
        return x, v

    kinelab.open("rope", integrator=watched).step()
    assert set(halves) == {1e-323}


def test_it_cannot_reach_a_step_that_is_over_or_its_own_simulation():
    kept = []

    def keeping(acceleration, x, v, h):
        kept.append((acceleration, x))
        for use in sim.step, sim.positions, sim.close, sim.copy:
            with pytest.raises(RuntimeError, match="in use"):
                use()
        kinelab.run("pendulum", 2, integrator=euler)  # another is free to run
        return x, v

    sim = kinelab.open("pendulum", integrator=keeping)
    sim.step()
    sim.close()
    acceleration, x = kept[0]
    assert x.tolist() == [1.0]
    with pytest.raises(RuntimeError, match="only during the step"):
        acceleration(x, x)


@pytest.mark.parametrize(("method", "order"), [(euler, 1), (symplectic, 1), (midpoint, 2), (kutta3, 3)])
@pytest.mark.parametrize(("scene", "reference"), [("pendulum", "exact"), ("double-pendulum", "finer")])
def test_converge_finds_its_order(method, order, scene, reference):
    found = kinelab.converge(scene, integrator=method, set={"copies": 1} if reference == "finer" else {})
    assert found.order == pytest.approx(order, abs=0.1)
    assert (found.reference, found.remark) == (reference, "")
    assert found.steps.tolist() == [1 / 60 / 2**level for level in range(5)]


def test_converge_finds_its_order_on_springs_past_the_steps_that_diverge():
    found = kinelab.converge("rope", integrator=midpoint, duration=0.5, levels=3)
    assert found.order == pytest.approx(2, abs=0.2)
    assert math.isnan(found.errors[0]) and np.isfinite(found.errors).sum() == 3


def test_converge_measures_what_run_shows():
    table = kinelab.run("pendulum", 61, integrator=midpoint, set={"substeps": 4})
    found = kinelab.converge("pendulum", integrator=midpoint)
    assert found.errors[2] == np.abs(table["theta"] - table["theta_exact"]).max()
    assert found.costs.tolist() == [2 * 60 * 2**level for level in range(5)]
    found.plot("order.svg")
    assert "your midpoint (order 2.0)" in Path("order.svg").read_text()
    assert "your midpoint: order 2.00" in str(found)


def test_converge_gives_no_order_to_a_wrong_method():
    wrong_sign = kinelab.converge("pendulum", integrator=lambda a, x, v, h: (x + h * v, v - h * a(x, v)))
    assert abs(wrong_sign.order) < 0.1 and "does not fall" in wrong_sign.remark
    broken = kinelab.converge("pendulum", integrator=lambda a, x, v, h: (x, v * math.nan))
    assert math.isnan(broken.order) and "diverged" in broken.remark
