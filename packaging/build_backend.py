"""What pip calls to build the module (PEP 517). CMake builds and installs it, and this packs the result.

It needs nothing from a package index, so pip's isolated build works with no network.
"""

import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import zipfile
from pathlib import Path

PROJECT = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
VERSION = re.findall(r"project\(kinelab VERSION (\S+)", Path("CMakeLists.txt").read_text(encoding="utf-8"))[0]
STEM = f"kinelab-{VERSION}"
PYTHON_TAG = f"cp{sys.version_info.major}{sys.version_info.minor}"
TAG = f"{PYTHON_TAG}-{PYTHON_TAG}-{re.sub('[-.]', '_', sysconfig.get_platform())}"
METADATA = "\n".join(
    [
        "Metadata-Version: 2.1",
        f"Name: {PROJECT['name']}",
        f"Version: {VERSION}",
        f"Summary: {PROJECT['description']}",
        "License: MIT",
        f"Requires-Python: {PROJECT['requires-python']}",
        *(f"Requires-Dist: {name}" for name in PROJECT["dependencies"]),
        "Description-Content-Type: text/markdown",
        "",
        Path("README.md").read_text(encoding="utf-8"),
    ]
)


def run(*command: str) -> None:
    # Through PYTHONPATH, pip hides the system's packages from every Python, and glad is one of them.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(command, check=True, env=environment)


def configured_folder() -> str:
    if os.geteuid() == 0:  # as in a container; pip hides the prompt that sudo would give anyone else
        run("scripts/install-packages", "build", "module")
    options = ["-DKINELAB_TESTS=OFF", f"-DKINELAB_PYTHON={sys.executable}"]
    try:
        run("cmake", "--fresh", "-S", ".", "-B", "build-wheel", "-G", "Ninja", *options)
    except (OSError, subprocess.CalledProcessError):
        sys.exit("kinelab needs a compiler and some libraries: run 'scripts/install-packages build module'.")
    return "build-wheel"


def built_files(folder: str) -> dict[str, bytes]:
    run("cmake", "--build", folder, "--target", "kinelab_python")
    with tempfile.TemporaryDirectory() as prefix:
        run("cmake", "--install", folder, "--component", "python", "--strip", "--prefix", prefix)
        package = next(Path(prefix).rglob("kinelab"))
        return {f"kinelab/{path.name}": path.read_bytes() for path in sorted(package.iterdir())}


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    """`--config-settings build-dir=DIR` takes a build that is already configured for this Python."""
    files = built_files((config_settings or {}).get("build-dir") or configured_folder())
    info = f"{STEM}.dist-info"
    files[f"{info}/METADATA"] = METADATA.encode()
    files[f"{info}/LICENSE"] = Path("LICENSE").read_bytes()
    files[f"{info}/copyright"] = Path("packaging/copyright").read_bytes()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: kinelab\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()
    )
    record = "".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()
    name = f"{STEM}-{TAG}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
    return name


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    """The last commit."""
    name = f"{STEM}.tar.gz"
    info = f"--add-virtual-file={STEM}/PKG-INFO:{METADATA}"
    run("git", "archive", f"--prefix={STEM}/", info, "--output", str(Path(sdist_directory, name)), "HEAD")
    return name
