"""Runs the commands and snippets of the manual, and follows its links. docs/testing.md has the rules."""

import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import kinelab

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("KINELAB", ROOT / "build" / "kinelab")).absolute()
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

FENCE = re.compile(
    r"^(?P<markers>(?: *<!--[^\n]*-->\n)*)(?P<indent> *)```(?P<language>[^\n]*)\n(?P<text>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
MARKERS = {"not run": True, "file": True, "status": True, "in full": False, "output": False}  # has a value?

# The manual uses these names for the reader's own files. Each command makes one.
SKIRT = shlex.quote(str(ROOT / "tests" / "samples" / "skirt.obj"))
STAND_INS = {
    "walk.bvh": '"$KINELAB" run mocap --bvh walk.bvh',
    "hero.glb": '"$KINELAB" run mocap --set show_body=true --frames 2 --gltf hero.glb',
    "gown.obj": f"cp {SKIRT} gown.obj",
    "skirt.obj": f"cp {SKIRT} skirt.obj",
}

LIBRARIES = ["fmt", "libhwy", "tbb", "libdeflate", "libwebp", "draco", "stb"]  # that kinelab::sim needs

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@dataclass
class Block:
    line: int
    language: str
    text: str
    markers: dict[str, str]


def blocks_of(page):
    source = page.read_text()
    for match in FENCE.finditer(source):
        line = source.count("\n", 0, match.start("text"))
        markers = {}
        for comment in re.findall(r"<!--(.*?)-->", match["markers"]):
            name, _, value = (part.strip() for part in comment.partition(":"))
            assert MARKERS.get(name) == bool(value), f"{page.name}:{line}: '{comment.strip()}' is no marker"
            markers[name] = value
        text = re.sub(f"(?m)^{match['indent']}", "", match["text"])
        yield Block(line, match["language"], text, markers)


def prose_of(page):
    return FENCE.sub("", page.read_text())


def call(*words, status=0, **environment):
    """Checks the exit status, and gives all that was printed."""
    done = subprocess.run(
        [str(word) for word in words],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
        env=os.environ | environment,
    )
    assert done.returncode == status, f"status {done.returncode}, not {status}:\n{done.stdout}"
    return done.stdout


class Reader:
    """Follows one page from top to bottom, in a folder that looks like a built checkout."""

    def __init__(self):
        self.namespace = {"__name__": "__main__"}
        self.printed = ""
        shutil.copytree(ROOT / "assets", "assets")
        wrapper = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("brief_kinelab.py"))])
        Path("build").mkdir()
        Path("build/kinelab").write_text(f'#!/bin/sh\nexec {wrapper} "$@"\n')
        Path("build/kinelab").chmod(0o755)

    def follow(self, block):
        if "not run" in block.markers:
            return
        for name, command in STAND_INS.items():
            if name in block.text and not Path(name).exists():
                call("sh", "-c", command)
        match block.language:
            case "sh":
                self.run_commands(block)
            case "python":
                exec(compile("\n" * block.line + block.text, "the page", "exec"), self.namespace)
            case "toml":
                call("kinelab", "run", self.save(block, ".toml"))
            case "bones" | "springs" | "fluid":
                call("kinelab", block.language, self.save(block, ".txt"), "--out", "out")
            case "cpp":
                self.compile(self.save(block, ".cpp"))
            case "text" if "output" in block.markers:
                assert block.text in self.printed, f"what was printed is:\n{self.printed}"
            case _:
                raise AssertionError(f"a block of '{block.language}' cannot be run, and has no marker")

    def save(self, block, suffix):
        """Blocks that name the same file are joined, as a tutorial's steps are."""
        file = Path(block.markers.get("file", f"line-{block.line}{suffix}"))
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a") as stream:
            stream.write(block.text + "\n")
        return file

    def run_commands(self, block):
        """All but the last must succeed, and the last must give the marked status."""
        assert not re.search(r"\b(sudo|apt|apt-get|pip3?|brew)\b", block.text), "it would install something"
        in_full = {"KINELAB_IN_FULL": "1"} if "in full" in block.markers else {}
        status = int(block.markers.get("status", 0))
        script = block.text
        if status != 0:
            *first, last = script.splitlines()
            script = "\n".join([*first, "set +e", last, f"test $? = {status}"])
        self.printed = call("bash", "-euo", "pipefail", "-c", script, **in_full)

    def compile(self, file):
        """A program is also linked and run."""
        compiler = [os.environ.get("CXX", "c++"), "-std=c++20", f"-I{ROOT}", f"-I{ROOT}/include"]
        if "int main(" not in file.read_text():
            call(*compiler, "-fsyntax-only", file)
            return
        libraries = call("pkg-config", "--libs", *LIBRARIES)
        ours = PROGRAM.parent / "sim" / "libkinelab_sim.a"
        call(*compiler, file, ours, *libraries.split(), "-lmeshoptimizer", "-o", "program")
        self.printed = call("./program")


