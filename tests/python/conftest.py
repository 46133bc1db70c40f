import csv
import io
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture
def samples():
    return ROOT / "tests" / "samples"


@pytest.fixture
def command():
    """Runs the program, and checks its exit status."""

    def run(*arguments, status=0):
        program = os.environ.get("KINELAB", ROOT / "build" / "kinelab")
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def csv_of(command):
    """The columns that a command writes with --csv, as text."""

    def columns(*arguments):
        header, *rows = csv.reader(io.StringIO(command(*arguments, "--csv", "-").stdout))
        assert len(set(header)) == len(header)
        return dict(zip(header, zip(*rows, strict=True), strict=True))

    return columns


@pytest.fixture
def script():
    """Runs Python in a process of its own, which must end well, and gives what it printed."""

    def run(source):
        source = "import kinelab\n" + textwrap.dedent(source)
        done = subprocess.run(
            [sys.executable, "-B", "-c", source], capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
