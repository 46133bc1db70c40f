"""Each notebook runs in Jupyter's own kernel, and one more cell checks what it found."""

import nbformat
import pytest
from conftest import ROOT
from nbclient import NotebookClient

FOLDER = ROOT / "examples" / "notebooks"
CHECKS = {
    "your-own-integrator": """
assert abs(found.order - 2) < 0.05 and abs(stable / theory - 1) < 0.01 and cloth.probes["mean_strain"] < 0.02
""",
    "fit-a-fabric": "assert abs(bending / theory - 1) < 0.1",
    "mark-a-folder": """
assert {name: (points, comment.split()[0]) for name, (points, comment) in marks.items()} == {
    "heun": (2, "order"), "only_euler": (1, "order"), "wrong_sign": (0, "order"),
    "forgot_h": (0, "diverged"), "misspelt": (0, "NameError:"), "returns_only_x": (0, "ValueError:"),
    "unfinished": (0, "SyntaxError:")}, marks
""",
}
PICTURES = {"your-own-integrator": 3, "fit-a-fabric": 2, "mark-a-folder": 0}


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.ipynb")))
def test_it_runs_and_finds_the_right_answer(name, tmp_path, monkeypatch):
    for variable in "IPYTHONDIR", "JUPYTER_RUNTIME_DIR":
        monkeypatch.setenv(variable, str(tmp_path))
    notebook = nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(CHECKS[name]))
    NotebookClient(notebook, timeout=300).execute()
    nbformat.write(notebook, f"{name}.ipynb")  # in pytest's temporary folder, to look at
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == PICTURES[name]
