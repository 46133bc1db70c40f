"""The module is the command line's program."""

import tomllib
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from matplotlib.image import imread

import kinelab


def assert_same(table, columns):
    assert list(table) == list(columns)
    for name, cells in columns.items():
        read = {"b": lambda cell: cell == "true", "U": str}.get(table[name].dtype.kind, float)
        assert table[name].tolist() == [read(cell) for cell in cells], name


def obj_rows(path, kind):
    return [line.split()[1:4] for line in Path(path).read_text().splitlines() if line.startswith(kind + " ")]


def obj_vertices(path):
    return np.array(obj_rows(path, "v"), float).astype(np.float32)


@pytest.mark.parametrize("scene", kinelab.scenes())
def test_every_scene_gives_the_table_of_the_command_line(scene, csv_of):
    table = kinelab.run(scene, frames=4)
    assert_same(table, csv_of("run", scene, "--frames", 4))

    sim = kinelab.open(scene)
    sim.step(3)
    assert sim.probes == {name: table[name][3] for name in sim.probes}
    assert sim.time == pytest.approx(table["time"][3], rel=1e-15)


def test_options_mean_what_the_command_lines_do(csv_of):
    table = kinelab.run(
        "particles", 9, fps=20, seed=7, press=["r@2"], set={"position": np.array([0, 1.5, 0])}
    )
    arguments = ["--frames", 9, "--fps", 20, "--seed", 7, "--press", "r@2", "--set", "position=0,1.5,0"]
    assert_same(table, csv_of("run", "particles", *arguments))

    table = kinelab.run("pendulum", 30, preset="long-steps", set={"length": 1 / 3, "side_by_side": False})
    arguments = ["--frames", 30, "--preset", "long-steps", "--set", f"length={1 / 3!r}"]
    assert_same(table, csv_of("run", "pendulum", *arguments))


def test_two_futures_give_the_table_of_the_command_line(csv_of):
    path = ROOT / "tests/promises/recording-3.toml"
    table = kinelab.run(path)
    assert_same(table, csv_of("run", path))
    assert set(table["future"]) == {"changed", "original"}
    assert set(table["force"]) >= {6, 12}


@pytest.mark.filterwarnings("ignore:.*`seek` does nothing")
def test_a_recording_plays_with_its_events(samples, csv_of):
    table = kinelab.run(samples / "pull.toml")
    assert_same(table, csv_of("run", samples / "pull.toml"))
    sim = kinelab.open(samples / "pull.toml")
    sim.step(round(table["time"][-1] / sim.dt))
    assert sim.probes["energy"] == table["energy"][-1]


def test_keys_and_changes_act_as_presses_do(command):
    command("run", "rope", "--frames", 21, "--press", "r@3", "--press", "5@9", "--obj", "out")
    sim = kinelab.open("rope")
    sim.step(3)
    sim.press("R")
    sim.step(6)
    sim.set("gravity", 10.31)  # which is one press of 5
    sim.step(11)
    np.testing.assert_array_equal(sim.positions(), obj_vertices("out/0020.obj"))


@pytest.mark.parametrize("scene", ["cloth", "cube", "pendulum", "particles", "skinning", "flag"])
def test_arrays_are_those_of_the_obj_file(scene, command):
    command("run", scene, "--frames", 3, "--obj", "out")
    sim = kinelab.open(scene)
    sim.step(2)
    np.testing.assert_array_equal(sim.positions(), obj_vertices("out/0002.obj"))
    faces = [[int(corner.split("/")[0]) - 1 for corner in face] for face in obj_rows("out/0002.obj", "f")]
    assert sim.triangles().tolist() == faces


def test_a_mesh_keeps_the_order_of_its_file(command):
    # Its two triangles have their own copies of the seam, and no face uses the first vertex.
    Path("seam.obj").write_text(
        "v 9 9 9\nv 0 1 0\nv 1 1 0\nv 0 1 1\nv 1 1 0\nv 1 1 1\nv 0 1 1\nf 2 3 4\nf 5 6 7\n"
    )
    Path("seam.toml").write_text('version = 1\n[cloth.rag]\nmesh = "seam.obj"\nair = 0\n')
    command("run", "seam.toml", "--frames", 7, "--obj", "out")
    sim = kinelab.open("seam.toml")
    sim.step(6)
    np.testing.assert_array_equal(sim.positions("rag"), obj_vertices("out/0006.obj"))
    assert np.sort(sim.triangles()).tolist() == [[1, 2, 3], [4, 5, 6]]
    np.testing.assert_allclose(sim.velocities()[:, 1], [0] + 6 * [-0.981], rtol=1e-3)


