"""Stands in for `kinelab` while test_manual.py runs the manual's commands, and keeps each run short.

Only a well-formed value is lowered, so a command that the program would refuse is still refused.
"""

import os
import re
import sys
from pathlib import Path

FRAMES = 2
SIZE = "320x180"


def shorten_run(words):
    """Lowers --frames and --size. The run still reaches its last --press."""
    presses = [int(match[1]) for word in words if (match := re.fullmatch(r".+@(\d+)", word))]
    frames = FRAMES + max(presses, default=0)
    if "--frames" not in words:
        words += ["--frames", str(frames)]
    elif (given := words[at := words.index("--frames") + 1]).isdigit():
        words[at] = str(min(int(given), frames))
    if "--png" in words or "--video" in words:
        if "--size" not in words:
            words += ["--size", SIZE]
        elif re.fullmatch(r"\d+x\d+", words[at := words.index("--size") + 1]):
            words[at] = SIZE


def shorten_script(words):
    """A script gives its own number of frames, so a copy with fewer is run."""
    for at, word in enumerate(words):
        if word.endswith(".txt") and Path(word).is_file():
            text = re.sub(r"(?m)^((?:pngs|txts)(?: +\S+){3} +)\d+", rf"\g<1>{FRAMES}", Path(word).read_text())
            words[at] = word + ".brief.txt"
            Path(words[at]).write_text(text)


def main():
    words = sys.argv[1:] or ["open"]
    if words[0] == "open" or (words[0] in ("run", "sweep") and "KINELAB_IN_FULL" not in os.environ):
        shorten_run(words)
    elif words[0] in ("bones", "springs", "fluid") and "KINELAB_IN_FULL" not in os.environ:
        shorten_script(words)
    os.execv(os.environ["KINELAB"], ["kinelab", *words])


if __name__ == "__main__":
    main()
