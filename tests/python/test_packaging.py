"""scripts/try-pip installs the module. In CI it reuses a build, and so does not run the build's tools."""

import runpy
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_builds_tools_are_outside_pips_isolation(monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    run = runpy.run_path("packaging/build_backend.py")["run"]
    (tmp_path / "sitecustomize.py").write_text("print('isolated', file=open('seen', 'a'))\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    run(sys.executable, "-c", "print('ran', file=open('seen', 'a'))")
    assert Path("seen").read_text() == "ran\n"