@pytest.fixture(scope="module")
def display():
    reader, writer = os.pipe()
    arguments = ["Xvfb", "-displayfd", str(writer), "-noreset", "-screen", "0", "640x480x24"]
    with subprocess.Popen(arguments, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        with os.fdopen(reader) as number:
            yield ":" + number.readline().strip()
        server.terminate()


@pytest.fixture
def as_a_reader(display, monkeypatch, tmp_path):
    monkeypatch.setenv("KINELAB", str(PROGRAM))
    monkeypatch.setenv("PATH", str(tmp_path / "build"), prepend=os.pathsep)
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


def follow(page):
    reader = Reader()
    for block in blocks_of(page):
        try:
            reader.follow(block)
        except Exception as error:
            raise AssertionError(f"{page.name}:{block.line}: {error}") from error


def anchors_of(page):
    """As GitHub makes them. A heading that comes again gets -1, -2 and so on."""
    anchors = set()
    for heading in re.findall(r"(?m)^#+ (.*)", prose_of(page)):
        words = re.sub(r"\]\(.*?\)", "", heading).lower()
        anchor = base = re.sub(r"[^\w\- ]", "", words).replace(" ", "-")
        repeats = 0
        while anchor in anchors:
            anchor = f"{base}-{(repeats := repeats + 1)}"
        anchors.add(anchor)
    return anchors


def broken_links(page):
    prose = re.sub(r"`[^`]*`", "", prose_of(page))
    for link in re.findall(r"\]\(([^)\s]+)", prose) + re.findall(r'(?:src|href)="([^"]+)"', prose):
        if re.match(r"\w+:", link):
            continue
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors_of(target)):
            yield link


@functools.cache
def options_by_command():
    """The program's own options are under the empty name."""
    helps = {"": call(PROGRAM, "--help")}
    for name in re.findall(r"(?m)^  (\w+)  ", helps[""].partition("Subcommands:")[2]):
        helps[name] = call(PROGRAM, name, "--help")
    return {name: set(re.findall(r"(?m)^  (?:-\w,)?(--[\w-]+)", text)) for name, text in helps.items()}


def wrong_mentions(page):
    """The code spans that name a command, an option, a scene or a source file that does not exist."""
    options = options_by_command()
    made_by_the_reader = [block.markers.get("file") for block in blocks_of(page)]
    for span in re.findall(r"`([^`]+)`", prose_of(page)):
        first, command, target = (span.split() + ["", "", ""])[:3]
        named = set(re.findall(r"(?<![\w/-])--\w[\w-]*", span))
        if first in ("kinelab", "build/kinelab"):
            known = options.get("" if command.startswith("-") else command)
            names_a_scene = re.fullmatch(r"[a-z][a-z0-9-]*", target)
            if known is None or not named <= known or (names_a_scene and target not in kinelab.scenes()):
                yield span
        elif first.startswith("--") and not named <= set().union(*options.values()):
            yield span
        elif re.fullmatch(r"(app|assets|cmake|include|render|scripts|sim|tests)/[\w./-]*", first):
            if not (ROOT / first).exists() and first not in made_by_the_reader:
                yield span


@each_page
def test_every_block_runs(page, as_a_reader):
    assert "```" not in prose_of(page), "a fence is not closed"
    follow(page)


@each_page
def test_every_link_leads_somewhere(page):
    assert list(broken_links(page)) == []


@each_page
def test_all_that_the_text_names_exists(page):
    assert list(wrong_mentions(page)) == []


@pytest.mark.parametrize(
    "mistake",
    [
        "```sh\nkinelab run rope --set sprung=1\ntrue\n```",
        "```sh\nkinelab run rope --frames many\n```",
        "<!-- status: 1 -->\n```sh\nfalse\nfalse\n```",
        "<!-- status: 1 -->\n```sh\ntrue\n```",
        "```sh\necho one\n```\n<!-- output -->\n```text\ntwo\n```",
        "```python\nimport kinelab\nkinelab.opn('rope')\n```",
        "```toml\n[ball.a]\nradios = 1\n```",
        "```bones\npngs 8 8\n```",
        "```cpp\nint one() { return two; }\n```",
        "```sh\necho sudo\n```",
        "```\nno language\n```",
        "<!-- not run -->\n```sh\ntrue\n```",
        "1. In a list:\n   ```sh\n   false\n   ```",
    ],
)
def test_a_planted_mistake_in_a_block_is_found(mistake, as_a_reader):
    Path("page.md").write_text(mistake + "\n")
    with pytest.raises(AssertionError, match=r"page\.md:\d"):
        follow(Path("page.md"))


def test_planted_mistakes_in_the_text_are_found():
    page = Path("page.md")
    spans = ["kinelab walk", "kinelab run rope --frame 3", "kinelab open robe", "--colour", "sim/none.hpp"]
    page.write_text("# A `b`, c\n[x](#a-b-c) [x](#d) [x](e.md) `" + "` `".join(spans) + "`")
    assert list(broken_links(page)) == ["#d", "e.md"]
    assert list(wrong_mentions(page)) == spans
