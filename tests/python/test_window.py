"""Simulation.show, on a virtual screen."""

import os
import subprocess

import pytest

PREAMBLE = """
        import subprocess, threading, time
        def xdotool(*words):
            return subprocess.run(["xdotool", *words], capture_output=True, text=True, check=True).stdout
        def once(is_ready, action):
            def wait():
                window = xdotool("search", "--sync", "--onlyvisible", "--name", "kinelab").split()[0]
                while not is_ready():
                    time.sleep(0.02)
                xdotool("windowfocus", "--sync", window)
                action()
            threading.Thread(target=wait, daemon=True).start()
        calls = []
        def mine(acceleration, x, v, h):
            calls.append(x[0])
            v = v + h * acceleration(x, v)
            return x + h * v, v
"""


@pytest.fixture
def screen(monkeypatch):
    reader, writer = os.pipe()
    arguments = ["Xvfb", "-displayfd", str(writer), "-noreset", "-screen", "0", "800x600x24"]
    with subprocess.Popen(arguments, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        with os.fdopen(reader) as number:
            monkeypatch.setenv("DISPLAY", ":" + number.readline().strip())
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield
        server.terminate()


def test_the_window_goes_on_from_the_present_and_hands_the_run_back(screen, script):
    source = """
        sim = kinelab.open("pendulum", integrator=mine)
        sim.step(1000)
        theta = sim.probes["theta"]
        sim.image(8, 8)
        for _ in range(2):
            calls.clear()
            once(lambda: len(calls) > 5, lambda: xdotool("key", "5", "ctrl+q"))
            sim.show()
            print(calls[0] == theta, sim.parameters["gravity"])
            theta = sim.probes["theta"]
        print(sim.steps > 1010, sim.image(8, 8).shape)
    """
    assert script(PREAMBLE + source).split("\n") == ["True 10.31", "True 10.81", "True (8, 8, 4)"]


def test_an_exception_or_ctrl_c_closes_it_and_changes_nothing(screen, script):
    source = """
        import os, signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def failing(acceleration, x, v, h):
            return mine(acceleration, x, v, h) if len(calls) < 5 else 1 / 0
        sim = kinelab.open("pendulum", integrator=failing)
        try:
            sim.show()
        except ZeroDivisionError:
            print(sim.time)
        sim = kinelab.open("pendulum", integrator=mine)
        once(lambda: len(calls) > 10, lambda: os.kill(os.getpid(), signal.SIGINT))
        try:
            sim.show()
        except KeyboardInterrupt:
            print(sim.time)
    """
    assert script(PREAMBLE + source).split() == ["0.0", "0.0"]


def test_with_no_display_it_says_so(monkeypatch, script):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    source = """
        try:
            kinelab.open("rope").show()
        except RuntimeError as error:
            print(error)
    """
    assert "there is no display" in script(source)
