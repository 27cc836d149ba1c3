#!/usr/bin/env python3
"""Runs Cloze Studio from a checkout, on a machine that has only Python.

It prepares .venv, then hands its arguments to the command line (cloze_site/cli.py), or to pytest
after the word ``test``. Set-up writes to standard error only, and each step is recorded when it
ends, so an interrupted one is simply run again.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
WINDOWS = sys.platform == "win32"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
TORCH_INDEX = "https://download.pytorch.org/whl/"
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")


class SetupError(Exception):
    """Set-up cannot go on; the message says what to do."""


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SetupError("Python 3.11 or newer is needed: https://www.python.org/downloads/")
    testing = words[:1] == ["test"]
    VENV.mkdir(exist_ok=True)
    # SQLite's is the one file lock that the standard library has on every system.
    with closing(sqlite3.connect(VENV / "setup.lock", timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        make_venv()
        install("requirements.txt")
        if testing:
            install("requirements-dev.txt")
            install_chromium()
    if testing:
        os.chdir(ROOT)
        return hand_over(["-m", "pytest", *words[1:]])
    return hand_over(["-m", "cloze_site", *words])


def make_venv() -> None:
    stamp = VENV / "made"
    if stamp.exists() and PYTHON.exists():
        return
    say(f"Making a virtual environment in {VENV}")
    for leftover in [*VENV.glob("*.installed"), *PYTHON.parent.glob("python*")]:
        leftover.unlink()
    if not succeeds(sys.executable, "-m", "venv", VENV):
        raise SetupError(
            "Python could not make a virtual environment. "
            "On Debian and Ubuntu, run: sudo apt install python3-venv"
        )
    stamp.touch()


def install(filename: str) -> None:
    requirements, constraints = ROOT / filename, ROOT / "constraints.txt"
    digest = hashlib.sha256(requirements.read_bytes() + constraints.read_bytes()).hexdigest()
    stamp = VENV / f"{filename}.installed"
    if stamp.exists() and stamp.read_text(encoding="utf-8") == digest:
        return
    say(f"Installing the packages in {filename}. This takes a few minutes, once.")
    for line in requirements.read_text(encoding="utf-8").splitlines():
        if line.startswith("torch=="):
            install_torch(line.split()[0])
    if not pip("--prefer-binary", "-r", requirements, "-c", constraints):
        raise SetupError(
            "The packages could not be installed; pip's reason is above. Check the connection "
            "and the free disk space, then run the same command to carry on."
        )
    stamp.write_text(digest, encoding="utf-8")


def install_torch(pin: str) -> None:
    """Installs the build for this hardware first, so that pip does not choose one."""
    build = os.environ.get("CLOZE_TORCH") or ("cuda" if has_nvidia_gpu() else "cpu")
    if build not in ("cpu", "cuda"):
        raise SetupError(f"CLOZE_TORCH must be cpu or cuda; it is {build}.")
    if not any(pip("--no-deps", *source) for source in torch_sources(pin, build, sys.platform)):
        raise SetupError(
            f"PyTorch's {build} build could not be installed. Check that {TORCH_INDEX} can be "
            "reached. On Linux, CLOZE_TORCH=cuda takes PyPI's build instead: it also runs "
            "without a GPU, but is about 3 GB larger."
        )


def torch_sources(pin: str, build: str, system: str) -> list[list[str]]:
    """Arguments for pip, to try in turn. PyPI has CUDA for Linux, and CPU for the others."""
    if system == "linux" and build == "cpu":
        # Naming +cpu makes it impossible to get CUDA instead.
        mirror = [[f"{pin}+cpu"]] if pip_has_mirror() else []
        return [*mirror, ["--index-url", f"{TORCH_INDEX}cpu", f"{pin}+cpu"]]
    if system == "win32" and build == "cuda":
        return [["--index-url", f"{TORCH_INDEX}cu130", pin], [pin]]
    return [[pin]]


def pip_has_mirror() -> bool:
    settings = subprocess.run([PYTHON, "-m", "pip", "config", "list"], capture_output=True).stdout
    return b"index-url" in settings or b"find-links" in settings


def has_nvidia_gpu() -> bool:
    try:
        return b"GPU 0" in subprocess.run(["nvidia-smi", "-L"], capture_output=True).stdout
    except OSError:
        return False


def install_chromium() -> None:
    stamp = VENV / "chromium.installed"
    if stamp.exists() or any(map(shutil.which, CHROMIUM_NAMES)):
        return
    say("Installing Chromium for the browser tests")
    # Debian's package brings the system libraries that Playwright's download lacks.
    if Path("/etc/debian_version").exists() and os.geteuid() == 0:
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        succeeds("apt-get", "update", "-qq")
        if succeeds("apt-get", "install", "-y", "-qq", "chromium") and shutil.which("chromium"):
            return
    if not succeeds(PYTHON, "-m", "playwright", "install", "chromium"):
        raise SetupError("Chromium could not be installed. Put one on the PATH and try again.")
    stamp.touch()


def hand_over(arguments: list[str]) -> int:
    os.environ["PYTHONPATH"] = str(ROOT)
    # pip compiled nothing, to save a minute; without a cache, every start would be slow.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # -P keeps a folder of the user's, such as ./exams, from being imported as ours.
    command = [str(PYTHON), "-P", *arguments]
    if sys.platform != "win32":
        os.execv(PYTHON, command)
    # Windows cannot replace a process. Ctrl-C reaches the child, which decides when to end.
    with subprocess.Popen(command) as child:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        return child.wait()


def pip(*arguments: str | Path) -> bool:
    quick = ("--disable-pip-version-check", "--no-compile")
    return succeeds(PYTHON, "-m", "pip", "install", *quick, *arguments)


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode == 0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (SetupError, OSError) as error:
        say(f"cloze-studio: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        say("\nStopped. Run the same command to carry on.")
        sys.exit(130)