@pytest.mark.parametrize("scene", ["pendulum", "double-pendulum", "rope", "particles", "rolling-ball"])
def test_velocities_are_the_rates_of_positions(scene):
    sim = kinelab.open(scene)
    body = sim.bodies[0]
    sim.step(20)
    sim.set("dt", 1e-3)
    before = sim.positions(body)
    sim.step()
    rates = (sim.positions(body)[: len(before)] - before) / 1e-3
    assert np.abs(rates).max() > 0.1
    np.testing.assert_allclose(sim.velocities(body)[: len(before)], rates, atol=0.05)


def test_joints_are_those_of_the_command_line(command):
    rows = [
        row.split(",") for row in command("run", "ik", "--frames", 5, "--joints", "-").stdout.splitlines()
    ]
    sim = kinelab.open("ik")
    sim.step(4)
    assert {name: at.tolist() for name, at in sim.joints().items()} == {
        row[1]: [float(cell) for cell in row[2:]] for row in rows if row[0] == "4"
    }


@pytest.mark.parametrize("name", ["flag", "atwood", "coupled-oscillators"])
def test_a_dict_of_tables_is_its_scene_file(name):
    path = ROOT / "assets" / "scenes" / f"{name}.toml"
    ours, theirs = kinelab.run(tomllib.loads(path.read_text()), 5), kinelab.run(path, 5)
    assert {key: column.tolist() for key, column in ours.items()} == {
        key: column.tolist() for key, column in theirs.items()
    }


def test_a_dict_takes_arrays_and_any_text():
    title = 'a "b" \\ c\n[d] \x7f é 🧵'
    ball = {"position": np.array([0, 2, 0]), "radius": np.float32(0.25)}
    sim = kinelab.open({"ball": {"bob": ball}, "title": title, "world": {"ground": False}})
    sim.step(30)
    assert sim.positions()[0, 1] == pytest.approx(2 - 9.81 * 0.5**2 / 2, abs=0.01)


@pytest.mark.parametrize("transparent", [False, True])
def test_an_image_is_the_exported_frame(transparent, command):
    flag = ["--transparent"] * transparent
    command("run", "rope", "--frames", 4, "--press", "left@1", "--size", "160x90", "--png", "out", *flag)
    sim = kinelab.open("rope")
    sim.step(3)
    sim.press("left")
    image, frame = sim.image(160, 90, transparent=transparent), np.round(255 * imread("out/0003.png"))
    assert image.shape == (90, 160, 4) and image.dtype == np.uint8
    np.testing.assert_array_equal(image[..., : frame.shape[2]], frame)
    assert image[..., 3].min() == (0 if transparent else 255)


def test_a_copy_steps_on_alone_to_the_same_bits():
    sim = kinelab.open("hanging-cloth")
    sim.step(5)
    other, then = sim.copy(), sim.positions()
    sim.step(5)
    np.testing.assert_array_equal(other.positions(), then)
    other.step(5)
    np.testing.assert_array_equal(other.positions(), sim.positions())


def test_errors_have_the_command_lines_words(command):
    for scene, name, value in [("rpe", "mass", 1), ("rope", "sprng", 1), ("rope", "mass", -1.5)]:
        with pytest.raises(ValueError) as error:
            kinelab.open(scene, set={name: value})
        assert (
            command("run", scene, "--set", f"{name}={value}", status=2).stderr == f"kinelab: {error.value}\n"
        )
    with pytest.raises(kinelab.Diverged) as error:
        kinelab.run("rope", integrator="euler", set={"damper": 0})
    arguments = ["--set", "integrator=euler", "--set", "damper=0"]
    assert command("run", "rope", *arguments, status=1).stderr == f"kinelab: {error.value}\n"
